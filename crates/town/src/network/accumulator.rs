//! A board laid out for evaluation, which values each move from it without playing it.
//!
//! The accumulator keeps every building's unit inputs. Loading the next board updates only those near the cells
//! that differ, and a move's value needs only the buildings that can see it.

use gridwright_base::Vectors;
use gridwright_base::simd::{Kernel, Portable, Simd};

use super::context::Context;
use super::geometry::{CENTRE, Geometry, SIDE, mirror, slots_of};
use super::row::{Row, Units};
use super::weights::Network;
use crate::board::merge::{Building, Spot, TOP};

/// What a move does to the board.
pub struct Change<'a> {
    pub spot: Spot,
    /// The level built and the level that it merges into. Both are 0 for a bomb.
    pub built: u8,
    pub top: u8,
    /// The buildings that vanish.
    pub cleared: &'a [Building],
    /// The trouble of the board afterwards.
    pub trouble: i64,
}

pub struct Accumulator<'a> {
    geometry: &'a Geometry,
    rows: &'a [Row],
    tier: Vectors,
    context: Context,
    board: Vec<u8>,
    /// For each spot, the slots of its window that hold a building below level 9, and those that hold a wall.
    buildings: Vec<u64>,
    walls: Vec<u64>,
    /// For each building below level 9, its units' inputs and its share of the trouble.
    inputs: Vec<Row>,
    shares: Vec<i32>,
    trouble: i64,
    /// For each spot and level, a mask of walls and where in `wall_sums` its rows are already added up.
    known_walls: Vec<(u64, usize)>,
    wall_sums: Vec<Row>,
    empty: Vec<Spot>,
    anchors: Vec<Spot>,
    cleared: Vec<Building>,
    /// Marks the buildings that the present move has already revalued.
    stamps: Vec<u64>,
    stamp: u64,
    work: u64,
}

impl<'a> Accumulator<'a> {
    pub fn new(geometry: &'a Geometry, network: &'a Network, tier: Vectors) -> Self {
        let length = geometry.blank().len();
        Self {
            geometry,
            rows: &network.rows,
            tier,
            context: Context::ZERO,
            board: geometry.blank().to_vec(),
            buildings: vec![0; length],
            walls: geometry.outside().to_vec(),
            inputs: vec![Row::ZERO; length],
            shares: vec![0; length],
            trouble: 0,
            known_walls: vec![(0, 0); length * 8],
            wall_sums: vec![Row::ZERO],
            empty: Vec::new(),
            anchors: Vec::new(),
            cleared: Vec::new(),
            stamps: vec![0; length],
            stamp: 0,
            work: 0,
        }
    }

    /// Takes effect with the next [`Self::load`].
    pub fn set_context(&mut self, context: &Context) {
        for &spot in &self.anchors {
            let (level, inputs) = (usize::from(self.board[spot]), self.inputs[spot].load(Portable));
            self.inputs[spot] =
                inputs.minus(&self.context.shifts[level]).plus(&context.shifts[level]).store();
        }
        self.context.clone_from(context);
    }

    /// Lays out `board` and returns its trouble.
    pub fn load(&mut self, board: &[u8]) -> i64 {
        self.tier.dispatch(Load(self, board));
        self.trouble
    }

    /// Each building below level 9, with its units' inputs and the masks of the buildings and walls it sees.
    pub fn anchors(&self) -> impl Iterator<Item = (Spot, &Row, u64, u64)> {
        self.anchors.iter().map(|&spot| (spot, &self.inputs[spot], self.buildings[spot], self.walls[spot]))
    }

    /// How many rows have been added up since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Values building `level` on each empty cell.
    pub fn puts(&mut self, level: u8, visit: impl FnMut(&Change)) {
        self.tier.dispatch(Builds(self, |_: &[u8], _| Some(level), visit));
    }

    /// Values each star that merges `least` or a higher level. With `least` 0, it values every star.
    pub fn stars(&mut self, least: u8, visit: impl FnMut(&Change)) {
        let (geometry, lone) = (self.geometry, (least == 0).then_some(1));
        let level = |board: &[u8], spot| geometry.star_level(board, spot, least.max(1)).or(lone);
        self.tier.dispatch(Builds(self, level, visit));
    }

    /// Values a bomb on each building.
    pub fn bombs(&mut self, visit: impl FnMut(&Change)) {
        self.tier.dispatch(Bombs(self, visit));
    }

