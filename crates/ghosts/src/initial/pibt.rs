//! One legal step for all agents: priority inheritance with backtracking (Okumura and others, 2022).
//!
//! Agents choose in order. One that wants an occupied cell makes its occupant choose first, and tries its
//! next choice if that one cannot move. Where pushing would only wedge two agents into a dead end, the
//! pusher backs out and pulls the other along, until they can pass at a junction (Okumura, 2023).

use gridwright_base::Random;

use super::occupancy::{NOBODY, Occupancy};
use crate::graph::{Direction, DistanceTables, Graph, Instance, Node, STAY, directions};

const UNDECIDED: Node = Node::MAX;

/// The longest chain of pushes, which bounds the recursion.
const MAX_CHAIN: usize = 1000;

/// A step cannot be interrupted, and every agent of a convoy would look down the whole of its corridor. After
/// this much work the rest only push.
const MAX_STEP_WORK: u64 = 1 << 21;

pub(crate) struct Pibt<'a, 'b> {
    instance: &'a Instance,
    graph: &'a Graph,
    tables: &'a mut DistanceTables<'b>,
    random: Random,
    now: Vec<Node>,
    next: Vec<Node>,
    occupancy: Occupancy,
    work: u64,
}

/// What lies beyond a cell, for an agent that enters it.
enum Beyond {
    DeadEnd,
    Corridor(Node),
    Junction,
}

