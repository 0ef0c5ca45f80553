//! Common misreadings of the rules, and what a faultless program would answer under them.

use std::collections::HashSet;

use gridwright_base::Cell;
use gridwright_ghosts::{Agent, Puzzle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misreading {
    Trading,
    NoFollowing,
    NoWaiting,
    OneAtATime,
    StayingOnGoal,
    AnyGoal,
    NoCollisions,
    CountingPositions,
}

impl Misreading {
    pub const ALL: [Self; 8] = [
        Self::Trading,
        Self::NoFollowing,
        Self::NoWaiting,
        Self::OneAtATime,
        Self::StayingOnGoal,
        Self::AnyGoal,
        Self::NoCollisions,
        Self::CountingPositions,
    ];

    /// Its name, and the rule that it gets wrong.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Trading => {
                ("ghosts trading places", "Two ghosts may not exchange their cells in one step.")
            }
            Self::NoFollowing => {
                ("no following", "A ghost may enter a cell that another leaves in the same step.")
            }
            Self::NoWaiting => ("no waiting", "A ghost may stay where it is."),
            Self::OneAtATime => ("one ghost a step", "Any number of ghosts may move in one step."),
            Self::StayingOnGoal => {
                ("staying on the goal", "A ghost may leave its goal again, to let another pass.")
            }
            Self::AnyGoal => ("any goal will do", "Ghost `a` must end on `A`, `b` on `B` and `c` on `C`."),
            Self::NoCollisions => {
                ("ghosts passing through one another", "Two ghosts may not share a cell or trade places.")
            }
            Self::CountingPositions => {
                ("one step too many", "The answer counts steps, so the start is step 0.")
            }
        }
    }
}

/// Where each ghost stands. Those that a case lacks stay on the corner, which is wall.
pub(super) type Places = [Cell; 3];

pub(super) fn places(puzzle: &Puzzle, of: fn(&Agent) -> Cell) -> Places {
    std::array::from_fn(|ghost| puzzle.agents().get(ghost).map_or(Cell::default(), of))
}

/// The rules, with some misreadings.
pub(super) struct Reading<'a>(pub &'a [Misreading]);

impl Reading<'_> {
    /// The fewest steps for a case that keeps the promises, or `None` if this reading allows no plan.
    pub(super) fn answer(&self, puzzle: &Puzzle) -> Option<i64> {
        let start = places(puzzle, |agent| agent.start);
        let (mut seen, mut layer) = (HashSet::from([start]), vec![start]);
        let mut steps = i64::from(self.has(Misreading::CountingPositions));
        while !layer.iter().any(|places| self.is_finished(puzzle, places)) {
            let mut next = Vec::new();
            for from in &layer {
                self.each_step(puzzle, from, *from, 0, &mut |to| next.extend(seen.insert(to).then_some(to)));
            }
            if next.is_empty() {
                return None;
            }
            (layer, steps) = (next, steps + 1);
        }
        Some(steps)
    }

    fn has(&self, misreading: Misreading) -> bool {
        self.0.contains(&misreading)
    }

    fn is_finished(&self, puzzle: &Puzzle, places: &Places) -> bool {
        let any_will_do = self.has(Misreading::AnyGoal);
        let mut agents = puzzle.agents().iter().zip(places);
        agents.all(|(agent, &place)| place == agent.goal || any_will_do && places.contains(&agent.goal))
    }

    /// Visits each way to finish a step in which the ghosts before `ghost` have moved as in `to`.
    pub(super) fn each_step(
        &self,
        puzzle: &Puzzle,
        from: &Places,
        mut to: Places,
        ghost: usize,
        visit: &mut impl FnMut(Places),
    ) {
        let Some(agent) = puzzle.agents().get(ghost) else { return visit(to) };
        let here = from[ghost];
        let is_frozen = self.has(Misreading::StayingOnGoal) && here == agent.goal;
        let may_move = !is_frozen && (!self.has(Misreading::OneAtATime) || to[..ghost] == from[..ghost]);
        let may_wait = is_frozen || !self.has(Misreading::NoWaiting);
        for there in puzzle.maze().neighbours(here).filter(|_| may_move).chain(may_wait.then_some(here)) {
            to[ghost] = there;
            if (0..ghost).all(|other| self.allows([here, there], [from[other], to[other]])) {
                self.each_step(puzzle, from, to, ghost + 1, visit);
            }
        }
    }

    /// Whether two moves, each from a cell to a cell, may be made in one step.
    fn allows(&self, one: [Cell; 2], other: [Cell; 2]) -> bool {
        match (one[1] == other[0], other[1] == one[0]) {
            _ if self.has(Misreading::NoCollisions) => true,
            _ if one[1] == other[1] => false,
            (true, true) => self.has(Misreading::Trading),
            (false, false) => true,
            _ => !self.has(Misreading::NoFollowing),
        }
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::Random;

    use super::*;
    use crate::ghosts::Case;

    #[test]
    fn without_a_misreading_the_answer_is_the_solvers() {
        let mut random = Random::new(5);
        for case in (0..200).map(|_| Case::small(&mut random)) {
            assert_eq!(Reading(&[]).answer(&case.puzzle), Some(case.answer), "{}", case.text);
        }
    }
}
