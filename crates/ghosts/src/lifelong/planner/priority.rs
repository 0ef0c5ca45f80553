//! Who goes first when robots are in each other's way.

use std::cmp::Reverse;

use gridwright_base::{Cell, Grid};

use super::Traveller;
use super::guidance::STEP;
use super::params::priority::*;
use crate::Maze;

#[derive(Clone, Copy, Default)]
struct Trip {
    goal: Option<Cell>,
    steps: u32,
    /// The least cost to go so far, and the steps since.
    nearest: u32,
    stuck: u32,
}

pub(super) struct Priorities {
    trips: Vec<Trip>,
    /// For each cell of a dead end, the next cell on the way out.
    exits: Grid<Option<Cell>>,
}

impl Priorities {
    pub fn new(maze: &Maze) -> Self {
        let mut exits = Grid::filled(maze.size(), None);
        for mut cell in maze.open_cells() {
            while exits[cell].is_none() {
                let [exit] = Vec::from_iter(maze.neighbours(cell).filter(|&side| exits[side].is_none()))[..]
                else {
                    break;
                };
                exits[cell] = Some(exit);
                cell = exit;
            }
        }
        Self { trips: Vec::new(), exits }
    }

    /// Says who is leaving a dead end, and gives the order of the robots: those first, and then the oldest trip.
    pub fn rank(&mut self, travellers: &mut [Traveller]) -> Vec<usize> {
        self.trips.resize(travellers.len(), Trip::default());
        for (traveller, trip) in travellers.iter_mut().zip(&mut self.trips) {
            let (goal, cell) = (traveller.goal.map(|(goal, _)| goal), traveller.pose.cell);
            if trip.goal != goal || goal.is_none_or(|goal| goal == cell) {
                *trip = Trip { goal, steps: 0, nearest: u32::MAX, stuck: 0 };
            }
            trip.steps += 1;
            let mut way_in = std::iter::successors(goal, |&inner| self.exits[inner]);
            traveller.is_leaving =
                goal.is_some() && self.exits[cell].is_some() && !way_in.any(|inner| inner == cell);
        }
        let mut order = Vec::from_iter(0..travellers.len());
        order.sort_by_cached_key(|&robot| Reverse((travellers[robot].is_leaving, self.trips[robot].steps)));
        order
    }

    /// Sets how much each robot's time counts. It grows while a robot gets no nearer, which breaks deadlocks.
    pub fn weigh(&mut self, travellers: &mut [Traveller]) {
        let rest = |traveller: &Traveller| traveller.goal.map_or(0, |(_, table)| table.cost(traveller.pose));
        let mean =
            travellers.iter().map(|traveller| rest(traveller) as f32).sum::<f32>() / travellers.len() as f32;
        for (traveller, trip) in travellers.iter_mut().zip(&mut self.trips) {
            if traveller.goal.is_none() || traveller.is_held {
                (trip.nearest, traveller.weight) = (u32::MAX, AIMLESS.get());
                continue;
            }
            let rest = rest(traveller);
            trip.stuck = if rest < trip.nearest { 0 } else { trip.stuck + 1 };
            trip.nearest = trip.nearest.min(rest);
            let near = 8.0 * f32::from(STEP);
            let favour = ((mean + near) / (rest as f32 + near)).powf(NEAR.get())
                * if traveller.is_leaving { LEAVING.get() } else { 1.0 };
            let age = 1.0 + AGEING.get() * (trip.stuck as f32 - PATIENCE.get()).max(0.0);
            traveller.weight = favour * age.min(HEAVIEST.get());
        }
    }
}
