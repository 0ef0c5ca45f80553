//! The weights, as whole numbers, so that every machine computes the same value.

use std::sync::LazyLock;

use super::features::Features;
use super::geometry::SLOTS;
use super::row::{Row, UNITS};

/// Levels 1 to 8 each have a network. Level 9 is a wall. Number 0 is the trouble that does not depend on
/// the board, which only training needs.
pub const ANCHORS: usize = 9;

/// What stands for 1 in a unit's input, in its gain, and in the output.
pub const INPUT_ONE: i32 = 1 << 10;
pub const GAIN_ONE: i32 = 1 << 15;
pub const TROUBLE_ONE: i32 = INPUT_ONE * INPUT_ONE;

#[derive(Clone)]
pub struct Network {
    /// Indexed by [`Self::sight`] and [`Self::feature`].
    pub rows: Vec<Row>,
}

static SHIPPED: LazyLock<Network> = LazyLock::new(|| {
    Network::from_bytes(include_bytes!("weights.bin")).expect("`cargo xtask train` wrote it for this shape")
});

impl Network {
    const SIGHTS: usize = 9 * 8 * SLOTS;
    pub const ROWS: usize = Self::SIGHTS + Features::KINDS * ANCHORS * 2;

    pub fn shipped() -> &'static Self {
        &SHIPPED
    }

    /// The row that a building of level `anchor` adds when it sees `seen` in `slot`. Walls are seen as level 9.
    #[inline(always)]
    pub fn sight(anchor: u8, slot: usize, seen: u8) -> usize {
        (usize::from(seen) * 8 + usize::from(anchor) - 9) * SLOTS + slot
    }

    /// The row that a feature adds to an anchor's inputs. The row after it is added to its gains.
    #[inline(always)]
    pub fn feature(kind: usize, anchor: usize) -> usize {
        Self::SIGHTS + (kind * ANCHORS + anchor) * 2
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let row = |bytes: &[u8]| {
            let (pairs, _) = bytes.as_chunks();
            Row::new(std::array::from_fn(|unit| i16::from_le_bytes(pairs[unit])))
        };
        let fits = bytes.len() == Self::ROWS * UNITS * 2;
        fits.then(|| Self { rows: bytes.chunks(UNITS * 2).map(row).collect() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.rows
            .iter()
            .flat_map(|row| (0..UNITS).map(|unit| row.unit(unit)))
            .flat_map(i16::to_le_bytes)
            .collect()
    }
}
