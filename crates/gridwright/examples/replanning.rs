//! Measures replanning against solving afresh: `cargo run --profile quick --example replanning MAP AGENTS`.
//!
//! Each trial gives one agent a new goal, at a step that goes from the first of the plan to its last.

use std::time::Instant;

use gridwright::ghosts::{Algorithm, Changes, Maze, Puzzle};
use gridwright::{Input, Limits};

const TRIALS: u64 = 101;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, map, agents] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give MAP and AGENTS".into());
    };
    let (maze, agents, limits) =
        (Maze::read_map(Input::file(map)?)?, agents.parse()?, Limits::new().threads(1));
    let (mut others, mut shares, mut milliseconds) = (Vec::new(), Vec::new(), Vec::new());
    for seed in 0..TRIALS {
        // With one seed, fewer agents are the first of more, so the spare one's goal is free.
        let (_, goal) = Puzzle::scatter(maze.clone(), agents + 1, seed)?.agents().last().ok_or("no agent")?;
        let puzzle = Puzzle::scatter(maze.clone(), agents, seed)?;
        let plan = puzzle.solve(Algorithm::default(), &limits).plan().ok_or("no first plan")?.clone();
        let step = plan.makespan() * seed as usize / TRIALS as usize;

        let start = Instant::now();
        let replan = puzzle.replan(&plan, step, &Changes::new().goal(0, goal), &limits)?;
        let mending = start.elapsed();
        replan.plan.as_ref().ok_or("no new plan")?;
        let afresh = replan.puzzle.solve(Algorithm::default(), &limits).elapsed();
        others.push(replan.rerouted.iter().filter(|&&agent| agent != 0).count() as f64);
        shares.push(mending.div_duration_f64(afresh));
        milliseconds.push(mending.as_secs_f64() * 1e3);
    }
    for (name, mut values) in
        [("other paths changed", others), ("share of solving afresh", shares), ("milliseconds", milliseconds)]
    {
        values.sort_by(f64::total_cmp);
        let at = |percent: usize| values[(values.len() - 1) * percent / 100];
        println!("{name}: median {:.3}, 90th percentile {:.3}, most {:.3}", at(50), at(90), at(100));
    }
    Ok(())
}
