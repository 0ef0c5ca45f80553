//! How long a problem's trips would take without other robots.

use gridwright_base::{Budget, Limits, Random};

use super::dijkstra::{Dijkstra, UNREACHED};
use super::guidance::{Guidance, STEP};
use crate::lifelong::{Moves, Problem};

/// The estimate of a trip's length ends at so many trips, or after the trip that passes so many nodes.
const SAMPLED_TRIPS: usize = 2000;
const SAMPLING_NODES: u64 = 15_000_000;

/// About how many steps a trip from one goal to the next takes, for an agent that meets nobody.
pub(in crate::lifelong) fn steps_alone(problem: &Problem, moves: Moves) -> f64 {
    let guidance = Guidance::uniform(problem.floor(), moves);
    let (tasks, headings, limits) = (problem.tasks(), guidance.headings(), Limits::default());
    let (mut search, mut random, budget) = (Dijkstra::default(), Random::new(0), &mut Budget::new(&limits));
    let (mut trips, mut steps) = (0, 0.0);
    while trips < SAMPLED_TRIPS && budget.spent() < SAMPLING_NODES {
        let task = random.below(tasks.len());
        let [from, to] = [task, task + problem.starts().len()]
            .map(|task| guidance.layout.index(tasks[task % tasks.len()]));
        search.start(&guidance, to);
        search.resume(&guidance, budget);
        let cost = search.costs[from * headings + random.below(headings)];
        debug_assert!(cost != UNREACHED, "a problem's goals can be reached");
        steps += f64::from(cost.max(STEP.into())) / f64::from(STEP);
        trips += 1;
        budget.spend(guidance.layout.area() as u64 / 16);
    }
    steps / trips as f64
}
