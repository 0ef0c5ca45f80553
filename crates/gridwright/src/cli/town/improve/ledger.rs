//! What earlier runs proved of a game, kept in `NAME.bound` beside it.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::Input;
use crate::cli::output::in_memory;
use crate::keeper::{Keeper, Merit, Prefer};
use crate::town::Game;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Ledger {
    /// A digest of the game and its point table, without which the rest means nothing.
    game: String,
    /// No plan scores more.
    pub(super) bound: i64,
    /// How many searches it has had. Each takes another seed.
    pub(super) searches: u64,
    /// A digest of the game and the bound. A bound without it may have been changed, and is proved anew.
    #[serde(default)]
    check: String,
}

impl Ledger {
    pub(super) fn new(game: &Game) -> Self {
        let text = in_memory(|text| {
            game.write(&mut *text).and_then(|()| write!(text, "{:?}", game.points().table()))
        });
        Self { game: digest(&text), bound: game.score_bound(), searches: 0, check: String::new() }
    }

    /// Adds what the file at `path` knows, if it is about this game and a plan of `score` does not refute it.
    pub(super) fn recall(&mut self, path: &Path, score: i64) {
        let Some(stored) = Input::file(path).ok().and_then(|input| self.read(input, score)) else { return };
        self.searches = self.searches.max(stored.searches);
        if stored.is_intact() {
            self.bound = self.bound.min(stored.bound);
        }
    }

    /// Counts a search that `proved` a bound, and stores the result. Returns the keeper's remark.
    pub(super) fn record(&mut self, path: &Path, proved: i64, score: i64) -> io::Result<Option<String>> {
        self.bound = if self.bound < score { proved } else { self.bound.min(proved) };
        self.recall(path, score);
        self.searches = self.searches.wrapping_add(1);
        self.check = self.checksum();
        // A lower bound that is not intact gives way to this one, but is not thrown away.
        let merit = |input: Input| {
            let stored = self.read(input, score)?;
            let trusted = if stored.is_intact() { -stored.bound } else { Merit::LACKING };
            Some(Merit { plans: vec![trusted], extras: vec![-stored.bound, stored.searches as i64] })
        };
        let fill = |file: &mut std::fs::File| writeln!(file, "{}", serde_json::to_string(self)?);
        Ok(Keeper { path, prefer: Prefer::Best, copies: None }.offer(fill, merit)?.remark)
    }

    fn read(&self, input: Input, score: i64) -> Option<Self> {
        let stored: Self = serde_json::from_str(&input.lines().ok()?.concat()).ok()?;
        (stored.game == self.game && stored.bound >= score.max(0)).then_some(stored)
    }

    fn is_intact(&self) -> bool {
        self.check == self.checksum()
    }

    fn checksum(&self) -> String {
        digest(format!("{} {}", self.game, self.bound).as_bytes())
    }
}

fn digest(text: &[u8]) -> String {
    format!("{:016x}", xxh64(text, 0))
}
