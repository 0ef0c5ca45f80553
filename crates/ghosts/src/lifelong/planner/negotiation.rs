//! Negotiated congestion (McMurchie and Ebeling, 1995) in a rolling window.
//!
//! Robots in conflict reroute in turn, and each conflict adds to the history of its place and time, which makes it
//! dearer. A conflict is cheap at the horizon and dear near the present, so each time is annealed as it approaches.

use gridwright_base::{Budget, Cell, Random};

use super::Traveller;
use super::guidance::{BLOCKED, Guidance, STEP};
use super::params::negotiation::*;
use super::router::{DEAREST_CONFLICT, Frame, HISTORY_UNITS, MOST_WEIGHT, Request, Router, WEIGHT_UNITS};
use super::window::{Band, MAX_HORIZON, Path, Window};
use crate::lifelong::{Action, Pose};

/// Threads divide the map into bands of at least so many rows.
const LEAST_BAND_ROWS: usize = 48;

/// Robots reroute block by block, so that their part of the window stays in the cache.
const BLOCK_SIDE: u16 = 32;

struct Agent<'a> {
    number: usize,
    traveller: Traveller<'a>,
    path: Path,
    frame: Frame,
    /// Whether its path should be renewed even without a conflict.
    is_stale: bool,
    first_conflict: Option<usize>,
}

pub(super) struct Negotiation {
    window: Window,
    paths: Vec<Path>,
    goals: Vec<Option<Cell>>,
    routers: Vec<(Router, Random)>,
    /// How many steps are planned, before it is rounded.
    reach: f32,
    horizon: usize,
    /// Multiplies the price of every conflict.
    pressure: f32,
    pub stats: [f64; 6],
}

/// The settings of one round.
struct Round<'a> {
    guidance: &'a Guidance,
    prices: [u16; MAX_HORIZON + 1],
    bumps: [u16; MAX_HORIZON + 1],
    /// Conflicts after so many steps are left alone.
    steps: usize,
    /// The chance that a robot without a conflict reroutes.
    chance: f64,
}

impl Negotiation {
    pub fn new(window: Window, budget: &mut Budget) -> Self {
        let routers =
            (0..budget.threads()).map(|_| (Router::new(budget.random()), budget.random())).collect();
        let reach = FIRST_HORIZON.get();
        Self {
            window,
            paths: Vec::new(),
            goals: Vec::new(),
            routers,
            reach,
            horizon: 1,
            pressure: FIRST_PRESSURE.get(),
            stats: [0.0; 6],
        }
    }

    /// Each robot's planned pose after the next step. A few of them may conflict.
    pub fn plan(&mut self, guidance: &Guidance, travellers: &[Traveller], budget: &mut Budget) -> Vec<Pose> {
        let mut agents = self.advance(guidance, travellers, budget);
        let horizon = self.horizon;
        let mut prices = [0.0; MAX_HORIZON + 1];
        for (time, price) in prices[..=horizon].iter_mut().enumerate() {
            let nearness = (horizon - time.max(1)) as f32 / (horizon - 1) as f32;
            *price = self.pressure
                * f32::from(STEP)
                * FAR_PRICE.get()
                * (NEAR_PRICE.get() / FAR_PRICE.get()).powf(nearness);
        }
        let bumps = |share: f32| prices.map(|price| (share * price * f32::from(HISTORY_UNITS)) as u16);
        let mut round = Round {
            guidance,
            prices: prices.map(|price| (price as u16).min(DEAREST_CONFLICT)),
            bumps: bumps(BUMP.get()),
            steps: horizon,
            chance: REROUTING_CHANCE.get(),
        };
        let mut rounds = 0;
        budget.portion(1.0 - SETTLING_SHARE.get(), |budget| {
            while rounds < MOST_ROUNDS.get() && !budget.is_exhausted() {
                self.play(&round, &mut agents, budget);
                rounds += 1;
            }
        });
        let near = (horizon as f32 * NEAR_SHARE.get()) as usize;
        let mut whole = self.window.whole(horizon);
        let tangled = agents
            .iter()
            .filter(|agent| whole.first_conflict(&agent.path, near.max(1), &[0; _]).is_some())
            .count();
        self.steer(tangled, agents.len());
        self.stats[0] += rounds as f64;
        self.stats[1] += horizon as f64;
        self.stats[2] += self.pressure as f64;
        self.stats[3] += tangled as f64 / agents.len() as f64;

        (round.bumps, round.steps, round.chance) = (bumps(SETTLING_BUMP.get()), FIRM.get(), 0.0);
        for _ in 0..MOST_ROUNDS.get() {
            self.play(&round, &mut agents, budget);
            if budget.is_exhausted() || agents.iter().all(|agent| agent.first_conflict.is_none()) {
                break;
            }
        }
        agents.iter().for_each(|agent| self.paths[agent.number] = agent.path);
        self.paths.iter().map(|path| path[1]).collect()
    }

