//! The kinds of game that call for different stages, and each stage's weight on each.

use super::params::{shape as params, stages};
use super::{construct, exact};
use crate::board::mass;
use crate::{Game, Level};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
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
    /// A large board with so many tiles that episodes would hardly play them all.
    Long,
    /// Tiles so high that level 9 soon fills the board, and episodes are too short to pay.
    HighTiles,
    /// More starting buildings than walls, on a board that is not large, or on one that is.
    Cluttered,
    LargeCluttered,
    /// Far more tiles than the board can take, so that counting promises too much.
    Overfull,
    Medium,
}

/// The shares of the time.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    pub exact: f64,
    pub regions: f64,
    pub beam: f64,
    pub descent: f64,
    pub episodes: f64,
}

impl Shape {
    fn of(game: &Game, nodes: u64) -> Self {
        let (area, room) = (game.board.size().area(), game.room() as usize);
        let buildings = buildings(game);
        let has_many_stars = f64::from(game.stars) > params::MANY_STARS.get() * game.queue.len() as f64;
        let tile_mass =
            game.queue.iter().map(|tile| mass(tile.get())).sum::<i64>() as f64 / game.queue.len() as f64;
        let tests = [
            (Self::Solvable, exact::estimate(game) <= nodes),
            (Self::LongLine, is_line(game) && is_large(game)),
            (Self::Line, is_line(game)),
            (Self::Tiny, room <= 12),
            (Self::LargeCluttered, is_large(game) && buildings > area - room),
            (
                Self::Long,
                is_large(game) && params::EPISODE_NODES_A_TILE.get() * game.queue.len() as u64 > nodes,
            ),
            (Self::Large, is_large(game)),
            (Self::Crowded, 2 * buildings > room),
            (Self::Repetitive, has_many_stars || construct::packs(game)),
            (Self::Cluttered, buildings > area - room),
            (Self::HighTiles, tile_mass > params::HIGH_TILE_MASS.get()),
            (Self::Overfull, game.queue.len() > params::OVERFULL_TILES_A_CELL.get() * room),
        ];
        tests.into_iter().find(|&(_, holds)| holds).map_or(Self::Medium, |(shape, _)| shape)
    }

    /// The weights of `exact`, `regions`, `beam`, the descents and the episodes. The estimate of a proof's work
    /// can be far too high, so `exact` gets a try on every board that is not large.
    fn weights(self) -> [f64; 5] {
        match self {
            Self::Solvable => [100.0, 1.5, 1.5, 10.0, 8.0],
            Self::Tiny => [2.0, 0.3, 1.0, 5.0, 15.0],
            Self::Line => [0.5, 0.5, 1.0, 5.0, 15.0],
            Self::LongLine => [0.0, 1.0, 0.3, 1.0, 12.0],
            Self::Crowded => [0.1, 4.0, 4.0, 9.0, 8.0],
            Self::Repetitive => [0.1, 7.0, 1.5, 10.0, 6.0],
            Self::Large => [0.0, 6.0, 1.0, 10.0, 12.0],
            Self::Cluttered => [0.1, 3.0, 1.5, 10.0, 2.0],
            Self::LargeCluttered => [0.0, 14.0, 1.0, 4.0, 8.0],
            Self::Long => [0.0, 10.0, 1.0, 4.0, 3.0],
            Self::HighTiles => [0.1, 0.5, 1.0, 10.0, 1.0],
            Self::Overfull => [0.1, 0.5, 0.5, 3.0, 15.0],
            Self::Medium => [0.1, 1.0, 1.0, 10.0, 12.0],
        }
    }
}

impl Weights {
    /// When there is time for `nodes` in all.
    pub fn of(game: &Game, nodes: u64) -> Self {
        let [exact, regions, beam, descent, episodes] = Shape::of(game, nodes).weights();
        Self {
            exact: exact * stages::EXACT.get(),
            regions: regions * stages::REGIONS.get(),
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
