//! Which way each agent's goal lies.
//!
//! An agent's own table at first reaches only a little past its start. Where even that is too much for all, a
//! table ends at the nearest *landmark*, a goal whose table is whole, and the agent follows that one until it
//! is within its own. About √agents goals become landmarks, and the other searches together cost as much again.

use std::cmp::Reverse;

use gridwright_base::{Budget, Cell};
use hashbrown::HashMap;

use super::flood::{DistanceTable, Flood, Slopes, mask_of};
use super::{Direction, Graph, Instance, Node, directions};

/// How far past the start the first search goes. An agent that strays further gets a whole table.
const MARGIN: u32 = 12;

/// Fewer words than this, over all agents, are searched before a thread has started.
const LEAST_PARALLEL_WORDS: u64 = 10_000;

/// Above this many open words, over all agents, landmarks are used: about two seconds of search.
const MAX_EXACT_WORDS: u64 = 12_000_000;

struct Guide {
    table: DistanceTable,
    /// The agent whose table to follow outside this one.
    landmark: Option<usize>,
}

/// The word that an agent last asked about. The tables are too large for the cache, and these are not.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    word: usize,
    slopes: Slopes,
    /// The cells whose slopes are the landmark's.
    borrowed: u64,
}

pub(crate) struct DistanceTables<'a> {
    instance: &'a Instance,
    flood: Flood,
    guides: Vec<Guide>,
    lengths: Vec<u32>,
    surroundings: Vec<Surroundings>,
}

impl<'a> DistanceTables<'a> {
    /// The tables of the first agents: of all, unless the budget ends. Every goal must be within reach.
    pub fn new(instance: &'a Instance, budget: &mut Budget) -> Self {
        Self::with_landmarks_above(MAX_EXACT_WORDS, instance, budget)
    }

    fn with_landmarks_above(exact_words: u64, instance: &'a Instance, budget: &mut Budget) -> Self {
        let flood = Flood::new(&instance.graph);
        let (agents, (words, open_words)) = (instance.agent_count(), flood.word_counts());
        let threads =
            if agents as u64 * (words as u64) < LEAST_PARALLEL_WORDS { 1 } else { budget.threads() };
        let share = agents.div_ceil(threads);
        let is_exact = agents as u64 * open_words as u64 <= exact_words
            && 16 * agents as u64 * words as u64 <= budget.memory() / 3;
        let parts = budget.parallel((0..agents).step_by(share), |first, budget| {
            let mut survey = Survey {
                instance,
                flood: flood.clone(),
                landmark_cells: vec![0; if is_exact { 0 } else { words }],
                landmarks: HashMap::new(),
                local_words: if is_exact { usize::MAX } else { 2 * open_words / share.isqrt() },
            };
            survey.run(first..agents.min(first + share), budget)
        });
        let whole = parts.iter().take_while(|part| part.len() == share).count();
        let (guides, lengths): (Vec<_>, _) = parts.into_iter().take(whole + 1).flatten().unzip();
        if guides.len() < agents && !budget.is_exhausted() {
            budget.run_out_of_memory();
        }
        Self { instance, flood, guides, lengths, surroundings: vec![Surroundings::default(); agents] }
    }

    /// For each agent surveyed, the most steps that its table takes it from start to goal. That is its
    /// distance, unless it goes by a landmark.
    pub fn lengths(&self) -> &[u32] {
        &self.lengths
    }

    /// Of the agents whose distance is known, the first of the farthest from its goal, and that distance.
    pub fn farthest(&self) -> Option<(usize, u32)> {
        let exact = (0..self.guides.len()).filter(|&agent| self.guides[agent].landmark.is_none());
        exact.map(|agent| (agent, self.lengths[agent])).min_by_key(|&(_, length)| Reverse(length))
    }

    /// Gives up to `count` agents their exact tables, until no way is longer than the longest distance. Says
    /// whether that is so.
    pub fn refine(&mut self, count: usize, budget: &mut Budget) -> bool {
        let mut longest = self.farthest().map_or(0, |(_, distance)| distance);
        let mut bytes: u64 = self.guides.iter().map(|guide| guide.table.bytes()).sum();
        let mut agents: Vec<usize> =
            (0..self.guides.len()).filter(|&agent| self.lengths[agent] > longest).collect();
        agents.sort_by_key(|&agent| Reverse(self.lengths[agent]));
        for (done, agent) in agents.into_iter().enumerate() {
            if self.lengths[agent] <= longest {
                break;
            }
            if done == count || bytes > budget.memory() / 3 || !budget.spend(self.take_work()) {
                return false;
            }
            self.search_whole(agent);
            bytes += self.guides[agent].table.bytes();
            longest = longest.max(self.lengths[agent]);
        }
        true
    }

