//! A first plan, of any length: lazy constraints addition search (Okumura, 2023).
//!
//! A depth-first search over joint positions, whose successors come one at a time from [`Pibt`]. Each time
//! the search returns to a position it forces other moves on the first agents, so in the end it tries them all.

use std::hash::BuildHasher;

use gridwright_base::{Budget, Incumbent};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::pibt::Pibt;
use crate::Puzzle;
use crate::graph::{DistanceTables, Graph, Instance, Node, Timeline, directions};
use crate::params::lacam::*;
use crate::portfolio::progress::offer;

struct Position {
    nodes: Vec<Node>,
    /// The agents, those longest away from their goals first.
    order: Vec<u16>,
    parent: Option<usize>,
    attempts: usize,
}

/// Says whether it found a plan.
pub(crate) fn seek(
    instance: &Instance,
    tables: &mut DistanceTables,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> bool {
    if let Some(timeline) = search(instance, tables, budget) {
        offer(instance.plan(&timeline), "lacam", incumbent, budget);
        return true;
    }
    false
}

fn search(instance: &Instance, tables: &mut DistanceTables, budget: &mut Budget) -> Option<Timeline> {
    let mut order: Vec<u16> = (0..instance.agent_count()).map(|agent| agent as u16).collect();
    order.sort_by_key(|&agent| std::cmp::Reverse(tables.lengths()[usize::from(agent)]));
    let mut random = budget.random();
    let mut pibt = Pibt::new(instance, tables, budget.random());
    // The plan that is made of the positions needs as much again.
    let bytes_per_position = 4 * (6 * instance.agent_count() as u64 + 160);
    let mut positions = vec![Position { nodes: instance.starts.clone(), order, parent: None, attempts: 0 }];
    let (mut known, hasher) = (HashTable::<(u64, usize)>::new(), DefaultHashBuilder::default());
    let mut stack = vec![0];
    while let Some(&top) = stack.last() {
        if positions[top].nodes == instance.goals {
            return Some(trace(positions, top));
        }
        let bytes = positions.len().max(stack.len() / 8) as u64 * bytes_per_position;
        if !(budget.spend(4 + pibt.take_work()) && budget.can_hold(bytes)) {
            break;
        }
        let Some(forced) = positions[top].next_constraint(&instance.graph) else {
            stack.pop();
            continue;
        };
        let Some(nodes) = pibt.step(&positions[top].nodes, &positions[top].order, &forced) else { continue };
        let hash = hasher.hash_one(nodes);
        if let Some(&(_, seen)) = known.find(hash, |&(_, index)| positions[index].nodes == nodes) {
            stack.push(if random.chance(RESTART_CHANCE.get()) { 0 } else { seen });
            continue;
        }
        let is_away = |agent: &&u16| nodes[usize::from(**agent)] != instance.goals[usize::from(**agent)];
        let agents = positions[top].order.iter();
        let mut order = Vec::with_capacity(nodes.len());
        order.extend(agents.clone().filter(is_away).chain(agents.filter(|agent| !is_away(agent))));
        known.insert_unique(hash, (hash, positions.len()), |&(hash, _)| hash);
        stack.push(positions.len());
        positions.push(Position { nodes: nodes.to_vec(), order, parent: Some(top), attempts: 0 });
    }
    None
}

impl Position {
    /// The moves to force on the first agents. The count of attempts, written with a digit an agent and no
    /// zero digit, runs through every choice for no agent, then for one, then for two, and so on.
    fn next_constraint(&mut self, graph: &Graph) -> Option<Vec<Node>> {
        let mut rest = self.attempts;
        self.attempts += 1;
        let mut forced = Vec::new();
        while rest > 0 {
            let node = self.nodes[usize::from(*self.order.get(forced.len())?)];
            let choices = graph.moves(node).count_ones() as usize;
            forced.push(graph.step(node, directions(graph.moves(node)).nth((rest - 1) % choices)?));
            rest = (rest - 1) / choices;
        }
        Some(forced)
    }
}

fn trace(mut positions: Vec<Position>, last: usize) -> Timeline {
    let mut timeline = Vec::new();
    let mut cursor = Some(last);
    while let Some(index) = cursor {
        timeline.push(std::mem::take(&mut positions[index].nodes));
        cursor = positions[index].parent;
    }
    timeline.reverse();
    timeline
}
