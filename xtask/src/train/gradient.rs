//! How each row of the network should change to fit a batch of lessons.
//!
//! The forward pass is the solver's own, in whole numbers, so what is trained is exactly what is shipped.

use gridwright_base::Vectors;
use gridwright_town::network::{
    ANCHORS, Accumulator, Context, Features, GAIN_ONE, INPUT_ONE, Network, Row, TOP, TROUBLE_ONE, UNITS,
    slots_of,
};

use super::table::Lesson;

/// An error counts as at most this many times the usual one.
const LARGEST_ERROR: f32 = 6.0;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Reals(pub [f32; UNITS]);

impl Reals {
    pub const ZERO: Self = Self([0.0; UNITS]);

    #[inline(always)]
    fn add(&mut self, other: &Self, factor: f32) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own += factor * other;
        }
    }
}

pub struct Gradient {
    /// One for each row of the network.
    pub rows: Vec<Reals>,
}

/// The gradient of one lesson's context.
struct OutlookGradient {
    shifts: [Reals; ANCHORS],
    gains: [Reals; ANCHORS],
}

impl OutlookGradient {
    /// Records `error` for one anchor's units, and returns the gradient of their inputs.
    #[inline(always)]
    fn add(&mut self, context: &Context, anchor: usize, inputs: &Row, error: f32) -> Reals {
        let mut slope = Reals::ZERO;
        for unit in 0..UNITS {
            let active = f32::from(inputs.unit(unit).max(0)) * (1.0 / INPUT_ONE as f32);
            slope.0[unit] =
                error * active * f32::from(context.gains[anchor].unit(unit)) * (2.0 / GAIN_ONE as f32);
            self.gains[anchor].0[unit] += error * active * active;
        }
        self.shifts[anchor].add(&slope, 1.0);
        slope
    }
}

impl Gradient {
    pub fn new() -> Self {
        Self { rows: vec![Reals::ZERO; Network::ROWS] }
    }

    pub fn add(&mut self, network: &Network, lesson: &Lesson) {
        let context = Context::new(network, &lesson.features);
        let mut accumulator = Accumulator::new(&lesson.geometry, network, Vectors::detect());
        accumulator.set_context(&context);
        let boards = lesson.boards.chunks(lesson.geometry.blank().len());
        let common = context.common_trouble();
        let mut error_of = |(board, target)| {
            let error: f32 = common + accumulator.load(board) as f32 / TROUBLE_ONE as f32 - target;
            (error / lesson.scale).clamp(-LARGEST_ERROR, LARGEST_ERROR)
        };
        let mut errors: Vec<f32> = boards.clone().zip(&lesson.targets).map(&mut error_of).collect();
        // A search only compares the boards of one layer, so the errors that tell them apart count double.
        let mean = errors.iter().sum::<f32>() / errors.len().max(1) as f32;
        errors.iter_mut().for_each(|error| *error += *error - mean);

        Vectors::detect().run(
            #[inline(always)]
            || {
                let mut shared =
                    OutlookGradient { shifts: [Reals::ZERO; ANCHORS], gains: [Reals::ZERO; ANCHORS] };
                shared.add(&context, 0, &context.shifts[0], errors.iter().sum());
                // Most buildings stand on every board of a layer, so their walls are done once.
                let mut walled: Vec<(u8, u64, Reals)> = Vec::with_capacity(64);
                for (board, &error) in boards.zip(&errors).rev() {
                    accumulator.load(board);
                    for (spot, inputs, buildings, walls) in accumulator.anchors() {
                        let level = board[spot];
                        let slope = shared.add(&context, usize::from(level), inputs, error);
                        for slot in slots_of(buildings) {
                            let seen = board[lesson.geometry.at(spot, slot)];
                            self.rows[Network::sight(level, slot, seen)].add(&slope, 1.0);
                        }
                        match walled.iter_mut().find(|known| known.1 == walls && known.0 == level) {
                            Some(known) => known.2.add(&slope, 1.0),
                            None => walled.push((level, walls, slope)),
                        }
                    }
                }
                for (level, walls, slope) in &walled {
                    for slot in slots_of(*walls) {
                        self.rows[Network::sight(*level, slot, TOP)].add(slope, 1.0);
                    }
                }
                self.add_features(&lesson.features, &shared);
            },
        );
    }

    #[inline(always)]
    fn add_features(&mut self, features: &Features, context: &OutlookGradient) {
        for (kind, strength) in features.iter() {
            let strength = f32::from(strength) / f32::from(Features::FULL);
            for anchor in 0..ANCHORS {
                let row = Network::feature(kind, anchor);
                self.rows[row].add(&context.shifts[anchor], strength);
                self.rows[row + 1].add(&context.gains[anchor], strength);
            }
        }
    }
}
