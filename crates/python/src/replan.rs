//! Replanning.

use gridwright::Cancel;
use gridwright::ghosts::Changes;
use pyo3::prelude::*;

use crate::convert::{OrRaise, cell};
use crate::ghosts::{Pairs, Paths, Puzzle, pairs, plan};
use crate::search::{LimitValues, watch};

/// The attributes of `gridwright._replan.Changes`.
#[derive(FromPyObject)]
pub struct ChangeValues {
    goals: Vec<(usize, [i64; 2])>,
    close: Vec<[i64; 2]>,
    open: Vec<[i64; 2]>,
    pin: Vec<usize>,
    stop: Vec<usize>,
}

impl ChangeValues {
    fn changes(self) -> PyResult<Changes> {
        let mut changes = self.pin.into_iter().fold(Changes::new(), Changes::pin);
        for (agent, goal) in self.goals {
            changes = changes.goal(agent, cell(goal)?);
        }
        for closed in self.close {
            changes = changes.close(cell(closed)?);
        }
        for opened in self.open {
            changes = changes.open(cell(opened)?);
        }
        Ok(self.stop.into_iter().fold(changes, Changes::stop))
    }
}

/// The changed puzzle, the status, the paths, and the agents rerouted.
type Replanned = (Puzzle, &'static str, Option<Pairs>, Vec<usize>);

#[pyfunction]
pub fn replan(
    py: Python,
    puzzle: &Puzzle,
    paths: Paths,
    step: usize,
    changes: ChangeValues,
    limits: LimitValues,
) -> PyResult<Replanned> {
    let (old, changes, cancel) = (plan(paths)?, changes.changes()?, Cancel::default());
    let limits = limits.limits(&cancel)?;
    let (replan, exception) =
        watch(py, &cancel, |_| Ok(()), || puzzle.0.replan(&old, step, &changes, &limits))?;
    let replan = exception.map_or(replan.or_raise(), Err)?;
    let paths = replan.plan.as_ref().map(pairs);
    Ok((Puzzle(replan.puzzle), replan.status.name(), paths, replan.rerouted))
}
