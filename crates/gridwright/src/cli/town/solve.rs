//! `gridwright town solve`.

use std::path::PathBuf;
use std::time::Duration;

use super::keep;
use super::source::GameSource;
use crate::cli::input::{self, Stopwatch};
use crate::cli::limits::{self, LimitOptions};
use crate::cli::output::{self, OutputOption};
use crate::cli::progress::Bar;
use crate::cli::{Exit, one_of, report};
use crate::town::{self, Algorithm, CheckedPlan, Evaluation, Game, Move, Options, Solution};
use crate::{Error, Stop};

/// About what it takes to format and write one move, as a line and in JSON.
const WRITING_A_MOVE: [Duration; 2] = [Duration::from_nanos(80), Duration::from_nanos(130)];

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: GameSource,
    /// The method of search
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Algorithm::all(), |it| (it.name(), it.summary())))]
    algorithm: Algorithm,
    /// How `greedy` and `beam` judge a position
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Evaluation::all(), |it| (it.name(), it.summary())))]
    evaluation: Evaluation,
    /// Start from PLAN, as far as it is legal, and return nothing worse
    #[arg(long, value_name = "PLAN")]
    improve: Option<PathBuf>,
    /// Print one line of JSON, with the score, the bound and the plan, as is done for an output called *.json
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputOption,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Error> {
        self.json |= ["json", "jsonl"].contains(&&*self.output.ending());
        let (clock, limits) = (Stopwatch::start(), self.limits.limits());
        let output = self.output.open_apart_from(&[&self.source.file])?;
        let game = self.source.load()?;
        let options =
            Options::new().algorithm(self.algorithm).evaluation(self.evaluation).improve(self.start(&game)?);
        let start = game.start();
        let builds = start.queue().len() as u32 + start.stars();
        let writing = WRITING_A_MOVE[usize::from(self.json)] * builds;
        let (bar, limits) = Bar::for_search(limits::for_search(limits, clock.elapsed(), writing), "score");
        let solution = game.solve(&options, &limits);
        drop(bar);
        if solution.moves().is_empty() && solution.stop() == Some(Stop::Cancelled) && output.would_replace() {
            report::remark("no move was found, so the output file is left as it was");
            return Ok(Exit::INTERRUPTED);
        }
        let text = output::in_memory(|text| {
            if self.json { solution.write_json(text) } else { town::write_plan(text, solution.moves()) }
        });
        if !keep::offer(output, &text, &game, self.output.preference(self.improve.as_deref()), Some)? {
            report::file_stays(self.output.output.as_deref());
        }
        if !self.json {
            report::remark(summary(&solution));
        }
        Ok(Exit::ANSWERED)
    }

    fn start(&self, game: &Game) -> Result<Vec<Move>, Error> {
        let Some(path) = &self.improve else { return Ok(Vec::new()) };
        if self.output.creates(path) {
            return Ok(Vec::new());
        }
        input::refuse_two_standard(&[&self.source.file, path])?;
        let plan = CheckedPlan::read(input::open(path)?, game)?;
        let (moves, score) = (plan.moves().to_vec(), plan.score());
        if let Some(fault) = plan.fault() {
            report::remark(format!(
                "note: {fault}\nstarting from the moves before that, which score {score}"
            ));
        }
        Ok(moves)
    }
}

fn summary(solution: &Solution) -> String {
    let (score, bound) = (solution.value().unwrap_or(0), solution.bound().unwrap_or(0));
    // Rounding up keeps a gap of 0 for a proof.
    let gap = ((bound - score) as f64 / bound.max(1) as f64 * 1e4).ceil() / 100.0;
    format!(
        "score {score}, bound {bound}, gap {gap}%: {}\nbound: {}",
        report::ending(solution),
        solution.reason()
    )
}
