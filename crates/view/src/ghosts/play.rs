//! The page for drawing a maze and moving its ghosts, and the answers to its questions.

use gridwright_base::text::Reader;
use gridwright_base::{Cell, Grid, Limits, Outcome, Random, Size};
use gridwright_ghosts::format::{Cases, contest};
use gridwright_ghosts::generate::Recipe;
use gridwright_ghosts::{Agent, Algorithm, Fault, Maze, Plan, Puzzle, solve};
use serde::Deserialize;
use serde_json::{Value, json};

use super::data;
use super::fault::Mishap;
use crate::page::{BOARD, PLAYING, Page, TooLarge, modules, web};
use crate::play::{Answers, Opening, Refusal, Source};

const PAGE: Page = Page {
    kind: "Ghosts · play",
    body: web!("ghosts/play.html"),
    modules: &[
        BOARD,
        PLAYING,
        modules!["ghosts/draw.js", "ghosts/state.js", "ghosts/routes.js", "ghosts/editor.js"],
        modules!["ghosts/advice.js", "ghosts/play.js"],
    ],
};

const MOST_CELLS: usize = 10_000;

/// Small enough to solve by hand.
const FRESH: Recipe = Recipe { size: Size::new(9, 11), ..Recipe::CONTEST };
const MOST_FRESH_STEPS: i64 = 14;

type Place = [u16; 2];

#[derive(Deserialize)]
struct Question {
    maze: PlayedMaze,
    #[serde(default)]
    paths: Vec<Vec<Place>>,
}

/// A puzzle as a page holds it: the inverse of `data::maze`.
#[derive(Deserialize)]
pub struct PlayedMaze {
    rows: u16,
    columns: u16,
    cells: String,
    starts: Vec<Place>,
    goals: Vec<Place>,
}

impl Opening {
    /// The puzzle that `seed` gives to someone who names no file.
    pub fn fresh_ghosts(seed: u64) -> Self {
        // Release 0.1 took the seed's first maze, and stored its games under that.
        let identity = identity(&generate(seed));
        Self { identity, source: Source::Generated, ..opening("A generated maze", &fresh(seed), None) }
    }

    /// A puzzle at the end of its plan, or before the plan's fault.
    pub fn ghosts(name: &str, puzzle: &Puzzle, plan: Option<&Plan>) -> Result<Self, TooLarge> {
        check_size(puzzle).map(|()| opening(name, puzzle, plan))
    }
}

fn generate(seed: u64) -> Puzzle {
    FRESH.generate(seed).expect("the maze has room for three ghosts")
}

/// A short puzzle in which ghosts must give way: together they take longer than the slowest would alone.
fn fresh(seed: u64) -> Puzzle {
    let optimum = |puzzle: &Puzzle| solve(puzzle, Algorithm::Auto, &Limits::default()).bound;
    let is_instructive = |puzzle: &Puzzle| {
        let alone = puzzle.agents().iter().flat_map(|&agent| Puzzle::new(puzzle.maze().clone(), vec![agent]));
        let slowest = alone.map(|alone| optimum(&alone)).max().unwrap_or(0);
        (slowest + 1..=MOST_FRESH_STEPS).contains(&optimum(puzzle))
    };
    let mut seeds = Random::new(seed);
    let mut puzzle = generate(seed);
    while !is_instructive(&puzzle) {
        puzzle = generate(seeds.bits());
    }
    puzzle
}

fn identity(puzzle: &Puzzle) -> Value {
    let maze = data::maze(puzzle);
    json!(["columns", "cells", "starts", "goals"].map(|key| &maze[key]))
}

/// The legal steps of a plan are steps taken. If two ghosts then meet, the rest become routes, to be mended.
fn opening(name: &str, puzzle: &Puzzle, plan: Option<&Plan>) -> Opening {
    let mishap = plan.and_then(|plan| mishap_under_way(puzzle, plan));
    let at = mishap.as_ref().map_or(plan.map_or(0, Plan::makespan), |mishap| mishap.after);
    let have_met = mishap
        .as_ref()
        .is_some_and(|mishap| matches!(mishap.fault, Fault::Collision { .. } | Fault::Swap { .. }));
    let split = |(index, agent): (usize, &Agent)| {
        let given = plan.and_then(|plan| plan.paths.get(index)).into_iter().flatten().skip(1);
        let mut path: Vec<_> = [agent.start].iter().chain(given).copied().map(data::cell).collect();
        let route = path.split_off(at + 1);
        (path, if have_met { route } else { Vec::new() })
    };
    let (paths, routes): (Vec<_>, Vec<_>) = puzzle.agents().iter().enumerate().map(split).unzip();
    Opening {
        kind: "ghosts",
        name: name.to_owned(),
        source: if plan.is_some() { Source::Plan } else { Source::Puzzle },
        state: json!({
            "maze": data::maze(puzzle),
            "paths": paths,
            "at": at,
            "routes": routes,
            "routesAt": at,
            "fault": mishap.as_ref().map(data::mishap),
            "chosen": 0,
            "draft": null,
        }),
        identity: identity(puzzle),
        page: &PAGE,
    }
}

