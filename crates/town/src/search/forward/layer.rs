//! The positions of a beam at one point of the queue.

use crate::board::Earnings;
use crate::bound::Tally;
use crate::network::{Building, Geometry, Spot};
use crate::{Action, Position};

use crate::board::hash::mix;
use crate::search::kit::Link;

/// All of a position but its board and its place in the queue.
#[derive(Clone, Copy)]
pub(super) struct BeamState {
    pub score: i64,
    /// The score plus all that counting allows from here.
    pub ceiling: i64,
    /// What the waste and the items so far are deemed to have cost, as trouble.
    pub paid: i64,
    /// Lower is better.
    pub rank: i64,
    /// Of the board and the items left.
    pub hash: u64,
    pub on_board: [u32; 10],
    pub stars: u32,
    pub bombs: u32,
    pub link: Link,
}

impl BeamState {
    /// Books a move. `built` and `top` are the level built and the one that it became, or 0 for a bomb.
    #[inline(always)]
    pub fn apply(
        &mut self,
        action: Action,
        spot: Spot,
        [built, top]: [u8; 2],
        cleared: &[Building],
        earnings: &Earnings,
    ) {
        for gone in cleared {
            self.on_board[usize::from(gone.level)] -= 1;
            self.hash = self.hash.wrapping_sub(key(gone.spot, gone.level));
        }
        if action == Action::Bomb {
            self.score -= earnings.bomb_cost(cleared[0].level);
        } else {
            self.score += earnings.of_chain(built, top);
            self.on_board[usize::from(top)] += 1;
            self.hash = self.hash.wrapping_add(key(spot, top));
        }
        self.stars -= u32::from(action == Action::Star);
        self.bombs -= u32::from(action == Action::Bomb);
        self.hash = self.hash.wrapping_add(key(0, action as u8));
    }

    pub fn tally(&self, in_queue: [u32; 10]) -> Tally {
        Tally { on_board: self.on_board, in_queue, stars: self.stars }
    }
}

/// A well-mixed number for a level on a spot.
#[inline(always)]
pub(super) fn key(spot: Spot, level: u8) -> u64 {
    mix(mix(0, spot as u64), level.into())
}

#[derive(Clone, Default)]
pub(super) struct BeamLayer {
    pub states: Vec<BeamState>,
    boards: Vec<u8>,
    board_length: usize,
}

impl BeamLayer {
    pub fn new(geometry: &Geometry) -> Self {
        Self { board_length: geometry.blank().len(), ..Self::default() }
    }

    /// A layer that holds `position` alone. Hashes are relative to it.
    pub fn of(geometry: &Geometry, position: &Position, ceiling: i64) -> Self {
        let state = BeamState {
            score: position.score(),
            ceiling,
            paid: 0,
            rank: 0,
            hash: 0,
            on_board: Tally::of(position).on_board,
            stars: position.stars(),
            bombs: position.bombs(),
            link: Link::ROOT,
        };
        Self { states: vec![state], boards: geometry.pack(position.board()), ..Self::new(geometry) }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn board(&self, index: usize) -> &[u8] {
        &self.boards[index * self.board_length..][..self.board_length]
    }

    /// The index of the state that ranks best.
    pub fn leader(&self) -> usize {
        (0..self.len()).min_by_key(|&index| self.states[index].rank).unwrap_or(0)
    }

    /// Adds a copy of a state of `other`, to be played on.
    pub fn push_copy(&mut self, other: &Self, index: usize) -> (&mut BeamState, &mut [u8]) {
        let (at, start) = (self.len(), self.boards.len());
        self.states.push(other.states[index]);
        self.boards.extend_from_slice(other.board(index));
        (&mut self.states[at], &mut self.boards[start..])
    }

    pub fn append(&mut self, other: &mut Self) {
        self.states.append(&mut other.states);
        self.boards.append(&mut other.boards);
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.boards.clear();
    }
}
