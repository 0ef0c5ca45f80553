//! The traffic and the history cost of every cell at every time.
//!
//! Routing is bound by the cache lines that it fetches, and a route stays on a tile for several steps. So steps
//! are stored in *slabs*, in which those of one tile lie side by side.

use crate::graph::Direction;
use crate::graph::tiles::Lanes;

/// The steps of a slab. It is odd, so that the tiles of one step spread over all sets of the cache.
const SLAB_STEPS: usize = 15;

/// About how many tiles an agent visits during a slab, over a plan in which it both travels and rests.
const TILES_PER_AGENT: usize = 3;

/// A tile and a lane.
pub(super) type Place = (usize, usize);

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

/// Where the signals of one step are stored. A step keeps its slot when others are inserted before it.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    slab: usize,
    offset: usize,
}

#[derive(Clone)]
struct Slab {
    /// Where each tile's steps begin. Tiles that nobody has visited share the blank ones at 0.
    index: Vec<u32>,
    lanes: Vec<Lanes>,
}

/// The signals of one step.
#[derive(Clone, Copy)]
pub(super) struct Snapshot<'a> {
    index: &'a [u32],
    lanes: &'a [Lanes],
}

impl<'a> Snapshot<'a> {
    #[inline(always)]
    pub fn tile(self, tile: usize) -> &'a Lanes {
        &self.lanes[self.index[tile] as usize]
    }

    #[inline(always)]
    pub fn cell(self, (tile, lane): Place) -> Signal {
        Signal(self.tile(tile).0[lane])
    }
}

#[derive(Clone)]
pub(super) struct Signals {
    slabs: Vec<Slab>,
    /// Blank slots. The next is last.
    free: Vec<Slot>,
    tiles: usize,
    agents: usize,
}

impl Signals {
    pub fn new(agents: usize, tiles: usize) -> Self {
        Self { slabs: Vec::new(), free: Vec::new(), tiles, agents }
    }

    /// About how many tiles of a slab will be visited.
    fn room(agents: usize, tiles: usize) -> usize {
        tiles.min(TILES_PER_AGENT * agents + 1)
    }

    /// About what `steps` will take.
    pub fn bytes_for(agents: usize, tiles: usize, steps: usize) -> u64 {
        let slab = size_of::<Lanes>() * SLAB_STEPS * Self::room(agents, tiles) + size_of::<u32>() * tiles;
        slab as u64 * steps.div_ceil(SLAB_STEPS) as u64
    }

    pub fn bytes(&self) -> u64 {
        self.slabs
            .iter()
            .map(|slab| (size_of_val(&slab.lanes[..]) + size_of_val(&slab.index[..])) as u64)
            .sum()
    }

    /// A blank step.
    pub fn allocate(&mut self) -> Slot {
        if self.free.is_empty() {
            let mut lanes = Vec::with_capacity(SLAB_STEPS * Self::room(self.agents, self.tiles));
            lanes.resize(SLAB_STEPS, Lanes::ZERO);
            self.free.extend((0..SLAB_STEPS).rev().map(|offset| Slot { slab: self.slabs.len(), offset }));
            self.slabs.push(Slab { index: vec![0; self.tiles], lanes });
        }
        self.free.pop().expect("a slab has slots")
    }

    pub fn release(&mut self, slot: Slot) {
        let lanes = self.slabs[slot.slab].lanes[slot.offset..].iter_mut();
        lanes.step_by(SLAB_STEPS).for_each(|lanes| *lanes = Lanes::ZERO);
        self.free.push(slot);
    }

    /// A step with the history costs of `model`, in which nobody is counted yet.
    pub fn inherit(&mut self, model: Slot) -> Slot {
        let slot = self.allocate();
        for tile in 0..self.tiles {
            let history = Lanes(self.at(model).tile(tile).0.map(|signal| signal & !Signal::TRAFFIC));
            if history != Lanes::ZERO {
                *self.tile_mut(slot, tile) = history;
            }
        }
        slot
    }

    #[inline(always)]
    pub fn at(&self, slot: Slot) -> Snapshot<'_> {
        let slab = &self.slabs[slot.slab];
        Snapshot { index: &slab.index, lanes: &slab.lanes[slot.offset..] }
    }

    #[inline(always)]
    fn tile_mut(&mut self, slot: Slot, tile: usize) -> &mut Lanes {
        let slab = &mut self.slabs[slot.slab];
        if slab.index[tile] == 0 {
            slab.admit(tile);
        }
        &mut slab.lanes[slab.index[tile] as usize + slot.offset]
    }

    #[inline(always)]
    pub fn cell_mut(&mut self, slot: Slot, (tile, lane): Place) -> &mut u16 {
        &mut self.tile_mut(slot, tile).0[lane]
    }

    /// Returns by how much the history cost could be raised.
    pub fn raise_history(&mut self, slot: Slot, place: Place, rise: u16) -> u16 {
        let signal = self.cell_mut(slot, place);
        let rise = rise.min(Signal::MAX_HISTORY - Signal(*signal).history());
        *signal += rise << Signal::HISTORY_SHIFT;
        rise
    }

    pub fn lower_history(&mut self, slot: Slot, place: Place, fall: u16) {
        *self.cell_mut(slot, place) -= fall << Signal::HISTORY_SHIFT;
    }

    /// Takes one part in `2^shift`, rounded up, off every history cost. Returns the number of tiles held.
    pub fn fade_history(&mut self, shift: u32) -> usize {
        for lanes in self.slabs.iter_mut().flat_map(|slab| &mut slab.lanes) {
            for signal in &mut lanes.0 {
                *signal -= ((Signal(*signal).history() + (1 << shift) - 1) >> shift) << Signal::HISTORY_SHIFT;
            }
        }
        self.slabs.iter().map(|slab| slab.lanes.len()).sum()
    }
}

impl Slab {
    #[cold]
    fn admit(&mut self, tile: usize) {
        let length = self.lanes.len();
        if length == self.lanes.capacity() {
            // Doubling would overshoot the memory limit.
            self.lanes.reserve_exact(SLAB_STEPS + length / 4);
        }
        self.index[tile] = length as u32;
        self.lanes.resize(length + SLAB_STEPS, Lanes::ZERO);
    }
}
