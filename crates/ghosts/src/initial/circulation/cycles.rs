//! The best set of disjoint cycles for one step, by simulated annealing.
//!
//! Every such set on an open floor is a sum of turns of 2 × 2 squares, in which opposite moves along an edge
//! cancel. So adding one square's turn is the only kind of change, and no two agents ever trade places.

use gridwright_base::{Budget, Random};

use super::floor::{Floor, rectangles};
use crate::graph::{Direction, Graph, Node, STAY, directions, opposite};
use crate::params::circulation::*;

/// For each sense, a square's corners in turn: the corner's index, and the direction to the next.
const TURNS: [[(usize, Direction); 4]; 2] =
    [[(0, 2), (1, 3), (3, 1), (2, 0)], [(0, 3), (2, 2), (3, 0), (1, 1)]];

/// How many values stand for the exponential distribution.
const QUANTILES: usize = 1024;

pub(super) struct Cycles<'a> {
    graph: &'a Graph,
    random: Random,
    squares: Vec<[Node; 4]>,
    /// The rises in cost that are accepted at a temperature of 1.
    tolerances: [f32; QUANTILES],
    /// For each node, what each move from it costs, the move chosen, and where that leads.
    costs: Vec<[f32; 5]>,
    moves: Vec<u8>,
    successors: Vec<Node>,
}

impl<'a> Cycles<'a> {
    pub fn new(graph: &'a Graph, random: Random) -> Self {
        Self {
            graph,
            random,
            squares: rectangles(graph, 2, 2).collect(),
            tolerances: std::array::from_fn(|index| -((index as f32 + 0.5) / QUANTILES as f32).ln()),
            costs: vec![[0.0; 5]; graph.span()],
            moves: vec![STAY as u8; graph.span()],
            successors: vec![0; graph.span()],
        }
    }

    /// Where the agent on each node goes. It seeks the least sum of squared distances.
    pub fn choose(&mut self, floor: &Floor, sweeps: usize, budget: &mut Budget) -> Option<&[Node]> {
        let graph = self.graph;
        for node in graph.open_nodes() {
            for direction in directions(graph.moves(node)) {
                self.costs[node as usize][direction] =
                    floor.square_distance(node, graph.step(node, direction));
            }
        }
        self.moves.fill(STAY as u8);
        // A step changes an agent's cost by about twice its distance.
        let scale = (floor.mean_square_distance() as f32 + WARMTH.get()).sqrt();
        for sweep in 1..=sweeps {
            self.sweep(
                scale * HOTTEST.get() * (COLDEST.get() / HOTTEST.get()).powf(sweep as f32 / sweeps as f32),
            );
            budget.spend(1 + self.squares.len() as u64 / 2).then_some(())?;
        }
        for node in graph.open_nodes() {
            self.successors[node as usize] = graph.step(node, self.moves[node as usize].into());
        }
        Some(&self.successors)
    }

    fn sweep(&mut self, temperature: f32) {
        for square in &self.squares {
            let lot = self.random.bits() as usize;
            let turn = &TURNS[lot & 1];
            let nodes = turn.map(|(corner, _)| square[corner] as usize);
            let old = nodes.map(|node| Direction::from(self.moves[node]));
            let (mut new, mut is_legal, mut rise) = ([STAY; 4], true, 0.0);
            for index in 0..4 {
                let (onward, backward) = (turn[index].1, opposite(turn[(index + 3) % 4].1));
                let kept = if old[index] == backward { STAY } else { old[index] };
                let is_cancelled = old[(index + 1) % 4] == opposite(onward);
                is_legal &= is_cancelled | (kept == STAY);
                new[index] = if is_cancelled { kept } else { onward };
                rise += self.costs[nodes[index]][new[index]] - self.costs[nodes[index]][old[index]];
            }
            if is_legal & (rise < temperature * self.tolerances[(lot >> 1) % QUANTILES]) {
                (0..4).for_each(|index| self.moves[nodes[index]] = new[index] as u8);
            }
        }
    }
}
