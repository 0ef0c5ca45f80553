//! The constraints of conflict-based search, and the clauses over them that every legal plan satisfies.
//!
//! A conflict between two paths gives a clause that both paths break. Beside the plain one there are clauses for
//! goals, rectangles and corridors (after Li and others, Artificial Intelligence 2021), each of which rules out a
//! whole family of conflicts.

use hashbrown::HashMap;

use super::rectangle::Rectangle;
use crate::routing::space::{Space, Vertex, WALL, at};

pub(super) const FOREVER: u32 = u32::MAX;

/// An agent is not on `vertex` at any time from `first` to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Constraint {
    pub vertex: Vertex,
    pub first: u32,
    pub last: u32,
}

impl Constraint {
    fn at(vertex: Vertex, time: usize) -> Self {
        Self { vertex, first: time as u32, last: time as u32 }
    }

    #[inline]
    pub fn forbids(self, time: u32) -> bool {
        (self.first..=self.last).contains(&time)
    }

    pub fn is_broken_by(self, path: &[Vertex]) -> bool {
        let last = (self.last as usize).min(path.len().max(self.first as usize));
        (self.first as usize..=last).any(|time| at(path, time) == self.vertex)
    }
}

/// What a clause may ask of an agent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Demand {
    Keeps(Vec<Constraint>),
    ArrivesAfter(usize),
}

pub(super) type Disjunction = Vec<(usize, Demand)>;

/// Two agents whose paths conflict in the step that ends at `time`.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub agents: [usize; 2],
    pub paths: [&'a [Vertex]; 2],
    pub time: usize,
}

impl Meeting<'_> {
    fn keeps(self, side: usize, constraints: impl IntoIterator<Item = Constraint>) -> (usize, Demand) {
        (self.agents[side], Demand::Keeps(constraints.into_iter().collect()))
    }

    fn vertex(self, side: usize) -> Vertex {
        at(self.paths[side], self.time)
    }

    /// One of the two is not where it meets the other; or, if they trade places, not where it comes from.
    pub fn plain(self) -> Disjunction {
        let first = self.time - usize::from(self.vertex(0) != self.vertex(1));
        let elsewhere =
            |side: usize, time| self.keeps(side, [Constraint::at(at(self.paths[side], time), time)]);
        (first..=self.time).rev().flat_map(|time| [elsewhere(0, time), elsewhere(1, time)]).collect()
    }

    /// If one is parked: it arrives after some time, or the other keeps off its goal from then on. That time is the
    /// conflict's, or the agent's `deadline` if that is sooner.
    pub fn goal(self, deadline: impl Fn(usize) -> usize) -> Option<Disjunction> {
        let parked = (0..2)
            .find(|&side| self.time + 1 >= self.paths[side].len() && self.vertex(0) == self.vertex(1))?;
        let time = self.time.min(deadline(self.agents[parked]));
        let constraint = Constraint { last: FOREVER, ..Constraint::at(self.vertex(0), time) };
        Some(vec![(self.agents[parked], Demand::ArrivesAfter(time)), self.keeps(1 - parked, [constraint])])
    }

    /// If they cross in a [`Rectangle`]: one of them is not on time at one of its sides.
    pub fn rectangle(self, space: &Space) -> Option<Disjunction> {
        let rectangle = Rectangle::round(space, self.paths, self.time)?;
        let sides = |side: usize| {
            let axis = side ^ rectangle.crosswise;
            let barrier =
                |line| rectangle.line(space, axis, line).map(|(vertex, time)| Constraint::at(vertex, time));
            [rectangle.low[axis], rectangle.high[axis]].map(|line| self.keeps(side, barrier(line)))
        };
        let mut clause: Disjunction = sides(0).into_iter().chain(sides(1)).collect();
        clause.dedup();
        Some(clause)
    }

    /// If they meet head on in a corridor: whoever goes second reaches its far end only after the other has come
    /// through and it has walked the whole length itself, unless it goes round.
    pub fn corridor(self, space: &Space, corridors: &mut Corridors) -> Option<Disjunction> {
        let inside =
            [self.vertex(0), self.vertex(1)].into_iter().find(|&vertex| exits(space, vertex).count() == 2)?;
        let (cells, ends) = corridor_through(space, inside)?;
        let starts = self.agents.map(|agent| space.starts[agent]);
        if starts.iter().any(|start| cells.contains(start)) {
            return None;
        }
        let leaves_by = |side: usize| {
            self.paths[side]
                .iter()
                .skip(self.time)
                .find_map(|vertex| ends.iter().position(|end| end == vertex))
        };
        let far = [leaves_by(0)?, leaves_by(1)?];
        (far[0] != far[1]).then_some(())?;
        let times = [0, 1].map(|side| corridors.arrivals(space, self.agents[side], ends[far[side]], &cells));
        let constraint = |side: usize| {
            let (around, other_through) = (times[side][1], times[1 - side][0]);
            let last = around.checked_sub(1)?.min(other_through.saturating_add(cells.len() as u32 + 1));
            let constraint = Constraint { vertex: ends[far[side]], first: 0, last };
            constraint.is_broken_by(self.paths[side]).then(|| self.keeps(side, [constraint]))
        };
        Some(vec![constraint(0)?, constraint(1)?])
    }
}

fn exits(space: &Space, vertex: Vertex) -> impl Iterator<Item = Vertex> {
    space.neighbours(vertex).into_iter().filter(|&side| side != WALL)
}

/// The cells with two neighbours that are in a row with `inside`, and the two different cells at their ends.
fn corridor_through(space: &Space, inside: Vertex) -> Option<(Vec<Vertex>, [Vertex; 2])> {
    let (mut cells, mut ends) = (vec![inside], [WALL; 2]);
    for (end, first) in ends.iter_mut().zip(exits(space, inside)) {
        let (mut behind, mut here) = (inside, first);
        while exits(space, here).count() == 2 {
            (here != inside).then_some(())?;
            cells.push(here);
            (behind, here) = (here, exits(space, here).find(|&side| side != behind)?);
        }
        *end = here;
    }
    (ends[0] != ends[1]).then_some((cells, ends))
}

/// How soon agents can be at the ends of corridors.
#[derive(Default)]
pub(super) struct Corridors {
    known: HashMap<(usize, Vertex, Vertex), [u32; 2]>,
    pub work: u64,
}

impl Corridors {
    /// When `agent` can be on `end` at the soonest, and a time before which it cannot without the corridor's `cells`.
    fn arrivals(&mut self, space: &Space, agent: usize, end: Vertex, cells: &[Vertex]) -> [u32; 2] {
        let key = (agent, end, cells.iter().copied().min().unwrap_or(WALL));
        *self.known.entry(key).or_insert_with(|| {
            [&[], cells].map(|closed| {
                let mut is_seen = vec![false; space.span()];
                closed
                    .iter()
                    .chain([&space.starts[agent]])
                    .for_each(|&vertex| is_seen[vertex as usize] = true);
                let (mut layer, mut time) = (vec![space.starts[agent]], 0);
                while !is_seen[end as usize] && !layer.is_empty() {
                    self.work += layer.len() as u64 / 2;
                    let onward = layer.iter().flat_map(|&vertex| exits(space, vertex));
                    layer = onward
                        .filter(|&side| !std::mem::replace(&mut is_seen[side as usize], true))
                        .collect();
                    time += 1;
                }
                if layer.is_empty() { FOREVER } else { time }
            })
        })
    }
}
