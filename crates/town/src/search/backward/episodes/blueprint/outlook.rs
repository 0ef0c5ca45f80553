//! The ranking of a fitting's states, from the tiles that it has yet to take back.

use super::order::Frontier;
use super::pacing::Pacing;
use crate::Level;
use crate::board::{BitLayout, Bits, mass};
use crate::search::kit::doublings;
use crate::search::params::blueprint as params;

/// A wait is measured up to this many tiles.
const LONGEST_WAIT: usize = 64;

/// How many costs to go are remembered within a layer.
const MEMORY: usize = 256;

pub(super) struct Outlook<'a> {
    queue: &'a [Level],
    slot_level: usize,
    pub pacing: Pacing,
    /// The tiles still to be taken back, and some costs to go from there by leg and spare mass.
    place: usize,
    known: [(i64, f32); MEMORY],
    /// For each point of the queue, by level, the point after the latest tile.
    latest: Vec<[u32; 10]>,
    /// and how many tiles came before.
    counts: Vec<[u32; 10]>,
    /// By level, then by arms from 0 to 3: the cost of a loose building, by how common the tiles that could
    /// make it are,
    by_frequency: [[f32; 4]; 10],
    /// and with the wait for the next one.
    by_arms: [[f32; 4]; 10],
    by_wait: [f32; LONGEST_WAIT + 1],
    /// The mass still to be taken back of up to each level. By arms and from each level up, how much comes
    /// before a tile that could fill a slot.
    to_come: [i64; 10],
    demands: [[i64; 10]; 4],
    /// The costs of a unit of difficulty, of the square of the loose buildings, and of the root of the bombs.
    by_difficulty: f32,
    by_crowd: f32,
    by_bombs: f32,
    starving: f32,
    /// Of loose buildings in the way of every ready step.
    blocking: f32,
    strata_a_mass: f32,
}

impl<'a> Outlook<'a> {
    pub fn new(queue: &'a [Level], slot_level: u8, pacing: Pacing) -> Self {
        let (masses, mut latest, mut counts) = (&pacing.masses, vec![[0; 10]], vec![[0; 10]]);
        for (place, tile) in queue[..masses.len() - 1].iter().enumerate() {
            latest.push(latest[place]);
            latest[place + 1][tile.index()] = place as u32 + 1;
            counts.push(counts[place]);
            counts[place + 1][tile.index()] += 1;
        }
        let (length, total) = (masses.len() as f64, masses[masses.len() - 1].max(1) as f64);
        let by_frequency = std::array::from_fn(|level| {
            let (mut chances, mut ease) = (0.0, 1.0);
            std::array::from_fn(|arms| {
                // A cell with three arms may well have a fourth.
                let tiles = level.saturating_sub(arms + usize::from(arms == 3))..=level.saturating_sub(arms);
                chances += ease * f64::from(counts[counts.len() - 1][tiles].iter().sum::<u32>());
                ease *= params::EASE_OF_AN_ARM.get();
                (params::RARITY.get() * doublings(length / (chances + 0.01))) as f32
            })
        });
        let slot = mass(slot_level) as f64;
        Self {
            queue,
            slot_level: slot_level.into(),
            pacing,
            place: 0,
            known: [(-1, 0.0); MEMORY],
            latest,
            counts,
            by_frequency,
            by_arms: by_frequency,
            by_wait: std::array::from_fn(|wait| (params::WAIT.get() * doublings(1.0 + wait as f64)) as f32),
            to_come: [0; 10],
            demands: [[0; 10]; 4],
            by_difficulty: (params::DIFFICULTY.get() * total / (length * slot)) as f32,
            by_crowd: params::CROWDING.get() as f32,
            by_bombs: 0.0,
            starving: params::STARVING.get() as f32,
            blocking: 0.0,
            strata_a_mass: (params::STRATA_A_SLOT.get() / slot) as f32,
        }
    }

