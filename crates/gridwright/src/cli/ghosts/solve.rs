//! `gridwright ghosts solve`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::objective::ObjectiveOption;
use super::source::{PuzzleSource, Puzzles};
use super::stream::{self, Case, Solver};
use crate::cli::limits::{self, LimitOptions};
use crate::cli::output::{self, Output, OutputOption};
use crate::cli::progress::Bar;
use crate::cli::{Exit, input, one_of, report, signals};
use crate::ghosts::{Algorithm, Format, Options, Plans, Puzzle, Solution};
use crate::{Error, Limits, Status};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: PuzzleSource,
    /// The method of search
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Algorithm::all(), |it| (it.name(), it.summary())))]
    algorithm: Algorithm,
    #[command(flatten)]
    objective: ObjectiveOption,
    /// Start from these legal plans, one a case and in any format that `check` reads, and return nothing worse
    #[arg(long, value_name = "PLAN")]
    improve: Option<PathBuf>,
    /// Write prices that prove a bound on the sum of costs, for `check --certificate`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print a line of JSON for each case, with the makespan, the bound and the paths
    #[arg(long)]
    json: bool,
    /// Print the plan, for people or for other tools
    #[arg(long, value_name = "NAME", conflicts_with = "json", value_parser = one_of(Format::all(), |it| (it.name(), it.summary())))]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputOption,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Error> {
        signals::catch();
        let plans = self.open_plans()?;
        let mut output = self.output.open_apart_from(&self.source.paths())?;
        let certificate = self.open_certificate()?;
        let answerer = Answerer {
            args: &self,
            options: Options::new().algorithm(self.algorithm).objective(self.objective.objective),
            any_answer: AtomicBool::new(false),
            any_unknown: AtomicBool::new(false),
        };
        let is_typed = input::is_typed(self.source.paths()[0]);
        let puzzles = self.source.open()?;
        let limits = self.source.limits(&self.limits);
        let streamed = match (plans, certificate) {
            (None, None) => stream::answer_all(puzzles, &answerer, &limits, &mut output, is_typed),
            (plans, certificate) => {
                answerer.answer_in_turn(puzzles, plans, certificate, &limits, &mut output)
            }
        };
        let exit = if answerer.any_unknown.into_inner() { Exit::NO_PLAN } else { Exit::ANSWERED };
        if let Some(error) = streamed.err().filter(|error| !signals::cut_short(error)) {
            output.abandon();
            return Err(error);
        }
        if exit == Exit::NO_PLAN && !answerer.any_answer.into_inner() && output.would_replace() {
            output.abandon();
            report::remark("no plan was found, so the output file is left as it was");
            return Ok(exit);
        }
        output.finish().map(|()| exit)
    }

    /// The plans to improve, unless the output would replace them with less than they hold.
    fn open_plans(&mut self) -> Result<Option<Plans<'static>>, Error> {
        let Some(path) = self.improve.clone() else { return Ok(None) };
        let (replaces, creates) = (self.output.replaces(&path), self.output.creates(&path));
        if (replaces || creates) && !self.json && self.format.is_none() {
            return Err(Error::argument(format!(
                "{} would hold only the answer, and no plan",
                path.display()
            ))
            .with_cure("add --format NAME or --json"));
        }
        if replaces && self.source.scen.is_some() {
            let mut plans = Plans::new(input::open(&path)?)?;
            if plans.pass()? && plans.pass()? {
                return Err(Error::argument(format!("{} would lose its other plans", path.display()))
                    .with_cure("choose another output"));
            }
        }
        (!creates).then(|| self.source.open_plans(&path)).transpose()
    }

    fn open_certificate(&self) -> Result<Option<Output>, Error> {
        let Some(path) = &self.certificate else { return Ok(None) };
        if !self.objective.is_sum() {
            return Err(Error::argument("only a bound on the sum of costs has a certificate")
                .with_cure("add --objective sum-of-costs"));
        }
        if self.output.output.as_ref() == Some(path) {
            return Err(Error::argument("the certificate and the plan need a file each"));
        }
        let others = self.improve.iter().chain(&self.output.output).map(PathBuf::as_path).collect();
        OutputOption { output: Some(path.clone()) }
            .open_apart_from(&[self.source.paths(), others].concat())
            .map(Some)
    }
}

struct Answerer<'a> {
    args: &'a Args,
    options: Options,
    any_answer: AtomicBool,
    any_unknown: AtomicBool,
}

