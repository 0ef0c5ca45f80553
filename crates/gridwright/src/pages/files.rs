//! Telling what the files given to a page are, and putting them together.

use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gridwright_town::format::PlanFile;
use gridwright_view::{PlayedMaze, PlayedTown, Refusal};
use serde::Deserialize;

use crate::ghosts::{Maze, Plan, Plans, Puzzle};
use crate::town::{Game, read_plan_file};
use crate::{Error, Input};

#[derive(Deserialize)]
pub(super) struct Files {
    files: Vec<File>,
    /// How many of the first were given earlier. The others may replace them.
    #[serde(default)]
    held: usize,
    /// What the page shows, which a plan that comes alone is for.
    beside: Option<Shown>,
    /// How many of a scenario's agents to take; by default as many as the plan has, or all.
    agents: Option<usize>,
    /// Whether the page can show a puzzle that is too large to play.
    #[serde(default)]
    pub(super) watches: bool,
    /// Whether to set any plan aside, and search.
    #[serde(default)]
    pub(super) solve: bool,
}

#[derive(Deserialize)]
struct File {
    name: String,
    base64: String,
}

#[derive(Deserialize)]
struct Shown {
    name: String,
    #[serde(flatten)]
    town: Option<PlayedTown>,
    maze: Option<PlayedMaze>,
}

pub(super) enum Work {
    Town(Game, Option<PlanFile>),
    Ghosts(Puzzle, Option<Plan>),
}

