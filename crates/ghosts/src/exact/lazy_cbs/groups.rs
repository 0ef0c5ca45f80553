//! Disjoint groups of agents, which grow in passes. The most that a group may have doubles with each pass.

use crate::params::lazy_cbs::*;

pub(super) struct Groups {
    /// Each agent's group, by the number of one of its agents.
    numbers: Vec<usize>,
    members: Vec<Vec<usize>>,
    largest: usize,
    turn: usize,
}

impl Groups {
    pub fn new(agents: usize) -> Self {
        let members = (0..agents).map(|agent| vec![agent]).collect();
        Self { numbers: (0..agents).collect(), members, largest: 2, turn: 0 }
    }

    /// The agent whose group may grow now, until the passes are over.
    pub fn whose_turn(&self) -> Option<usize> {
        (self.largest <= LARGEST_GROUP.get().min(self.numbers.len() / 2)).then_some(self.turn)
    }

    pub fn end_turn(&mut self) {
        self.turn += 1;
        if self.turn == self.numbers.len() {
            (self.turn, self.largest) = (0, 2 * self.largest);
        }
    }

    pub fn of(&self, agent: usize) -> &[usize] {
        &self.members[self.numbers[agent]]
    }

    pub fn may_join(&self, agent: usize, other: usize) -> bool {
        self.numbers[agent] != self.numbers[other]
            && self.of(agent).len() + self.of(other).len() <= self.largest
    }

    pub fn join(&mut self, agent: usize, other: usize) {
        let (number, joining) = (self.numbers[agent], std::mem::take(&mut self.members[self.numbers[other]]));
        joining.iter().for_each(|&member| self.numbers[member] = number);
        self.members[number].extend(joining);
    }
}
