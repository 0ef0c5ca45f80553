//! Searches in which one ghost is a set of cells, and all its possible steps are a few shifts of that set.

mod board;
mod cells;
mod grow;
mod layers;
mod route;
mod tree;
mod vector;

pub(super) use self::board::Board;
