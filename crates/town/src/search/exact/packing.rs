//! Boards as keys: four bits a cell, and one key for all mirror images and rotations of a small board.

use gridwright_base::{Cell, Size};

use super::steps::Step;
use crate::board::{PaddedBoard, Spot};

pub(super) const CELLS_IN_WORD: usize = 16;

pub(super) type Key<const WORDS: usize> = [u64; WORDS];

/// A board under each of its symmetries, if it fits one word. Larger boards seldom meet their images.
#[derive(Clone, Copy)]
pub(super) struct Images<const WORDS: usize> {
    plain: Key<WORDS>,
    turned: [u64; 8],
}

impl<const WORDS: usize> Images<WORDS> {
    /// The key that stands for them all.
    #[inline]
    pub fn key(&self) -> Key<WORDS> {
        match WORDS {
            1 => [self.turned.into_iter().fold(u64::MAX, u64::min); WORDS],
            _ => self.plain,
        }
    }
}

pub(super) struct Packing<const WORDS: usize> {
    /// The spot of each place in a key.
    spots: Vec<Spot>,
    /// The place of each spot under each symmetry, the identity first.
    places: Vec<[u16; 8]>,
}

impl<const WORDS: usize> Packing<WORDS> {
    pub fn new(size: Size, board: &PaddedBoard) -> Self {
        assert!(size.area() <= WORDS * CELLS_IN_WORD);
        let mut places = vec![[0; 8]; board.levels().len()];
        for cell in size.cells() {
            places[board.spot(cell)] =
                std::array::from_fn(|turn| size.index(turned(size, cell, turn)) as u16);
        }
        Self { spots: board.spots().collect(), places }
    }

    pub fn images(&self, board: &PaddedBoard) -> Images<WORDS> {
        let mut images = Images { plain: [0; WORDS], turned: [0; 8] };
        self.spots.iter().for_each(|&spot| self.toggle(&mut images, spot, board.level(spot)));
        images
    }

    #[inline]
    pub fn key_after(&self, mut images: Images<WORDS>, step: &Step) -> Key<WORDS> {
        step.removed.iter().for_each(|&(spot, level)| self.toggle(&mut images, spot, level));
        self.toggle(&mut images, step.spot, step.outcome);
        images.key()
    }

    #[inline]
    fn toggle(&self, images: &mut Images<WORDS>, spot: Spot, level: u8) {
        let places = self.places[spot].map(usize::from);
        let bits = |place: usize| u64::from(level) << (place % CELLS_IN_WORD * 4);
        match WORDS {
            1 => images.turned = std::array::from_fn(|turn| images.turned[turn] ^ bits(places[turn])),
            _ => images.plain[places[0] / CELLS_IN_WORD] ^= bits(places[0]),
        }
    }

    pub fn unpack(&self, key: &Key<WORDS>, board: &mut PaddedBoard) {
        for (place, &spot) in self.spots.iter().enumerate() {
            board.set(spot, (key[place / CELLS_IN_WORD] >> (place % CELLS_IN_WORD * 4)) as u8 & 15);
        }
    }

    /// The spot of the board with these `images` that lies at `spot` once its key is unpacked.
    pub fn original(&self, images: &Images<WORDS>, spot: Spot) -> Spot {
        let turn =
            images.turned.iter().position(|&image| WORDS == 1 && image == images.key()[0]).unwrap_or(0);
        let lands_there = |from: &Spot| self.places[*from][turn] == self.places[spot][0];
        self.spots.iter().copied().find(lands_there).expect("a symmetry reaches every cell")
    }
}

/// Only a square can be transposed, so the eight turns of other boards repeat four.
fn turned(size: Size, cell: Cell, turn: usize) -> Cell {
    let row = if turn & 1 == 0 { cell.row } else { size.rows - 1 - cell.row };
    let column = if turn & 2 == 0 { cell.column } else { size.columns - 1 - cell.column };
    if turn & 4 != 0 && size.rows == size.columns { Cell::new(column, row) } else { Cell::new(row, column) }
}
