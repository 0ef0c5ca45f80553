//! Rerouting the agents in conflict, one after another.
//!
//! While many are waiting, each thread takes a copy of the negotiation and a share of the agents, and they tell one
//! another of every turn. The first keeps the result. The last few conflicts are left to one thread, since two agents
//! that move at once do not see each other's new path.

use gridwright_base::simd::WHOLE;
use gridwright_base::{Budget, Random};

use super::Context;
use super::conflict_graph::ConflictGraph;
use super::flow::{FlowCosts, WithFlow};
use crate::Plan;
use crate::improve::links::Links;
use crate::params::negotiation::*;
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::reservations::Reservations;
use crate::routing::space::{MAX_HORIZON, Path, Vertex, at};
use crate::routing::sweep::{Query, Router, saturated};
use crate::routing::timetable::Timetable;
use crate::rules::arrival;

pub(super) const COPIED_BYTES_PER_NODE: u64 = 256;

#[derive(Clone)]
pub(super) struct Negotiation<'a> {
    context: &'a Context,
    /// Where each agent is at each time, up to the horizon. Counts alone cannot say whom a path meets.
    timeline: Vec<Vec<Vertex>>,
    congestion: Congestion,
    flow: FlowCosts,
    /// Agents whose paths are only a guide, and not reserved yet. The next is last.
    unplaced: Vec<usize>,
    pub conflicts: ConflictGraph,
    random: Random,
    /// How many more reroutings come before the flow costs and the history are reviewed.
    until_review: usize,
    reviews: usize,
    /// The reroutings of this round so far.
    turns: usize,
    work: u64,
}

/// What one agent's turn has changed.
struct Change {
    agent: usize,
    /// The time and place of each conflict on its old path. With none, the agent was not placed yet.
    conflicts: Vec<(usize, Vertex)>,
    path: Path,
    /// Whom it meets on that new path.
    others: Vec<usize>,
}

impl<'a> Negotiation<'a> {
    /// Agents that `legal` brings home in time keep their paths. No distance may exceed `horizon`.
    pub fn new(
        context: &'a Context,
        legal: Option<&Plan>,
        horizon: usize,
        budget: &mut Budget,
    ) -> Option<Self> {
        let (space, agents) = (&context.space, context.shortest.len());
        let bytes = if horizon < MAX_HORIZON / 2 { timeline_bytes(agents, horizon) } else { u64::MAX };
        if !(budget.can_hold(bytes) && budget.spend((agents * horizon / 8 + space.span()) as u64)) {
            return None;
        }
        let mut negotiation = Self {
            context,
            timeline: vec![vec![0; agents]; horizon + 1],
            congestion: Congestion::new(space, Reservations::new(space)),
            flow: FlowCosts::of_traffic(space, &[]),
            unplaced: Vec::new(),
            conflicts: ConflictGraph::new(agents),
            random: budget.random(),
            until_review: agents / FIRST_REVIEW_PARTS.get(),
            reviews: 0,
            turns: 0,
            work: 0,
        };
        negotiation.congestion.rates = Rates {
            head_on: HEAD_ON_PENALTY.get(),
            history: WHOLE / 8,
            history_per_conflict: WHOLE / 2,
            ..Rates::of_conflict(PENALTY.get())
        };
        for (agent, shortest) in context.shortest.iter().enumerate() {
            let kept =
                legal.map(|plan| space.path(&plan.paths[agent])).filter(|path| path.len() <= horizon + 1);
            negotiation.write(agent, kept.as_ref().unwrap_or(shortest));
            negotiation.unplaced.extend(kept.is_none().then_some(agent));
        }
        negotiation.unplaced.sort_by_key(|&agent| context.shortest[agent].len());
        negotiation.reserve_placed(budget)?;
        Some(negotiation)
    }

    pub fn horizon(&self) -> usize {
        self.timeline.len() - 1
    }

    pub fn plan(&self) -> Plan {
        self.context.space.plan(&Vec::from_iter((0..self.agent_count()).map(|agent| self.path(agent))))
    }

    pub fn bytes(&self) -> u64 {
        self.congestion.bytes() + 2 * self.flow.bytes() + timeline_bytes(self.agent_count(), self.horizon())
    }

    pub fn agent_count(&self) -> usize {
        self.context.shortest.len()
    }

    fn path(&self, agent: usize) -> Path {
        let mut path = Vec::from_iter(self.timeline.iter().map(|vertices| vertices[agent]));
        path.truncate(arrival(&path) + 1);
        path
    }

