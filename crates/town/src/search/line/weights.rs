//! The numbers that steer the beam on a line. Narrow runs tune them to the game in hand.

use std::ops::Index;

use gridwright_base::Random;

use crate::board::{TOP, mass};
use crate::{Game, Level};

#[derive(Clone, Copy)]
pub(super) enum Weight {
    /// How far tiles are priced below the point at which the best building breaks even.
    Discount,
    /// The extra price of a bought tile, by the share of its level that has to be made.
    Premium,
    /// The same, by how many tiles of its level are made for each one in the queue.
    Scarcity,
    /// Against having many subgoals at once.
    OpenMass,
    /// The margin by which the tiles to come should exceed the subgoals.
    SupplyMargin,
    /// Against subgoals that eat into that margin.
    MarginUsed,
    /// The price of a star, against the one at which it breaks even.
    Star,
    /// The price of a bomb, in cells.
    Bomb,
    /// The price of a cell, against its share of a finished building.
    Cell,
    /// The worth of a subgoal, in cells, for the tiles that it can take.
    SubgoalWorth,
    /// How fast that falls with the number of subgoals.
    Crowding,
    /// The margin by which the queue should exceed what a building that takes stars needs.
    QueueMargin,
}

const USUAL: [f32; Weight::QueueMargin as usize + 1] =
    [0.15, 0.25, 0.2, 0.04, 0.7, 1.0, 0.7, 1.0, 0.25, 0.5, 0.015, 0.5];

#[derive(Clone, Debug)]
pub(super) struct LineWeights {
    values: [f32; USUAL.len()],
    /// How much of the queue is played.
    pub tiles: usize,
    /// The beam keeps states that differ in their buildings from this level up.
    pub high: u8,
}

impl LineWeights {
    pub fn first(game: &Game) -> Self {
        let highest = game.queue.iter().copied().max().map_or(1, Level::get);
        let top = TOP.min(highest + 2);
        let free = game.board.values().iter().filter(|cell| cell.is_none()).count() as i64;
        let mut room = (free / 8 + i64::from(game.bombs)) * mass(top);
        let fits = |tile: &&Level| {
            room -= mass(tile.get());
            room >= 0
        };
        // With room to spare, a run that tries a tenth fewer tiles still plays them all.
        let tiles = game.queue.iter().cycle().take(game.queue.len() * 9 / 8 + 1).take_while(fits).count();
        Self { values: USUAL, tiles, high: highest.max(2) }
    }

    pub fn with_tiles(self, tiles: usize) -> Self {
        Self { tiles, ..self }
    }

    /// For after a run that got stuck: aim lower, and rely less on rare tiles.
    pub fn humbled(mut self) -> Self {
        for (weight, most) in
            [(Weight::QueueMargin, 8.0), (Weight::Scarcity, 1.0), (Weight::SupplyMargin, 2.0)]
        {
            self.values[weight as usize] = (1.3 * self[weight]).min(most);
        }
        self
    }

    pub fn varied(&self, random: &mut Random) -> Self {
        let mut varied = self.clone();
        let (chance, reach) = random.pick(&[(0.25, 1.0), (0.25, 1.0), (0.7, 2.5)]);
        for value in &mut varied.values {
            if random.chance(chance) {
                let factor = 1.0 + reach * random.fraction() as f32;
                *value = if random.chance(0.5) { *value * factor } else { *value / factor };
            }
        }
        if random.chance(0.15) {
            varied.high = if random.chance(0.5) { self.high + 1 } else { self.high - 1 }.clamp(2, TOP);
        }
        varied
    }
}

impl Index<Weight> for LineWeights {
    type Output = f32;

    #[inline]
    fn index(&self, weight: Weight) -> &f32 {
        &self.values[weight as usize]
    }
}
