//! One round of negotiation: each robot that is in conflict adds to the history there, and reroutes.

use gridwright_base::{Budget, Random};

use super::Role;
use super::frame::Frame;
use super::guidance::Guidance;
use super::router::{Request, Router};
use super::window::{Band, DEAREST_CONFLICT, HISTORY_UNITS, Path, TIMES};

/// Robots take turns in a random order within runs of so many, which lie near one another on the map.
const SHUFFLED_RUN: usize = 256;

const CHECKED_STEPS_PER_NODE: u64 = 8;

pub(super) struct Agent<'a> {
    pub number: usize,
    pub request: Request<'a>,
    pub path: Path,
    /// Whether it should reroute even without a conflict.
    pub is_stale: bool,
    /// Whether it had one at its last turn.
    pub had_conflict: bool,
}

pub(super) struct Round<'a> {
    pub guidance: &'a Guidance,
    /// By time: the price of a conflict, and what one adds to the history.
    prices: [u16; TIMES],
    gains: [u16; TIMES],
    /// Conflicts after so many steps are left alone.
    pub steps: usize,
    /// The chance that a robot without a conflict reroutes.
    chance: f64,
}

impl<'a> Round<'a> {
    pub fn new(
        guidance: &'a Guidance,
        prices: [f32; TIMES],
        history_gain: f32,
        steps: usize,
        chance: f64,
    ) -> Self {
        let gains = prices.map(|price| (history_gain * price * f32::from(HISTORY_UNITS)) as u16);
        Self {
            guidance,
            prices: prices.map(|price| (price as u16).min(DEAREST_CONFLICT)),
            gains,
            steps,
            chance,
        }
    }

    /// Gives each of `agents` a turn, for as long as the budget lasts. Their frames must lie within `band`.
    pub fn play(
        &self,
        band: &mut Band,
        agents: &mut [&mut Agent],
        router: &mut Router,
        random: &mut Random,
        budget: &mut Budget,
    ) {
        // A round may be cut short, so it begins anywhere.
        agents.rotate_left(random.below(agents.len()));
        agents.chunks_mut(SHUFFLED_RUN).for_each(|run| random.shuffle(run));
        for agent in agents {
            agent.had_conflict = band.record_conflicts(&agent.path, self.steps, &self.gains);
            let mut work = 1 + self.steps as u64 / CHECKED_STEPS_PER_NODE;
            let is_due = agent.had_conflict || agent.is_stale || random.chance(self.chance);
            if is_due && agent.request.traveller.role != Role::Broken {
                band.withdraw(&agent.path);
                work +=
                    router.route(self.guidance, band, &self.prices, &agent.request, &mut agent.path, random);
                band.enter(&agent.path);
                agent.request.frame = Frame::around(&agent.path[..=band.horizon], self.guidance.layout);
                agent.is_stale = false;
            }
            if !budget.spend(work) {
                return;
            }
        }
    }
}
