//! Plans as files give them, which may take the puzzle to complete.

use gridwright_base::Cell;
use gridwright_base::text::InputError;
use hashbrown::HashMap;

use super::tracker::Row;
use crate::{Agent, Plan, Puzzle};

/// One case of a file of plans.
#[derive(Clone, Debug)]
pub enum Draft {
    /// The case is said to have no plan.
    NoPlan,
    Numbered {
        plan: Plan,
        /// Whether its format would show it if agents had been cut off.
        is_whole: bool,
        /// The starts and goals, which only LaCAM's log gives.
        tasks: Vec<Agent>,
    },
    /// Its agents have names, and so no order of their own.
    Named(Plan),
    Moves(Row),
}

impl Draft {
    pub fn agents(&self) -> Option<usize> {
        match self {
            Self::NoPlan => None,
            Self::Numbered { plan, .. } | Self::Named(plan) => Some(plan.paths.len()),
            Self::Moves(row) => Some(row.agents),
        }
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Numbered { is_whole: true, .. } | Self::Moves(Row { states_agents: true, .. }))
    }

    /// What the user should know of how it was read goes to `remarks`.
    pub fn complete(self, puzzle: &Puzzle, remarks: &mut Vec<String>) -> Result<Option<Plan>, InputError> {
        match self {
            Self::NoPlan => Ok(None),
            Self::Numbered { plan, .. } => Ok(Some(plan)),
            Self::Named(plan) => Ok(Some(in_order_of_starts(plan, puzzle))),
            Self::Moves(row) => row.plan(puzzle, remarks),
        }
    }
}

/// Leaves the order as it is if some path begins at no start, for the referee to say so.
fn in_order_of_starts(mut plan: Plan, puzzle: &Puzzle) -> Plan {
    let agents: HashMap<Cell, usize> = puzzle.agents().iter().map(|agent| agent.start).zip(0..).collect();
    if plan.paths.iter().all(|path| agents.contains_key(&path[0])) {
        plan.paths.sort_by_cached_key(|path| agents[&path[0]]);
    }
    plan
}
