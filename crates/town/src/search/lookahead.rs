//! `lookahead`: before each tile, search the next few as `exact` does, and play the first of the best line.
//!
//! A line is as good as the counting bound at its end, so one that wastes no tile and no item comes first.
//! The game is played again and again, each time further ahead and with more positions kept.

use gridwright_base::{Budget, Incumbent, ProofKind};

use super::exact::{Scope, Sweep, sweeper};
use crate::search::params::lookahead as params;
use crate::{Action, Game, Move};

pub(super) fn solve(incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
    let game = incumbent.puzzle();
    let given =
        incumbent.plan().filter(|_| incumbent.algorithm() != Some("greedy")).cloned().unwrap_or_default();
    let Some(mut sweeper) = sweeper(game) else { return };
    let mut scope = Scope { width: 8, depth: 3, floor: 0 };
    while !incumbent.is_settled() && !budget.is_exhausted() {
        if !given.is_empty() {
            let opening = &given[..given.len().saturating_sub(4 * scope.depth)];
            incumbent.offer(play(game, opening, &mut *sweeper, scope, budget).0, "lookahead");
        }
        let (plan, bound) = play(game, &[], &mut *sweeper, scope, budget);
        incumbent.offer(plan, "lookahead");
        match bound {
            Some(bound) => incumbent.tighten(bound, || {
                ProofKind::Exhaustion
                    .because("no plan scores more: every line of play was searched to its end")
            }),
            // With every position kept, playing again would change nothing.
            None if scope.width == usize::MAX => return,
            None => {}
        }
        scope = Scope {
            width: scope.width.saturating_mul(2),
            depth: params::DEEPEST.get().min(scope.depth + 2),
            ..scope
        };
    }
}

/// Plays on from `opening`. Also returns the first search's bound, if that saw the end of the game.
fn play(
    game: &Game,
    opening: &[Move],
    sweeper: &mut dyn Sweep,
    scope: Scope,
    budget: &mut Budget,
) -> (Vec<Move>, Option<i64>) {
    let mut plan = opening.to_vec();
    let mut position = game.replay(opening).expect("the start of a legal plan is legal");
    let (mut best, mut bound) = ((position.score(), plan.len()), None);
    loop {
        let depth = if position.queue().len() <= scope.depth { usize::MAX } else { scope.depth };
        let pass = sweeper.pass(&position, Scope { depth, floor: position.score(), ..scope }, budget);
        bound = if plan.is_empty() { pass.bound } else { bound };
        let is_last = pass.deepest.is_none();
        for played in pass.deepest.or(pass.best).unwrap_or_default() {
            position.play(played).expect("a sweep finds legal moves");
            plan.push(played);
            best = best.max((position.score(), plan.len()));
            if played.action == Action::Put && !is_last {
                break;
            }
        }
        if is_last {
            plan.truncate(best.1);
            return (plan, bound);
        }
    }
}
