//! Levels of buildings, and what each is worth.

use std::fmt;
use std::num::NonZeroU8;
use std::str::FromStr;

/// A building's level, from 1 to 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(NonZeroU8);

impl Level {
    pub const LOWEST: Self = Self::new(1).unwrap();
    /// The level that never merges.
    pub const TOP: Self = Self::new(9).unwrap();

    #[inline]
    pub const fn new(number: u8) -> Option<Self> {
        match NonZeroU8::new(number) {
            Some(level) if number <= 9 => Some(Self(level)),
            _ => None,
        }
    }

    #[inline]
    pub const fn get(self) -> u8 {
        self.0.get()
    }

    /// The level as an index into a table of ten, whose entry 0 is for an empty cell.
    #[inline]
    pub const fn index(self) -> usize {
        self.get() as usize
    }

    /// What three of this level merge into.
    #[inline]
    pub const fn next(self) -> Option<Self> {
        Self::new(self.get() + 1)
    }

    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (1..=9).filter_map(Self::new)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The most that a level may be worth. It keeps any score within an `i64`.
pub const MAX_POINTS: u32 = 1_000_000_000;

/// What a building of each level earns. The points need not rise with the level.
///
/// It parses from `contest`, `geometric`, or nine numbers with commas between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Points([u32; 9]);

impl Points {
    pub const CONTEST: Self = Self([4, 20, 100, 500, 1_500, 5_000, 20_000, 100_000, 500_000]);
    pub const GEOMETRIC: Self = Self([4, 20, 100, 500, 2_500, 12_500, 62_500, 312_500, 1_562_500]);

    /// A table for levels 1 to 9.
    pub fn new(table: [u32; 9]) -> Result<Self, InvalidPoints> {
        if table.iter().any(|&points| points > MAX_POINTS) {
            return Err(InvalidPoints::TooMany);
        }
        Ok(Self(table))
    }

    pub fn table(self) -> [u32; 9] {
        self.0
    }

    #[inline]
    pub fn of(&self, level: Level) -> i64 {
        i64::from(self.0[level.index() - 1])
    }

    /// What bombing a building costs: half its points, rounded down.
    #[inline]
    pub fn bomb_cost(&self, level: Level) -> i64 {
        self.of(level) / 2
    }
}

impl Default for Points {
    fn default() -> Self {
        Self::CONTEST
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPoints {
    #[error("a level's points are above the limit of {MAX_POINTS}")]
    TooMany,
    #[error("points are `contest`, `geometric`, or nine whole numbers with commas between")]
    Unreadable,
}

impl fmt::Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.map(|points| points.to_string()).join(","))
    }
}

impl FromStr for Points {
    type Err = InvalidPoints;

    fn from_str(text: &str) -> Result<Self, InvalidPoints> {
        match text {
            "contest" => Ok(Self::CONTEST),
            "geometric" => Ok(Self::GEOMETRIC),
            _ => {
                let numbers: Option<Vec<u64>> =
                    text.split(',').map(|number| number.trim().parse().ok()).collect();
                let table: [u64; 9] =
                    numbers.and_then(|it| it.try_into().ok()).ok_or(InvalidPoints::Unreadable)?;
                Self::new(table.map(|points| points.try_into().unwrap_or(u32::MAX)))
            }
        }
    }
}
