//! The format of UVa 1601: cases of a `width height ghosts` header and a drawn maze, ended by `0 0 0`.

mod drawing;
mod read;
mod write;

pub use drawing::MAX_GHOSTS;
pub use read::Cases;
pub use write::{TERMINATOR, Unwritable, write};