impl<'a, 'b> Pibt<'a, 'b> {
    pub fn new(instance: &'a Instance, tables: &'a mut DistanceTables<'b>, random: Random) -> Self {
        let graph = &instance.graph;
        Self {
            instance,
            graph,
            tables,
            random,
            now: Vec::new(),
            next: Vec::new(),
            occupancy: Occupancy::new(graph.span(), instance.agent_count()),
            work: 0,
        }
    }

    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work) + self.tables.take_work()
    }

    /// The positions after `now`. The first agents of `order` go to the nodes of `forced`, if they can.
    pub fn step(&mut self, now: &[Node], order: &[u16], forced: &[Node]) -> Option<&[Node]> {
        self.now.clear();
        self.now.extend(now);
        self.next.clear();
        self.next.resize(now.len(), UNDECIDED);
        self.work += now.len() as u64;
        self.occupancy.clear();
        for (agent, &node) in now.iter().enumerate() {
            self.occupancy.get_mut(node).standing = agent as u16;
        }
        let is_legal = order.iter().enumerate().all(|(rank, &agent)| {
            let agent = usize::from(agent);
            match forced.get(rank) {
                Some(&node) => self.claim(agent, node),
                None => {
                    self.next[agent] != UNDECIDED || self.go_unhindered(agent) || self.choose(agent, None, 0)
                }
            }
        });
        is_legal.then_some(&self.next)
    }

    fn occupant(&self, node: Node) -> Option<usize> {
        Some(self.occupancy.get(node).standing).filter(|&agent| agent != NOBODY).map(usize::from)
    }

    fn claim(&mut self, agent: usize, node: Node) -> bool {
        let slot = self.occupancy.get(node);
        let would_trade = slot.standing != NOBODY && self.next[usize::from(slot.standing)] == self.now[agent];
        let is_free = slot.arriving == NOBODY && !would_trade;
        if is_free {
            self.settle(agent, node);
        }
        is_free
    }

    fn settle(&mut self, agent: usize, node: Node) {
        self.occupancy.get_mut(node).arriving = agent as u16;
        self.next[agent] = node;
    }

    /// The usual case, which needs no ranking: `agent` is at home, or has an empty cell in the open ahead.
    #[inline]
    fn go_unhindered(&mut self, agent: usize) -> bool {
        let (here, goal) = (self.now[agent], self.instance.goals[agent]);
        if here == goal {
            return self.claim(agent, here);
        }
        let nearer = self.tables.nearer(agent, here);
        let later = nearer & nearer.wrapping_sub(1);
        let ways = if self.random.bits() & u64::from(later != 0) == 0 { nearer } else { later };
        let ahead = self.graph.step(here, ways.trailing_zeros() as Direction);
        let slot = self.occupancy.get(ahead);
        let is_clear = slot.standing == NOBODY
            && slot.arriving == NOBODY
            && ahead != goal
            && self.graph.degree(ahead) == 4;
        if is_clear {
            self.work += 1;
            self.settle(agent, ahead);
        }
        is_clear
    }

    /// Moves `agent`, or leaves it where it is and says that it could not give way.
    fn choose(&mut self, agent: usize, pusher: Option<usize>, chain: usize) -> bool {
        let here = self.now[agent];
        self.work += 2;
        let (mut choices, count) = self.ranked_choices(agent, pusher);
        let choices = &mut choices[..if chain < MAX_CHAIN { count } else { 0 }];
        let partner = choices.first().and_then(|&best| self.partner_to_pull(agent, best));
        if partner.is_some() {
            choices.reverse();
        }
        for (rank, &node) in choices.iter().enumerate() {
            if !self.claim(agent, node) {
                continue;
            }
            let in_the_way = self.occupant(node).filter(|&other| self.next[other] == UNDECIDED);
            if in_the_way.is_some_and(|other| !self.choose(other, Some(agent), chain + 1)) {
                continue;
            }
            if let Some(partner) = partner.filter(|&partner| rank == 0 && self.next[partner] == UNDECIDED) {
                self.claim(partner, here);
            }
            return true;
        }
        self.settle(agent, here);
        false
    }

    /// Nearest to the goal first; among equals, out of the pusher's way, then empty, then by chance.
    fn ranked_choices(&mut self, agent: usize, pusher: Option<usize>) -> ([Node; 5], usize) {
        let here = self.now[agent];
        let nearer = self.tables.nearer(agent, here);
        let pushers_way = pusher.map_or(0, |pusher| self.tables.nearer(pusher, here));
        let chance = self.random.bits();
        let mut keys = [u32::MAX; 5];
        for direction in directions(self.graph.moves(here)) {
            let loss = if direction == STAY { 1 } else { 2 * u32::from(!nearer >> direction & 1) };
            let hinders = u32::from(pushers_way >> direction & 1);
            let is_taken = u32::from(self.occupant(self.graph.step(here, direction)).is_some());
            let lot = u32::from((chance >> (8 * direction)) as u8);
            keys[direction] = loss << 13 | hinders << 12 | is_taken << 11 | lot << 3 | direction as u32;
        }
        keys.sort_unstable();
        let choices = keys.map(|key| self.graph.step(here, (key as Direction & 7).min(STAY)));
        (choices, self.graph.moves(here).count_ones() as usize)
    }

    /// The agent that `agent` must let past before it goes on to `ahead`, if backing out can achieve that.
    fn partner_to_pull(&mut self, agent: usize, ahead: Node) -> Option<usize> {
        let (graph, here) = (self.graph, self.now[agent]);
        if ahead == here
            || self.work > MAX_STEP_WORK
            || matches!(self.beyond(here, ahead), Beyond::Junction) && ahead != self.instance.goals[agent]
        {
            return None;
        }
        let facing = self.occupant(ahead).filter(|&other| self.next[other] == UNDECIDED);
        let partner = facing.filter(|&other| self.would_wedge(agent, other, here, ahead)).or_else(|| {
            graph.neighbours(here).filter(|&side| side != ahead).find_map(|side| {
                self.occupant(side).filter(|&follower| self.would_wedge(follower, agent, here, ahead))
            })
        });
        partner.filter(|_| self.leads_to_junction(ahead, here))
    }

    /// Whether `pusher` at `behind` would drive `pushed` at `ahead` to where it has to come back past.
    fn would_wedge(&mut self, pusher: usize, pushed: usize, mut behind: Node, mut ahead: Node) -> bool {
        while self.gains(pusher, behind, ahead) {
            match self.beyond(behind, ahead) {
                Beyond::Junction => return false,
                Beyond::DeadEnd => return self.gains(pushed, ahead, behind),
                Beyond::Corridor(onward) => (behind, ahead) = (ahead, onward),
            }
        }
        behind == self.instance.goals[pusher] && self.gains(pushed, ahead, behind)
    }

    fn leads_to_junction(&mut self, origin: Node, mut ahead: Node) -> bool {
        let mut behind = origin;
        while ahead != origin {
            match self.beyond(behind, ahead) {
                Beyond::Junction => return true,
                Beyond::DeadEnd => return false,
                Beyond::Corridor(onward) => (behind, ahead) = (ahead, onward),
            }
        }
        false
    }

    fn gains(&mut self, agent: usize, from: Node, to: Node) -> bool {
        self.tables.nearer(agent, from) >> self.graph.direction(from, to) & 1 != 0
    }

    /// A niche whose owner is at home offers no room.
    fn beyond(&mut self, behind: Node, ahead: Node) -> Beyond {
        self.work += 1;
        let is_filled_niche = |node: Node| {
            self.graph.degree(node) == 1
                && self.occupant(node).is_some_and(|owner| self.instance.goals[owner] == node)
        };
        let mut ways = self.graph.neighbours(ahead).filter(|&side| side != behind && !is_filled_niche(side));
        match (ways.next(), ways.next()) {
            (None, _) => Beyond::DeadEnd,
            (Some(onward), None) => Beyond::Corridor(onward),
            _ => Beyond::Junction,
        }
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Budget, Limits};

    use super::*;
    use crate::samples::drawn;

    #[test]
    fn a_convoy_in_a_long_corridor_advances_with_bounded_work() {
        let ends: Vec<_> = (0..1000).map(|column| [(0, column), (0, column + 3000)]).collect();
        let instance = &Instance::new(&drawn(&[&".".repeat(4000)], &ends));
        let tables = &mut DistanceTables::new(instance, &mut Budget::new(&Limits::default()));
        let mut pibt = Pibt::new(instance, tables, Random::new(0));
        let advanced: Vec<Node> = instance.starts.iter().map(|start| start + 1).collect();
        assert_eq!(pibt.step(&instance.starts, &Vec::from_iter(0..1000), &[]), Some(&advanced[..]));
        assert!(pibt.take_work() < MAX_STEP_WORK + 20_000);
    }
}
