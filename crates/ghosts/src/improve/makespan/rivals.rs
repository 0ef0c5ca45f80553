//! Which agents keep running into each other.
//!
//! A history cost belongs to one place and time. Two agents that must pass in a corridor can move their conflict to
//! thousands of others before any history cost makes one of them back out. So an agent also comes to shun the whole
//! path of a rival that it meets again and again.

use super::table::Table;
use crate::graph::Node;
use crate::params::makespan::*;

#[derive(Clone, Copy, Default)]
struct Rivalry {
    rival: u16,
    clashes: u16,
}

#[derive(Clone)]
pub(super) struct ConflictHistory {
    held: Vec<[Rivalry; REMEMBERED_RIVALS]>,
    /// The times, cells and amounts of the surcharges in force.
    surcharges: Vec<(usize, Node, u16)>,
}

impl ConflictHistory {
    pub fn new(agents: usize) -> Self {
        Self { held: vec![[Rivalry::default(); REMEMBERED_RIVALS]; agents], surcharges: Vec::new() }
    }

    /// Records that the new path of `agent` conflicts with that of `rival`. New rivals wear old ones down.
    pub fn note(&mut self, agent: usize, rival: usize) {
        let held = &mut self.held[agent];
        if let Some(rivalry) = held.iter_mut().find(|rivalry| usize::from(rivalry.rival) == rival) {
            rivalry.clashes = rivalry.clashes.saturating_add(1);
        } else if let Some(least) = held.iter_mut().min_by_key(|rivalry| rivalry.clashes) {
            match least.clashes {
                0 | 1 => *least = Rivalry { rival: rival as u16, clashes: 1 },
                _ => least.clashes -= 1,
            }
        }
    }

    pub fn fade(&mut self) {
        self.held.iter_mut().flatten().for_each(|rivalry| rivalry.clashes /= 2);
    }

    /// Raises the history costs along the paths that `agent` shuns, until [`Self::lift`].
    pub fn impose(&mut self, agent: usize, table: &mut Table) {
        for rivalry in self.held[agent].iter().filter(|rivalry| rivalry.clashes > FORGIVEN_CLASHES) {
            let amount = (rivalry.clashes - FORGIVEN_CLASHES).saturating_mul(SURCHARGE).min(MAX_SURCHARGE);
            let mut left = table.layers[0].nodes[usize::from(rivalry.rival)];
            for time in 1..=table.horizon() {
                let node = table.layers[time].nodes[usize::from(rivalry.rival)];
                // The cell that it has just left is where a head-on meeting is paid for.
                for node in std::iter::once(node).chain((left != node).then_some(left)) {
                    self.surcharges.push((time, node, table.raise_history(time, node, amount)));
                }
                left = node;
            }
        }
    }

    /// Returns the work of imposing and lifting.
    pub fn lift(&mut self, table: &mut Table) -> u64 {
        let work = self.surcharges.len() as u64 / 4;
        for (time, node, amount) in self.surcharges.drain(..) {
            table.lower_history(time, node, amount);
        }
        work
    }
}