    #[inline(always)]
    fn build(&mut self, simd: impl Simd, spot: Spot, built: u8) -> Change<'_> {
        if built < TOP && !self.geometry.merges(&self.board, spot, built) {
            let trouble = self.value_beside(simd, spot, built);
            return Change { spot, built, top: built, cleared: &[], trouble };
        }
        let top = self.geometry.build(&mut self.board, spot, built, &mut self.cleared);
        self.board[spot] = 0;
        let trouble = self.revalue(simd, spot, top);
        Change { spot, built, top, cleared: &self.cleared, trouble }
    }

    /// The trouble after the commonest move: a new building that merges with nothing.
    #[inline(always)]
    fn value_beside(&mut self, simd: impl Simd, spot: Spot, level: u8) -> i64 {
        let mut own = self.bare_inputs(simd, spot, level);
        let (mut sum, mut before) = (simd.no_sums(), 0i32);
        for slot in slots_of(self.buildings[spot]) {
            let other = self.geometry.at(spot, slot);
            let other_level = self.board[other];
            own = own.plus(&self.rows[Network::sight(level, slot, other_level)]);
            let sight = &self.rows[Network::sight(other_level, mirror(slot), level)];
            let inputs = self.inputs[other].load(simd).plus(sight);
            sum = inputs.activate(sum, &self.context.gains[usize::from(other_level)]);
            before = before.wrapping_add(self.shares[other]);
        }
        self.work += 8 + 2 * u64::from(self.buildings[spot].count_ones());
        let after = simd.total(own.activate(sum, &self.context.gains[usize::from(level)]));
        self.trouble + i64::from(after.wrapping_sub(before))
    }

    /// The trouble with `level`, or nothing, on `spot`, and without the buildings in `cleared`.
    /// Those come in already taken off `board`, and are put back.
    #[inline(always)]
    fn revalue(&mut self, simd: impl Simd, spot: Spot, level: u8) -> i64 {
        let (mut sum, mut before) = (simd.no_sums(), 0i32);
        self.stamp += 1;
        for changed in self.cleared.iter().map(|gone| gone.spot).chain([spot]) {
            for slot in slots_of(self.buildings[changed]) {
                let other = self.geometry.at(changed, slot);
                let other_level = self.board[other];
                if std::mem::replace(&mut self.stamps[other], self.stamp) == self.stamp || other_level == 0 {
                    continue;
                }
                let sight = |seen, level| {
                    &self.rows[Network::sight(other_level, self.geometry.slot(other, seen), level)]
                };
                let mut inputs = self.inputs[other].load(simd);
                for gone in &self.cleared {
                    inputs = inputs.minus(sight(gone.spot, gone.level));
                }
                if level > 0 {
                    inputs = inputs.plus(sight(spot, level));
                }
                sum = inputs.activate(sum, &self.context.gains[usize::from(other_level)]);
                before = before.wrapping_add(self.shares[other]);
                self.work += 4 + self.cleared.len() as u64;
            }
        }
        if (1..TOP).contains(&level) {
            let own = self.fresh_inputs(simd, spot, level);
            sum = own.activate(sum, &self.context.gains[usize::from(level)]);
        }
        for gone in &self.cleared {
            self.board[gone.spot] = gone.level;
            before = before.wrapping_add(self.shares[gone.spot]);
        }
        self.work += 24;
        self.trouble + i64::from(simd.total(sum).wrapping_sub(before))
    }

    /// The inputs of `level` on `spot` from the context and the walls alone.
    #[inline(always)]
    fn bare_inputs<S: Simd>(&mut self, simd: S, spot: Spot, level: u8) -> Units<S> {
        let known = &mut self.known_walls[spot * 8 + usize::from(level - 1)];
        if known.0 != self.walls[spot] {
            let mut sum = Row::ZERO.load(simd);
            for slot in slots_of(self.walls[spot]) {
                sum = sum.plus(&self.rows[Network::sight(level, slot, TOP)]);
            }
            if known.1 == 0 {
                known.1 = self.wall_sums.len();
                self.wall_sums.push(Row::ZERO);
            }
            known.0 = self.walls[spot];
            self.wall_sums[known.1] = sum.store();
            self.work += u64::from(known.0.count_ones());
        }
        self.wall_sums[known.1].load(simd).plus(&self.context.shifts[usize::from(level)])
    }

    #[inline(always)]
    fn fresh_inputs<S: Simd>(&mut self, simd: S, spot: Spot, level: u8) -> Units<S> {
        let mut inputs = self.bare_inputs(simd, spot, level);
        for slot in slots_of(self.buildings[spot]) {
            let seen = self.board[self.geometry.at(spot, slot)];
            // A cleared cell selects the row of zeros, which is cheaper than a branch.
            let slot = if seen == 0 { CENTRE } else { slot };
            inputs = inputs.plus(&self.rows[Network::sight(level, slot, seen.max(1))]);
        }
        inputs
    }

    #[inline(always)]
    fn replace(&mut self, simd: impl Simd, spot: Spot, new: u8) {
        let old = std::mem::replace(&mut self.board[spot], new);
        for slot in slots_of(self.buildings[spot]) {
            let other = self.geometry.at(spot, slot);
            let sight = |seen| &self.rows[Network::sight(self.board[other], mirror(slot), seen)];
            let mut inputs = self.inputs[other].load(simd);
            if old > 0 {
                inputs = inputs.minus(sight(old));
            }
            if new > 0 {
                inputs = inputs.plus(sight(new));
            }
            self.inputs[other] = inputs.store();
        }
        self.work += 12 + 2 * u64::from(self.buildings[spot].count_ones());
        let is_anchor = |level| (1..TOP).contains(&level);
        if is_anchor(old) != is_anchor(new) {
            toggle(self.geometry, &mut self.buildings, spot);
        }
        if old == TOP || new == TOP {
            toggle(self.geometry, &mut self.walls, spot);
        }
        if is_anchor(new) {
            let inputs = self.fresh_inputs(simd, spot, new);
            self.inputs[spot] = inputs.store();
        } else {
            self.shares[spot] = 0;
        }
    }

    #[inline(always)]
    fn list_spots(&mut self) {
        let spots = self.geometry.spots();
        self.empty.resize(spots.len(), 0);
        self.anchors.resize(spots.len(), 0);
        let (mut empty, mut anchors) = (0, 0);
        for &spot in spots {
            (self.empty[empty], self.anchors[anchors]) = (spot, spot);
            empty += usize::from(self.board[spot] == 0);
            anchors += usize::from((1..TOP).contains(&self.board[spot]));
        }
        self.empty.truncate(empty);
        self.anchors.truncate(anchors);
        self.work += (spots.len() / 2 + 2 * anchors) as u64;
    }
}

