//! Rerouting the agents in conflict, one after another.

use std::collections::VecDeque;

use gridwright_base::{Budget, Random};

use super::context::Context;
use super::flow;
use super::kernel::FlowCosts;
use super::region::Reach;
use super::request::Request;
use super::rivals::ConflictHistory;
use super::router::{Router, Terrain, share_out};
use super::table::Table;
use crate::graph::{Node, Timeline};
use crate::params::makespan::*;

/// Above this, a history cost with a surcharge on it would pass the most that can be held.
const HIGH_HISTORY: u16 = 380;

#[derive(Clone)]
pub(crate) struct Negotiation<'a> {
    context: &'a Context<'a>,
    table: Table<'a>,
    /// One for each thread.
    routers: Vec<Router<'a>>,
    flow_costs: Vec<FlowCosts>,
    reaches: Vec<Option<Reach>>,
    random: Random,
    /// Agents whose paths the table holds only as a guide, and does not count yet. The next is last.
    unplaced: Vec<usize>,
    /// Every agent in conflict, and some that were.
    suspects: Suspects,
    rivals: ConflictHistory,
    disputes: VecDeque<[usize; 2]>,
    /// Scratch: the path in hand, and the times of its conflicts.
    path: Vec<Node>,
    times: Vec<usize>,
    /// How many more reroutings come before flow costs and history costs are reviewed.
    until_review: usize,
    /// The reroutings of this round so far.
    turns: usize,
    work: u64,
    /// How much more work the searches near old paths have had than the wide ones.
    wide_credit: i64,
}

