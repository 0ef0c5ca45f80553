//! The readers of ghosts plans, the referee, the replay and the checker.
//!
//! The files are a contest file or a map; plans or a contestant's output; and a scenario or the jury's answers.

#![no_main]

use gridwright::ghosts::{Cases, Puzzle};
use gridwright_fuzz::{files, ghosts, input, test};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [maze, plans, scenario] = files(data);
    let puzzles: Vec<Puzzle> =
        Cases::new(input(maze)).flatten().chain(ghosts::read_movingai(maze, scenario)).collect();
    for (puzzle, plan) in &ghosts::read_plans(plans, &puzzles) {
        puzzle.replay_html(plan, None, "fuzz");
        if let Ok(makespan) = puzzle.check(plan) {
            assert!(ghosts::solve(puzzle).is_some_and(|bound| bound <= makespan as i64));
        }
    }
    // The checker may solve a case at length, which a crowd would make a false alarm of slowness.
    if puzzles.iter().all(|puzzle| puzzle.agents().len() <= 3) {
        gridwright_judge::ghosts::check(test(files(data)));
    }
});
