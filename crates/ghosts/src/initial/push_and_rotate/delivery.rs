//! Taking the agents to their goals, one at a time.
//!
//! Goals are first packed into the leaves of a spanning forest, so that an agent that has been delivered is in
//! nobody's way and shuts off no free cell. Those on an agent's route are pushed off it, and any that cannot be
//! are swapped with it. Two agents that must pass can always be swapped in a solvable puzzle, and a swap
//! leaves the delivered where they were, so every delivery succeeds. Unpacking the goals ends the plan.

use std::collections::BTreeSet;

use gridwright_base::Budget;

use super::bfs::Bfs;
use super::peeling::Forest;
use super::schedule::{Agent, Schedule, Time};
use super::sipp::Sipp;
use super::swap::Swapper;
use crate::graph::{Bridges, Instance, Node, Timeline};
use crate::params::push_and_rotate::*;

const NOBODY: u16 = u16::MAX;

pub(super) struct Delivery<'a> {
    bridges: &'a Bridges,
    schedule: Schedule<'a>,
    /// The cells that are not yet filled for good.
    forest: Forest<'a>,
    bfs: Bfs<'a>,
    sipp: Sipp<'a>,
    /// For each node, whether it is on what is left of the route in hand.
    is_on_route: Vec<bool>,
}

impl<'a> Delivery<'a> {
    /// About what it takes before the first move.
    pub fn bytes(instance: &Instance) -> u64 {
        (48 * instance.graph.span() + 64 * instance.graph.open_count()) as u64
    }

    pub fn new(instance: &'a Instance, starts: &[Node], bridges: &'a Bridges) -> Self {
        let graph = &instance.graph;
        Self {
            bridges,
            schedule: Schedule::new(graph, starts),
            forest: Forest::new(graph, &instance.goals),
            bfs: Bfs::new(graph),
            sipp: Sipp::new(graph),
            is_on_route: vec![false; graph.span()],
        }
    }

    /// Takes everybody to some leaf near their goal, strictly in `order`. What is left to do is then local, and
    /// cannot upset the order of the long trips. It stops early if an agent cannot get to its leaf.
    pub fn approach(&mut self, goals: &[Node], order: &[Agent], budget: &mut Budget) {
        let whole = self.forest.clone();
        for &agent in order {
            let leaf = self.bfs.run([goals[agent]], |_, _| true, |reached| self.forest.is_leaf(reached.node));
            let Some(leaf) = leaf else { break };
            let route = self.route(agent, leaf);
            if self.deliver(agent, route, budget).is_none() {
                break;
            }
            self.forest.peel(leaf);
        }
        self.forest = whole;
    }

    /// The plan, unless the budget ends. Of the first `candidates` in `order` whose leaves are ready, the one
    /// with the fewest agents in its way, plus `noise`, goes next.
    pub fn finish(
        mut self,
        goals: &[Node],
        order: &[Agent],
        candidates: usize,
        mut noise: impl FnMut() -> usize,
        budget: &mut Budget,
    ) -> Option<Timeline> {
        let mut owners = vec![NOBODY; self.schedule.graph.span()];
        let unpackings = self.pack(goals, &mut owners, budget)?;
        let mut turns = vec![0; order.len()];
        order.iter().enumerate().for_each(|(turn, &agent)| turns[agent] = turn);
        let entry = |leaf: Node| (turns[usize::from(owners[leaf as usize])], leaf);
        let leaves = unpackings.iter().map(|way| way[0]).filter(|&leaf| self.forest.is_leaf(leaf));
        let mut ready: BTreeSet<(usize, Node)> = leaves.map(entry).collect();
        loop {
            let choices = ready.iter().take(candidates).map(|&(turn, leaf)| {
                let route = self.route(order[turn], leaf);
                (self.blockers(&route) + noise(), turn, leaf, route)
            });
            let Some((_, turn, leaf, route)) = choices.min() else { break };
            ready.remove(&(turn, leaf));
            self.deliver(order[turn], route, budget)?;
            let stem = self.forest.peel(leaf);
            ready.extend(
                stem.filter(|&stem| owners[stem as usize] != NOBODY && self.forest.is_leaf(stem)).map(entry),
            );
        }
        for way in unpackings.iter().rev() {
            self.sipp.travel(&mut self.schedule, way);
            self.pay(budget)?;
        }
        // The timeline, the plan that is made of it, and a copy of that.
        if 12 * u64::from(self.schedule.makespan()) * (order.len() as u64 + 8) > budget.memory() {
            budget.run_out_of_memory();
            return None;
        }
        Some(self.schedule.timeline())
    }

