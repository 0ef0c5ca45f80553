//! `gridwright ghosts solve`.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::source::PuzzleSource;
use super::stream::{self, Case, Solver};
use crate::cli::limits::LimitOptions;
use crate::cli::output::{self, OutputOption};
use crate::cli::{Exit, input, one_of, report, signals};
use crate::ghosts::{Algorithm, Format, Objective, Options, Puzzle, Solution};
use crate::{Error, Limits, Status};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: PuzzleSource,
    /// The method of search
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Algorithm::all(), |it| (it.name(), it.summary())))]
    algorithm: Algorithm,
    /// What makes one plan better than another
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Objective::all(), |it| (it.name(), it.summary())))]
    objective: Objective,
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
    pub(super) fn run(self) -> Result<Exit, Error> {
        signals::catch();
        let mut output = self.output.open_apart_from(&self.source.paths())?;
        let answerer =
            Answerer { args: &self, any_answer: AtomicBool::new(false), any_unknown: AtomicBool::new(false) };
        let is_typed = input::is_typed(self.source.paths()[0]);
        let puzzles = self.source.open()?;
        let limits = self.source.limits(&self.limits);
        let streamed = stream::answer_all(puzzles, &answerer, &limits, &mut output, is_typed);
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
}

struct Answerer<'a> {
    args: &'a Args,
    any_answer: AtomicBool,
    any_unknown: AtomicBool,
}

impl Solver for Answerer<'_> {
    fn is_quick(&self, puzzle: &Puzzle) -> bool {
        puzzle.is_quick(self.args.algorithm) && self.args.objective == Objective::default()
    }

    fn answer(&self, Case { puzzle, reading }: &Case, limits: &Limits, text: &mut Vec<u8>) {
        let Args { source, algorithm, objective, json, format, .. } = self.args;
        let remarks = !source.is_contest() && !json;
        let writing =
            if remarks || *json || format.is_some() { time_to_write(puzzle) } else { Duration::ZERO };
        let limits = limits.clone().less(*reading).reserving(writing);
        let options = Options::new().algorithm(*algorithm).objective(*objective);
        let solution = match writing.is_zero() && *objective == Objective::default() {
            true => puzzle.answer(*algorithm, &limits),
            false => puzzle.solve_with(&options, &limits).expect("no plan is given"),
        };
        let seen = if solution.status() == Status::Unknown { &self.any_unknown } else { &self.any_answer };
        if !seen.load(Ordering::Relaxed) {
            seen.store(true, Ordering::Relaxed);
        }
        output::append(text, |text| match format {
            Some(format) => solution.write_plan(text, *format, puzzle, &source.name_in(*format)),
            None if *json => solution.write_json(text, puzzle),
            None => writeln!(text, "{solution}"),
        });
        if remarks {
            report::remark(summary(&solution, format.is_none().then_some(puzzle)));
        }
    }
}

/// About what it takes to bound the sum of costs, and to write paths as long as the maze is wide and high.
fn time_to_write(puzzle: &Puzzle) -> Duration {
    let (size, agents) = (puzzle.inner.maze().size(), puzzle.agents().len() as u64);
    let bounding = Duration::from_nanos(agents * size.area() as u64).min(Duration::from_millis(100));
    bounding + Duration::from_nanos(30 * agents * u64::from(size.rows + size.columns))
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
