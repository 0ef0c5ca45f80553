//! A bound from prices.
//!
//! A *clique* is a set of moves of which a legal plan makes at most one: those that end on one cell at one time; or
//! crossing one edge either way, and waiting at one of its ends. Give each clique a price, and let every agent take
//! its cheapest path as if alone, paying for the cliques that it uses. A legal plan pays each price at most once, so
//! it costs at least the sum of those paths less the sum of the prices. Prices follow the excess demand.
//! Where conflicts are few enough to be between the same two agents each time, a [`cut`] has a price for those two.
//!
//! They are whole numbers by the time that they are used, and the sweep is exact, so the bound is too.

mod clique;
mod cut;
mod prices;

use gridwright_base::Budget;
use hashbrown::HashSet;

use self::clique::Clique;
use self::cut::{Cut, Move};
use self::prices::{Prices, WithCharges};
use crate::Certificate;
use crate::graph::STAY;
use crate::improve::power;
use crate::params::lagrangian::*;
use crate::routing::reservations::Reservations;
use crate::routing::space::{Path, Space, sum_of_costs};
use crate::routing::sweep::{Found, OUT_OF_REACH, Query, Router, saturated};
use crate::routing::visits::Visits;

/// A move is in at most five cliques, whose prices must add up within a cost.
const MAX_PRICE: u16 = OUT_OF_REACH / 5;

/// The least and the most parts into which a step is divided.
const STEPS: (usize, usize) = (16, 1024);

/// With its entries in the set of those known and among the best prices, and their room to grow.
const BYTES_PER_MULTIPLIER: u64 = 160;

const COMPACTION_ITERATIONS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Constraint {
    Clique(Clique),
    Cut(Cut),
}

impl Constraint {
    fn excess(self, space: &Space, reservations: &Reservations, paths: &[Path]) -> f32 {
        let demand = match self {
            Self::Clique(clique) => clique.demand(space, reservations),
            Self::Cut(cut) => cut.demand(paths),
        };
        f32::from(demand) - 1.0
    }

    fn rate_share(self) -> f32 {
        match self {
            Self::Clique(clique) if usize::from(clique.side) == STAY => 1.0,
            Self::Clique(_) => EDGE_RATE_SHARE.get(),
            Self::Cut(_) => CUT_RATE_SHARE.get(),
        }
    }
}

struct Multiplier {
    constraint: Constraint,
    /// In steps, and as [`Prices`] holds it.
    value: f32,
    price: u16,
    /// The recent excess demand.
    momentum: f32,
}

pub(crate) struct Lagrangian<'a> {
    space: &'a Space,
    /// What a step of delay costs.
    step: u16,
    multipliers: Vec<Multiplier>,
    known: HashSet<Constraint>,
    prices: Prices,
    /// What the cuts charge each agent, beside the prices for everybody.
    charges: Vec<Vec<(Move, u16)>>,
    paths: Vec<Path>,
    reservations: Reservations,
    suits_cuts: bool,
    /// Only once there are cuts.
    visits: Option<Visits>,
    iterations: usize,
    /// For each thread, the charges of the agent that it is routing.
    own_prices: Vec<Prices>,
    /// The highest bound on the delay, in parts of a step, and its prices.
    best: (i64, Vec<(Constraint, u16)>),
    distances: i64,
}

impl<'a> Lagrangian<'a> {
    /// Starts from `paths`, whose delays tell how finely a step can be divided.
    pub fn new(space: &'a Space, paths: Vec<Path>, shortest: &[usize], budget: &mut Budget) -> Option<Self> {
        let longest_delay =
            paths.iter().zip(shortest).map(|(path, shortest)| path.len() - shortest).max().unwrap_or(1);
        let step = (usize::from(OUT_OF_REACH) / (longest_delay + 16)).clamp(STEPS.0, STEPS.1);
        let distances = shortest.iter().sum::<usize>() as i64;
        let delay = sum_of_costs(&paths) - distances;
        Some(Self {
            space,
            charges: vec![Vec::new(); paths.len()],
            visits: None,
            suits_cuts: delay as f64 <= MAX_CUT_DELAY.get() * paths.len() as f64,
            step: 1 << step.ilog2(),
            multipliers: Vec::new(),
            known: HashSet::new(),
            prices: Prices::new(space),
            reservations: Reservations::of(space, &paths, budget)?,
            paths,
            iterations: 0,
            own_prices: Vec::new(),
            best: (0, Vec::new()),
            distances,
        })
    }

