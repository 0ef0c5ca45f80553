//! A value for each tile at each time, stored only where something has been written.

/// A path stays in a tile for a few steps, so a tile's rows are kept in blocks of this many times.
pub(crate) const BLOCK_STEPS: usize = 8;

pub(crate) trait Row: Copy {
    const EMPTY: Self;
}

#[derive(Clone)]
pub(crate) struct Timetable<R> {
    tile_count: usize,
    /// The block of each period and tile. Block 0 is always empty.
    index: Vec<u32>,
    blocks: Vec<[R; BLOCK_STEPS]>,
    /// Each block's place in the index.
    places: Vec<usize>,
}

impl<R: Row> Timetable<R> {
    pub fn new(tile_count: usize) -> Self {
        Self {
            tile_count,
            index: vec![0; tile_count],
            blocks: vec![[R::EMPTY; BLOCK_STEPS]],
            places: vec![0],
        }
    }

    /// Every row is empty from this time on.
    pub fn end(&self) -> usize {
        self.index.len() / self.tile_count * BLOCK_STEPS
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.index[..]) + size_of_val(&self.blocks[..])) as u64
    }

    /// Every block, by the number that [`Self::block`] gives.
    #[inline(always)]
    pub fn blocks(&self) -> &[[R; BLOCK_STEPS]] {
        &self.blocks
    }

    #[inline(always)]
    pub fn block(&self, time: usize, tile: usize) -> usize {
        self.index.get(time / BLOCK_STEPS * self.tile_count + tile).map_or(0, |&block| block as usize)
    }

    #[inline(always)]
    pub fn row(&self, time: usize, tile: usize) -> &R {
        &self.blocks[self.block(time, tile)][time % BLOCK_STEPS]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, time: usize, tile: usize) -> &mut R {
        let block = match self.block(time, tile) {
            0 => self.add_block(time / BLOCK_STEPS, tile),
            block => block,
        };
        &mut self.blocks[block][time % BLOCK_STEPS]
    }

    #[cold]
    fn add_block(&mut self, period: usize, tile: usize) -> usize {
        let (place, block) = (period * self.tile_count + tile, self.blocks.len());
        if place >= self.index.len() {
            self.index.resize((period + 1) * self.tile_count, 0);
        }
        self.index[place] = block as u32;
        self.blocks.push([R::EMPTY; BLOCK_STEPS]);
        self.places.push(place);
        block
    }

    /// Visits the stored rows of `tile` that come after `time`, with their times.
    #[inline]
    pub fn for_each_after(&self, time: usize, tile: usize, mut visit: impl FnMut(usize, &R)) {
        for first in (time / BLOCK_STEPS * BLOCK_STEPS..self.end()).step_by(BLOCK_STEPS) {
            if let block @ 1.. = self.block(first, tile) {
                (first..)
                    .zip(&self.blocks[block])
                    .filter(|row| row.0 > time)
                    .for_each(|(time, row)| visit(time, row));
            }
        }
    }

    /// Lets `update` change each stored row, given its time and tile, and say whether it is still of use.
    /// Returns how many there were.
    #[inline(always)]
    pub fn retain(&mut self, mut update: impl FnMut(usize, usize, &mut R) -> bool) -> usize {
        let count = self.blocks.len();
        for block in (1..count).rev() {
            let place = self.places[block];
            let (first, tile) = (place / self.tile_count * BLOCK_STEPS, place % self.tile_count);
            let mut is_used = false;
            for (step, row) in self.blocks[block].iter_mut().enumerate() {
                is_used |= update(first + step, tile, row);
            }
            if !is_used {
                self.blocks.swap_remove(block);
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
