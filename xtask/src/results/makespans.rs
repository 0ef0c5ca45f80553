//! The makespan of large crowds on MovingAI's maps.

use std::io;

use serde::Deserialize;

use super::{Args, SECONDS, header};

/// Scenarios and their agents, from open maps to mazes that are nearly blocked.
const CROWDS: [(&str, u32); 7] = [
    ("Paris_1_256-random-1", 1000),
    ("orz900d-even-10", 2000),
    ("brc202d-even-10", 2580),
    ("room-64-64-8-random-7", 1000),
    ("den312d-random-7", 1000),
    ("maze-128-128-2-even-10", 2420),
    ("maze-128-128-1-random-7", 1000),
];

#[derive(Deserialize)]
struct Run {
    makespan: i64,
    bound: i64,
    seconds: f64,
}

pub(super) fn table(args: &Args) -> io::Result<String> {
    let mut text = header(&["scenario", "agents", "makespan", "bound", "seconds"]);
    for (scenario, agents) in CROWDS {
        let Run { makespan, bound, seconds } = args.solve(scenario, agents, "makespan", SECONDS)?;
        text += &format!("| `{scenario}` | {agents} | {makespan} | {bound} | {seconds:.1} |\n");
    }
    Ok(text)
}