pub fn answer(route: &str, body: &[u8], answers: &Answers) -> Result<Value, Refusal> {
    match route {
        "new" => Ok(data::maze(&fresh(serde_json::from_slice(body)?))),
        "read" => read(&serde_json::from_slice::<String>(body)?),
        "route" => Ok(way(serde_json::from_slice(body)?)),
        "write" | "check" | "solve" => answer_about(route, serde_json::from_slice(body)?, answers),
        _ => Err(Refusal::no_route()),
    }
}

fn read(text: &str) -> Result<Value, Refusal> {
    let first = Cases::new(Reader::new(text.as_bytes())).next();
    let puzzle = first.ok_or_else(|| Refusal::new(400, "the text holds no maze"))??;
    check_size(&puzzle)?;
    Ok(data::maze(&puzzle))
}

/// One ghost's shortest way, which takes too little time to wait for the solver. To a wall there is none.
fn way(question: Question) -> Value {
    match question.maze.puzzle().ok().filter(|puzzle| puzzle.agents().len() == 1) {
        Some(puzzle) => verdict(solve(&puzzle, Algorithm::Auto, &Limits::default())),
        None => json!({ "paths": null }),
    }
}

fn answer_about(route: &str, question: Question, answers: &Answers) -> Result<Value, Refusal> {
    let puzzle = question.maze.puzzle()?;
    Ok(match route {
        "write" => json!(contest::write(&puzzle)? + contest::TERMINATOR),
        "check" => {
            let paths = question.paths.into_iter().map(|path| path.into_iter().map(cell).collect()).collect();
            check(&puzzle, &Plan { paths })
        }
        _ => verdict(answers.search(|limits| solve(&puzzle, Algorithm::Auto, limits))),
    })
}

/// A game under way need not have reached the goals.
fn mishap_under_way(puzzle: &Puzzle, plan: &Plan) -> Option<Mishap> {
    Mishap::find(puzzle, plan).filter(|mishap| !matches!(mishap.fault, Fault::WrongEnd { .. }))
}

/// How many steps are legal, and why the next is not.
fn check(puzzle: &Puzzle, plan: &Plan) -> Value {
    match mishap_under_way(puzzle, plan) {
        Some(mishap) => json!({ "legal": mishap.after, "fault": data::mishap(&mishap) }),
        None => json!({ "legal": plan.makespan(), "fault": null }),
    }
}

fn verdict(outcome: Outcome<Plan>) -> Value {
    let path = |path: Vec<Cell>| path.into_iter().map(data::cell).collect::<Vec<_>>();
    json!({
        "status": outcome.status.name(),
        "bound": outcome.bound,
        "paths": outcome.plan.map(|plan| plan.paths.into_iter().map(path).collect::<Vec<_>>()),
    })
}

impl PlayedMaze {
    pub fn puzzle(self) -> Result<Puzzle, Refusal> {
        let size = Size::new(self.rows, self.columns);
        if self.cells.len() != size.area() || self.starts.len() != self.goals.len() {
            return Err(Refusal::new(400, "the parts of the maze do not fit together"));
        }
        let maze = Maze::new(Grid::new(size, self.cells.bytes().map(|cell| cell != b'#').collect()));
        let ends = self.starts.into_iter().zip(self.goals);
        let puzzle = Puzzle::new(
            maze,
            ends.map(|(start, goal)| Agent { start: cell(start), goal: cell(goal) }).collect(),
        )?;
        check_size(&puzzle)?;
        Ok(puzzle)
    }
}

fn cell([row, column]: Place) -> Cell {
    Cell::new(row, column)
}

fn check_size(puzzle: &Puzzle) -> Result<(), TooLarge> {
    TooLarge::check(puzzle.maze().size().area(), MOST_CELLS, "cells")?;
    TooLarge::check(puzzle.agents().len(), contest::MAX_GHOSTS, "ghosts")
}
