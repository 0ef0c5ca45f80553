//! Mazes as the application opens them, and the answers to its questions about them.

use gridwright_base::text::Reader;
use gridwright_base::{Cell, Limits, Outcome, Random, Size, Status, Stop};
use gridwright_ghosts::format::{Cases, contest, yaml};
use gridwright_ghosts::generate::{Recipe, Shape};
use gridwright_ghosts::{
    Agent, Algorithm, Fault, Maze, Objective, Options, Plan, Puzzle, known_sum_of_costs_bound, solve,
    solve_with,
};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use super::data::PlayedMaze;
use super::fault::{Mishap, first_fault};
use super::{GhostsReplay, data};
use crate::{Opening, Refusal, Work};

/// A larger maze, or one with more ghosts than letters, is not played by hand but opened as a crowd.
const MOST_CELLS: usize = 10_000;

/// Small enough to solve by hand.
const FRESH: Recipe = Recipe { size: Size::new(9, 11), ..Recipe::CONTEST };
const MOST_FRESH_STEPS: i64 = 14;
const FRESH_CROWD: Recipe = Recipe { shape: Shape::Halls, size: Size::new(24, 32), ghosts: 120 };

#[derive(Deserialize)]
struct Question {
    maze: PlayedMaze,
    /// A plan to check.
    #[serde(default)]
    paths: Vec<Vec<Cell>>,
    /// A plan to improve, as `data::replay` gives it.
    moves: Option<Vec<String>>,
    objective: Option<String>,
}

impl Opening {
    /// A short puzzle in which ghosts must give way: together they take longer than the slowest would alone.
    pub fn fresh_ghosts(seed: u64) -> Self {
        let optimum = |puzzle: &Puzzle| solve(puzzle, Algorithm::Auto, &Limits::default()).bound;
        let is_instructive = |puzzle: &Puzzle| {
            let alone =
                puzzle.agents().iter().flat_map(|&agent| Puzzle::new(puzzle.maze().clone(), vec![agent]));
            let slowest = alone.map(|alone| optimum(&alone)).max().unwrap_or(0);
            (slowest + 1..=MOST_FRESH_STEPS).contains(&optimum(puzzle))
        };
        let generate = |seed| FRESH.generate(seed).expect("the maze has room for three ghosts");
        let (mut puzzle, mut seeds) = (generate(seed), Random::new(seed));
        // Release 0.1 took the seed's first maze, and stored its games under that.
        let first = json!(PlayedMaze::of(&puzzle));
        let origin = Some(json!(["columns", "cells", "starts", "goals"].map(|key| &first[key])));
        while !is_instructive(&puzzle) {
            puzzle = generate(seeds.bits());
        }
        Self { origin, ..Self::of("A generated maze", Work::ghosts(&puzzle, None)) }
    }

    pub(crate) fn fresh_crowd(seed: u64) -> Self {
        let puzzle = FRESH_CROWD.generate(seed).expect("the halls have room for the crowd");
        Self::of("A generated crowd", Work::ghosts(&puzzle, None))
    }
}

impl Work {
    /// The legal steps of a plan are steps taken. If two ghosts then meet, the rest become routes, to be mended.
    pub fn ghosts(puzzle: &Puzzle, plan: Option<&Plan>) -> Self {
        if !is_playable(puzzle) {
            return Self::crowd(puzzle, None, plan.map(|plan| (puzzle, plan)));
        }
        let (at, fault) = plan.map_or((0, Value::Null), |plan| check(puzzle, plan));
        let have_met = fault.get("waits").is_some();
        let split = |(index, agent): (usize, &Agent)| {
            let given = plan.and_then(|plan| plan.paths.get(index)).into_iter().flatten().skip(1);
            let mut path: Vec<_> = [agent.start].iter().chain(given).copied().collect();
            let route = path.split_off(at + 1);
            (path, if have_met { route } else { Vec::new() })
        };
        let (paths, routes): (Vec<_>, Vec<_>) = puzzle.agents().iter().enumerate().map(split).unzip();
        let maze = PlayedMaze::of(puzzle);
        let state = json!({ "maze": maze, "paths": paths, "routes": routes, "routesAt": at, "fault": fault, "chosen": 0 });
        Self { kind: "ghosts", state, at, planned: plan.is_some() }
    }

    /// The agents of `all`, perhaps with the name of their map's file, and perhaps a plan for the first of them.
    pub fn crowd(all: &Puzzle, map: Option<&str>, planned: Option<(&Puzzle, &Plan)>) -> Self {
        let replay = planned.map(|(puzzle, plan)| GhostsReplay::new(puzzle, plan));
        let at = replay.as_ref().filter(|replay| replay.mishap.is_some()).map_or(0, |replay| replay.steps);
        let mut state = replay.as_ref().map_or_else(|| json!({}), data::replay);
        state["agents"] = json!(planned.map_or(all, |(puzzle, _)| puzzle).agents().len());
        (state["maze"], state["map"]) = (json!(PlayedMaze::of(all)), json!(map));
        Self { kind: "crowd", state, at, planned: planned.is_some() }
    }
}

fn is_playable(puzzle: &Puzzle) -> bool {
    puzzle.maze().size().area() <= MOST_CELLS && puzzle.agents().len() <= contest::MAX_GHOSTS
}

