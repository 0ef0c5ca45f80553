//! An opening that makes room on a crowded board.
//!
//! There a search soon runs out of cells, unless it is lucky at first. So the first tiles are played for room, and not
//! for points: each short stretch is played many times, and the roomiest result is kept. No star is spent.

use gridwright_base::Budget;

use super::params::opening as params;
use super::shape::buildings;
use super::window::Window;
use super::{construct, greedy};
use crate::board::{EMPTY, PaddedBoard};
use crate::{Game, Move, Position};

/// The room is measured after every so many moves.
const MOVES_A_LOOK: usize = 4;

/// The game after such an opening. `None` if the board is not crowded, or stays so.
pub(super) fn cleared(game: &Game, budget: &mut Budget) -> Option<Window> {
    let is_crowded = buildings(game) as f64 >= params::CROWDED.get() * f64::from(game.room());
    if !is_crowded || game.room() < params::LEAST_CELLS.get() {
        return None;
    }
    let (mut position, mut opening) = (game.start(), Vec::new());
    let at_first = room(&position);
    let enough =
        at_first + params::ENOUGH_ROOM.get().min(params::ENOUGH_SHARE.get() * f64::from(game.room()));
    let longest = params::MOST_TILES.get().min((game.queue.len() as f64 * params::MOST_SHARE.get()) as usize);
    while room(&position) < enough && position.placed() < longest {
        let left = longest - position.placed();
        let mut part = Game { stars: 0, ..position.remainder() };
        part.queue.truncate(params::TILES.get().min(left));
        let moves =
            budget.portion(part.queue.len() as f64 / left as f64, |budget| roomiest(&part, enough, budget));
        if moves.is_empty() {
            break;
        }
        for played in moves {
            position.play(played).ok()?;
            opening.push(played);
        }
    }
    (room(&position) > at_first).then(|| Window::after(game, opening))
}

/// The best of many quick plans, cut where it has played half of the tiles or more, or has made `enough` room.
fn roomiest(game: &Game, enough: f64, budget: &mut Budget) -> Vec<Move> {
    let (mut best, mut random) = ((f64::MIN, Vec::new()), budget.random());
    // Only greedy play merges large groups, which the others shun as waste.
    let mut plan = greedy::complete(&game.start(), Vec::new(), budget);
    for _ in 0..params::MOST_TRIES.get() {
        if !budget.spend((1 + plan.len() as u64) * (2 + game.board.size().area() as u64 / 32)) {
            break;
        }
        let mut position = game.start();
        for (&played, length) in plan.iter().zip(1..) {
            position.play(played).expect("the plan is legal");
            if length % MOVES_A_LOOK != 0 && length < plan.len() {
                continue;
            }
            let (room, placed) = (room(&position), position.placed());
            let bombs = params::BOMB.get() * f64::from(game.bombs - position.bombs());
            let worth =
                if room < enough { room } else { 2.0 * enough - placed as f64 / params::TILES_A_CELL.get() };
            if worth - bombs > best.0 && (room >= enough || 2 * placed >= game.queue.len()) {
                best = (worth - bombs, plan[..length].to_vec());
            }
        }
        plan = construct::improvise(game, &mut random, budget);
    }
    best.1
}

/// In cells. An empty one counts by the square of its empty sides, since a hole is of little use.
fn room(position: &Position) -> f64 {
    let board = PaddedBoard::new(position.board());
    let is_empty = |&spot: &usize| board.level(spot) == EMPTY;
    let sides =
        board.spots().filter(is_empty).map(|spot| board.sides(spot).into_iter().filter(is_empty).count());
    sides.map(|sides| params::HOLE.get() + (sides * sides) as f64 / 16.0).sum()
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Limits, Size};

    use super::*;
    use crate::generate::{Recipe, weights};

    #[test]
    fn only_a_crowded_board_gets_an_opening_which_keeps_the_stars_and_ends_without_a_limit() {
        let limits = Limits::default();
        let game = |filled, seed| {
            let size = Size::new(16, 16);
            Recipe { size, queue: 2500, filled, filled_weights: weights(&[1; 7]), ..Recipe::CLASSIC }
                .generate(seed)
        };
        assert!(cleared(&game(0.5, 0), &mut Budget::new(&limits)).is_none());
        for seed in 0..2 {
            let game = game(0.8, seed);
            let after = cleared(&game, &mut Budget::new(&limits)).unwrap().game;
            assert!(room(&after.start()) > 2.0 * room(&game.start()), "seed {seed}");
            assert_eq!(after.stars, game.stars);
        }
    }
}
