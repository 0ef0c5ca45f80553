//! An episode by a blueprint: first fix where every high building will stand, then fit the queue to that.
//!
//! A blueprint can put a star wherever room runs out, and its fitting can bomb its way through any wait. So it
//! reaches goals on lines and tiny boards that a descent's ranking cannot see. But it cannot bend to the queue,
//! and without bombs it fails more often.

mod fitting;
mod order;
mod outlook;
mod pacing;
mod strata;

use gridwright_base::Budget;

use self::fitting::{Attempt, fit};
use self::order::Blueprint;
pub(super) use self::order::MOST_STEPS;
use super::episode::{Episode, Stuck};
use super::plot::Plot;
use crate::Move;
use crate::board::{Bits, Wide, Widest};
use crate::search::design::designer::{Designer, Landing};
use crate::search::params::blueprint as params;

/// The cells beyond a design that its slots may use for their arms.
const MARGIN: u16 = 2;

/// Drops the goals of `episode` from the first that has no design, and plays the rest.
pub(super) fn play(episode: &mut Episode, budget: &mut Budget) -> Result<Vec<Move>, Stuck> {
    let mut board = episode.board.clone();
    let mut designer = Designer::new(episode.difficulty, &mut board, budget.random());
    let (mut count, mut designed) = (0, None);
    for (goal, kind) in &episode.goals {
        // A design may be a little harder than its estimate.
        if designer.add(goal.spot, kind.need, (1.25 * kind.limit * kind.tiles) as u32).is_none() {
            break;
        } else if goal.is_bombed {
            designer.bomb(goal.spot);
        }
        let cells = designer.changed().map(|spot| episode.board.cell(spot));
        let plot = Plot::around(cells, MARGIN, episode.position.board().size());
        let Some(plot) = plot.filter(|_| designer.landings.len() <= MOST_STEPS) else { break };
        (count, designed) = (count + 1, Some((plot, designer.landings.len())));
    }
    budget.spend(designer.nodes + episode.difficulty.take_nodes());
    let (plot, length) = designed.ok_or(Stuck::ELSEWHERE)?;
    episode.goals.truncate(count);
    let landings = &designer.landings[..length];
    match plot.bits() {
        ..=64 => fit_on::<u64>(episode, landings, plot, budget),
        65..=128 => fit_on::<u128>(episode, landings, plot, budget),
        129..=256 => fit_on::<Wide<4>>(episode, landings, plot, budget),
        _ => fit_on::<Widest>(episode, landings, plot, budget),
    }
}

fn fit_on<B: Bits>(
    episode: &Episode,
    landings: &[Landing],
    plot: Plot,
    budget: &mut Budget,
) -> Result<Vec<Move>, Stuck> {
    let mut blueprint = Blueprint::<B>::new(episode.board.clone(), landings, plot, episode.difficulty);
    let attempt = Attempt {
        width: params::WIDTH.get() * (1 + episode.failures),
        most_waste: 1.0 + params::MOST_WASTE.get() * episode.waste,
        lateness: params::LATENESS.get() * episode.haste * episode.haste / (1 + episode.failures) as f64,
        bombs: episode.bombs,
    };
    fit(&mut blueprint, episode.position.queue(), attempt, budget)
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Limits, Random, Size};

    use super::*;
    use crate::board::{EMPTY, PaddedBoard};
    use crate::bound::Tally;
    use crate::generate::{Recipe, weights};
    use crate::search::backward::episodes::goal::{Goal, Kind};
    use crate::search::design::difficulty::Difficulty;
    use crate::{Action, Level};

    /// A fitting reorders a design, wastes tiles and plays among buildings. The rules must agree with all that.
    #[test]
    fn a_fitting_replays_and_leaves_only_its_goals() {
        let (limits, mut random) = (Limits::default(), Random::new(1));
        let (mut fitted, mut stars, mut bombs) = (0, 0, 0);
        for seed in 0..120 {
            let (rows, columns) = random.pick(&[(1, 16), (2, 12), (3, 3), (5, 5), (9, 9), (14, 14)]);
            let game = Recipe {
                size: Size::new(rows, columns),
                queue: 400,
                weights: random.pick(&[
                    weights(&[4, 3, 2, 1]),
                    weights(&[5, 2, 1]),
                    weights(&[0, 3, 2, 1, 1]),
                ]),
                bombs: random.pick(&[0, 60]),
                filled: random.pick(&[0.0, 0.08]),
                ..Recipe::CLASSIC
            }
            .generate(seed);
            let (position, board) = (game.start(), PaddedBoard::new(&game.board));
            let tiles = Tally::of(&position).in_queue;
            let difficulty = Difficulty::new(board.clone(), &tiles);
            let mut kinds = Kind::all(&game, &tiles, &difficulty);
            kinds.retain(|kind| kind.slots <= 12 && kind.need.stars <= 2);
            let spots: Vec<usize> = board.spots().filter(|&spot| board.level(spot) == EMPTY).collect();
            let mut goal =
                || (Goal { spot: random.pick(&spots), kind: 0, is_bombed: false }, random.pick(&kinds));
            let mut episode = Episode {
                position: &position,
                board: &board,
                difficulty: &difficulty,
                goals: vec![goal(), goal()],
                bombs: game.bombs,
                waste: 0.3,
                haste: 1.0,
                failures: 0,
            };
            let Ok(plan) = play(&mut episode, &mut Budget::new(&limits)) else { continue };
            let end = game.replay(&plan).unwrap();
            let (last, kind) = episode.goals[episode.goals.len() - 1];
            assert_eq!(end.board()[board.cell(last.spot)], Level::new(kind.need.level));
            for cell in game.board.size().cells().filter(|&cell| end.board()[cell].is_some()) {
                let is_goal = episode.goals.iter().any(|(goal, _)| board.cell(goal.spot) == cell);
                assert!(is_goal || end.board()[cell] == game.board[cell], "{cell:?} of game {seed}");
            }
            fitted += 1;
            stars += u32::from(plan.iter().any(|played| played.action == Action::Star));
            bombs += u32::from(plan.iter().any(|played| played.action == Action::Bomb));
        }
        assert!(fitted > 30 && stars > 10 && bombs > 10, "{fitted}, {stars}, {bombs}");
    }
}
