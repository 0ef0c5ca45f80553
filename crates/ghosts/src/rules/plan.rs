//! Where each agent stands at each time.

use gridwright_base::Cell;

/// A proposed solution, legal or not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// For each agent, its cell at each time from 0 to the makespan.
    pub paths: Vec<Vec<Cell>>,
}

impl Plan {
    pub fn makespan(&self) -> usize {
        self.paths.iter().map(Vec::len).max().unwrap_or(0).saturating_sub(1)
    }

    /// Without any last steps in which nobody moves.
    pub(crate) fn trimmed(mut self) -> Self {
        let end = self.paths.iter().map(|path| arrival(path)).max().unwrap_or(0);
        self.paths.iter_mut().for_each(|path| path.truncate(end + 1));
        self
    }

    /// The sum over agents of the time from which each stays where it ends.
    pub fn sum_of_costs(&self) -> u64 {
        self.paths.iter().map(|path| arrival(path) as u64).sum()
    }
}

/// The time from which `path` stays where it ends.
pub fn arrival<Place: PartialEq>(path: &[Place]) -> usize {
    path.windows(2).rposition(|step| step[0] != step[1]).map_or(0, |last| last + 1)
}
