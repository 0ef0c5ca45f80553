//! Common misreadings of the rules, and what a faultless program would answer under them.

use gridwright_base::Cell;
use gridwright_ghosts::{Agent, Puzzle};
use hashbrown::HashSet;

/// Each is displayed as its name. Its message is the rule that it gets wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray)]
pub enum Misreading {
    #[strum(to_string = "ghosts trading places")]
    #[strum(message = "Two ghosts may not exchange their cells in one step.")]
    Trading,
    #[strum(to_string = "no following")]
    #[strum(message = "A ghost may enter a cell that another leaves in the same step.")]
    NoFollowing,
    #[strum(to_string = "no waiting", message = "A ghost may stay where it is.")]
    NoWaiting,
    #[strum(to_string = "one ghost a step", message = "Any number of ghosts may move in one step.")]
    OneAtATime,
    #[strum(to_string = "staying on the goal")]
    #[strum(message = "A ghost may leave its goal again, to let another pass.")]
    StayingOnGoal,
    #[strum(to_string = "any goal will do")]
    #[strum(message = "Ghost `a` must end on `A`, `b` on `B` and `c` on `C`.")]
    AnyGoal,
    #[strum(to_string = "ghosts passing through one another")]
    #[strum(message = "Two ghosts may not share a cell or trade places.")]
    NoCollisions,
    #[strum(to_string = "one step too many", message = "The answer counts steps, so the start is step 0.")]
    CountingPositions,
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
        let columns = puzzle.maze().size().columns;
        self.answer_by(puzzle, |cell| cell.row * columns + cell.column)
    }

    /// The same from a search that knows each cell by its `number`, and so confuses cells that share one.
    pub(super) fn answer_by(&self, puzzle: &Puzzle, number: impl Fn(Cell) -> u16) -> Option<i64> {
        let [start, goal] = [places(puzzle, |agent| agent.start), places(puzzle, |agent| agent.goal)];
        let (goals, any_will_do) = (goal.map(&number), self.has(Misreading::AnyGoal));
        let is_finished =
            |at: [u16; 3]| at == goals || any_will_do && goals.iter().all(|goal| at.contains(goal));
        let (mut seen, mut layer) = (HashSet::<_>::from_iter([start.map(&number)]), vec![start]);
        let mut steps = i64::from(self.has(Misreading::CountingPositions));
        while !layer.iter().any(|places| is_finished(places.map(&number))) {
            for from in std::mem::take(&mut layer) {
                self.each_step(puzzle, &from, from, 0, &mut |to| {
                    layer.extend(seen.insert(to.map(&number)).then_some(to));
                });
            }
            if layer.is_empty() {
                return None;
            }
            steps += 1;
        }
        Some(steps)
    }

    fn has(&self, misreading: Misreading) -> bool {
        self.0.contains(&misreading)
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
