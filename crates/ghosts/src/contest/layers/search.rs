//! Exact search for two or three ghosts, a layer of bit sets at a time.
//!
//! Layers grow from both ends towards a horizon. A pair's layers drop every ghost that could not reach the
//! other end in time even alone; a trio's drop every pair that could not, by that pair's own layers. No plan
//! within the horizon is lost that way, so the first two layers that meet give a shortest plan, and if none
//! do, the horizon is too short.

use gridwright_base::Cell;

use super::board::Board;
use super::cells::{Bit, Cells};
use super::tree::{Position, Tree};
use crate::contest::team::{Effort, MAX_GHOSTS, Paths};
use crate::portfolio::run::Run;

/// The members of a trio that each of its guides follows.
const PAIRS: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

/// From the starts, and from the goals.
type Ends<T> = [T; 2];

/// For each member of a trio and each time, the cells that are not yet ruled out.
type Windows<const WORDS: usize> = [Vec<Cells<WORDS>>; MAX_GHOSTS];

/// The leaders' paths, or none within the horizon.
type Verdict = Option<Paths>;

/// A search ran out of effort.
struct GaveUp;

impl<const WORDS: usize> Board<WORDS> {
    /// Raises the bound to the makespan of `team` alone and returns its paths, unless `effort` runs out. The
    /// ghost with the most time to spare should come last.
    pub(in crate::contest) fn layers(
        &mut self,
        run: &mut Run,
        team: &[usize],
        effort: Effort,
    ) -> Option<Paths> {
        let (mut pair, mut trio, mut guides) = Default::default();
        let first = run.horizon();
        let mut paths = loop {
            // A longer horizon prunes less, but spares the search from starting over at every step.
            let horizon = run.horizon() + (run.horizon() - first) / 2 + usize::from(team.len() == 2);
            self.reach_out(run, team, horizon);
            let sweep = Sweep { board: self, team, horizon, effort };
            match if team.len() == 2 {
                sweep.pair(run, &mut pair)
            } else {
                sweep.trio(run, &mut trio, &mut guides)
            } {
                Ok(Some(paths)) => break paths,
                Ok(None) => run.prove(team, horizon + 1),
                Err(GaveUp) => return None,
            }
        };
        run.prove(team, paths[team[0]].len() - 1);
        // Routing finds the last ghost's path again, and takes aimless wandering out of the second's.
        let routed = team[1..].iter().rev().all(|&ghost| self.route(run, &mut paths, ghost));
        assert!(routed, "the layers held a path that routing missed");
        Some(paths)
    }

    fn reach_out(&mut self, run: &Run, team: &[usize], horizon: usize) {
        for &ghost in team {
            for (balls, centre) in self.balls.iter_mut().zip(ends(run, ghost)) {
                balls[ghost].grow(centre, &self.open, self.tier, |radius, _| radius >= horizon);
            }
        }
    }
}

/// A search for the shortest plan from the proved bound up to one horizon.
struct Sweep<'a, const WORDS: usize> {
    board: &'a Board<WORDS>,
    team: &'a [usize],
    horizon: usize,
    effort: Effort,
}

