//! The points of the best plan from which a new ending could still beat it.

use gridwright_base::{Budget, Incumbent};

use crate::bound::{Counting, Tally};
use crate::{Game, Move};

#[derive(Clone, Copy)]
pub struct RestartPoint {
    /// How many moves of the plan are kept.
    pub kept: usize,
    pub ceiling: i64,
    /// How many buildings below level 9 stand there.
    pub buildings: u32,
}

pub struct RestartPoints {
    plan: Vec<Move>,
    score: Option<i64>,
    /// In order, from the start of the game.
    pub all: Vec<RestartPoint>,
}

impl RestartPoints {
    pub fn new(incumbent: &Incumbent<Game>, counting: &Counting, budget: &mut Budget) -> Self {
        let (game, plan) = (incumbent.puzzle(), incumbent.plan().cloned().unwrap_or_default());
        let point = |kept, tally: Tally, ceiling| RestartPoint {
            kept,
            ceiling,
            buildings: tally.on_board[1..9].iter().sum(),
        };
        let start = Tally::of(&game.start());
        let mut all = vec![point(0, start, counting.future(&start))];
        for waypoint in counting.course(game, &plan) {
            if Some(waypoint.ceiling) <= incumbent.value()
                || !budget.spend(2 + Counting::cost(waypoint.tally.stars))
            {
                break;
            }
            all.push(point(all.len(), waypoint.tally, waypoint.ceiling));
        }
        Self { plan, score: incumbent.value(), all }
    }

    /// Follows the incumbent to its new plan, if it has one.
    pub fn refresh(&mut self, incumbent: &Incumbent<Game>, counting: &Counting, budget: &mut Budget) {
        if self.score != incumbent.value() {
            *self = Self::new(incumbent, counting, budget);
        }
    }

    pub fn opening(&self, point: RestartPoint) -> &[Move] {
        &self.plan[..point.kept]
    }
}
