//! A value for each tile at each time, stored only where something has been written.

use gridwright_base::simd::{Lanes, Simd};

use super::space::{Vertex, locate};

/// A path stays in a tile for a few steps, so a tile's rows are kept in blocks of this many times.
pub(crate) const BLOCK_STEPS: usize = 8;

/// Blocks are allocated so many at a time. One growing vector would need twice its size while it moves.
const PAGE_BLOCKS: usize = 64;

pub(crate) trait Row: Copy {
    const EMPTY: Self;
}

impl Row for Lanes {
    const EMPTY: Self = Self::ZERO;
}

#[derive(Clone)]
pub(crate) struct Timetable<R> {
    tile_count: usize,
    /// The block of each period and tile. Block 0 is always empty.
    index: Vec<u32>,
    pages: Vec<Box<[[R; BLOCK_STEPS]; PAGE_BLOCKS]>>,
    /// Each block's place in the index.
    places: Vec<usize>,
}

impl<R: Row> Timetable<R> {
    pub fn new(tile_count: usize) -> Self {
        Self { tile_count, index: vec![0; tile_count], pages: vec![Self::page()], places: vec![0] }
    }

    fn page() -> Box<[[R; BLOCK_STEPS]; PAGE_BLOCKS]> {
        vec![[R::EMPTY; BLOCK_STEPS]; PAGE_BLOCKS].try_into().ok().expect("the lengths agree")
    }

    /// Every row is empty from this time on.
    pub fn end(&self) -> usize {
        self.index.len() / self.tile_count * BLOCK_STEPS
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<u32>() * self.index.capacity() + self.pages.len() * size_of_val(&*self.pages[0])) as u64
    }

    /// The rows of the block whose number [`Self::block`] gave.
    #[inline(always)]
    pub fn rows(&self, block: usize) -> &[R; BLOCK_STEPS] {
        &self.pages[block / PAGE_BLOCKS][block % PAGE_BLOCKS]
    }

    #[inline(always)]
    fn rows_mut(&mut self, block: usize) -> &mut [R; BLOCK_STEPS] {
        &mut self.pages[block / PAGE_BLOCKS][block % PAGE_BLOCKS]
    }

    #[inline(always)]
    pub fn block(&self, time: usize, tile: usize) -> usize {
        self.index.get(time / BLOCK_STEPS * self.tile_count + tile).map_or(0, |&block| block as usize)
    }

    #[inline(always)]
    pub fn row(&self, time: usize, tile: usize) -> &R {
        &self.rows(self.block(time, tile))[time % BLOCK_STEPS]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, time: usize, tile: usize) -> &mut R {
        let block = match self.block(time, tile) {
            0 => self.add_block(time / BLOCK_STEPS, tile),
            block => block,
        };
        &mut self.rows_mut(block)[time % BLOCK_STEPS]
    }

    #[cold]
    fn add_block(&mut self, period: usize, tile: usize) -> usize {
        let (place, block) = (period * self.tile_count + tile, self.places.len());
        if place >= self.index.len() {
            self.index.resize((period + 1) * self.tile_count, 0);
        }
        self.index[place] = block as u32;
        if block == self.pages.len() * PAGE_BLOCKS {
            self.pages.push(Self::page());
        }
        *self.rows_mut(block) = [R::EMPTY; BLOCK_STEPS];
        self.places.push(place);
        block
    }

    /// Visits the stored rows of `tile` that come after `time`, with their times.
    #[inline]
    pub fn for_each_after(&self, time: usize, tile: usize, mut visit: impl FnMut(usize, &R)) {
        for first in (time / BLOCK_STEPS * BLOCK_STEPS..self.end()).step_by(BLOCK_STEPS) {
            if let block @ 1.. = self.block(first, tile) {
                (first..)
                    .zip(self.rows(block))
                    .filter(|row| row.0 > time)
                    .for_each(|(time, row)| visit(time, row));
            }
        }
    }

    /// A time, not before `time`, after which every row of the tile of `vertex` is empty.
    pub fn last_used(&self, time: usize, vertex: Vertex) -> usize {
        let is_used = |period: &usize| self.block(period * BLOCK_STEPS, locate(vertex).0) != 0;
        let last = (time / BLOCK_STEPS..self.end() / BLOCK_STEPS).rfind(is_used);
        last.map_or(time, |period| (period + 1) * BLOCK_STEPS - 1)
    }

    /// Lets `update` change each stored row, given its time and tile, and say whether it is still of use.
    /// Returns how many there were.
    #[inline(always)]
    pub fn retain(&mut self, mut update: impl FnMut(usize, usize, &mut R) -> bool) -> usize {
        let count = self.places.len();
        for block in (1..count).rev() {
            let place = self.places[block];
            let (first, tile) = (place / self.tile_count * BLOCK_STEPS, place % self.tile_count);
            let mut is_used = false;
            for (step, row) in self.rows_mut(block).iter_mut().enumerate() {
                is_used |= update(first + step, tile, row);
            }
            if !is_used {
                *self.rows_mut(block) = *self.rows(self.places.len() - 1);
                self.places.swap_remove(block);
                self.index[place] = 0;
                if let Some(&moved) = self.places.get(block) {
                    self.index[moved] = block as u32;
                }
            }
        }
        count * BLOCK_STEPS
    }
}

impl Timetable<Lanes> {
    /// As [`Self::block`]. So many of its `rows`, round `time`, are fetched into the cache.
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, time: usize, tile: usize, rows: usize) -> u32 {
        let block = self.block(time, tile);
        if block != 0 {
            self.rows(block)[time / rows * rows % BLOCK_STEPS..][..rows]
                .iter()
                .for_each(|row| simd.prefetch(row));
        }
        block as u32
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, block: u32, time: usize) -> S::Vector {
        simd.load(&self.rows(block as usize)[time % BLOCK_STEPS])
    }

    #[inline(always)]
    pub fn get(&self, time: usize, vertex: Vertex) -> u16 {
        let (tile, lane) = locate(vertex);
        self.row(time, tile).0[lane]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, time: usize, vertex: Vertex) -> &mut u16 {
        let (tile, lane) = locate(vertex);
        &mut self.row_mut(time, tile).0[lane]
    }
}
