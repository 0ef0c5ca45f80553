//! A table of stages that share a state, and whose weights follow from it, on base's [`Portfolio`].

use std::cell::RefCell;

use gridwright_base::{Budget, Incumbent, Portfolio, Referee, Rounds, Stop, Turn};

pub(super) struct Stage<State, Judge: Referee> {
    /// Its share of a round, as things stand. With 0 it sits the round out.
    pub weight: fn(&State, &Incumbent<Judge>) -> f64,
    pub turn: fn(&mut State, &mut Incumbent<Judge>, &mut Budget),
}

/// Shares all of `budget` between `stages`. One that runs out of memory has no weight from then on.
pub(super) fn round<State, Judge: Referee>(
    stages: &mut [Stage<State, Judge>],
    state: &mut State,
    incumbent: &mut Incumbent<Judge>,
    budget: &mut Budget,
) -> Turn {
    let state = &RefCell::new(state);
    let mut portfolio = Portfolio::new(Rounds { first: 0, growth: 1, leader_bonus: 1.0 });
    for stage in stages {
        portfolio.add((stage.weight)(&state.borrow(), incumbent), |incumbent, budget| {
            // An earlier turn of this round may have made this one needless.
            if (stage.weight)(&state.borrow(), incumbent) > 0.0 {
                (stage.turn)(&mut state.borrow_mut(), incumbent, budget);
            }
            if budget.stop() == Some(Stop::Memory) {
                stage.weight = |_, _| 0.0;
            }
            Turn::Paused
        });
    }
    portfolio.round(incumbent, budget)
}

/// Plays `round` on ever more nodes, until the puzzle is settled, the budget ends, or no stage has any weight.
pub(super) fn rounds<'p, Judge: Referee>(
    (first, growth): (u64, u64),
    incumbent: &mut Incumbent<'p, Judge>,
    budget: &mut Budget,
    round: impl FnMut(&mut Incumbent<'p, Judge>, &mut Budget) -> Turn,
) {
    let mut portfolio = Portfolio::new(Rounds { first, growth, leader_bonus: 1.0 });
    portfolio.add(1.0, round);
    portfolio.run(incumbent, budget);
}

/// Runs `search`, but keeps back about `nodes`, and at most `share` of the budget, for the work that must follow it.
/// Returns the limit that ended it, which is the memory if all its stages gave up.
pub(super) fn leaving(nodes: u64, share: f64, budget: &mut Budget, search: impl FnOnce(&mut Budget)) -> Stop {
    let kept = budget.nodes_left().map_or(0.0, |left| share.min(nodes as f64 / left.max(1) as f64));
    budget.portion(1.0 - kept, |budget| {
        search(budget);
        budget.is_exhausted();
        budget.stop().unwrap_or(Stop::Memory)
    })
}
