//! The search for the least sum of costs, from any legal plan.
//!
//! The stages of [`Search::stages`] take turns in ever longer rounds, so there is a good plan early and a proof as soon
//! as one is cheap. But one slow annealing beats several quick ones, so where the budget has an end those rounds get
//! only a small part of it, and one last round takes all the rest.

#[cfg(test)]
mod tests;

use std::time::Duration;

use gridwright_base::{Budget, Incumbent, ProofKind, Stop, Turn, Vectors};

use super::stages::{Stage, leaving, round, rounds};
use crate::exact::joint::{Cost, Joint};
use crate::exact::lagrangian::Lagrangian;
use crate::exact::lazy_cbs::LazyCbs;
use crate::graph::Instance;
use crate::improve::best::Best;
use crate::improve::lns::Lns;
use crate::improve::sum_of_costs::Annealing;
use crate::improve::tidy;
use crate::params::lagrangian::{FULL_TURN_ITERATIONS, ITERATION_EFFORT};
use crate::params::sum_of_costs::*;
use crate::routing::space::{MAX_HORIZON, Path, Space, sum_of_costs};
use crate::routing::sweep::Router;
use crate::routing::visits::Visits;
use crate::rules::SumOfCosts;
use crate::{Certificate, Plan, Puzzle};

/// What is kept back for each cell of the last plan, whose replay cannot be interrupted.
const REPLAY_TIME_PER_CELL: Duration = Duration::from_nanos(25);

/// Shares of the memory. The routers have a quarter.
const ANNEALING_MEMORY: f64 = 0.3;
const LNS_MEMORY: f64 = 0.15;
const PROVER_MEMORY: f64 = 0.15;

/// What is asked, beside a low sum of costs.
#[derive(Clone, Copy, Default)]
pub(super) struct Task {
    /// Only plans of at most this makespan count, for the bound too.
    pub horizon: Option<usize>,
    /// The Lagrangian bound is wanted even where another is higher.
    pub is_certified: bool,
}

/// Takes the needless steps out of a legal plan, and keeps to its makespan.
pub(super) fn tidy(puzzle: &Puzzle, plan: &Plan, budget: &mut Budget) -> Option<Plan> {
    tidy::within_makespan(&Instance::new(puzzle), plan, &[], budget)
}

/// Improves the incumbent's plan and bound until they meet or the budget ends.
pub(super) fn improve<'p>(
    task: Task,
    incumbent: &mut Incumbent<'p, SumOfCosts<'p>>,
    budget: &mut Budget,
) -> Certificate {
    let instance = &Instance::new(incumbent.puzzle().0);
    let Some(plan) = incumbent.plan() else { return Certificate::default() };
    let bytes = if plan.makespan() < MAX_HORIZON / 2 { 6 * Space::bytes(instance) } else { u64::MAX };
    if !(budget.can_hold(bytes) && budget.spend(instance.graph.open_count() as u64 / 4)) {
        return Certificate::default();
    }
    let space = &Space::new(instance, task.horizon.unwrap_or(MAX_HORIZON));
    let Some(mut search) = Search::new(task, space, incumbent, budget) else {
        return Certificate::default();
    };
    search.run(incumbent, budget);
    search.lagrangian.map(|lagrangian| lagrangian.certificate()).unwrap_or_default()
}

struct Search<'a> {
    task: Task,
    space: &'a Space,
    /// One for each thread of the annealing.
    routers: Vec<Router<'a>>,
    shortest_paths: Vec<Path>,
    distances: Vec<usize>,
    best: Best<'a>,
    /// About the nodes of the present round.
    round: u64,
    /// What the longest annealing took. With less than that, another would do no better.
    longest_annealing: u64,
    /// What the cores added to their bound in their last turn.
    last_gain: i64,
    // Each of these is made at its first turn.
    annealing: Option<Annealing>,
    cores: Option<LazyCbs<'a>>,
    lagrangian: Option<Lagrangian<'a>>,
    joint: Option<Joint<'a>>,
}

