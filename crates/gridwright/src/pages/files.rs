//! Putting together the files that are given to a page, at once or one after another.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gridwright_view::{Opening, PlayedFleet, PlayedMaze, PlayedTown, Refusal, TownReplay, Work};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::ghosts::{Cases, Maze, Plans, Puzzle};
use crate::town::{Game, Points, read_plan_file};
use crate::{Error, FileKind, Input};

/// The page keeps a file's cases together, and lists them.
const MOST_CASES: usize = 10_000;

#[derive(Deserialize)]
pub(super) struct Files {
    files: Vec<File>,
    /// How many of the first were given earlier, and still wait for the rest of their puzzle.
    #[serde(default)]
    held: usize,
    #[serde(default)]
    shown: Shown,
    /// A game's file has no point table.
    points: [u32; 9],
}

#[derive(Deserialize)]
struct File {
    name: String,
    base64: String,
}

/// What the page shows, which a plan that comes alone is for.
#[derive(Default, Deserialize)]
struct Shown {
    town: Option<PlayedTown>,
    maze: Option<PlayedMaze>,
    fleet: Option<PlayedFleet>,
    /// The name of the maze's file, if it is a map.
    map: Option<String>,
    #[serde(default)]
    name: String,
    #[serde(default)]
    case: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Cases,
    Game,
    Map,
    Scenario,
    GhostsPlan,
    TownPlan,
    // Those of a lifelong problem: its JSON, its agents or tasks, and a run of it.
    Problem,
    Cells,
    Result,
}

pub(super) struct Piece {
    /// Among the files given.
    index: usize,
    pub name: String,
    pub kind: Kind,
    bytes: Arc<[u8]>,
}

type Pieces<'a> = BTreeMap<Kind, &'a Piece>;

impl Piece {
    fn new((file, index): (&File, usize)) -> Result<Self, Refusal> {
        let bytes = BASE64_STANDARD.decode(&file.base64)?.into();
        let piece = Self { index, name: file.name.clone(), kind: Kind::Cases, bytes };
        Ok(Self { kind: identify(&piece)?, ..piece })
    }

    pub fn input(&self) -> Input<'static> {
        Input::reader(&*self.name, Cursor::new(self.bytes.clone()))
    }
}

impl Files {
    /// An opening, or else what is lacking; and which of the files still wait.
    pub(super) fn open(self) -> Result<Value, Refusal> {
        let all = self.files.iter().zip(0..).map(Piece::new).collect::<Result<Vec<_>, _>>()?;
        let (waiting, given) = all.split_at(self.held.min(all.len()));
        let is_lifelong = |piece: &Piece| piece.kind >= Kind::Problem;
        let is_lone_map = given.iter().all(|piece| piece.kind == Kind::Map);
        if given.iter().any(is_lifelong) || is_lone_map && waiting.iter().any(is_lifelong) {
            return super::lifelong::open(&all, self.shown.fleet.as_ref());
        }
        let pieces = sorted(given)?;
        let [ghosts_plan, town_plan] =
            [Kind::GhostsPlan, Kind::TownPlan].map(|kind| pieces.get(&kind).copied());
        let (mut held, shown) = (0..0, &self.shown);
        let opening = match pieces.first_key_value() {
            Some((Kind::Cases, file)) if town_plan.is_none() => cases(file, ghosts_plan)?,
            Some((Kind::Game, file)) if ghosts_plan.is_none() => {
                let game = Game::read(file.input())?.with_points(Points::new(self.points)?);
                Opening::of(&file.name, town(&game.inner, town_plan)?)
            }
            Some((Kind::Map | Kind::Scenario, _)) if town_plan.is_none() => {
                return self.crowd(waiting.iter().chain(given).map(|piece| (piece.kind, piece)).collect());
            }
            Some((Kind::GhostsPlan, plan)) if let Some(maze) = &shown.maze => {
                held = 0..self.held;
                shown.follow(maze, plan)?
            }
            Some((Kind::TownPlan, plan)) if let Some(shown) = &shown.town => {
                held = 0..self.held;
                Opening::unnamed(vec![town(&shown.game()?, Some(plan))?], vec![])
            }
            _ => {
                return Err(Refusal::new(
                    400,
                    "that plan is for another puzzle: open its own first, or both at once",
                ));
            }
        };
        Ok(json!({ "opening": opening, "held": Vec::from_iter(held) }))
    }

