//! `gridwright lifelong`.

mod check;
mod generate;
mod run;
mod view;

use super::{Exit, output::Output, report};
use crate::Error;
use crate::lifelong::Simulation;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Plan a fleet's steps one at a time, and print how many goals it reaches
    #[command(
        after_help = "Example: gridwright lifelong run depot.json --steps 50 --step-time 0.01 -o result.json"
    )]
    Run(run::Args),
    /// Print how many goals a result reaches, or name its first illegal step
    #[command(after_help = "Example: gridwright lifelong check depot.json --plan result.json")]
    Check(check::Args),
    /// Write a random problem, on a new map or on yours
    #[command(after_help = "Example: gridwright lifelong generate --agents 50 -o depot.json")]
    Generate(generate::Args),
    /// Replay a result: in the terminal, or as a page, a picture or an animation
    #[command(after_help = "Example: gridwright lifelong view depot.json --plan result.json -o run.html")]
    View(view::Args),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit, Error> {
        match self {
            Self::Run(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::View(args) => args.run(),
        }
    }
}

/// Tells the figures of a run on standard error, and prints the goals reached, or all the figures as JSON.
fn summarise(simulation: &Simulation, as_json: bool, out: Option<Output>) -> Result<(), Error> {
    let summary = simulation.summary();
    report::remark(format!(
        "{} goals in {} steps: {:.2} a step, against an estimated {:.2} if each agent were alone\n\
         longest trip: {} steps; slowest step: {:.1} ms; agents with no goal reached in the second half: {} of {}",
        summary.goals,
        summary.steps,
        summary.throughput,
        summary.throughput_alone,
        summary.longest_trip,
        summary.slowest_step * 1000.0,
        summary.idle_agents,
        simulation.robots().len(),
    ));
    let line = if as_json { serde_json::json!(summary).to_string() } else { summary.goals.to_string() };
    out.map_or(Ok(()), |out| out.write_whole(format!("{line}\n").as_bytes()))
}