    /// Moves on to the states before the tile at `place`, and returns its level.
    pub fn pass(&mut self, place: usize) -> usize {
        let latest = &self.latest[place];
        for level in 2..=self.slot_level {
            let mut next = 0;
            for arms in 0..4 {
                next = next.max(latest[level.saturating_sub(arms)] as usize);
                let wait = if next == 0 { LONGEST_WAIT } else { LONGEST_WAIT.min(place - next) };
                self.by_arms[level][arms] = self.by_frequency[level][arms] + self.by_wait[wait];
                if level == self.slot_level {
                    let (now, then, mut demand) = (&self.counts[place], &self.counts[next], 0);
                    for lower in (1..level).rev() {
                        demand += i64::from(now[lower] - then[lower]) * mass(lower as u8);
                        self.demands[arms][lower] = demand;
                    }
                }
            }
        }
        for level in 1..=self.slot_level {
            self.to_come[level] =
                self.to_come[level - 1] + i64::from(self.counts[place][level]) * mass(level as u8);
        }
        (self.place, self.known) = (place, [(-1, 0.0); MEMORY]);
        let wait = place - latest[self.slot_level] as usize;
        self.blocking =
            params::BLOCKING.get() as f32 * (1.0 + params::URGENT_TILES.get() as f32 / (1 + wait) as f32);
        self.by_bombs = (params::BOMBS_KEPT.get() * (place as f64).sqrt()) as f32;
        self.queue[place].index()
    }

    /// What is spare if that much `mass` is still to be made.
    #[inline(always)]
    pub fn spare(&self, mass: i64) -> i64 {
        self.to_come[self.slot_level] - mass
    }

    /// Whether the tiles to come of up to `level` weigh as much as `stock`.
    #[inline(always)]
    pub fn can_make(&self, level: usize, stock: i64) -> bool {
        stock <= self.to_come[level.min(self.slot_level)]
    }

    /// The stratum of a state, and all of its cost that does not depend on where its `count` loose buildings
    /// stand. `None` if the tiles to come cannot make them.
    #[inline(always)]
    pub fn of_counts<B>(
        &mut self,
        frontier: &Frontier<B>,
        stock: i64,
        count: u32,
        bombs: u32,
    ) -> Option<(usize, f32)> {
        let (spare, leg) = (self.spare(frontier.mass + stock), usize::from(frontier.leg));
        if spare < 0 {
            return None;
        }
        let (key, known) = (spare << 16 | leg as i64, &mut self.known[(spare as usize + 97 * leg) % MEMORY]);
        if known.0 != key {
            *known = (key, self.pacing.cost_to_go(self.place, leg, spare));
        }
        let cost = known.1
            + self.by_difficulty * frontier.difficulty as f32
            + self.by_crowd * (count * count) as f32
            - self.by_bombs * (bombs as f32).sqrt();
        Some(((spare as f32 * self.strata_a_mass) as usize + 97 * leg, cost))
    }

    /// The cost of having only that much `stock` of `level` and up. It must last until a tile can fill a slot.
    #[inline(always)]
    pub fn of_stock<B>(&self, frontier: &Frontier<B>, level: usize, stock: i64) -> f32 {
        let demand = self.demands[usize::from(frontier.arms)][level];
        let starving = if stock < demand { 1.5 - stock as f32 / demand as f32 } else { 0.0 };
        // Near the start, the slots that are left may all be for tiles of their own level.
        let is_short = frontier.mass + stock
            < self.to_come[self.slot_level] - self.to_come[level.min(self.slot_level) - 1];
        self.starving * (starving + if is_short { 3.0 } else { 0.0 })
    }

    /// The cost of those loose `buildings` of `level` that stand where the next steps need room.
    #[inline(always)]
    pub fn of_blocking<B: Bits>(&self, frontier: &Frontier<B>, level: usize, buildings: B) -> f32 {
        if !(buildings & frontier.wanted_soon).any() {
            return 0.0;
        }
        self.blocking * level as f32 * if (buildings & frontier.wanted).any() { 1.0 } else { 0.5 }
    }

    /// The cost of the loose `buildings` of a `level`, whose arms can use the `open` cells.
    #[inline(always)]
    pub fn of_level<B: Bits>(&self, layout: BitLayout, level: usize, buildings: B, open: B) -> f32 {
        let [one, two, three] = layout.with_arms(open);
        let arms = |cell: B| {
            usize::from((cell & one).any())
                + usize::from((cell & two).any())
                + usize::from((cell & three).any())
        };
        buildings.each().map(|cell| self.by_arms[level][arms(cell)]).sum()
    }
}
