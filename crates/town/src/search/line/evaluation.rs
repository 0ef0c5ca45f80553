//! How good a state of the backward search is: its score, less what its subgoals and the room that it used will cost.

use std::ops::RangeInclusive;

use super::cost_model::{Bill, CostModel, OPEN, Prices};
use super::state::LineState;
use super::subgoals::Line;
use super::weights::{LineWeights, Weight};
use crate::board::{TOP, mass};
use crate::{Game, Level};

/// About the cells that a finished building takes up, with the space that it was built in.
const CELLS_PER_BUILDING: f32 = 4.0;
const STAR_MARKUPS: [f32; 4] = [1.0, 2.0, 5.0, 50.0];

#[derive(Clone)]
pub(super) struct LineEvaluation<'a> {
    game: &'a Game,
    weights: &'a LineWeights,
    /// With ever dearer stars. Subgoals are priced in the first where they take no more stars than are left.
    models: Vec<CostModel>,
    /// The tiles that come before the present move, but for those too early to find a pair, and the mass of all.
    counts: [u32; 10],
    mass: i64,
    whole_mass: f32,
    /// The mass of the building that pays best without stars.
    usual_mass: f32,
    /// The highest building to take on.
    pub goal: u8,
    cell: f32,
    /// Prices that fall when the items are used up too slowly.
    star: f32,
    bomb: f32,
}

impl<'a> LineEvaluation<'a> {
    pub fn new(game: &'a Game, weights: &'a LineWeights) -> Self {
        let mut counts = [0u32; 10];
        game.queue[..weights.tiles].iter().for_each(|level| counts[level.index()] += 1);
        let whole: i64 = (1..=TOP).map(|level| i64::from(counts[usize::from(level)]) * mass(level)).sum();
        let whole_mass = whole.max(1) as f32;
        let (mut early, mut before) = ([0; 10], 0);
        for level in game.queue[..weights.tiles].iter().take(1000) {
            let has_lower = counts[..level.index()].iter().any(|&count| count > 0);
            early[level.index()] += u32::from(has_lower && before < 2 * mass(level.get()));
            before += mass(level.get());
        }
        let counts = std::array::from_fn(|level| counts[level] - early[level]);
        let model = |mass, star| CostModel::new(weights, &game.points, &counts, Prices { mass, star });
        let affordable = |bill: &Bill| bill.mass <= whole_mass && bill.stars <= game.stars as f32;
        let dearest = game.points.table().into_iter().map(|points| points as f32).sum::<f32>();
        let fair = break_even(dearest, |price| model(price, None).best_profit(affordable));
        let starless = model(fair, None);
        let best =
            (1..=TOP).map(|level| *starless.bill(level, OPEN, OPEN)).filter(affordable).reduce(Bill::or);
        let usual_mass = best.map_or(1.0, |bill| bill.mass.max(1.0));
        let is_usual = |&level: &u8| {
            affordable(starless.bill(level, OPEN, OPEN)) && starless.bill(level, OPEN, OPEN).is_payable()
        };
        let usual_level = (1..=TOP).rfind(is_usual).unwrap_or(TOP);
        let cell = weights[Weight::Cell] * fair * usual_mass / CELLS_PER_BUILDING;
        let price = fair * (1.0 - weights[Weight::Discount].min(0.9));
        let most = |bill: &Bill| {
            let by_room = game.board.size().area() as f32 / (2.0 * CELLS_PER_BUILDING) + game.bombs as f32;
            let by_level = bill.bought.iter().zip(&counts[1..]).map(|(bought, &count)| count as f32 / bought);
            let by_queue =
                by_level.fold(whole_mass / bill.mass, f32::min) / (1.0 + weights[Weight::QueueMargin]);
            by_queue.min(game.stars as f32 / bill.stars).floor().min(by_room)
        };
        let best_use =
            (game.stars > 0).then(|| best_use_of_stars(dearest, |star| model(fair, Some(star)), most));
        let star =
            best_use.map(|best| weights[Weight::Star] * best.map_or(fair * usual_mass / 9.0, |best| best.0));
        let goal = best_use.flatten().map_or(usual_level, |(_, level)| level);
        let markups = &STAR_MARKUPS[..if star.is_some() { STAR_MARKUPS.len() } else { 1 }];
        let models = markups.iter().map(|markup| model(price, star.map(|star| markup * star))).collect();
        let (star, bomb) = (star.unwrap_or(0.0), weights[Weight::Bomb] * cell);
        Self { game, weights, models, counts, mass: whole, whole_mass, usual_mass, goal, cell, star, bomb }
    }