impl Solver for Answerer<'_> {
    fn is_quick(&self, puzzle: &Puzzle) -> bool {
        puzzle.is_quick(self.args.algorithm, self.args.objective.objective)
    }

    fn value_name(&self) -> &'static str {
        self.args.objective.value_name()
    }

    fn answer(&self, case: &Case, limits: &Limits, text: &mut Vec<u8>) {
        let (puzzle, limits) = (&case.puzzle, &self.limits_of_search(case, limits));
        let solution = match self.shows_plan() || self.args.objective.is_sum() {
            true => puzzle.solve_with(&self.options, limits).expect("there is no plan to improve"),
            false => puzzle.solve_untidied(self.args.algorithm, limits),
        };
        self.write(puzzle, &solution, text);
    }
}

impl Answerer<'_> {
    /// Whether the plan or its sum of costs is printed, and not just the answer.
    fn shows_plan(&self) -> bool {
        self.args.json || self.args.format.is_some() || !self.args.source.is_contest()
    }

    fn limits_of_search(&self, Case { puzzle, reading }: &Case, limits: &Limits) -> Limits {
        let writing = if self.shows_plan() { time_to_write(puzzle) } else { Duration::ZERO };
        limits::for_search(limits.clone(), *reading, writing)
    }

    /// Answers cases that come with `plans`, or the one case of a `certificate`. All are read and checked first.
    /// After an interruption every later case keeps its plan.
    fn answer_in_turn(
        &self,
        puzzles: Puzzles,
        mut plans: Option<Plans>,
        mut certificate: Option<Output>,
        limits: &Limits,
        output: &mut Output,
    ) -> Result<(), Error> {
        let (clock, mut cases) = (Instant::now(), Vec::new());
        for (puzzle, number) in puzzles.zip(1..) {
            let (puzzle, mut options) = (puzzle?, self.options.clone());
            let refuse =
                |cause: String| Error::argument(format!("case {number} cannot be improved: {cause}"));
            if let Some(plans) = &mut plans
                && let Some(plan) =
                    plans.next_for(&puzzle).ok_or_else(|| refuse("the plans end before it".into()))??
            {
                puzzle.check(&plan).map_err(|fault| refuse(fault.to_string()))?;
                options = options.improve(plan);
            }
            cases.push((puzzle, options));
        }
        if plans.map(|mut plans| plans.pass()).transpose()? == Some(true) {
            return Err(Error::argument("there are more plans than cases"));
        }
        if certificate.is_some() && cases.len() > 1 {
            return Err(Error::argument(format!(
                "a certificate is for one case, and the file has {}",
                cases.len()
            )));
        }
        let reading = clock.elapsed() / cases.len().max(1) as u32;
        for (puzzle, options) in cases {
            let case = Case { puzzle, reading };
            let (bar, limits) = Bar::for_search(self.limits_of_search(&case, limits), self.value_name());
            let solution = match certificate.take() {
                None => case.puzzle.solve_with(&options, &limits).map_err(Error::argument)?,
                Some(file) => {
                    let (solution, prices) =
                        case.puzzle.solve_and_certify(&options, &limits).map_err(Error::argument)?;
                    file.write_whole(&output::in_memory(|text| prices.write(text)))?;
                    solution
                }
            };
            drop(bar);
            let mut text = Vec::new();
            self.write(&case.puzzle, &solution, &mut text);
            output.write(&text)?;
        }
        Ok(())
    }

    fn write(&self, puzzle: &Puzzle, solution: &Solution, text: &mut Vec<u8>) {
        let Args { source, json, format, objective, .. } = self.args;
        let seen = if solution.status() == Status::Unknown { &self.any_unknown } else { &self.any_answer };
        if !seen.load(Ordering::Relaxed) {
            seen.store(true, Ordering::Relaxed);
        }
        output::append(text, |text| match format {
            Some(format) => solution.write_plan(text, *format, puzzle, &source.name_in(*format)),
            None if *json => solution.write_json(text, puzzle),
            None => writeln!(text, "{solution}"),
        });
        if !source.is_contest() && !json {
            report::remark(summary(solution, (format.is_none() && !objective.is_sum()).then_some(puzzle)));
        }
    }
}

/// About what it takes to bound the sum of costs, and to write paths as long as the maze is wide and high.
fn time_to_write(puzzle: &Puzzle) -> Duration {
    let ((rows, columns), agents) = (puzzle.size(), puzzle.agents().len() as u64);
    let bounding = Duration::from_nanos(agents * (rows * columns) as u64).min(Duration::from_millis(100));
    bounding + Duration::from_nanos(30 * agents * (rows + columns) as u64)
}

/// With the `puzzle`, it also tells the sum of costs, which the plan formats hold themselves.
fn summary(solution: &Solution, puzzle: Option<&Puzzle>) -> String {
    let mut text = format!("{}: {}", report::ending(solution), solution.reason());
    if let (Some(plan), Some(puzzle)) = (solution.plan(), puzzle) {
        text += &format!(
            "\nsum of costs {} (at least {})",
            plan.sum_of_costs(),
            solution.sum_of_costs_bound(puzzle)
        );
    }
    text
}
