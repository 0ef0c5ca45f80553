//! The choices that one run is made with. Later runs vary those of the best so far.

use gridwright_base::Random;

use super::levels::Levels;
use super::order::Order;
use crate::Game;
use crate::board::mass;
use crate::board::{PaddedBoard, TOP};
use crate::bound::Tally;
use crate::search::params::construct as params;
use crate::search::shape::buildings;

#[derive(Clone, Debug)]
pub(super) struct Strategy {
    pub seed: u64,
    pub order: Order,
    /// Goals are designed down to the highest level that makes up this many thousandths of the mass up to it.
    pub top_share: u16,
    /// The same, for the lower levels that builders rely on.
    pub low_share: u16,
    /// The percentage of the standing buildings that goals expect to use.
    pub optimism: u16,
    /// The tiles of the top supplied level that high goals leave over.
    pub reserve: u16,
    /// This and the next two are [`super::constraints::DesignWeights`], in sixteenths of such a tile.
    pub clearing: u16,
    pub bomb: u16,
    pub cramp: u16,
    /// How many cells are tried for a goal among standing buildings.
    pub samples: u32,
    pub breadth: u8,
    /// If goals on open ground are designed by the arrival cost: the most hardness that one may have.
    pub hardest: Option<f64>,
    /// Whether nearby steps keep the order of their design.
    pub keeps_room: bool,
    /// The percentage of the rare high tiles that goals may wait for.
    pub trust: u8,
    /// How many goals are planned together, and finish together.
    pub batch: u16,
    /// How often the rest of the game may be planned afresh.
    pub stages: u32,
}

impl Strategy {
    /// A cheap strategy that suits the game's proportions.
    pub fn first(game: &Game, seed: u64) -> Self {
        let size = game.board.size();
        let mut strategy = Self {
            seed,
            order: Order::Scattered,
            top_share: 100,
            low_share: 100,
            optimism: 80,
            reserve: 4,
            clearing: 8,
            bomb: 16,
            cramp: 8,
            samples: if game.queue.len() > 1_000_000 { 1 } else { 4 },
            breadth: 2,
            hardest: None,
            keeps_room: false,
            trust: 0,
            batch: 10,
            stages: 4 + (20_000 / (size.area() + game.queue.len() / 16)).min(40) as u32,
        };
        if is_dense(game) {
            strategy.samples = params::DENSE_SAMPLES.get();
        }
        let tally = Tally::of(&game.start());
        let goal = TOP.min(strategy.supplied_levels(&tally.in_queue).highest() + game.most_neighbours());
        let total: i64 = (1..=TOP)
            .map(|level| i64::from(tally.in_queue[usize::from(level)]) * mass(level.min(goal)))
            .sum();
        if (total + i64::from(game.stars)) / mass(goal) > size.area() as i64 / 10 {
            strategy.order = Order::USUAL_SWEEP;
        }
        strategy
    }

    /// The cells in the order that goals try them.
    pub fn spots(&self, game: &Game) -> Vec<u32> {
        self.order.spots(&PaddedBoard::new(&game.board), game.board.size(), &mut Random::new(self.seed))
    }

    /// Strategies far from this one, each of which is the best for some kind of game. The likeliest is last.
    pub fn rivals(&self, game: &Game) -> Vec<Self> {
        let order = if self.order == Order::Scattered { Order::USUAL_SWEEP } else { Order::Scattered };
        let trusting = Self { trust: params::TRUST.get(), batch: 3, ..self.clone() };
        let priced =
            Self { hardest: Some(params::HARDEST.get()), keeps_room: true, batch: 3, ..self.clone() };
        let mut rivals =
            vec![Self { top_share: 300, ..trusting.clone() }, trusting, Self { order, ..self.clone() }];
        // Pricing takes as long as ten plain runs, and pays only where room or some level is scarce.
        let levels = self.supplied_levels(&Tally::of(&game.start()).in_queue);
        if levels.iter().zip(levels.iter().skip(1)).any(|(lower, higher)| higher > lower + 1)
            || is_dense(game)
        {
            rivals.push(priced);
        } else if game.room() < game.board.size().area() as u32 {
            rivals.insert(0, priced);
        }
        rivals
    }

    pub fn varied(&self, random: &mut Random) -> Self {
        let mut varied = Self { seed: random.bits(), ..self.clone() };
        for _ in 0..random.between(0, 3) {
            match random.below(13) {
                0 => varied.order = if random.chance(0.2) { Order::Scattered } else { Order::random(random) },
                1 => varied.top_share = random.pick(&[1, 30, 100, 250, 500]),
                2 => varied.low_share = random.pick(&[10, 100, 250]),
                3 => varied.optimism = random.pick(&[40, 60, 80, 90, 100]),
                4 => varied.reserve = random.pick(&[0, 1, 2, 4, 8, 16, 27]),
                5 => varied.clearing = random.pick(&[2, 8, 16, 32]),
                6 => varied.bomb = random.pick(&[4, 16, 48]),
                7 => varied.cramp = random.pick(&[2, 8, 16, 32]),
                8 => varied.trust = random.pick(&[0, 50, 80, 100]),
                9 => varied.batch = random.pick(&[1, 3, 10, 30]),
                10 => {
                    varied.hardest =
                        random.chance(0.8).then(|| random.pick(&[0.3, 0.45, 0.6, 0.75, 1.0, 1.5]))
                }
                11 => varied.keeps_room = !varied.keeps_room,
                _ => varied.breadth = random.pick(&[2, 2, 3]),
            }
        }
        varied
    }

    /// The levels common enough to wait for, given how many of each the queue holds.
    pub fn supplied_levels(&self, counts: &[u32; 10]) -> Levels {
        let own = |level: u8| i64::from(counts[usize::from(level)]) * mass(level);
        let reaches = |level, share: u16| {
            own(level) > 0 && 1000 * own(level) >= i64::from(share) * (1..=level).map(own).sum::<i64>()
        };
        let Some(top) = (1..TOP).rev().find(|&level| reaches(level, self.top_share)) else {
            return Levels::default();
        };
        (1..top).filter(|&level| reaches(level, self.low_share)).chain([top]).collect()
    }
}

/// Whether so many buildings stand that a careless run says nothing of its strategy, on a board that affords care.
fn is_dense(game: &Game) -> bool {
    let area = game.board.size().area();
    3 * buildings(game) > area && area <= params::LARGEST_PRICED.get()
}
