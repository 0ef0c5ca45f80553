//! Annealed negotiation: the method that finds the good plans.
//!
//! Every agent has a path, and paths may conflict. In each round one agent after another takes its cheapest path,
//! paying for its delay, for its conflicts, and for the history of conflict where it goes, as wires do in PathFinder
//! (McMurchie and Ebeling, 1995). Conflicts begin cheap, so that all agents settle the large choices together. The
//! penalty is then steered so that the number of conflicts falls geometrically, to none as the budget ends.

mod schedule;
mod worker;

use gridwright_base::{Budget, Random};

use self::schedule::Schedule;
use self::worker::{News, Worker};
use super::recombination::Best;
use crate::improve::power;
use crate::params::sum_of_costs as params;
use crate::routing::reservations::{HISTORY_STEP, Rates, STEP};
use crate::routing::simd::WHOLE;
use crate::routing::space::{Path, Space, sum_of_costs};
use crate::routing::sweep::{Router, saturated};

/// What holds for one round.
#[derive(Clone, Copy)]
struct Terms {
    rates: Rates,
    /// What a conflict adds to the history.
    rise: u16,
    /// The chance that an agent without a conflict is rerouted.
    idle_share: f64,
    /// How fast the history fades, as a share of its first rate.
    fading: f64,
}

impl Terms {
    fn new(schedule: &Schedule, conflicts_per_agent: f64) -> Self {
        let penalty = schedule.penalty();
        let idle_share = match schedule.is_pressing() {
            true => params::PRESSING_IDLE_SHARE.min(params::IDLE_PER_CONFLICT * conflicts_per_agent),
            false => params::IDLE_SHARE,
        };
        let cost = |steps: f64| saturated((steps * f64::from(STEP)) as u32);
        let share =
            |weight: f64| (weight * f64::from(STEP) / f64::from(HISTORY_STEP) * f64::from(WHOLE)) as u16;
        let rates = Rates {
            conflict: cost(penalty),
            parked: cost(penalty * params::TRESPASS_PENALTY),
            history: share(params::HISTORY_WEIGHT),
            history_per_conflict: share(params::CONFLICT_HISTORY_WEIGHT),
            movement: 0,
        };
        Self {
            rates,
            rise: (penalty * params::RISE * f64::from(HISTORY_STEP)) as u16,
            idle_share,
            fading: power(params::LAST_FADING, schedule.progress()),
        }
    }
}

pub(crate) struct Negotiation<'a> {
    workers: Vec<Worker<'a>>,
    /// What each worker did in the last batch, which the others have yet to hear, and its rise of the history.
    news: (Vec<News>, u16),
    paths: Vec<Path>,
    /// The work of the last round.
    round_work: u64,
    /// The conflicts of the very first round, from which every annealing takes its scale.
    first_conflicts: Option<usize>,
    has_been_legal: bool,
    /// What it took to make the last annealing legal.
    pressing_work: Option<u64>,
}

impl<'a> Negotiation<'a> {
    /// Starts from `paths`, with a thread for each of `routers`. Agent `a` belongs to router `a % routers.len()`.
    pub fn new(space: &Space, routers: Vec<Router<'a>>, paths: Vec<Path>, random: &mut Random) -> Self {
        let (threads, agents) = (routers.len(), paths.len());
        let worker = |(thread, router)| {
            Worker::new(space, router, &paths, (thread..agents).step_by(threads), Random::new(random.bits()))
        };
        let workers = routers.into_iter().enumerate().map(worker).collect();
        Self {
            workers,
            news: (Vec::new(), 0),
            round_work: 4 * sum_of_costs(&paths) as u64,
            paths,
            first_conflicts: None,
            has_been_legal: false,
            pressing_work: None,
        }
    }

    /// How many of the budget's threads a negotiation can use.
    pub fn threads(space: &Space, budget: &Budget) -> usize {
        budget.threads().min(space.agent_count() / params::AGENTS_PER_THREAD).max(1)
    }

    pub fn has_been_legal(&self) -> bool {
        self.has_been_legal
    }

