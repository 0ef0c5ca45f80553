//! Doing one job, here or on a machine that has none of the files.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::instance::{Loaded, legal_plan};
use crate::ghosts::{self, Format, Maze, Puzzle};
use crate::support::in_memory;
use crate::town::{self, Game, Points};
use crate::{Error, Input, Limits, Milestone, Solution, Stop, VERSION};

/// All that decides a job's result, apart from its puzzle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) algorithm: String,
    pub(super) seed: u64,
    pub(super) time: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) memory: Option<u64>,
    /// In per cent.
    #[serde(default)]
    pub(super) gap: f64,
    /// The name of a ghosts objective other than the default.
    #[serde(default)]
    pub(super) objective: Option<String>,
    /// Whether it starts from the instance's kept plan.
    #[serde(default)]
    pub(super) improves: bool,
}

/// What a search found.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Finding {
    pub(super) status: String,
    pub(super) value: Option<i64>,
    pub(super) bound: Option<i64>,
    #[serde(default)]
    pub(super) makespan: Option<i64>,
    pub(super) sum_of_costs: Option<u64>,
    #[serde(default)]
    pub(super) sum_of_costs_bound: Option<u64>,
    #[serde(default)]
    pub(super) history: Vec<Milestone>,
    pub(super) seconds: f64,
    pub(super) nodes: u64,
    pub(super) stop: Option<String>,
    pub(super) plan: Option<String>,
}

/// A finding, or why there is none.
pub(super) type Report = Result<Finding, String>;

impl Finding {
    pub(super) fn was_cancelled(&self) -> bool {
        self.stop.as_deref() == Some(Stop::Cancelled.name())
    }

    fn of<Plan>(solution: &Solution<Plan>) -> Self {
        Self {
            status: solution.status().name().to_owned(),
            value: solution.value(),
            bound: solution.bound(),
            history: solution.history(),
            seconds: solution.seconds(),
            nodes: solution.nodes(),
            stop: solution.stop().map(|stop| stop.name().to_owned()),
            ..Self::default()
        }
    }
}

/// Solves on one thread, from the text of a legal plan if there is a `start`.
/// `host` gives the switch that cancels it, and the memory if the job sets none.
pub(super) fn solve(puzzle: &Loaded, settings: &Settings, start: Option<&str>, host: &Limits) -> Report {
    let mut limits = host.clone().threads(1).seed(settings.seed).time(settings.time.unwrap_or(Duration::MAX));
    limits.gap = settings.gap;
    limits.nodes = settings.nodes;
    limits.memory = settings.memory.or(host.memory);
    match catch_unwind(AssertUnwindSafe(|| search(puzzle, settings, start, &limits))) {
        Ok(finding) => finding.map_err(|error| error.to_string()),
        Err(_) => Err("the solver failed: this is a fault in gridwright".to_owned()),
    }
}

fn search(
    puzzle: &Loaded,
    settings: &Settings,
    start: Option<&str>,
    limits: &Limits,
) -> Result<Finding, Error> {
    let Settings { algorithm, objective, .. } = settings;
    Ok(match puzzle {
        Loaded::Town(game) => {
            let start = start.map(Input::text).map(town::read_plan).transpose()?.unwrap_or_default();
            let solution =
                game.solve(&town::Options::new().algorithm(algorithm.parse()?).improve(start), limits);
            Finding {
                plan: Some(text(|out| town::write_plan(out, solution.moves()))),
                ..Finding::of(&solution)
            }
        }
        Loaded::Ghosts(puzzle) => {
            let objective = objective.as_deref().map(str::parse).transpose()?.unwrap_or_default();
            let options = ghosts::Options::new().algorithm(algorithm.parse()?).objective(objective);
            let start = start.and_then(|start| legal_plan(puzzle, Input::text(start)));
            let options = start.into_iter().fold(options, ghosts::Options::improve);
            let solution = puzzle.solve(options, limits);
            // The most compact format, at a letter a step.
            let format = Format { inner: gridwright_ghosts::format::plan::Format::Moves };
            let plan = solution.plan().map(|_| text(|out| solution.write_plan(out, format, puzzle, "")));
            Finding {
                plan,
                sum_of_costs: solution.plan().map(|plan| plan.sum_of_costs()),
                sum_of_costs_bound: solution.bound().map(|_| solution.sum_of_costs_bound(puzzle)),
                makespan: solution.plan().map(|plan| plan.makespan() as i64),
                ..Finding::of(&solution)
            }
        }
    })
}

fn text(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    String::from_utf8_lossy(&in_memory(write)).into_owned()
}

/// A job with its puzzle inside it.
#[derive(Serialize, Deserialize)]
struct Task {
    version: String,
    settings: Settings,
    puzzle: Result<Written, String>,
    #[serde(default)]
    start: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum Written {
    Ghosts { map: String, scenario: String },
    Town { game: String, points: [u32; 9] },
}

impl Written {
    fn of(puzzle: Loaded) -> Self {
        match puzzle {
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
            Self::Ghosts { map, scenario } => Loaded::Ghosts(Puzzle::read_scenario(
                Maze::read_map(Input::text(map))?,
                Input::text(scenario),
                None,
            )?),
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
    Ok(encode(&puzzle.and_then(|puzzle| solve(&puzzle, &task.settings, task.start.as_deref(), host))))
}

fn encode(message: &impl Serialize) -> Vec<u8> {
    in_memory(|out| Ok(serde_json::to_writer(out, message)?))
}

pub(super) fn decode<'a, T: Deserialize<'a>>(message: &'a [u8]) -> Result<T, Error> {
    serde_json::from_slice(message)
        .map_err(|cause| Error::argument(format!("this is no message of a batch: {cause}")))
}
