//! A* over the positions of all agents at once, for a few of them or a tiny maze.
//!
//! An agent pays for each step until it *settles*, which it may do whenever it is on its goal; after that it never
//! moves. A state's *rank* is its cost and the agents' distances, less the start's. States are taken by their rank,
//! plus the delay that pairs of agents are certain to have once a search is long enough to pay for those tables.

use gridwright_base::Budget;
use hashbrown::HashMap;

use super::pair_delays::{PairDelays, Stance};
use crate::graph::Instance;
use crate::params::sum_of_costs as params;
use crate::routing::space::{Path, Space, Vertex, WALL};
use crate::rules::arrival;

/// With more arrangements than this, only a few agents are worth a try.
const MAX_ARRANGEMENTS: f64 = 1e8;
const FEW_AGENTS: usize = 3;

const BYTES_PER_STATE: u64 = 128;
const TIME_BITS: u32 = 16;

/// For each agent its vertex and whether it has settled; then the time, where a horizon makes that matter.
type State = u128;

pub(crate) struct Joint<'a> {
    space: &'a Space,
    has_horizon: bool,
    /// Each agent's distance from each vertex.
    distances: Vec<Vec<u32>>,
    /// The least rank of each state, and the state before it.
    known: HashMap<State, (u32, State)>,
    pairs: Option<PairDelays>,
    /// How many entries their tables have.
    pair_entries: u64,
    /// The states to expand and their ranks, by the least delay of a plan through them. None is left below `delay`.
    queue: Vec<Vec<(State, u32)>>,
    delay: usize,
    sum_of_distances: i64,
}

impl<'a> Joint<'a> {
    pub fn suits(instance: &Instance, space: &Space) -> bool {
        let (agents, cells) = (space.agent_count(), instance.graph.open_count());
        let arrangements = || (0..agents).map(|placed| (cells - placed) as f64).product::<f64>();
        agents as u32 * bits(space) + TIME_BITS <= State::BITS
            && (agents <= FEW_AGENTS || arrangements() <= MAX_ARRANGEMENTS)
    }

    pub fn new(instance: &Instance, space: &'a Space, has_horizon: bool) -> Self {
        let graph = &instance.graph;
        let table = |&goal| {
            let by_node = graph.distances(goal);
            (0..space.span() as Vertex)
                .map(|vertex| by_node[graph.node(space.cell(vertex)) as usize])
                .collect()
        };
        let distances: Vec<Vec<u32>> = instance.goals.iter().map(table).collect();
        let sum_of_distances =
            distances.iter().zip(&space.starts).map(|(table, &start)| i64::from(table[start as usize])).sum();
        let (agents, cells) = (space.agent_count() as u64, graph.open_count() as u64);
        let mut joint = Self {
            space,
            has_horizon,
            distances,
            known: HashMap::new(),
            pairs: None,
            pair_entries: (agents * (agents - 1) / 2).saturating_mul(cells * cells),
            queue: Vec::new(),
            delay: 0,
            sum_of_distances,
        };
        let stances = Vec::from_iter(space.starts.iter().map(|&vertex| Stance { vertex, is_settled: false }));
        let start = joint.pack(&stances, 0);
        joint.reach(start, 0, 0, start);
        joint
    }

    /// Works out the delays of pairs, and sorts the queue by them.
    fn add_pairs(&mut self, budget: &mut Budget) -> Option<()> {
        let pairs = PairDelays::new(self.space, &self.distances, budget)?;
        for (state, rank) in std::mem::take(&mut self.queue).into_iter().flatten() {
            if let Some(certain) = pairs.of(&Vec::from_iter(self.unpack(state))) {
                self.enqueue(state, rank as usize, certain);
            }
        }
        self.pairs = Some(pairs);
        Some(())
    }

    pub fn bound(&self) -> i64 {
        self.sum_of_distances + self.delay as i64
    }

    fn pack(&self, stances: &[Stance], time: usize) -> State {
        let push = |state: State, stance: &Stance| {
            state << bits(self.space) | State::from(stance.vertex << 1 | u32::from(stance.is_settled))
        };
        stances.iter().rev().fold(0, push) << TIME_BITS | if self.has_horizon { time as State } else { 0 }
    }

    fn unpack(&self, state: State) -> impl Iterator<Item = Stance> + use<> {
        let bits = bits(self.space);
        (0..self.space.agent_count() as u32).map(move |agent| {
            let field = (state >> (TIME_BITS + agent * bits)) as u32 & ((1 << bits) - 1);
            Stance { vertex: field >> 1, is_settled: field & 1 == 1 }
        })
    }

