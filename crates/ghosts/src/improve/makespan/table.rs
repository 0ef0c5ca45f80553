//! Every agent's path, and the traffic and history costs at each time.

use gridwright_base::Budget;

use super::signals::{Signal, Signals, Slot, Snapshot};
use crate::graph::tiles::Tiles;
use crate::graph::{Direction, Node, STAY, Timeline};

/// Who is where at one time.
#[derive(Clone)]
pub(super) struct Layer {
    pub nodes: Vec<Node>,
    slot: Slot,
    /// What the signals have no bits for: an entry for each further agent that left a cell the same way, or
    /// that stands on one whose count is full.
    surplus: Vec<Surplus>,
}

/// A node, and the direction of leaving it or [`STAY`].
type Surplus = u64;

fn surplus(node: Node, direction: Direction) -> Surplus {
    u64::from(node) << 3 | direction as u64
}

impl Layer {
    /// Says whether there was such an entry.
    fn remove_surplus(&mut self, entry: Surplus) -> bool {
        let index = self.surplus.iter().position(|&held| held == entry);
        index.map(|index| self.surplus.swap_remove(index)).is_some()
    }
}

#[derive(Clone)]
pub(super) struct Table<'a> {
    pub tiles: &'a Tiles<'a>,
    /// One for each time from 0 to the horizon. Nobody is counted in the first, where no conflict can be.
    pub layers: Vec<Layer>,
    signals: Signals,
}

impl<'a> Table<'a> {
    /// A table of the paths of `timeline`, which counts only the agents that are `placed`.
    pub fn new(
        tiles: &'a Tiles<'a>,
        timeline: impl IntoIterator<Item = Vec<Node>>,
        placed: impl Fn(usize) -> bool,
        budget: &mut Budget,
    ) -> Option<Self> {
        let mut timeline = timeline.into_iter().peekable();
        let signals = Signals::new(timeline.peek()?.len(), tiles.count());
        let mut table = Self { tiles, layers: Vec::new(), signals };
        for (time, nodes) in timeline.enumerate() {
            budget.spend(1 + (nodes.len() / 2 + tiles.count() / 16) as u64).then_some(())?;
            table.layers.push(Layer { nodes, slot: table.signals.allocate(), surplus: Vec::new() });
            if time > 0 {
                table.count_layer(time, &placed);
            }
        }
        Some(table)
    }

    /// About what a new table will take.
    pub fn bytes_for(agents: usize, tiles: usize, horizon: usize) -> u64 {
        Self::layer_bytes(agents) * (horizon as u64 + 1) + Signals::bytes_for(agents, tiles, horizon + 1)
    }

    pub fn bytes(&self) -> u64 {
        Self::layer_bytes(self.layers[0].nodes.len()) * self.layers.len() as u64 + self.signals.bytes()
    }

    fn layer_bytes(agents: usize) -> u64 {
        (size_of::<Layer>() + size_of::<Node>() * agents) as u64
    }

    pub fn horizon(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn timeline(&self) -> Timeline {
        self.layers.iter().map(|layer| layer.nodes.clone()).collect()
    }

    #[inline]
    pub fn signals_at(&self, time: usize) -> Snapshot<'_> {
        self.signals.at(self.layers[time].slot)
    }

    #[inline]
    pub fn signal(&self, time: usize, node: Node) -> Signal {
        self.signals_at(time).cell(self.tiles.locate(node))
    }

    /// Returns by how much the history cost could be raised.
    pub fn raise_history(&mut self, time: usize, node: Node, rise: u16) -> u16 {
        self.signals.raise_history(self.layers[time].slot, self.tiles.locate(node), rise)
    }

    pub fn lower_history(&mut self, time: usize, node: Node, fall: u16) {
        self.signals.lower_history(self.layers[time].slot, self.tiles.locate(node), fall);
    }

    /// Takes one part in `2^shift` off every history cost. Returns the number of tiles held.
    pub fn fade_history(&mut self, shift: u32) -> usize {
        self.signals.fade_history(shift)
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
        self.count(0, path);
        self.write_path(agent, path);
    }

    /// Takes back what [`Self::enter`] counted.
    pub fn withdraw(&mut self, path: &[Node]) {
        let mut place = self.tiles.locate(path[0]);
        for (layer, step) in self.layers[1..].iter_mut().zip(path.windows(2)) {
            let (left, direction) = (place, self.tiles.graph.direction(step[0], step[1]));
            if direction != STAY {
                place = self.tiles.locate(step[1]);
            }
            let signal = self.signals.cell_mut(layer.slot, place);
            let agents = Signal(*signal).agents();
            if agents < Signal::MAX_AGENTS || !layer.remove_surplus(surplus(step[1], STAY)) {
                *signal -= 1 << Signal::AGENTS_SHIFT;
            }
            // Another agent can have made the same move only if it has arrived too.
            if direction != STAY && (agents == 1 || !layer.remove_surplus(surplus(step[0], direction))) {
                *self.signals.cell_mut(layer.slot, left) &= !(1 << direction);
            }
        }
    }

    fn count_layer(&mut self, time: usize, placed: impl Fn(usize) -> bool) {
        for agent in (0..self.layers[time].nodes.len()).filter(|&agent| placed(agent)) {
            self.count(time - 1, &[self.layers[time - 1].nodes[agent], self.layers[time].nodes[agent]]);
        }
    }

    #[inline]
    fn count(&mut self, time: usize, path: &[Node]) {
        let mut place = self.tiles.locate(path[0]);
        for (layer, step) in self.layers[time + 1..].iter_mut().zip(path.windows(2)) {
            let direction = self.tiles.graph.direction(step[0], step[1]);
            if direction != STAY {
                let signal = self.signals.cell_mut(layer.slot, place);
                if Signal(*signal).has_oncoming(direction) {
                    layer.surplus.push(surplus(step[0], direction));
                }
                *signal |= 1 << direction;
                place = self.tiles.locate(step[1]);
            }
            let signal = self.signals.cell_mut(layer.slot, place);
            if Signal(*signal).agents() == Signal::MAX_AGENTS {
                layer.surplus.push(surplus(step[1], STAY));
            } else {
                *signal += 1 << Signal::AGENTS_SHIFT;
            }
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

    /// Whether a `path` that is not entered would meet no other.
    pub fn is_clear(&self, path: &[Node]) -> bool {
        (1..path.len()).all(|time| {
            let signal = self.signal(time, path[time]);
            signal.agents() == 0
                && !signal.has_oncoming(self.tiles.graph.direction(path[time], path[time - 1]))
        })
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
        let Layer { nodes, slot, .. } = &self.layers[time];
        let layer = Layer { nodes: nodes.clone(), slot: self.signals.inherit(*slot), surplus: Vec::new() };
        self.layers.insert(time + 1, layer);
        self.count_layer(time + 1, placed);
    }

    /// Drops the steps after `horizon`.
    pub fn truncate(&mut self, horizon: usize) {
        self.layers.drain(horizon + 1..).rev().for_each(|layer| self.signals.release(layer.slot));
    }
}
