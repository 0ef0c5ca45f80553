//! A bound from prices.
//!
//! A *clique* is a set of moves of which a legal plan makes at most one: those that end on one cell at one time; or
//! crossing one edge either way, and waiting at one of its ends. Give each clique a price, and let every agent take
//! its cheapest path as if alone, paying for the cliques that it uses. A legal plan pays each price at most once, so
//! it costs at least the sum of those paths less the sum of the prices. Prices follow the excess demand.
//!
//! They are whole numbers by the time that they are used, and the sweep is exact, so the bound is too.

mod prices;

use gridwright_base::{Budget, Random};
use hashbrown::HashSet;

use self::prices::Prices;
use super::params;
use super::power;
use super::space::{Path, Space, Vertex, at};
use super::sweep::{Found, OUT_OF_REACH, Query, Router, saturated};
use super::traffic::Traffic;
use crate::certificate::{self, Certificate};
use crate::graph::{Direction, STAY, opposite};

/// A move is in at most five cliques, whose prices must add up within a cost.
const MAX_PRICE: u16 = OUT_OF_REACH / 5;

/// The least and the most parts into which a step is divided.
const STEPS: (usize, usize) = (16, 1024);

const COMPACTION_ITERATIONS: usize = 16;

/// The moves that end on `vertex` at `time`; or, with a `side`, waiting there and crossing the edge on that side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Clique {
    time: u32,
    vertex: Vertex,
    side: u8,
}

impl Clique {
    /// Visits the end of each of its moves, and the direction that it comes from.
    #[inline]
    fn for_each_move(self, space: &Space, mut visit: impl FnMut(Vertex, Direction)) {
        match usize::from(self.side) {
            STAY => (0..=STAY).for_each(|from| visit(self.vertex, from)),
            side => {
                visit(self.vertex, STAY);
                visit(self.vertex, side);
                visit(space.neighbours(self.vertex)[side], opposite(side));
            }
        }
    }

    fn demand(self, space: &Space, traffic: &Traffic) -> u16 {
        let (time, vertex) = (self.time as usize, self.vertex);
        match usize::from(self.side) {
            STAY => traffic.present(time, vertex),
            side => {
                let left: u16 =
                    (0..STAY).filter(|&way| way != side).map(|way| traffic.leaving(time, vertex, way)).sum();
                let before = if time == 1 {
                    u16::from(space.starts.contains(&vertex))
                } else {
                    traffic.present(time - 1, vertex)
                };
                before.saturating_sub(left)
                    + traffic.leaving(time, space.neighbours(vertex)[side], opposite(side))
            }
        }
    }
}

struct Multiplier {
    clique: Clique,
    /// In steps, and as [`Prices`] holds it.
    value: f32,
    price: u16,
    /// The recent excess demand.
    momentum: f32,
}

pub(super) struct Lagrangian<'a> {
    space: &'a Space,
    /// What a step of delay costs.
    step: u16,
    multipliers: Vec<Multiplier>,
    known: HashSet<Clique>,
    prices: Prices,
    paths: Vec<Path>,
    traffic: Traffic,
    random: Random,
    iterations: usize,
    /// How many agents have been routed at the present prices, and what they pay.
    routed: (usize, i64),
    /// The highest bound on the delay, in parts of a step, and its prices.
    best: (i64, Vec<(Clique, u16)>),
    distances: i64,
}

impl<'a> Lagrangian<'a> {
    /// Starts from `paths`, whose delays tell how finely a step can be divided.
    pub fn new(space: &'a Space, paths: Vec<Path>, shortest: &[usize], random: Random) -> Self {
        let longest_delay =
            paths.iter().zip(shortest).map(|(path, shortest)| path.len() - shortest).max().unwrap_or(1);
        let step = (usize::from(OUT_OF_REACH) / (longest_delay + 16)).clamp(STEPS.0, STEPS.1);
        Self {
            space,
            step: 1 << step.ilog2(),
            multipliers: Vec::new(),
            known: HashSet::new(),
            prices: Prices::new(space),
            traffic: Traffic::of(space, &paths),
            paths,
            random,
            iterations: 0,
            routed: (0, 0),
            best: (0, Vec::new()),
            distances: shortest.iter().sum::<usize>() as i64,
        }
    }

    pub fn bound(&self) -> i64 {
        self.distances + (self.best.0 as u64).div_ceil(self.step.into()) as i64
    }

    pub fn certificate(&self) -> Certificate {
        let price = |&(Clique { time, vertex, side }, price): &(Clique, u16)| certificate::Price {
            time: time as u16,
            cell: self.space.cell(vertex),
            across: self.space.neighbours(vertex).get(usize::from(side)).map(|&side| self.space.cell(side)),
            amount: price,
        };
        Certificate {
            step: self.step.try_into().expect("a step is a power of two"),
            prices: self.best.1.iter().map(price).collect(),
        }
    }