    /// Rolls the window on by a step, and enters each robot's path from where it was seen.
    fn advance<'a>(
        &mut self,
        guidance: &Guidance,
        travellers: &[Traveller<'a>],
        budget: &mut Budget,
    ) -> Vec<Agent<'a>> {
        let before = self.horizon;
        let horizon = (self.reach as usize).min(if self.paths.is_empty() { MAX_HORIZON } else { before + 1 });
        self.window.advance(before, horizon);
        self.horizon = horizon;
        self.paths.resize(travellers.len(), Path::default());
        self.goals.resize(travellers.len(), None);
        let mut whole = self.window.whole(horizon);
        let mut agents = Vec::with_capacity(travellers.len());
        for (number, (&traveller, old)) in travellers.iter().zip(&self.paths).enumerate() {
            // A robot that is late keeps its plan, a step later.
            let passed = [1, 0].into_iter().find(|&time| old[time] == traveller.pose && !traveller.is_broken);
            let kept = passed.map_or(&[][..], |passed| &old[passed + 1..=before]);
            let goal = traveller.goal.map(|(goal, _)| goal);
            let is_stale = passed != Some(1) || std::mem::replace(&mut self.goals[number], goal) != goal;
            let path = continued(guidance, &traveller, kept, horizon);
            whole.enter(&path);
            let frame = Frame::around(&path[..=horizon], guidance.layout);
            let is_stale = is_stale || ALL_FIRST.get() > 0;
            agents.push(Agent { number, traveller, path, frame, is_stale, first_conflict: None });
        }
        self.routers[0].1.shuffle(&mut agents);
        agents.sort_by_cached_key(|agent| {
            (agent.traveller.pose.cell.row / BLOCK_SIDE, agent.traveller.pose.cell.column / BLOCK_SIDE)
        });
        budget.spend((travellers.len() * horizon / 3 + guidance.layout.area() * horizon / 200) as u64);
        agents
    }

    /// Gives every robot a turn. Threads take a band of rows each; robots on their seams come afterwards.
    fn play(&mut self, round: &Round, agents: &mut [Agent], budget: &mut Budget) {
        let rows = round.guidance.layout.rows;
        let count = self.routers.len().min(rows / LEAST_BAND_ROWS).max(1);
        let mut seams = Vec::from_iter(agents.iter_mut());
        if count > 1 {
            let mut occupied =
                Vec::from_iter(seams.iter().map(|agent| usize::from(agent.traveller.pose.cell.row)));
            let cuts = Vec::from_iter(
                (1..count).map(|band| *occupied.select_nth_unstable(band * seams.len() / count).1),
            );
            let band_of = |row: usize| cuts.partition_point(|&cut| cut <= row);
            let mut teams = Vec::from_iter((0..count).map(|_| Vec::new()));
            for agent in seams
                .extract_if(.., |agent| band_of(agent.frame.rows.start) == band_of(agent.frame.rows.end - 1))
            {
                teams[band_of(agent.frame.rows.start)].push(agent);
            }
            let jobs = self.window.bands(&cuts, self.horizon).into_iter().zip(teams).zip(&mut self.routers);
            budget.parallel(jobs, |((mut band, mut team), (router, random)), budget| {
                round.fade(&mut band, budget);
                round.play(&mut band, &mut team, router, random, budget);
            });
        } else {
            round.fade(&mut self.window.whole(self.horizon), budget);
        }
        let (router, random) = &mut self.routers[0];
        round.play(&mut self.window.whole(self.horizon), &mut seams, router, random, budget);
    }

    /// Raises the pressure while too many robots have a conflict soon, and shortens the horizon while the pressure
    /// is high. Fixed prices have a cliff: conflicts that reach the present breed more.
    fn steer(&mut self, tangled: usize, robots: usize) {
        let excess = (tangled + 1) as f32 / (TANGLED_SHARE.get() * robots as f32 + 1.0);
        self.pressure =
            (self.pressure * excess.powf(GAIN.get())).clamp(LEAST_PRESSURE.get(), MOST_PRESSURE.get());
        let change = HORIZON_GAIN.get() * (AIMED_PRESSURE.get() / self.pressure).ln();
        self.reach = (self.reach + change).clamp(LEAST_HORIZON.get(), MOST_HORIZON.get());
    }
}

