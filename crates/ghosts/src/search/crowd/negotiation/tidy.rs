//! Taking the wandering out of a legal plan.
//!
//! One agent after another takes the path that settles on its goal soonest, and of those the one with the
//! fewest moves, while the others keep theirs. So the plan stays legal, and nobody arrives later.
//! Crossing a goal whose owner could be home already costs a few moves more, since that is what keeps most
//! agents from settling.

use std::cmp::Reverse;

use gridwright_base::{Budget, Random, Vectors};

use super::context::Context;
use super::flow;
use super::router::{OUT_OF_REACH, Router, Terrain};
use super::table::Table;
use crate::graph::{Node, Timeline};
use crate::rules::arrival;
use crate::search::crowd::params::*;

/// Tidies those who wander most first, so that a short budget does the most good.
pub(in crate::search::crowd) fn tidy(
    context: &Context,
    timeline: Timeline,
    budget: &mut Budget,
) -> Option<Timeline> {
    let mut table = Table::new(&context.tiles, timeline, |_| true, budget)?;
    let mut router = Router::new(&context.tiles, Vectors::detect(), budget.memory());
    let flow_costs = flow::of_moving(&context.tiles);
    let (mut random, mut path) = (budget.random(), Vec::new());
    let mut wanderers = Vec::new();
    for (agent, shortest) in context.shortest.iter().enumerate() {
        table.read_path(agent, &mut path);
        let goal = context.tiles.locate(context.instance.goals[agent]);
        for layer in table.layers.iter_mut().take(arrival(&path)).skip(shortest.len() - 1) {
            layer.raise_history(goal, TRESPASS);
        }
        let moves = path.windows(2).filter(|step| step[0] != step[1]).count();
        wanderers.push((Reverse((moves + 1).saturating_sub(shortest.len())), agent));
        budget.spend(path.len() as u64 / 8).then_some(())?;
    }
    wanderers.sort_unstable();
    loop {
        let (mut before, mut after) = (0, 0);
        for &(_, agent) in &wanderers {
            table.read_path(agent, &mut path);
            let (shortest, old_arrival) = (&context.shortest[agent], arrival(&path));
            let trespasses = |time: usize| table.signal(time, path[time]).history() > 0;
            let mut work = path.len() as u64 / 8;
            if old_arrival >= shortest.len() || (1..old_arrival).any(trespasses) {
                let way = &mut path[..=old_arrival];
                table.withdraw(way);
                let terrain = Terrain { table: &table, flow_costs: &flow_costs, penalty: OUT_OF_REACH };
                work += hasten(&mut router, terrain, way, shortest, &mut random);
                table.enter(agent, way);
            }
            (before, after) = (before + old_arrival, after + arrival(&path));
            if !budget.spend(work) {
                return Some(table.timeline());
            }
        }
        if (before - after) * WORTHWHILE_TIDYING <= before {
            return Some(table.timeline());
        }
    }
}

/// Replaces `path` by the best one near it or near `shortest`. Returns its work.
fn hasten(
    router: &mut Router,
    terrain: Terrain,
    path: &mut [Node],
    shortest: &[Node],
    random: &mut Random,
) -> u64 {
    let (tiles, end) = (terrain.table.tiles, path.len() - 1);
    let (goal, delay) = (path[end], path.len().saturating_sub(shortest.len()).min(TIDYING_DELAY));
    router.region.clear();
    router.region.surround(tiles, path, TIDYING_RADIUS, delay);
    router.region.surround(tiles, shortest, 0, delay);
    router.region.pin(tiles, path);
    let Some(work) = router.sweep(terrain, path[0], end) else { return path.len() as u64 };
    let is_free = |&time: &usize| terrain.table.signal(time, goal).agents() == 0;
    let soonest =
        (0..=end).rev().take_while(is_free).filter(|&time| router.cost(time, goal) != OUT_OF_REACH).last();
    if let Some(time) = soonest {
        path[time..].fill(goal);
        router.trace(terrain, &mut path[..=time], random);
    }
    work + 2 * path.len() as u64
}