#[derive(Clone)]
struct Suspects {
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Suspects {
    fn push(&mut self, agent: usize) {
        if !std::mem::replace(&mut self.is_queued[agent], true) {
            self.queue.push_back(agent);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        self.queue.pop_front().inspect(|&agent| self.is_queued[agent] = false)
    }
}

impl<'a> Negotiation<'a> {
    /// Agents for whom `legal` has a path that ends in time keep it. No distance may exceed `horizon`.
    pub fn new(
        context: &'a Context<'a>,
        legal: &[Vec<Node>],
        horizon: usize,
        budget: &mut Budget,
    ) -> Option<Self> {
        let goals = &context.instance.goals;
        let is_kept = |agent: usize| legal.get(horizon).is_some_and(|nodes| nodes[agent] == goals[agent]);
        let is_kept: Vec<bool> = (0..goals.len()).map(is_kept).collect();
        let nodes = |time: usize| {
            let node = |(agent, path): (usize, &Vec<Node>)| match is_kept[agent] {
                true => legal[time][agent],
                false => path[time.min(path.len() - 1)],
            };
            context.shortest.iter().enumerate().map(node).collect()
        };
        let mut negotiation = Self {
            context,
            table: Table::new(&context.tiles, (0..=horizon).map(nodes), |agent| is_kept[agent], budget)?,
            routers: Router::for_each_thread(&context.tiles, budget),
            flow_costs: flow::of_keeping_right(&context.tiles),
            reaches: goals.iter().map(|_| None).collect(),
            random: budget.random(),
            unplaced: (0..goals.len()).filter(|&agent| !is_kept[agent]).collect(),
            suspects: Suspects { queue: VecDeque::new(), is_queued: vec![false; goals.len()] },
            rivals: ConflictHistory::new(goals.len()),
            disputes: VecDeque::new(),
            path: Vec::new(),
            times: Vec::new(),
            until_review: goals.len() / FIRST_REVIEW_PARTS,
            turns: 0,
            work: 0,
            wide_credit: 0,
        };
        negotiation.unplaced.sort_by_key(|&agent| context.distance(agent));
        Some(negotiation)
    }

    pub fn horizon(&self) -> usize {
        self.table.horizon()
    }

    pub fn timeline(&self) -> Timeline {
        self.table.timeline()
    }

    pub fn bytes(&self) -> u64 {
        self.table.bytes()
            + (self.reaches.iter().flatten().count() * Reach::BYTES_PER_TILE * self.context.tiles.count())
                as u64
    }

    /// The pairs of agents of the latest conflicts.
    pub fn disputes(&self) -> impl Iterator<Item = [usize; 2]> + Clone {
        self.disputes.iter().copied()
    }

    /// Goes on until `turns` agents in conflict have been rerouted. Returns how many conflicts
    /// are left, or `None` if the budget ended first.
    pub fn round(&mut self, turns: usize, budget: &mut Budget) -> Option<usize> {
        // One agent a thread and no more: those of a batch cannot see one another, and all take the same gap.
        let (mut batch, size) = (Vec::new(), self.routers.len());
        loop {
            while batch.len() < size
                && let Some(agent) = self.unplaced.pop()
            {
                self.table.read_path(agent, &mut self.path);
                batch.push(self.request(agent, false));
            }
            while batch.len() < size
                && self.turns < turns
                && let Some(agent) = self.suspects.pop()
            {
                if self.withdraw_if_in_conflict(agent) {
                    let is_wide = self.wide_credit > 0 && self.random.chance(0.5);
                    batch.push(self.request(agent, is_wide));
                    self.turns += 1;
                }
            }
            if batch.is_empty() {
                break;
            }
            self.reroute(&mut batch, budget);
            budget.spend(std::mem::take(&mut self.work)).then_some(())?;
        }
        self.turns = 0;
        Some(self.conflict_times().len())
    }

    /// The time of each conflict, once for each agent in it. Suspects without one are cleared.
    fn conflict_times(&mut self) -> &[usize] {
        self.times.clear();
        for _ in 0..self.suspects.queue.len() {
            let Some(agent) = self.suspects.pop() else { break };
            let known = self.times.len();
            self.table.read_path(agent, &mut self.path);
            self.table.find_conflicts(&self.path, &mut self.times);
            self.work += self.path.len() as u64 / 4;
            if self.times.len() > known {
                self.suspects.push(agent);
            }
        }
        &self.times
    }

    /// Gives every agent `steps` more, at times when there are conflicts.
    pub fn lengthen(&mut self, steps: usize) {
        if !self.unplaced.is_empty() || self.conflict_times().is_empty() {
            self.times = vec![self.horizon() + 1];
        }
        let mut times: Vec<usize> = (0..steps).map(|_| self.random.pick(&self.times) - 1).collect();
        times.sort_unstable();
        let is_placed = self.placed();
        for time in times.into_iter().rev() {
            self.table.pause(time, |agent| is_placed[agent]);
        }
    }

    /// Brings the horizon forward. No distance may exceed it.
    pub fn shorten(&mut self, horizon: usize) {
        let is_placed = self.placed();
        for (agent, &goal) in self.context.instance.goals.iter().enumerate() {
            if self.table.layers[horizon].nodes[agent] != goal {
                self.table.read_path(agent, &mut self.path);
                if is_placed[agent] {
                    self.table.withdraw(&self.path);
                    self.unplaced.push(agent);
                }
                hurry(&mut self.path, horizon, &self.context.shortest[agent]);
                self.table.write_path(agent, &self.path);
            }
        }
        self.table.truncate(horizon);
    }

    /// For each agent, whether the table counts its path.
    fn placed(&self) -> Vec<bool> {
        let mut is_placed = vec![true; self.context.instance.agent_count()];
        self.unplaced.iter().for_each(|&agent| is_placed[agent] = false);
        is_placed
    }

    /// Takes the path of `agent` in hand. If it is in conflict, the table ceases to count it.
    fn withdraw_if_in_conflict(&mut self, agent: usize) -> bool {
        self.table.read_path(agent, &mut self.path);
        self.work += self.path.len() as u64 / 4;
        self.times.clear();
        self.table.find_conflicts(&self.path, &mut self.times);
        if self.times.is_empty() {
            return false;
        }
        self.raise_history();
        self.table.withdraw(&self.path);
        true
    }

    /// Raises the history cost of each conflict in hand. If one nears the most that can be held, all others fall instead.
    fn raise_history(&mut self) {
        let mut highest = 0;
        for &time in &self.times {
            self.table.raise_history(time, self.path[time], HISTORY_RISE);
            highest = self.table.signal(time, self.path[time]).history().max(highest);
        }
        if highest > HIGH_HISTORY {
            self.fade_history(QUICK_FADE);
        }
    }

    fn fade_history(&mut self, shift: u32) {
        self.work += self.table.fade_history(shift) as u64 / 16;
    }

    /// A request for `agent`, whose path is in hand and not counted.
    fn request(&mut self, agent: usize, is_wide: bool) -> Request {
        let (path, reach) = (self.path.clone(), self.reaches[agent].take());
        Request { agent, path, is_wide, reach, random: Random::new(self.random.bits()), work: 0 }
    }

    /// Enters the cheapest path for each of `batch`. Which thread finds it makes no difference.
    fn reroute(&mut self, batch: &mut Vec<Request>, budget: &mut Budget) {
        for request in batch.iter() {
            self.rivals.impose(request.agent, &mut self.table);
        }
        let (context, terrain) =
            (self.context, Terrain { table: &self.table, flow_costs: &self.flow_costs, penalty: PENALTY });
        share_out(batch, &mut self.routers, budget, |request, router| {
            request.serve(context, terrain, router)
        });
        self.work += self.rivals.lift(&mut self.table);
        for Request { agent, path, is_wide, reach, work, .. } in batch.drain(..) {
            if self.turns > 0 {
                self.wide_credit += if is_wide { -(work as i64) } else { work as i64 };
            }
            (self.path, self.reaches[agent], self.work) = (path, reach, self.work + work);
            self.table.enter(agent, &self.path);
            self.note_rivals(agent);
            self.review();
        }
    }

    fn note_rivals(&mut self, agent: usize) {
        self.times.clear();
        self.table.find_conflicts(&self.path, &mut self.times);
        let mut rivals = Vec::new();
        for &time in &self.times {
            self.table.rivals(agent, time, |rival| rivals.push(rival));
        }
        rivals.sort_unstable();
        rivals.dedup();
        for rival in rivals {
            self.suspects.push(rival);
            self.rivals.note(agent, rival);
            self.disputes.push_back([agent, rival]);
        }
        self.work += (self.times.len() * self.reaches.len() / 256) as u64;
        self.disputes.drain(..self.disputes.len().saturating_sub(REMEMBERED_CONFLICTS));
        if !self.times.is_empty() {
            self.suspects.push(agent);
        }
    }

    /// Now and then, fits the flow costs to the traffic and lets old history costs fade.
    fn review(&mut self) {
        self.until_review = self.until_review.saturating_sub(1);
        if self.until_review == 0 {
            let agents = self.reaches.len();
            self.until_review = (REVIEW_TURNS_PER_AGENT * agents).max(LEAST_REVIEW_TURNS);
            self.rivals.fade();
            self.flow_costs = flow::of_traffic(&self.table);
            self.fade_history(SLOW_FADE);
            self.work += (agents * self.horizon() / 8 + self.context.instance.graph.open_count()) as u64;
        }
    }
}

/// Cuts the last waits out of `path` until it ends by `horizon`, or else replaces it by `shortest`.
fn hurry(path: &mut Vec<Node>, horizon: usize, shortest: &[Node]) {
    let mut time = path.len() - 1;
    while path.len() > horizon + 1 && time > 0 {
        if path[time] == path[time - 1] {
            path.remove(time);
        }
        time -= 1;
    }
    if path.len() > horizon + 1 {
        shortest.clone_into(path);
        path.resize(horizon + 1, shortest[shortest.len() - 1]);
    }
}
