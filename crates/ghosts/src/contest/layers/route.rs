//! Routing one ghost around the fixed paths of the others.
//!
//! Its set of possible cells takes a step for each time up to the horizon, and loses the cells that a
//! conflict forbids. If the goal survives, a walk back through the sets is a path. Failure proves nothing.

use gridwright_base::Cell;

use super::board::{Board, record};
use super::cells::{Bit, Cells, Moves};
use crate::contest::team::{Paths, pad};
use crate::portfolio::run::Run;

impl<const WORDS: usize> Board<WORDS> {
    /// A shortest path of `ghost` alone, whose [`Self::distance`] is `distance`.
    pub(in crate::contest) fn shortest(&self, run: &Run, ghost: usize, distance: usize) -> Vec<Cell> {
        let (balls, goal) = (&self.balls[0][ghost].0[..=distance], run.puzzle().agents()[ghost].goal);
        self.tier.run(
            #[inline(always)]
            || walk_back(balls, goal, &[], run.horizon()),
        )
    }

    /// Gives `ghost` a path within the bound that keeps clear of the other `paths`, and says whether it could.
    pub(in crate::contest) fn route(&mut self, run: &mut Run, paths: &mut Paths, ghost: usize) -> bool {
        self.route_within(run, paths, ghost, run.horizon())
    }

    /// As [`Self::route`], within any `horizon`.
    pub(in crate::contest) fn route_within(
        &mut self,
        run: &mut Run,
        paths: &mut Paths,
        ghost: usize,
        horizon: usize,
    ) -> bool {
        let agent = run.puzzle().agents()[ghost];
        paths[ghost].clear();
        pad(paths, horizon);
        let (mut others, mut count) = ([&[][..]; 2], 0);
        for path in paths.iter().filter(|path| !path.is_empty()) {
            others[count] = path;
            count += 1;
        }
        let others = &others[..count];
        let last_visit =
            others.iter().filter_map(|path| path.iter().rposition(|&cell| cell == agent.goal)).max();
        self.reach.clear();
        self.reach.reserve(horizon + 1);
        self.reach.push(Cells::only(Cells::<WORDS>::bit(agent.start)));
        let path = self.tier.run(
            #[inline(always)]
            || match self.flood(Cells::<WORDS>::bit(agent.goal), others, last_visit.unwrap_or(0), horizon) {
                true => walk_back(&self.reach, agent.goal, others, horizon),
                false => Vec::new(),
            },
        );
        run.budget.spend(self.reach.len() as u64 * Cells::<WORDS>::NODES / 4);
        record(run, ghost, &self.reach);
        paths[ghost] = path;
        !paths[ghost].is_empty()
    }

    /// Extends `reach` until it holds the goal at a time from `earliest` to `horizon`, if it ever does.
    #[inline(always)]
    fn flood(&mut self, goal: Bit, others: &[&[Cell]], earliest: usize, horizon: usize) -> bool {
        let mut reach = self.reach[0];
        for time in 0..horizon {
            let before = &self.reach[time];
            if time >= earliest && before.contains(goal) {
                return true;
            }
            reach = reach.spread() & self.open;
            for path in others {
                let [from, to] = [path[time], path[time + 1]].map(Cells::<WORDS>::bit);
                reach.remove_if(true, to);
                if before.contains(to) && before.moves_from(from).nth(1).is_none() {
                    // The only way to the cell that the other leaves is to trade places with it.
                    reach.remove_if(true, from);
                }
            }
            self.reach.push(reach);
        }
        self.reach[horizon].contains(goal)
    }
}

/// A path through `sets` that ends on `goal`, comes to each of its cells as early as it can, and rests there
/// until `horizon`.
#[inline(always)]
fn walk_back<const WORDS: usize>(
    sets: &[Cells<WORDS>],
    goal: Cell,
    others: &[&[Cell]],
    horizon: usize,
) -> Vec<Cell> {
    let mut path = vec![goal; horizon + 1];
    let mut bit = Cells::<WORDS>::bit(goal);
    for time in (0..sets.len() - 1).rev() {
        let mut moves = sets[time].moves_from(bit);
        for other in others {
            if Cells::<WORDS>::bit(other[time]) == bit {
                moves = moves.without(Moves::between::<WORDS>(bit, Cells::<WORDS>::bit(other[time + 1])));
            }
        }
        bit = Cells::<WORDS>::moved(bit, moves);
        path[time] = Cells::<WORDS>::cell(bit);
    }
    path
}
