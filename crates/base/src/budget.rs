//! The running account of a search's time and work.
//!
//! A *node* is a unit of work, meant to take some tens of nanoseconds. Searches never read the clock
//! themselves: under a node limit nothing that a budget reports depends on timing, so runs repeat exactly.
//! Beside a time limit, that holds for a run that ends within half of the time, unless the node limit is so
//! far out of reach that the budget is paced by the clock.

use std::time::Duration;

use crate::clock::Instant;
use crate::pool::Pool;
use crate::{Cancel, Limits, Random, Stop};

const NODES_BETWEEN_CLOCK_READS: u64 = 2048;

/// For planning only: what a second is worth when there is no node limit.
const NOMINAL_NODES_PER_SECOND: f64 = 2e7;

/// A node limit that needs more than this many times the nominal speed will not come before the time limit.
const REACHABLE_SPEED: f64 = 2.0;

/// Where nodes set the pace, the clock cuts a stage short only after this share of the time left.
const LEAST_TIME_SHARE: f64 = 0.5;

pub struct Budget<'a> {
    limits: &'a Limits,
    started: Instant,
    deadline: Option<Instant>,
    allowance: Option<u64>,
    /// Whether stages are planned by the node limit, and not by the clock.
    is_paced_by_nodes: bool,
    spent: u64,
    next_check: u64,
    stop: Option<Stop>,
    threads: usize,
    pool: Pool,
    memory: u64,
    random: Random,
    /// Thrown by a fellow worker that has made the others' work needless.
    called_off: Option<Cancel>,
}

impl<'a> Budget<'a> {
    /// Starts the clock.
    pub fn new(limits: &'a Limits) -> Self {
        let started = Instant::now();
        let reach = limits.time.map_or(f64::INFINITY, |time| {
            time.as_secs_f64() * NOMINAL_NODES_PER_SECOND * REACHABLE_SPEED * limits.threads.max(1) as f64
        });
        Self {
            limits,
            started,
            deadline: limits.time.and_then(|time| started.checked_add(time)),
            allowance: limits.nodes,
            is_paced_by_nodes: limits.nodes.is_some_and(|nodes| nodes as f64 <= reach),
            spent: 0,
            next_check: 0,
            stop: None,
            threads: limits.threads.max(1),
            pool: Pool::new(limits.threads),
            memory: limits.memory,
            random: Random::new(limits.seed),
            called_off: None,
        }
    }

    /// Records work, and says whether the search may go on. Cheap enough for an inner loop.
    #[inline]
    pub fn spend(&mut self, nodes: u64) -> bool {
        self.spent += nodes;
        self.spent < self.next_check || !self.is_exhausted()
    }

    /// Whether a limit has been reached, by the clock as it stands now.
    pub fn is_exhausted(&mut self) -> bool {
        self.stop = self.stop.or_else(|| self.limit_reached());
        self.next_check = match self.stop {
            Some(_) => 0,
            None => (self.spent + NODES_BETWEEN_CLOCK_READS).min(self.allowance.unwrap_or(u64::MAX)),
        };
        self.stop.is_some()
    }

