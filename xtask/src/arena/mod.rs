//! `cargo xtask arena`: solves generated puzzles, and compares two versions of a solver on them.
//!
//! One puzzle's result is mostly noise. Versions solve the same puzzles, so that their differences are paired.

pub mod ghosts;
pub mod lifelong;
pub mod town;
mod trial;

use std::io;

#[derive(clap::Subcommand)]
pub enum Arena {
    /// Solve crowds of ghosts
    Ghosts(ghosts::Args),
    /// Run lifelong fleets
    Lifelong(lifelong::Args),
    /// Play town games
    Town(town::Args),
}

impl Arena {
    pub fn run(&self) -> io::Result<()> {
        match self {
            Self::Ghosts(ghosts) => ghosts.run(),
            Self::Lifelong(lifelong) => lifelong.run(),
            Self::Town(town) => town.run(),
        }
    }
}
