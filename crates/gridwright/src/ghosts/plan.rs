//! Where each agent stands at each time.

use gridwright_ghosts::format::plan;

use crate::{Cell, Error};

/// Where each agent stands at each time. [`Puzzle::check`](super::Puzzle::check) says whether it is legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(crate) inner: gridwright_ghosts::Plan,
}

impl Plan {
    /// A plan from each agent's cell at each time. An agent whose path has ended waits. It may hold up to 2^28 cells.
    pub fn new(paths: impl IntoIterator<Item = Vec<Cell>>) -> Result<Self, Error> {
        let paths: Vec<Vec<Cell>> = paths.into_iter().collect();
        match plan::size_fault(paths.len(), paths.iter().map(Vec::len).max().unwrap_or(0), usize::MAX) {
            Some(cause) => Err(Error::argument(cause)),
            None => Ok(Self { inner: plan::padded(paths) }),
        }
    }

    /// Where `agent` stands at `time`. After the plan's end it stays where it is. `None` if there is no such agent.
    pub fn position(&self, agent: usize, time: usize) -> Option<Cell> {
        let path = self.inner.paths.get(agent)?;
        path.get(time).or(path.last()).copied()
    }

    /// The time from which `agent` stays where it ends. `None` if there is no such agent.
    pub fn arrival(&self, agent: usize) -> Option<usize> {
        self.inner.paths.get(agent).map(|path| gridwright_ghosts::arrival(path))
    }

    /// Each agent's cell at each time from 0 to the makespan.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &[Cell]> + Clone {
        self.inner.paths.iter().map(Vec::as_slice)
    }

    /// The number of steps.
    pub fn makespan(&self) -> usize {
        self.inner.makespan()
    }

    /// The sum over agents of the time from which each stays where it ends.
    pub fn sum_of_costs(&self) -> u64 {
        self.inner.sum_of_costs()
    }
}