    fn limit_reached(&self) -> Option<Stop> {
        if self.limits.cancel.is_cancelled() || self.called_off.as_ref().is_some_and(Cancel::is_cancelled) {
            Some(Stop::Cancelled)
        } else if self.allowance.is_some_and(|allowance| self.spent >= allowance) {
            Some(Stop::Nodes)
        } else {
            self.deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Stop::Time)
        }
    }

    /// Brings the deadline forward, for work that follows the search.
    pub fn keep_back(&mut self, time: Duration) {
        let earlier =
            |end: Instant| self.started + end.saturating_duration_since(self.started).saturating_sub(time);
        self.deadline = self.deadline.map(earlier);
        self.next_check = 0;
    }

    /// Ends this budget because the search cannot go on within [`Self::memory`].
    pub fn run_out_of_memory(&mut self) {
        self.end(Stop::Memory);
    }

    /// Ends this budget for that reason, unless it has ended already.
    pub fn end(&mut self, stop: Stop) {
        self.stop.get_or_insert(stop);
        self.next_check = 0;
    }

    /// Runs `stage` with `share` (0 to 1) of the memory. If that runs out, this budget ends too.
    pub fn with_memory<T>(&mut self, share: f64, stage: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.memory;
        self.memory = (whole as f64 * share) as u64;
        let result = stage(self);
        self.memory = whole;
        result
    }

    /// Says whether `bytes` fit in the memory, and ends this budget if they do not.
    pub fn can_hold(&mut self, bytes: u64) -> bool {
        if bytes > self.memory {
            self.run_out_of_memory();
        }
        bytes <= self.memory
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Whether the run must repeat exactly, so that nothing may depend on which thread is quicker.
    pub fn must_repeat(&self) -> bool {
        self.is_paced_by_nodes
    }

    /// The bytes that this search may hold.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// A fresh generator, determined by the seed and by the calls made before.
    pub fn random(&mut self) -> Random {
        Random::new(self.random.bits())
    }

    pub(crate) fn started(&self) -> Instant {
        self.started
    }

    pub(crate) fn limits(&self) -> &'a Limits {
        self.limits
    }

    /// About how many more nodes fit, over all threads; `None` if there is no limit.
    pub fn nodes_left(&self) -> Option<u64> {
        let by_count = self.allowance.map(|allowance| allowance.saturating_sub(self.spent));
        if self.is_paced_by_nodes {
            return by_count;
        }
        let by_clock = self.deadline.map(|deadline| {
            let elapsed = self.elapsed().as_secs_f64();
            let rate = match elapsed > 0.02 && self.spent > 0 {
                true => self.spent as f64 / elapsed,
                false => NOMINAL_NODES_PER_SECOND * self.threads as f64,
            };
            (deadline.saturating_duration_since(Instant::now()).as_secs_f64() * rate) as u64
        });
        by_count.into_iter().chain(by_clock).min()
    }

    /// Runs `stage` on at most `share` (0 to 1) of what is left, and charges what it used.
    pub fn portion<T>(&mut self, share: f64, stage: impl FnOnce(&mut Budget<'a>) -> T) -> T {
        let mut part = self.part(share);
        let share = if self.is_paced_by_nodes { share.max(LEAST_TIME_SHARE) } else { share };
        let now = part.started;
        part.deadline = self.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(share));
        self.charge(part, stage)
    }

    /// Runs `stage` for at most `nodes`, and charges what it used.
    pub fn capped<T>(&mut self, nodes: u64, stage: impl FnOnce(&mut Budget<'a>) -> T) -> T {
        let mut part = self.part(1.0);
        part.allowance = Some(part.allowance.map_or(nodes, |left| left.min(nodes)));
        self.charge(part, stage)
    }

    /// Runs `work` on each of `jobs`, a thread each, with equal shares of the nodes and memory.
    /// The results keep the jobs' order. Up to [`Self::threads`] of them run at once, and so may wait for one another.
    pub fn parallel<Job: Send, T: Send>(
        &mut self,
        jobs: impl IntoIterator<Item = Job>,
        work: impl Fn(Job, &mut Budget<'a>) -> T + Sync,
    ) -> Vec<T> {
        let jobs: Vec<Job> = jobs.into_iter().collect();
        let count = jobs.len();
        let called_off = Cancel::default();
        let mut workers: Vec<Self> = (0..count)
            .map(|_| Self {
                threads: 1,
                memory: self.memory / count as u64,
                called_off: Some(called_off.clone()),
                ..self.part(1.0 / count as f64)
            })
            .collect();
        let pairs = jobs.into_iter().zip(&mut workers).collect();
        let results = self.pool.map(pairs, |(job, budget)| work(job, budget));
        self.spent += workers.iter().map(Self::spent).sum::<u64>();
        self.is_exhausted();
        results
    }

    /// Stops the fellow workers of [`Self::parallel`]. Under a node limit they run on, since where they
    /// stopped would depend on timing.
    pub fn call_off_fellows(&self) {
        if let (Some(called_off), false) = (&self.called_off, self.is_paced_by_nodes) {
            called_off.cancel();
        }
    }

    fn part(&mut self, share: f64) -> Self {
        let share_of = |allowance: u64| (allowance.saturating_sub(self.spent) as f64 * share).ceil() as u64;
        Self {
            started: Instant::now(),
            allowance: self.allowance.map(share_of),
            spent: 0,
            next_check: 0,
            called_off: self.called_off.clone(),
            random: self.random(),
            pool: self.pool.clone(),
            ..*self
        }
    }

    fn charge<T>(&mut self, mut part: Self, stage: impl FnOnce(&mut Self) -> T) -> T {
        let result = stage(&mut part);
        self.spent += part.spent;
        self.is_exhausted();
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(budget: &mut Budget) -> u64 {
        while budget.spend(1) {}
        budget.spent()
    }

    #[test]
    fn stages_share_the_node_limit_exactly() {
        let limits = Limits::of_nodes(10_000);
        let mut budget = Budget::new(&limits);
        assert_eq!(budget.portion(0.25, drain), 2_500);
        assert_eq!(budget.capped(1_500, drain), 1_500);
        assert_eq!(budget.stop(), None);
        assert_eq!(budget.parallel(0..2, |_, worker| drain(worker)), [3_000, 3_000]);
        assert_eq!((budget.spent(), budget.stop()), (10_000, Some(Stop::Nodes)));
    }

    #[test]
    fn stages_share_the_time_beside_a_node_limit() {
        let hours = |budget: &mut Budget| (budget.deadline.unwrap() - budget.started).as_secs_f64() / 3600.0;
        for (nodes, small_stage) in [(1_000, 50.0), (u64::MAX, 10.0)] {
            let limits = Limits { nodes: Some(nodes), ..Limits::of_time(Duration::from_hours(100)) };
            let mut budget = Budget::new(&limits);
            assert_eq!([0.9, 0.1].map(|share| budget.portion(share, hours).round()), [90.0, small_stage]);
            assert!(budget.nodes_left() < Some(u64::MAX / 2));
        }
    }

    #[test]
    fn cancelling_and_a_passed_deadline_stop_the_first_step() {
        let limits = Limits::default();
        limits.cancel.cancel();
        let mut budget = Budget::new(&limits);
        assert_eq!((drain(&mut budget), budget.stop()), (1, Some(Stop::Cancelled)));

        let limits = Limits::of_time(Duration::ZERO);
        let mut budget = Budget::new(&limits);
        assert_eq!((drain(&mut budget), budget.stop()), (1, Some(Stop::Time)));
    }

    #[test]
    fn time_kept_back_is_not_spent() {
        let limits = Limits::of_time(Duration::from_hours(2));
        let mut budget = Budget::new(&limits);
        budget.keep_back(Duration::from_hours(1));
        assert!(budget.spend(1));
        budget.keep_back(Duration::from_hours(2));
        assert_eq!((budget.spend(1), budget.stop()), (false, Some(Stop::Time)));
    }

    #[test]
    fn a_worker_calls_off_its_fellows_but_not_the_search() {
        let limits = Limits::default();
        let mut budget = Budget::new(&limits);
        budget.parallel(0..2, |index, worker| match index {
            0 => worker.call_off_fellows(),
            _ => while worker.spend(1) {},
        });
        assert!(!budget.is_exhausted());
    }
}
