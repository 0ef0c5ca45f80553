//! The queue at a corridor that is the only way between two parts of the maze.
//!
//! Agents that go through it the same way enter at different times, and one that goes the other way must
//! wait until it is empty. A horizon is too short if no order of entries lets each agent come from its start
//! and go on to its goal in time.
//!
//! Agents that start inside cannot pass one another, so those above some point leave by the top and the rest
//! by the bottom, and nobody can go through from an end before its leavers have reached it. The same holds,
//! with time reversed, of agents whose goals lie inside. Every choice of the two points is tried.

use gridwright_base::{Budget, ProofKind};

use super::Bound;
use super::single_track::{Crossing, is_impossible};
use crate::graph::{Bridges, Corridor, Instance, Node};

/// The `count` corridors that look the busiest.
pub(super) fn busiest(
    instance: &Instance,
    bridges: &Bridges,
    count: usize,
    budget: &mut Budget,
) -> Vec<Corridor> {
    let ends = instance.starts.iter().zip(&instance.goals);
    let ranks: Vec<_> = ends.map(|(&start, &goal)| (bridges.rank(start), bridges.rank(goal))).collect();
    let mut loads = Vec::new();
    for &corridor in bridges.corridors.iter().take_while(|_| budget.spend(1 + ranks.len() as u64 / 32)) {
        let below = bridges.subtree(corridor.bottom);
        let (mut down, mut up) = (0, 0);
        for (start, goal) in &ranks {
            down += u32::from(!below.contains(start) & below.contains(goal));
            up += u32::from(below.contains(start) & !below.contains(goal));
        }
        if down + up > 1 {
            loads.push((down + up + down.min(up).min(1) * corridor.length(), corridor));
        }
    }
    loads.sort_by_key(|&(load, _)| std::cmp::Reverse(load));
    loads.into_iter().take(count).map(|(_, corridor)| corridor).collect()
}

/// What the queue at `corridor` proves, if that is more than `known`.
pub(super) fn bound(
    instance: &Instance,
    bridges: &Bridges,
    corridor: Corridor,
    known: u32,
    budget: &mut Budget,
) -> Option<Bound> {
    budget.spend(instance.graph.open_count() as u64 / 2).then_some(())?;
    let traffic = Traffic::new(instance, bridges, corridor);
    let outsiders = traffic.crossings([None, None]);
    let mut steps = known;
    while budget.portion(0.5, |budget| is_impossible(&outsiders, corridor.length(), steps, budget)) {
        steps += 1;
    }
    // Only somebody going all the way through makes sure that those inside must leave at all.
    while !outsiders.is_empty() && traffic.is_impossible_at_every_split(steps, budget) {
        steps += 1;
    }
    (steps > known).then(|| {
        let name = bridges.name(&instance.graph, corridor);
        let down = outsiders.iter().filter(|crossing| crossing.way == 0).count();
        let up = outsiders.len() - down;
        let text = format!(
            "agents must go through {name}, {down} that way and {up} the other, and cannot pass inside it"
        );
        let ends = [corridor.top, corridor.bottom].map(|end| instance.graph.cell(bridges.place(end).node));
        Bound { steps, proof: ProofKind::Corridor.because(text).cells(ends) }
    })
}

/// Where a start or a goal lies, seen from the corridor. Side 0 is the top.
#[derive(Clone, Copy)]
enum Whereabouts {
    Outside { side: usize, distance: u32 },
    Inside { depth: u32 },
}

struct Traffic {
    length: u32,
    /// The start and the goal of each agent that may have to go through.
    agents: Vec<[Whereabouts; 2]>,
    /// The depths of the starts inside, then of the goals, in order.
    depths: [Vec<u32>; 2],
}

impl Traffic {
    fn new(instance: &Instance, bridges: &Bridges, corridor: Corridor) -> Self {
        let top = bridges.place(corridor.top);
        let distances = instance.graph.distances(top.node);
        let locate = |node: Node| match (bridges.rank(node), distances[node as usize]) {
            (rank, depth) if (corridor.first..corridor.bottom).contains(&rank) => {
                Whereabouts::Inside { depth }
            }
            (rank, depth) if bridges.subtree(corridor.bottom).contains(&rank) => {
                Whereabouts::Outside { side: 1, distance: depth - corridor.length() }
            }
            (_, distance) => Whereabouts::Outside { side: 0, distance },
        };
        let ends = instance.starts.iter().zip(&instance.goals);
        let agents: Vec<_> = ends.map(|(&start, &goal)| [locate(start), locate(goal)]).collect();
        let depths = [0, 1].map(|end| {
            let depth = |agent: &[Whereabouts; 2]| match agent[end] {
                Whereabouts::Inside { depth } => Some(depth),
                Whereabouts::Outside { .. } => None,
            };
            let mut depths: Vec<u32> = agents.iter().filter_map(depth).collect();
            depths.sort_unstable();
            depths
        });
        Self { length: corridor.length(), agents, depths }
    }

    fn is_impossible_at_every_split(&self, horizon: u32, budget: &mut Budget) -> bool {
        let [starts, goals] = self.depths.each_ref().map(Vec::len);
        (0..=starts).all(|early| {
            (0..=goals).all(|late| {
                budget.spend(self.agents.len() as u64 / 4)
                    && is_impossible(&self.crossings([Some(early), Some(late)]), self.length, horizon, budget)
            })
        })
    }

    /// Who must go through, if so many of the starts inside, and of the goals, belong to the top.
    fn crossings(&self, splits: [Option<usize>; 2]) -> Vec<Crossing> {
        let crossing = |agent: &[Whereabouts; 2]| {
            let (way, before) = self.access(agent[0], &self.depths[0], splits[0])?;
            let (side, after) = self.access(agent[1], &self.depths[1], splits[1])?;
            (way != side).then_some(Crossing { way, before, after })
        };
        self.agents.iter().filter_map(crossing).collect()
    }

    /// The side of a start or goal, and the least time between it and that end of a trip through.
    fn access(&self, whereabouts: Whereabouts, depths: &[u32], split: Option<usize>) -> Option<(usize, u32)> {
        let (side, distance, own_depth) = match whereabouts {
            Whereabouts::Outside { side, distance } => (side, distance, None),
            Whereabouts::Inside { depth } if depths[..split?].last() >= Some(&depth) => {
                (0, depth, Some(depth))
            }
            Whereabouts::Inside { depth } => (1, self.length - depth, Some(depth)),
        };
        let innermost =
            split.and_then(|split| if side == 0 { depths[..split].last() } else { depths.get(split) });
        let cleared = innermost
            .filter(|&&depth| Some(depth) != own_depth)
            .map_or(0, |&depth| 1 + if side == 0 { depth } else { self.length - depth });
        Some((side, distance.max(cleared)))
    }
}
