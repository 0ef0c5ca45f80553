//! What the ghosts' targets share.

use gridwright::Error;
use gridwright::ghosts::{Algorithm, Format, Maze, Plan, Plans, Puzzle};

use crate::{brief, input, written};

pub fn read_movingai(map: &[u8], scenario: &[u8]) -> Result<Puzzle, Error> {
    let mut scenario = input(scenario);
    scenario.map_name();
    Puzzle::read_scenario(Maze::read_map(input(map))?, scenario, None)
}

/// The plan of each of `puzzles` that has one.
pub fn read_plans<'a>(file: &[u8], puzzles: &'a [Puzzle]) -> Vec<(&'a Puzzle, Plan)> {
    let Ok(mut plans) = Plans::new(input(file)).and_then(|plans| plans.select("a", None)) else {
        return Vec::new();
    };
    puzzles.iter().filter_map(|puzzle| Some((puzzle, plans.next_for(puzzle)?.ok()??))).collect()
}

/// The bound of a brief search, whose plan must read back from every format.
pub fn solve(puzzle: &Puzzle) -> Option<i64> {
    let solution = puzzle.solve(Algorithm::default(), &brief());
    if let Some(plan) = solution.plan() {
        // The tracker takes an agent without moves to wait once.
        let texts = Format::all().map(|format| {
            let text = written(|out| solution.write_plan(out, format, puzzle, "a.map"));
            (text, format == Format::Tracker)
        });
        for (text, waits_once) in texts.chain([(written(|out| solution.write_json(out, puzzle)), false)]) {
            let (_, read) = &read_plans(&text, std::slice::from_ref(puzzle))[0];
            assert!(puzzle.check(read).unwrap() <= plan.makespan().max(waits_once.into()));
        }
    }
    solution.bound()
}
