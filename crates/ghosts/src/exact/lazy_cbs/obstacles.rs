//! The terrain of one agent in a conflict-based search: its bans are walls, and the other agents are best avoided.

use super::ban::Ban;
use crate::graph::tiles::Lanes;
use crate::graph::{Direction, STAY};
use crate::routing::simd::Simd;
use crate::routing::space::{Path, Space, Vertex, WALL, locate};
use crate::routing::sweep::{OUT_OF_REACH, Terrain};
use crate::routing::timetable::{BLOCK_STEPS, Row, Timetable};

/// A cell's flags have a bit for each way of arriving that is banned. Above those they count the agents on it, and
/// those who have just left it in each direction. A count that overflows only misguides.
const BANNED: u16 = 0b1_1111;
const PRESENT: u16 = 1 << 5;
const LEAVING: [u16; 5] = [1 << 8, 1 << 10, 1 << 12, 1 << 14, 0];

impl Row for Lanes {
    const EMPTY: Self = Self::ZERO;
}

pub(super) struct Obstacles {
    flags: Timetable<Lanes>,
    /// For each cell, the time after which its owner is parked on it.
    parked: Vec<Lanes>,
    banned: Vec<(usize, Vertex)>,
    /// What meeting another agent costs.
    pub conflict: u16,
}

impl Obstacles {
    pub fn of(space: &Space, paths: &[Path]) -> Self {
        let tiles = space.tile_count();
        let mut obstacles = Self {
            flags: Timetable::new(tiles),
            parked: vec![Lanes::BLOCKED; tiles],
            banned: Vec::new(),
            conflict: 0,
        };
        paths.iter().for_each(|path| obstacles.enter(path));
        obstacles
    }

    pub fn bytes(&self) -> u64 {
        self.flags.bytes()
    }

    pub fn enter(&mut self, path: &[Vertex]) {
        self.count(path, 1, (path.len() - 1) as u16);
    }

    pub fn withdraw(&mut self, path: &[Vertex]) {
        self.count(path, u16::MAX, u16::MAX);
    }

    #[inline(always)]
    fn flags_mut(&mut self, time: usize, vertex: Vertex) -> &mut u16 {
        let (tile, lane) = locate(vertex);
        &mut self.flags.row_mut(time, tile).0[lane]
    }

    fn count(&mut self, path: &[Vertex], sign: u16, parked_after: u16) {
        for (time, step) in (1..).zip(path.windows(2)) {
            for (vertex, amount) in
                [(step[1], PRESENT), (step[0], LEAVING[Space::direction(step[0], step[1])])]
            {
                let flags = self.flags_mut(time, vertex);
                *flags = flags.wrapping_add(amount.wrapping_mul(sign));
            }
        }
        let (tile, lane) = locate(path[path.len() - 1]);
        self.parked[tile].0[lane] = parked_after;
    }

    /// Enforces `ban` at those of its times that are among `times`, until [`Self::lift_bans`].
    pub fn impose(&mut self, ban: Ban, times: std::ops::RangeInclusive<usize>) {
        let bits = if ban.from == WALL { BANNED } else { 1 << Space::direction(ban.vertex, ban.from) };
        for time in (ban.first as usize).max(*times.start())..=(ban.last as usize).min(*times.end()) {
            *self.flags_mut(time, ban.vertex) |= bits;
            self.banned.push((time, ban.vertex));
        }
    }

    /// Returns how many places and times were banned.
    pub fn lift_bans(&mut self) -> usize {
        let count = self.banned.len();
        while let Some((time, vertex)) = self.banned.pop() {
            *self.flags_mut(time, vertex) &= !BANNED;
        }
        count
    }

    #[inline(always)]
    fn price(&self, flags: u16, is_parked_on: bool, from: Direction) -> u16 {
        let conflicts = u16::from(flags & (7 * PRESENT) != 0)
            + u16::from(flags & (3 * LEAVING[from]) != 0)
            + u16::from(is_parked_on);
        if flags >> from & 1 == 1 { OUT_OF_REACH } else { conflicts * self.conflict }
    }
}

impl Terrain for Obstacles {
    #[inline(always)]
    fn block<S: Simd>(&self, _: S, time: usize, tile: usize) -> u32 {
        self.flags.block(time, tile) as u32
    }

    #[inline(always)]
    fn relaxation<S: Simd>(&self, simd: S, time: usize) -> impl Fn(usize, u32, [S::Vector; 5]) -> S::Vector {
        let (blocks, parked, conflict) = (self.flags.blocks(), &self.parked[..], simd.splat(self.conflict));
        #[inline(always)]
        move |tile, block, before| {
            let (flags, wall) =
                (simd.load(&blocks[block as usize][time % BLOCK_STEPS]), simd.splat(OUT_OF_REACH));
            let mut least = simd.add_where(before[STAY], wall, flags, 1 << STAY);
            for direction in 0..STAY {
                let cost = simd.add_where(before[direction], conflict, flags, 3 * LEAVING[direction]);
                least = simd.min(least, simd.add_where(cost, wall, flags, 1 << direction));
            }
            let parked_for = simd.subtract(simd.splat(time as u16), simd.load(&parked[tile]));
            simd.add_where(
                simd.add_where(least, conflict, flags, 7 * PRESENT),
                conflict,
                parked_for,
                u16::MAX,
            )
        }
    }

    #[inline(always)]
    fn costs(&self, time: usize, to: Vertex) -> [u16; 5] {
        let (tile, lane) = locate(to);
        let (flags, is_parked_on) =
            (self.flags.row(time, tile).0[lane], time > self.parked[tile].0[lane].into());
        std::array::from_fn(|from| self.price(flags, is_parked_on, from))
    }

    fn for_each_stay(&self, goal: Vertex, time: usize, mut visit: impl FnMut(usize, u16)) {
        let (tile, lane) = locate(goal);
        self.flags.for_each_after(time, tile, |time, row| visit(time, self.price(row.0[lane], false, STAY)));
    }
}
