//! What earlier runs proved of a game, kept in `NAME.bound` beside it.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::cli::output::in_memory;
use crate::town::Game;
use crate::whole_file;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Ledger {
    /// A digest of the game and its point table, without which the rest means nothing.
    game: String,
    /// No plan scores more.
    pub(super) bound: i64,
    /// How many searches it has had. Each takes another seed.
    pub(super) searches: u64,
}

impl Ledger {
    pub(super) fn new(game: &Game) -> Self {
        let text = in_memory(|text| {
            game.write(&mut *text).and_then(|()| write!(text, "{:?}", game.points().table()))
        });
        let digest = format!("{:016x}", xxhash_rust::xxh64::xxh64(&text, 0));
        Self { game: digest, bound: game.score_bound(), searches: 0 }
    }

    /// Adds what the file at `path` knows, if it is about this game and a plan of `score` does not refute it.
    pub(super) fn recall(&mut self, path: &Path, score: i64) {
        if let Some(stored) =
            Self::read(path).filter(|stored| stored.game == self.game && stored.bound >= score)
        {
            self.bound = self.bound.min(stored.bound);
            self.searches = stored.searches;
        }
    }

    /// Leaves alone a file of that name that is not ours.
    pub(super) fn store(&self, path: &Path) -> io::Result<()> {
        if path.exists() && Self::read(path).is_none() {
            return Err(io::Error::other("it holds something else"));
        }
        whole_file::write(path, |file| writeln!(file, "{}", serde_json::to_string(self)?))
    }

    fn read(path: &Path) -> Option<Self> {
        serde_json::from_reader(io::BufReader::new(fs::File::open(path).ok()?)).ok()
    }
}
