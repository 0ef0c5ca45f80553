//! The cells that an episode plays on: the empty ones nearest to its goals, as the bits of one word.

use gridwright_base::Cell;

use super::agenda::Goal;
use crate::board::{EMPTY, PaddedBoard, Spot, TOP};
use crate::search::arrival::{Arrival, SiteIndex, Taken};

/// A set of a plot's cells.
pub type Cells = u64;
pub const MOST_CELLS: usize = Cells::BITS as usize;

/// The indices of the members of `cells`.
#[inline(always)]
pub fn each(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(cell)
    })
}

/// Cells that could be built on together, and all that they touch.
#[derive(Clone, Copy)]
pub struct Patch {
    pub cells: Cells,
    pub beside: Cells,
}

pub struct PlotCell {
    pub cell: Cell,
    pub spot: Spot,
    pub sides: Cells,
    /// The pairs of cells that merge with this one.
    pub arms: Vec<Patch>,
    /// Each side, alone or with a cell beyond it. A merge of four or five has one of these beside its arm.
    pub spurs: Vec<Patch>,
    /// If it is a goal's, the goals that merge nearby and so must be made later.
    pub followers: Cells,
    pub site: SiteIndex,
    pub near: Cells,
    /// Its near cells outside the plot.
    closed: Taken,
    /// For each of `near`, its bit in a [`Taken`].
    bits: [u8; MOST_CELLS],
}

impl PlotCell {
    /// `cells` in the terms of the arrival cost.
    #[inline]
    pub fn taken(&self, cells: Cells) -> Taken {
        each(cells & self.near).fold(self.closed, |taken, cell| taken | 1 << self.bits[cell])
    }
}

pub struct Plot {
    pub cells: Vec<PlotCell>,
    pub all: Cells,
    /// Those on which the episode may leave buildings.
    pub spare: Cells,
    /// The share of those that it should make do with.
    pub spare_share: f64,
    /// By level, the cells beside a building that stands outside the plot,
    pub beside_standing: [Cells; 10],
    /// and those where one more would merge with such buildings.
    pub merging_standing: [Cells; 10],
}

impl Plot {
    /// Its first cells are the `goals`, which are empty on `board`.
    pub fn around(goals: &[Goal], board: &PaddedBoard, arrival: &mut Arrival) -> Self {
        let mut spots = Vec::from_iter(goals.iter().map(|goal| goal.spot));
        // A room of its own is as good as the goals' for what they have no use for.
        let mut others = Vec::from_iter(board.spots().filter(|&spot| board.level(spot) == EMPTY));
        others.sort_by_cached_key(|&spot| board.cell(spot).distance(board.cell(spots[0])));
        let mut others = others.into_iter();
        for next in 0..MOST_CELLS {
            if next == spots.len() {
                let Some(other) = others.find(|other| !spots.contains(other)) else { break };
                spots.push(other);
            }
            for side in board.sides(spots[next]) {
                if board.level(side) == EMPTY && spots.len() < MOST_CELLS && !spots.contains(&side) {
                    spots.push(side);
                }
            }
        }
        let index = |spot: Spot| spots.iter().position(|&other| other == spot);
        let sides: Vec<Cells> = spots
            .iter()
            .map(|&spot| board.sides(spot).into_iter().filter_map(index).map(|cell| 1 << cell).sum())
            .collect();
        let patch =
            |cells: Cells| Patch { cells, beside: each(cells).fold(0, |all, cell| all | sides[cell]) };
        let (mut beside_standing, mut merging_standing) = ([0; 10], [0; 10]);
        let mut cells = Vec::new();
        for (cell, &spot) in spots.iter().enumerate() {
            for level in board
                .sides(spot)
                .map(|side| board.level(side))
                .into_iter()
                .filter(|level| (1..TOP).contains(level))
            {
                beside_standing[usize::from(level)] |= 1 << cell;
                merging_standing[usize::from(level)] |= Cells::from(board.merging(spot) >> level & 1) << cell;
            }
            let (mut arms, mut spurs) = (Vec::new(), Vec::new());
            for side in each(sides[cell]) {
                let straight = each(sides[side] & !(1 << cell)).map(|beyond| patch(1 << side | 1 << beyond));
                spurs.push(patch(1 << side));
                arms.extend(straight.inspect(|&arm| spurs.push(arm)));
                arms.extend(
                    each(sides[cell])
                        .filter(|&other| other > side)
                        .map(|other| patch(1 << side | 1 << other)),
                );
            }
            let (mut near, mut closed, mut bits) = (0, 0, [0; MOST_CELLS]);
            for (spot, bit) in arrival.near(spot).zip(0..) {
                match index(spot) {
                    Some(cell) => (near, bits[cell]) = (near | 1 << cell, bit),
                    None => closed |= 1 << bit,
                }
            }
            let follows = |&later: &usize| {
                goals[later].merges() && board.cell(goals[later].spot).distance(board.cell(spot)) <= 2
            };
            cells.push(PlotCell {
                cell: board.cell(spot),
                spot,
                sides: sides[cell],
                arms,
                spurs,
                followers: (cell + 1..goals.len()).filter(follows).map(|later| 1 << later).sum(),
                site: arrival.site(spot),
                near,
                closed,
                bits,
            });
        }
        Self {
            spare: 0,
            spare_share: 1.0,
            all: Cells::MAX >> (MOST_CELLS - cells.len()),
            cells,
            beside_standing,
            merging_standing,
        }
    }

    /// Whether one more building of `level` on `cell` would merge, if the plot holds `alike`.
    #[inline]
    pub fn merges(&self, cell: usize, level: usize, alike: Cells) -> bool {
        let sides = self.cells[cell].sides & alike;
        if sides == 0 {
            return self.merging_standing[level] >> cell & 1 == 1;
        }
        let beyond = self.cells[sides.trailing_zeros() as usize].sides & alike;
        level < TOP.into()
            && (!sides.is_power_of_two()
                || beyond != 0
                || self.beside_standing[level] & (sides | 1 << cell) != 0)
    }
}