impl<const WORDS: usize> Sweep<'_, WORDS> {
    fn pair(&self, run: &mut Run, trees: &mut Ends<Tree<WORDS, 1>>) -> Result<Verdict, GaveUp> {
        self.meet(
            run,
            trees,
            0,
            #[inline(always)]
            |tree, side| tree.grow([0, 1].map(|member| self.ball(member, side, tree.depth()))),
        )
    }

    fn trio(
        &self,
        run: &mut Run,
        trees: &mut Ends<Tree<WORDS, 2>>,
        guides: &mut Ends<[Tree<WORDS, 1>; 3]>,
    ) -> Result<Verdict, GaveUp> {
        let window = |member: usize| {
            let [from_start, from_goal] = self.board.balls.each_ref().map(|balls| &balls[self.team[member]]);
            (0..=self.horizon)
                .map(|time| *from_start.within(time) & *from_goal.within(self.horizon - time))
                .collect()
        };
        let mut windows: Windows<WORDS> = std::array::from_fn(window);
        let mut held = 0;
        for (pair, members) in PAIRS.into_iter().enumerate() {
            for (side, guides) in guides.iter_mut().enumerate() {
                self.fill(run, &mut guides[pair], members, side, &mut windows, held)?;
                if guides[pair].newest().is_empty() {
                    return Ok(None);
                }
                held += guides[pair].bytes();
            }
        }
        self.meet(
            run,
            trees,
            held,
            #[inline(always)]
            |tree, side| {
                for guide in &mut guides[1 - side] {
                    guide.turn_to(self.horizon - tree.depth() - 1);
                }
                tree.grow(&windows[0][self.time(side, tree.depth() + 1)], &guides[1 - side]);
            },
        )
    }

    /// Grows the layers of two members all the way from one end, and narrows their windows to what is in them.
    fn fill(
        &self,
        run: &mut Run,
        guide: &mut Tree<WORDS, 1>,
        members: [usize; 2],
        side: usize,
        windows: &mut Windows<WORDS>,
        held: u64,
    ) -> Result<(), GaveUp> {
        guide.restart(self.root(run, &members, side));
        self.board.tier.run(
            #[inline(always)]
            || {
                for time in (1..=self.horizon).map(|depth| self.time(side, depth)) {
                    self.pay(run, guide, held)?;
                    guide.grow(members.map(|member| &windows[member][time]));
                    [windows[members[0]][time], windows[members[1]][time]] = guide.presence();
                }
                Ok(())
            },
        )
    }

    /// Grows the smaller of the two newest layers until they meet. `held` bytes are in use elsewhere.
    fn meet<const LEADERS: usize>(
        &self,
        run: &mut Run,
        trees: &mut Ends<Tree<WORDS, LEADERS>>,
        held: u64,
        mut grow: impl FnMut(&mut Tree<WORDS, LEADERS>, usize),
    ) -> Result<Verdict, GaveUp> {
        for (side, tree) in trees.iter_mut().enumerate() {
            tree.restart(self.root(run, &[0, 1, 2], side));
        }
        self.board.tier.run(
            #[inline(always)]
            || {
                for length in 1..=self.horizon {
                    let side = usize::from(trees[1].newest().len() < trees[0].newest().len());
                    self.pay(run, &trees[side], held + trees[1 - side].bytes())?;
                    grow(&mut trees[side], side);
                    if run.is_traced() {
                        self.record(run, &trees[side], side);
                    }
                    if trees[side].newest().is_empty() {
                        break;
                    }
                    if length >= run.horizon()
                        && let Some(meeting) = meeting(trees)
                    {
                        return Ok(Some(self.leaders_paths(trees, meeting)));
                    }
                }
                Ok(None)
            },
        )
    }

    /// Accounts for the next layer of `tree`, which is seldom more than twice the newest.
    #[inline(always)]
    fn pay<const LEADERS: usize>(
        &self,
        run: &mut Run,
        tree: &Tree<WORDS, LEADERS>,
        held: u64,
    ) -> Result<(), GaveUp> {
        let nodes = (tree.newest().len() * LEADERS * LEADERS) as u64 * Cells::<WORDS>::NODES;
        let bytes = held + tree.bytes() + 2 * size_of_val(tree.newest()) as u64;
        self.effort.spend(run, nodes, bytes).then_some(()).ok_or(GaveUp)
    }

    /// Where `member` must be one step beyond `depth` from `side`, to reach the other end in time.
    #[inline(always)]
    fn ball(&self, member: usize, side: usize, depth: usize) -> &Cells<WORDS> {
        self.board.balls[1 - side][self.team[member]].within(self.horizon - depth - 1)
    }

    #[inline(always)]
    fn time(&self, side: usize, depth: usize) -> usize {
        [depth, self.horizon - depth][side]
    }

    fn root<const LEADERS: usize>(&self, run: &Run, members: &[usize], side: usize) -> Position<LEADERS> {
        let bit = |at: usize| Cells::<WORDS>::bit(ends(run, self.team[members[at]])[side]);
        (std::array::from_fn(bit), bit(LEADERS))
    }

    fn leaders_paths<const LEADERS: usize>(
        &self,
        trees: &Ends<Tree<WORDS, LEADERS>>,
        meeting: Position<LEADERS>,
    ) -> Paths {
        let mut placements = trees[0].way_to_root(meeting);
        placements.reverse();
        placements.extend(&trees[1].way_to_root(meeting)[1..]);
        let mut paths = Paths::default();
        for leader in 0..LEADERS {
            paths[self.team[leader]] =
                placements.iter().map(|bits| Cells::<WORDS>::cell(bits[leader])).collect();
        }
        paths
    }

    #[cold]
    fn record<const LEADERS: usize>(&self, run: &mut Run, tree: &Tree<WORDS, LEADERS>, side: usize) {
        let positions = tree.newest().iter().flat_map(|entry| {
            entry.last.bits().map(|last: Bit| -> [Cell; MAX_GHOSTS] {
                std::array::from_fn(|member| {
                    Cells::<WORDS>::cell(*entry.leaders.get(member).unwrap_or(&last))
                })
            })
        });
        run.record(side == 1, tree.depth(), self.team, positions);
    }
}

/// A joint position that both newest layers hold.
#[inline(always)]
fn meeting<const WORDS: usize, const LEADERS: usize>(
    [one, other]: &Ends<Tree<WORDS, LEADERS>>,
) -> Option<Position<LEADERS>> {
    one.newest().iter().find_map(|entry| {
        let shared = *other.get(entry.leaders)? & entry.last;
        Some((entry.leaders, shared.bits().next()?))
    })
}

fn ends(run: &Run, ghost: usize) -> Ends<Cell> {
    let agent = run.puzzle().agents()[ghost];
    [agent.start, agent.goal]
}
