//! Who is where at one time, and the history cost that each cell has earned by its conflicts at that time.

use crate::graph::tiles::Lanes;
use crate::graph::{Direction, Node};

/// What a router needs to know of a cell at a time. From the top: 9 bits of history cost, 3 that count the agents on
/// it as far as they can, and a bit for each direction in which some agent has just left it.
#[derive(Clone, Copy)]
pub(super) struct Signal(pub u16);

impl Signal {
    pub const HISTORY_SHIFT: u32 = 7;
    pub const AGENTS_SHIFT: u32 = 4;
    pub const MAX_AGENTS: u16 = 7;
    const MAX_HISTORY: u16 = u16::MAX >> Self::HISTORY_SHIFT;
    const TRAFFIC: u16 = (1 << Self::HISTORY_SHIFT) - 1;

    #[inline(always)]
    pub fn history(self) -> u16 {
        self.0 >> Self::HISTORY_SHIFT
    }

    #[inline(always)]
    pub fn agents(self) -> u16 {
        self.0 >> Self::AGENTS_SHIFT & Self::MAX_AGENTS
    }

    /// Whether an agent that arrives from the neighbour in `direction` would trade places with another.
    #[inline(always)]
    pub fn has_oncoming(self, direction: Direction) -> bool {
        self.0 & 1 << direction & 15 != 0
    }
}

/// The exact counts behind a [`Signal`] are kept apart, since routing is bound by the bytes that it reads.
/// A tally has 3 bits for each direction of leaving, and above those 4 for the agents on the cell. A count
/// that overflows spills into the next until the agents leave again, which only misjudges paths for a while.
const TALLY_BITS: usize = 3;
const TALLY_OF_AGENTS: usize = 4 * TALLY_BITS;

#[derive(Clone)]
pub(super) struct Layer {
    pub nodes: Vec<Node>,
    /// Each tile's place in `signals` and `tallies`. Tiles that nobody has visited share place 0.
    index: Vec<u32>,
    signals: Vec<Lanes>,
    tallies: Vec<Lanes>,
}

impl Layer {
    /// A layer in which nobody is counted yet. A crowd will visit most tiles, so it gets them all, in order.
    pub fn new(nodes: Vec<Node>, tiles: usize) -> Self {
        let is_crowd = nodes.len() >= tiles;
        let index = if is_crowd { (0..tiles as u32).collect() } else { vec![0; tiles] };
        let [signals, tallies] = [(); 2].map(|()| {
            let mut slots = Vec::with_capacity(Self::room(nodes.len(), tiles));
            slots.resize(if is_crowd { tiles } else { 1 }, Lanes::ZERO);
            slots
        });
        Self { nodes, index, signals, tallies }
    }

    fn room(agents: usize, tiles: usize) -> usize {
        tiles.min(agents + agents / 4 + 1)
    }

    /// What a new layer takes.
    pub fn bytes_for(agents: usize, tiles: usize) -> usize {
        size_of::<Self>() + 2 * size_of::<Lanes>() * Self::room(agents, tiles) + 4 * (tiles + agents)
    }

    pub fn bytes(&self) -> usize {
        2 * size_of::<Lanes>() * self.signals.capacity() + 4 * (self.index.len() + self.nodes.len())
    }

    #[inline]
    pub fn signals(&self, tile: usize) -> &Lanes {
        &self.signals[self.index[tile] as usize]
    }

    #[inline]
    pub fn signal(&self, (tile, lane): (usize, usize)) -> Signal {
        Signal(self.signals(tile).0[lane])
    }

    /// A cell's signal and tally.
    #[inline]
    fn cell_mut(&mut self, (tile, lane): (usize, usize)) -> (&mut u16, &mut u16) {
        if self.index[tile] == 0 {
            self.index[tile] = self.signals.len() as u32;
            self.signals.push(Lanes::ZERO);
            self.tallies.push(Lanes::ZERO);
        }
        let slot = self.index[tile] as usize;
        (&mut self.signals[slot].0[lane], &mut self.tallies[slot].0[lane])
    }

    /// Counts one agent more or, with a `change` of -1, fewer on a cell.
    #[inline]
    pub fn count_presence(&mut self, place: (usize, usize), change: i16) {
        let (signal, tally) = self.cell_mut(place);
        *tally = tally.wrapping_add_signed(change << TALLY_OF_AGENTS);
        let agents = (*tally >> TALLY_OF_AGENTS).min(Signal::MAX_AGENTS);
        *signal = *signal & !(Signal::MAX_AGENTS << Signal::AGENTS_SHIFT) | agents << Signal::AGENTS_SHIFT;
    }

    #[inline]
    pub fn count_departure(&mut self, place: (usize, usize), direction: Direction, change: i16) {
        let (signal, tally) = self.cell_mut(place);
        *tally = tally.wrapping_add_signed(change << (TALLY_BITS * direction));
        let count = |direction: Direction| *tally >> (TALLY_BITS * direction) & ((1 << TALLY_BITS) - 1);
        let ways = (0..4).fold(0, |ways, direction| ways | u16::from(count(direction) != 0) << direction);
        let agents = (*tally >> TALLY_OF_AGENTS).min(Signal::MAX_AGENTS);
        *signal = *signal & !Signal::TRAFFIC | agents << Signal::AGENTS_SHIFT | ways;
    }

    /// A copy with the same history costs, in which nobody is counted yet.
    pub fn emptied(&self) -> Self {
        let mut layer = self.clone();
        layer.tallies.fill(Lanes::ZERO);
        layer
            .signals
            .iter_mut()
            .flat_map(|lanes| &mut lanes.0)
            .for_each(|signal| *signal &= !Signal::TRAFFIC);
        layer
    }

    /// Returns by how much the history cost could be raised.
    pub fn raise_history(&mut self, place: (usize, usize), rise: u16) -> u16 {
        let signal = self.cell_mut(place).0;
        let rise = rise.min(Signal::MAX_HISTORY - Signal(*signal).history());
        *signal += rise << Signal::HISTORY_SHIFT;
        rise
    }

    pub fn lower_history(&mut self, place: (usize, usize), fall: u16) {
        *self.cell_mut(place).0 -= fall << Signal::HISTORY_SHIFT;
    }

    /// Takes one part in `2^shift`, rounded up, off every history cost. Returns the number of tiles held.
    pub fn fade_history(&mut self, shift: u32) -> usize {
        for lanes in &mut self.signals {
            for signal in &mut lanes.0 {
                *signal -= ((Signal(*signal).history() + (1 << shift) - 1) >> shift) << Signal::HISTORY_SHIFT;
            }
        }
        self.signals.len()
    }
}