type Results<'i, 'p> = Incumbent<'i, SumOfCosts<'p>>;

impl<'a> Search<'a> {
    fn new(task: Task, space: &'a Space, incumbent: &mut Results, budget: &mut Budget) -> Option<Self> {
        let agents = space.agent_count();
        let useful_threads = agents / AGENTS_PER_THREAD.get();
        let threads = if useful_threads > 1 { useful_threads.min(budget.threads()) } else { 1 };
        let shares = budget.parallel(0..threads, |thread, budget| {
            let (mut router, mut random) =
                (Router::new(space, Vectors::detect(), budget.memory() / 4), budget.random());
            let shortest_path = |agent| {
                let path = router.shortest_path(agent, &mut random);
                budget.spend(router.take_work()).then_some(path)
            };
            let paths: Option<Vec<Path>> = (thread..agents).step_by(threads).map(shortest_path).collect();
            paths.map(|paths| (router, paths))
        });
        let (routers, mut shares): (Vec<_>, Vec<_>) = shares.into_iter().collect::<Option<_>>()?;
        let shortest_paths = Vec::from_iter(
            (0..agents).map(|agent| std::mem::take(&mut shares[agent % threads][agent / threads])),
        );
        let sum = sum_of_costs(&shortest_paths);
        incumbent
            .tighten(sum, || ProofKind::Distances.because(format!("the shortest paths add up to {sum}")));
        let best = Best::new(space, space.paths(incumbent.plan()?));
        if !budget.can_hold(6 * Visits::bytes_for(space, best.paths())) {
            return None;
        }
        Some(Self {
            task,
            space,
            routers,
            distances: shortest_paths.iter().map(|path| path.len() - 1).collect(),
            shortest_paths,
            best,
            round: 0,
            longest_annealing: 0,
            last_gain: 0,
            annealing: None,
            cores: None,
            lagrangian: None,
            joint: None,
        })
    }