    fn write(&mut self, agent: usize, path: &[Vertex]) {
        self.timeline.iter_mut().enumerate().for_each(|(time, vertices)| vertices[agent] = at(path, time));
    }

    fn placed(&self) -> Vec<usize> {
        let mut is_placed = vec![true; self.agent_count()];
        self.unplaced.iter().for_each(|&agent| is_placed[agent] = false);
        Vec::from_iter((0..is_placed.len()).filter(|&agent| is_placed[agent]))
    }

    /// Makes the reservations anew. After `None` the negotiation is of no use.
    fn reserve_placed(&mut self, budget: &mut Budget) -> Option<()> {
        self.congestion.reservations = Reservations::new(&self.context.space);
        for agent in self.placed() {
            let path = self.path(agent);
            self.congestion.reservations.enter(&path);
            self.work += path.len() as u64 / 4;
            if !budget.can_hold(self.bytes()) {
                return None;
            }
        }
        Some(())
    }

    /// Goes on until `turns` agents in conflict have been rerouted, with a thread for each of `routers`. Returns how
    /// many conflicts are left, or `None` if the budget ended first.
    pub fn round(&mut self, turns: usize, routers: &mut [Router], budget: &mut Budget) -> Option<usize> {
        while self.turns < turns && self.conflicts.queued() > 0 || !self.unplaced.is_empty() {
            let waiting = self.unplaced.len() + self.conflicts.queued().min(turns.saturating_sub(self.turns));
            let copies = (budget.memory() / self.bytes()) as usize;
            let threads = (waiting / LEAST_SHARED_TURNS.get()).min(routers.len()).min(copies);
            if threads > 1 {
                self.share_turns(turns, &mut routers[..threads], budget);
                // The queue still holds those whom another thread found to be clear.
                self.conflict_times();
            } else {
                self.take_turn(turns, [0, 1], &mut routers[0]);
            }
            if !(budget.can_hold(self.bytes()) && budget.spend(std::mem::take(&mut self.work))) {
                return None;
            }
        }
        self.turns = 0;
        let conflicts = self.conflict_times().len();
        if conflicts > 0 {
            return Some(conflicts);
        }
        // A count that has overflowed can have let an agent leave the queue.
        (0..self.agent_count()).for_each(|agent| self.conflicts.push(agent));
        Some(self.conflict_times().len())
    }

    /// Gives each of `routers` a copy of this negotiation and a share of its agents, until one of them has no more to do.
    fn share_turns(&mut self, turns: usize, routers: &mut [Router], budget: &mut Budget) {
        let threads = routers.len();
        let mut copies = budget.parallel(1..threads, |_, budget| {
            budget.spend(self.bytes() / COPIED_BYTES_PER_NODE);
            Self { random: budget.random(), work: 0, ..self.clone() }
        });
        let jobs =
            std::iter::once(self).chain(&mut copies).zip(routers).zip(Links::between(threads)).enumerate();
        budget.parallel(jobs, |(thread, ((own, router), mut links)), budget| {
            let mut goes_on = true;
            while goes_on {
                let change = own.take_turn(turns, [thread, threads], router);
                goes_on = budget.spend(std::mem::take(&mut own.work)) && change.is_some();
                links.exchange(change, UPDATE_LAG.get(), budget, |change| match change {
                    Some(change) => own.apply(change),
                    None => goes_on = false,
                });
            }
            links.close(|change| change.iter().for_each(|change| own.apply(change)));
        });
    }

    /// Reroutes the next agent of this thread's share, if there is one.
    fn take_turn(
        &mut self,
        turns: usize,
        [thread, threads]: [usize; 2],
        router: &mut Router,
    ) -> Option<Change> {
        let is_own = |&agent: &usize| agent % threads == thread;
        let (agent, (mut path, conflicts)) = match self.unplaced.iter().rposition(is_own) {
            Some(place) => (self.unplaced[place], (self.path(self.unplaced[place]), Vec::new())),
            None => loop {
                let agent = self.conflicts.pop(|agent| self.turns < turns && is_own(agent))?;
                let (path, conflicts) = self.conflicts_of(agent);
                if !conflicts.is_empty() {
                    break (agent, (path, conflicts));
                }
            },
        };
        self.withdraw(agent, &path, &conflicts);
        let surcharges = self.impose_surcharges(agent);
        let model = WithFlow { congestion: &self.congestion, flow: &self.flow, horizon: self.horizon() };
        self.work += route(router, &model, self.reviews > 1, agent, &mut path, &mut self.random);
        self.work += surcharges.len() as u64 / 4;
        for (time, vertex, amount) in surcharges {
            *self.congestion.history.get_mut(time, vertex) -= amount;
        }
        self.congestion.reservations.enter(&path);
        let change = Change { agent, conflicts, others: self.met_by(agent, &path), path };
        self.record(&change);
        Some(change)
    }

