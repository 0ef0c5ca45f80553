//! The buildings that episodes make, and what each takes and earns.

use super::blueprint::MOST_STEPS;
use crate::Game;
use crate::board::{Earnings, Spot, TOP, mass};
use crate::search::design::difficulty::Difficulty;
use crate::search::design::shares::{MOST_STARS, Need};
use crate::search::params::episodes as params;

/// A level, and the stars that go into it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    pub need: Need,
    /// About what it earns with all of its parts, and how many tiles of the queue those take.
    pub points: f64,
    pub tiles: f64,
    pub slots: u32,
    pub bomb_cost: f64,
    /// The most difficulty for each tile that is thought to be playable. Failures lower it.
    pub limit: f64,
    /// How many more goals of its kind may fail in this plan. Each success adds one.
    pub credit: u32,
}

impl Kind {
    /// Those worth an episode with a queue of these `tiles` by level: the highest first, then the fewest stars.
    pub fn all(game: &Game, tiles: &[u32; 10], difficulty: &Difficulty) -> Vec<Self> {
        let mass_up_to = |level: u8| {
            (1..=level).map(|own| f64::from(tiles[usize::from(own)]) * mass(own) as f64).sum::<f64>()
        };
        let earnings = &Earnings::new(game.points);
        let of_a_slot = (1..=difficulty.slot_level).fold(0.0, |part, level| {
            earnings.of_chain(level, level) as f64
                + 3.0 * part * mass_up_to(level - 1) / mass_up_to(level).max(1.0)
        });
        let mut kinds = Vec::new();
        for level in (difficulty.slot_level..=TOP).rev() {
            for need in
                (0..=game.stars.min(MOST_STARS.into())).map(|stars| Need::standing(level, stars as u8))
            {
                let Some(slots) = difficulty.shares.slots(need) else { break };
                kinds.push(Self {
                    need,
                    points: points_above_slots(need, difficulty, earnings) as f64
                        + f64::from(slots) * of_a_slot,
                    tiles: f64::from(slots) * difficulty.tiles_a_slot,
                    slots,
                    bomb_cost: earnings.bomb_cost(level) as f64,
                    limit: Self::first_limit(game),
                    credit: params::MOST_FAILURES.get(),
                });
            }
        }
        let lengths = params::FEWEST_TILES.get()..=game.queue.len() as f64;
        kinds.retain(|kind| lengths.contains(&kind.tiles) && kind.slots as usize <= MOST_STEPS * 3 / 4);
        kinds
    }

    /// Bombs let a goal wait for longer.
    pub fn first_limit(game: &Game) -> f64 {
        let bombs_a_tile = f64::from(game.bombs) / game.queue.len().max(1) as f64;
        params::HARDEST.get() + params::HARDER_BY_BOMBS.get() * bombs_a_tile.min(1.0)
    }

    /// How many tiles it takes, with those that go to waste while it waits for the rare ones.
    pub fn tiles_with_waste(&self, difficulty: u32, slowness: f64) -> f64 {
        let (tiles, waiting) =
            (self.tiles * (1.0 + params::LEAST_WASTE.get()), f64::from(difficulty) * slowness);
        (tiles * tiles + waiting * waiting).sqrt()
    }
}

fn points_above_slots(need: Need, difficulty: &Difficulty, earnings: &Earnings) -> i64 {
    if need.level <= difficulty.slot_level {
        return 0;
    }
    let (share, of_part) =
        (difficulty.shares.of(need)[0], |part| points_above_slots(part, difficulty, earnings));
    let of_centre = share.centre.map_or(earnings.of_chain(need.level - 1, need.level - 1), of_part);
    earnings.of_chain(need.level, need.level) + of_part(share.arm[0]) + of_part(share.arm[1]) + of_centre
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goal {
    pub spot: Spot,
    /// An index into the kinds.
    pub kind: usize,
    /// Whether it is bombed as soon as it stands, to make room for the next.
    pub is_bombed: bool,
}