    fn reach(&mut self, state: State, rank: usize, certain: usize, parent: State) {
        let known = self.known.entry(state).or_insert((u32::MAX, parent));
        if (rank as u32) < known.0 {
            *known = (rank as u32, parent);
            self.enqueue(state, rank, certain);
        }
    }

    fn enqueue(&mut self, state: State, rank: usize, certain: usize) {
        debug_assert!(rank + certain >= self.delay, "the estimate is consistent");
        self.queue.resize(self.queue.len().max(rank + certain + 1), Vec::new());
        self.queue[rank + certain].push((state, rank as u32));
    }

    /// Goes on until the bound reaches `enough` or the budget ends. Returns paths that meet the bound, if it finds
    /// them. `enough` must never rise.
    pub fn run(&mut self, enough: i64, budget: &mut Budget) -> Option<Vec<Path>> {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        while self.bound() < enough {
            if self.pairs.is_none()
                && self.known.len() as u64 * params::PAIR_ENTRIES_A_STATE > self.pair_entries
            {
                self.add_pairs(budget)?;
            }
            let Some((state, rank)) = self.queue.get_mut(self.delay).and_then(Vec::pop) else {
                self.delay += 1;
                continue;
            };
            if self.known[&state].0 < rank {
                continue;
            }
            before.clear();
            before.extend(self.unpack(state));
            if before.iter().map(|stance| stance.vertex).eq(self.space.goals.iter().copied()) {
                return Some(self.paths_to(state));
            }
            let step = Step { state, before: &before, ranks: (enough - self.sum_of_distances) as usize };
            let work = self.expand(&step, &mut after, rank as usize);
            if self.known.len() as u64 * BYTES_PER_STATE > budget.memory() / 2 {
                budget.run_out_of_memory();
            }
            budget.spend(1 + work / 2).then_some(())?;
        }
        None
    }

    /// Completes `after` in every legal way, and counts the ways.
    fn expand(&mut self, step: &Step, after: &mut Vec<Stance>, rank: usize) -> u64 {
        let (agent, time) = (after.len(), (step.state as usize & ((1 << TIME_BITS) - 1)) + 1);
        let Some(&Stance { vertex: from, is_settled }) = step.before.get(agent) else {
            let certain = self.pairs.as_ref().map_or(Some(0), |pairs| pairs.of(after));
            if let Some(certain) = certain.filter(|certain| rank + certain < step.ranks) {
                self.reach(self.pack(after, time), rank, certain, step.state);
            }
            return 1;
        };
        let settling = (from == self.space.goals[agent]).then_some(Stance { vertex: from, is_settled: true });
        let moves =
            [from].into_iter().chain(self.space.neighbours(from)).filter(|&to| to != WALL && !is_settled);
        let mut ways = 0;
        for stance in moves.map(|vertex| Stance { vertex, is_settled: false }).chain(settling) {
            let [here, there] =
                [from, stance.vertex].map(|vertex| self.distances[agent][vertex as usize] as usize);
            let rank = rank + usize::from(!stance.is_settled) + there - here;
            let conflicts = |(earlier, later): (&Stance, &Stance)| {
                later.vertex == stance.vertex || later.vertex == from && earlier.vertex == stance.vertex
            };
            let is_in_time = !self.has_horizon || time + there <= self.space.horizon;
            if rank < step.ranks && is_in_time && !step.before.iter().zip(after.iter()).any(conflicts) {
                after.push(stance);
                ways += self.expand(step, after, rank);
                after.pop();
            }
        }
        ways
    }

    fn paths_to(&self, end: State) -> Vec<Path> {
        let states: Vec<State> = std::iter::successors(Some(end), |state| {
            Some(self.known[state].1).filter(|parent| parent != state)
        })
        .collect();
        let mut paths = vec![Path::new(); self.space.agent_count()];
        for &state in states.iter().rev() {
            paths.iter_mut().zip(self.unpack(state)).for_each(|(path, stance)| path.push(stance.vertex));
        }
        paths.iter_mut().for_each(|path| path.truncate(arrival(path) + 1));
        paths
    }
}

struct Step<'s> {
    state: State,
    before: &'s [Stance],
    /// States of this rank and above are of no use.
    ranks: usize,
}

/// The bits of one agent in a state.
fn bits(space: &Space) -> u32 {
    (space.span() - 1).ilog2() + 2
}
