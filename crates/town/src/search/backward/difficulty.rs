//! How hard it is to make a level on a cell: the wait for the rare tiles that its easiest design needs.
//!
//! A tile comes from the queue, at a price of the wait for one of its level, or is made of an arm of two
//! lower tiles and a third on the cell itself. Each of those has less room than the one before, and where
//! room runs out, only a high tile will do. The recursion is memoised on which of a cell's twelve nearest
//! cells are taken. It sees all walls, but takes the cells beyond those twelve to be free of anything else,
//! so it is a guide and no proof.

use std::cell::{Cell, OnceCell, RefCell};

use hashbrown::HashMap;

use crate::board::hash::mix;
use crate::board::{EMPTY, PaddedBoard, Spot};

/// The cells within two steps of an open cell. A walled cell sees further instead.
pub(super) const NEAR: usize = 12;
/// The most levels of a design, from its top, whose merges are all set off by stars.
pub(super) const MOST_STARRED: usize = 4;
pub(super) const IMPOSSIBLE: u32 = 60_000;
const DEAREST_TILE: u32 = 2000;
/// Cells whose walls agree this many steps far share their tables.
const LIKENESS: usize = 5;
const TABLE_BYTES: u64 = 2 << NEAR;
const LOOKUPS_IN_NODE: u64 = 5;

/// Which of a site's near cells are taken, a bit each.
pub(super) type Taken = u16;

/// By what is taken: the difficulty plus 1, or 0 if it is not known yet.
type Table = Box<[Cell<u16>]>;

/// A cell, and all that stand likewise among the walls.
pub(super) struct Site {
    spot: Spot,
    /// The offsets of the near cells, the nearest first.
    near: Vec<isize>,
    /// Pairs of near cells that merge with this one, in the order that they are built.
    arms: Vec<[u8; 2]>,
    /// For each near cell, what each half of a [`Taken`] is as seen from there.
    views: Vec<OnceCell<[[Taken; 1 << (NEAR / 2)]; 2]>>,
    /// By level, then by the levels of stars.
    tables: [[OnceCell<Table>; MOST_STARRED + 1]; 10],
}

impl Site {
    /// The near cells of `spot`, which this site stands for.
    pub fn near(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        self.near.iter().map(move |&offset| spot.wrapping_add_signed(offset))
    }
}

pub(super) struct Difficulty {
    /// Every building on it is a wall.
    board: PaddedBoard,
    prices: [u32; 10],
    /// By spot, the spot that holds its site, or 0 if that is not known yet.
    holders: Vec<Cell<u32>>,
    holder_by_walls: RefCell<HashMap<u64, u32>>,
    sites: Vec<OnceCell<Box<Site>>>,
    lookups: Cell<u64>,
    bytes: Cell<u64>,
}

impl Difficulty {
    /// For a queue that holds `tiles` of each level.
    pub fn new(board: PaddedBoard, tiles: &[u32; 10]) -> Self {
        let (all, lowest) = (tiles.iter().sum::<u32>(), tiles.iter().position(|&count| count > 0));
        let prices = std::array::from_fn(|level| match tiles[level] {
            0 => IMPOSSIBLE,
            _ if Some(level) == lowest => 0,
            count => (all / count).min(DEAREST_TILE),
        });
        let spots = board.levels().len();
        Self {
            board,
            prices,
            holders: vec![Cell::new(0); spots],
            holder_by_walls: RefCell::default(),
            sites: (0..spots).map(|_| OnceCell::new()).collect(),
            lookups: Cell::new(0),
            bytes: Cell::new(0),
        }
    }

    /// The nodes of work done since the last call.
    pub fn take_nodes(&self) -> u64 {
        self.lookups.take() / LOOKUPS_IN_NODE
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.get()
    }

    /// The difficulty of `level` on the empty `spot` of `board`, with stars for its top `starred` levels.
    pub fn on_board(&self, board: &PaddedBoard, spot: Spot, level: usize, starred: usize) -> u32 {
        let site = self.site(spot);
        let taken =
            site.near(spot).zip(0..).map(|(near, bit)| Taken::from(board.level(near) != EMPTY) << bit);
        self.of(site, level, starred, taken.sum())
    }

    #[inline(always)]
    pub fn of(&self, site: &Site, level: usize, starred: usize, taken: Taken) -> u32 {
        match site.tables[level][starred].get().map(|table| table[usize::from(taken)].get()) {
            Some(known @ 1..) => u32::from(known - 1),
            _ => self.work_out(site, level, starred, taken),
        }
    }

