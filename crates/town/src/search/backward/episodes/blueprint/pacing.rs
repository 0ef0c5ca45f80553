//! How much to waste, and when, so that each slot that is hemmed in meets a tile of its level.
//!
//! A dynamic programme on a coarse model of a fitting. Its state is how many such slots have been taken back
//! and how much mass is spare, at each tile of the slots' level. Between two of those, waste costs by its
//! square. The table is the fitting's estimate of the cost to go, and it chooses the length of the stretch.

use std::ops::Range;

use crate::Level;
use crate::board::mass;
use crate::search::params::blueprint as params;

/// The table has this many values of spare mass for the mass of a slot.
const POINTS_A_SLOT: i64 = 3;
/// The cost of what the model forbids. It is finite, since the model may be wrong.
const FORBIDDEN: f32 = 2000.0;
/// What a tile costs that neither a merge nor a bomb can waste.
const DEAREST_BOMB: f32 = 20.0;

/// What remains of a blueprint's mass while a number of its hemmed-in slots have been taken back.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// When the last of those is ready, and when nothing but the next is.
    pub most: i64,
    pub least: i64,
    /// The loose mass that has room beside the last of those.
    pub room: i64,
    /// The difficulty of filling it by a tile one level lower, in slots, unless there is no room for that.
    pub by_lower: Option<f32>,
}

/// The costs to go for a range of spare mass.
#[derive(Default)]
struct Band {
    first: i64,
    costs: Vec<f32>,
}

/// The start of the queue, or the point just after a tile of the slots' level or the one below.
struct Checkpoint {
    place: usize,
    is_lower: bool,
    /// By leg.
    bands: Vec<Band>,
}

pub(super) struct Pacing {
    legs: Vec<Leg>,
    slot: i64,
    /// For each point of the stretch, the mass before it and the index of its latest checkpoint.
    pub masses: Vec<i64>,
    latest: Vec<u32>,
    checkpoints: Vec<Checkpoint>,
    /// The checkpoints and spare masses after which a beam has died.
    setbacks: Vec<(usize, Range<i64>)>,
    by_waste: f32,
    /// The most that wide merges waste for each unit of mass made, before bombs are cheaper or it takes one.
    most_by_merges: f32,
    /// The cost of a bomb, and of each unit of mass that bombs take.
    by_bomb: f32,
    by_bombed_mass: f32,
    pub work: u64,
}

impl Pacing {
    /// For stretches at the start of `queue` of up to `most` mass, with that many `bombs` to spare.
    pub fn new(legs: Vec<Leg>, queue: &[Level], slot_level: u8, most: i64, bombs: u32) -> Self {
        let (mut masses, mut latest) = (vec![0], vec![0]);
        let has_use_for_lower = legs.iter().any(|leg| leg.by_lower.is_some());
        let mut checkpoints = vec![Checkpoint { place: 0, is_lower: false, bands: Vec::new() }];
        for (place, tile) in queue.iter().enumerate() {
            if masses[place] > most {
                break;
            } else if tile.get() == slot_level || has_use_for_lower && tile.get() + 1 == slot_level {
                checkpoints.push(Checkpoint {
                    place: place + 1,
                    is_lower: tile.get() < slot_level,
                    bands: Vec::new(),
                });
            }
            masses.push(masses[place] + mass(tile.get()));
            latest.push(checkpoints.len() as u32 - 1);
        }
        let (tiles, slot) = (masses.len() as f64, mass(slot_level));
        let tile_mass = masses[masses.len() - 1].max(1) as f64 / tiles;
        let by_bomb = match bombs {
            0 => FORBIDDEN,
            _ => (params::BOMBS_KEPT.get() * (tiles / f64::from(bombs)).sqrt() / 2.0) as f32,
        };
        let by_waste = params::WASTE.get() as f32 / slot as f32;
        let by_bombed_mass = by_bomb.min(DEAREST_BOMB) / tile_mass as f32;
        let most_by_merges = (by_bombed_mass / (2.0 * by_waste)).min(params::MOST_BY_MERGES.get() as f32);
        let setbacks = Vec::new();
        let mut pacing = Self {
            legs,
            slot,
            masses,
            latest,
            checkpoints,
            setbacks,
            by_waste,
            most_by_merges,
            by_bomb,
            by_bombed_mass,
            work: 0,
        };
        pacing.fill(0);
        pacing
    }

    /// Learns that a beam died at `place` with that much mass to `spare`, so that other paces look better there.
    pub fn avoid(&mut self, place: usize, spare: i64) {
        let passed = self.latest[place] as usize + 1;
        if let Some(checkpoint) = self.checkpoints.get(passed) {
            let (margin, since) = (self.slot * 2 / 3, self.masses[checkpoint.place] - self.masses[place]);
            self.setbacks.push((passed, spare - margin..spare + margin + since / 3));
            self.fill(passed);
        }
    }

    fn unit(&self) -> i64 {
        self.slot / POINTS_A_SLOT
    }

    fn fill(&mut self, from: usize) {
        let last_leg = self.legs.len() - 1;
        let arrival = |leg| Band { first: 0, costs: if leg == last_leg { vec![0.0] } else { Vec::new() } };
        self.checkpoints[0].bands = (0..=last_leg).map(arrival).collect();
        for index in from.max(1)..self.checkpoints.len() {
            self.checkpoints[index].bands = (0..=last_leg).map(|leg| self.band(index, leg)).collect();
        }
    }

