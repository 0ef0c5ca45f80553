//! `gridwright ghosts check`.

use std::path::{Path, PathBuf};

use super::source::PuzzleSource;
use crate::cli::judging::Protocol;
use crate::cli::output::{Output, is_closed_pipe};
use crate::cli::{Exit, input, one_of, report};
use crate::ghosts::{Algorithm, Certificate, Objective, Plan, Puzzle};
use crate::{Error, Limits, Status};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("movingai").arg("map").conflicts_with("protocol"))]
#[command(override_usage = "gridwright ghosts check [OPTIONS] [FILE] --plan <PLAN>")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: PuzzleSource,
    /// The plans, one a case: what `solve` prints with --json or --format
    #[arg(long, value_name = "PLAN", required_unless_present_any = ["protocol", "certificate"])]
    plan: Option<PathBuf>,
    /// Work out the bound on the sum of costs that this file of `solve --certificate` proves
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    certificate: Option<PathBuf>,
    /// What to print of each legal plan: its makespan, its sum of costs, or both
    #[arg(long, value_name = "NAME", default_value_t, conflicts_with = "protocol", value_parser = one_of(Objective::all(), |it| (it.name(), it.summary())))]
    objective: Objective,
    #[command(flatten)]
    protocol: Protocol,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Error> {
        if let Some(certificate) = self.certificate.take() {
            return self.run_with_certificate(&certificate);
        }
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

    /// Prints one line, as `solve --objective sum-of-costs` does: the plan's sum, and the bound unless they meet.
    fn run_with_certificate(mut self, path: &Path) -> Result<Exit, Error> {
        let paths = self.plan.as_deref().into_iter().chain([path]).collect();
        input::refuse_two_standard(&[self.source.paths(), paths].concat())?;
        let certificate = Certificate::read(input::open(path)?)?;
        let plans = self.plan.as_deref().map(|path| self.source.open_plans(path)).transpose()?;
        let puzzles: Vec<Puzzle> = self.source.open()?.collect::<Result<_, _>>()?;
        let [puzzle] = &puzzles[..] else {
            return Err(Error::argument(format!(
                "a certificate is for one case, and the file has {}",
                puzzles.len()
            )));
        };
        let checked =
            plans.map(|mut plans| check(puzzle, plans.next_for(puzzle), 1, "sum-of-costs".parse()?));
        let sum = match checked.transpose() {
            Ok(sum) => sum.flatten(),
            Err(fault) => return Ok(reject(&fault)),
        };
        let line = match (sum, certificate.bound(puzzle)) {
            (_, None) => "-1".to_owned(),
            (Some(sum), Some(bound)) if sum == bound.to_string() || sum == "-1" => sum,
            (Some(sum), Some(bound)) => format!("{sum} (at least {bound})"),
            (None, Some(bound)) => format!("at least {bound}"),
        };
        Output::open(None)?.write_whole(format!("{line}\n").as_bytes()).map(|()| Exit::ANSWERED)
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
    Ok(Some(match objective.name() {
        "sum-of-costs" => plan.sum_of_costs().to_string(),
        "makespan-then-costs" => format!("{makespan} {}", plan.sum_of_costs()),
        _ => makespan.to_string(),
    }))
}

fn reject(fault: &Error) -> Exit {
    report::error(fault);
    Exit::FAULT
}
