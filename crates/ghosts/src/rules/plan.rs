//! Where each agent stands at each time.

use gridwright_base::Cell;

use crate::format::plan::{padded, size_fault};

/// A proposed solution, legal or not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Plan {
    /// For each agent, its cell at each time from 0 to the makespan.
    pub paths: Vec<Vec<Cell>>,
}

impl Plan {
    /// A plan from paths of any lengths: an agent whose path has ended waits. It fails above 2^28 cells.
    pub fn new(paths: Vec<Vec<Cell>>) -> Result<Self, String> {
        let longest = paths.iter().map(Vec::len).max().unwrap_or(0);
        size_fault(paths.len(), longest, usize::MAX).map_or_else(|| Ok(padded(paths)), Err)
    }

    /// Where `agent` stands at `time`. After the plan's end it stays where it is. `None` if there is no such agent.
    pub fn position(&self, agent: usize, time: usize) -> Option<Cell> {
        let path = self.paths.get(agent)?;
        path.get(time).or(path.last()).copied()
    }

    /// The time from which `agent` stays where it ends. `None` if there is no such agent.
    pub fn arrival(&self, agent: usize) -> Option<usize> {
        self.paths.get(agent).map(|path| arrival(path))
    }

    /// The number of steps.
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

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Plan {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Plan {
            paths: Vec<Vec<Cell>>,
        }
        Self::new(Plan::deserialize(deserializer)?.paths).map_err(serde::de::Error::custom)
    }
}

/// The time from which `path` stays where it ends.
pub fn arrival<Place: PartialEq>(path: &[Place]) -> usize {
    path.windows(2).rposition(|step| step[0] != step[1]).map_or(0, |last| last + 1)
}
