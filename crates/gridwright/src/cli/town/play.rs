//! `gridwright town play`.

use std::path::PathBuf;

use gridwright_view::{Opening, TownReplay, Work};

use super::source::GameSource;
use crate::Error;
use crate::cli::play::PlayOptions;
use crate::cli::{Exit, input, view};
use crate::town::{CheckedPlan, Points};

/// The year of the contest.
const PORT: u16 = 2012;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The game, in the contest's format; `-` is standard input [default: a generated one]
    #[arg(value_name = "GAME")]
    file: Option<PathBuf>,
    /// The point table: `contest`, `geometric`, or nine numbers with commas between
    #[arg(long, value_name = "TABLE", default_value = "contest")]
    points: Points,
    /// A plan to go on from, legal or not
    #[arg(long, value_name = "PLAN", requires = "file")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    options: PlayOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let Self { file, points, plan, options } = self;
        let Some(file) = file else {
            return options.serve(&Opening::fresh_town(options.seed, points), points, PORT);
        };
        input::refuse_two_standard(&Vec::from_iter([&file].into_iter().chain(&plan).map(AsRef::as_ref)))?;
        let (title, game) = (view::title(&file), GameSource { file, points }.load()?);
        let plan = plan.map(|path| CheckedPlan::read(input::open(&path)?, &game)).transpose()?;
        let replay =
            plan.as_ref().map_or_else(|| TownReplay::new(&game.inner, &[]), |plan| plan.replay(&game));
        options.serve(&Opening::of(title, Work::town(&replay)), points, PORT)
    }
}
