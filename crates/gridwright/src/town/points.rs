//! Point tables.

use std::str::FromStr;

use gridwright_town::{self as inner, MAX_POINTS};

use crate::Error;

/// What a building of each level earns. A bomb costs half, rounded down.
///
/// It parses from `contest`, `geometric`, or nine numbers with commas between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points {
    pub(crate) inner: inner::Points,
}

impl Points {
    /// The default: 4, 20, 100, 500, 1,500, 5,000, 20,000, 100,000 and 500,000.
    pub const CONTEST: Self = Self { inner: inner::Points::CONTEST };
    /// 4 for level 1, and five times as much for each level above.
    pub const GEOMETRIC: Self = Self { inner: inner::Points::GEOMETRIC };

    /// A table for levels 1 to 9, each worth at most a thousand million.
    pub fn new(table: [u32; 9]) -> Result<Self, Error> {
        let inner = inner::Points::custom(table);
        inner
            .map(|inner| Self { inner })
            .ok_or_else(|| Error::argument(format!("a level's points are above the limit of {MAX_POINTS}")))
    }

    /// The points of levels 1 to 9.
    pub fn table(self) -> [u32; 9] {
        self.inner.table()
    }
}

impl std::fmt::Display for Points {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.table().map(|points| points.to_string()).join(","))
    }
}

impl FromStr for Points {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "contest" => Ok(Self::CONTEST),
            "geometric" => Ok(Self::GEOMETRIC),
            _ => {
                let numbers: Option<Vec<u64>> =
                    text.split(',').map(|number| number.trim().parse().ok()).collect();
                let table: [u64; 9] =
                    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
                        Error::argument(
                            "points are `contest`, `geometric`, or nine whole numbers with commas between",
                        )
                    })?;
                Self::new(table.map(|points| points.try_into().unwrap_or(u32::MAX)))
            }
        }
    }
}
