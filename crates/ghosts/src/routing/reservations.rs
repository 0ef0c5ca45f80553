//! The reservation table: how many agents are on each cell at each time, and which way they have just left it.

use gridwright_base::Budget;
use gridwright_base::simd::{Lanes, Simd};

use super::space::{Path, Space, Vertex, locate};
use super::timetable::Timetable;
use crate::graph::Direction;

/// A count holds the agents on a cell in its low bits, then for each direction those who have just left it that way.
/// A field that overflows only misprices a cell: at the first time with a conflict, at most five
/// agents meet, so a plan in which none shows is legal.
pub(crate) const PRESENT: u16 = 0b1111;

const LEAVING: [u16; 5] = [1 << 4, 1 << 7, 1 << 10, 1 << 13, 0];

/// The highest bit is left out, as vectors test the others more quickly.
const TESTED: u16 = u16::MAX >> 1;

/// The field of those whom an agent that comes from `direction` meets head on.
#[inline(always)]
pub(crate) const fn oncoming(direction: Direction) -> u16 {
    (7 * LEAVING[direction]) & TESTED
}

#[derive(Clone)]
pub(crate) struct Reservations {
    pub counts: Timetable<Lanes>,
    /// For each cell, the time after which its owner is parked on it. The counts hold agents only until then, so
    /// they grow with the sum of costs, not with agents times makespan.
    parked: Vec<Lanes>,
}

impl Reservations {
    pub fn new(space: &Space) -> Self {
        Self { counts: Timetable::new(space.tile_count()), parked: vec![Lanes::BLOCKED; space.tile_count()] }
    }

    /// `None` if the budget ends, or its memory does.
    pub fn of(space: &Space, paths: &[Path], budget: &mut Budget) -> Option<Self> {
        let mut table = Self::new(space);
        for path in paths {
            table.enter(path);
            if !(budget.can_hold(table.bytes()) && budget.spend(path.len() as u64 / 4)) {
                return None;
            }
        }
        Some(table)
    }

    pub fn bytes(&self) -> u64 {
        self.counts.bytes() + size_of_val(&self.parked[..]) as u64
    }

    /// Frees the rows that nobody uses, and returns how many it looked at.
    pub fn compact(&mut self) -> usize {
        self.counts.retain(|_, _, row| row.0.iter().fold(0, |any, count| any | count) != 0)
    }

    pub fn enter(&mut self, path: &[Vertex]) {
        (1..path.len()).for_each(|time| self.count(path, time, 1));
        self.park(path, (path.len() - 1) as u16);
    }

    pub fn withdraw(&mut self, path: &[Vertex]) {
        (1..path.len()).for_each(|time| self.count(path, time, u16::MAX));
        self.park(path, u16::MAX);
    }

    /// Withdraws an agent's `old` path and enters its `new` one, without touching the steps that they share.
    pub fn replace(&mut self, old: &[Vertex], new: &[Vertex]) {
        for time in 1..old.len().max(new.len()) {
            if old.get(time - 1..=time) != new.get(time - 1..=time) {
                for (path, sign) in
                    [(old, u16::MAX), (new, 1)].into_iter().filter(|(path, _)| time < path.len())
                {
                    self.count(path, time, sign);
                }
            }
        }
        self.park(new, (new.len() - 1) as u16);
    }

    #[inline(always)]
    fn count(&mut self, path: &[Vertex], time: usize, sign: u16) {
        let (from, to) = (path[time - 1], path[time]);
        for (vertex, amount) in [(to, 1), (from, LEAVING[Space::direction(from, to)])] {
            let count = self.counts.get_mut(time, vertex);
            *count = count.wrapping_add(amount.wrapping_mul(sign));
        }
    }

    fn park(&mut self, path: &[Vertex], after: u16) {
        let (tile, lane) = locate(path[path.len() - 1]);
        self.parked[tile].0[lane] = after;
    }

    /// Whether the owner of `vertex` is parked on it at `time`.
    #[inline(always)]
    pub fn is_parked_on(&self, time: usize, vertex: Vertex) -> bool {
        let (tile, lane) = locate(vertex);
        time > self.parked[tile].0[lane].into()
    }

    /// The same for a whole tile: 1 in the lanes that are parked on.
    #[inline(always)]
    pub fn parked_lanes<S: Simd>(&self, simd: S, time: usize, tile: usize) -> S::Vector {
        simd.min(simd.subtract(simd.splat(time as u16), simd.load(&self.parked[tile])), simd.splat(1))
    }

    /// Visits the time and place of each conflict of `path`, which is entered.
    #[inline]
    pub fn for_each_conflict(&self, path: &[Vertex], visit: impl FnMut(usize, Vertex)) {
        self.for_each_meeting(path, 1, visit);
    }

    /// Whether a `path` that is not entered would meet nobody.
    pub fn is_clear(&self, path: &[Vertex]) -> bool {
        let mut is_clear = true;
        self.for_each_meeting(path, 0, |_, _| is_clear = false);
        is_clear
    }

    /// `own` is how often the path itself is counted.
    #[inline]
    fn for_each_meeting(&self, path: &[Vertex], own: u16, mut visit: impl FnMut(usize, Vertex)) {
        for (time, step) in (1..).zip(path.windows(2)) {
            let (count, back) = (self.counts.get(time, step[1]), Space::direction(step[1], step[0]));
            if count & (PRESENT | oncoming(back)) != own || self.is_parked_on(time, step[1]) {
                visit(time, step[1]);
            }
        }
        let goal = path[path.len() - 1];
        let (tile, lane) = locate(goal);
        self.counts.for_each_after(path.len() - 1, tile, |time, row| {
            if row.0[lane] & PRESENT != 0 {
                visit(time, goal);
            }
        });
    }

    /// How many conflicts an entered `path` has.
    pub fn conflicts(&self, path: &[Vertex]) -> usize {
        let mut count = 0;
        self.for_each_conflict(path, |_, _| count += 1);
        count
    }

    /// How many agents are on `vertex` at `time`, from 1.
    pub fn present(&self, time: usize, vertex: Vertex) -> u16 {
        (self.counts.get(time, vertex) & PRESENT) + u16::from(self.is_parked_on(time, vertex))
    }

    /// How many leave `vertex` in `direction` in the step that ends at `time`.
    pub fn leaving(&self, time: usize, vertex: Vertex, direction: Direction) -> u16 {
        (self.counts.get(time, vertex) & oncoming(direction)) >> LEAVING[direction].trailing_zeros()
    }
}