    pub fn bound(&self) -> i64 {
        self.distances + (self.best.0 as u64).div_ceil(self.step.into()) as i64
    }

    pub fn certificate(&self) -> Certificate {
        let step = self.step.try_into().expect("a step is a power of two");
        let mut certificate = Certificate { step, ..Certificate::default() };
        for &(constraint, price) in &self.best.1 {
            match constraint {
                Constraint::Clique(clique) => certificate.prices.push(clique.priced(self.space, price)),
                Constraint::Cut(cut) => certificate.cuts.push(cut.priced(self.space, price)),
            }
        }
        certificate
    }

    /// Goes on until the bound reaches `enough`, or the budget, which must have a limit, ends. The prices move less
    /// and less as it does.
    pub fn run(&mut self, enough: i64, routers: &mut [Router], budget: &mut Budget) {
        let done = self.iterations as f64;
        let first = FIRST_RATE.get() * power(0.1, done / (done + SETTLING_ITERATIONS.get()));
        while self.bound() < enough
            && let Some(paid) = self.route_everybody(routers, budget)
        {
            let delay = paid - self.multipliers.iter().map(|it| i64::from(it.price)).sum::<i64>();
            if delay > self.best.0 {
                let priced = self.multipliers.iter().filter(|multiplier| multiplier.price > 0);
                self.best =
                    (delay, priced.map(|multiplier| (multiplier.constraint, multiplier.price)).collect());
            }
            let (spent, left) = (budget.spent() as f64, budget.nodes_left().unwrap_or(0) as f64);
            let progress = spent / (spent + left).max(1.0);
            // A short turn could not take back the prices that a high rate sets by chance.
            let haste =
                ((self.iterations as f64 + 1.0 - done) / (progress * FULL_TURN_ITERATIONS.get())).min(1.0);
            self.add_violated();
            self.reprice(
                (first * haste * power(LAST_RATE.get() / FIRST_RATE.get() / haste, progress)) as f32,
            );
            self.iterations += 1;
            if self.suits_cuts && self.iterations == ITERATIONS_BEFORE_CUTS.get() {
                self.visits = Some(Visits::of(self.space, &self.paths));
            }
            if self.iterations.is_multiple_of(COMPACTION_ITERATIONS) {
                self.own_prices.clear();
                budget.spend((self.prices.compact() + self.reservations.compact()) as u64 / 4);
            }
            let visits = self.visits.as_ref().map_or(0, Visits::bytes);
            let prices: u64 = self.own_prices.iter().chain([&self.prices]).map(Prices::bytes).sum();
            let multipliers = BYTES_PER_MULTIPLIER * self.multipliers.len() as u64;
            budget.can_hold(prices + self.reservations.bytes() + visits + multipliers);
            let cut_work =
                self.visits.as_ref().map_or(0, |_| 2 * self.multipliers.len() as u64 + self.distances as u64);
            budget.spend(cut_work + self.multipliers.len() as u64 + self.distances as u64 / 8);
        }
    }

