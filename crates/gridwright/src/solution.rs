//! What a search returns, for either puzzle.

use std::time::Duration;

use gridwright_base::{self as base, Outcome};
use serde::{Deserialize, Serialize};

use crate::{Proof, Status, Stop};

/// The best plan that a search found, and what it proved.
///
/// Each puzzle adds methods of its own: see [`ghosts::Solution`](crate::ghosts::Solution) and
/// [`town::Solution`](crate::town::Solution).
#[derive(Clone, Debug)]
pub struct Solution<Plan> {
    pub(crate) inner: Outcome<Plan>,
    pub(crate) certificate: Option<crate::ghosts::Certificate>,
}

/// A moment at which the best plan or the bound improved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Milestone {
    /// The time since the search began.
    pub seconds: f64,
    /// The value of the best plan by then.
    pub best: Option<i64>,
    /// The bound by then.
    pub bound: i64,
}

/// The JSON keys that both puzzles share, after `status` and the value.
#[derive(Serialize)]
pub(crate) struct Account<'a> {
    bound: Option<i64>,
    seconds: f64,
    algorithm: &'a str,
    nodes: u64,
    seed: u64,
    threads: usize,
    reason: &'a str,
    proof: ProofJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop: Option<&'static str>,
    /// Left out under a node limit, where all but `seconds` is promised to repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<Vec<Milestone>>,
}

#[derive(Serialize)]
struct ProofJson<'a> {
    kind: &'a str,
    agents: &'a [usize],
    cells: Vec<[u16; 2]>,
}

impl<Plan> Solution<Plan> {
    /// Whether there is a plan, and whether the answer is proved.
    pub fn status(&self) -> Status {
        self.inner.status
    }

    /// The best plan found. It has been replayed by the plain rules.
    pub fn plan(&self) -> Option<&Plan> {
        self.inner.plan.as_ref()
    }

    /// The plan's makespan, sum of costs or score.
    pub fn value(&self) -> Option<i64> {
        self.inner.value
    }

    /// A proved bound: no plan is shorter, or scores more. An unsolvable puzzle has none.
    pub fn bound(&self) -> Option<i64> {
        (self.status() != Status::Unsolvable).then_some(self.inner.bound)
    }

    /// Why the bound holds, or why there is no plan, in words.
    pub fn reason(&self) -> &str {
        &self.inner.proof.text
    }

    /// The same for a program: the kind of argument, with its agents and cells.
    pub fn proof(&self) -> &Proof {
        &self.inner.proof
    }

    /// The best value and the bound over time. Of more than 512 improvements it keeps the first plan, the
    /// last improvement, and enough between them for a plot.
    pub fn history(&self) -> Vec<Milestone> {
        let milestone = |&base::Milestone { elapsed, progress: base::Progress { best, bound } }| Milestone {
            seconds: seconds(elapsed),
            best,
            bound,
        };
        self.inner.history.iter().map(milestone).collect()
    }

    /// The method that found the plan.
    pub fn algorithm(&self) -> &str {
        self.inner.algorithm
    }

    /// The work done, in the unit of [`Limits::nodes`](crate::Limits::nodes).
    pub fn nodes(&self) -> u64 {
        self.inner.nodes
    }

    /// How long the search took.
    pub fn elapsed(&self) -> Duration {
        self.inner.elapsed
    }

    /// The limit that came before a proof, if one did.
    pub fn stop(&self) -> Option<Stop> {
        self.inner.stop
    }

    /// The seed of the search. With the limits and the [threads](Self::threads) it decides the result.
    pub fn seed(&self) -> u64 {
        self.inner.seed
    }

    /// The number of threads that the search was given.
    pub fn threads(&self) -> usize {
        self.inner.threads
    }

    pub(crate) fn account(&self) -> Account<'_> {
        let Proof { kind, agents, cells, .. } = self.proof();
        Account {
            bound: self.bound(),
            seconds: self.seconds(),
            algorithm: self.algorithm(),
            nodes: self.nodes(),
            seed: self.seed(),
            threads: self.threads(),
            reason: self.reason(),
            proof: ProofJson {
                kind: kind.name(),
                agents,
                cells: cells.iter().map(|it| [it.row, it.column]).collect(),
            },
            stop: self.stop().map(Stop::name),
            history: (!self.inner.is_repeatable).then(|| self.history()),
        }
    }

    pub(crate) fn seconds(&self) -> f64 {
        seconds(self.elapsed())
    }
}

/// To the microsecond.
fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
