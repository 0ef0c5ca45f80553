//! `gridwright ghosts check`.

use std::path::PathBuf;

use serde::Serialize;

use super::source::PuzzleSource;
use crate::cli::judging::{Protocol, Rejection, json_line, print_unless_closed};
use crate::cli::output::Output;
use crate::cli::{Exit, input, one_of, report};
use crate::ghosts::{Algorithm, Certificate, Objective, Plans, Puzzle};
use crate::{Error, Limits, Status};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("movingai").arg("map").conflicts_with("protocol"))]
#[command(override_usage = "gridwright ghosts check [OPTIONS] [FILE] --plan <PLAN>")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: PuzzleSource,
    /// The plans, one a case: what `solve` prints with --json or --format, or another solver's
    #[arg(long, value_name = "PLAN", required_unless_present_any = ["protocol", "certificate"])]
    plan: Option<PathBuf>,
    /// Work out the bound on the sum of costs that this file of `solve --certificate` proves
    #[arg(long, value_name = "FILE", conflicts_with = "protocol")]
    certificate: Option<PathBuf>,
    /// What to print of each legal plan: its makespan (the default), its sum of costs, or both
    #[arg(long, value_name = "NAME", conflicts_with = "protocol", value_parser = one_of(Objective::all(), |it| (it.name(), it.summary())))]
    objective: Option<Objective>,
    /// Print a line of JSON for each case, with both measures of a legal plan or the fault of an illegal one
    #[arg(long, conflicts_with = "protocol")]
    json: bool,
    #[command(flatten)]
    protocol: Protocol,
}

/// What is known of one case.
#[derive(Default, Serialize)]
struct Verdict {
    case: usize,
    /// `legal`, `illegal`, or without a plan `unsolvable` or `unknown`.
    status: &'static str,
    objective: &'static str,
    value: Option<u64>,
    makespan: Option<u64>,
    sum_of_costs: Option<u64>,
    /// What a certificate proves.
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<u64>,
    agents: usize,
    #[serde(flatten)]
    rejection: Option<Rejection>,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Error> {
        if self.plan.is_none() && self.certificate.is_none() {
            return self.protocol.run(gridwright_judge::ghosts::check);
        }
        let others = self.plan.iter().chain(&self.certificate).map(PathBuf::as_path).collect();
        input::refuse_two_standard(&[self.source.paths(), others].concat())?;
        let certificate =
            self.certificate.as_ref().map(|path| Certificate::read(input::open(path)?)).transpose()?;
        let objective =
            if certificate.is_some() { "sum-of-costs".parse()? } else { self.objective.unwrap_or_default() };
        let mut plans = self.plan.clone().map(|path| self.source.open_plans(&path)).transpose()?;
        let (mut output, mut exit, mut remarked) = (Output::open(None)?, Exit::ANSWERED, Vec::new());
        let mut puzzles = self.source.open()?;
        if certificate.is_some() {
            let all: Vec<Puzzle> = puzzles.collect::<Result<_, _>>()?;
            if all.len() != 1 {
                return Err(Error::argument(format!(
                    "a certificate is for one case, and the file has {}",
                    all.len()
                )));
            }
            puzzles = Box::new(all.into_iter().map(Ok));
        }
        for (puzzle, case) in puzzles.zip(1..) {
            let puzzle = puzzle?;
            let agents = puzzle.agents().len();
            let mut verdict = Verdict {
                case,
                status: "unknown",
                objective: objective.name(),
                agents,
                ..Verdict::default()
            };
            if let Some(plans) = &mut plans {
                if let Err(rejection) = self.referee(&puzzle, plans, &mut verdict) {
                    (verdict.status, verdict.rejection) = ("illegal", Some(rejection));
                }
                for remark in plans.remarks().into_iter().chain(self.remark_on_objective(&verdict)) {
                    if !remarked.contains(&remark) {
                        report::remark(format!("note: {remark}"));
                        remarked.push(remark);
                    }
                }
            }
            match certificate.as_ref().map(|certificate| certificate.bound(&puzzle)) {
                Some(None) if verdict.rejection.is_none() => verdict.status = "unsolvable",
                Some(bound) => verdict.bound = bound,
                None if verdict.status == "unknown" => exit = Exit::NO_PLAN,
                None => {}
            }
            print_unless_closed(&mut output, &if self.json { json_line(&verdict) } else { verdict.line() })?;
            if let Some(rejection) = verdict.rejection {
                return Ok(rejection.report());
            }
        }
        let surplus =
            match plans.filter(|_| certificate.is_none()).map_or(Ok(false), |mut plans| plans.pass()) {
                Ok(false) => return Ok(exit),
                Ok(true) => Error::argument("there are more plans than cases"),
                Err(fault) => fault,
            };
        Ok(Rejection::from(surplus).report())
    }

    /// Where no plan is given, it searches for one.
    fn referee(&self, puzzle: &Puzzle, plans: &mut Plans, verdict: &mut Verdict) -> Result<(), Rejection> {
        let case = verdict.case;
        let fault = |what: String| Error::argument(format!("case {case}: {what}"));
        let given =
            plans.next_for(puzzle).ok_or_else(|| fault("the file of plans ends before this case".into()));
        let Some(plan) = given?? else {
            let ours = puzzle.solve(Algorithm::default(), &Limits::new());
            if let Some(makespan) = ours.value() {
                return Err(fault(format!("no plan is given, but there is one of {makespan} steps")).into());
            }
            verdict.status = if ours.status() == Status::Unsolvable { "unsolvable" } else { "unknown" };
            return Ok(());
        };
        let makespan = puzzle.check(&plan).map_err(|illegal| {
            let (mut error, found) = (fault(illegal.to_string()), plan.paths.len());
            if self.source.scen.is_some() && (1..verdict.agents).contains(&found) {
                let cure =
                    format!("it may have been cut off; if it is for the first {found}, add --agents {found}");
                error = error.with_cure(cure);
            }
            Rejection::new(error, illegal.step())
        })?;
        (verdict.status, verdict.makespan, verdict.sum_of_costs) =
            ("legal", Some(makespan as u64), Some(plan.sum_of_costs()));
        verdict.value =
            if verdict.objective == "sum-of-costs" { verdict.sum_of_costs } else { verdict.makespan };
        Ok(())
    }

    fn remark_on_objective(&self, verdict: &Verdict) -> Option<String> {
        (verdict.value.is_some() && self.objective.is_none() && self.certificate.is_none() && !self.json)
            .then(|| "the number is the makespan; --objective sum-of-costs gives the sum of costs".into())
    }
}

impl Verdict {
    /// As `solve` would print it.
    fn line(&self) -> String {
        match (self.status, self.value, self.bound) {
            ("illegal", ..) => String::new(),
            ("unsolvable", ..) => "-1\n".into(),
            (_, Some(value), Some(bound)) if value != bound => format!("{value} (at least {bound})\n"),
            (_, Some(value), _) if self.objective == "makespan-then-costs" => {
                format!("{value} {}\n", self.sum_of_costs.unwrap_or_default())
            }
            (_, Some(value), _) => format!("{value}\n"),
            (_, None, Some(bound)) => format!("at least {bound}\n"),
            (_, None, None) => "unknown\n".into(),
        }
    }
}