    /// Goes on until the bound reaches `enough`, or the budget, which must have a limit, ends. The prices move less
    /// and less as it does.
    pub fn run(&mut self, enough: i64, router: &mut Router, budget: &mut Budget) {
        let done = self.iterations as f64;
        let first = params::FIRST_RATE * power(0.1, done / (done + params::SETTLING_ITERATIONS));
        while self.bound() < enough && self.route_everybody(router, budget) {
            let charged: i64 = self.multipliers.iter().map(|multiplier| i64::from(multiplier.price)).sum();
            let delay = std::mem::take(&mut self.routed).1 - charged;
            if delay > self.best.0 {
                let priced = self.multipliers.iter().filter(|multiplier| multiplier.price > 0);
                self.best = (delay, priced.map(|multiplier| (multiplier.clique, multiplier.price)).collect());
            }
            let (spent, left) = (budget.spent() as f64, budget.nodes_left().unwrap_or(0) as f64);
            let progress = spent / (spent + left).max(1.0);
            // A short turn could not take back the prices that a high rate sets by chance.
            let haste =
                ((self.iterations as f64 + 1.0 - done) / (progress * params::FULL_TURN_ITERATIONS)).min(1.0);
            self.add_violated();
            self.reprice(
                (first * haste * power(params::LAST_RATE / params::FIRST_RATE / haste, progress)) as f32,
            );
            self.iterations += 1;
            if self.iterations.is_multiple_of(COMPACTION_ITERATIONS) {
                budget.spend(self.prices.compact() as u64 / 4);
            }
            if self.prices.bytes() > budget.memory() / 4 {
                budget.run_out_of_memory();
            }
            budget.spend(self.multipliers.len() as u64 + self.distances as u64 / 8);
        }
    }

    /// Says whether it got through.
    fn route_everybody(&mut self, router: &mut Router, budget: &mut Budget) -> bool {
        while let Some(path) = self.paths.get_mut(self.routed.0) {
            if !budget.spend(1 + router.take_work()) {
                return false;
            }
            let (agent, step) = (self.routed.0, self.step);
            router.price_goal(&self.prices, agent);
            let limit = saturated(router.path_cost(&self.prices, agent, step, path));
            let query = Query::exact(agent, step, limit);
            let cost = match router.search(&self.prices, query) {
                Found::Path { cost } => {
                    self.traffic.withdraw(path);
                    router.trace(&self.prices, path, &mut self.random);
                    self.traffic.enter(path);
                    budget.spend(path.len() as u64 / 4);
                    cost
                }
                Found::Nothing => query.limit,
                Found::TooLarge => 0,
            };
            self.routed = (self.routed.0 + 1, self.routed.1 + i64::from(cost));
        }
        true
    }

    fn add_violated(&mut self) {
        for path in &self.paths {
            self.traffic.for_each_conflict(path, |time, vertex| {
                let (before, after) = (at(path, time - 1), at(path, time + 1));
                let back = Space::direction(vertex, before);
                let onward = (time + 1, vertex, Space::direction(vertex, after));
                for (time, vertex, side) in [(time, vertex, STAY), (time, vertex, back), onward] {
                    let clique = Clique { time: time as u32, vertex, side: side as u8 };
                    if clique.demand(self.space, &self.traffic) > 1 && self.known.insert(clique) {
                        self.multipliers.push(Multiplier { clique, value: 0.0, price: 0, momentum: 0.0 });
                    }
                }
            });
        }
    }

    fn reprice(&mut self, rate: f32) {
        let (step, memory) = (f32::from(self.step), params::MOMENTUM as f32);
        self.multipliers.retain_mut(|multiplier| {
            let Multiplier { clique, value, price, momentum } = multiplier;
            let excess = (f32::from(clique.demand(self.space, &self.traffic)) - 1.0).min(params::MAX_EXCESS);
            let rate = if usize::from(clique.side) == STAY { rate } else { rate * params::EDGE_RATE_SHARE };
            *momentum = memory * *momentum + (1.0 - memory) * excess;
            *value = (*value + rate * *momentum).clamp(0.0, f32::from(MAX_PRICE) / step);
            let old = std::mem::replace(price, (*value * step + 0.5) as u16);
            if *price != old {
                let change = price.wrapping_sub(old);
                clique.for_each_move(self.space, |to, from| {
                    self.prices.change(clique.time as usize, to, from, change)
                });
            }
            let is_in_use = *value > 0.0 || *momentum > 0.0;
            if !is_in_use {
                self.known.remove(clique);
            }
            is_in_use
        });
    }
}