    /// A scenario goes with a map that is given with it or waits for it, or with the one shown if it names that.
    fn crowd(&self, pieces: Pieces) -> Result<Value, Refusal> {
        let wait = |lacks: &str| {
            let held = pieces.values().map(|piece| piece.index).filter(|&index| index >= self.held);
            Ok(json!({ "lacks": lacks, "held": Vec::from_iter(held) }))
        };
        let map = pieces.get(&Kind::Map);
        let Some(scenario) = pieces.get(&Kind::Scenario) else {
            return wait("That is a map: now open its scenario.");
        };
        let named = scenario.input().map_name();
        let is_named = |given: &str| named.as_ref().is_some_and(|named| stem(named) == stem(given));
        let (maze, given) = match (map, &self.shown) {
            (Some(map), _) => (Maze::read_map(map.input())?, &map.name),
            (None, Shown { maze: Some(maze), map: Some(map), .. }) if is_named(map) => {
                (Puzzle { inner: maze.puzzle()? }.maze(), map)
            }
            (None, _) => return wait("That is a scenario: now open its map."),
        };
        let all = match Puzzle::read_scenario(maze, scenario.input(), None) {
            Err(error) if map.is_none_or(|map| map.index.min(scenario.index) < self.held) => {
                let lacks = if scenario.index < self.held { "scenario" } else { "map" };
                return wait(&format!(
                    "{} does not fit {given}, so open the right {lacks}. {error}",
                    scenario.name
                ));
            }
            all => all?,
        };
        let mut opening = crowd(&all, given, &scenario.name, pieces.get(&Kind::GhostsPlan).copied())?;
        if let Some(named) = named.as_ref().filter(|_| !is_named(given)) {
            opening.notes.push(format!("The scenario is for {named}, but the map is {given}."));
        }
        opening.name = Some(scenario.name.clone());
        Ok(json!({ "opening": opening, "held": [] }))
    }
}

/// One puzzle, or the parts of one, and one plan.
fn sorted(given: &[Piece]) -> Result<Pieces<'_>, Refusal> {
    let mut pieces = Pieces::new();
    for piece @ &Piece { kind, .. } in given {
        let clashes =
            |other: Kind| other == kind || kind.min(other) < Kind::Map && kind.max(other) < Kind::GhostsPlan;
        if let Some(other) = pieces.values().find(|other| clashes(other.kind)) {
            return Err(Refusal::new(
                400,
                format!("{} and {} cannot be open at once", other.name, piece.name),
            ));
        }
        pieces.insert(kind, piece);
    }
    Ok(pieces)
}

impl Shown {
    /// A file of several plans has one for each case.
    fn follow(&self, maze: &PlayedMaze, file: &Piece) -> Result<Opening, Refusal> {
        let puzzle = Puzzle { inner: maze.puzzle()? };
        if let Some(map) = &self.map {
            return crowd(&puzzle, map, &self.name, Some(file));
        }
        let (mut plans, mut counted) = (Plans::new(file.input())?, Plans::new(file.input())?);
        if counted.pass()? && counted.pass()? {
            (0..self.case).try_for_each(|_| plans.pass().map(drop))?;
        }
        let plan = plans.next_for(&puzzle).transpose()?.flatten().ok_or_else(|| no_plan(file))?;
        Ok(Opening::unnamed(vec![Work::ghosts(&puzzle.inner, Some(&plan))], plans.remarks()))
    }
}

fn no_plan(file: &Piece) -> Refusal {
    Refusal::new(400, format!("{} has no plan for this puzzle", file.name))
}

fn stem(map: &str) -> String {
    map.to_lowercase().trim_end_matches(".map").to_owned()
}