    /// The provers come first, so that the annealing can have whatever they leave.
    fn stages<'p>() -> [Stage<Self, SumOfCosts<'p>>; 5] {
        [
            Stage { weight: |it, _| LAZY_CBS.get() * it.proving_weights()[0], turn: Self::find_cores },
            Stage { weight: |it, _| LAGRANGIAN.get() * it.proving_weights()[1], turn: Self::price },
            Stage {
                weight: |it, _| if Joint::suits_sums(it.space) { JOINT.get() } else { 0.0 },
                turn: Self::search_jointly,
            },
            Stage { weight: |_, _| ANNEALING.get(), turn: Self::anneal },
            Stage {
                weight: |it, _| if it.has_failed_to_anneal() { SOLE_LNS.get() } else { LNS.get() },
                turn: Self::search_neighbourhoods,
            },
        ]
    }

    fn run(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        let scale = self.sum_of_distances() as u64 + 100;
        let cells = self.distances.len() * self.distances.iter().max().unwrap_or(&0);
        budget.keep_back(REPLAY_TIME_PER_CELL.mul_f64(cells as f64));
        let (mut stages, first) = (Self::stages(), FIRST_ROUND_EFFORT.get() * scale);
        let stop = leaving(TIDYING_EFFORT.get() * scale, TIDYING_SHARE.get(), budget, |budget| {
            let mut play = |incumbent: &mut Incumbent<_>, budget: &mut Budget| {
                self.finish_annealing(incumbent, budget);
                self.round = budget.nodes_left().unwrap_or(u64::MAX);
                round(&mut stages, self, incumbent, budget)
            };
            if budget.nodes_left().is_none_or(|left| EARLY_SHARE.get() * left as f64 > first as f64) {
                let first = first / budget.threads() as u64;
                budget.portion(EARLY_SHARE.get(), |budget| {
                    rounds((first, GROWTH.get()), incumbent, budget, &mut play)
                });
            }
            while !incumbent.is_settled() && budget.spend(scale) && play(incumbent, budget) == Turn::Paused {}
        });
        self.annealing = None;
        budget.portion(1.0, |budget| self.tidy(incumbent, budget));
        if !incumbent.is_settled() {
            budget.end(stop);
        } else if self.task.is_certified && !budget.is_exhausted() {
            budget.capped(budget.spent().max(CERTIFYING_NODES.get()), |budget| self.price(incumbent, budget));
        }
    }

    fn sum_of_distances(&self) -> i64 {
        self.distances.iter().sum::<usize>() as i64
    }

    fn delay(&self) -> i64 {
        self.best.sum() - self.sum_of_distances()
    }

    fn has_failed_to_anneal(&self) -> bool {
        self.longest_annealing > 0 && !self.annealing.as_ref().is_some_and(Annealing::has_been_legal)
    }

    /// The weights of Lazy CBS and of the Lagrangian bound. Both start from the best plan, so they wait for a good one.
    fn proving_weights(&self) -> [f64; 2] {
        if self
            .annealing
            .as_ref()
            .map_or(self.longest_annealing == 0 && ANNEALING.get() > 0.0, Annealing::is_unfinished)
        {
            return [0.0; 2];
        }
        let is_small = self.delay() < SMALL_DELAY.get() as i64;
        let is_in_sight = self.cores.as_ref().is_none_or(|cores| {
            self.best.sum() - cores.bound()
                <= CLOSE_GAP.get() as i64 + CLOSE_TURNS.get() as i64 * self.last_gain
        });
        let is_sparse = (self.delay() as f64) < SPARSE_DELAY.get() * self.distances.len() as f64;
        let iterations =
            LEADING.get() * self.round as f64 / (ITERATION_EFFORT.get() * self.sum_of_distances() as f64);
        let [cores, prices] = if is_small && is_in_sight {
            [CLOSING.get(), TRAILING.get()]
        } else if is_small {
            [SMALL.get(), LEADING.get()]
        } else if is_sparse || iterations < FULL_TURN_ITERATIONS.get() / 2.0 {
            [LEADING.get(), 0.0]
        } else {
            [TRAILING.get(), LEADING.get()]
        };
        [
            if LazyCbs::suits(&self.best) { cores } else { 0.0 },
            if self.task.is_certified { LEADING.get() } else { prices },
        ]
    }

    /// Tells the plans' stages when to stop.
    fn aim_at(&mut self, incumbent: &Results) {
        self.best.good_enough = (incumbent.bound() as f64 * (1.0 + incumbent.gap())) as i64;
    }

    fn offer(&mut self, method: &'static str, incumbent: &mut Results, budget: &mut Budget) {
        if incumbent.value() > Some(self.best.sum()) {
            let plan = self.space.plan(self.best.paths());
            budget.spend((plan.paths.len() * plan.makespan()) as u64 / 4);
            incumbent.offer(plan, method);
        }
    }

    /// Raises the bound, with a reason that says what `method` has shown.
    fn tighten(&self, bound: i64, kind: ProofKind, method: &str, incumbent: &mut Results) {
        let sum = self.sum_of_distances();
        incumbent.tighten(bound, || {
            kind.because(format!(
                "the shortest paths add up to {sum}, and {method} that giving way costs at least {} more",
                bound - sum
            ))
        });
    }

    /// An annealing that is cut short before it is legal would be nearly all lost.
    fn finish_annealing(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        if let Some(annealing) = &mut self.annealing {
            budget.portion(FINISHING_SHARE.get(), |budget| {
                budget.with_memory(ANNEALING_MEMORY, |budget| {
                    annealing.finish(&mut self.routers, &mut self.best, budget)
                })
            });
            self.offer("negotiation", incumbent, budget);
        }
    }

    fn anneal(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        self.aim_at(incumbent);
        budget.with_memory(ANNEALING_MEMORY, |budget| {
            let new = || Annealing::new(self.space, self.routers.len(), &self.shortest_paths, budget);
            let mut annealing = self.annealing.take().or_else(new)?;
            if !self.best.is_good_enough() && budget.nodes_left()? > self.longest_annealing {
                let before = budget.spent();
                annealing.anneal(&mut self.routers, &mut self.best, budget);
                self.longest_annealing = self.longest_annealing.max(budget.spent() - before);
                self.offer("negotiation", incumbent, budget);
            }
            self.annealing = Some(annealing).filter(|_| budget.stop() != Some(Stop::Memory));
            Some(())
        });
        self.longest_annealing = self.longest_annealing.max(1);
    }

    fn search_neighbourhoods(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        self.aim_at(incumbent);
        // Where the provers have had no turn, they get a part of what the annealing has left.
        let share = if self.cores.is_none() && self.lagrangian.is_none() { 0.5 } else { 1.0 };
        let stop = budget.portion(share, |budget| {
            budget.with_memory(LNS_MEMORY, |budget| {
                if let Some(mut lns) = Lns::new(self.space, &mut self.routers, &mut self.best, budget) {
                    budget.portion(0.5, |budget| lns.tidy(budget));
                    lns.search(budget);
                }
                budget.stop()
            })
        });
        self.offer("neighbourhood search", incumbent, budget);
        if stop == Some(Stop::Memory) {
            budget.run_out_of_memory();
        }
    }

    /// Among plans of one sum of costs, takes one in which agents wait and do not wander.
    fn tidy(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        budget.with_memory(ANNEALING_MEMORY, |budget| {
            if self.delay() > 0
                && let Some(mut lns) = Lns::new(self.space, &mut self.routers, &mut self.best, budget)
            {
                lns.tidy(budget);
                incumbent.polish(self.space.plan(self.best.paths()));
            }
        });
    }

    fn find_cores(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        budget.with_memory(PROVER_MEMORY, |budget| {
            let mut cores = self
                .cores
                .take()
                .or_else(|| LazyCbs::new(self.space, &self.best, &self.distances, budget))?;
            let before = cores.bound();
            if let Some(paths) = cores.run(self.best.sum(), &mut self.routers[0], budget) {
                self.best.offer(paths);
            }
            self.last_gain = cores.bound() - before;
            self.offer("conflict-based search", incumbent, budget);
            self.tighten(cores.bound(), ProofKind::Cores, "a search of their conflicts shows", incumbent);
            self.cores = Some(cores);
            Some(())
        });
    }

    fn price(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        budget.with_memory(PROVER_MEMORY, |budget| {
            let new = || Lagrangian::new(self.space, self.best.paths().to_vec(), &self.distances, budget);
            let mut lagrangian = self.lagrangian.take().or_else(new)?;
            lagrangian.run(self.best.sum(), &mut self.routers, budget);
            self.tighten(
                lagrangian.bound(),
                ProofKind::Lagrangian,
                "tolls on the busiest cells show",
                incumbent,
            );
            self.lagrangian = Some(lagrangian);
            Some(())
        });
    }

    fn search_jointly(&mut self, incumbent: &mut Results, budget: &mut Budget) {
        budget.with_memory(ANNEALING_MEMORY, |budget| {
            let cost = if self.task.horizon.is_some() { Cost::SumWithinHorizon } else { Cost::Sum };
            let mut joint = self.joint.take().or_else(|| Joint::new(self.space, cost, budget))?;
            if let Some(paths) = joint.run(self.best.sum(), budget) {
                self.best.offer(&paths);
            }
            self.offer("joint search", incumbent, budget);
            self.tighten(
                joint.bound(),
                ProofKind::Exhaustion,
                "a search of all the agents' moves shows",
                incumbent,
            );
            self.joint = Some(joint).filter(|_| budget.stop() != Some(Stop::Memory));
            Some(())
        });
    }
}
