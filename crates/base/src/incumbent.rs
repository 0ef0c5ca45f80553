//! The best plan and the best bound so far. Algorithms only offer them; this decides what gets out.

use std::sync::Arc;

use crate::history::History;
use crate::{Budget, Goal, Outcome, Progress, Proof, Status, Stop};

/// A puzzle that can judge a plan by its plain rules.
pub trait Referee: Sync {
    type Plan: Clone + Send + Sync;
    type Fault: std::fmt::Display;
    const GOAL: Goal;
    /// The name of what a plan is judged by.
    const OBJECTIVE: &'static str = "score";

    /// The plan's makespan or score.
    fn judge(&self, plan: &Self::Plan) -> Result<i64, Self::Fault>;
}

struct Best<Plan> {
    plan: Arc<Plan>,
    value: i64,
    algorithm: &'static str,
}

pub struct Incumbent<'a, Puzzle: Referee> {
    puzzle: &'a Puzzle,
    best: Option<Best<Puzzle::Plan>>,
    bound: i64,
    proof: Proof,
    unsolvable: bool,
    rejected: u64,
    gap: f64,
    history: Option<Arc<History>>,
}

impl<'a, Puzzle: Referee> Incumbent<'a, Puzzle> {
    /// Starts with no plan and a proved `bound`. Nobody hears of its progress.
    pub fn new(puzzle: &'a Puzzle, bound: i64, proof: Proof) -> Self {
        Self { puzzle, best: None, bound, proof, unsolvable: false, rejected: 0, gap: 0.0, history: None }
    }

    /// Keeps a history, and reports progress to the observer of `budget`, if it has one. Heeds its gap.
    pub fn observed(mut self, budget: &Budget) -> Self {
        self.gap = budget.limits().gap;
        self.history = Some(Arc::new(History::new(budget)));
        self.announce();
        self
    }

    pub fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    pub fn plan(&self) -> Option<&Puzzle::Plan> {
        self.best.as_ref().map(|best| &*best.plan)
    }

    pub fn value(&self) -> Option<i64> {
        self.best.as_ref().map(|best| best.value)
    }

