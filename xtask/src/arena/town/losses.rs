//! Where a plan's points went: each fall of the counting bound is blamed on the move that caused it.

use gridwright_town::bound::{Counting, Tally};
use gridwright_town::{Action, Game, Move};

pub const CAUSES: [&str; 6] = ["death", "fours", "bombs", "stars", "missed", "unmerged"];

/// The points lost to each of [`CAUSES`]: ending with tiles in the queue, merges of four or more, bombs, stars
/// spent at the wrong level, a last chance to set off a high merge let pass, and merges left on the board.
pub fn losses(game: &Game, plan: &[Move]) -> [i64; 6] {
    let counting = Counting::new(game);
    let mut ceiling = counting.future(&Tally::of(&game.start()));
    let (mut losses, mut score, mut placed) = ([0; 6], 0, 0);
    for (played, point) in plan.iter().zip(counting.course(game, plan)) {
        let cause = match played.action {
            Action::Bomb => 2,
            _ if point.effect.merges.iter().any(|merge| merge.cells.len() > 2) => 1,
            Action::Star => 3,
            Action::Put => 4,
        };
        losses[cause] += std::mem::replace(&mut ceiling, point.ceiling) - point.ceiling;
        score += point.effect.points;
        placed += usize::from(played.action == Action::Put);
    }
    losses[if placed == game.queue.len() { 5 } else { 0 }] += ceiling - score;
    losses
}
