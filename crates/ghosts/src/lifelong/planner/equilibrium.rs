//! Learns the guidance as a traffic equilibrium, by the method of successive averages.
//!
//! Each round sends the fleet along the cheapest ways to a few sampled goals, and mixes that traffic into the
//! average. A move costs more for the flow against it and for the load on the cell that it enters. Opposed flows
//! repel each other, so lanes form by themselves.

use gridwright_base::{Budget, Random};

use super::dijkstra::Dijkstra;
use super::guidance::{BLOCKED, DEAREST, Guidance, STEP};
use super::params::guidance::*;

/// How likely each cell is to be a goal.
pub(super) struct Demand {
    /// The indices of the open cells, and of the goals that have been shown.
    cells: Vec<usize>,
    shown: Vec<usize>,
    /// The share of goals that are drawn from those shown. The rest are uniform.
    trust: f32,
    /// By index.
    likelihood: Vec<f32>,
}

impl Demand {
    /// Trusts the goals `shown` as far as they are more uneven than chance would make them (James and Stein, 1961).
    pub fn estimate(area: usize, cells: Vec<usize>, shown: Vec<usize>) -> Self {
        let mut counts = vec![0f32; area];
        shown.iter().for_each(|&index| counts[index] += 1.0);
        let (cell_count, mean) = (cells.len() as f32, shown.len() as f32 / cells.len() as f32);
        let variance = cells.iter().map(|&index| squared(counts[index] - mean)).sum::<f32>() / cell_count;
        let trust = if variance > mean { 1.0 - squared(mean / variance) } else { 0.0 };
        for &index in &cells {
            counts[index] = trust * counts[index] / shown.len().max(1) as f32 + (1.0 - trust) / cell_count;
        }
        Self { cells, shown, trust, likelihood: counts }
    }

    pub fn draw(&self, random: &mut Random) -> usize {
        let source = if random.chance(self.trust.into()) { &self.shown } else { &self.cells };
        random.pick(source)
    }
}

/// For each cell, the robots that leave it to each side in a step, and last those that turn on it.
type Traffic = Vec<[f32; 5]>;

const TURNING: usize = 4;

struct Sampler {
    search: Dijkstra,
    /// The trips that pass through each state.
    trips: Vec<f32>,
    traffic: Traffic,
    random: Random,
}

impl Sampler {
    /// Adds the trips from everywhere to one goal.
    fn sample(&mut self, guidance: &Guidance, demand: &Demand, budget: &mut Budget) {
        self.search.start(guidance, demand.draw(&mut self.random));
        if !self.search.resume(guidance, budget) {
            return;
        }
        let headings = guidance.headings();
        self.trips.clear();
        self.trips.resize(self.search.costs.len(), 0.0);
        for &state in self.search.settled[headings..].iter().rev() {
            let (state, index) = (state as usize, state as usize >> headings.ilog2());
            let (next, side) = self.search.onward(guidance, state);
            let trips = self.trips[state] + demand.likelihood[index];
            self.trips[next] += trips;
            self.traffic[index][side.unwrap_or(TURNING)] += trips;
        }
        budget.spend(self.search.settled.len() as u64 / 4);
    }
}

/// Changes the costs in `guidance` to suit a fleet of `robots`.
pub(super) fn learn(guidance: &mut Guidance, demand: &Demand, robots: usize, budget: &mut Budget) {
    let area = guidance.layout.area();
    let mut random = budget.random();
    let threads = budget.threads().min(GOALS_A_ROUND.get());
    let sampler = |_| Sampler {
        search: Dijkstra::default(),
        trips: Vec::new(),
        traffic: vec![[0.0; 5]; area],
        random: budget.random(),
    };
    let mut samplers = Vec::from_iter((0..threads).map(sampler));
    let samples = GOALS_A_ROUND.get() / samplers.len();
    let mut average: Traffic = vec![[0.0; 5]; area];
    for round in 0..ROUNDS.get() {
        budget.parallel(&mut samplers, |sampler, budget| {
            sampler.traffic.fill([0.0; 5]);
            (0..samples).for_each(|_| sampler.sample(guidance, demand, budget));
        });
        let total: f64 = samplers
            .iter()
            .flat_map(|sampler| sampler.traffic.as_flattened())
            .map(|&flow| f64::from(flow))
            .sum();
        if !budget.spend(area as u64) || total == 0.0 {
            break;
        }
        // The rate falls as the rounds or the budget run out, so that the lanes first move and then settle.
        let spent = budget.spent() as f32;
        let by_budget = budget.nodes_left().map_or(0.0, |left| spent / (spent + left as f32));
        let progress = by_budget.max(round as f32 / ROUNDS.get() as f32);
        let fall = (FIRST_RATE.get() - LAST_RATE.get()) * squared(1.0 - progress) * (1.0 - progress);
        let rate = (LAST_RATE.get() + fall).max(1.0 / (round + 1) as f32);
        let scale = (robots as f64 / total) as f32;
        for &index in &demand.cells {
            for (kind, flow) in average[index].iter_mut().enumerate() {
                let sampled: f32 = samplers.iter().map(|sampler| sampler.traffic[index][kind]).sum();
                *flow += rate * (sampled * scale - *flow);
            }
        }
        price(
            guidance,
            &demand.cells,
            robots,
            &average,
            NOISE.get() * (1.0 - 2.0 * progress).max(0.0),
            &mut random,
        );
    }
}

/// Sets the costs for `traffic`, scaled so that its moves cost a step on average. `noise` breaks ties.
fn price(
    guidance: &mut Guidance,
    cells: &[usize],
    robots: usize,
    traffic: &Traffic,
    noise: f32,
    random: &mut Random,
) {
    let offsets = guidance.layout.offsets();
    // The fuller the floor, the harder it is to pass an oncoming robot, and the less there is any emptier way.
    let density = robots as f32 / cells.len() as f32;
    let (oncoming, load) =
        (ONCOMING.get() + ONCOMING_BY_DENSITY.get() * density, LOAD.get() * (1.0 - density));
    let crowding = |index: usize| 1.0 + load * squared(traffic[index].iter().sum());
    let mut costs = Vec::with_capacity(4 * cells.len());
    let (mut paid, mut moved) = (0.0, f64::MIN_POSITIVE);
    for &index in cells {
        for side in (0..4).filter(|&side| guidance.leave[side][index] != BLOCKED) {
            let next = index.wrapping_add(offsets[side]);
            let cost = crowding(next) + oncoming * traffic[next][side ^ 2] + noise * random.fraction() as f32;
            paid += f64::from(cost * traffic[index][side]);
            moved += f64::from(traffic[index][side]);
            costs.push((index, side, cost));
        }
    }
    let scale = if paid > 0.0 { (moved / paid) as f32 } else { 1.0 };
    let rounded = |steps: f32| ((steps * f32::from(STEP) + 0.5) as u16).clamp(1, DEAREST);
    for (index, side, cost) in costs {
        guidance.set(index, side, rounded(cost * scale));
    }
    for &index in cells {
        guidance.stand[index] = rounded(1.0 + STANDING_BY_LOAD.get() * (crowding(index) * scale - 1.0));
    }
}

fn squared(value: f32) -> f32 {
    value * value
}
