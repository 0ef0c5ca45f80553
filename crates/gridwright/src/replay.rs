//! Plans as web pages and pictures.

use gridwright_view::{GhostsReplay, Replay, TownReplay};

use crate::ghosts::{Plan, Puzzle};
use crate::town::{Game, Move};

impl Puzzle {
    /// A page that plays `plan` up to its first fault, and needs no other file and no network.
    pub fn replay_html(&self, plan: &Plan, bound: Option<i64>, title: &str) -> String {
        GhostsReplay::new(&self.inner, plan).bounded(bound, None).html(title)
    }

    /// A picture of the agents after `step` steps of `plan`, or after its last legal one.
    pub fn replay_svg(&self, plan: &Plan, step: usize) -> String {
        GhostsReplay::new(&self.inner, plan).svg(step)
    }

    /// An animation of `plan` up to its first fault. A long plan skips steps.
    pub fn replay_gif(&self, plan: &Plan) -> Vec<u8> {
        GhostsReplay::new(&self.inner, plan).gif()
    }
}

impl Game {
    /// A page that plays `plan` up to its first fault, and needs no other file and no network.
    pub fn replay_html(&self, plan: &[Move], bound: Option<i64>, title: &str) -> String {
        TownReplay::new(&self.inner, plan).bounded(bound).html(title)
    }

    /// A picture of the board after `step` moves of `plan`, or after its last legal one.
    pub fn replay_svg(&self, plan: &[Move], step: usize) -> String {
        TownReplay::new(&self.inner, plan).svg(step)
    }

    /// An animation of `plan` up to its first fault. A long plan skips moves.
    pub fn replay_gif(&self, plan: &[Move]) -> Vec<u8> {
        TownReplay::new(&self.inner, plan).gif()
    }
}

#[cfg(feature = "cli")]
impl crate::town::CheckedPlan {
    /// The replay ends at the plan's fault, and shows it.
    pub(crate) fn replay<'a>(&'a self, game: &'a Game) -> TownReplay<'a> {
        TownReplay::new(&game.inner, &self.file.moves).cut_short_by(self.file.fault.clone())
    }
}
