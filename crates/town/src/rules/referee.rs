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
}

impl Referee for Game {
    type Plan = Vec<Move>;
    type Fault = Fault;
    const GOAL: Goal = Goal::Most;

    fn judge(&self, plan: &Vec<Move>) -> Result<i64, Fault> {
        self.replay(plan).map(|position| position.score())
    }
}