    #[inline(never)]
    fn work_out(&self, site: &Site, level: usize, starred: usize, taken: Taken) -> u32 {
        let mut best = if starred == 0 { self.prices[level] } else { IMPOSSIBLE };
        let mut lookups = 4;
        for &[first, second] in site.arms.iter().filter(|_| level > 1) {
            let arm = 1 << first | 1 << second;
            if taken & arm != 0 || best == 0 {
                continue;
            }
            let mut sum = if starred == 0 { self.of(site, level - 1, 0, taken | arm) } else { 0 };
            for (slot, taken) in [(first, taken), (second, taken | 1 << first)] {
                lookups += 1;
                if sum < best {
                    let (there, taken) = self.seen_from(site, slot.into(), taken);
                    sum += self.of(there, level - 1, starred.saturating_sub(1), taken);
                }
            }
            best = best.min(sum);
        }
        let table = site.tables[level][starred].get_or_init(|| {
            self.bytes.update(|bytes| bytes + TABLE_BYTES);
            lookups += 200;
            vec![Cell::new(0); 1 << site.near.len()].into()
        });
        table[usize::from(taken)].set(best as u16 + 1);
        self.lookups.update(|all| all + lookups);
        best
    }

    /// The site of the near cell in `slot`, and `taken` in its terms.
    #[inline]
    fn seen_from(&self, site: &Site, slot: usize, taken: Taken) -> (&Site, Taken) {
        let spot = site.spot.wrapping_add_signed(site.near[slot]);
        let there = self.site(spot);
        let [low, high] = site.views[slot].get_or_init(|| {
            let bit_there =
                |near: Spot| there.near(spot).position(|other| other == near).map_or(0, |bit| 1 << bit);
            let bits: Vec<Taken> = site.near(site.spot).map(bit_there).collect();
            [0, NEAR / 2].map(|skipped| {
                std::array::from_fn(|half| {
                    let members = bits.iter().skip(skipped).zip(0..).filter(|&(_, bit)| half >> bit & 1 == 1);
                    members.map(|(bit, _)| bit).sum()
                })
            })
        });
        (there, low[usize::from(taken) % low.len()] | high[usize::from(taken) / low.len()])
    }

    /// The site of a `spot` that started empty.
    #[inline]
    pub fn site(&self, spot: Spot) -> &Site {
        match self.sites[self.holders[spot].get() as Spot].get() {
            Some(site) => site,
            None => self.survey(spot),
        }
    }

    #[cold]
    fn survey(&self, spot: Spot) -> &Site {
        let free_sides =
            |spot| self.board.sides(spot).into_iter().filter(|&side| self.board.level(side) == EMPTY);
        let (mut reached, mut frontier) = (vec![spot], 0..1);
        for _ in 0..LIKENESS {
            let beyond: Vec<Spot> = reached[frontier.clone()].iter().copied().flat_map(free_sides).collect();
            for side in beyond {
                if !reached.contains(&side) {
                    reached.push(side);
                }
            }
            frontier = frontier.end..reached.len();
        }
        let offsets = reached[1..].iter().map(|&other| other as isize - spot as isize);
        let walls = offsets.clone().fold(0, |hash, offset| mix(hash, offset as u64));
        let holder = *self.holder_by_walls.borrow_mut().entry(walls).or_insert(spot as u32);
        self.holders[spot].set(holder);
        self.lookups.update(|all| all + 20 * reached.len() as u64);
        self.sites[holder as Spot].get_or_init(|| {
            let slot = |cell: Spot| reached[1..].iter().position(|&other| other == cell).unwrap_or(0) as u8;
            let mut arms = Vec::new();
            for side in free_sides(spot) {
                for beyond in free_sides(side).filter(|&beyond| beyond != spot) {
                    arms.extend([[slot(beyond), slot(side)], [slot(side), slot(beyond)]]);
                }
                arms.extend(
                    free_sides(spot).filter(|&other| other != side).map(|other| [slot(side), slot(other)]),
                );
            }
            let near: Vec<isize> = offsets.take(NEAR).collect();
            Box::new(Site {
                spot,
                views: vec![OnceCell::new(); near.len()],
                near,
                arms,
                tables: Default::default(),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Cell, Grid, Size};

    use super::*;

    /// On the middle of an empty board, from a queue of nine ones for each tile of level 3.
    fn difficulty(rows: u16, columns: u16, level: usize, starred: usize) -> u32 {
        let board = PaddedBoard::new(&Grid::filled(Size::new(rows, columns), None));
        let spot = board.spot(Cell::new(rows / 2, columns / 2));
        Difficulty::new(board.clone(), &[0, 9, 0, 1, 0, 0, 0, 0, 0, 0]).on_board(&board, spot, level, starred)
    }

    #[test]
    fn rare_tiles_stand_in_for_room() {
        assert_eq!([difficulty(1, 5, 3, 0), difficulty(1, 3, 3, 0), difficulty(9, 9, 5, 0)], [0, 10, 0]);
        // On a line the second of a pair of 3s is hemmed in, and so is the one that merges them.
        assert_eq!([difficulty(1, 20, 4, 0), difficulty(1, 20, 4, 1)], [10, 0]);
        assert_eq!([difficulty(1, 20, 6, 0), difficulty(2, 2, 5, 0)], [IMPOSSIBLE; 2]);
    }
}
