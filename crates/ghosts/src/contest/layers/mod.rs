//! Searches in which one ghost is a set of cells, and all its possible steps are a few shifts of that set.

mod board;
mod cells;
mod grow;
mod route;
mod search;
mod tree;

pub(super) use self::board::Board;
