//! What a sweep expects of a position: a bound on its future, and a guess that breaks ties.

use hashbrown::HashMap;

use super::steps::Step;
use crate::board::{EMPTY, PaddedBoard, TOP};
use crate::bound::{Counting, Tally};
use crate::{Game, Level};

const MOST_REMEMBERED: usize = 1 << 14;

/// The number of cells of each level, with the empty ones as level 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Census([u16; 10]);

impl Census {
    pub fn of(board: &PaddedBoard) -> Self {
        let mut counts = [0; 10];
        board.spots().for_each(|spot| counts[usize::from(board.level(spot))] += 1);
        Self(counts)
    }

    #[inline]
    pub fn after(mut self, step: &Step) -> Self {
        step.removed.iter().for_each(|&(_, level)| self.0[usize::from(level)] -= 1);
        self.0[usize::from(step.outcome)] += 1;
        self.0[0] = self.0[0] + step.removed.len() as u16 - 1;
        self
    }

    pub fn is_full(&self) -> bool {
        self.0[0] == 0
    }
}

/// The counting bound, remembered: many boards have the same census.
pub(super) struct BoundCache<'a> {
    counting: Counting,
    queue: &'a [Level],
    /// The tally of the queue after its first `placed` tiles.
    in_queue: [u32; 10],
    placed: usize,
    known: HashMap<(Census, u32, u32), i64>,
}

impl<'a> BoundCache<'a> {
    pub fn new(game: &'a Game) -> Self {
        let (counting, queue) = (Counting::new(game), &game.queue[..]);
        Self { counting, queue, in_queue: [0; 10], placed: queue.len(), known: HashMap::new() }
    }

    /// Adds the cost of a fresh count to `work`.
    #[inline]
    pub fn future(&mut self, census: Census, placed: usize, stars: u32, work: &mut u64) -> i64 {
        let key = (census, placed as u32, stars);
        if let Some(&future) = self.known.get(&key) {
            return future;
        }
        if self.known.len() == MOST_REMEMBERED {
            self.known.clear();
        }
        let (from, to) = (self.placed.min(placed), self.placed.max(placed));
        for level in &self.queue[from..to] {
            let count = &mut self.in_queue[level.index()];
            *count = if placed < self.placed { *count + 1 } else { *count - 1 };
        }
        self.placed = placed;
        *work += Counting::cost(stars);
        let future = self.counting.future(&Tally {
            on_board: census.0.map(u32::from),
            in_queue: self.in_queue,
            stars,
        });
        self.known.insert(key, future);
        future
    }
}

/// Higher for a board with room in one piece, with buildings beside their like or the next level and not
/// hemmed in, and with a cell where each level that has two buildings could merge.
pub(super) fn tidiness(board: &PaddedBoard) -> i32 {
    let (mut tidiness, mut seen, mut doubled, mut merging) = (0, 0_u16, 0, 0);
    for spot in board.spots() {
        let (level, sides) = (board.level(spot), board.sides(spot).map(|side| board.level(side)));
        doubled |= seen & 1 << level;
        seen |= 1 << level;
        if level == EMPTY {
            tidiness += 24;
            merging |= board.merging(spot);
        }
        tidiness -= i32::from(level) * sides.iter().filter(|&&other| other > level).count() as i32;
        for &other in &sides[2..] {
            tidiness += match (level.min(other), level.max(other)) {
                (EMPTY, EMPTY) => 2,
                (EMPTY, _) | (_, TOP..) => 0,
                (low, high) if low == high => 2 * i32::from(low),
                (low, high) if low + 1 == high => 3 * i32::from(low),
                _ => 0,
            };
        }
    }
    tidiness - 12 * (1..9).filter(|level| (doubled & !merging) >> level & 1 == 1).sum::<i32>()
}
