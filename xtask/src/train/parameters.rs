//! The real numbers behind the network, and Adam's steps on them.
//!
//! Each row of the network is the sum of two: one of its own, and one shared by all rows that differ only by
//! a shift of every level. High levels are rare, and so learn from the low ones. The units also come in sets,
//! one for each quarter turn of the board, that share their weights.

use std::collections::HashMap;

use gridwright_base::{Random, Vectors};
use gridwright_town::network::{ANCHORS, Features, GAIN_ONE, INPUT_ONE, Network, Row, SLOTS, TOP, UNITS};

use super::gradient::{Gradient, Reals};

const WEIGHT_DECAY: f32 = 0.02;
const TURNS: usize = 4;
const SET: usize = UNITS / TURNS;
/// Gains are small, and so take smaller steps.
const GAIN_SCALE: f32 = 0.05;

/// What a set of weights is for. The last numbers are levels, or a difference of levels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Sight { slot: usize, anchor: Option<usize>, seen: isize },
    Clue { group: usize, is_gain: bool, anchor: Option<usize>, level: isize },
}

struct Link {
    row: usize,
    scale: f32,
    /// For each turn, the row's own set of weights and the shared one.
    sets: [[usize; 2]; TURNS],
}

pub struct Parameters {
    links: Vec<Link>,
    weights: Vec<[f32; SET]>,
    slopes: Vec<[f32; SET]>,
    means: Vec<[f32; SET]>,
    squares: Vec<[f32; SET]>,
    /// The share of Adam's running squares that is still their starting value.
    unfilled: f32,
    network: Network,
}

impl Parameters {
    pub fn new(random: &mut Random) -> Self {
        let (mut places, mut weights, mut links) = (HashMap::new(), Vec::new(), Vec::new());
        let mut place = |role| {
            *places.entry(role).or_insert_with(|| {
                weights.push(std::array::from_fn(|_| first_weight(role, random)));
                weights.len() - 1
            })
        };
        for anchor in 1..TOP {
            for (slot, seen) in (0..SLOTS)
                .filter(|&slot| slot != SLOTS / 2)
                .flat_map(|slot| (1..=TOP).map(move |seen| (slot, seen)))
            {
                let relative = if seen == TOP { isize::MAX } else { isize::from(seen) - isize::from(anchor) };
                let sets = std::array::from_fn(|turn| {
                    let slot = turned(slot, turn);
                    let own = Role::Sight { slot, anchor: Some(anchor.into()), seen: seen.into() };
                    [own, Role::Sight { slot, anchor: None, seen: relative }].map(&mut place)
                });
                links.push(Link { row: Network::sight(anchor, slot, seen), scale: INPUT_ONE as f32, sets });
            }
        }
        for (kind, anchor) in
            (0..Features::KINDS).flat_map(|kind| (0..ANCHORS).map(move |anchor| (kind, anchor)))
        {
            let (group, level) =
                if kind < Features::LEVELLED { (kind / 9, kind as isize % 9 + 1) } else { (kind, 0) };
            for is_gain in [false, true] {
                let role = |anchor, level| Role::Clue { group, is_gain, anchor, level };
                let shared = match (anchor, level) {
                    (0, _) => role(None, 100 + level),
                    (_, 0) => role(None, 0),
                    _ => role(None, level - anchor as isize),
                };
                let scale = if is_gain { GAIN_SCALE * GAIN_ONE as f32 } else { INPUT_ONE as f32 };
                let sets = [[role(Some(anchor), level), shared].map(&mut place); TURNS];
                links.push(Link { row: Network::feature(kind, anchor) + usize::from(is_gain), scale, sets });
            }
        }
        links.sort_by_key(|link| link.row);
        let zeros = vec![[0.0; SET]; weights.len()];
        let mut parameters = Self {
            links,
            weights,
            slopes: zeros.clone(),
            means: zeros.clone(),
            squares: zeros,
            unfilled: 1.0,
            network: Network { rows: vec![Row::ZERO; Network::ROWS] },
        };
        parameters.round();
        parameters
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Moves the weights against `gradient`, and clears it.
    pub fn step(&mut self, gradient: &mut Gradient, rate: f32) {
        self.unfilled *= 0.998;
        let (filled, shrink) = (1.0 - self.unfilled, 1.0 - rate * WEIGHT_DECAY);
        Vectors::detect().run(
            #[inline(always)]
            || {
                for link in &self.links {
                    let row = std::mem::replace(&mut gradient.rows[link.row], Reals::ZERO);
                    for (slopes, sets) in row.0.as_chunks::<SET>().0.iter().zip(&link.sets) {
                        for &set in sets {
                            self.slopes[set] =
                                std::array::from_fn(|unit| self.slopes[set][unit] + slopes[unit]);
                        }
                    }
                }
                let moments = self.means.as_flattened_mut().iter_mut().zip(self.squares.as_flattened_mut());
                let weights = self.weights.as_flattened_mut().iter_mut().zip(self.slopes.as_flattened_mut());
                for ((weight, slope), (mean, square)) in weights.zip(moments) {
                    // The tiny terms keep unused weights clear of subnormal numbers, which are slow.
                    *mean = 0.9 * *mean + 0.1 * *slope + 1e-20;
                    *square = 0.998 * *square + 0.002 * *slope * *slope + 1e-20;
                    *weight = shrink * *weight - rate * *mean / ((*square * (1.0 / filled)).sqrt() + 0.01);
                    *slope = 0.0;
                }
                self.round();
            },
        );
    }

    #[inline(always)]
    fn round(&mut self) {
        for link in &self.links {
            let mut units = [0; UNITS];
            for (rounded, &[own, shared]) in units.as_chunks_mut::<SET>().0.iter_mut().zip(&link.sets) {
                let (own, shared) = (self.weights[own], self.weights[shared]);
                for unit in 0..SET {
                    // Adding 1.5 × 2^23 leaves the nearest whole number in the low bits; `as` would not vectorise.
                    let real = ((own[unit] + shared[unit]) * link.scale).clamp(-32_000.0, 32_000.0);
                    rounded[unit] = (real + 12_582_912.0).to_bits() as i16;
                }
            }
            self.network.rows[link.row] = Row::new(units);
        }
    }
}

fn first_weight(role: Role, random: &mut Random) -> f32 {
    let noise = 2.0 * random.fraction() as f32 - 1.0;
    match role {
        Role::Sight { slot, anchor: None, .. } => {
            let distance = (slot / 7).abs_diff(3) + (slot % 7).abs_diff(3);
            0.3 * noise / (distance * distance) as f32
        }
        Role::Clue { group: Features::CONSTANT, is_gain, anchor: None, .. } => match is_gain {
            true => 0.5 * noise,
            false => 0.3 + 0.1 * noise,
        },
        _ => 0.0,
    }
}

/// Where `slot` lies after some quarter turns.
fn turned(slot: usize, turn: usize) -> usize {
    let (mut row, mut column) = (slot / 7, slot % 7);
    for _ in 0..turn {
        (row, column) = (column, 6 - row);
    }
    row * 7 + column
}