    /// Follows a turn that another thread has taken.
    fn apply(&mut self, change: &Change) {
        self.conflicts.remove(change.agent);
        self.withdraw(change.agent, &self.path(change.agent), &change.conflicts);
        self.congestion.reservations.enter(&change.path);
        self.record(change);
        // It may meet a path that its own thread had not heard of.
        if self.congestion.reservations.conflicts(&change.path) > 0 {
            self.conflicts.push(change.agent);
        }
    }

    /// Begins the turn of `agent`, and makes the `conflicts` of its `path` dearer.
    fn withdraw(&mut self, agent: usize, path: &[Vertex], conflicts: &[(usize, Vertex)]) {
        if conflicts.is_empty() {
            return self.unplaced.retain(|&other| other != agent);
        }
        for &(time, vertex) in conflicts {
            self.congestion.raise_history(time, vertex, HISTORY_RISE.get());
        }
        self.congestion.reservations.withdraw(path);
        self.turns += 1;
    }

    /// Ends a turn, whose new path is reserved.
    fn record(&mut self, Change { agent, path, others, .. }: &Change) {
        self.write(*agent, path);
        others.iter().for_each(|&other| self.conflicts.note(*agent, other));
        if !others.is_empty() {
            self.conflicts.push(*agent);
        }
        self.review();
    }

    /// The path of a placed agent, and the time and place of each of its conflicts.
    fn conflicts_of(&mut self, agent: usize) -> (Path, Vec<(usize, Vertex)>) {
        let (path, mut places) = (self.path(agent), Vec::new());
        self.congestion.reservations.for_each_conflict(&path, |time, vertex| places.push((time, vertex)));
        self.work += self.timeline.len() as u64 / 8;
        (path, places)
    }

    /// The time of each conflict, once for each agent in it. Agents without one leave the queue.
    fn conflict_times(&mut self) -> Vec<usize> {
        let mut times = Vec::new();
        for _ in 0..self.conflicts.queued() {
            let Some(agent) = self.conflicts.pop(|_| true) else { break };
            let (_, places) = self.conflicts_of(agent);
            times.extend(places.iter().map(|&(time, _)| time));
            if !places.is_empty() {
                self.conflicts.push(agent);
            }
        }
        times
    }

    /// Inserts `steps` in which everybody waits, at times when there are conflicts. Each inherits the history of the
    /// step before it. After `None` the negotiation is of no use.
    pub fn lengthen(&mut self, steps: usize, budget: &mut Budget) -> Option<()> {
        if self.horizon() + steps >= MAX_HORIZON / 2 {
            budget.run_out_of_memory();
            return None;
        }
        let mut times = if self.unplaced.is_empty() { self.conflict_times() } else { Vec::new() };
        if times.is_empty() {
            times.push(self.horizon() + 1);
        }
        let mut copies = vec![1; self.timeline.len()];
        (0..steps).for_each(|_| copies[self.random.pick(&times) - 1] += 1);
        let (mut timeline, mut new_times) = (Vec::new(), Vec::new());
        for (vertices, copies) in self.timeline.drain(..).zip(copies) {
            new_times.push(timeline.len()..timeline.len() + copies);
            timeline.extend(std::iter::repeat_n(vertices, copies));
        }
        self.timeline = timeline;
        let mut history =
            std::mem::replace(&mut self.congestion.history, Timetable::new(self.context.space.tile_count()));
        let rows = history.retain(|time, tile, row| {
            let times = new_times.get(time).cloned().unwrap_or_default();
            times.for_each(|time| *self.congestion.history.row_mut(time, tile) = *row);
            true
        });
        self.work += rows as u64 / 4;
        drop(history);
        self.reserve_placed(budget)
    }

    /// Brings the horizon forward. No distance may exceed it.
    pub fn shorten(&mut self, horizon: usize) {
        let placed = self.placed();
        for agent in 0..self.agent_count() {
            let path = self.path(agent);
            if path.len() > horizon + 1 {
                if placed.binary_search(&agent).is_ok() {
                    self.congestion.reservations.withdraw(&path);
                    self.unplaced.push(agent);
                }
                self.write(agent, &self.context.shortest[agent]);
            }
        }
        self.work += (self.agent_count() * horizon / 16) as u64;
        self.timeline.truncate(horizon + 1);
    }