    fn band(&mut self, index: usize, leg: usize) -> Band {
        let (place, unit) = (self.checkpoints[index].place, self.unit());
        let is_lower = self.checkpoints[index].is_lower;
        let (to_come, Leg { most, least, room, .. }) = (self.masses[place], self.legs[leg]);
        // Too few such tiles are left for the slots that need them.
        if self.legs.len() - 1 - leg > index {
            return Band::default();
        }
        let first = (to_come - most - 2 * room).max(0) / unit;
        // No stretch has more to spare than the longest.
        let last =
            (to_come - least).min(self.masses[self.masses.len() - 1] - self.legs[0].most).div_euclid(unit);
        // Without any spare mass a beam has no way round a tight spot.
        let late = to_come as f32 - params::FIRST_SLOTS.get() as f32 * self.slot as f32;
        let reserve = (params::RESERVE.get() as f32 * late).min(2.0 * self.slot as f32);
        let since = to_come - self.masses[self.checkpoints[index - 1].place];
        let by_shortage = params::SHORTAGE.get() as f32 * since as f32 / self.slot as f32;
        let mut cost = |spare: i64| {
            let left = to_come - spare;
            let mut best = 2.0 * FORBIDDEN;
            if is_lower {
                best = self.cost_from(index - 1, place, leg, spare);
            } else if left - self.slot >= least {
                best = self.cost_to_go(place - 1, leg, spare);
            }
            if let Some(&next) = self.legs.get(leg + 1).filter(|next| left <= next.most + 2 * next.room)
                && let Some(difficulty) = if is_lower { next.by_lower } else { Some(0.0) }
            {
                let crowding = (left - next.most).max(0) as f32 / next.room as f32;
                let onward =
                    self.cost_to_go(place - 1, leg + 1, spare) + params::BY_LOWER.get() as f32 * difficulty;
                best = best.min(onward + params::LOOSE_MASS.get() as f32 * crowding * crowding);
            }
            if !is_lower && self.by_bomb < FORBIDDEN && spare >= self.slot {
                best = best.min(self.by_bomb + self.cost_to_go(place - 1, leg, spare - self.slot));
            }
            let setbacks =
                self.setbacks.iter().filter(|(at, spares)| *at == index && spares.contains(&spare));
            let shortage = if reserve > 1.0 { (1.0 - spare as f32 / reserve).max(0.0) } else { 0.0 };
            let excess = (-late).max(0.0) / self.slot as f32 * spare as f32 / unit as f32;
            best + by_shortage * (shortage * shortage + excess)
                + params::SETBACK.get() as f32 * setbacks.count() as f32
        };
        Band { first, costs: (first..=last).map(|point| cost(point * unit)).collect() }
    }

    /// The cost of taking back the tiles before `place`, on `leg` and with that much mass to `spare`.
    pub fn cost_to_go(&mut self, place: usize, leg: usize, spare: i64) -> f32 {
        self.cost_from(self.latest[place] as usize, place, leg, spare)
    }

    /// The same, if all tiles since the checkpoint with that `index` are only so much mass.
    fn cost_from(&mut self, index: usize, place: usize, leg: usize, spare: i64) -> f32 {
        let (checkpoint, unit) = (&self.checkpoints[index], self.unit());
        let (gap, Band { first, costs }) =
            (self.masses[place] - self.masses[checkpoint.place], &checkpoint.bands[leg]);
        let (lowest, highest) = ((spare - gap + unit - 1).div_euclid(unit), spare / unit);
        let at = |point: i64| costs.get((point - first) as usize).copied();
        // Wasting nothing ends between two points.
        let mut best = match (at(highest), at(highest + 1)) {
            (Some(below), Some(above)) => below + (above - below) * (spare % unit) as f32 / unit as f32,
            _ => f32::MAX,
        };
        let points = lowest.max(*first)..=highest.min(first + costs.len() as i64 - 1);
        self.work += 2 + points.clone().count() as u64;
        for point in points {
            let waste = spare - point * unit;
            best = best.min(costs[(point - first) as usize] + self.of_waste(waste, gap - waste));
        }
        if best == f32::MAX && !costs.is_empty() {
            // The blueprint's order leaves more ways than the legs show, so the band's edge is no wall.
            let nearest = highest.clamp(*first, first + costs.len() as i64 - 1);
            let beyond = (spare - nearest * unit).abs() as f32 / unit as f32;
            best = costs[(nearest - first) as usize] + params::OFF_COURSE.get() as f32 * beyond;
        }
        best.min(2.0 * FORBIDDEN)
    }

    /// The cost of wasting that much mass while making `useful` mass: by wide merges, then by bombs.
    #[inline]
    fn of_waste(&self, waste: i64, useful: i64) -> f32 {
        let (waste, useful) = (waste as f32, (useful + self.unit()) as f32);
        let by_merges = waste.min(self.most_by_merges * useful);
        self.by_waste * by_merges * by_merges / useful + self.by_bombed_mass * (waste - by_merges)
    }

    /// The length of the cheapest stretch, if each unit of spare mass costs `by_spare`, unless the model
    /// forbids them all.
    pub fn best_length(&mut self, by_spare: f32) -> Option<(usize, f32)> {
        let needed = self.legs[0].most;
        let mut best: Option<(usize, f32)> = None;
        for place in self.masses.partition_point(|&mass| mass < needed)..self.masses.len() {
            let spare = self.masses[place] - needed;
            let to_go = self.cost_to_go(place, 0, spare);
            let cost = to_go + by_spare * spare as f32;
            if to_go < FORBIDDEN && best.is_none_or(|best| cost < best.1) {
                best = Some((place, cost));
            }
        }
        best
    }
}
