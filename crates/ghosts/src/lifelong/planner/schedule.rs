//! How far ahead to plan and what a conflict costs, steered by how well the negotiation goes.
//!
//! Fixed prices have a cliff. Low ones give the best paths, until conflicts reach the present and breed more. So the
//! *pressure*, which multiplies all prices, rises while many robots have a conflict soon. If it stays high, there is
//! too little time for so long a window, and the horizon shrinks.

use super::guidance::STEP;
use super::params::schedule::*;
use super::window::{MAX_HORIZON, TIMES};

pub(super) struct Schedule {
    pressure: f32,
    /// The horizon before it is rounded down.
    reach: f32,
}

impl Schedule {
    pub fn new() -> Self {
        Self { pressure: FIRST_PRESSURE.get(), reach: FIRST_HORIZON.get() }
    }

    pub fn horizon(&self) -> usize {
        self.reach as usize
    }

    /// The price of a conflict at each time. It is cheap at the horizon, and dear near the present.
    pub fn prices(&self) -> [f32; TIMES] {
        std::array::from_fn(|time| {
            let nearness = self.horizon().saturating_sub(time.max(1)) as f32 / (self.horizon() - 1) as f32;
            let steps = FAR_PRICE.get() + (NEAR_PRICE.get() - FAR_PRICE.get()) * nearness * nearness;
            self.pressure * steps * f32::from(STEP)
        })
    }

    /// After a step in which `conflicted` of the `robots` had a conflict in the near half of the window.
    pub fn steer(&mut self, conflicted: usize, robots: usize) {
        let excess = log_ratio((conflicted + 1) as f32, CONFLICTED_SHARE.get() * robots as f32 + 1.0);
        self.pressure *= 1.0 + PRESSURE_GAIN.get() * excess;
        self.pressure = self.pressure.clamp(LEAST_PRESSURE.get(), MOST_PRESSURE.get());
        self.reach += HORIZON_GAIN.get() * log_ratio(AIMED_PRESSURE.get(), self.pressure);
        self.reach = self.reach.clamp(LEAST_HORIZON.get(), MAX_HORIZON as f32 + 0.5);
    }
}

/// About the logarithm of `a / b`, within ±2. A library's own would differ between platforms.
fn log_ratio(a: f32, b: f32) -> f32 {
    2.0 * (a - b) / (a + b)
}
