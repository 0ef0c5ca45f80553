//! Exact searches over the joint positions of a few agents, with all others taken away.

pub(crate) mod astar;
mod pair_delays;
mod tree;

use std::ops::Range;

use gridwright_base::Budget;

use self::tree::{Key, Position, Space, Tree};
use super::finding::Finding;
use crate::graph::{Instance, Node};

/// The most agents whose positions fit a key.
pub(super) fn capacity(instance: &Instance) -> usize {
    (Key::BITS / Space::bits(&instance.graph)) as usize
}

/// Whether all agents together have few enough positions to list them all.
pub(super) fn is_exhaustible(instance: &Instance) -> bool {
    const FEW_POSITIONS: usize = 4_000_000;
    let choices = (1..=instance.graph.open_count()).rev().take(instance.agent_count());
    choices.fold(1, usize::saturating_mul) <= FEW_POSITIONS
}

/// Seeks a plan for `agents` of a length in `lengths`, or shorter, by A*. The estimate is the longest
/// distance left. All estimates up to the first of `lengths` count as equal, so the search dives greedily,
/// and a subset that has a plan within the known bound is soon cleared.
pub(super) fn best_first(
    instance: &Instance,
    agents: &[usize],
    lengths: Range<u32>,
    budget: &mut Budget,
) -> Option<Finding> {
    let [starts, goals] = &ends(instance, agents);
    let space = Space::new(&instance.graph, agents.len(), budget)?;
    let mut tree = Tree::new(&space, starts, goals, lengths.end);
    // A stack of positions and their times for each estimate.
    let mut open: Vec<Vec<(Position, u32)>> = Vec::new();
    let push = |open: &mut Vec<Vec<_>>, position: Position, time: u32| {
        let level = (time + position.longest).saturating_sub(lengths.start) as usize;
        open.resize(open.len().max(level + 1), Vec::new());
        open[level].push((position, time));
    };
    push(&mut open, tree.root, 0);
    let (mut level, mut fresh) = (0, Vec::new());
    while level < open.len() {
        let Some((position, time)) = open[level].pop() else {
            level += 1;
            continue;
        };
        if tree.time_of(position.key) != Some(time) {
            continue;
        }
        if position.longest == 0 {
            return Some(Finding::Plan(tree.way_to(position.key)));
        }
        if !tree.expand(position.key, time, &mut fresh, budget) {
            return Some(Finding::AtLeast(lengths.start + level as u32));
        }
        fresh.sort_by_key(|position| position.sum);
        fresh.drain(..).rev().for_each(|position| push(&mut open, position, time + 1));
    }
    Some(Finding::exhausted(lengths.end))
}

/// Seeks the shortest plan for `agents`, of fewer than `ceiling` steps, breadth first from both ends. In a
/// tight puzzle distances say little, and two shallow trees are far smaller than one deep one.
pub(super) fn from_both_ends(
    instance: &Instance,
    agents: &[usize],
    ceiling: u32,
    budget: &mut Budget,
) -> Option<Finding> {
    let (graph, [starts, goals]) = (&instance.graph, &ends(instance, agents));
    if starts == goals {
        return Some(Finding::Plan(vec![starts.clone()]));
    }
    let space = Space::new(graph, 2 * starts.len(), budget)?;
    let mut trees = [Tree::new(&space, starts, goals, ceiling), Tree::new(&space, goals, starts, ceiling)];
    let mut frontiers = trees.each_ref().map(|tree| vec![tree.root]);
    let mut depths = [0; 2];
    while depths[0] + depths[1] + 1 < ceiling && frontiers.iter().all(|frontier| !frontier.is_empty()) {
        let side = usize::from(frontiers[1].len() < frontiers[0].len());
        for position in std::mem::take(&mut frontiers[side]) {
            let known = frontiers[side].len();
            if !trees[side].expand(position.key, depths[side], &mut frontiers[side], budget) {
                return Some(Finding::AtLeast(depths[0] + depths[1] + 1));
            }
            let is_shared = |position: &&Position| trees[1 - side].time_of(position.key).is_some();
            if let Some(meeting) = frontiers[side][known..].iter().find(is_shared) {
                let [mut timeline, back] = trees.each_ref().map(|tree| tree.way_to(meeting.key));
                timeline.extend(back.into_iter().rev().skip(1));
                return Some(Finding::Plan(timeline));
            }
        }
        depths[side] += 1;
    }
    Some(Finding::exhausted(ceiling))
}

/// The starts and the goals of `agents`.
fn ends(instance: &Instance, agents: &[usize]) -> [Vec<Node>; 2] {
    [&instance.starts, &instance.goals].map(|ends| agents.iter().map(|&agent| ends[agent]).collect())
}