    /// Gives every agent its cheapest path, with a thread for each of `routers`. Returns what they pay, unless the
    /// budget ends.
    fn route_everybody(&mut self, routers: &mut [Router], budget: &mut Budget) -> Option<i64> {
        let (threads, step) = (routers.len(), self.step);
        self.own_prices.resize_with(threads, || Prices::new(self.space));
        let jobs = routers.iter_mut().zip(&mut self.own_prices).enumerate();
        let shares = budget.parallel(jobs, |(thread, (router, own)), budget| {
            let (mut paid, mut changes, mut random) = (0, Vec::new(), budget.random());
            for agent in (thread..self.paths.len()).step_by(threads) {
                own.charge(&self.charges[agent], 1);
                let (model, mut path) = (&WithCharges([&self.prices, own]), Path::new());
                router.price_goal(model, agent);
                let limit = saturated(router.path_cost(model, agent, step, &self.paths[agent]));
                paid += i64::from(match router.search(model, Query::exact(agent, step, limit)) {
                    Found::Path { cost } => {
                        router.trace(model, &mut path, &mut random);
                        budget.spend(path.len() as u64 / 4);
                        changes.push((agent, path));
                        cost
                    }
                    Found::Nothing => limit,
                    Found::TooLarge => 0,
                });
                own.charge(&self.charges[agent], u16::MAX);
                if !budget.spend(1 + self.charges[agent].len() as u64 / 4 + router.take_work()) {
                    return None;
                }
            }
            Some((paid, changes))
        });
        let (paid, changes): (Vec<i64>, Vec<_>) = shares.into_iter().collect::<Option<_>>()?;
        for (agent, path) in changes.into_iter().flatten() {
            self.reservations.replace(&self.paths[agent], &path);
            if let Some(visits) = &mut self.visits {
                visits.withdraw(agent, &self.paths[agent]);
                visits.enter(agent, &path);
            }
            self.paths[agent] = path;
        }
        Some(paid.iter().sum())
    }

    fn add_violated(&mut self) {
        let Self { space, reservations, paths, .. } = self;
        let mut add = |constraint: Constraint| {
            if constraint.excess(space, reservations, paths) > 0.0 && self.known.insert(constraint) {
                self.multipliers.push(Multiplier { constraint, value: 0.0, price: 0, momentum: 0.0 });
            }
        };
        for (agent, path) in paths.iter().enumerate() {
            let mut is_in_conflict = false;
            reservations.for_each_conflict(path, |time, vertex| {
                is_in_conflict = true;
                Clique::near(path, time, vertex).into_iter().map(Constraint::Clique).for_each(&mut add);
            });
            if let (Some(visits), true) = (&self.visits, is_in_conflict) {
                visits.for_each_conflict(agent, path, |other, time| {
                    for time in [time, time + 1] {
                        add(Constraint::Cut(Cut { step: Move::of(paths, agent, time), other }));
                    }
                });
            }
        }
    }

    fn reprice(&mut self, rate: f32) {
        let (step, memory) = (f32::from(self.step), MOMENTUM.get() as f32);
        self.charges.iter_mut().for_each(Vec::clear);
        self.multipliers.retain_mut(|Multiplier { constraint, value, price, momentum }| {
            let excess =
                constraint.excess(self.space, &self.reservations, &self.paths).clamp(-1.0, MAX_EXCESS.get());
            *momentum = memory * *momentum + (1.0 - memory) * excess;
            *value =
                (*value + rate * constraint.rate_share() * *momentum).clamp(0.0, f32::from(MAX_PRICE) / step);
            let old = std::mem::replace(price, (*value * step + 0.5) as u16);
            match *constraint {
                Constraint::Clique(clique) if *price != old => clique
                    .for_each_move(self.space, |to, from| {
                        self.prices.change(clique.time as usize, to, from, price.wrapping_sub(old))
                    }),
                Constraint::Cut(cut) if *price > 0 => {
                    cut.for_each_move(self.space, |step| self.charges[step.agent].push((step, *price)))
                }
                _ => {}
            }
            let is_in_use = *value > 0.0 || *momentum > 0.0;
            if !is_in_use {
                self.known.remove(constraint);
            }
            is_in_use
        });
    }
}