pub fn answer(route: &str, body: &[u8], limits: &Limits) -> Result<Value, Refusal> {
    if route == "read" {
        return read(&from_slice::<String>(body)?);
    }
    let Question { maze, paths, moves, objective } = from_slice(body)?;
    let puzzle = maze.puzzle();
    match route {
        "write" => write(&puzzle?),
        "check" => {
            let (legal, fault) = check(&puzzle?, &Plan { paths });
            Ok(json!({ "legal": legal, "fault": fault }))
        }
        // One ghost's shortest way, which takes too little time to wait for a search. To a wall there is none.
        "route" => {
            let alone = puzzle.ok().filter(|puzzle| puzzle.agents().len() == 1);
            let plan = alone.and_then(|puzzle| solve(&puzzle, Algorithm::Auto, &Limits::default()).plan);
            Ok(json!(plan.as_ref().map(|plan| &plan.paths[0])))
        }
        "advise" => {
            let outcome = solve(&puzzle?, Algorithm::Auto, limits);
            Ok(ending(&outcome, "paths", json!(outcome.plan.as_ref().map(|plan| &plan.paths))))
        }
        "solve" => improve(&puzzle?, moves, objective, limits),
        _ => Err(Refusal::no_route()),
    }
}

/// The first case, and how many there are.
fn read(text: &str) -> Result<Value, Refusal> {
    let cases = Cases::new(Reader::new(text.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    match cases.first() {
        None => Err(Refusal::new(400, "the text holds no maze")),
        Some(first) if is_playable(first) => {
            Ok(json!({ "maze": PlayedMaze::of(first), "cases": cases.len() }))
        }
        Some(_) => Err(Refusal::new(400, "that is too large to draw on, but Paste opens it")),
    }
}

fn write(puzzle: &Puzzle) -> Result<Value, Refusal> {
    if let Ok(text) = contest::write(puzzle) {
        return Ok(json!({ "name": "ghosts.maze", "text": text + contest::TERMINATOR }));
    }
    let mut text = Vec::new();
    yaml::write_instance(&mut text, puzzle)?;
    Ok(json!({ "name": "ghosts.yaml", "text": String::from_utf8_lossy(&text) }))
}

/// How many steps of a game under way are legal, and why the next is not. It need not have reached the goals.
fn check(puzzle: &Puzzle, plan: &Plan) -> (usize, Value) {
    let found = first_fault(puzzle, plan).filter(|fault| !matches!(fault, Fault::WrongEnd { .. }));
    let (steps, mishap) = Mishap::locate(puzzle, plan, found);
    let mut fault = json!(mishap);
    if let Some(Fault::Collision { agents: [one, other], .. } | Fault::Swap { agents: [one, other], .. }) =
        found
    {
        let rest = |agent: usize| &plan.paths[agent][steps..];
        let wait = |(agent, passer)| Some((agent, helpful_wait(puzzle.maze(), rest(agent), rest(passer))?));
        fault["waits"] = json!([(one, other), (other, one)].into_iter().filter_map(wait).collect::<Vec<_>>());
    }
    (steps, fault)
}

/// The shortest wait before `path` with which two ghosts get past each other, to the ends of their paths.
fn helpful_wait(maze: &Maze, path: &[Cell], other: &[Cell]) -> Option<usize> {
    let agents = [path, other].map(|path| Agent { start: path[0], goal: path[path.len() - 1] });
    let pair = Puzzle::new(maze.clone(), agents.to_vec()).ok()?;
    (1..other.len()).find(|&wait| {
        let steps = 0..other.len().max(path.len() + wait);
        let delayed = |path: &[Cell], wait: usize| {
            steps.clone().map(|step| path[step.saturating_sub(wait).min(path.len() - 1)]).collect()
        };
        pair.check(&Plan { paths: vec![delayed(path, wait), delayed(other, 0)] }).is_ok()
    })
}

/// A plan that is no worse than `moves`, if there is one, and how the search ended.
fn improve(
    puzzle: &Puzzle,
    moves: Option<Vec<String>>,
    objective: Option<String>,
    limits: &Limits,
) -> Result<Value, Refusal> {
    let objective: Objective = objective.and_then(|name| name.parse().ok()).unwrap_or_default();
    let path = |(agent, moves): (&Agent, &String)| data::path(agent.start, moves);
    let start = moves.map(|moves| Plan { paths: puzzle.agents().iter().zip(&moves).map(path).collect() });
    start.as_ref().map(|plan| puzzle.check(plan)).transpose()?;
    let (outcome, _) = solve_with(puzzle, &Options { objective, start, ..Options::default() }, limits);
    let replay = outcome.plan.as_ref().map(|plan| {
        let makespan = (objective != Objective::SumOfCosts).then_some(outcome.bound);
        let sum = known_sum_of_costs_bound(puzzle, &outcome) as i64;
        data::replay(&GhostsReplay::new(puzzle, plan).bounded(makespan, Some(sum)))
    });
    Ok(ending(&outcome, "replay", replay.into()))
}

/// How a search ended, with its `plan` under `key`.
fn ending(outcome: &Outcome<Plan>, key: &str, plan: Value) -> Value {
    let reason = (outcome.status == Status::Unsolvable).then_some(&outcome.proof.text);
    let (status, is_out) = (outcome.status.name(), outcome.stop == Some(Stop::Memory));
    json!({ key: plan, "status": status, "bound": outcome.bound, "reason": reason, "isOutOfMemory": is_out })
}
