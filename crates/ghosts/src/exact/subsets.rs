//! Bounds on the makespan from the few agents that keep getting in one another's way.
//!
//! Taking agents away never lengthens a plan, so what an exact search proves of a few holds for the crowd.

use gridwright_base::{Budget, Incumbent, ProofKind};

use super::joint::{Cost, Joint};
use super::sat;
use crate::Puzzle;
use crate::graph::Instance;
use crate::params::makespan::FIRST_SAT_AGENTS;
use crate::portfolio::progress::offer;
use crate::routing::space::Space;

/// Searches the first two of `entangled` jointly, then the first three, and so on while the budget lasts.
pub(crate) fn by_joint_search(
    space: &Space,
    entangled: &[usize],
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    for count in 2..=entangled.len().min(Joint::capacity(space)) {
        let agents = first_of(entangled, count);
        let own = &space.with_agents(&agents);
        let Some(mut joint) = Joint::new(own, Cost::Makespan(incumbent.bound() as usize), budget) else {
            return;
        };
        let paths = joint.run(incumbent.value().unwrap_or(i64::MAX), budget);
        tighten(joint.bound(), &agents, incumbent);
        match paths {
            Some(paths) if count == space.agent_count() => {
                offer(own.plan(&paths), "joint search", incumbent, budget)
            }
            Some(_) => {}
            None => return,
        }
    }
}

/// Refutes one horizon after another, with more of `entangled` whenever those so far have a plan.
pub(crate) fn by_sat(
    instance: &Instance,
    entangled: &[usize],
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    let mut count = FIRST_SAT_AGENTS.get();
    while !incumbent.is_settled() && !entangled.is_empty() {
        let agents = first_of(entangled, count);
        match sat::decide(instance, &agents, incumbent.bound() as u32, budget) {
            Some(None) => tighten(incumbent.bound() + 1, &agents, incumbent),
            Some(Some(timeline)) if agents.len() == instance.agent_count() => {
                offer(instance.plan(&timeline), "sat", incumbent, budget)
            }
            Some(Some(_)) if count < entangled.len() => count += count / 2,
            _ => return,
        }
    }
}

fn first_of(entangled: &[usize], count: usize) -> Vec<usize> {
    let mut agents = entangled[..count.min(entangled.len())].to_vec();
    agents.sort_unstable();
    agents
}

fn tighten(steps: i64, agents: &[usize], incumbent: &mut Incumbent<Puzzle>) {
    let is_everybody = agents.len() == incumbent.puzzle().agents().len();
    incumbent.tighten(steps, || {
        if is_everybody {
            return ProofKind::Exhaustion.because(format!(
                "a search of all the agents' moves finds no plan of fewer than {steps} steps"
            ));
        }
        let names = Vec::from_iter(agents.iter().map(usize::to_string)).join(", ");
        let text = format!("agents {names} need {steps} steps, even with the others taken away");
        ProofKind::Subset.because(text).agents(agents.iter().copied())
    });
}