    /// Moves the goals into leaves, one after another, and notes their `owners`. Returns the way back of each.
    fn pack(&mut self, goals: &[Node], owners: &mut [u16], budget: &mut Budget) -> Option<Vec<Vec<Node>>> {
        let (mut forest, mut ways) = (self.forest.clone(), Vec::new());
        let mut is_packed = vec![false; goals.len()];
        goals.iter().zip(0..=u16::MAX).for_each(|(&goal, agent)| owners[goal as usize] = agent);
        for (agent, &goal) in goals.iter().enumerate() {
            while !is_packed[agent] {
                let mut way =
                    self.bfs.path(goal, |_, to| forest.contains(to), |node| forest.is_leaf(node))?;
                way.reverse();
                way.truncate(way.iter().position(|&node| owners[node as usize] != NOBODY)? + 1);
                let owner = std::mem::replace(&mut owners[way[way.len() - 1] as usize], NOBODY);
                (owners[way[0] as usize], is_packed[usize::from(owner)]) = (owner, true);
                forest.peel(way[0]);
                ways.push(way);
                self.pay(budget)?;
            }
        }
        Some(ways)
    }

    fn route(&mut self, agent: Agent, leaf: Node) -> Vec<Node> {
        let start = self.schedule.end(agent).node;
        self.bfs
            .path(start, |_, to| self.forest.contains(to), |node| node == leaf)
            .expect("the forest is whole")
    }

    fn blockers(&self, route: &[Node]) -> usize {
        route[1..].iter().filter(|&&node| self.schedule.occupant(node).is_some()).count()
    }

    fn deliver(&mut self, agent: Agent, mut route: Vec<Node>, budget: &mut Budget) -> Option<()> {
        for _ in 0..MAX_RETREATS.get() {
            if self.clear(&route) == route.len() || !self.retreat(&route) {
                break;
            }
            route = self.route(agent, route[route.len() - 1]);
        }
        let mut rest = &route[..];
        while rest.len() > 1 {
            let cleared = self.clear(rest);
            if cleared > 1 {
                self.sipp.travel(&mut self.schedule, &rest[..cleared]);
                rest = &rest[cleared - 1..];
            } else if Swapper::new(&mut self.schedule, self.bridges, &mut self.bfs).pass(rest[0], rest[1]) {
                rest = &rest[1..];
            } else {
                return None;
            }
            self.pay(budget)?;
        }
        self.pay(budget)
    }

    /// Takes the agent that begins `route` back past a fork, so that those ahead of it can get out.
    fn retreat(&mut self, route: &[Node]) -> bool {
        let (graph, forest) = (self.schedule.graph, &self.forest);
        let sides = |node: Node| graph.neighbours(node).filter(|&side| forest.contains(side));
        let may_step = |_, to: Node| forest.contains(to) && to != route[1];
        let Some(way) = self.bfs.path(route[0], may_step, |node| sides(node).count() > 2) else {
            return false;
        };
        let entry = if let [.., entry, _] = way[..] { entry } else { route[1] };
        let refuges: Vec<Node> =
            sides(way[way.len() - 1]).filter(|&side| side != entry && !way.contains(&side)).collect();
        for refuge in refuges {
            let way = [&way[..], &[refuge]].concat();
            if self.clear(&way) == way.len() {
                self.sipp.travel(&mut self.schedule, &way);
                return true;
            }
        }
        false
    }

    /// Pushes agents off `route`, all but its first. Returns the index of the first that cannot be, or its length.
    fn clear(&mut self, route: &[Node]) -> usize {
        route.iter().for_each(|&node| self.is_on_route[node as usize] = true);
        let stuck = (1..route.len()).find(|&index| !self.push_aside(route[index], route[0]));
        route.iter().for_each(|&node| self.is_on_route[node as usize] = false);
        self.schedule.work += route.len() as u64 / 8;
        stuck.unwrap_or(route.len())
    }

    /// Empties `node` towards the cell off the route where somebody can rest soonest, without passing `fixed`.
    fn push_aside(&mut self, node: Node, fixed: Node) -> bool {
        let Some(agent) = self.schedule.occupant(node) else { return true };
        let (now, mut best) = (self.schedule.end(agent).time, None::<(Time, Node)>);
        self.bfs.run(
            [node],
            |_, to| self.forest.contains(to) && to != fixed,
            |reached| {
                let soonest = now + reached.distance;
                if best.is_some_and(|(time, _)| time <= soonest) {
                    return true;
                }
                if !self.is_on_route[reached.node as usize] && self.schedule.occupant(reached.node).is_none()
                {
                    let time = soonest.max(self.schedule.free_from(reached.node));
                    best = best.filter(|&(best, _)| best <= time).or(Some((time, reached.node)));
                }
                false
            },
        );
        let Some((_, hole)) = best else { return false };
        let mut way = self.bfs.path_to(hole);
        while let Some(index) =
            way[..way.len() - 1].iter().rposition(|&node| self.schedule.occupant(node).is_some())
        {
            self.sipp.travel(&mut self.schedule, &way[index..]);
            way.truncate(index + 1);
        }
        true
    }

    fn pay(&mut self, budget: &mut Budget) -> Option<()> {
        if self.schedule.bytes() > budget.memory() / 4 {
            budget.run_out_of_memory();
        }
        budget
            .spend(std::mem::take(&mut self.schedule.work) + std::mem::take(&mut self.bfs.work))
            .then_some(())
    }
}
