//! A line as seen backwards in time: the buildings that the moves before must have made.

use super::cost_model::{Bill, CostModel};
use crate::board::{EMPTY, TOP};
use crate::{Board, Level};

const MOST_SUBGOALS: usize = 23;
/// The walls at each end of a [`Line`], so that no move looks past it.
pub(super) const MARGIN: usize = 3;

/// The buildings that a line starts with. They are never used, only kept clear of.
pub(super) struct Line {
    levels: Vec<u8>,
    /// For each place, the nearest building to its left and to its right.
    walls: Vec<[usize; 2]>,
}

impl Line {
    pub fn new(board: &Board) -> Self {
        let cells = board.values().iter().map(|cell| cell.map_or(EMPTY, Level::get));
        let levels: Vec<u8> = [TOP; MARGIN].into_iter().chain(cells).chain([TOP; MARGIN]).collect();
        let is_wall = |&place: &usize| levels[place] != EMPTY;
        let nearest = |place| [(0..place).rfind(is_wall), (place + 1..levels.len()).find(is_wall)];
        let walls = (0..levels.len()).map(|place| nearest(place).map(|wall| wall.unwrap_or(place))).collect();
        Self { levels, walls }
    }

    /// The empty places from `first` on.
    pub fn places(&self, first: usize) -> impl Iterator<Item = usize> {
        (first..self.levels.len()).filter(|&place| self.levels[place] == EMPTY)
    }
}

/// The levels around a place, which is entry [`MARGIN`].
pub(super) type View = [u8; 2 * MARGIN + 1];

/// The buildings to be accounted for, from left to right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Subgoals {
    /// Sixteen times the place, plus the level. Unused entries are 0.
    packed: [u16; MOST_SUBGOALS],
    count: u16,
}

impl Subgoals {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The place and level of each.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, u8)> + ExactSizeIterator {
        self.packed[..self.count.into()]
            .iter()
            .map(|&subgoal| (usize::from(subgoal >> 4), subgoal as u8 & 15))
    }

    /// Says whether there was room for it.
    #[inline]
    pub fn insert(&mut self, place: usize, level: u8) -> bool {
        let (subgoal, mut index) = ((place as u16) << 4 | u16::from(level), usize::from(self.count));
        if index == MOST_SUBGOALS {
            return false;
        }
        while index > 0 && self.packed[index - 1] > subgoal {
            self.packed[index] = self.packed[index - 1];
            index -= 1;
        }
        self.packed[index] = subgoal;
        self.count += 1;
        true
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.packed.copy_within(index + 1.., index);
        self.packed[MOST_SUBGOALS - 1] = 0;
        self.count -= 1;
    }

    #[inline]
    pub fn view(&self, line: &Line, centre: usize) -> View {
        let mut view: View = std::array::from_fn(|index| line.levels[centre + index - MARGIN]);
        for (place, level) in self.iter() {
            if let Some(cell) = view.get_mut((place + MARGIN).wrapping_sub(centre)) {
                *cell = level;
            }
        }
        view
    }

    /// What it would cost to make them all, the highest first. Those of one level go from left to right or from
    /// right to left, whichever is cheaper.
    #[inline]
    pub fn bill(&self, line: &Line, model: &CostModel) -> Bill {
        let (mut nearest, mut to_the_left) = (Nearest::default(), [[0; 2]; MOST_SUBGOALS]);
        for ((place, level), rooms) in self.iter().zip(&mut to_the_left) {
            *rooms = nearest.pass(place, level).map(|other| place - other.max(line.walls[place][0]) - 1);
        }
        let (mut nearest, mut costs) = (Nearest(u128::MAX), [[0.0; 2]; 10]);
        let mut bills = [[model.bill(1, 0, 0); 2]; MOST_SUBGOALS];
        for (index, (place, level)) in self.iter().enumerate().rev() {
            let left = to_the_left[index];
            let right = nearest.pass(place, level).map(|other| other.min(line.walls[place][1]) - place - 1);
            bills[index] = [model.bill(level, left[0], right[1]), model.bill(level, left[1], right[0])];
            let cost = &mut costs[usize::from(level)];
            *cost = [cost[0] + bills[index][0].cost, cost[1] + bills[index][1].cost];
        }
        self.iter().zip(&bills).fold(Bill::default(), |sum, ((_, level), orders)| {
            let cost = costs[usize::from(level)];
            sum + *orders[usize::from(cost[1] < cost[0])]
        })
    }

    /// A hash of those from level `lowest` up.
    #[inline]
    pub fn hash(&self, lowest: u8) -> u64 {
        let high = self.packed[..self.count.into()].iter().filter(|&&subgoal| subgoal as u8 & 15 >= lowest);
        high.fold(1, |hash, &subgoal| {
            (hash.rotate_left(23) ^ u64::from(subgoal)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        })
    }
}

/// During a walk along the line: for each level, twelve bits for the last place that held it or a higher one.
#[derive(Default)]
struct Nearest(u128);

impl Nearest {
    const ONE_FOR_EACH: u128 = 0x1001_0010_0100_1001_0010_0100_1001;

    /// Passes a building. Returns the last place of one as high, and of one that is higher.
    #[inline]
    fn pass(&mut self, place: usize, level: u8) -> [usize; 2] {
        let (found, up_to_level) = ((self.0 >> (12 * (level - 1))) as usize, (1 << (12 * level)) - 1);
        self.0 = self.0 & !up_to_level | (place as u128 * Self::ONE_FOR_EACH) & up_to_level;
        [found & 0xFFF, found >> 12 & 0xFFF]
    }
}

/// The buildings that a move merged: the entries of a [`View`], and their levels.
pub(super) type Merged<'a> = &'a [(usize, u8)];

/// Calls `found` for each way in which building `level` on the centre of `view` leaves `outcome` there.
#[inline]
pub(super) fn undo_merges(view: &View, level: u8, outcome: u8, mut found: impl FnMut(Merged)) {
    let mut offer = |merged: Merged| {
        let fits = |&(entry, level): &(usize, u8)| {
            view[entry] == EMPTY
                && [entry - 1, entry + 1, 2, 4].iter().all(|&side| side == MARGIN || view[side] != level)
        };
        if merged.iter().all(fits) {
            found(merged);
        }
    };
    let next = level + 1;
    match outcome.checked_sub(level) {
        Some(0) => offer(&[]),
        Some(1) => {
            offer(&[(1, level), (2, level)]);
            offer(&[(4, level), (5, level)]);
            offer(&[(2, level), (4, level)]);
        }
        Some(2) => {
            offer(&[(1, level), (2, level), (4, next), (5, next)]);
            offer(&[(1, next), (2, next), (4, level), (5, level)]);
        }
        _ => {}
    }
}

/// The level that a star builds on the centre of `view`, once `merged` is put back.
pub(super) fn star_level(mut view: View, merged: Merged) -> u8 {
    merged.iter().for_each(|&(entry, level)| view[entry] = level);
    let pairs = [(1, 2), (4, 5), (2, 4)].into_iter().filter(|&(a, b)| view[a] == view[b] && view[a] != TOP);
    pairs.map(|(entry, _)| view[entry]).fold(1, u8::max)
}