    fn search_whole(&mut self, agent: usize) {
        let [start, goal] = self.instance.ends(agent);
        self.flood.begin(goal);
        while !self.flood.has_reached(start) && self.flood.advance() {}
        self.lengths[agent] = self.flood.depth();
        while self.flood.advance() {}
        self.guides[agent] = Guide { table: self.flood.finish(), landmark: None };
        self.surroundings[agent] = Surroundings::default();
    }

    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.flood.work)
    }

    /// A bit for each direction that takes `agent` from `node` on towards its goal.
    #[inline]
    pub fn nearer(&mut self, agent: usize, node: Node) -> u8 {
        let cell = self.instance.graph.cell(node);
        if self.surroundings[agent].word != self.flood.locate(cell).0
            || self.surroundings[agent].slopes.reached & mask_of(cell) == 0
        {
            self.look_round(agent, cell);
        }
        let Surroundings { slopes, borrowed, .. } = &self.surroundings[agent];
        let ways = slopes.nearer(cell).unwrap_or(0);
        if borrowed & mask_of(cell) == 0 {
            return ways;
        }
        let direct = ways & towards(cell, self.instance.ends(agent)[1]);
        if direct == 0 { ways } else { direct }
    }

    fn look_round(&mut self, agent: usize, cell: Cell) {
        let guide = &self.guides[agent];
        let mut own = guide.table.slopes(cell);
        let landmarks =
            guide.landmark.map_or_else(Slopes::default, |landmark| self.guides[landmark].table.slopes(cell));
        if (own.reached | landmarks.reached) & mask_of(cell) == 0 {
            self.search_whole(agent);
            own = self.guides[agent].table.slopes(cell);
        }
        self.surroundings[agent] = Surroundings {
            word: self.flood.locate(cell).0,
            slopes: own.or(landmarks),
            borrowed: landmarks.reached & !own.reached,
        };
    }

    /// A way from the agent's start to its goal, in which `choose` picks among equal steps.
    pub fn path(&mut self, agent: usize, mut choose: impl FnMut(usize) -> usize) -> Vec<Node> {
        let mut path = vec![self.instance.starts[agent]];
        loop {
            let here = path[path.len() - 1];
            let nearer = self.nearer(agent, here);
            let step: Option<Direction> = directions(nearer).nth(choose(nearer.count_ones() as usize));
            let Some(direction) = step else { return path };
            path.push(self.instance.graph.step(here, direction));
        }
    }
}

fn steps_to_source(graph: &Graph, table: &DistanceTable, mut node: Node) -> u32 {
    let (mut slopes, mut steps) = (table.slopes(graph.cell(node)), 0);
    while let Some(direction) = slopes.nearer(graph.cell(node)).and_then(|ways| directions(ways).next()) {
        let from = graph.cell(node);
        (node, steps) = (graph.step(node, direction), steps + 1);
        let to = graph.cell(node);
        if (from.row ^ to.row | from.column ^ to.column) >= 8 {
            slopes = table.slopes(to);
        }
    }
    steps
}

/// A bit for each direction that leads from one cell towards the other, walls aside.
fn towards(from: Cell, to: Cell) -> u8 {
    let ways = [to.row < from.row, to.column < from.column, to.column > from.column, to.row > from.row];
    ways.iter().rev().fold(0, |mask, &way| mask << 1 | u8::from(way))
}

/// One thread's searches.
struct Survey<'a> {
    instance: &'a Instance,
    flood: Flood,
    /// The landmarks as words, and the agent of each word and bit.
    landmark_cells: Vec<u64>,
    landmarks: HashMap<(usize, u32), usize>,
    /// A goal whose search visits more words than this without meeting a landmark becomes one.
    local_words: usize,
}