    /// Raises the history along the paths that `agent` shuns, and says where and by how much.
    fn impose_surcharges(&mut self, agent: usize) -> Vec<(usize, Vertex, u16)> {
        let mut raised = Vec::new();
        for (other, amount) in self.conflicts.shunned_by(agent) {
            for (time, step) in (1..).zip(self.timeline.windows(2)) {
                // The cell that it has just left is where a head-on meeting is paid for.
                let (left, entered) = (step[0][other], step[1][other]);
                for vertex in std::iter::once(entered).chain((left != entered).then_some(left)) {
                    raised.push((time, vertex, self.congestion.raise_history(time, vertex, amount)));
                }
            }
        }
        raised
    }

    /// The agents that conflict with `path`, which is reserved for `agent`.
    fn met_by(&mut self, agent: usize, path: &[Vertex]) -> Vec<usize> {
        const CHUNK: usize = 32;
        let mut others = Vec::new();
        self.congestion.reservations.for_each_conflict(path, |time, to| {
            let (before, from) = (&self.timeline[time - 1], at(path, time - 1));
            for (chunk, vertices) in self.timeline[time].chunks(CHUNK).enumerate() {
                // A test without branches is vectorised, and clears nearly every chunk.
                if vertices.iter().fold(false, |any, &vertex| any | (vertex == to) | (vertex == from)) {
                    let meets = |&(other, &vertex): &(usize, &Vertex)| {
                        other != agent && (vertex == to || vertex == from && before[other] == to)
                    };
                    others.extend((chunk * CHUNK..).zip(vertices).filter(meets).map(|(other, _)| other));
                }
            }
        });
        self.work += (others.len() * self.agent_count() / 256 + self.timeline.len() / 4) as u64;
        others.sort_unstable();
        others.dedup();
        others
    }

    /// Now and then, fits the flow costs to the traffic and lets the history fade.
    fn review(&mut self) {
        self.until_review = self.until_review.saturating_sub(1);
        if self.until_review == 0 {
            let (space, agents) = (&self.context.space, self.agent_count());
            self.until_review = (REVIEW_TURNS_PER_AGENT.get() * agents).max(LEAST_REVIEW_TURNS.get());
            self.reviews += 1;
            self.conflicts.fade();
            self.flow = FlowCosts::of_traffic(space, &self.timeline);
            self.work +=
                self.congestion.fade([FADE.get(); 2]) + self.congestion.reservations.compact() as u64 / 16;
            self.work += (agents * self.horizon() / 8 + space.span()) as u64;
        }
    }
}

fn timeline_bytes(agents: usize, horizon: usize) -> u64 {
    ((size_of::<Path>() + size_of::<Vertex>() * agents) * (horizon + 1)) as u64
}

/// Replaces `path` by the cheapest one near it, and returns the work. A small band is swept far sooner than a large
/// one, so a longer one is tried only for a path that is still in conflict, and a wider one only now and then.
fn route(
    router: &mut Router,
    model: &WithFlow,
    is_frequent: bool,
    agent: usize,
    path: &mut Path,
    random: &mut Random,
) -> u64 {
    let mut work = 0;
    for radius in [NARROW_RADIUS.get(), WIDE_RADIUS.get()] {
        router.near(agent, &path.clone(), radius, is_frequent, |router| {
            router.price_goal(model, agent);
            let most_delay = model.horizon - router.distance(agent);
            let mut search = |window: usize, path: &mut Path| {
                let limit = saturated(router.path_cost(model, agent, 0, path) + 1);
                router.route(
                    model,
                    Query { most_delay, window, ..Query::exact(agent, 0, limit) },
                    path,
                    random,
                )
            };
            let is_roomy = radius == NARROW_RADIUS.get() && most_delay > 4 * SHORT_WINDOW.get();
            if !(is_roomy && search(SHORT_WINDOW.get(), path) && model.congestion.reservations.is_clear(path))
            {
                search(LONG_WINDOW.get(), path);
            }
        });
        work += router.take_work() + path.len() as u64 / 2;
        if !random.chance(WIDE_CHANCE.get()) || model.congestion.reservations.is_clear(path) {
            break;
        }
    }
    work
}
