//! One puzzle of a batch: where it comes from, and what makes it the same one on another day.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh64::xxh64;

use super::fleet::Fleet;
use crate::ghosts::{self, Format, Maze, Objective, Plan, Plans, Puzzle};
use crate::keeper::Merit;
use crate::town::{self, Game, Points};
use crate::{Error, Input, lifelong};

/// The most compact format for a kept plan, at a letter a step.
pub(super) const KEPT_FORMAT: Format = Format::Moves;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Ghosts,
    Town,
    Lifelong,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ghosts => "ghosts",
            Self::Town => "town",
            Self::Lifelong => "lifelong",
        }
    }

    pub(super) fn algorithms(self) -> Vec<&'static str> {
        match self {
            Self::Ghosts => ghosts::Algorithm::all().map(ghosts::Algorithm::name).collect(),
            Self::Town => town::Algorithm::all().map(town::Algorithm::name).collect(),
            Self::Lifelong => lifelong::Algorithm::all().map(lifelong::Algorithm::name).collect(),
        }
    }
}

/// A file as it was when the batch listed it. Jobs are named after these bytes, so they must solve no others.
#[derive(Debug)]
pub(super) struct Snapshot {
    pub(super) path: PathBuf,
    pub(super) bytes: Vec<u8>,
}

impl Snapshot {
    pub(super) fn input(&self) -> Input<'_> {
        Input::reader(self.path.display().to_string(), &self.bytes[..])
    }
}

#[derive(Debug)]
pub(super) struct Instance {
    pub(super) kind: Kind,
    pub(super) file: PathBuf,
    pub(super) source: Source,
    /// A hash of the file's name and of all that defines the puzzle. It leaves out the folder, so that a
    /// batch resumes from anywhere.
    pub(super) identity: u64,
    /// Each has a best plan of its own.
    pub(super) objective: Objective,
    pub(super) sum_of_distances: OnceLock<Option<u64>>,
}

#[derive(Debug)]
pub(super) enum Source {
    Game(Arc<Snapshot>, Points),
    /// A case of a file, counted from 1.
    Case(usize, Puzzle),
    Scenario {
        scenario: Arc<Snapshot>,
        map: Arc<Snapshot>,
        agents: Option<usize>,
    },
    Problem {
        fleet: Arc<Fleet>,
        map: PathBuf,
    },
    /// Why the file cannot be used.
    Broken(String),
}

/// An instance, read.
pub(super) enum Loaded {
    Ghosts(Puzzle),
    Town(Game),
    Lifelong(Arc<Fleet>),
}

impl Instance {
    /// `contents` is a hash of the bytes that it is read from.
    pub(super) fn new(kind: Kind, file: &Path, source: Source, contents: u64) -> Self {
        let detail = match &source {
            Source::Game(_, points) => points.to_string(),
            Source::Case(number, _) => format!("case {number}"),
            Source::Scenario { agents, .. } => format!("agents {}", agents.unwrap_or(0)),
            Source::Problem { fleet, .. } => format!("{} {} steps", fleet.steps, fleet.moves.name()),
            Source::Broken(_) => "broken".to_owned(),
        };
        let identity = xxh64(format!("{}\n{detail}", file_name(file)).as_bytes(), contents);
        let (file, objective) = (file.to_owned(), Objective::default());
        Self { kind, file, source, identity, objective, sum_of_distances: OnceLock::new() }
    }

    /// The puzzle, or what a row says of why there is none.
    pub(super) fn load(&self) -> Result<Loaded, String> {
        let loaded = match &self.source {
            Source::Game(game, points) => {
                Game::read(game.input()).map(|it| Loaded::Town(it.with_points(*points)))
            }
            Source::Case(_, puzzle) => Ok(Loaded::Ghosts(puzzle.clone())),
            Source::Scenario { scenario, map, agents } => Maze::read_map(map.input())
                .and_then(|maze| Puzzle::read_scenario(maze, scenario.input(), *agents))
                .map(Loaded::Ghosts),
            Source::Problem { fleet, .. } => Ok(Loaded::Lifelong(Arc::clone(fleet))),
            Source::Broken(why) => return Err(why.clone()),
        };
        loaded.map_err(|error| error.to_string())
    }

    /// The name of its objective, unless that is the default.
    pub(super) fn other_objective(&self) -> Option<&'static str> {
        (self.objective != Objective::default()).then(|| self.objective.name())
    }

    /// The file, within the folder of results, that keeps its best plan.
    pub(super) fn plan_name(&self) -> String {
        let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let stem: String =
            self.file.file_stem().unwrap_or_default().to_string_lossy().chars().take(48).map(plain).collect();
        let part = match self.source {
            Source::Case(number, _) | Source::Scenario { agents: Some(number), .. } => format!("-{number}"),
            _ => String::new(),
        };
        let objective = self.other_objective().map(|objective| format!("-{objective}")).unwrap_or_default();
        let ending = if self.kind == Kind::Lifelong { "json" } else { "plan" };
        format!("{}/{stem}{part}-{:012x}{objective}.{ending}", super::folder::PLANS, self.identity >> 16)
    }
}

impl Loaded {
    /// What a plan is worth, or `None` if it is not legal. Bounds do not count, since the journal keeps them.
    pub(super) fn merit(&self, plan: Input, objective: Objective) -> Option<Merit> {
        let value = match self {
            Self::Town(game) => game.check(&town::read_plan(plan).ok()?).ok()?,
            Self::Lifelong(fleet) => fleet.replay(plan).ok()?.goals() as i64,
            Self::Ghosts(puzzle) => {
                let plan = legal_plan(puzzle, plan).ok()??;
                ghosts::rank(objective, Some(plan.makespan() as i64), Some(plan.sum_of_costs() as i64))?
            }
        };
        Some(Merit::of(value))
    }
}

/// The one plan of a file, or `None` if it has none.
pub(super) fn legal_plan(puzzle: &Puzzle, text: Input) -> Result<Option<Plan>, Error> {
    let mut plans = Plans::new(text)?;
    let plan = plans.next_for(puzzle).transpose()?.flatten();
    plan.as_ref().map(|plan| puzzle.check(plan)).transpose().map_err(Error::argument)?;
    if plans.pass()? { Err(Error::argument("the file holds more than one plan")) } else { Ok(plan) }
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
