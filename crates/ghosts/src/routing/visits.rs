//! Who visits each cell, and when: for the questions that counts cannot answer.

use super::space::{Path, Space, Vertex, at};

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

pub(crate) struct Visits(Vec<Vec<Visit>>);

impl Visits {
    pub fn of(space: &Space, paths: &[Path]) -> Self {
        let mut visits = Self(vec![Vec::new(); space.span()]);
        paths.iter().enumerate().for_each(|(agent, path)| visits.enter(agent, path));
        visits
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
