//! `gridwright ghosts view`.

use std::path::PathBuf;

use gridwright_view::{GhostsReplay, Lesson};

use super::case::CaseSource;
use super::objective::ObjectiveOption;
use crate::cli::limits::LimitOptions;
use crate::cli::progress::Bar;
use crate::cli::view::{self, Medium, Stage, ViewOptions};
use crate::cli::{Exit, report};
use crate::ghosts::{Options, Puzzle};
use crate::{Error, Limits, Status};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: CaseSource,
    /// The plans, one a case and legal or not, as for `check` [default: solve the case first]
    #[arg(long, value_name = "PLAN", conflicts_with = "objective")]
    plan: Option<PathBuf>,
    /// Show the searches of `bfs`, `bidirectional` and `auto` in place of a plan: as a page, or as a table
    #[arg(long, conflicts_with_all = ["plan", "step", "speed", "objective"])]
    search: bool,
    #[command(flatten)]
    objective: ObjectiveOption,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Error> {
        let stage = self
            .view
            .open(&[self.source.puzzles.paths(), self.plan.as_deref().into_iter().collect()].concat())?;
        if let Some(path) = &self.plan {
            let (puzzle, plan) = self.source.load_with_plan(path)?;
            return stage.show(&GhostsReplay::new(&puzzle.inner, &plan), self.source.name());
        }
        let puzzle = self.source.load()?;
        if self.search { self.teach(&puzzle, stage) } else { self.solve_and_show(&puzzle, stage) }
    }

    fn limits(&self) -> Limits {
        self.source.puzzles.limits(&self.limits)
    }

    fn solve_and_show(&self, puzzle: &Puzzle, stage: Stage) -> Result<Exit, Error> {
        let (bar, limits) = Bar::for_search(self.limits(), self.objective.value_name());
        let options = Options::new().objective(self.objective.objective);
        let solution = puzzle.solve(options, &limits);
        drop(bar);
        match solution.plan() {
            Some(plan) => {
                let makespan = solution.bound().filter(|_| !self.objective.is_sum());
                let sum = solution.sum_of_costs_bound(puzzle) as i64;
                let replay = GhostsReplay::new(&puzzle.inner, plan).bounded(makespan, Some(sum));
                stage.show(&replay, self.source.name())
            }
            None => {
                report::remark(format!(
                    "there is no plan to show; {}: {}",
                    report::ending(&solution),
                    solution.reason()
                ));
                Ok(if solution.status() == Status::Unsolvable { Exit::ANSWERED } else { Exit::NO_PLAN })
            }
        }
    }

    fn teach(&self, puzzle: &Puzzle, stage: Stage) -> Result<Exit, Error> {
        if matches!(stage.medium, Medium::Svg | Medium::Gif) {
            return Err(
                Error::argument("--search writes a page").with_cure("end the output's name with .html")
            );
        }
        let lesson = Lesson::run(&puzzle.inner, &self.limits().resolve()).map_err(Error::argument)?;
        let text = match stage.medium {
            Medium::Html => lesson.html(&view::title(self.source.name())),
            _ => lesson.table(),
        };
        stage.output.write_whole(text.as_bytes()).map(|()| Exit::ANSWERED)
    }
}
