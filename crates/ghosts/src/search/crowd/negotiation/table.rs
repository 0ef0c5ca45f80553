//! Every agent's path, and the traffic and history costs at each time.

use gridwright_base::Budget;

use super::layer::{Layer, Signal};
use crate::graph::tiles::Tiles;
use crate::graph::{Node, STAY, Timeline};

#[derive(Clone)]
pub(super) struct Table<'a> {
    pub tiles: &'a Tiles<'a>,
    /// One for each time from 0 to the horizon. Nobody is counted in the first, where no conflict can be.
    pub layers: Vec<Layer>,
}

impl<'a> Table<'a> {
    /// A table of the paths of `timeline`, which counts only the agents that are `placed`.
    pub fn new(
        tiles: &'a Tiles<'a>,
        timeline: impl IntoIterator<Item = Vec<Node>>,
        placed: impl Fn(usize) -> bool,
        budget: &mut Budget,
    ) -> Option<Self> {
        let mut table = Self { tiles, layers: Vec::new() };
        for (time, nodes) in timeline.into_iter().enumerate() {
            budget.spend(1 + (nodes.len() / 2 + tiles.count() / 16) as u64).then_some(())?;
            table.layers.push(Layer::new(nodes, tiles.count()));
            if time > 0 {
                table.count_layer(time, &placed);
            }
        }
        Some(table)
    }

    pub fn bytes(&self) -> u64 {
        self.layers.iter().map(|layer| layer.bytes() as u64).sum()
    }

    pub fn horizon(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn timeline(&self) -> Timeline {
        self.layers.iter().map(|layer| layer.nodes.clone()).collect()
    }

    #[inline]
    pub fn signal(&self, time: usize, node: Node) -> Signal {
        self.layers[time].signal(self.tiles.locate(node))
    }

    pub fn read_path(&self, agent: usize, path: &mut Vec<Node>) {
        path.clear();
        path.extend(self.layers.iter().map(|layer| layer.nodes[agent]));
    }

    /// Notes a path without counting it.
    pub fn write_path(&mut self, agent: usize, path: &[Node]) {
        for (layer, &node) in self.layers.iter_mut().zip(path) {
            layer.nodes[agent] = node;
        }
    }

    /// Notes and counts a path, which begins at time 0.
    pub fn enter(&mut self, agent: usize, path: &[Node]) {
        self.count(0, path, 1);
        self.write_path(agent, path);
    }

    /// Takes back what [`Self::enter`] counted.
    pub fn withdraw(&mut self, path: &[Node]) {
        self.count(0, path, -1);
    }

    fn count_layer(&mut self, time: usize, placed: impl Fn(usize) -> bool) {
        for agent in (0..self.layers[time].nodes.len()).filter(|&agent| placed(agent)) {
            self.count(time - 1, &[self.layers[time - 1].nodes[agent], self.layers[time].nodes[agent]], 1);
        }
    }

    #[inline]
    fn count(&mut self, time: usize, path: &[Node], change: i16) {
        let mut place = self.tiles.locate(path[0]);
        for (layer, step) in self.layers[time + 1..].iter_mut().zip(path.windows(2)) {
            let direction = self.tiles.graph.direction(step[0], step[1]);
            if direction != STAY {
                layer.count_departure(place, direction, change);
                place = self.tiles.locate(step[1]);
            }
            layer.count_presence(place, change);
        }
    }

    /// Appends the times at which an entered `path` meets another.
    pub fn find_conflicts(&self, path: &[Node], times: &mut Vec<usize>) {
        for time in 1..path.len() {
            let signal = self.signal(time, path[time]);
            if (signal.agents() != 1)
                | signal.has_oncoming(self.tiles.graph.direction(path[time], path[time - 1]))
            {
                times.push(time);
            }
        }
    }

    /// Calls `meet` with each agent that conflicts with `agent` at `time`.
    pub fn rivals(&self, agent: usize, time: usize, mut meet: impl FnMut(usize)) {
        const CHUNK: usize = 32;
        let (before, after) = (&self.layers[time - 1].nodes, &self.layers[time].nodes);
        let (from, to) = (before[agent], after[agent]);
        for (chunk, nodes) in after.chunks(CHUNK).enumerate() {
            // A test without branches is vectorised, and clears nearly every chunk.
            if nodes.iter().fold(false, |any, &node| any | (node == to) | (node == from)) {
                for (other, &node) in (chunk * CHUNK..).zip(nodes) {
                    if other != agent && (node == to || node == from && before[other] == to) {
                        meet(other);
                    }
                }
            }
        }
    }

    /// Inserts a step after `time` in which everybody waits. It inherits the history costs of `time`.
    pub fn pause(&mut self, time: usize, placed: impl Fn(usize) -> bool) {
        self.layers.insert(time + 1, self.layers[time].emptied());
        self.count_layer(time + 1, placed);
    }
}
