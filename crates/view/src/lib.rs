//! Plans to look at and puzzles to play. Internal to `gridwright`: nothing here is a stable interface.
//!
//! A [`Replay`] runs a plan through the plain rules once, then draws it as text, SVG, GIF or a web page.
//! The pages' scripts, in `web/`, draw what they are told and know no rules.

mod app;
mod art;
mod ghosts;
mod lifelong;
mod page;
mod picture;
mod searches;
#[cfg(feature = "server")]
mod server;
mod terminal;
mod town;

pub use app::{Opening, Refusal, Work, answer, served_page, static_page};
pub use ghosts::{GhostsReplay, Lesson, data::PlayedMaze};
pub use lifelong::{FleetReplay, PlayedFleet};
pub use searches::{Listener, Searches};
#[cfg(feature = "server")]
pub use server::Server;
pub use terminal::Screen;
pub use town::{TownReplay, play::PlayedTown};

/// A plan, legal or not, up to its first fault. Step 0 is the start; a step past the last is the last.
pub trait Replay {
    /// How many legal steps there are.
    fn steps(&self) -> usize;

    /// What is wrong with the plan.
    fn fault(&self) -> Option<String>;

    /// A page that plays the plan, and needs no other file and no network.
    fn html(&self, title: &str) -> String;

    fn svg(&self, step: usize) -> String;

    /// An animation that loops. A long plan skips steps.
    fn gif(&self) -> Vec<u8>;

    /// Draws any step as lines of text. It is quickest when the steps come in order.
    fn text(&self, screen: Screen) -> impl FnMut(usize) -> String;
}

/// `1234567` as `1,234,567`.
fn grouped(number: impl std::fmt::Display) -> String {
    thousands::Separable::separate_with_commas(&number)
}
