//! The shift and the gain that the features give each unit. They are worked out once for a whole layer of a
//! beam, so knowing the queue costs the search nothing.

use gridwright_base::Vectors;
use gridwright_base::simd::Portable;

use super::features::Features;
use super::row::{Row, UNITS};
use super::weights::{ANCHORS, Network, TROUBLE_ONE};

/// For each anchor, the shift and the gain of each unit.
#[derive(Clone)]
pub struct Context {
    pub shifts: [Row; ANCHORS],
    pub gains: [Row; ANCHORS],
}

impl Context {
    pub const ZERO: Self = Self { shifts: [Row::ZERO; ANCHORS], gains: [Row::ZERO; ANCHORS] };

    pub fn new(network: &Network, features: &Features) -> Self {
        let mut context = Self::ZERO;
        Vectors::detect().run(
            #[inline(always)]
            || {
                for anchor in 0..ANCHORS {
                    context.shifts[anchor] = blend(network, features, anchor, 0);
                    context.gains[anchor] = blend(network, features, anchor, 1);
                }
            },
        );
        context
    }

    /// The trouble that every board has under this context, on top of its own.
    pub fn common_trouble(&self) -> f32 {
        self.shifts[0].load(Portable).activate(0, &self.gains[0]) as f32 / TROUBLE_ONE as f32
    }
}

#[inline(always)]
fn blend(network: &Network, features: &Features, anchor: usize, part: usize) -> Row {
    let mut sums = [0; UNITS];
    for (kind, strength) in features.iter() {
        let row = &network.rows[Network::feature(kind, anchor) + part];
        for (unit, sum) in sums.iter_mut().enumerate() {
            *sum += i32::from(row.unit(unit)) * i32::from(strength);
        }
    }
    Row::new(sums.map(|sum| (sum / i32::from(Features::FULL)).clamp(i16::MIN.into(), i16::MAX.into()) as i16))
}