    /// Moves on to before `tile`, with `leader` the best state. Returns the work done.
    pub fn pass(&mut self, tile: Level, leader: &LineState) -> u64 {
        let count = &mut self.counts[tile.index()];
        let is_news = *count > 0 && (*count - 1).count_ones() <= 1;
        *count = count.saturating_sub(1);
        self.mass -= mass(tile.get());
        let (weights, prices) = (self.weights, self.models[0].prices);
        let to_come = self.mass as f32 / self.whole_mass;
        let pace = |left: u32, all: u32| (1.5 * to_come * all as f32 / left.max(1) as f32).min(1.0);
        self.star = prices.star.unwrap_or(0.0) * pace(leader.stars, self.game.stars);
        self.bomb = weights[Weight::Bomb] * self.cell * pace(leader.bombs, self.game.bombs);
        if is_news {
            for model in &mut self.models {
                *model = CostModel::new(weights, &self.game.points, &self.counts, model.prices);
            }
        }
        u64::from(is_news) * self.models.len() as u64 * CostModel::NODES
    }

    /// The levels at which a star could be worth its price.
    pub fn star_levels(&self) -> RangeInclusive<u8> {
        let pays = |level: u8| 9.0 * self.models[0].prices.mass * mass(level) as f32 >= self.star;
        (1..TOP).find(|&level| pays(level) || level >= self.weights.high).unwrap_or(1)..=TOP - 1
    }

    /// `None` if the subgoals cannot be paid, or if some are new and the queue seems too short for them.
    #[inline]
    pub fn of(&self, state: &LineState, line: &Line, has_new_subgoals: bool) -> Option<f64> {
        let mut bills = self.models.iter().map(|model| (state.subgoals.bill(line, model), model.prices));
        let (bill, prices) = bills.find(|(bill, _)| bill.stars <= state.stars as f32)?;
        // Low subgoals only take tiles that would otherwise be left standing, unless the queue is about to begin.
        let low = state
            .subgoals
            .iter()
            .map(|(_, level)| mass(level))
            .filter(|&own| 30 * own < self.mass.min(10 * self.usual_mass as i64))
            .sum::<i64>();
        let owed = bill.mass - low as f32;
        if !bill.is_payable() || has_new_subgoals && owed > self.mass as f32 {
            return None;
        }
        let (weights, spare_stars) = (self.weights, state.stars as f32 - bill.stars);
        let safe =
            |supply: f32, plenty: f32| supply - weights[Weight::SupplyMargin] * (supply / 2.0).min(plenty);
        let mut margin_used = (owed - safe(self.mass as f32, self.usual_mass)).max(0.0);
        // A tile that the queue lacks can only be made up for by a star.
        let substitute = self.models[0].prices.star.map_or(0.0, |star| star / prices.mass);
        for ((&bought, &count), level) in bill.bought.iter().zip(&self.counts[1..]).zip(1..) {
            let (tight, lacking) =
                ((bought - safe(count as f32, 4.0)).max(0.0), (bought - count as f32).max(0.0));
            if has_new_subgoals && lacking > 0.0 {
                return None;
            }
            margin_used += (mass(level) as f32 + substitute / 2.0) * (tight + 3.0 * lacking);
        }
        // Subgoals cost more the more there are, which keeps the search from taking on ever more of them.
        let load = state
            .subgoals
            .iter()
            .map(|(_, level)| (mass(level) as f32).min(self.usual_mass / 3.0))
            .sum::<f32>();
        let burden = weights[Weight::OpenMass] * load * load / self.usual_mass;
        let count = state.subgoals.iter().len() as f32;
        let clutter = count * (weights[Weight::Crowding] * count - weights[Weight::SubgoalWorth]);
        let star = prices.star.unwrap_or(0.0);
        let subgoals = bill.cost - star * bill.stars
            + prices.mass * (burden + weights[Weight::MarginUsed] * margin_used);
        let stars = f64::from(spare_stars) * f64::from(self.star);
        let room = f64::from(self.bomb) * f64::from(state.bombs)
            - f64::from(self.cell) * (f64::from(state.frontier) + f64::from(clutter));
        Some(state.score as f64 - f64::from(subgoals) + stars + room)
    }
}

/// The price, up to `most`, at which `profit` falls to 0.
fn break_even(most: f32, profit: impl Fn(f32) -> f32) -> f32 {
    let mut high = most;
    while high > 0.01 && profit(high / 8.0) <= 0.0 {
        high /= 8.0;
    }
    let mut low = high / 8.0;
    for _ in 0..10 {
        let middle = low.midpoint(high);
        *(if profit(middle) > 0.0 { &mut low } else { &mut high }) = middle;
    }
    high
}

/// The price of a star, up to `dearest`, at which the stars add most to the score, and the level that they then
/// build. `most` says how many times a bill can be met.
fn best_use_of_stars(
    dearest: f32,
    model: impl Fn(f32) -> CostModel,
    most: impl Fn(&Bill) -> f32,
) -> Option<(f32, u8)> {
    let (mut best, mut choice) = (0.0, None);
    for star in std::iter::successors(Some(dearest), |star| Some(star / 2.0)).take(24) {
        let model = model(star);
        for level in 1..=TOP {
            let bill = model.bill(level, OPEN, OPEN);
            let gain = most(bill) * (star * bill.stars - bill.cost);
            if bill.stars > 0.0 && bill.cost <= 0.0 && gain > 1.001 * best {
                (best, choice) = (gain, Some((star, level)));
            }
        }
    }
    choice
}
