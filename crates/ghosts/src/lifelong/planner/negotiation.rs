//! Negotiated congestion (McMurchie and Ebeling, 1995) in a rolling window.
//!
//! Robots in conflict reroute in turn, and each conflict adds to the history of its place and time, which makes it
//! dearer. A conflict is cheap at the horizon and dear near the present, so each time is annealed as it approaches.

use gridwright_base::{Budget, Cell, Random};

use super::frame::Frame;
use super::guidance::{BLOCKED, Guidance};
use super::params::negotiation::*;
use super::round::{Agent, Round};
use super::router::{Request, Router};
use super::schedule::Schedule;
use super::window::{Path, Window};
use super::{Role, Traveller, priority};
use crate::lifelong::{Action, Pose};

/// Threads divide the map into bands of at least so many rows.
const LEAST_BAND_ROWS: usize = 24;

/// Robots reroute block by block, so that their part of the window stays in the cache.
const BLOCK_SIDE: u16 = 32;

const ENTERED_STEPS_PER_NODE: usize = 2;

pub(super) struct Negotiation {
    window: Window,
    schedule: Schedule,
    /// Each robot's path in the last step, and the goal that it was made for.
    plans: Vec<(Path, Option<Cell>)>,
    /// One for each thread.
    routers: Vec<(Router, Random)>,
}

impl Negotiation {
    pub fn new(window: Window, budget: &mut Budget) -> Self {
        let routers = (0..budget.threads()).map(|_| (Router::default(), budget.random())).collect();
        Self { window, schedule: Schedule::new(), plans: Vec::new(), routers }
    }

    /// Each robot's planned pose after the next step. A few of them may conflict.
    pub fn plan(&mut self, guidance: &Guidance, travellers: &[Traveller], budget: &mut Budget) -> Vec<Pose> {
        let mut agents = self.advance(guidance, travellers, budget);
        let (horizon, prices) = (self.schedule.horizon(), self.schedule.prices());
        let whole_window = Round::new(guidance, prices, HISTORY_GAIN.get(), horizon, REROUTING_CHANCE.get());
        budget.portion(1.0 - SETTLING_SHARE.get(), |budget| {
            for _ in 0..MOST_ROUNDS.get() {
                if !budget.spend(self.window.fade(VACANT_HISTORY_KEPT.get())) {
                    break;
                }
                self.play(&whole_window, &mut agents, budget);
            }
        });
        let mut band = self.window.whole();
        let conflicted =
            agents.iter().filter(|agent| band.record_conflicts(&agent.path, horizon / 2, &[0; _]));
        self.schedule.steer(conflicted.count(), agents.len());

        let next_step = Round::new(guidance, prices, SETTLING_HISTORY_GAIN.get(), 1, 0.0);
        for _ in 0..MOST_ROUNDS.get() {
            self.play(&next_step, &mut agents, budget);
            if budget.is_exhausted() || agents.iter().all(|agent| !agent.had_conflict) {
                break;
            }
        }
        agents.iter().for_each(|agent| self.plans[agent.number].0 = agent.path);
        self.plans.iter().map(|(path, _)| path[1]).collect()
    }

    /// Rolls the window on by a step, and enters each robot's path from where it was seen.
    fn advance<'a>(
        &mut self,
        guidance: &Guidance,
        travellers: &[Traveller<'a>],
        budget: &mut Budget,
    ) -> Vec<Agent<'a>> {
        let (old_horizon, horizon) = (self.window.whole().horizon, self.schedule.horizon());
        budget.spend(self.window.advance(horizon, HISTORY_CARRIED.get()));
        self.plans.resize(travellers.len(), Default::default());
        let (mut band, weights) = (self.window.whole(), priority::weights(travellers));
        let mut agents = Vec::with_capacity(travellers.len());
        for (number, (traveller, (old_path, old_goal))) in travellers.iter().zip(&mut self.plans).enumerate()
        {
            // A robot that is late keeps its plan, a step later.
            let passed = [1, 0].into_iter().find(|&time| old_path[time] == traveller.pose);
            let kept = passed
                .filter(|_| traveller.role != Role::Broken)
                .map(|passed| &old_path[passed + 1..=old_horizon]);
            let path = continued(guidance, traveller, kept.unwrap_or_default(), horizon);
            band.enter(&path);
            let goal = traveller.aim().map(|(goal, _)| goal);
            let is_stale = std::mem::replace(old_goal, goal) != goal || passed != Some(1);
            let request =
                Request::new(*traveller, weights[number], Frame::around(&path[..=horizon], guidance.layout));
            agents.push(Agent { number, request, path, is_stale, had_conflict: false });
        }
        agents.sort_by_cached_key(|agent| {
            (agent.path[0].cell.row / BLOCK_SIDE, agent.path[0].cell.column / BLOCK_SIDE)
        });
        budget.spend((travellers.len() * horizon / ENTERED_STEPS_PER_NODE) as u64);
        agents
    }

    /// Gives every robot a turn. Threads take a band of rows each; the robots on their seams come afterwards.
    fn play(&mut self, round: &Round, agents: &mut [Agent], budget: &mut Budget) {
        let count = self.routers.len().min(round.guidance.layout.rows / LEAST_BAND_ROWS).min(agents.len());
        let mut seams = Vec::from_iter(agents.iter_mut());
        if count > 1 && round.steps > 1 {
            let mut rows = Vec::from_iter(seams.iter().map(|agent| usize::from(agent.path[0].cell.row)));
            let cuts = Vec::from_iter(
                (1..count).map(|band| *rows.select_nth_unstable(band * seams.len() / count).1),
            );
            let band_of = |row: usize| cuts.partition_point(|&cut| cut <= row);
            let bands_of = |agent: &Agent| {
                [agent.request.frame.rows.start, agent.request.frame.rows.end - 1].map(band_of)
            };
            let mut teams = Vec::from_iter((0..count).map(|_| Vec::new()));
            for agent in seams.extract_if(.., |agent| bands_of(agent)[0] == bands_of(agent)[1]) {
                teams[bands_of(agent)[0]].push(agent);
            }
            let jobs = self.window.bands(&cuts).into_iter().zip(teams).zip(&mut self.routers);
            budget.parallel(jobs, |((mut band, mut team), (router, random)), budget| {
                round.play(&mut band, &mut team, router, random, budget);
            });
        }
        let (router, random) = &mut self.routers[0];
        round.play(&mut self.window.whole(), &mut seams, router, random, budget);
    }
}

/// A path that takes the steps `kept` while they are allowed, and then goes towards the goal as if it were alone.
fn continued(guidance: &Guidance, traveller: &Traveller, mut kept: &[Pose], horizon: usize) -> Path {
    let (mut path, mut aim) = ([traveller.pose; _], traveller.aim());
    for time in 1..=horizon {
        let from = path[time - 1];
        let is_allowed =
            |to: Pose| to.cell == from.cell || guidance.cost(from, Action::Go(to.heading)) != BLOCKED;
        (path[time], kept) = match kept {
            [to, rest @ ..] if is_allowed(*to) => (*to, rest),
            _ => (aim.map_or(from, |(_, table)| table.descend(guidance, from)), &[][..]),
        };
        aim = aim.filter(|&(goal, _)| goal != path[time].cell);
    }
    path
}
