//! Doing one job, here or on a machine that has none of the files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Row;
use super::fleet::Fleet;
use super::instance::{KEPT_FORMAT, Loaded, legal_plan};
use crate::ghosts::{self, Maze, Puzzle};
use crate::support::in_memory;
use crate::town::{self, Game, Points};
use crate::{Error, Input, Limits, Milestone, Solution, Status, Stop, VERSION, lifelong};

/// All that decides a job's result, apart from its puzzle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Settings {
    /// One of our algorithms, or the name of an outside solver.
    pub(super) algorithm: String,
    /// The template of an outside solver's command.
    pub(super) command: Option<String>,
    pub(super) seed: u64,
    pub(super) time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) memory: Option<u64>,
    /// In per cent.
    pub(super) gap: f64,
    /// The name of the objective for ghosts.
    pub(super) objective: String,
    /// Whether it starts from the instance's kept plan.
    pub(super) improves: bool,
}

/// What a solver found.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Finding {
    /// The columns that tell the result.
    pub(super) row: Row,
    pub(super) history: Vec<Milestone>,
    pub(super) plan: Option<String>,
}

impl Finding {
    pub(super) fn failure(status: &str, message: impl ToString) -> Self {
        let row = Row { status: status.to_owned(), message: Some(message.to_string()), ..Row::default() };
        Self { row, ..Self::default() }
    }

    pub(super) fn unknown(stop: Option<Stop>) -> Self {
        let (status, stop) = (Status::Unknown.name().to_owned(), stop.map(|stop| stop.name().to_owned()));
        Self { row: Row { status, stop, ..Row::default() }, ..Self::default() }
    }

    pub(super) fn was_cancelled(&self) -> bool {
        self.row.stop.as_deref() == Some(Stop::Cancelled.name())
    }

    fn of<Plan>(solution: &Solution<Plan>) -> Self {
        let row = Row {
            status: solution.status().name().to_owned(),
            value: solution.value(),
            bound: solution.bound(),
            seconds: solution.seconds(),
            nodes: solution.nodes(),
            stop: solution.stop().map(|stop| stop.name().to_owned()),
            ..Row::default()
        };
        Self { row, history: solution.history(), plan: None }
    }

    /// Adds the solution's plan, if it has one, and both measures of it.
    pub(super) fn with_paths(mut self, puzzle: &Puzzle, solution: &ghosts::Solution) -> Self {
        if let Some(plan) = solution.plan() {
            (self.row.makespan, self.row.sum_of_costs) =
                (Some(plan.makespan() as i64), Some(plan.sum_of_costs()));
            self.plan = Some(text(|out| solution.write_plan(out, KEPT_FORMAT, puzzle, "")));
        }
        self
    }
}

/// Solves on one thread, from the text of a plan if there is a `start`.
/// `host` gives the switch that cancels it, and the memory if the job sets none.
pub(super) fn solve(
    puzzle: &Result<Loaded, String>,
    settings: &Settings,
    start: Option<&str>,
    host: &Limits,
) -> Finding {
    let mut limits = host.clone().threads(1).seed(settings.seed).time(settings.time.unwrap_or(Duration::MAX));
    (limits.gap, limits.nodes, limits.memory) =
        (settings.gap, settings.nodes, settings.memory.or(host.memory));
    let search = |puzzle| match catch_unwind(AssertUnwindSafe(|| search(puzzle, settings, start, &limits))) {
        Ok(finding) => finding.map_err(|error| error.to_string()),
        Err(_) => Err("the solver failed: this is a fault in gridwright".to_owned()),
    };
    let found = puzzle.as_ref().map_err(String::clone).and_then(search);
    found.unwrap_or_else(|message| Finding::failure(Row::ERROR, message))
}

