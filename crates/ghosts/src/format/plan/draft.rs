//! Plans as files give them, which may take the puzzle to complete.

use gridwright_base::Cell;
use gridwright_base::text::InputError;
use hashbrown::HashMap;

use super::tracker::Row;
use crate::{Plan, Puzzle};

/// One case of a file of plans.
#[derive(Clone, Debug)]
pub enum Draft {
    /// The case is said to have no plan.
    NoPlan,
    Numbered(Plan),
    /// Its agents have names, and so no order of their own.
    Named(Plan),
    Moves(Row),
}

impl Draft {
    pub fn agents(&self) -> Option<usize> {
        match self {
            Self::NoPlan => None,
            Self::Numbered(plan) | Self::Named(plan) => Some(plan.paths.len()),
            Self::Moves(row) => Some(row.agents),
        }
    }

    pub fn complete(self, puzzle: Option<&Puzzle>) -> Result<Option<Plan>, InputError> {
        match (self, puzzle) {
            (Self::NoPlan, _) => Ok(None),
            (Self::Named(plan), Some(puzzle)) => Ok(Some(in_order_of_starts(plan, puzzle))),
            (Self::Numbered(plan) | Self::Named(plan), _) => Ok(Some(plan)),
            (Self::Moves(row), Some(puzzle)) => row.plan(puzzle),
            (Self::Moves(row), None) => {
                Err(row.error("the tracker's moves make a plan only with their puzzle"))
            }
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
