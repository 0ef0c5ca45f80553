//! A legal plan under construction, as the intervals in which agents hold cells.
//!
//! Every agent rests for ever where its track ends. Moves are added one after another, and each is given the
//! earliest time that the moves before it allow, so those that share no cell run in parallel.

use crate::graph::{Graph, Node, Timeline};

pub(super) type Agent = usize;
pub(super) type Time = u32;

pub(super) const FOREVER: Time = Time::MAX - 1;

/// An agent stands on a cell at the times `from..=until`.
#[derive(Clone, Copy)]
pub(super) struct Reservation {
    pub from: Time,
    pub until: Time,
    pub agent: u16,
}

/// An agent enters a cell.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub time: Time,
    pub node: Node,
}

pub(super) struct Schedule<'a> {
    pub graph: &'a Graph,
    /// For each node, in order of time.
    reservations: Vec<Vec<Reservation>>,
    /// For each agent, from its start at time 0.
    tracks: Vec<Vec<Arrival>>,
    arrivals: usize,
    /// Work that no budget has been charged for yet.
    pub work: u64,
}

impl<'a> Schedule<'a> {
    pub fn new(graph: &'a Graph, starts: &[Node]) -> Self {
        let mut schedule = Self {
            graph,
            reservations: vec![Vec::new(); graph.span()],
            tracks: starts.iter().map(|&node| vec![Arrival { time: 0, node }]).collect(),
            arrivals: 0,
            work: graph.span() as u64 / 8,
        };
        (0..starts.len()).for_each(|agent| schedule.resume(agent, &[]));
        schedule
    }

    /// With room for the vectors to grow.
    pub fn bytes(&self) -> u64 {
        2 * (size_of::<Reservation>() + size_of::<Arrival>()) as u64 * self.arrivals as u64
    }

    pub fn makespan(&self) -> Time {
        (0..self.tracks.len()).map(|agent| self.end(agent).time).max().unwrap_or(0)
    }

    /// Where `agent` rests, and since when.
    pub fn end(&self, agent: Agent) -> Arrival {
        self.tracks[agent][self.tracks[agent].len() - 1]
    }

    #[inline]
    pub fn reservations(&self, node: Node) -> &[Reservation] {
        &self.reservations[node as usize]
    }

    /// Who rests on `node` in the end.
    pub fn occupant(&self, node: Node) -> Option<Agent> {
        self.reservations(node).last().filter(|held| held.until == FOREVER).map(|held| held.agent.into())
    }

    /// The time from which nobody is on `node`.
    pub fn free_from(&self, node: Node) -> Time {
        self.reservations(node).last().map_or(0, |held| held.until + 1)
    }

    /// Moves the occupant of `from` to its empty neighbour `to`.
    pub fn step(&mut self, from: Node, to: Node) {
        let agent = self.occupant(from).expect("somebody makes the step");
        debug_assert!(self.occupant(to).is_none());
        if !self.take_back(agent, to) {
            let time = self.free_from(to).max(self.end(agent).time + 1);
            self.extend(agent, Arrival { time, node: to });
        }
    }

    /// Cancels the last move of `agent`, if that came from `node` and nobody has been there since.
    pub fn take_back(&mut self, agent: Agent, node: Node) -> bool {
        let [.., before, last] = self.tracks[agent][..] else { return false };
        if before.node != node || self.free_from(node) != last.time {
            return false;
        }
        self.tracks[agent].pop();
        self.reservations[last.node as usize].pop();
        self.reservations[node as usize].last_mut().expect("the agent was there").until = FOREVER;
        self.arrivals -= 1;
        self.work += 1;
        true
    }

    /// Moves whoever is on a cell of `cycle` to the next one.
    pub fn rotate(&mut self, cycle: &[Node]) {
        let length = cycle.len();
        self.work += length as u64 / 2;
        if let Some(hole) = cycle.iter().position(|&node| self.occupant(node).is_none()) {
            for index in (hole + 1..hole + length).rev() {
                if self.occupant(cycle[index % length]).is_some() {
                    self.step(cycle[index % length], cycle[(index + 1) % length]);
                }
            }
            return;
        }
        let riders: Vec<Agent> = cycle.iter().filter_map(|&node| self.occupant(node)).collect();
        let time = riders.iter().map(|&agent| self.end(agent).time + 1).fold(0, Time::max);
        for (index, &agent) in riders.iter().enumerate() {
            self.extend(agent, Arrival { time, node: cycle[(index + 1) % length] });
        }
    }

    fn extend(&mut self, agent: Agent, arrival: Arrival) {
        self.suspend(agent);
        self.resume(agent, &[arrival]);
    }

    /// Frees the cell on which `agent` rests, until [`Self::resume`].
    pub fn suspend(&mut self, agent: Agent) -> Arrival {
        let end = self.end(agent);
        let held = &mut self.reservations[end.node as usize];
        held.remove(held.partition_point(|other| other.from < end.time));
        end
    }

    /// Adds `moves` to the track of a suspended agent. They must conflict with nobody's.
    pub fn resume(&mut self, agent: Agent, moves: &[Arrival]) {
        let track = &mut self.tracks[agent];
        let first = track.len() - 1;
        track.extend(moves);
        for (index, &Arrival { time, node }) in track.iter().enumerate().skip(first) {
            let until = track.get(index + 1).map_or(FOREVER, |next| next.time - 1);
            let held = &mut self.reservations[node as usize];
            let place = held.partition_point(|other| other.from < time);
            held.insert(place, Reservation { from: time, until, agent: agent as u16 });
        }
        self.arrivals += moves.len();
        self.work += 1 + moves.len() as u64;
    }

    pub fn timeline(&self) -> Timeline {
        let mut rests: Vec<&[Arrival]> = self.tracks.iter().map(Vec::as_slice).collect();
        let nodes = |time: Time| {
            let node = |rest: &mut &[Arrival]| {
                if rest.get(1).is_some_and(|next| next.time == time) {
                    *rest = &rest[1..];
                }
                rest[0].node
            };
            rests.iter_mut().map(node).collect()
        };
        (0..=self.makespan()).map(nodes).collect()
    }
}