impl Round<'_> {
    fn fade(&self, band: &mut Band, budget: &mut Budget) {
        if self.steps == band.horizon {
            let share = |kept: f32| (kept * 65536.0) as u16;
            budget.spend(
                band.fade(share(VACANT_HISTORY_KEPT.get()), share(TAKEN_HISTORY_KEPT.get())) as u64 / 200,
            );
        }
    }

    fn play(
        &self,
        band: &mut Band,
        agents: &mut [&mut Agent],
        router: &mut Router,
        random: &mut Random,
        budget: &mut Budget,
    ) {
        // A round may be cut short, so it begins anywhere.
        agents.rotate_left(random.below(agents.len().max(1)));
        for block in agents.chunks_mut(SHUFFLED.get()) {
            random.shuffle(block);
        }
        for agent in agents {
            agent.first_conflict = band.first_conflict(&agent.path, self.steps, &self.bumps);
            let mut work = 1 + self.steps as u64 / 16;
            let is_due = agent.first_conflict.is_some() || agent.is_stale || random.chance(self.chance);
            if is_due && !agent.traveller.is_broken {
                work += self.reroute(band, agent, router);
            }
            if !budget.spend(work) {
                return;
            }
        }
    }

    fn reroute(&self, band: &mut Band, agent: &mut Agent, router: &mut Router) -> u64 {
        let (guidance, frame, Traveller { goal, weight, is_held, .. }) =
            (self.guidance, agent.frame.clone(), agent.traveller);
        let weight = ((weight * f32::from(WEIGHT_UNITS) + 0.5) as u16).clamp(1, MOST_WEIGHT);
        let request = Request { guidance, frame, prices: &self.prices, weight, goal, is_held };
        band.withdraw(&agent.path);
        let work = router.route(band, &request, &mut agent.path);
        band.enter(&agent.path);
        agent.frame = Frame::around(&agent.path[..=band.horizon], guidance.layout);
        agent.is_stale = false;
        work
    }
}

/// A path that takes the steps `kept` while they are allowed, and then goes towards the goal as if it were alone.
fn continued(guidance: &Guidance, traveller: &Traveller, kept: &[Pose], horizon: usize) -> Path {
    let mut path = [traveller.pose; _];
    let (mut kept, mut goal) = (kept.iter(), traveller.goal);
    for time in 1..=horizon {
        let from = path[time - 1];
        let is_allowed =
            |to: &&Pose| to.cell == from.cell || guidance.cost(from, Action::Go(to.heading)) != BLOCKED;
        path[time] = match kept.next().filter(is_allowed) {
            Some(&to) => to,
            None => {
                kept = [].iter();
                goal.map_or(from, |(_, table)| table.descend(guidance, from))
            }
        };
        goal = goal.filter(|&(goal, _)| goal != path[time].cell);
    }
    path
}