/// Every case as far as they can be read, each with its plan.
fn cases(file: &Piece, plans: Option<&Piece>) -> Result<Opening, Refusal> {
    let mut plans = plans.map(|plans| Plans::new(plans.input())).transpose()?;
    let (mut cases, mut works, mut notes) = (Cases::new(file.input()), Vec::new(), Vec::new());
    for case in cases.by_ref().take(MOST_CASES + 1) {
        match case {
            Err(error) if works.is_empty() => return Err(error.into()),
            Err(error) => notes.push(format!("Case {} cannot be read: {error}", works.len() + 1)),
            Ok(puzzle) => {
                let plan = plans.as_mut().and_then(|plans| plans.next_for(&puzzle)).transpose()?.flatten();
                works.push(Work::ghosts(&puzzle.inner, plan.as_ref()));
            }
        }
    }
    if !(1..=MOST_CASES).contains(&works.len()) {
        return Err(Refusal::new(400, format!("{} must hold from 1 to {MOST_CASES} cases", file.name)));
    }
    notes.extend(cases.unread().into_iter().chain(plans.iter_mut().flat_map(Plans::remarks)));
    Ok(Opening { name: Some(file.name.clone()), ..Opening::unnamed(works, notes) })
}

/// A plan is for as many of the first agents as it has paths.
fn crowd(all: &Puzzle, map: &str, scenario: &str, file: Option<&Piece>) -> Result<Opening, Refusal> {
    let Some(file) = file else {
        return Ok(Opening::unnamed(vec![Work::crowd(&all.inner, Some(map), None)], vec![]));
    };
    let mut plans = Plans::new(file.input())?.select(scenario, None)?;
    let first = Puzzle::new(all.maze(), all.agents().take(plans.agents().unwrap_or(usize::MAX)))?;
    let plan = plans.next_for(&first).transpose()?.flatten().ok_or_else(|| no_plan(file))?;
    let (work, mut notes) =
        (Work::crowd(&all.inner, Some(map), Some((&first.inner, &plan))), plans.remarks());
    let [some, all] = [&first, all].map(|puzzle| puzzle.agents().len());
    notes.extend((some < all).then(|| format!("The plan is for only the first {some} of {all} agents.")));
    Ok(Opening::unnamed(vec![work], notes))
}

/// A plan that breaks off is shown as far as it goes.
fn town(game: &gridwright_town::Game, plan: Option<&Piece>) -> Result<Work, Refusal> {
    let plan = plan.map(|plan| plan.input().parse(read_plan_file)).transpose()?.unwrap_or_default();
    Ok(Work::town(&TownReplay::new(game, &plan.moves).cut_short_by(plan.fault)))
}

/// A file of no known kind may be a damaged puzzle, so it goes to a reader that gets past its first line.
fn identify(file: &Piece) -> Result<Kind, Refusal> {
    let gets_on =
        |error: Option<Error>| error.is_none_or(|error| error.place().is_some_and(|place| place.line > 1));
    Ok(match file.input().kind()? {
        FileKind::Unknown | FileKind::Empty if is_list(file) => Kind::Cells,
        FileKind::Contest | FileKind::Course | FileKind::Yaml => Kind::Cases,
        FileKind::Town => Kind::Game,
        FileKind::Map => Kind::Map,
        FileKind::Scenario => Kind::Scenario,
        FileKind::GhostsPlan(_) => Kind::GhostsPlan,
        FileKind::TownPlan => Kind::TownPlan,
        FileKind::LifelongProblem => Kind::Problem,
        FileKind::LifelongResult => Kind::Result,
        FileKind::Unknown if gets_on(Game::read(file.input()).err()) => Kind::Game,
        FileKind::Unknown if gets_on(Puzzle::read(file.input()).err()) => Kind::Cases,
        other => {
            return Err(Refusal::new(
                400,
                format!("{} is {}, not a puzzle or a plan", file.name, other.describe().0),
            ));
        }
    })
}

/// A list of cells has no header to tell it by: it opens with a lone number, after any comments.
fn is_list(file: &Piece) -> bool {
    let opens = file.input().parse(|mut reader| {
        while reader.filled_line()?.is_some_and(|line| line.text.starts_with('#')) {}
        Ok(reader.last_line().text.trim().parse::<u32>().is_ok())
    });
    opens.unwrap_or(false)
}