struct Load<'a, 'g>(&'a mut Accumulator<'g>, &'a [u8]);

impl Kernel for Load<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self(this, board) = self;
        for (word, &bytes) in board.as_chunks::<8>().0.iter().enumerate() {
            let mut differing =
                u64::from_le_bytes(bytes) ^ u64::from_le_bytes(this.board.as_chunks().0[word]);
            while differing != 0 {
                let byte = differing.trailing_zeros() as usize / 8;
                differing &= !(0xFF << (8 * byte));
                this.replace(simd, 8 * word + byte, bytes[byte]);
            }
        }
        this.list_spots();
        this.trouble = 0;
        for &spot in &this.anchors {
            let gains = &this.context.gains[usize::from(this.board[spot])];
            this.shares[spot] = simd.total(this.inputs[spot].load(simd).activate(simd.no_sums(), gains));
            this.trouble += i64::from(this.shares[spot]);
        }
    }
}

/// Visits the move on each empty cell for which the first closure gives a level.
struct Builds<'a, 'g, Level, Visit>(&'a mut Accumulator<'g>, Level, Visit);

impl<Level: Fn(&[u8], Spot) -> Option<u8>, Visit: FnMut(&Change)> Kernel for Builds<'_, '_, Level, Visit> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self(this, level, mut visit) = self;
        for index in 0..this.empty.len() {
            if let Some(level) = level(&this.board, this.empty[index]) {
                visit(&this.build(simd, this.empty[index], level));
            }
        }
    }
}

struct Bombs<'a, 'g, Visit>(&'a mut Accumulator<'g>, Visit);

impl<Visit: FnMut(&Change)> Kernel for Bombs<'_, '_, Visit> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self(this, mut visit) = self;
        for &spot in this.geometry.spots() {
            if this.board[spot] > 0 {
                this.cleared.clear();
                this.cleared.push(Building { spot, level: std::mem::take(&mut this.board[spot]) });
                let trouble = this.revalue(simd, spot, 0);
                visit(&Change { spot, built: 0, top: 0, cleared: &this.cleared, trouble });
            }
        }
    }
}

/// For each slot, the bit in which the cell there sees the centre. Rows are padded to a whole vector.
const MIRRORED: [[u64; 8]; SIDE] = {
    let mut bits = [[0; 8]; SIDE];
    let mut slot = 0;
    while slot < SIDE * SIDE {
        bits[slot / SIDE][slot % SIDE] = ((slot != CENTRE) as u64) << (2 * CENTRE - slot);
        slot += 1;
    }
    bits
};

/// Flips `spot` in the mask of every cell that sees it.
#[inline(always)]
fn toggle(geometry: &Geometry, masks: &mut [u64], spot: Spot) {
    for (row, bits) in MIRRORED.iter().enumerate() {
        let first = geometry.at(spot, row * SIDE);
        for (mask, bit) in masks[first..first + 8].iter_mut().zip(bits) {
            *mask ^= bit;
        }
    }
}
