//! How hard it is to make a level on a cell: the wait for the rare tiles that its easiest design needs.
//!
//! A tile comes from the queue, at a price of the wait for one of its level, or is made of an arm of two
//! lower tiles and a third on the cell itself. Each of those has less room than the one before, and where
//! room runs out, only a high tile will do. The recursion is memoised on which of a cell's twelve nearest
//! cells are taken. It sees all walls, but takes the cells beyond those twelve to be free of anything else,
//! so it is a guide and no proof. A star that is spent below the top, for want of room, adds the tiles that
//! it would have saved there.

use std::cell::{Cell, OnceCell, RefCell};

use hashbrown::HashMap;

use super::shares::{Need, Shares};
use crate::board::hash::mix;
use crate::board::{EMPTY, PaddedBoard, Spot, TOP, mass};

/// The cells within two steps of an open cell. A walled cell sees further instead.
pub const NEAR: usize = 12;
/// With slots below this level, a fitting would have too little choice.
const LOWEST_SLOT_LEVEL: u8 = 3;
pub const IMPOSSIBLE: u32 = 60_000;
const DEAREST_TILE: u32 = 2000;
/// Cells whose walls agree this many steps far share their tables.
const LIKENESS: usize = 5;
const TABLE_BYTES: u64 = 2 << NEAR;
const LOOKUPS_IN_NODE: u64 = 5;

/// Which of a site's near cells are taken, a bit each.
pub type Taken = u16;

/// By what is taken: the difficulty plus 1, or 0 if it is not known yet.
type Table = Box<[Cell<u16>]>;

/// A cell, and all that stand likewise among the walls.
pub struct Site {
    spot: Spot,
    /// The offsets of the near cells, the nearest first.
    near: Vec<isize>,
    /// Pairs of near cells that merge with this one, in the order that they are built.
    arms: Vec<[u8; 2]>,
    /// For each near cell, what each half of a [`Taken`] is as seen from there.
    views: Vec<OnceCell<[[Taken; 1 << (NEAR / 2)]; 2]>>,
    /// By level, then by the variety of a need.
    tables: [[OnceCell<Table>; Need::VARIETIES]; 10],
}

impl Site {
    /// The near cells of `spot`, which this site stands for.
    pub fn near(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        self.near.iter().map(move |&offset| spot.wrapping_add_signed(offset))
    }
}

pub struct Difficulty {
    /// Only its walls count.
    board: PaddedBoard,
    /// The queue's highest level, where designs end, and about how many tiles one of that level takes.
    pub slot_level: u8,
    pub tiles_a_slot: f64,
    pub shares: Shares,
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
        let is_given = |level: &u8| tiles[usize::from(*level)] > 0;
        let (all, lowest) = (f64::from(tiles.iter().sum::<u32>()), (1..=TOP).find(is_given));
        let slot_level = (LOWEST_SLOT_LEVEL..=TOP).rfind(is_given).unwrap_or(LOWEST_SLOT_LEVEL);
        let total_mass: i64 = (1..=TOP).map(|level| i64::from(tiles[usize::from(level)]) * mass(level)).sum();
        let tiles_a_slot = mass(slot_level) as f64 * all / total_mass.max(1) as f64;
        let prices = std::array::from_fn(|level| match tiles[level] {
            0 => IMPOSSIBLE,
            _ if Some(level as u8) == lowest => 0,
            count => {
                // A short wait is filled by other work on the same slot.
                let wait = all / f64::from(count);
                ((wait * wait / (wait + tiles_a_slot / 2.0)).ceil() as u32).min(DEAREST_TILE)
            }
        });
        let spots = board.levels().len();
        Self {
            board,
            slot_level,
            tiles_a_slot,
            shares: Shares::new(slot_level),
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

    /// The difficulty of taking `level` from the queue, where there is no room to make it.
    pub fn price(&self, level: u8) -> u32 {
        self.prices[usize::from(level)]
    }

    /// The difficulty of a design that has `slots` where it could have had `fewest`.
    #[inline]
    pub fn of_more_slots(&self, slots: u32, fewest: u32) -> u32 {
        (f64::from(slots - fewest) * self.tiles_a_slot) as u32
    }

    /// The difficulty of `need` on the empty `spot` of `board`.
    pub fn on_board(&self, board: &PaddedBoard, spot: Spot, need: Need) -> u32 {
        let site = self.site(spot);
        let taken =
            site.near(spot).zip(0..).map(|(near, bit)| Taken::from(board.level(near) != EMPTY) << bit);
        self.of(site, need, taken.sum())
    }

    #[inline(always)]
    pub fn of(&self, site: &Site, need: Need, taken: Taken) -> u32 {
        let table = site.tables[usize::from(need.level)][need.variety()].get();
        match table.map(|table| table[usize::from(taken)].get()) {
            Some(known @ 1..) => u32::from(known - 1),
            _ => self.work_out(site, need, taken),
        }
    }

    #[inline(never)]
    fn work_out(&self, site: &Site, need: Need, taken: Taken) -> u32 {
        let (mut best, mut lookups) = (self.price(need.level), 4);
        let shares = self.shares.of(need);
        for share in shares {
            let least = self.of_more_slots(share.slots, shares[0].slots);
            for &[first, second] in &site.arms {
                let arm = 1 << first | 1 << second;
                if least >= best {
                    break;
                } else if taken & arm != 0 {
                    continue;
                }
                let mut sum = least + share.centre.map_or(0, |centre| self.of(site, centre, taken | arm));
                for (slot, taken, part) in [(second, taken | 1 << first, 1), (first, taken, 0)] {
                    lookups += 1;
                    if sum < best {
                        let (there, taken) = self.seen_from(site, slot.into(), taken);
                        sum += self.of(there, share.arm[part], taken);
                    }
                }
                best = best.min(sum);
            }
        }
        let table = site.tables[usize::from(need.level)][need.variety()].get_or_init(|| {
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

    /// The site of a `spot` that is no wall.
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
            |spot| self.board.sides(spot).into_iter().filter(|&side| self.board.level(side) < TOP);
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
    fn difficulty(rows: u16, columns: u16, level: u8, stars: u8) -> u32 {
        let board = PaddedBoard::new(&Grid::filled(Size::new(rows, columns), None));
        let (spot, need) = (board.spot(Cell::new(rows / 2, columns / 2)), Need::standing(level, stars));
        Difficulty::new(board.clone(), &[0, 9, 0, 1, 0, 0, 0, 0, 0, 0]).on_board(&board, spot, need)
    }

    #[test]
    fn rare_tiles_and_stars_stand_in_for_room() {
        assert_eq!([difficulty(1, 5, 3, 0), difficulty(1, 3, 3, 0), difficulty(9, 9, 5, 0)], [0, 8, 0]);
        // On a line the second of a pair of 3s is hemmed in, and so is the one that merges them.
        assert_eq!([difficulty(1, 20, 4, 0), difficulty(1, 20, 4, 1)], [16, 8]);
        assert_eq!([difficulty(1, 20, 6, 1), difficulty(2, 2, 5, 0)], [IMPOSSIBLE; 2]);
        assert!(difficulty(1, 20, 6, 2) < IMPOSSIBLE);
    }
}
