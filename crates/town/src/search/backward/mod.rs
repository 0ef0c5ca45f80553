//! `backward`: decide by counting what stands at the end, then take the moves back.
//!
//! Played forward, a high building lands wherever its last merge happens, and hundreds of moves pass before
//! that turns out to be the wrong place. Played backward, the high buildings are placed first, and a merge is
//! undone wherever there is room now. Little foresight is needed, so most long games are played without a loss.
//!
//! An attempt draws a target and descends from it. It must arrive at the very board that it is to start
//! from, so on a cluttered board it starts from a point of the best plan where few buildings stand.

mod aspiration;
mod attempt;
mod descent;
mod homing;
mod placement;
mod prefix;
mod scale;
mod target;
mod timing;
mod unplay;

use gridwright_base::{Budget, Incumbent, Random, Size, Turn};

use super::kit::{Completion, RestartPoint, RestartPoints};
use crate::Game;
use crate::board::{BitLayout, Bits, Widest};
use crate::bound::{Counting, Restraint};
use crate::search::params::backward as params;
use aspiration::{Aspiration, Ending};
use attempt::Experience;
use prefix::PlanPrefix;
use target::Target;

const NAME: &str = "backward";

pub(super) fn fits(size: Size) -> bool {
    BitLayout::new(size).bits <= Widest::CAPACITY
}

/// Tells the boards that are no larger than a descent through `game` has use for. Each word of a bitboard
/// takes its time.
pub(super) fn board_for(game: &Game) -> impl Fn(Size) -> bool {
    let standing = Target::counted(game, Restraint::NONE).standing() as usize;
    let cells = params::CELLS_A_BUILDING.get() * standing;
    let bits = [128, 256].into_iter().find(|&bits| cells <= bits).unwrap_or(Widest::CAPACITY);
    move |size| BitLayout::new(size).bits <= bits
}

/// Descents through the whole of a game, or the rest of it.
pub(super) struct Descents {
    completion: Completion,
    /// What each thread has learned.
    workers: Vec<(Aspiration, Experience)>,
}

impl Descents {
    pub fn new(completion: Completion) -> Self {
        Self { completion, workers: Vec::new() }
    }

    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        self.workers
            .resize_with(budget.threads(), || (Aspiration::BOLDEST, Experience::new(self.completion)));
        incumbent.race(budget, &mut self.workers, |(aspiration, experience), incumbent, budget| {
            experience.begin_turn(aspiration, budget);
            retry(aspiration, experience, incumbent, budget);
        });
        Turn::Paused
    }
}

fn retry(
    aspiration: &mut Aspiration,
    experience: &mut Experience,
    incumbent: &mut Incumbent<Game>,
    budget: &mut Budget,
) {
    let counting = &Counting::new(incumbent.puzzle());
    let mut points = RestartPoints::new(incumbent, counting, budget);
    let (mut random, mut idle_draws) = (budget.random(), 0);
    while !incumbent.is_settled() && !budget.is_exhausted() && idle_draws < params::MOST_IDLE_DRAWS.get() {
        points.refresh(incumbent, counting, budget);
        let is_late = experience.has_arrived && random.chance(params::LATE_START_CHANCE.get());
        let point =
            emptiest(if is_late { late_stretch(&points.all, &mut random) } else { &points.all }, &mut random);
        let Ok(position) = incumbent.puzzle().replay(points.opening(point)) else { return };
        budget.spend(100 + (2 * point.kept + position.queue().len() / 8) as u64);
        let scores = incumbent.value().unwrap_or(0)..incumbent.bound().min(point.ceiling);
        let aim = aspiration.aim(scores, point.buildings, experience.failures, &mut random);
        let prefix = PlanPrefix::new(points.opening(point), &position, aim.may_bomb);
        let ending = experience.attempt(incumbent, prefix, &aim, budget);
        aspiration.learn(&aim, ending);
        idle_draws = if ending == Ending::TooModest { idle_draws + 1 } else { 0 };
    }
}

/// Some points in a row, likelier near the end, where an attempt costs least.
fn late_stretch<'a>(points: &'a [RestartPoint], random: &mut Random) -> &'a [RestartPoint] {
    let distance = (points.len() as f64 * random.fraction() * random.fraction()) as usize;
    &points[points.len().saturating_sub(distance + 30)..points.len().min(points.len() - distance + 30)]
}

/// One of the first few hundred `points`, with few buildings to arrive at.
fn emptiest(points: &[RestartPoint], random: &mut Random) -> RestartPoint {
    let (first, last) = (points[0], points[points.len() - 1]);
    // A lower ceiling is worth it only for a much emptier board.
    let price_of_any_loss = 6.0 * (1.0 - random.fraction() * random.fraction());
    let difficulty = |point: &RestartPoint| {
        let lost = (first.ceiling - point.ceiling) as f64 / (first.ceiling - last.ceiling + 1).max(1) as f64;
        let loss = if lost > 0.0 { price_of_any_loss + 20.0 * lost } else { 0.0 };
        let luck = if point.buildings > 0 { 2.0 * random.fraction() } else { 0.0 };
        (1000.0 * (f64::from(point.buildings) + loss + luck)) as i64
    };
    points.iter().take(400).copied().min_by_key(difficulty).unwrap_or(first)
}
