//! `gridwright town view`.

use std::path::{Path, PathBuf};

use gridwright_town::bound::upper_bound;
use gridwright_town::format::PlanFile;
use gridwright_view::TownReplay;

use super::source::GameSource;
use crate::Error;
use crate::cli::limits::LimitOptions;
use crate::cli::progress::Bar;
use crate::cli::view::ViewOptions;
use crate::cli::{Exit, input};
use crate::town::{Game, read_plan_file};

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
        let (plan, bound) = match &self.plan {
            Some(path) => (input::open(path)?.parse(read_plan_file)?, upper_bound(&game.inner).score),
            None => self.solve(&game),
        };
        let mut replay =
            TownReplay::new(&game.inner, &plan.moves).cut_short_by(plan.fault).bounded(Some(bound));
        let limits = self.limits.limits();
        if self.plan.is_some() && (limits.time.is_some() || limits.nodes.is_some()) {
            replay = replay.reviewed_within(limits.resolve());
        }
        stage.show(&replay, &self.source.file)
    }

    fn solve(&self, game: &Game) -> (PlanFile, i64) {
        let (_bar, limits) = Bar::for_search(self.limits.limits(), "score");
        let outcome = gridwright_town::solve(&game.inner, &Default::default(), &limits.resolve());
        (PlanFile { moves: outcome.plan.unwrap_or_default(), ..PlanFile::default() }, outcome.bound)
    }
}