    /// The method that found the best plan.
    pub fn algorithm(&self) -> Option<&'static str> {
        self.best.as_ref().map(|best| best.algorithm)
    }

    pub fn bound(&self) -> i64 {
        self.bound
    }

    /// Why the bound holds.
    pub fn proof(&self) -> &Proof {
        &self.proof
    }

    /// How many illegal plans were offered. Each is a fault in an algorithm.
    pub fn rejected(&self) -> u64 {
        self.rejected
    }

    /// How far from the bound, as a share of it, a plan is good enough.
    pub fn gap(&self) -> f64 {
        self.gap
    }

    pub fn set_gap(&mut self, gap: f64) {
        self.gap = gap;
    }

    /// Whether the answer is proved, or within the gap, so that searching on is pointless.
    pub fn is_settled(&self) -> bool {
        let is_close = |value: i64| value.abs_diff(self.bound) as f64 <= self.gap * self.bound as f64;
        self.is_proved() || self.value().is_some_and(is_close)
    }

    fn is_proved(&self) -> bool {
        self.unsolvable || self.value() == Some(self.bound)
    }

    /// Replays `plan` and keeps it if it is the best so far. Says whether it was.
    pub fn offer(&mut self, plan: Puzzle::Plan, algorithm: &'static str) -> bool {
        let best = self.value();
        self.admit(plan, algorithm, |value| Puzzle::GOAL.improves(value, best))
    }

    /// Replaces the best plan by a tidier one that is no worse.
    pub fn polish(&mut self, plan: Puzzle::Plan) -> bool {
        let Some(&Best { value: best, algorithm, .. }) = self.best.as_ref() else { return false };
        self.admit(plan, algorithm, |value| !Puzzle::GOAL.prefers(best, value))
    }

    fn admit(&mut self, plan: Puzzle::Plan, algorithm: &'static str, wanted: impl Fn(i64) -> bool) -> bool {
        match self.puzzle.judge(&plan) {
            Ok(value) if wanted(value) => {
                self.best = Some(Best { plan: Arc::new(plan), value, algorithm });
                self.announce();
                true
            }
            Ok(_) => false,
            Err(fault) => {
                // A release keeps the plan that it has rather than lose it to one algorithm's fault.
                self.rejected += 1;
                debug_assert!(false, "{algorithm} offered an illegal plan: {fault}");
                false
            }
        }
    }

    /// Records a proof that no plan is better than `bound`, if that is news.
    pub fn tighten(&mut self, bound: i64, proof: impl FnOnce() -> Proof) {
        if !self.unsolvable && Puzzle::GOAL.prefers(self.bound, bound) {
            self.bound = bound;
            self.proof = proof();
            self.announce();
        }
    }

    /// Records a proof that there is no plan.
    pub fn refute(&mut self, proof: Proof) {
        assert!(self.best.is_none(), "a puzzle with a plan was called unsolvable");
        self.unsolvable = true;
        self.proof = proof;
    }

    /// Runs `work` for each of `jobs` on a thread and a copy of its own, then keeps the best of all.
    /// The first to settle the puzzle calls off the rest.
    pub fn race<Job: Send>(
        &mut self,
        budget: &mut Budget,
        jobs: impl IntoIterator<Item = Job>,
        work: impl Fn(Job, &mut Self, &mut Budget) + Sync,
    ) {
        let finished = budget.parallel(jobs, |job, budget| {
            let mut own = self.fork();
            work(job, &mut own, budget);
            if own.is_settled() {
                budget.call_off_fellows();
            }
            own
        });
        for other in finished {
            self.rejected += other.rejected;
            match other.unsolvable {
                true => self.refute(other.proof),
                false => self.tighten(other.bound, || other.proof),
            }
            if other.best.as_ref().is_some_and(|best| Puzzle::GOAL.improves(best.value, self.value())) {
                self.best = other.best;
            }
        }
        self.announce();
    }

    fn fork(&self) -> Self {
        Self {
            best: self.best.as_ref().map(|best| Best { plan: Arc::clone(&best.plan), ..*best }),
            proof: self.proof.clone(),
            rejected: 0,
            history: self.history.clone(),
            ..*self
        }
    }

    fn announce(&self) {
        if let Some(value) = self.value() {
            assert!(!Puzzle::GOAL.prefers(value, self.bound), "a plan of {value} beats: {}", self.proof);
        }
        if let Some(history) = &self.history {
            history.record(Puzzle::GOAL, Progress { best: self.value(), bound: self.bound });
        }
    }

    pub fn finish(self, budget: &Budget) -> Outcome<Puzzle::Plan> {
        let (value, proved) = (self.value(), self.is_proved());
        let stop = if self.is_settled() { Some(Stop::Gap) } else { budget.stop() };
        let status = match (value, proved) {
            (Some(_), true) => Status::Optimal,
            (Some(_), false) => Status::Feasible,
            (None, true) => Status::Unsolvable,
            (None, false) => Status::Unknown,
        };
        Outcome {
            status,
            objective: Puzzle::OBJECTIVE,
            value,
            algorithm: self.best.as_ref().map_or("none", |best| best.algorithm),
            plan: self.best.map(|best| Arc::unwrap_or_clone(best.plan)),
            bound: self.bound,
            proof: self.proof,
            rejected: self.rejected,
            nodes: budget.spent(),
            elapsed: budget.elapsed(),
            stop: stop.filter(|_| !proved),
            history: self.history.map(|history| history.milestones()).unwrap_or_default(),
            is_repeatable: budget.limits().nodes.is_some(),
            seed: budget.limits().seed,
            threads: budget.limits().threads,
            tie_bound: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;
    use crate::{Limits, ProofKind};

    /// A plan is a number and a label, and is worth the number. A negative one is illegal.
    struct Highest;

    impl Referee for Highest {
        type Plan = (i64, usize);
        type Fault = String;
        const GOAL: Goal = Goal::Most;

        fn judge(&self, plan: &Self::Plan) -> Result<i64, String> {
            if plan.0 < 0 { Err("negative".into()) } else { Ok(plan.0) }
        }
    }

    #[test]
    fn only_better_plans_and_tighter_bounds_are_kept() {
        let mut incumbent = Incumbent::new(&Highest, 10, Proof::default());
        assert!(incumbent.offer((5, 0), "a"));
        assert!(!incumbent.offer((5, 1), "b"));
        assert!(incumbent.polish((5, 2)));
        incumbent.tighten(12, || ProofKind::Counting.because("looser"));
        incumbent.tighten(5, || ProofKind::Counting.because("tight"));
        let outcome = incumbent.finish(&Budget::new(&Limits::default()));
        assert_eq!((outcome.status, outcome.plan, outcome.algorithm), (Status::Optimal, Some((5, 2)), "a"));
        assert_eq!(outcome.proof.text, "tight");
    }

    #[test]
    fn a_plan_within_the_gap_settles_the_search_but_is_not_called_optimal() {
        let limits = Limits { gap: 0.05, ..Limits::default() };
        let budget = Budget::new(&limits);
        let mut incumbent = Incumbent::new(&Highest, 100, Proof::default()).observed(&budget);
        incumbent.offer((94, 0), "a");
        assert!(!incumbent.is_settled());
        incumbent.offer((95, 0), "a");
        assert!(incumbent.is_settled());
        let outcome = incumbent.finish(&budget);
        assert_eq!((outcome.status, outcome.stop), (Status::Feasible, Some(Stop::Gap)));
    }

    #[test]
    fn a_tied_race_goes_to_the_first_job() {
        let limits = Limits::of_nodes(100);
        let mut incumbent = Incumbent::new(&Highest, 10, Proof::default());
        incumbent.race(&mut Budget::new(&limits), [(3, 0), (7, 1), (7, 2)], |plan, own, _| {
            own.offer(plan, "a");
        });
        assert_eq!(incumbent.plan(), Some(&(7, 1)));
    }

    #[test]
    fn illegal_offers_are_counted_over_all_threads() {
        let offer_illegal = |incumbent: &mut Incumbent<Highest>| {
            let panicked = catch_unwind(AssertUnwindSafe(|| incumbent.offer((-1, 0), "a"))).is_err();
            assert_eq!(panicked, cfg!(debug_assertions));
        };
        let limits = Limits::default();
        let (mut incumbent, mut budget) =
            (Incumbent::new(&Highest, 10, Proof::default()), Budget::new(&limits));
        offer_illegal(&mut incumbent);
        incumbent.race(&mut budget, 0..2, |_, own, _| offer_illegal(own));
        let outcome = incumbent.finish(&budget);
        assert_eq!((outcome.rejected, outcome.plan), (3, None));
    }

    #[test]
    #[should_panic(expected = "beats")]
    fn a_false_bound_never_gets_out() {
        Incumbent::new(&Highest, 10, Proof::default()).offer((11, 0), "a");
    }
}
