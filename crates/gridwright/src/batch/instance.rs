//! One puzzle of a batch: where it comes from, and what makes it the same one on another day.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh64::xxh64;

use crate::Input;
use crate::ghosts::{self, Maze, Objective, Plan, Plans, Puzzle};
use crate::town::{self, Game, Points};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Ghosts,
    Town,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Ghosts => "ghosts",
            Self::Town => "town",
        }
    }

    pub(super) fn algorithms(self) -> Vec<&'static str> {
        match self {
            Self::Ghosts => ghosts::Algorithm::all().map(ghosts::Algorithm::name).collect(),
            Self::Town => town::Algorithm::all().map(town::Algorithm::name).collect(),
        }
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
    /// A ghosts objective other than the default. Each has a best plan of its own.
    pub(super) objective: Option<Objective>,
}

#[derive(Debug)]
pub(super) enum Source {
    Game(Points),
    /// A case of a file, counted from 1.
    Case(usize, Puzzle),
    Scenario {
        map: PathBuf,
        agents: Option<usize>,
    },
    /// Why the file cannot be used.
    Broken(String),
}

/// An instance, read.
pub(super) enum Loaded {
    Ghosts(Puzzle),
    Town(Game),
}

impl Instance {
    /// `contents` is a hash of the bytes that it is read from.
    pub(super) fn new(kind: Kind, file: &Path, source: Source, contents: u64) -> Self {
        let detail = match &source {
            Source::Game(points) => points.table().map(|points| points.to_string()).join(","),
            Source::Case(number, _) => format!("case {number}"),
            Source::Scenario { agents, .. } => format!("agents {}", agents.unwrap_or(0)),
            Source::Broken(_) => "broken".to_owned(),
        };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Self {
            kind,
            file: file.to_owned(),
            source,
            identity: xxh64(format!("{name}\n{detail}").as_bytes(), contents),
            objective: None,
        }
    }

    /// The puzzle, or what a row says of why there is none.
    pub(super) fn load(&self) -> Result<Loaded, String> {
        let file = || Input::file(&self.file);
        let loaded = match &self.source {
            Source::Game(points) => {
                file().and_then(Game::read).map(|game| Loaded::Town(game.with_points(*points)))
            }
            Source::Case(_, puzzle) => Ok(Loaded::Ghosts(puzzle.clone())),
            Source::Scenario { map, agents } => Input::file(map)
                .and_then(Maze::read_map)
                .and_then(|maze| Puzzle::read_scenario(maze, file()?, *agents))
                .map(Loaded::Ghosts),
            Source::Broken(why) => return Err(why.clone()),
        };
        loaded.map_err(|error| error.to_string())
    }

    /// The name of the file that keeps its best plan.
    pub(super) fn plan_name(&self) -> String {
        let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let stem: String =
            self.file.file_stem().unwrap_or_default().to_string_lossy().chars().take(48).map(plain).collect();
        let part = match self.source {
            Source::Case(number, _) | Source::Scenario { agents: Some(number), .. } => format!("-{number}"),
            _ => String::new(),
        };
        let objective = self.objective.map(|objective| format!("-{objective}")).unwrap_or_default();
        format!("{stem}{part}-{:012x}{objective}.plan", self.identity >> 16)
    }
}

impl Loaded {
    /// How good a plan is, the higher the better, or `None` if it is not legal.
    pub(super) fn merit(&self, plan: Input, objective: Option<Objective>) -> Option<[i64; 2]> {
        match self {
            Self::Town(game) => Some([game.check(&town::read_plan(plan).ok()?).ok()?, 0]),
            Self::Ghosts(puzzle) => {
                let plan = legal_plan(puzzle, plan)?;
                Some(ghosts_merit(objective, plan.makespan() as i64, plan.sum_of_costs()))
            }
        }
    }
}

pub(super) fn ghosts_merit(objective: Option<Objective>, makespan: i64, sum_of_costs: u64) -> [i64; 2] {
    [
        ghosts::rank(objective.unwrap_or_default().inner, Some(makespan), Some(sum_of_costs as i64))
            .unwrap_or(0),
        0,
    ]
}

pub(super) fn legal_plan(puzzle: &Puzzle, text: Input) -> Option<Plan> {
    Plans::new(text).ok()?.next_for(puzzle)?.ok()?.filter(|plan| puzzle.check(plan).is_ok())
}
