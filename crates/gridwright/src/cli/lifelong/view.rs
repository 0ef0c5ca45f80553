//! `gridwright lifelong view`.

use std::path::PathBuf;

use gridwright_view::FleetReplay;

use crate::Error;
use crate::cli::view::ViewOptions;
use crate::cli::{Exit, input};
use crate::lifelong::{self, Replayed};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The problem's JSON file
    problem: PathBuf,
    /// The result to show, legal or not: one that `lifelong run -o` wrote, or one of the League's
    #[arg(long, value_name = "RESULT")]
    plan: PathBuf,
    #[command(flatten)]
    view: ViewOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let (problem, parts) = lifelong::read_problem_and_paths(&self.problem)?;
        let inputs = parts.iter().chain([&self.problem, &self.plan]);
        let stage = self.view.open(&Vec::from_iter(inputs.map(PathBuf::as_path)))?;
        let Replayed { simulation, fault, .. } =
            lifelong::read_result(input::open(&self.plan)?, &problem, false)?;
        stage.show(&FleetReplay::new(&simulation, fault), &self.problem)
    }
}
