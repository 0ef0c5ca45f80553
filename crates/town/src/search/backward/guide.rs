//! The [`Difficulty`] of the buildings on a bitboard, which may hold only a part of the board.

use gridwright_base::{Cell, Size};

use super::quota::Quota;
use super::scale::scaled;
use crate::board::{BitLayout, Bits, EMPTY, PaddedBoard};
use crate::search::design::difficulty::{Difficulty, Site, Taken};
use crate::search::design::shares::Need;
use crate::search::params::backward as params;

/// Below this level every cell is much alike.
const LOWEST_GUIDED: usize = 3;
/// The most levels of a design, from its top, whose merges are all set off by stars.
const MOST_STARRED: usize = 3;

/// Where a descent's board lies on the one that `difficulty` knows.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub difficulty: &'a Difficulty,
    pub board: &'a PaddedBoard,
    pub corner: Cell,
}

struct GuidedCell<'a, B> {
    site: &'a Site,
    near: B,
    /// Its near cells that the descent cannot use.
    closed: Taken,
    /// By the index of a cell of `near`, its bit in a [`Taken`].
    slots: Vec<u8>,
}

pub(super) struct Guide<'a, B> {
    pub difficulty: &'a Difficulty,
    cells: Vec<Option<GuidedCell<'a, B>>>,
    weight: i64,
    most: i64,
}

impl<'a, B: Bits> Guide<'a, B> {
    /// For a board of `size`, of which the descent may use `floor`.
    pub fn new(Surroundings { difficulty, board, corner }: Surroundings<'a>, size: Size, floor: B) -> Self {
        let layout = BitLayout::new(size);
        let guide = |index: u32| {
            let Cell { row, column } = layout.cell(index);
            let spot = board.spot(Cell::new(corner.row + row, corner.column + column));
            let site = difficulty.site(spot);
            let mut guided = GuidedCell { site, near: B::NONE, closed: 0, slots: vec![0; layout.bits] };
            for (near, slot) in site.near(spot).zip(0..) {
                let outer = board.cell(near);
                let cell =
                    Cell::new(outer.row.wrapping_sub(corner.row), outer.column.wrapping_sub(corner.column));
                let bit = if size.contains(cell) { layout.bit::<B>(cell) & floor } else { B::NONE };
                if bit.any() && board.level(near) == EMPTY {
                    guided.near = guided.near | bit;
                    guided.slots[bit.lowest() as usize] = slot;
                } else {
                    guided.closed |= 1 << slot;
                }
            }
            guided
        };
        let cells = (0..layout.bits as u32)
            .map(|index| (floor & B::only(index)).any().then(|| guide(index)))
            .collect();
        let (weight, most) = (scaled(params::DIFFICULTY.get()), scaled(params::IMPOSSIBLE.get()));
        Self { difficulty, cells, weight, most }
    }

    /// The cost of `buildings`, all of one level, when `open` holds the cells of no higher one. The first to
    /// be split has the others in its way.
    #[inline(always)]
    pub fn of_level(&self, level: usize, buildings: B, open: B, quota: &Quota) -> i64 {
        if level < LOWEST_GUIDED || !buildings.any() {
            return 0;
        }
        let lower = (self.difficulty.slot_level.into()..level).rev().take(MOST_STARRED);
        let need =
            Need::standing(level as u8, (1 << lower.take_while(|&lower| quota.stars[lower] > 0).count()) - 1);
        let (mut sum, mut lead) = (0, i64::MAX);
        for building in buildings.each() {
            let Some(cell) = &self.cells[building.lowest() as usize] else { continue };
            let bits = |cells: B| {
                (cells & cell.near).each().map(|near| 1 << cell.slots[near.lowest() as usize]).sum::<Taken>()
            };
            let cost = |taken| i64::from(self.difficulty.of(cell.site, need, taken)) * self.weight;
            let (higher, alike) = (cell.closed | bits(!open), bits(buildings));
            let alone = cost(higher).min(self.most);
            sum += alone;
            lead = lead.min(if alike == 0 { 0 } else { cost(higher | alike).min(self.most) - alone });
        }
        sum + lead
    }
}
