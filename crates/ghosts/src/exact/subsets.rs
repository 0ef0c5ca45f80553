//! Bounds from the few agents that keep getting in one another's way.
//!
//! Taking agents away never lengthens a plan, so what an exact search proves of a few holds for the crowd.

use gridwright_base::{Budget, Incumbent, ProofKind};

use super::finding::Finding;
use super::{joint, sat};
use crate::Puzzle;
use crate::graph::Instance;
use crate::params::makespan::*;
use crate::portfolio::progress::offer;

/// The most disputed agent, then each time the one most at odds with those chosen.
pub(crate) fn culprits(disputes: impl Iterator<Item = [usize; 2]> + Clone, agents: usize) -> Vec<usize> {
    let mut overall = vec![0; agents];
    disputes.clone().flatten().for_each(|agent| overall[agent] += 1);
    let (mut with_chosen, mut chosen) = (vec![0; agents], Vec::new());
    let mut others: Vec<usize> =
        (0..agents).filter(|&agent| agents <= MAX_CULPRITS || overall[agent] > 0).collect();
    while let Some(&next) = others.iter().max_by_key(|&&agent| (with_chosen[agent], overall[agent]))
        && chosen.len() < MAX_CULPRITS
    {
        chosen.push(next);
        others.retain(|&agent| agent != next);
        for [a, b] in disputes.clone().filter(|pair| pair.contains(&next)) {
            with_chosen[a + b - next] += 1;
        }
    }
    chosen
}

/// Gives each exact search its part of `effort`: on all agents if they are few, and then on `culprits`.
pub(crate) fn prove(
    instance: &Instance,
    culprits: &[usize],
    effort: u64,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    let mut stage = |share: f64, method: &dyn Fn(&mut Incumbent<Puzzle>, &mut Budget)| {
        if !incumbent.is_settled() && !budget.is_exhausted() {
            budget.capped((effort as f64 * share) as u64, |budget| method(incumbent, budget));
        }
    };
    if instance.agent_count() <= joint::capacity(instance) {
        let everybody = Vec::from_iter(0..instance.agent_count());
        let share = if joint::is_exhaustible(instance) { EXHAUSTING_SHARE } else { JOINT_SHARE };
        stage(share, &|incumbent, budget| search_jointly(instance, &everybody, incumbent, budget));
    }
    stage(JOINT_SHARE, &|incumbent, budget| by_joint_search(instance, culprits, incumbent, budget));
    stage(SAT_SHARE, &|incumbent, budget| by_sat(instance, culprits, incumbent, budget));
}

/// Searches the first two of `culprits` jointly, then the first three, and so on while the budget lasts.
fn by_joint_search(
    instance: &Instance,
    culprits: &[usize],
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    for count in 2..=culprits.len().min(joint::capacity(instance)).min(instance.agent_count() - 1) {
        search_jointly(instance, &first_of(culprits, count), incumbent, budget);
        if incumbent.is_settled() || budget.is_exhausted() {
            break;
        }
    }
}

/// `agents` must be in order.
pub(super) fn search_jointly(
    instance: &Instance,
    agents: &[usize],
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    let ceiling = incumbent.value().map_or(Finding::NO_CEILING, |best| best as u32);
    let finding = match agents.len() == instance.agent_count() {
        true => joint::from_both_ends(instance, agents, ceiling, budget),
        false => joint::best_first(instance, agents, incumbent.bound() as u32..ceiling, budget),
    };
    if let Some(finding) = finding {
        record(instance, agents, finding, "joint search", incumbent, budget);
    }
}

/// Refutes one horizon after another, with more of `culprits` whenever those so far have a plan.
fn by_sat(instance: &Instance, culprits: &[usize], incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let mut count = FIRST_SAT_AGENTS;
    while !incumbent.is_settled() && !culprits.is_empty() {
        let agents = first_of(culprits, count);
        let Some(finding) = sat::decide(instance, &agents, incumbent.bound() as u32, budget) else { return };
        let has_plan = matches!(finding, Finding::Plan(_));
        record(instance, &agents, finding, "sat", incumbent, budget);
        if has_plan && count >= culprits.len() {
            return;
        }
        count += usize::from(has_plan) * count / 2;
    }
}

fn first_of(culprits: &[usize], count: usize) -> Vec<usize> {
    let mut agents = culprits[..count.min(culprits.len())].to_vec();
    agents.sort_unstable();
    agents
}

fn record(
    instance: &Instance,
    agents: &[usize],
    finding: Finding,
    method: &'static str,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    let is_everybody = agents.len() == instance.agent_count();
    let names = || agents.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let of_subset = |text: String| ProofKind::Subset.because(text).agents(agents.iter().copied());
    let steps = match finding {
        Finding::Unsolvable => {
            return incumbent.refute(of_subset(format!(
                "an exhaustive search ({method}) of agents {} finds no plan",
                names()
            )));
        }
        Finding::AtLeast(steps) => steps,
        Finding::Plan(timeline) => {
            if is_everybody {
                offer(instance, &timeline, method, incumbent, budget);
            }
            timeline.len() as u32 - 1
        }
    };
    incumbent.tighten(steps.into(), || match is_everybody {
        true => ProofKind::Exhaustion
            .because(format!("an exhaustive search ({method}) of all agents finds no shorter plan")),
        false => {
            of_subset(format!("agents {} need {steps} steps even without the others ({method})", names()))
        }
    });
}
