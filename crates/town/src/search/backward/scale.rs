//! A descent's costs are summed as whole numbers.

/// The cost of a board that can no longer become the starting one.
pub(super) const HOPELESS: i64 = 1 << 50;

pub(super) fn scaled(cost: f64) -> i64 {
    (cost * 65_536.0) as i64
}
