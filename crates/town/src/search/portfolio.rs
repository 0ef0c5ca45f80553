//! `auto`: chooses the algorithms that suit a game, and shares the time between them.
//!
//! They take turns, each starting from the best plan so far. A short first round settles most games, and
//! gives the rest a plan early.

use gridwright_base::{Budget, Incumbent};

use super::{Evaluation, anneal, backward, construct, exact, forward, greedy};
use crate::Game;

const FIRST_ROUND_NODES: u64 = 4_000_000;
const ROUND_GROWTH: u64 = 25;

#[derive(Clone, Copy)]
enum Stage {
    Exact,
    Regions,
    Beam,
    Backward,
    Endgame,
    Anneal,
}

pub(super) fn solve(incumbent: &mut Incumbent<Game>, budget: &mut Budget, evaluation: Evaluation) {
    let game = incumbent.puzzle();
    greedy::solve(incumbent, budget, evaluation);
    if !backward::fits(game) {
        return construct::solve(incumbent, budget);
    }
    let mut nodes = FIRST_ROUND_NODES * budget.threads() as u64;
    while !incumbent.is_settled() && !budget.is_exhausted() {
        let stages = stages(game, budget.nodes_left().unwrap_or(nodes));
        let mut round = |budget: &mut Budget| play_round(&stages, incumbent, budget, evaluation);
        let is_last = budget.nodes_left().is_some_and(|left| left / 4 < nodes);
        if is_last {
            round(budget)
        } else {
            budget.capped(nodes, round)
        }
        nodes = nodes.saturating_mul(ROUND_GROWTH);
    }
}

/// The stages for `game` in their order, each with its weight, when there is time for `nodes` in all.
fn stages(game: &Game, nodes: u64) -> Vec<(Stage, f64)> {
    let size = game.board.size();
    let is_line = size.rows.min(size.columns) == 1;
    let is_large = size.area() > if is_line { 60 } else { 144 };
    let when = |holds: bool, weight: f64| if holds { weight } else { 0.0 };
    let exact = match game.room() {
        _ if exact::estimate(game) <= nodes => 100.0,
        ..=12 => 4.0,
        room => when(room <= 25, 0.3),
    };
    let regions = match game.room() {
        _ if is_large => 15.0,
        121.. => 3.0,
        room => when(is_line || room >= 80, 0.3),
    };
    let stages = [
        (Stage::Exact, exact),
        (Stage::Regions, regions),
        // On a cluttered board, `backward` starts from a point of the beam's plan.
        (Stage::Beam, when(backward::is_cluttered(game), 1.0)),
        (Stage::Backward, 10.0),
        (Stage::Beam, 1.5),
        (Stage::Endgame, 0.4),
        (Stage::Anneal, 0.4),
    ];
    stages.into_iter().filter(|&(_, weight)| weight > 0.0).collect()
}

/// Runs each stage on its share. What one leaves unused goes to the later ones.
fn play_round(
    stages: &[(Stage, f64)],
    incumbent: &mut Incumbent<Game>,
    budget: &mut Budget,
    evaluation: Evaluation,
) {
    for (index, &(stage, weight)) in stages.iter().enumerate() {
        if incumbent.is_settled() || budget.is_exhausted() {
            break;
        }
        let share = weight / stages[index..].iter().map(|later| later.1).sum::<f64>();
        budget.portion(share, |budget| match stage {
            Stage::Exact => exact::solve(incumbent, budget),
            Stage::Regions => construct::solve(incumbent, budget),
            Stage::Beam => forward::solve(incumbent, budget, evaluation),
            Stage::Backward => backward::solve(incumbent, budget),
            Stage::Endgame => exact::improve_endgame(incumbent, budget),
            Stage::Anneal => anneal::solve(incumbent, budget),
        });
    }
}