impl Survey<'_> {
    /// The guides and lengths of as many of `agents` as the budget allows.
    fn run(&mut self, agents: std::ops::Range<usize>, budget: &mut Budget) -> Vec<(Guide, u32)> {
        let (graph, mut found, mut bytes) = (&self.instance.graph, Vec::<(Guide, u32)>::new(), 0);
        for agent in agents.clone() {
            let (guide, mut length) = self.search(agent);
            if let Some(landmark) = guide.landmark {
                let table = &found[landmark - agents.start].0.table;
                length += steps_to_source(graph, table, self.instance.starts[agent]);
                self.flood.work += u64::from(length) / 4;
            }
            bytes += guide.table.bytes();
            if bytes > budget.memory() / 3 {
                break;
            }
            found.push((guide, length));
            if !budget.spend(std::mem::take(&mut self.flood.work)) {
                break;
            }
        }
        found
    }

    /// The agent's guide, and the distance from its goal to its landmark, or else to its start.
    fn search(&mut self, agent: usize) -> (Guide, u32) {
        let [start, goal] = self.instance.ends(agent);
        let mut margin = MARGIN;
        self.flood.begin(goal);
        while !self.flood.has_reached(start) {
            if self.flood.words_visited() > self.local_words {
                margin = u32::MAX;
            } else if let Some(landmark) = self.landmark_on_frontier() {
                let distance = self.flood.depth();
                return (Guide { table: self.flood.finish(), landmark: Some(landmark) }, distance);
            }
            assert!(self.flood.advance(), "every goal is within reach");
        }
        let distance = self.flood.depth();
        while self.flood.depth() - distance <= margin && self.flood.advance() {}
        if margin == u32::MAX {
            let (word, bit) = self.flood.locate(goal);
            self.landmark_cells[word] |= bit;
            self.landmarks.insert((word, bit.trailing_zeros()), agent);
        }
        (Guide { table: self.flood.finish(), landmark: None }, distance)
    }

    fn landmark_on_frontier(&self) -> Option<usize> {
        if self.landmarks.is_empty() {
            return None;
        }
        let mut met =
            self.flood.frontier().iter().map(|&(word, cells)| (word, cells & self.landmark_cells[word]));
        met.find(|&(_, cells)| cells != 0)
            .map(|(word, cells)| self.landmarks[&(word, cells.trailing_zeros())])
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Limits, Random, Size};

    use super::*;
    use crate::generate::Shape;
    use crate::samples::generated;

    const SHAPES: [Shape; 4] = [Shape::Tree, Shape::Loops, Shape::Halls, Shape::Snake];

    #[test]
    fn every_table_agrees_with_plain_distances() {
        for (seed, shape) in (0..).zip(SHAPES) {
            let instance = Instance::new(&generated(shape, Size::new(24, 41), 9, seed));
            let mut tables = DistanceTables::new(&instance, &mut Budget::new(&Limits::default()));
            let graph = &instance.graph;
            for (agent, &goal) in instance.goals.iter().enumerate() {
                let distances = graph.distances(goal);
                assert_eq!(tables.lengths()[agent], distances[instance.starts[agent] as usize]);
                for node in graph.open_nodes() {
                    let is_nearer = |&way: &Direction| {
                        distances[graph.step(node, way) as usize] < distances[node as usize]
                    };
                    let wanted = directions(graph.exits(node)).filter(is_nearer);
                    assert!(wanted.eq(directions(tables.nearer(agent, node))));
                }
            }
        }
    }

    #[test]
    fn ways_by_landmarks_arrive_and_refining_finds_the_longest_distance() {
        let mut random = Random::new(0);
        for (threads, shape) in (1..).zip(SHAPES) {
            let instance = Instance::new(&generated(shape, Size::new(70, 90), 300, 1));
            let limits = Limits { threads, ..Limits::default() };
            let budget = &mut Budget::new(&limits);
            let mut tables = DistanceTables::with_landmarks_above(0, &instance, budget);
            assert!(tables.guides.iter().filter(|guide| guide.landmark.is_some()).count() > 150);
            let distance = |agent: usize| {
                instance.graph.distances(instance.goals[agent])[instance.starts[agent] as usize]
            };
            for agent in 0..300 {
                let path = tables.path(agent, |choices| random.below(choices));
                assert_eq!(path.last(), Some(&instance.goals[agent]));
                assert!((distance(agent)..=tables.lengths()[agent]).contains(&(path.len() as u32 - 1)));
            }
            assert!(tables.refine(usize::MAX, budget));
            let (agent, longest) = tables.farthest().unwrap();
            assert_eq!((distance(agent), Some(&longest)), (longest, tables.lengths().iter().max()));
        }
    }
}
