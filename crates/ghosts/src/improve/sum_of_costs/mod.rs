//! Annealed negotiation: the method that finds the good plans.
//!
//! Every agent has a path, and paths may conflict. In each round one agent after another takes its cheapest path,
//! paying for its delay, for its conflicts, and for the history of conflict where it goes, as wires do in PathFinder
//! (McMurchie and Ebeling, 1995). Conflicts begin cheap, so that all agents settle the large choices together. The
//! penalty is then steered so that the number of conflicts falls geometrically, to none as the budget ends.

mod schedule;
mod worker;

use gridwright_base::Budget;

use self::schedule::Schedule;
use self::worker::{Terms, Worker};
use super::best::Best;
use super::links::Links;
use crate::routing::congestion::Congestion;
use crate::routing::reservations::Reservations;
use crate::routing::space::{Path, Space};
use crate::routing::sweep::Router;

pub(crate) struct Annealing {
    workers: Vec<Worker>,
    agents: usize,
    /// That of an annealing which its budget cut short, while it was ending its last conflicts.
    unfinished: Option<Schedule>,
    /// The conflicts of the very first round, from which every annealing takes its scale.
    first_conflicts: Option<usize>,
    /// What it took to make the last annealing legal, once one has been.
    pub legalising_work: Option<u64>,
    has_been_legal: bool,
}

impl Annealing {
    /// Starts from `paths`. Agent `a` belongs to thread `a % threads`. `None` if the budget ends, or its memory does.
    pub fn new(space: &Space, threads: usize, paths: &[Path], budget: &mut Budget) -> Option<Self> {
        let workers = budget.parallel(0..threads, |thread, budget| {
            let agents = (thread..paths.len()).step_by(threads).map(|agent| (agent, paths[agent].clone()));
            let reservations = Reservations::of(space, paths, budget).ok_or(budget.stop())?;
            Ok(Worker::new(Congestion::new(space, reservations), agents.collect(), budget.random()))
        });
        let workers = workers
            .into_iter()
            .collect::<Result<_, Option<_>>>()
            .map_err(|stop| stop.map(|stop| budget.end(stop)))
            .ok()?;
        let (unfinished, first_conflicts, legalising_work) = (None, None, None);
        Some(Self {
            workers,
            agents: paths.len(),
            unfinished,
            first_conflicts,
            legalising_work,
            has_been_legal: false,
        })
    }

    pub fn has_been_legal(&self) -> bool {
        self.has_been_legal
    }

    pub fn is_unfinished(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Gives every agent about one turn. Returns the conflicts that they had then, or `None` if the budget ended.
    fn round(&mut self, terms: Terms, routers: &mut [Router], budget: &mut Budget) -> Option<usize> {
        let (threads, agents) = (self.workers.len(), self.agents);
        let jobs = self.workers.iter_mut().zip(routers).zip(Links::between(threads));
        let tallies = budget.parallel(jobs, |((worker, router), links), budget| {
            worker.round(terms, agents, router, links, budget)
        });
        let [turns, conflicts] = [0, 1].map(|index| tallies.iter().map(|tally| tally[index]).sum::<usize>());
        let bytes = self.workers.iter().map(|worker| worker.congestion.bytes()).sum();
        (budget.can_hold(bytes) && budget.spend(0)).then(|| conflicts * agents / turns.max(1))
    }

    /// Offers the paths to `best` if they are legal, and says whether they are.
    fn extract(&mut self, best: &mut Best, budget: &mut Budget) -> bool {
        let mut paths = vec![Path::new(); self.agents];
        for (agent, path) in self.workers.iter().flat_map(|worker| &worker.agents) {
            paths[*agent].clone_from(path);
        }
        let reservations = &self.workers[0].congestion.reservations;
        let is_legal = paths.iter().all(|path| reservations.conflicts(path) == 0);
        budget.spend(best.sum() as u64 / 8);
        if is_legal {
            best.offer(&paths);
        }
        self.has_been_legal |= is_legal;
        is_legal
    }

    /// Goes on with an annealing that was cut short, if there is one.
    pub fn finish(&mut self, routers: &mut [Router], best: &mut Best, budget: &mut Budget) {
        if let Some(schedule) = self.unfinished.take() {
            self.follow(schedule, routers, best, budget);
        }
    }

    /// Anneals for what the budget has left, and then ends the conflicts while that gets anywhere. Its legal plans are
    /// offered to `best`.
    pub fn anneal(&mut self, routers: &mut [Router], best: &mut Best, budget: &mut Budget) {
        self.unfinished = None;
        self.follow(Schedule::new(self.legalising_work), routers, best, budget);
    }

    fn follow(
        &mut self,
        mut schedule: Schedule,
        routers: &mut [Router],
        best: &mut Best,
        budget: &mut Budget,
    ) {
        let (mut terms, mut before) = (Terms::new(&schedule, 0.0), budget.spent());
        while !schedule.has_stalled() {
            let Some(conflicts) = self.round(terms, routers, budget) else {
                self.unfinished =
                    Some(schedule).filter(|schedule| schedule.is_legalising() && !self.has_been_legal);
                break;
            };
            if conflicts == 0
                && self.extract(best, budget)
                && (best.is_good_enough() || schedule.is_legalising())
            {
                self.legalising_work = Some(schedule.legalising_work() + budget.spent() - before);
                return;
            }
            let work = budget.spent() - std::mem::replace(&mut before, budget.spent());
            schedule.advance(
                conflicts,
                *self.first_conflicts.get_or_insert(conflicts),
                work,
                budget.nodes_left(),
            );
            terms = Terms::new(&schedule, conflicts as f64 / self.agents as f64);
        }
        self.extract(best, budget);
    }
}
