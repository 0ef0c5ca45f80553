//! What every solver returns.

use std::time::Duration;

use crate::{Milestone, Proof, Stop};

/// What is known of a puzzle when its search ends.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Status {
    /// A plan, and a proof that none is better.
    Optimal,
    /// A plan, and a bound that it does not meet.
    Feasible,
    /// A proof that there is no plan.
    Unsolvable,
    /// A limit came before any plan.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Outcome<Plan> {
    pub status: Status,
    /// The name of what was sought.
    pub objective: &'static str,
    /// The best plan found, replayed by the plain rules.
    pub plan: Option<Plan>,
    /// That plan's makespan, sum of costs or score.
    pub value: Option<i64>,
    /// No plan is better than this. Meaningless for an unsolvable puzzle.
    pub bound: i64,
    /// Why the bound holds, or why there is no plan.
    pub proof: Proof,
    /// The method that found the plan.
    pub algorithm: &'static str,
    /// How many illegal plans were offered and dropped. Anything but 0 is a fault in an algorithm.
    pub rejected: u64,
    pub nodes: u64,
    pub elapsed: Duration,
    /// The limit that came before a proof, if one did.
    pub stop: Option<Stop>,
    /// Each improvement of the value or the bound, in order.
    pub history: Vec<Milestone>,
    /// Whether there was a node limit, under which all but the times must repeat.
    pub is_repeatable: bool,
    /// With the limits, these two decide the result.
    pub seed: u64,
    pub threads: usize,
    /// Where a second measure breaks ties: no plan of at most this plan's value is better by that one.
    pub tie_bound: Option<i64>,
}
