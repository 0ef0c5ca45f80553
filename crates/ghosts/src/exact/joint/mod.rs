//! A* over the positions of all agents at once, for a few of them or a tiny maze.
//!
//! For the makespan a state's *rank* is its time, and the estimate is the longest distance left. All estimates up to
//! a known bound count as equal, so the search dives, and agents that have a plan within that bound are soon cleared.
//!
//! For the sum of costs an agent pays for each step until it *settles*, which it may do whenever it is on its goal;
//! after that it never moves. The rank is the cost and the agents' distances, less the start's. The estimate is the
//! delay that pairs of agents are certain to have, once a search is long enough to pay for those tables.

mod pair_delays;

use std::cmp::Reverse;

use gridwright_base::Budget;
use hashbrown::HashMap;

use self::pair_delays::{AgentState, PairDelays};
use crate::params::joint::*;
use crate::routing::space::{Path, Space, WALL};
use crate::rules::arrival;

/// With its share of a table that is being doubled, and of the queue.
const BYTES_PER_STATE: u64 = 256;
const TIME_BITS: u32 = 16;

/// For each agent its vertex and whether it has settled; then the time, where a horizon makes that matter.
type State = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cost {
    /// No makespan counts as less than this.
    Makespan(usize),
    Sum,
    /// Among the plans that keep to the space's horizon.
    SumWithinHorizon,
}

pub(crate) struct Joint<'a> {
    space: &'a Space,
    cost: Cost,
    /// Each agent's distance from each vertex.
    distances: Vec<Vec<u32>>,
    /// The least rank of each state, and the state before it.
    known: HashMap<State, (u32, State)>,
    pairs: Option<PairDelays>,
    /// The states to expand and their ranks, by how much more than `least` a plan through them costs. None is left
    /// below `level`.
    queue: Vec<Vec<(State, u32)>>,
    least: usize,
    level: usize,
}

/// The state that is being expanded.
struct Parent<'s> {
    agents: &'s [AgentState],
    time: usize,
    /// States of this level and above are of no use.
    levels: usize,
}

impl<'a> Joint<'a> {
    /// The most agents whose positions fit a state.
    pub fn capacity(space: &Space) -> usize {
        ((State::BITS - TIME_BITS) / bits(space)) as usize
    }

    /// Whether a search for the sum of costs of all agents is worth a try.
    pub fn suits_sums(space: &Space) -> bool {
        let agents = space.agent_count();
        agents <= Self::capacity(space)
            && (agents <= FEW_AGENTS.get() || space.arrangements() <= MAX_ARRANGEMENTS.get())
    }

    /// `None` if the budget ends, or its memory does.
    pub fn new(space: &'a Space, cost: Cost, budget: &mut Budget) -> Option<Self> {
        let entries = (space.agent_count() * space.span()) as u64;
        if !(budget.can_hold(16 * entries) && budget.spend(entries / 4)) {
            return None;
        }
        let distances = Vec::from_iter(space.goals.iter().map(|&goal| space.distances(goal)));
        let own = distances.iter().zip(&space.starts).map(|(table, &start)| table[start as usize] as usize);
        let least = if let Cost::Makespan(least) = cost { own.fold(least, usize::max) } else { own.sum() };
        let mut joint = Self {
            space,
            cost,
            distances,
            known: HashMap::new(),
            pairs: None,
            queue: Vec::new(),
            least,
            level: 0,
        };
        let agents =
            Vec::from_iter(space.starts.iter().map(|&vertex| AgentState { vertex, is_settled: false }));
        let start = joint.pack(&agents, 0);
        joint.reach(start, 0, 0, start);
        Some(joint)
    }

    pub fn bound(&self) -> i64 {
        (self.least + self.level) as i64
    }

    /// Goes on until the bound reaches `enough` or the budget ends. Returns paths that meet the bound, if it finds
    /// them. There must be a plan, and `enough` must never rise.
    pub fn run(&mut self, enough: i64, budget: &mut Budget) -> Option<Vec<Path>> {
        let (mut before, mut after, mut children) = (Vec::new(), Vec::new(), Vec::new());
        while self.bound() < enough {
            self.add_pairs_if_due(budget)?;
            let Some((state, rank)) = self.queue.get_mut(self.level).and_then(Vec::pop) else {
                self.level += 1;
                continue;
            };
            if self.known[&state].0 < rank {
                continue;
            }
            before.clear();
            before.extend(self.unpack(state));
            if before.iter().map(|agent| agent.vertex).eq(self.space.goals.iter().copied()) {
                return Some(self.paths_to(state));
            }
            let time = if let Cost::Makespan(_) = self.cost {
                rank as usize
            } else {
                state as usize & ((1 << TIME_BITS) - 1)
            };
            let parent = Parent { agents: &before, time, levels: enough as usize - self.least };
            let work = self.expand(&parent, &mut after, rank as usize, &mut children);
            // The last to be queued is the first to be expanded.
            children.sort_by_key(|&(_, _, _, left)| Reverse(left));
            children.drain(..).for_each(|(child, rank, level, _)| self.reach(child, rank, level, state));
            if !(budget.can_hold(self.known.len() as u64 * BYTES_PER_STATE) && budget.spend(1 + work / 2)) {
                return None;
            }
        }
        None
    }