/// `used` has the indices of the files that were not replaced.
pub(super) enum Assembled {
    Whole { name: String, work: Box<Work>, is_scenario: bool, used: Vec<usize> },
    Part { lacks: &'static str, used: Vec<usize> },
}

enum Piece {
    Game(Game),
    Case(Puzzle),
    Map(Maze),
    /// It cannot be read without its map.
    Scenario(Box<Input<'static>>),
    TownPlan(PlanFile),
    /// Some formats are completed by the puzzle.
    GhostsPlan(Plans<'static>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Puzzle,
    Map,
    Scenario,
    Plan,
}

impl Files {
    pub(super) fn assemble(self) -> Result<Assembled, Refusal> {
        let pieces = self.pieces()?;
        let used = pieces.iter().map(|&(index, _)| index).collect();
        let (mut name, mut work, mut map, mut scenario) = (String::new(), None, None, None);
        let (mut town_plan, mut ghosts_plan) = (None, None);
        for (index, piece) in pieces {
            if matches!(piece.role(), Role::Puzzle | Role::Scenario) {
                name.clone_from(&self.files[index].name);
            }
            match piece {
                Piece::Game(game) => work = Some(Work::Town(game, None)),
                Piece::Case(puzzle) => work = Some(Work::Ghosts(puzzle, None)),
                Piece::Map(maze) => map = Some(maze),
                Piece::Scenario(input) => scenario = Some(*input),
                Piece::TownPlan(plan) => town_plan = Some(plan),
                Piece::GhostsPlan(plan) => ghosts_plan = Some(plan),
            }
        }
        let is_scenario = scenario.is_some();
        let shown_town =
            self.beside.as_ref().and_then(|shown| shown.town.as_ref()).map(PlayedTown::game).transpose()?;
        let work = match (work, map, scenario, self.beside) {
            (Some(work), ..) => work,
            (_, Some(map), Some(scenario), _) => {
                ghosts_plan = ghosts_plan
                    .filter(|_| !self.solve)
                    .map(|plans| plans.select(&name, self.agents))
                    .transpose()?;
                let agents = self.agents.or(ghosts_plan.as_mut().and_then(Plans::agents));
                Work::Ghosts(Puzzle::read_scenario(map, scenario, agents)?, None)
            }
            (_, Some(_), None, _) => {
                return Ok(Assembled::Part { lacks: "That is a map: now open its scenario.", used });
            }
            (_, None, Some(_), _) => {
                return Ok(Assembled::Part { lacks: "That is a scenario: now open its map.", used });
            }
            (None, None, None, shown) => {
                let shown = shown.ok_or_else(no_puzzle)?;
                name = shown.name;
                match (&shown_town, shown.maze) {
                    (Some(game), _) => Work::Town(Game { inner: game.clone() }, None),
                    (None, maze) => {
                        Work::Ghosts(Puzzle { inner: maze.ok_or_else(no_puzzle)?.puzzle()? }, None)
                    }
                }
            }
        };
        let work = match work {
            Work::Town(mut game, _) if ghosts_plan.is_none() => {
                // A game's file has no point table, so the page's own goes on.
                game.inner.points = shown_town.map_or(game.inner.points, |shown| shown.points);
                Work::Town(game, town_plan)
            }
            Work::Ghosts(puzzle, _) if town_plan.is_none() => {
                let plan = ghosts_plan.and_then(|mut plans| plans.next_for(&puzzle)).transpose()?.flatten();
                Work::Ghosts(puzzle, plan)
            }
            _ => return Err(no_puzzle()),
        };
        Ok(Assembled::Whole { name, work: Box::new(work), is_scenario, used })
    }

    /// At most one of each role, with its file's index. A new puzzle drops the old one's plan.
    fn pieces(&self) -> Result<Vec<(usize, Piece)>, Refusal> {
        let mut all = self
            .files
            .iter()
            .map(File::identify)
            .zip(0..)
            .map(|(piece, index)| Ok((index, piece?)))
            .collect::<Result<Vec<_>, Refusal>>()?;
        all.sort_by_key(|(index, piece)| (*index >= self.held, piece.role()));
        let mut kept: Vec<(usize, Piece)> = Vec::new();
        for (index, piece) in all {
            let role = piece.role();
            let clashes =
                |old: Role| old == role || (old.min(role) == Role::Puzzle && old.max(role) != Role::Plan);
            if let Some(&(other, _)) =
                kept.iter().find(|(other, old)| *other >= self.held && clashes(old.role()))
            {
                let [one, other] = [other, index].map(|index| &self.files[index].name);
                return Err(Refusal::new(400, format!("{one} and {other} cannot be open at once")));
            }
            if role == Role::Puzzle || kept.iter().any(|(_, old)| clashes(old.role())) {
                kept.retain(|(_, old)| !clashes(old.role()) && old.role() != Role::Plan);
            }
            kept.push((index, piece));
        }
        Ok(kept)
    }
}

fn no_puzzle() -> Refusal {
    Refusal::new(400, "that plan is for another kind of puzzle: open its own first, or both at once")
}

type Read = fn(Input<'static>) -> Result<Piece, Error>;

/// What each kind of file is called, its usual extension, and its reader.
const KINDS: [(&str, &str, Read); 5] = [
    ("a maze", ".maze", |input| Puzzle::read(input).map(Piece::Case)),
    ("a town", ".game", |input| Game::read(input).map(Piece::Game)),
    ("a map", ".map", |input| Maze::read_map(input).map(Piece::Map)),
    ("a plan for ghosts", ".plan", |input| {
        let mut plans = Plans::new(input)?;
        if plans.agents().is_some() {
            return Ok(Piece::GhostsPlan(plans));
        }
        Err(plans.pass().err().unwrap_or_else(|| Error::argument("it holds no plan")))
    }),
    ("a plan for a town", ".plan", |input| {
        // A plan that breaks off is shown as far as it goes.
        let read = |plan: PlanFile| match plan.fault {
            Some(fault) if plan.moves.is_empty() => Err(fault),
            _ => Ok(Piece::TownPlan(plan)),
        };
        input.parse(|reader| read_plan_file(reader).and_then(read))
    }),
];

impl File {
    /// If no reader takes the file, the complaint is of the one that its name suggests or that got furthest.
    fn identify(&self) -> Result<Piece, Refusal> {
        let bytes = Arc::<[u8]>::from(BASE64_STANDARD.decode(&self.base64)?);
        let (input, name) =
            (|| Input::reader(&*self.name, Cursor::new(bytes.clone())), self.name.to_lowercase());
        let opening = input()
            .parse(|mut reader| Ok(reader.filled_line()?.map(|line| line.text.trim().to_lowercase())))?;
        let opening = opening.ok_or_else(|| Refusal::new(400, format!("{} is empty", self.name)))?;
        if name.ends_with(".scen") || opening.starts_with("version") {
            return Ok(Piece::Scenario(Box::new(input())));
        }
        let mut complaints = Vec::new();
        for (kind, extension, read) in KINDS {
            match read(input()) {
                Ok(piece) => return Ok(piece),
                Err(error) => complaints.push((name.ends_with(extension), kind, error)),
            }
        }
        let reach = |error: &Error| error.place().map(|place| (place.line, place.column));
        let likeliest =
            complaints.into_iter().rev().max_by_key(|(is_named, _, error)| (*is_named, reach(error)));
        let (_, kind, error) = likeliest.expect("there are readers");
        Err(Refusal::new(400, format!("that is no puzzle or plan. Read as {kind}: {error}")))
    }
}

impl Piece {
    fn role(&self) -> Role {
        match self {
            Self::Game(_) | Self::Case(_) => Role::Puzzle,
            Self::Map(_) => Role::Map,
            Self::Scenario(_) => Role::Scenario,
            Self::TownPlan(_) | Self::GhostsPlan(_) => Role::Plan,
        }
    }
}
