//! The legal paths of the least sum of costs so far.

use crate::routing::space::{Path, Space, sum_of_costs};
use crate::routing::visits::Visits;

pub(crate) struct Best<'a> {
    space: &'a Space,
    paths: Vec<Path>,
    sum: i64,
    /// Made when first needed, since a first plan is usually replaced whole.
    visits: Option<Visits>,
    /// A sum at which to stop searching.
    pub good_enough: i64,
}

impl<'a> Best<'a> {
    pub fn new(space: &'a Space, paths: Vec<Path>) -> Self {
        Self { space, sum: sum_of_costs(&paths), paths, visits: None, good_enough: 0 }
    }

    pub fn paths(&self) -> &[Path] {
        &self.paths
    }

    pub fn visits(&mut self) -> &Visits {
        self.visits.get_or_insert_with(|| Visits::of(self.space, &self.paths))
    }

    pub fn sum(&self) -> i64 {
        self.sum
    }

    pub fn is_good_enough(&self) -> bool {
        self.sum <= self.good_enough
    }

    /// The paths must be legal again before anything else is asked of them.
    pub fn replace(&mut self, agent: usize, path: &Path) {
        if let Some(visits) = &mut self.visits {
            visits.withdraw(agent, &self.paths[agent]);
            visits.enter(agent, path);
        }
        self.sum += path.len() as i64 - self.paths[agent].len() as i64;
        self.paths[agent].clone_from(path);
    }

    /// Takes legal `paths` in place of all its own, if they are better.
    pub fn offer(&mut self, paths: &[Path]) {
        if sum_of_costs(paths) < self.sum {
            *self = Self { good_enough: self.good_enough, ..Self::new(self.space, paths.to_vec()) };
        }
    }
}
