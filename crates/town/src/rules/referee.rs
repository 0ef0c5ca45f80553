//! Playing a whole plan.

use gridwright_base::{Goal, Referee};

use super::{Game, Illegal, Move, Position};

/// The first illegal move of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {}, `{played}`: {why}", index + 1)]
pub struct Fault {
    /// How many legal moves came before it.
    pub index: usize,
    pub played: Move,
    pub why: Illegal,
}

impl Game {
    pub fn start(&self) -> Position<'_> {
        Position::new(self)
    }

    /// The position after a legal plan. A plan may end with tiles and items left.
    pub fn replay(&self, plan: &[Move]) -> Result<Position<'_>, Fault> {
        let mut position = self.start();
        for (index, &played) in plan.iter().enumerate() {
            position.play(played).map_err(|why| Fault { index, played, why })?;
        }
        Ok(position)
    }

    /// The legal beginning of `plan` that scores most; the longest, if several do.
    pub(crate) fn best_prefix<'a>(&self, plan: &'a [Move]) -> &'a [Move] {
        let mut position = self.start();
        let scores = plan.iter().map_while(|&played| position.play(played).ok().map(|_| position.score()));
        &plan[..scores.zip(1..).max().map_or(0, |(_, length)| length)]
    }
}

impl Referee for Game {
    type Plan = Vec<Move>;
    type Fault = Fault;
    const GOAL: Goal = Goal::Most;

    fn judge(&self, plan: &Vec<Move>) -> Result<i64, Fault> {
        self.replay(plan).map(|position| position.score())
    }
}
