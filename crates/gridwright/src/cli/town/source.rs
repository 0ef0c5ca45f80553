//! Where a game and its plan come from.

use std::path::PathBuf;

use crate::Error;
use crate::cli::input;
use crate::town::{Game, Points};

#[derive(clap::Args, Debug)]
pub(super) struct GameSource {
    /// The game, in the contest's format; `-` is standard input
    #[arg(value_name = "GAME", default_value = "-")]
    pub(super) file: PathBuf,
    /// The point table: `contest`, `geometric`, or nine numbers with commas between
    #[arg(long, value_name = "TABLE", default_value = "contest")]
    pub(super) points: Points,
}

impl GameSource {
    pub(super) fn load(&self) -> Result<Game, Error> {
        Ok(Game::read(input::open(&self.file)?)?.with_points(self.points))
    }
}
