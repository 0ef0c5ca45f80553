//! How much the next attempt asks for. A failure makes it more modest, and a success bolder.

use std::ops::Range;

use gridwright_base::Random;

use super::prefix::FEW_BUILDINGS;
use crate::search::params::backward as params;

/// How an attempt ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Improved,
    /// The target was worth no more than the best plan.
    TooModest,
    Failed,
}

pub(super) struct Aspiration {
    /// From 0, which asks for all that counting allows, to 1.
    caution: f64,
    /// The share of the way from the best plan to the ceiling that a step tries to go.
    stride: f64,
}

/// What one attempt asks for.
pub(super) struct Aim {
    /// The score that is enough, if not all that counting allows.
    pub step: Option<i64>,
    /// How much shorter than the board allows its chains are.
    pub spare_links: usize,
    /// From 0 to 1, how much more of the game its target gives up at random.
    pub caution: f64,
    /// Whether the starting buildings that it gives up are bombed. That costs points, and so a proof, but one that stays is in the way.
    pub may_bomb: bool,
}

impl Aspiration {
    pub const BOLDEST: Self = Self { caution: 0.0, stride: 0.6 };

    /// For a start with that many `buildings`, when `scores` run from the best plan's to the start's ceiling.
    pub fn aim(&self, scores: Range<i64>, buildings: u32, failures: u64, random: &mut Random) -> Aim {
        let is_step =
            failures >= params::FAILURES_BEFORE_RETREAT.get() && random.chance(params::STEP_CHANCE.get());
        let share = self.stride * (0.5 + 0.5 * random.fraction());
        let is_far_behind = scores.start < scores.end - scores.end / 100;
        let must_clear = buildings > FEW_BUILDINGS && is_far_behind;
        Aim {
            step: is_step.then(|| between(scores, share)),
            spare_links: if self.caution > 0.0 || is_step { random.weighted(&[5, 4, 1]) } else { 0 },
            caution: if is_step && random.chance(0.5) { 0.0 } else { self.caution },
            may_bomb: random
                .chance(2.0 * self.caution + if must_clear { params::CLEARING_CHANCE.get() } else { 0.0 }),
        }
    }

    pub fn learn(&mut self, aim: &Aim, ending: Ending) {
        match ending {
            Ending::Improved => {
                self.caution *= 0.5;
                self.stride = (1.5 * self.stride).min(params::LONGEST_STRIDE.get());
            }
            Ending::TooModest => self.caution = (self.caution * 0.9 - 0.01).max(0.0),
            Ending::Failed => {
                self.caution += (1.0 - self.caution) * params::CAUTION_GAIN.get();
                if aim.step.is_some() {
                    self.stride = if self.stride < params::SHORTEST_STRIDE.get() {
                        params::LONGEST_STRIDE.get()
                    } else {
                        0.5 * self.stride
                    };
                }
            }
        }
    }
}

/// The score at `share` of the way through `scores`, on a scale of ratios: a ceiling can be a hundred times too
/// high. A float's bits are close to its logarithm, and the same on every machine.
fn between(scores: Range<i64>, share: f64) -> i64 {
    let [low, high] = [scores.start, scores.end].map(|score| (score.max(1) as f64).to_bits());
    f64::from_bits(low + (high.saturating_sub(low) as f64 * share) as u64) as i64
}

#[cfg(test)]
mod tests {
    use super::between;

    #[test]
    fn steps_are_measured_in_ratios() {
        assert_eq!([0.0, 0.5, 1.0].map(|share| between(16..4096, share)), [16, 256, 4096]);
        assert_eq!(between(0..0, 0.5), 1);
    }
}
