//! The kinds of game that call for different stages, and each stage's weight on each.

use super::params::{shape as params, stages};
use super::{construct, exact};
use crate::{Game, Level};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// A proof by exhaustion looks affordable.
    Solvable,
    /// At most twelve cells are no walls.
    Tiny,
    Line,
    LongLine,
    /// Most of the cells that are no walls are built on.
    Crowded,
    /// A queue of one level that overfills the board, or very many stars: `regions` does these best.
    Repetitive,
    Large,
    /// More starting buildings than walls, on a board that is not large, or on one that is.
    Cluttered,
    LargeCluttered,
    Medium,
}

/// The shares of the time.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub exact: f64,
    pub regions: f64,
    pub line: f64,
    pub beam: f64,
    pub descent: f64,
    pub episodes: f64,
}

impl Shape {
    /// When there is time for `nodes` in all.
    pub fn of(game: &Game, nodes: u64) -> Self {
        let (area, room) = (game.board.size().area(), game.room() as usize);
        let buildings = buildings(game);
        let has_many_stars = f64::from(game.stars) > params::MANY_STARS.get() * game.queue.len() as f64;
        let tests = [
            (Self::Solvable, exact::estimate(game) <= nodes),
            (Self::LongLine, is_line(game) && is_large(game)),
            (Self::Line, is_line(game)),
            (Self::Tiny, room <= 12),
            (Self::LargeCluttered, is_large(game) && buildings > area - room),
            (Self::Large, is_large(game)),
            (Self::Crowded, 2 * buildings > room),
            (Self::Repetitive, has_many_stars || construct::packs(game)),
            (Self::Cluttered, buildings > area - room),
        ];
        tests.into_iter().find(|&(_, holds)| holds).map_or(Self::Medium, |(shape, _)| shape)
    }

    pub fn weights(self) -> Weights {
        let [exact, regions, line, beam, descent, episodes] = match self {
            Self::Solvable => [100.0, 1.5, 1.5, 1.5, 10.0, 8.0],
            Self::Tiny => [2.0, 0.3, 0.0, 1.0, 5.0, 15.0],
            Self::Line => [0.5, 0.5, 2.0, 1.0, 5.0, 15.0],
            Self::LongLine => [0.0, 1.5, 8.0, 1.0, 1.5, 4.0],
            Self::Crowded => [0.0, 6.0, 0.0, 6.0, 10.0, 2.0],
            Self::Repetitive => [0.0, 7.0, 0.0, 1.5, 10.0, 6.0],
            Self::Large => [0.0, 6.0, 0.0, 1.0, 10.0, 12.0],
            Self::Cluttered => [0.0, 1.5, 0.0, 1.5, 10.0, 2.0],
            Self::LargeCluttered => [0.0, 8.0, 0.0, 1.5, 10.0, 1.0],
            Self::Medium => [0.1, 1.0, 0.0, 1.0, 10.0, 12.0],
        };
        Weights {
            exact: exact * stages::EXACT.get(),
            regions: regions * stages::REGIONS.get(),
            line: line * stages::LINE.get(),
            beam: beam * stages::BEAM.get(),
            descent: descent * stages::DESCENT.get(),
            episodes: episodes * stages::EPISODES.get(),
        }
    }
}

pub(super) fn is_line(game: &Game) -> bool {
    game.board.size().rows.min(game.board.size().columns) == 1
}

pub(super) fn is_large(game: &Game) -> bool {
    game.board.size().area() > if is_line(game) { 60 } else { 144 }
}

/// How many stand at the start, beside the walls.
pub(super) fn buildings(game: &Game) -> usize {
    game.board.values().iter().flatten().filter(|&&level| level != Level::TOP).count()
}