    /// The first worker's router, which may be used for any agent.
    pub fn router(&mut self) -> &mut Router<'a> {
        &mut self.workers[0].router
    }

    /// Returns the conflicts that the agents had when their turns came, or `None` if the budget ended first.
    fn round(&mut self, terms: Terms, budget: &mut Budget) -> Option<usize> {
        let (threads, before) = (self.workers.len() as u64, budget.spent());
        let batch = (self.round_work / params::BATCHES).max(params::LEAST_BATCH * threads);
        let (mut turns, mut conflicts) = (0, 0);
        while turns < self.paths.len() {
            let (heard, rise) = std::mem::take(&mut self.news);
            let work = |(thread, worker): (usize, &mut Worker), budget: &mut Budget| {
                worker.hear(thread, &heard, rise);
                if turns == 0 {
                    worker.fade(terms.fading, budget);
                }
                worker.take_turns(terms, budget)
            };
            let news = match &mut self.workers[..] {
                [only] => vec![work((0, only), budget)],
                workers => {
                    budget.capped(batch, |budget| budget.parallel(workers.iter_mut().enumerate(), work))
                }
            };
            for news in &news {
                (turns, conflicts) = (turns + news.turns, conflicts + news.conflicts.len());
                news.changes.iter().for_each(|(agent, _, path)| self.paths[*agent].clone_from(path));
            }
            self.news = (news, terms.rise);
            if 2 * threads * self.workers[0].traffic.bytes() > budget.memory() {
                budget.run_out_of_memory();
            }
            budget.spend(0).then_some(())?;
        }
        self.round_work = budget.spent() - before;
        Some(conflicts * self.paths.len() / turns)
    }

    /// Gives `best` whatever of the paths improves it. Returns whether they are legal.
    fn harvest(&mut self, best: &mut Best, budget: &mut Budget) -> bool {
        let (heard, rise) = std::mem::take(&mut self.news);
        self.workers.iter_mut().enumerate().for_each(|(thread, worker)| worker.hear(thread, &heard, rise));
        let has_conflict = |path: &Path| {
            let mut has_any = false;
            self.workers[0].traffic.for_each_conflict(path, |_, _| has_any = true);
            has_any
        };
        let in_conflict: Vec<bool> = self.paths.iter().map(has_conflict).collect();
        let is_legal = !in_conflict.contains(&true);
        budget.spend(best.sum() as u64 / 8);
        if is_legal && !self.has_been_legal && sum_of_costs(&self.paths) < best.sum() {
            best.offer(&self.paths);
        } else if is_legal || self.has_been_legal {
            best.fuse(&self.paths, &in_conflict, budget);
        }
        self.has_been_legal |= is_legal;
        is_legal
    }

    /// Anneals for about `effort`, or for what the budget has left, and then presses for a legal plan while that
    /// gets anywhere. Whatever of its paths improves on `best` goes there. Returns whether it came to a legal plan.
    pub fn anneal(&mut self, effort: u64, best: &mut Best, budget: &mut Budget) -> bool {
        let (mut schedule, mut fusing) = (Schedule::new(effort, self.pressing_work, budget), 0);
        let mut terms = Terms::new(&schedule, 0.0);
        while let Some(conflicts) = self.round(terms, budget) {
            let may_fuse =
                (fusing as f64) < params::FUSING_SHARE * schedule.progress() * schedule.spent(budget) as f64;
            if conflicts == 0 || may_fuse && self.has_been_legal && conflicts < self.paths.len() / 4 {
                let before = budget.spent();
                let is_legal = self.harvest(best, budget);
                fusing += budget.spent() - before;
                if best.is_good_enough() || is_legal && schedule.is_pressing() {
                    self.pressing_work = Some(schedule.pressing_work(budget));
                    return true;
                }
            }
            schedule.advance(
                conflicts,
                *self.first_conflicts.get_or_insert(conflicts),
                self.round_work,
                budget,
            );
            terms = Terms::new(&schedule, conflicts as f64 / self.paths.len() as f64);
            if schedule.has_stalled(budget) {
                break;
            }
        }
        self.harvest(best, budget)
    }
}