fn search(
    puzzle: &Loaded,
    settings: &Settings,
    start: Option<&str>,
    limits: &Limits,
) -> Result<Finding, Error> {
    #[cfg(feature = "solvers")]
    if let Some(command) = &settings.command {
        return super::outside::run(command, puzzle, settings, &limits.cancel);
    }
    let (algorithm, start) = (&settings.algorithm, start.map(Input::text));
    Ok(match puzzle {
        Loaded::Lifelong(fleet) => fleet.run(algorithm.parse()?, limits)?,
        Loaded::Town(game) => {
            let start = start.and_then(|start| town::read_plan(start).ok()).unwrap_or_default();
            let solution =
                game.solve(&town::Options::new().algorithm(algorithm.parse()?).improve(start), limits);
            Finding {
                plan: Some(text(|out| town::write_plan(out, solution.moves()))),
                ..Finding::of(&solution)
            }
        }
        Loaded::Ghosts(puzzle) => {
            let options =
                ghosts::Options::new().algorithm(algorithm.parse()?).objective(settings.objective.parse()?);
            let start = start.and_then(|start| legal_plan(puzzle, start).ok()?);
            let solution = puzzle.solve(start.into_iter().fold(options, ghosts::Options::improve), limits);
            let mut finding = Finding::of(&solution).with_paths(puzzle, &solution);
            finding.row.sum_of_costs_bound = solution.bound().map(|_| solution.sum_of_costs_bound(puzzle));
            finding.row.tie_bound = solution.tie_bound();
            finding
        }
    })
}

pub(super) fn text(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    String::from_utf8_lossy(&in_memory(write)).into_owned()
}

/// A job with its puzzle inside it.
#[derive(Serialize, Deserialize)]
struct Task {
    version: String,
    settings: Settings,
    puzzle: Result<Written, String>,
    start: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum Written {
    Ghosts { map: String, scenario: String },
    Town { game: String, points: [u32; 9] },
    Lifelong { files: [(String, String); 4], steps: usize, moves: String },
}

impl Written {
    fn of(puzzle: Loaded) -> Self {
        match puzzle {
            Loaded::Lifelong(fleet) => Self::Lifelong {
                files: lifelong::problem_files(&fleet.problem, "task")
                    .map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned())),
                steps: fleet.steps,
                moves: fleet.moves.name().to_owned(),
            },
            Loaded::Ghosts(puzzle) => Self::Ghosts {
                map: text(|out| puzzle.maze().write_map(out)),
                scenario: text(|out| puzzle.write_scenario(out, "task.map")),
            },
            Loaded::Town(game) => {
                Self::Town { game: text(|out| game.write(out)), points: game.points().table() }
            }
        }
    }

    fn read(&self) -> Result<Loaded, Error> {
        Ok(match self {
            Self::Lifelong { files, steps, moves } => {
                let open =
                    |name: &str| Ok(Input::text(files.iter().find(|it| it.0 == name).map_or("", |it| &it.1)));
                let problem = lifelong::read_problem_from(open("task.json")?, open)?;
                Loaded::Lifelong(Fleet { problem, steps: *steps, moves: moves.parse()? }.into())
            }
            Self::Ghosts { map, scenario } => {
                let maze = Maze::read_map(Input::text(map))?;
                Loaded::Ghosts(Puzzle::read_scenario(maze, Input::text(scenario), None)?)
            }
            Self::Town { game, points } => {
                Loaded::Town(Game::read(Input::text(game))?.with_points(Points::new(*points)?))
            }
        })
    }
}

pub(super) fn pack(puzzle: Result<Loaded, String>, settings: Settings, start: Option<String>) -> Vec<u8> {
    encode(&Task { version: VERSION.to_owned(), settings, puzzle: puzzle.map(Written::of), start })
}

/// Does a task from [`Run::task`](super::Run::task), on any machine that has the same version of this
/// library, and returns the report for [`Run::record`](super::Run::record).
///
/// `host` gives the switch that cancels it, and the memory if the batch sets none.
pub fn perform(task: &[u8], host: &Limits) -> Result<Vec<u8>, Error> {
    let task = decode::<Task>(task).ok().filter(|task| task.version == VERSION).ok_or_else(|| {
        Error::argument(format!("this task is not from gridwright {VERSION}"))
            .with_cure("install one version everywhere")
    })?;
    let puzzle = task.puzzle.and_then(|written| written.read().map_err(|error| error.to_string()));
    Ok(encode(&solve(&puzzle, &task.settings, task.start.as_deref(), host)))
}

fn encode(message: &impl Serialize) -> Vec<u8> {
    in_memory(|out| Ok(serde_json::to_writer(out, message)?))
}

pub(super) fn decode<'a, T: Deserialize<'a>>(message: &'a [u8]) -> Result<T, Error> {
    serde_json::from_slice(message)
        .map_err(|cause| Error::argument(format!("this is no message of a batch: {cause}")))
}