    /// Works out the delays of pairs, and sorts the queue by them.
    fn add_pairs_if_due(&mut self, budget: &mut Budget) -> Option<()> {
        let (agents, cells) = (self.space.agent_count() as u64, self.space.open_count as u64);
        let entries = (agents * (agents - 1) / 2).saturating_mul(cells * cells);
        let is_due = self.pairs.is_none() && self.known.len() as u64 * PAIR_ENTRIES_A_STATE.get() > entries;
        if is_due && !matches!(self.cost, Cost::Makespan(_)) {
            self.pairs = Some(PairDelays::new(self.space, &self.distances, budget)?);
            for (state, rank) in std::mem::take(&mut self.queue).into_iter().flatten() {
                if let Some(level) = self.level_of(&Vec::from_iter(self.unpack(state)), rank as usize) {
                    self.enqueue(state, rank as usize, level);
                }
            }
        }
        Some(())
    }

    fn distances_left(&self, agents: &[AgentState]) -> impl Iterator<Item = usize> {
        self.distances.iter().zip(agents).map(|(table, agent)| table[agent.vertex as usize] as usize)
    }

    /// `None` if some pair cannot finish.
    fn level_of(&self, agents: &[AgentState], rank: usize) -> Option<usize> {
        match (self.cost, &self.pairs) {
            (Cost::Makespan(_), _) => {
                Some((rank + self.distances_left(agents).max()?).saturating_sub(self.least))
            }
            (_, Some(pairs)) => Some(rank + pairs.of(agents)?),
            (_, None) => Some(rank),
        }
    }

    /// Completes `after` in every legal way, and counts the ways. Each child has its state, rank and level, and the
    /// sum of its distances.
    fn expand(
        &self,
        parent: &Parent,
        after: &mut Vec<AgentState>,
        rank: usize,
        children: &mut Vec<(State, usize, usize, usize)>,
    ) -> u64 {
        let (agent, time) = (after.len(), parent.time + 1);
        let Some(&AgentState { vertex: from, is_settled }) = parent.agents.get(agent) else {
            if let Some(level) = self.level_of(after, rank).filter(|&level| level < parent.levels) {
                children.push((self.pack(after, time), rank, level, self.distances_left(after).sum()));
            }
            return 1;
        };
        let may_settle = from == self.space.goals[agent] && !matches!(self.cost, Cost::Makespan(_));
        let settling = may_settle.then_some(AgentState { vertex: from, is_settled: true });
        let moves =
            [from].into_iter().chain(self.space.neighbours(from)).filter(|&to| to != WALL && !is_settled);
        let mut ways = 0;
        for next in moves.map(|vertex| AgentState { vertex, is_settled: false }).chain(settling) {
            let [here, there] =
                [from, next.vertex].map(|vertex| self.distances[agent][vertex as usize] as usize);
            let delay = rank + usize::from(!next.is_settled) + there;
            let (rank, is_of_use) = match self.cost {
                Cost::Makespan(_) => (time, time + there < self.least + parent.levels),
                Cost::Sum => (delay - here, delay - here < parent.levels),
                Cost::SumWithinHorizon => {
                    (delay - here, delay - here < parent.levels && time + there <= self.space.horizon)
                }
            };
            let conflicts = |(earlier, later): (&AgentState, &AgentState)| {
                later.vertex == next.vertex || later.vertex == from && earlier.vertex == next.vertex
            };
            if is_of_use && !parent.agents.iter().zip(after.iter()).any(conflicts) {
                after.push(next);
                ways += self.expand(parent, after, rank, children);
                after.pop();
            }
        }
        ways.max(1)
    }

    fn reach(&mut self, state: State, rank: usize, level: usize, parent: State) {
        let known = self.known.entry(state).or_insert((u32::MAX, parent));
        if (rank as u32) < known.0 {
            *known = (rank as u32, parent);
            self.enqueue(state, rank, level);
        }
    }

    fn enqueue(&mut self, state: State, rank: usize, level: usize) {
        debug_assert!(level >= self.level, "the estimate is consistent");
        self.queue.resize(self.queue.len().max(level + 1), Vec::new());
        self.queue[level].push((state, rank as u32));
    }

    fn pack(&self, agents: &[AgentState], time: usize) -> State {
        let push = |state: State, agent: &AgentState| {
            state << bits(self.space) | State::from(agent.vertex << 1 | u32::from(agent.is_settled))
        };
        agents.iter().rev().fold(0, push) << TIME_BITS
            | if self.cost == Cost::SumWithinHorizon { time as State } else { 0 }
    }

    fn unpack(&self, state: State) -> impl Iterator<Item = AgentState> + use<> {
        let bits = bits(self.space);
        (0..self.space.agent_count() as u32).map(move |agent| {
            let field = (state >> (TIME_BITS + agent * bits)) as u32 & ((1 << bits) - 1);
            AgentState { vertex: field >> 1, is_settled: field & 1 == 1 }
        })
    }

    fn paths_to(&self, end: State) -> Vec<Path> {
        let earlier = |state: &State| Some(self.known[state].1).filter(|parent| parent != state);
        let mut paths = vec![Path::new(); self.space.agent_count()];
        for state in Vec::from_iter(std::iter::successors(Some(end), earlier)).into_iter().rev() {
            paths.iter_mut().zip(self.unpack(state)).for_each(|(path, agent)| path.push(agent.vertex));
        }
        paths.iter_mut().for_each(|path| path.truncate(arrival(path) + 1));
        paths
    }
}

/// The bits of one agent in a state.
fn bits(space: &Space) -> u32 {
    (space.span() - 1).ilog2() + 2
}
