//! `gridwright ghosts check`.

use std::path::PathBuf;

use super::source::PuzzleSource;
use crate::cli::judging::Protocol;
use crate::cli::output::{Output, is_closed_pipe};
use crate::cli::{Exit, one_of, report};
use crate::ghosts::{Algorithm, Objective, Plan, Puzzle};
use crate::{Error, Limits, Status};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("movingai").arg("map").conflicts_with("protocol"))]
#[command(override_usage = "gridwright ghosts check [OPTIONS] [FILE] --plan <PLAN>")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: PuzzleSource,
    /// The plans, one a case: what `solve` prints with --json or --format
    #[arg(long, value_name = "PLAN", required_unless_present = "protocol")]
    plan: Option<PathBuf>,
    /// What to print of each legal plan: its makespan, its sum of costs, or both
    #[arg(long, value_name = "NAME", default_value_t, conflicts_with = "protocol", value_parser = one_of(Objective::all(), |it| (it.name(), it.summary())))]
    objective: Objective,
    #[command(flatten)]
    protocol: Protocol,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Error> {
        let Some(path) = &self.plan else { return self.protocol.run(gridwright_judge::ghosts::check) };
        let mut plans = self.source.open_plans(path)?;
        let mut output = Output::open(None)?;
        let mut exit = Exit::ANSWERED;
        for (puzzle, number) in self.source.open()?.zip(1..) {
            let puzzle = puzzle?;
            let line = match check(&puzzle, plans.next_for(&puzzle), number, self.objective) {
                Ok(Some(answer)) => format!("{answer}\n"),
                Ok(None) => {
                    exit = Exit::NO_PLAN;
                    "unknown\n".to_owned()
                }
                Err(fault) => return Ok(reject(&fault)),
            };
            // The exit status must cover every plan, even if nobody reads the answers.
            if let Some(error) = output.write(line.as_bytes()).err().filter(|error| !is_closed_pipe(error)) {
                return Err(error);
            }
        }
        Ok(match plans.pass() {
            Ok(false) => exit,
            Ok(true) => reject(&Error::argument("there are more plans than cases")),
            Err(fault) => reject(&fault),
        })
    }
}

/// The value of a legal plan. Where none is given: -1 if none exists, and `None` if we cannot tell.
fn check(
    puzzle: &Puzzle,
    given: Option<Result<Option<Plan>, Error>>,
    number: usize,
    objective: Objective,
) -> Result<Option<String>, Error> {
    let fault = |what: String| Error::argument(format!("case {number}: {what}"));
    let Some(plan) = given.ok_or_else(|| fault("the file of plans ends before this case".into()))?? else {
        let ours = puzzle.solve(Algorithm::default(), &Limits::new());
        return match ours.value() {
            Some(makespan) => Err(fault(format!("no plan is given, but there is one of {makespan} steps"))),
            None => Ok((ours.status() == Status::Unsolvable).then(|| "-1".to_owned())),
        };
    };
    let makespan = puzzle.check(&plan).map_err(|illegal| fault(illegal.to_string()))?;
    Ok(Some(match objective.inner {
        gridwright_ghosts::Objective::SumOfCosts => plan.sum_of_costs().to_string(),
        gridwright_ghosts::Objective::MakespanThenCosts => format!("{makespan} {}", plan.sum_of_costs()),
        _ => makespan.to_string(),
    }))
}

fn reject(fault: &Error) -> Exit {
    report::error(fault);
    Exit::FAULT
}
