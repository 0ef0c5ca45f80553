//! The best legal paths so far, and their recombination with others.
//!
//! Let each agent keep its path or take its new one. If a new path conflicts with another agent's old one, that
//! agent has to change too. The best set that is closed under this rule is a minimum cut (Picard, 1976), so two
//! plans give one that is as good as the better in each part of the map.

use gridwright_base::Budget;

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

    /// Takes those of `paths` that lower the sum most, but none that is `in_conflict` with another of them.
    pub fn recombine(&mut self, paths: &[Path], in_conflict: &[bool], budget: &mut Budget) {
        let mut closure = Closure::new(paths.len());
        for (agent, path) in paths.iter().enumerate() {
            if in_conflict[agent] {
                closure.gains[agent] = -self.sum;
            } else if *path != self.paths[agent] {
                closure.gains[agent] = self.paths[agent].len() as i64 - path.len() as i64;
                self.visits().for_each_conflict(agent, path, |other, _| closure.require(agent, other));
                budget.spend(path.len() as u64);
            }
        }
        for agent in closure.most_gainful(budget) {
            self.replace(agent, &paths[agent]);
            budget.spend(2 * paths[agent].len() as u64);
        }
    }
}

/// A choice of agents, each with a gain, of whom some require others.
struct Closure {
    gains: Vec<i64>,
    /// Each agent's edges. An edge and its reverse are numbered `2 * n` and `2 * n + 1`.
    edges: Vec<Vec<usize>>,
    /// Each edge's end, and how much more can flow along it.
    ends: Vec<(usize, i64)>,
}

impl Closure {
    fn new(agents: usize) -> Self {
        Self { gains: vec![0; agents], edges: vec![Vec::new(); agents], ends: Vec::new() }
    }

    fn require(&mut self, agent: usize, other: usize) {
        if self.edges[agent].last().is_none_or(|&edge| edge % 2 == 1 || self.ends[edge].0 != other) {
            for (from, end) in [(agent, (other, i64::MAX / 2)), (other, (agent, 0))] {
                self.edges[from].push(self.ends.len());
                self.ends.push(end);
            }
        }
    }

    /// Gains flow along the requirements to pay for losses. A gain that finds no loss left to pay for is chosen,
    /// with all that it reaches.
    fn most_gainful(mut self, budget: &mut Budget) -> Vec<usize> {
        let (mut chosen, mut came_by) = (Vec::new(), vec![None; self.gains.len()]);
        for source in 0..self.gains.len() {
            while self.gains[source] > 0 && came_by[source].is_none() {
                let (reached, sink) = self.search(source, &mut came_by);
                budget.spend(reached.len() as u64);
                let Some(sink) = sink else {
                    chosen.extend(reached);
                    break;
                };
                let earlier = |&edge: &usize| {
                    came_by[self.ends[edge ^ 1].0].filter(|_| self.ends[edge ^ 1].0 != source)
                };
                let route: Vec<usize> = std::iter::successors(came_by[sink], earlier).collect();
                let flow = route.iter().fold(self.gains[source].min(-self.gains[sink]), |flow, &edge| {
                    flow.min(self.ends[edge].1)
                });
                for edge in route {
                    self.ends[edge].1 -= flow;
                    self.ends[edge ^ 1].1 += flow;
                }
                self.gains[source] -= flow;
                self.gains[sink] += flow;
                reached.into_iter().for_each(|agent| came_by[agent] = None);
            }
        }
        chosen
    }

    /// Marks what `source` can reach, up to the nearest loss.
    fn search(&self, source: usize, came_by: &mut [Option<usize>]) -> (Vec<usize>, Option<usize>) {
        came_by[source] = Some(0);
        let (mut reached, mut next) = (vec![source], 0);
        while let Some(&agent) = reached.get(next) {
            next += 1;
            for &edge in &self.edges[agent] {
                let (other, room) = self.ends[edge];
                if room > 0 && came_by[other].is_none() {
                    came_by[other] = Some(edge);
                    reached.push(other);
                    if self.gains[other] < 0 {
                        return (reached, Some(other));
                    }
                }
            }
        }
        (reached, None)
    }
}
