//! Who goes first when robots are in each other's way.

use std::cmp::Reverse;

use gridwright_base::{Cell, Random};

use super::guidance::STEP;
use super::params::priority::*;
use super::{Role, Traveller};

#[derive(Clone, Copy, Default)]
struct Trip {
    goal: Option<Cell>,
    steps: u32,
    /// The least cost to go so far, and the steps since.
    nearest: Option<u32>,
    stuck: u32,
    /// How often it has given up, and the steps for which it still backs off and then stands by.
    failures: u32,
    backing_off: usize,
    standing_by: usize,
}

pub(super) struct Priorities {
    trips: Vec<Trip>,
    random: Random,
}

impl Priorities {
    pub fn new(random: Random) -> Self {
        Self { trips: Vec::new(), random }
    }

    /// The robots, with the oldest trip first.
    pub fn by_age(&mut self, travellers: &[Traveller]) -> Vec<usize> {
        self.trips.resize(travellers.len(), Trip::default());
        for (traveller, trip) in travellers.iter().zip(&mut self.trips) {
            let goal = traveller.goal.map(|(goal, _)| goal);
            if trip.goal != goal || goal.is_none_or(|goal| goal == traveller.pose.cell) {
                *trip = Trip { goal, ..Trip::default() };
            }
            trip.steps += 1;
        }
        let mut order = Vec::from_iter(0..travellers.len());
        order.sort_by_key(|&robot| Reverse(self.trips[robot].steps));
        order
    }

    /// Makes a robot that has long got no nearer back off, which ends a deadlock. Each time that it happens again on
    /// one trip, the robot then stands by for longer, or those with hard goals would gather and block the rest.
    pub fn back_off(&mut self, travellers: &mut [Traveller]) {
        for (traveller, trip) in travellers.iter_mut().zip(&mut self.trips) {
            if traveller.role == Role::Travelling && trip.backing_off > 0 {
                (traveller.role, trip.backing_off) = (Role::BackingOff, trip.backing_off - 1);
            } else if traveller.role == Role::Travelling && trip.standing_by > 0 {
                (traveller.role, trip.standing_by) = (Role::Held, trip.standing_by - 1);
            }
            let to_go = Some(traveller.cost_to_go());
            if traveller.role != Role::Travelling || trip.nearest.is_none() || to_go < trip.nearest {
                (trip.nearest, trip.stuck) = (to_go, 0);
            }
            trip.stuck += 1;
            if trip.stuck > PATIENCE.get() {
                trip.backing_off = self.random.between(1, LONGEST_BACK_OFF.get());
                trip.standing_by = self.random.between(0, STANDING_BY.get() * trip.failures as usize);
                trip.failures += 1;
            }
        }
    }
}

/// How much each robot's time counts, beside an average robot's 1.
pub(super) fn weights(travellers: &[Traveller]) -> Vec<f32> {
    let to_go =
        |traveller: &Traveller| traveller.cost_to_go() as f32 / f32::from(STEP) + NEARNESS_STEPS.get();
    let mean = (travellers.iter().map(|traveller| f64::from(to_go(traveller))).sum::<f64>()
        / travellers.len() as f64) as f32;
    let weight = |traveller: &Traveller| match traveller.role {
        Role::Insisting | Role::Leaving => LEAVING.get(),
        // Serving those near their goals first gets more of them done.
        Role::Travelling => (mean / to_go(traveller)).sqrt(),
        Role::BackingOff | Role::Held | Role::Idle | Role::Broken => YIELDING.get(),
    };
    travellers.iter().map(weight).collect()
}
