//! The joint positions that a search has reached, and the steps from one to the next.

use gridwright_base::Budget;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use crate::graph::{Graph, Node, Timeline, directions};

/// Each agent's cell number, packed.
pub(super) type Key = u128;

const UNDECIDED: Node = Node::MAX;

/// With its share of a table that is being doubled, of the queue, and of a second tree.
const BYTES_PER_POSITION: u64 = 512;

/// The open cells, numbered without gaps.
pub(super) struct Space<'a> {
    graph: &'a Graph,
    nodes: Vec<Node>,
    numbers: Vec<u32>,
    bits: u32,
    /// The most positions that a tree may hold.
    capacity: usize,
}

impl<'a> Space<'a> {
    /// `None` unless the budget also covers that many `tables` of distances.
    pub fn new(graph: &'a Graph, tables: usize, budget: &mut Budget) -> Option<Self> {
        let spare = (budget.memory() / 2).checked_sub(4 * (tables as u64 + 3) * graph.span() as u64)?;
        budget.spend((tables * graph.open_count() / 2) as u64).then_some(())?;
        let nodes: Vec<Node> = graph.open_nodes().collect();
        let mut numbers = vec![0; graph.span()];
        nodes.iter().zip(0..).for_each(|(&node, number)| numbers[node as usize] = number);
        Some(Self {
            graph,
            nodes,
            numbers,
            bits: Self::bits(graph),
            capacity: (spare / BYTES_PER_POSITION) as usize,
        })
    }

    /// The bits of a key for each agent.
    pub fn bits(graph: &Graph) -> u32 {
        graph.open_count().ilog2() + 1
    }

    fn unpack(&self, key: Key, agents: usize) -> impl Iterator<Item = Node> {
        (0..agents as u32)
            .map(move |agent| self.nodes[(key >> (self.bits * agent)) as usize & ((1 << self.bits) - 1)])
    }
}

/// A key, with the longest and the sum of the distances left.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub key: Key,
    pub longest: u32,
    pub sum: u32,
}

#[derive(Clone, Copy)]
struct Visit {
    parent: Key,
    time: u32,
}

pub(super) struct Tree<'a> {
    space: &'a Space<'a>,
    pub root: Position,
    /// For each agent, from its target.
    distances: Vec<Vec<u32>>,
    /// Positions that lead to no plan shorter than this are left out.
    ceiling: u32,
    visits: HashMap<Key, Visit>,
    /// The position being expanded, and the moves chosen so far.
    before: Vec<Node>,
    after: Vec<Node>,
}

impl<'a> Tree<'a> {
    pub fn new(space: &'a Space<'a>, sources: &[Node], targets: &[Node], ceiling: u32) -> Self {
        let mut tree = Self {
            space,
            root: Position::default(),
            distances: targets.iter().map(|&target| space.graph.distances(target)).collect(),
            ceiling,
            visits: HashMap::new(),
            before: Vec::new(),
            after: vec![UNDECIDED; sources.len()],
        };
        for (agent, &node) in sources.iter().enumerate() {
            tree.root = tree.extend(tree.root, agent, node);
        }
        tree.visits.insert(tree.root.key, Visit { parent: tree.root.key, time: 0 });
        tree
    }

    /// The earliest time at which the position has been reached.
    pub fn time_of(&self, key: Key) -> Option<u32> {
        self.visits.get(&key).map(|visit| visit.time)
    }

    pub fn way_to(&self, key: Key) -> Timeline {
        let earlier =
            |key: &Key| Some(self.visits[key]).filter(|visit| visit.time > 0).map(|visit| visit.parent);
        let keys: Vec<Key> = std::iter::successors(Some(key), earlier).collect();
        keys.iter().rev().map(|&key| self.space.unpack(key, self.after.len()).collect()).collect()
    }

    /// Appends to `fresh` the successors that are reached sooner than before. Says whether the limits allowed all.
    pub fn expand(&mut self, key: Key, time: u32, fresh: &mut Vec<Position>, budget: &mut Budget) -> bool {
        self.before.clear();
        self.before.extend(self.space.unpack(key, self.after.len()));
        self.branch(Visit { parent: key, time: time + 1 }, Position::default(), None, fresh, budget)
    }

    /// Tries each move of an agent that has none yet: of `pushed`, whose cell has just been claimed, or else of
    /// the first. Following a chain of pushes to its end drops an illegal step at once.
    fn branch(
        &mut self,
        visit: Visit,
        draft: Position,
        pushed: Option<usize>,
        fresh: &mut Vec<Position>,
        budget: &mut Budget,
    ) -> bool {
        let Some(agent) = pushed.or_else(|| self.after.iter().position(|&node| node == UNDECIDED)) else {
            match self.visits.entry(draft.key) {
                Entry::Occupied(known) if known.get().time <= visit.time => {}
                entry => {
                    entry.insert(visit);
                    fresh.push(draft);
                }
            }
            return budget.spend(1) && self.visits.len() < self.space.capacity;
        };
        let (graph, from) = (self.space.graph, self.before[agent]);
        budget.spend(1)
            && directions(graph.moves(from)).all(|direction| {
                let to = graph.step(from, direction);
                if visit.time + self.distances[agent][to as usize] >= self.ceiling || self.after.contains(&to)
                {
                    return true;
                }
                let occupant =
                    self.before.iter().position(|&node| node == to).filter(|&other| other != agent);
                if occupant.is_some_and(|other| self.after[other] == from) {
                    return true;
                }
                self.after[agent] = to;
                let pushed = occupant.filter(|&other| self.after[other] == UNDECIDED);
                let is_complete = self.branch(visit, self.extend(draft, agent, to), pushed, fresh, budget);
                self.after[agent] = UNDECIDED;
                is_complete
            })
    }

    fn extend(&self, draft: Position, agent: usize, node: Node) -> Position {
        let distance = self.distances[agent][node as usize];
        Position {
            key: draft.key | Key::from(self.space.numbers[node as usize]) << (self.space.bits * agent as u32),
            longest: draft.longest.max(distance),
            sum: draft.sum + distance,
        }
    }
}
