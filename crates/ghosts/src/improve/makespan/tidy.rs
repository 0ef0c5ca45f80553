//! Taking the wandering out of a legal plan.
//!
//! One agent after another takes the path that settles on its goal soonest, and of those the one with the
//! fewest moves, while the others keep theirs. So the plan stays legal, and nobody arrives later.
//! Crossing a goal whose owner could be home already costs a few moves more, since that is what keeps most
//! agents from settling.

use std::cmp::Reverse;

use gridwright_base::{Budget, Random};

use super::context::Context;
use super::flow;
use super::router::{OUT_OF_REACH, Router, Terrain, share_out};
use super::table::Table;
use crate::graph::{Node, Timeline};
use crate::params::makespan::*;
use crate::rules::arrival;

/// Tidies those who wander most first, so that a short budget does the most good.
pub(crate) fn tidy(context: &Context, timeline: Timeline, budget: &mut Budget) -> Option<Timeline> {
    let mut table = Table::new(&context.tiles, timeline, |_| true, budget)?;
    let mut routers = Router::for_each_thread(&context.tiles, budget);
    let flow_costs = flow::of_moving(&context.tiles);
    let (mut random, mut path) = (budget.random(), Vec::new());
    let mut wanderers = Vec::new();
    for (agent, shortest) in context.shortest.iter().enumerate() {
        table.read_path(agent, &mut path);
        for time in shortest.len() - 1..arrival(&path) {
            table.raise_history(time, context.instance.goals[agent], TRESPASS);
        }
        let moves = path.windows(2).filter(|step| step[0] != step[1]).count();
        wanderers.push((Reverse((moves + 1).saturating_sub(shortest.len())), agent));
        budget.spend(path.len() as u64 / 8).then_some(())?;
    }
    wanderers.sort_unstable();
    let is_shared = routers.len() > 1 && (wanderers.len() * table.horizon()) as u64 >= LEAST_SHARED_CELLS;
    let batch_size = if is_shared { routers.len() * TIDIED_PER_THREAD } else { 1 };
    loop {
        let (mut before, mut saved) = (0, 0);
        for agents in wanderers.chunks(batch_size) {
            let (mut batch, mut work) = (Vec::new(), 0);
            for &(_, agent) in agents {
                table.read_path(agent, &mut path);
                let old = &path[..=arrival(&path)];
                let trespasses = |time: usize| table.signal(time, old[time]).history() > 0;
                (before, work) = (before + old.len() - 1, work + path.len() as u64 / 8);
                if old.len() > context.shortest[agent].len() || (1..old.len() - 1).any(trespasses) {
                    table.withdraw(old);
                    let random = Random::new(random.bits());
                    batch.push(Trip { agent, old: old.to_vec(), new: old.to_vec(), random, work: 0 });
                }
            }
            let terrain = Terrain { table: &table, flow_costs: &flow_costs, penalty: OUT_OF_REACH };
            share_out(&mut batch, &mut routers, budget, |trip, router| {
                trip.work =
                    hasten(router, terrain, &mut trip.new, &context.shortest[trip.agent], &mut trip.random);
            });
            saved += enter(&mut table, &batch);
            if !budget.spend(work + batch.iter().map(|trip| trip.work).sum::<u64>()) {
                return Some(table.timeline());
            }
        }
        if saved * WORTHWHILE_TIDYING <= before {
            return Some(table.timeline());
        }
    }
}

/// An agent's path up to its arrival, and a better one of the same length.
struct Trip {
    agent: usize,
    old: Vec<Node>,
    new: Vec<Node>,
    random: Random,
    work: u64,
}

/// Returns the steps saved. The trips of a batch have not seen one another, so an agent keeps its old path if its
/// new one is in another's way.
fn enter(table: &mut Table, batch: &[Trip]) -> usize {
    batch.iter().skip(1).for_each(|trip| table.enter(trip.agent, &trip.old));
    let mut saved = 0;
    for (index, Trip { agent, old, new, .. }) in batch.iter().enumerate() {
        if index > 0 {
            table.withdraw(old);
        }
        let path = if batch.len() == 1 || table.is_clear(new) { new } else { old };
        table.enter(*agent, path);
        saved += arrival(old) - arrival(path);
    }
    saved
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
    let unhurried: Vec<Node> = shortest.iter().copied().chain(std::iter::repeat_n(goal, delay)).collect();
    router.region.surround(tiles, &unhurried, 0, delay);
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
