//! The constraints of conflict-based search, and the clauses over them that every legal plan satisfies.
//!
//! A conflict between two paths gives a clause that both paths break. Beside the plain one there are clauses for
//! goals, rectangles and corridors (after Li and others, Artificial Intelligence 2021), each of which rules out a
//! whole family of conflicts.

use hashbrown::HashMap;

use crate::search::costs::space::{Space, Vertex, WALL, at};

pub(super) const FOREVER: u32 = u32::MAX;

/// An agent is not on `vertex` at any time from `first` to `last`; or, with a `from`, does not step there from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Ban {
    pub vertex: Vertex,
    pub first: u32,
    pub last: u32,
    /// [`WALL`] for any.
    pub from: Vertex,
}

impl Ban {
    fn at(vertex: Vertex, time: usize) -> Self {
        Self { vertex, first: time as u32, last: time as u32, from: WALL }
    }

    #[inline]
    pub fn forbids(self, from: Vertex, time: usize) -> bool {
        (self.first..=self.last).contains(&(time as u32)) && (self.from == WALL || self.from == from)
    }

    pub fn is_broken_by(self, path: &[Vertex]) -> bool {
        let last = (self.last as usize).min(path.len().max(self.first as usize));
        (self.first as usize..=last)
            .any(|time| at(path, time) == self.vertex && self.forbids(at(path, time.saturating_sub(1)), time))
    }
}

/// What a clause may ask of an agent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Demand {
    Keeps(Vec<Ban>),
    ArrivesAfter(usize),
}

pub(super) type Disjunction = Vec<(usize, Demand)>;

/// Two agents whose paths conflict in the step that ends at `time`.
#[derive(Clone, Copy)]
pub(super) struct Conflict<'a> {
    pub agents: [usize; 2],
    pub paths: [&'a [Vertex]; 2],
    pub time: usize,
}

impl Conflict<'_> {
    fn keeps(self, side: usize, bans: impl IntoIterator<Item = Ban>) -> (usize, Demand) {
        (self.agents[side], Demand::Keeps(bans.into_iter().collect()))
    }

    fn vertex(self, side: usize) -> Vertex {
        at(self.paths[side], self.time)
    }

    /// One of the two does not make that step.
    pub fn plain(self) -> Disjunction {
        let is_swap = self.vertex(0) != self.vertex(1);
        let ban = |side: usize| Ban {
            from: if is_swap { self.vertex(1 - side) } else { WALL },
            ..Ban::at(self.vertex(side), self.time)
        };
        vec![self.keeps(0, [ban(0)]), self.keeps(1, [ban(1)])]
    }

    /// If one is parked: it arrives after some time, or the other keeps off its goal from then on. That time is the
    /// conflict's, or the agent's `deadline` if that is sooner.
    pub fn goal(self, deadline: impl Fn(usize) -> usize) -> Option<Disjunction> {
        let parked = (0..2)
            .find(|&side| self.time + 1 >= self.paths[side].len() && self.vertex(0) == self.vertex(1))?;
        let time = self.time.min(deadline(self.agents[parked]));
        let ban = Ban { last: FOREVER, ..Ban::at(self.vertex(0), time) };
        Some(vec![(self.agents[parked], Demand::ArrivesAfter(time)), self.keeps(1 - parked, [ban])])
    }

    /// If both head the same diagonal way: take a rectangle, and give each cell the time at which a straight run
    /// from the conflict would be on it. A path that is on time on the left and right sides, and one that is on time
    /// at the top and bottom, cross within it, and so at one time.
    pub fn rectangle(self, space: &Space) -> Option<Disjunction> {
        (self.vertex(0) == self.vertex(1) && self.paths.iter().all(|path| self.time < path.len()))
            .then_some(())?;
        let rectangles =
            [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|signs| Rectangle::round(self, space, signs));
        let rectangle =
            rectangles.into_iter().flatten().max_by_key(Rectangle::area).filter(|it| it.area() > 1)?;
        let sides = |side: usize| {
            let axis = side ^ rectangle.crosswise;
            [rectangle.low[axis], rectangle.high[axis]]
                .map(|line| self.keeps(side, rectangle.barrier(space, axis, line)))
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
        let ban = |side: usize| {
            let (around, other_through) = (times[side][1], times[1 - side][0]);
            let last = around.checked_sub(1)?.min(other_through.saturating_add(cells.len() as u32 + 1));
            let ban = Ban { vertex: ends[far[side]], first: 0, last, from: WALL };
            ban.is_broken_by(self.paths[side]).then(|| self.keeps(side, [ban]))
        };
        Some(vec![ban(0)?, ban(1)?])
    }
}

/// In coordinates that grow as the agents move.
struct Rectangle {
    signs: [i32; 2],
    low: [i32; 2],
    high: [i32; 2],
    /// The time of a cell, less the sum of its coordinates.
    phase: i32,
    /// The axis along which the first agent crosses.
    crosswise: usize,
}

impl Rectangle {
    fn round(conflict: Conflict, space: &Space, signs: [i32; 2]) -> Option<Self> {
        let point = |side: usize, time: usize| {
            let cell = space.cell(conflict.paths[side][time]);
            [i32::from(cell.row) * signs[0], i32::from(cell.column) * signs[1]]
        };
        let phase_at = |side: usize, time: usize| time as i32 - point(side, time).iter().sum::<i32>();
        let phase = phase_at(0, conflict.time);
        // The phase never falls, so the times at which it has one value are a run of moves the right way.
        let run = |side: usize| {
            let is_on_time = |&time: &usize| phase_at(side, time) == phase;
            let first = (0..conflict.time).rev().take_while(is_on_time).last().unwrap_or(conflict.time);
            first
                ..=(conflict.time..conflict.paths[side].len())
                    .take_while(is_on_time)
                    .last()
                    .unwrap_or(conflict.time)
        };
        let runs = [run(0), run(1)];
        let low = [0, 1].map(|axis| point(0, *runs[0].start())[axis].max(point(1, *runs[1].start())[axis]));
        let high = [0, 1].map(|axis| point(0, *runs[0].end())[axis].min(point(1, *runs[1].end())[axis]));
        let touches = |side: usize, axis: usize, line: i32| {
            let across = low[1 - axis]..=high[1 - axis];
            runs[side]
                .clone()
                .map(|time| point(side, time))
                .any(|point| point[axis] == line && across.contains(&point[1 - axis]))
        };
        let crosses =
            |side: usize, axis: usize| touches(side, axis, low[axis]) && touches(side, axis, high[axis]);
        let crosswise = (0..2).find(|&axis| crosses(0, axis) && crosses(1, 1 - axis))?;
        Some(Self { signs, low, high, phase, crosswise })
    }

    fn area(&self) -> i32 {
        (self.high[0] - self.low[0] + 1) * (self.high[1] - self.low[1] + 1)
    }

    /// The open cells of the side where `axis` has the value `line`, each at its time.
    fn barrier(&self, space: &Space, axis: usize, line: i32) -> impl Iterator<Item = Ban> {
        (self.low[1 - axis]..=self.high[1 - axis]).filter_map(move |across| {
            let point = if axis == 0 { [line, across] } else { [across, line] };
            let [row, column] = [0, 1].map(|axis| (point[axis] * self.signs[axis]) as u16);
            let vertex = space.vertex(gridwright_base::Cell::new(row, column))?;
            Some(Ban::at(vertex, (self.phase + line + across) as usize))
        })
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
