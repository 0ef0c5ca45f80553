//! Exact search for up to three ghosts, which pays only for the proof that a case needs.
//!
//! Any subset of the ghosts needs no longer than all of them, so its makespan is a bound, and a plan that
//! meets the bound is optimal. The cascade takes the bound of one ghost, then of pairs, and after each tries to
//! route the other ghosts within it. Only if that fails does it search all three together.

pub(crate) mod bfs;
mod junctions;
mod layers;
mod team;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use gridwright_base::Vectors;

use self::junctions::Skeleton;
use self::layers::Board;
use self::team::{Effort, MAX_GHOSTS, Paths};
use crate::portfolio::run::Run;
use crate::rules::arrival;

/// Up to this many junctions, searching them is quicker than any layers.
const FEW_JUNCTIONS: usize = 8;

/// The nodes of each exact search's first turn.
const FIRST_EFFORT: u64 = 10_000;

/// The turn after which a proof is no longer expected at once.
const SLOW_EFFORT: u64 = 16 * FIRST_EFFORT;

/// The most junctions for which a maze too large for a board is still taken.
const MAX_JUNCTIONS_OFF_BOARD: usize = 256;

/// Settles the puzzle, unless it has too many ghosts, its maze is vast and full of junctions, or a limit comes.
pub(crate) fn solve(run: &mut Run, tier: Vectors) {
    if run.puzzle().agents().len() > MAX_GHOSTS {
        return;
    }
    let boards = [solve_on_board::<4>, solve_on_board::<16>, solve_on_board::<64>, solve_on_board::<256>];
    if !boards.iter().any(|solve| solve(run, tier)) {
        solve_by_junctions(run, MAX_JUNCTIONS_OFF_BOARD);
    }
}

/// Says whether the maze fitted the board.
#[inline(never)]
fn solve_on_board<const WORDS: usize>(run: &mut Run, tier: Vectors) -> bool {
    let Some(board) = Board::<WORDS>::new(run.puzzle().maze(), tier, run.budget.memory()) else {
        return false;
    };
    let mut cascade = Cascade { board, skeleton: None, method: "routing" };
    if let Some(paths) = cascade.plan(run) {
        run.offer(paths, cascade.method);
    }
    true
}

/// Says whether the maze had at most `most_gates` junctions.
fn solve_by_junctions(run: &mut Run, most_gates: usize) -> bool {
    let Some(skeleton) = Skeleton::new(run.puzzle(), most_gates, &mut run.budget) else { return false };
    let team = &[0, 1, 2][..run.puzzle().agents().len()];
    if let Some(paths) = junctions::search(run, &skeleton, team, false, Effort::ALL) {
        run.offer(paths, "junctions");
    }
    true
}

struct Cascade<const WORDS: usize> {
    board: Board<WORDS>,
    /// Built when first needed.
    skeleton: Option<Skeleton>,
    /// The last exact search that ran.
    method: &'static str,
}

impl<const WORDS: usize> Cascade<WORDS> {
    /// Paths that meet the bound.
    fn plan(&mut self, run: &mut Run) -> Option<Paths> {
        let count = run.puzzle().agents().len();
        let (mut distances, mut order) = ([0; MAX_GHOSTS], [0, 1, 2]);
        for (ghost, distance) in distances[..count].iter_mut().enumerate() {
            let Some(found) = self.board.distance(run, ghost) else {
                run.refute(&[ghost]);
                return None;
            };
            *distance = found;
        }
        order.sort_by_key(|&ghost| Reverse(distances[ghost]));
        let [far, middle, near] = order;
        run.prove(&[far], distances[far]);
        for [lead, second, third] in [[far, middle, near], [far, near, middle], [middle, near, far]] {
            let mut paths = Paths::default();
            paths[lead] = self.board.shortest(run, lead, distances[lead]);
            let was_easy = count == 1 || self.board.route(run, &mut paths, second);
            if !was_easy {
                if count == 3 && self.board.junctions() <= FEW_JUNCTIONS {
                    break;
                }
                paths = self.exact(run, &[lead, second])?;
            }
            if count < 3 || self.board.route(run, &mut paths, third) {
                return Some(paths);
            }
            paths[second].clear();
            if !was_easy && [third, second].iter().all(|&ghost| self.board.route(run, &mut paths, ghost)) {
                return Some(paths);
            }
        }
        self.exact(run, &order)
    }

    /// Raises the bound to the makespan of `team` alone, and returns its paths. Layers are quick where
    /// ghosts lose little time, and junctions where they have little choice, so the two take ever longer turns.
    fn exact(&mut self, run: &mut Run, team: &[usize]) -> Option<Paths> {
        if self.board.junctions() <= FEW_JUNCTIONS {
            return self.by_junctions(run, team, false, Effort::ALL);
        }
        for nodes in std::iter::successors(Some(FIRST_EFFORT), |nodes| nodes.checked_mul(4)) {
            self.method = "layers";
            let paths = (self.board.layers(run, team, Effort::of(run, nodes)))
                .or_else(|| self.by_junctions(run, team, false, Effort::of(run, nodes)))
                .or_else(|| self.by_junctions(run, team, true, Effort::of(run, nodes)));
            if paths.is_none() && run.is_open() && nodes == SLOW_EFFORT {
                self.improvise(run);
            }
            // By then each search has stopped for want of memory, not of nodes.
            if paths.is_some() || !run.is_open() || nodes > run.budget.memory() {
                return paths;
            }
        }
        None
    }

    /// Routes the ghosts in each order with time to spare, so that a limit need not leave the user without a plan.
    fn improvise(&mut self, run: &mut Run) {
        let (count, horizon) = (run.puzzle().agents().len(), 3 * run.horizon());
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let mut paths = Paths::default();
            let mut ghosts = order.into_iter().filter(|&ghost| ghost < count);
            if ghosts.all(|ghost| self.board.route_within(run, &mut paths, ghost, horizon)) {
                paths.iter_mut().for_each(|path| path.truncate(arrival(path) + 1));
                run.offer(paths, "routing");
            }
        }
    }

    fn by_junctions(
        &mut self,
        run: &mut Run,
        team: &[usize],
        from_goals: bool,
        effort: Effort,
    ) -> Option<Paths> {
        if self.skeleton.is_none() {
            self.skeleton = Skeleton::new(run.puzzle(), usize::MAX, &mut run.budget);
        }
        self.method = "junctions";
        junctions::search(run, self.skeleton.as_ref().filter(|_| run.is_open())?, team, from_goals, effort)
    }
}
