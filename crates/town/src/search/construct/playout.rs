//! The moves that a run has made.

use gridwright_base::Budget;

use crate::board::{EMPTY, Earnings, PaddedBoard, Spot};
use crate::search::kit::{BYTES_A_MOVE, NODES_TO_REPLAY};
use crate::{Action, Game, Level, Move};

/// The budget is asked what it has left once in this many moves.
const MOVES_AT_ONCE: usize = 1 << 16;

/// The moves made so far, and the game as they leave it.
pub(super) struct Playout<'a> {
    pub game: &'a Game,
    earnings: Earnings,
    pub board: PaddedBoard,
    pub queue: &'a [Level],
    pub stars: u32,
    pub bombs: u32,
    pub plan: Vec<Move>,
    pub score: i64,
    /// The length that the budget was last found to allow.
    allowed: usize,
}

impl<'a> Playout<'a> {
    /// Goes on from `opening`, which must be legal.
    pub fn new(game: &'a Game, opening: Vec<Move>) -> Self {
        let position = game.replay(&opening).expect("the opening is legal");
        Self {
            game,
            earnings: Earnings::new(game.points),
            board: PaddedBoard::new(position.board()),
            queue: position.queue(),
            stars: position.stars(),
            bombs: position.bombs(),
            score: position.score(),
            allowed: opening.len() + MOVES_AT_ONCE,
            plan: opening,
        }
    }

    /// Plays a move that builds or bombs `level`.
    pub fn play(&mut self, action: Action, spot: Spot, level: u8) {
        match action {
            Action::Put => self.queue = &self.queue[1..],
            Action::Star => self.stars -= 1,
            Action::Bomb => self.bombs -= 1,
        }
        if action == Action::Bomb {
            self.board.set(spot, EMPTY);
            self.score -= self.earnings.bomb_cost(level);
        } else {
            let outcome = self.board.build(spot, level, |_, _| {});
            self.score += self.earnings.of_chain(level, outcome);
        }
        self.plan.push(Move { action, cell: self.board.cell(spot) });
    }

    /// Whether there is the memory for a longer plan, and the time to replay it.
    pub fn may_grow(&mut self, budget: &Budget) -> bool {
        let length = self.plan.len();
        if length >= self.allowed
            && budget.nodes_left().is_none_or(|left| left > NODES_TO_REPLAY * length as u64)
        {
            self.allowed = length + MOVES_AT_ONCE;
        }
        length < self.allowed && BYTES_A_MOVE * length as u64 <= budget.memory()
    }

    pub fn has_tiles_left(&self) -> bool {
        !self.queue.is_empty() || self.stars > 0
    }
}
