//! Keeps queues away from bottlenecks. A queue that packs round a door blocks those who come out of it, and grows.
//!
//! Oldest trip first, each robot books the cells of its way. One that would find a long queue at any of them is
//! *held*: it books nothing, and keeps out of the way until its turn comes. It would have had to wait anyway.

use gridwright_base::{Budget, Cell};

use super::guidance::Guidance;
use super::params::admission::*;
use super::{Role, Traveller};

const BOOKED_CELLS_PER_NODE: u64 = 24;
const FOLLOWED_CELLS_PER_NODE: u64 = 2;

#[derive(Clone, Default)]
struct Booking {
    goal: Option<Cell>,
    /// The indices of the next cells on the cheapest way.
    way: Vec<u32>,
    is_held: bool,
}

pub(super) struct Admission {
    bookings: Vec<Booking>,
    /// By cell.
    booked: Vec<u16>,
    step: usize,
}

impl Admission {
    pub fn new(area: usize) -> Self {
        Self { bookings: Vec::new(), booked: vec![0; area], step: 0 }
    }

    /// Holds those who must wait. `order` has the oldest trip first.
    pub fn hold(
        &mut self,
        guidance: &Guidance,
        travellers: &mut [Traveller],
        order: &[usize],
        budget: &mut Budget,
    ) {
        self.step += 1;
        self.bookings.resize(travellers.len(), Booking::default());
        if self.step.is_multiple_of(PERIOD.get()) {
            self.booked.fill(0);
            for &robot in order {
                budget.spend(self.book(guidance, &travellers[robot], robot));
            }
        }
        for (traveller, booking) in travellers.iter_mut().zip(&self.bookings) {
            if booking.is_held
                && booking.goal == traveller.goal.map(|(goal, _)| goal)
                && traveller.role == Role::Travelling
            {
                traveller.role = Role::Held;
            }
        }
    }

    /// Returns the nodes that it took.
    fn book(&mut self, guidance: &Guidance, traveller: &Traveller, robot: usize) -> u64 {
        let booking = &mut self.bookings[robot];
        let Some((goal, table)) = traveller.goal else {
            *booking = Booking::default();
            return 0;
        };
        let mut work = booking.way.len() as u64 / BOOKED_CELLS_PER_NODE;
        if booking.goal != Some(goal) || (self.step / PERIOD.get() + robot).is_multiple_of(RENEWAL.get()) {
            booking.goal = Some(goal);
            booking.way.clear();
            let mut pose = traveller.pose;
            for _ in 0..BOOKED_STEPS.get() {
                let from = pose.cell;
                pose = table.descend(guidance, pose);
                booking.way.extend((pose.cell != from).then(|| guidance.layout.index(pose.cell) as u32));
                if pose.cell == goal {
                    break;
                }
            }
            work += booking.way.len() as u64 / FOLLOWED_CELLS_PER_NODE;
        }
        let queue = |(ahead, &index): (usize, &u32)| {
            f32::from(self.booked[index as usize]) - FLOW.get() * ahead as f32
        };
        booking.is_held = booking.way.iter().enumerate().map(queue).any(|queue| queue > LONGEST_QUEUE.get());
        if !booking.is_held {
            booking.way.iter().for_each(|&index| self.booked[index as usize] += 1);
        }
        work
    }
}
