//! Rerouting the agents in conflict, one after another.

use std::sync::Mutex;

use gridwright_base::simd::WHOLE;
use gridwright_base::{Budget, Random};

use super::Context;
use super::conflict_graph::ConflictGraph;
use super::flow::{FlowCosts, WithFlow};
use crate::Plan;
use crate::params::negotiation::*;
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::reservations::Reservations;
use crate::routing::space::{MAX_HORIZON, Path, Vertex, at};
use crate::routing::sweep::{Query, Router, saturated};
use crate::routing::timetable::Timetable;
use crate::rules::arrival;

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
            flow: FlowCosts::of_keeping_right(space),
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
        loop {
            let batch = self.next_batch(turns, routers.len());
            if batch.is_empty() {
                break;
            }
            self.reroute(batch, routers, budget);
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

    /// The next agents to be rerouted, with their paths, which are not reserved. Those of a batch cannot see one
    /// another and may all take the same gap, so it has one agent for each thread and no more.
    fn next_batch(&mut self, turns: usize, size: usize) -> Vec<(usize, Path)> {
        let mut batch = Vec::new();
        while batch.len() < size
            && let Some(agent) = self.unplaced.pop()
        {
            batch.push((agent, self.path(agent)));
        }
        while batch.len() < size
            && self.turns < turns
            && let Some(agent) = self.conflicts.pop()
        {
            if batch.iter().any(|&(other, _)| other == agent) {
                continue;
            }
            let (path, places) = self.conflicts_of(agent);
            for &(time, vertex) in &places {
                self.congestion.raise_history(time, vertex, HISTORY_RISE.get());
            }
            if !places.is_empty() {
                self.congestion.reservations.withdraw(&path);
                batch.push((agent, path));
                self.turns += 1;
            }
        }
        batch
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
            let Some(agent) = self.conflicts.pop() else { break };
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
            let mut path = self.path(agent);
            if path.len() > horizon + 1 {
                if placed.binary_search(&agent).is_ok() {
                    self.congestion.reservations.withdraw(&path);
                    self.unplaced.push(agent);
                }
                hurry(&mut path, horizon, &self.context.shortest[agent]);
                self.write(agent, &path);
            }
        }
        self.work += (self.agent_count() * horizon / 16) as u64;
        self.timeline.truncate(horizon + 1);
    }

    /// Reserves the cheapest path for each of `batch`. Which thread finds it makes no difference.
    fn reroute(&mut self, batch: Vec<(usize, Path)>, routers: &mut [Router], budget: &mut Budget) {
        let surcharges = Vec::from_iter(batch.iter().flat_map(|(agent, _)| self.impose_surcharges(*agent)));
        let mut jobs = Vec::from_iter(
            batch.into_iter().map(|(agent, path)| (agent, path, Random::new(self.random.bits()))),
        );
        let model = WithFlow { congestion: &self.congestion, flow: &self.flow, horizon: self.horizon() };
        let is_frequent = self.reviews > 1;
        let (count, queue) = (jobs.len(), Mutex::new(jobs.iter_mut()));
        let next = || queue.lock().expect("no thread panics while it holds the queue").next();
        let serve = |router: &mut Router| {
            let work = |(agent, path, random): &mut (usize, Path, Random)| {
                route(router, &model, is_frequent, *agent, path, random)
            };
            std::iter::from_fn(next).map(work).sum::<u64>()
        };
        self.work += if count == 1 {
            serve(&mut routers[0])
        } else {
            budget.parallel(routers, |router, _| serve(router)).iter().sum()
        };
        self.work += surcharges.len() as u64 / 4;
        for (time, vertex, amount) in surcharges {
            *self.congestion.history.get_mut(time, vertex) -= amount;
        }
        for (agent, path, _) in &jobs {
            self.write(*agent, path);
            self.congestion.reservations.enter(path);
        }
        for (agent, path, _) in &jobs {
            self.note_conflicts(*agent, path);
            self.review();
        }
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

    fn note_conflicts(&mut self, agent: usize, path: &[Vertex]) {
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
        others.iter().for_each(|&other| self.conflicts.note(agent, other));
        if !others.is_empty() {
            self.conflicts.push(agent);
        }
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
                self.congestion.fade([FADE.get(); 3]) + self.congestion.reservations.compact() as u64 / 16;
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
            // Which router has a frequent agent's table already depends on the threads' timing.
            work += router.take_work() * u64::from(!is_frequent);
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

/// Cuts the last waits out of `path` until it ends by `horizon`, or else replaces it by `shortest`.
fn hurry(path: &mut Path, horizon: usize, shortest: &Path) {
    let mut time = path.len() - 1;
    while path.len() > horizon + 1 && time > 0 {
        if path[time] == path[time - 1] {
            path.remove(time);
        }
        time -= 1;
    }
    if path.len() > horizon + 1 {
        path.clone_from(shortest);
    }
}
