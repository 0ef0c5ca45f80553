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
use super::links::Links;
use super::recombination::Best;
use crate::params::annealing::*;
use crate::routing::congestion::Congestion;
use crate::routing::reservations::Reservations;
use crate::routing::space::{Path, Space, sum_of_costs};
use crate::routing::sweep::Router;

pub(crate) struct Annealing {
    workers: Vec<Worker>,
    paths: Vec<Path>,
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
            paths: paths.to_vec(),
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
        let (threads, agents) = (self.workers.len(), self.paths.len());
        let jobs = self.workers.iter_mut().zip(routers).zip(Links::between(threads));
        let tallies = budget.parallel(jobs, |((worker, router), links), budget| {
            worker.round(terms, agents, router, links, budget)
        });
        let [turns, conflicts] = [0, 1].map(|index| tallies.iter().map(|tally| tally[index]).sum::<usize>());
        let bytes = self.workers.iter().map(|worker| worker.congestion.bytes()).sum();
        (budget.can_hold(bytes) && budget.spend(0)).then(|| conflicts * agents / turns.max(1))
    }

    /// Gives `best` whatever of the paths improves it. Returns whether they are legal.
    fn extract(&mut self, best: &mut Best, budget: &mut Budget) -> bool {
        for (agent, path) in self.workers.iter().flat_map(|worker| &worker.agents) {
            self.paths[*agent].clone_from(path);
        }
        let reservations = &self.workers[0].congestion.reservations;
        let in_conflict = Vec::from_iter(self.paths.iter().map(|path| reservations.conflicts(path) > 0));
        let is_legal = !in_conflict.contains(&true);
        budget.spend(best.sum() as u64 / 8);
        if is_legal && !self.has_been_legal && sum_of_costs(&self.paths) < best.sum() {
            best.offer(&self.paths);
        } else if is_legal || self.has_been_legal {
            best.recombine(&self.paths, &in_conflict, budget);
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

    /// Anneals for about `effort`, or for what the budget has left, and then ends the conflicts while that gets
    /// anywhere. Whatever of its paths improves on `best` goes there.
    pub fn anneal(&mut self, effort: u64, routers: &mut [Router], best: &mut Best, budget: &mut Budget) {
        self.unfinished = None;
        self.follow(Schedule::new(effort, self.legalising_work), routers, best, budget);
    }

    fn follow(
        &mut self,
        mut schedule: Schedule,
        routers: &mut [Router],
        best: &mut Best,
        budget: &mut Budget,
    ) {
        let (mut terms, mut recombining, mut before) = (Terms::new(&schedule, 0.0), 0, budget.spent());
        while !schedule.has_stalled() {
            let Some(conflicts) = self.round(terms, routers, budget) else {
                self.unfinished =
                    Some(schedule).filter(|schedule| schedule.is_legalising() && !self.has_been_legal);
                break;
            };
            let allowance = RECOMBINING_SHARE.get() * schedule.progress() * schedule.spent() as f64;
            if conflicts == 0
                || (recombining as f64) < allowance && self.has_been_legal && conflicts < self.paths.len() / 4
            {
                let began = budget.spent();
                let is_legal = self.extract(best, budget);
                recombining += budget.spent() - began;
                if best.is_good_enough() || is_legal && schedule.is_legalising() {
                    self.legalising_work = Some(schedule.legalising_work() + budget.spent() - before);
                    return;
                }
            }
            let work = budget.spent() - std::mem::replace(&mut before, budget.spent());
            schedule.advance(
                conflicts,
                *self.first_conflicts.get_or_insert(conflicts),
                work,
                budget.nodes_left(),
            );
            terms = Terms::new(&schedule, conflicts as f64 / self.paths.len() as f64);
        }
        self.extract(best, budget);
    }
}
