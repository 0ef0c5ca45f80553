//! Who visits each cell, and when: for the questions that counts cannot answer.

use super::space::{Path, Space, Vertex, at, sum_of_costs};

#[derive(Clone, Copy)]
struct Visit {
    time: u32,
    agent: u32,
    /// Where the agent goes next.
    next: Vertex,
}

/// An agent on its goal for good has a visit with this for `next`.
const PARKED: Vertex = Vertex::MAX;

impl Visit {
    /// Whether it conflicts with a step from `from` that ends on its cell at `time`.
    #[inline(always)]
    fn blocks(self, from: Vertex, to: Vertex, time: u32) -> bool {
        (self.time == time)
            | ((self.next == PARKED) & (self.time < time))
            | ((self.time + 1 == time) & (self.next == from) & (from != to))
    }
}

pub(crate) struct Visits(Vec<Vec<Visit>>, u64);

impl Visits {
    pub fn of(space: &Space, paths: &[Path]) -> Self {
        let mut visits = Self(vec![Vec::new(); space.span()], Self::bytes_for(space, paths));
        paths.iter().enumerate().for_each(|(agent, path)| visits.enter(agent, path));
        visits
    }

    /// About what the visits of `paths` take, with their lists' room to grow.
    pub fn bytes_for(space: &Space, paths: &[Path]) -> u64 {
        (size_of::<Vec<Visit>>() * space.span() + 2 * size_of::<Visit>() * sum_of_costs(paths) as usize)
            as u64
    }

    /// About what it took when it was made.
    pub fn bytes(&self) -> u64 {
        self.1
    }

    pub fn enter(&mut self, agent: usize, path: &[Vertex]) {
        for (time, &vertex) in path.iter().enumerate() {
            let next = path.get(time + 1).copied().unwrap_or(PARKED);
            self.0[vertex as usize].push(Visit { time: time as u32, agent: agent as u32, next });
        }
    }

    pub fn withdraw(&mut self, agent: usize, path: &[Vertex]) {
        for &vertex in path {
            let visits = &mut self.0[vertex as usize];
            if let Some(place) = visits.iter().rposition(|visit| visit.agent as usize == agent) {
                visits.swap_remove(place);
            }
        }
    }

    /// Visits the other agent and the time of each conflict that `agent` would have on `path`.
    #[inline]
    pub fn for_each_conflict(&self, agent: usize, path: &[Vertex], mut visit: impl FnMut(usize, usize)) {
        for time in 1..=path.len() {
            let (from, to) = (path[time - 1], at(path, time));
            for &other in &self.0[to as usize] {
                let is_parked_on = time == path.len() && other.time as usize >= time;
                if (is_parked_on || other.blocks(from, to, time as u32)) && other.agent as usize != agent {
                    visit(other.agent as usize, time.max(other.time as usize));
                }
            }
        }
    }
}
