//! `gridwright town view`.

use std::path::{Path, PathBuf};

use gridwright_view::TownReplay;

use super::source::GameSource;
use crate::Error;
use crate::cli::limits::LimitOptions;
use crate::cli::progress::Bar;
use crate::cli::view::ViewOptions;
use crate::cli::{Exit, input};
use crate::town::{CheckedPlan, Options};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: GameSource,
    /// The plan to show, legal or not [default: solve the game first]
    #[arg(long, value_name = "PLAN")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let inputs: Vec<&Path> =
            [&self.source.file].into_iter().chain(&self.plan).map(AsRef::as_ref).collect();
        let stage = self.view.open(&inputs)?;
        let game = self.source.load()?;
        let Some(path) = &self.plan else {
            let (bar, limits) = Bar::for_search(self.limits.limits(), "score");
            let solution = game.solve(&Options::new(), &limits);
            drop(bar);
            let replay = TownReplay::new(&game.inner, solution.moves()).bounded(solution.bound());
            return stage.show(&replay, &self.source.file);
        };
        let plan = CheckedPlan::read(input::open(path)?, &game)?;
        let mut replay = plan.replay(&game).bounded(Some(game.score_bound()));
        let (limits, asked) = (self.limits.limits(), &self.limits.resources);
        if asked.time_limit.is_some() || asked.node_limit.is_some() {
            replay = replay.reviewed_within(limits.resolve());
        }
        stage.show(&replay, &self.source.file)
    }
}
