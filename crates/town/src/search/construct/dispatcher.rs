//! Finds each arriving tile a step to fill.
//!
//! If no step wants the tile's level, a *builder* takes over a higher one and breaks it into lower steps on the
//! empty cells around it. It reserves those cells, and posts the levels that it will build there so that nobody
//! builds their like next door. A builder waits only for tiles, so there is no deadlock.

use gridwright_base::Random;

use super::constraints::Constraints;
use super::design::Designer;
use super::levels::Levels;
use super::schedule::{Ready, Schedule, StepId};
use crate::board::{EMPTY, PaddedBoard, Spot};
use crate::search::arms::Access;
use crate::search::params::construct as params;

const MOST_BUILDERS: usize = 48;

#[derive(Clone, Copy, Default)]
struct Reservation {
    /// The builder's index plus one, or 0.
    holder: u8,
    levels: Levels,
}

struct Holder<'a> {
    reservations: &'a [Reservation],
    holder: u8,
}

impl Access for Holder<'_> {
    #[inline]
    fn allows(&self, spot: Spot) -> bool {
        let holder = self.reservations[spot].holder;
        holder == 0 || holder == self.holder
    }

    #[inline]
    fn expects(&self, spot: Spot, level: u8) -> bool {
        self.reservations[spot].levels.contains(level)
    }
}

#[derive(Clone, Copy)]
struct Want {
    spot: Spot,
    level: u8,
    /// How many of the builder's reservations outlast it.
    reservations_kept: usize,
}

#[derive(Default)]
struct Builder {
    step: StepId,
    /// The level that the step leaves standing.
    outcome: u8,
    /// The next last. A builder with none is idle.
    wants: Vec<Want>,
    /// The cells that it has reserved, and how each was before.
    reserved: Vec<(Spot, Reservation)>,
}

impl Builder {
    /// Whether its next want is free and, if that is its last, would end as the step was designed to.
    fn is_on_course(&self, board: &PaddedBoard) -> bool {
        self.wants.last().is_some_and(|want| {
            board.level(want.spot) == EMPTY
                && (self.wants.len() > 1 || board.outcome(want.spot, want.level) == self.outcome)
        })
    }
}

pub(super) struct Dispatcher {
    builders: Vec<Builder>,
    reservations: Vec<Reservation>,
    supplied: Levels,
    pub designer: Designer,
}

impl Dispatcher {
    pub fn new(board: &PaddedBoard, supplied: Levels, random: Random) -> Self {
        let reservations = vec![Reservation::default(); board.levels().len()];
        Self { builders: Vec::new(), reservations, supplied, designer: Designer::new(random) }
    }

    /// Whether building `levels` in turn on `spot` would keep out of every builder's way.
    #[inline]
    pub fn leaves_alone(&self, board: &PaddedBoard, spot: Spot, levels: Levels) -> bool {
        self.reservations[spot].holder == 0
            && board.sides(spot).into_iter().all(|side| !self.reservations[side].levels.meets(levels))
    }

    pub fn can_start(&self, board: &PaddedBoard, ready: &Ready) -> bool {
        self.leaves_alone(board, ready.step.spot as Spot, Levels::span(ready.step.level, ready.outcome))
    }

    /// Chooses the cell for a tile, which the caller must then build.
    pub fn assign(&mut self, board: &mut PaddedBoard, schedule: &mut Schedule, tile: u8) -> Option<Spot> {
        if let Some(ready) = self.neediest_step(board, schedule, tile) {
            schedule.start(&ready);
            schedule.finish(ready.id);
            debug_assert_eq!(board.outcome(ready.step.spot as Spot, tile), ready.outcome);
            return Some(ready.step.spot as Spot);
        }
        let builder =
            self.neediest_builder(board, tile).or_else(|| self.break_down(board, schedule, tile))?;
        debug_assert!(self.builders[builder].is_on_course(board));
        Some(self.fill(builder, schedule))
    }

    /// Lets a builder finish a merge with one of the `stars` for its level, which the caller must then play. Returns its cell and level.
    pub fn assign_star(
        &mut self,
        board: &PaddedBoard,
        schedule: &mut Schedule,
        stars: &[u32; 10],
    ) -> Option<(Spot, u8)> {
        let suits =
            |want: &Want| stars[usize::from(want.level)] > 0 && board.merging(want.spot) >> want.level == 1;
        let index = self.builders.iter().position(|builder| builder.wants.last().is_some_and(suits))?;
        let level = self.builders[index].wants.last()?.level;
        Some((self.fill(index, schedule), level))
    }

    /// Of the most urgent steps that want `tile`, the one least able to use lower tiles.
    fn neediest_step(&self, board: &PaddedBoard, schedule: &Schedule, tile: u8) -> Option<Ready> {
        let mut open = schedule.ready(tile).iter().rev().filter(|ready| self.can_start(board, ready));
        let first = open.next()?;
        let Some(lower) = self.supplied.highest_up_to(tile - 1) else { return Some(*first) };
        let rivals =
            open.take(params::CHOICES.get()).take_while(|ready| ready.urgency.rank == first.urgency.rank);
        let room =
            |ready: &&Ready| room(board, ready.step.spot as Spot).min(usize::from(tile - lower).max(2));
        std::iter::once(first).chain(rivals).min_by_key(room).copied()
    }

    fn neediest_builder(&self, board: &PaddedBoard, tile: u8) -> Option<usize> {
        let wants = self
            .builders
            .iter()
            .enumerate()
            .filter_map(|(index, builder)| Some((index, builder.wants.last()?)));
        wants
            .filter(|(_, want)| want.level == tile)
            .min_by_key(|(_, want)| room(board, want.spot))
            .map(|(index, _)| index)
    }

    /// Breaks the lowest want or step that allows it down to `tile`, and returns its builder.
    fn break_down(&mut self, board: &mut PaddedBoard, schedule: &mut Schedule, tile: u8) -> Option<usize> {
        if !self.supplied.contains(tile) {
            return None;
        }
        for level in self.supplied.iter().filter(|&level| level > tile) {
            for index in 0..self.builders.len() {
                let wants_level = self.builders[index].wants.last().is_some_and(|want| want.level == level);
                if wants_level && self.deepen(board, index, tile) {
                    return Some(index);
                }
            }
            if let Some(index) = self.hire(board, schedule, level, tile) {
                return Some(index);
            }
        }
        None
    }

    /// Sets an idle builder to a step of `level` that can be broken down to `tile`.
    fn hire(
        &mut self,
        board: &mut PaddedBoard,
        schedule: &mut Schedule,
        level: u8,
        tile: u8,
    ) -> Option<usize> {
        if schedule.ready(level).is_empty() {
            return None;
        }
        let index = self.idle_builder()?;
        let ready = *schedule.ready(level).iter().rev().take(8 * params::CHOICES.get()).find(|ready| {
            let spot = ready.step.spot as Spot;
            if room(board, spot) == 0 || !self.can_start(board, ready) {
                return false;
            }
            self.builders[index].wants.push(Want { spot, level, reservations_kept: 0 });
            // Builders only build below the highest supplied level, and steps at that level do not clash.
            let levels = Levels::span(level, ready.outcome.min(self.supplied.highest() - 1));
            self.reserve(index, spot, levels);
            let broken = self.deepen(board, index, tile);
            if !broken {
                self.builders[index].wants.clear();
                self.release(index, 0);
            }
            broken
        })?;
        (self.builders[index].step, self.builders[index].outcome) = (ready.id, ready.outcome);
        schedule.start(&ready);
        Some(index)
    }

    fn idle_builder(&mut self) -> Option<usize> {
        self.builders.iter().position(|builder| builder.wants.is_empty()).or_else(|| {
            (self.builders.len() < MOST_BUILDERS).then(|| {
                self.builders.push(Builder::default());
                self.builders.len() - 1
            })
        })
    }

    /// Breaks a builder's next want into lower ones until the next is `tile`, or else changes nothing.
    fn deepen(&mut self, board: &mut PaddedBoard, index: usize, tile: u8) -> bool {
        let Builder { wants, reserved, .. } = &self.builders[index];
        let (depth, reservations_before) = (wants.len() - 1, reserved.len());
        let want = wants[depth];
        if want.level == tile {
            return true;
        }
        let lower = self.supplied.highest_up_to(want.level - 1).expect("the tile's level is supplied");
        let constraints = Constraints {
            supplied: Levels::span(lower, lower),
            breadth: 1,
            patience: 4,
            fuel: 400,
            ..Constraints::default()
        };
        let holder = Holder { reservations: &self.reservations, holder: index as u8 + 1 };
        if !self.designer.design(board, &holder, &constraints, None, want.spot, want.level) {
            return false;
        }
        for step in 0..self.designer.steps.len() {
            self.reserve(index, self.designer.steps[step].spot as Spot, Levels::span(lower, want.level - 1));
        }
        let Builder { wants, reserved, .. } = &mut self.builders[index];
        wants[depth].level = lower;
        let earlier = self.designer.steps.iter().rev().skip(1);
        wants.extend(earlier.map(|step| Want {
            spot: step.spot as Spot,
            level: lower,
            reservations_kept: reserved.len(),
        }));
        let broken = self.deepen(board, index, tile);
        if !broken {
            let wants = &mut self.builders[index].wants;
            wants.truncate(depth);
            wants.push(want);
            self.release(index, reservations_before);
        }
        broken
    }

    /// Strikes off a builder's next want, and returns its cell.
    fn fill(&mut self, index: usize, schedule: &mut Schedule) -> Spot {
        let builder = &mut self.builders[index];
        let want = builder.wants.pop().expect("the builder is at work");
        if builder.wants.is_empty() {
            schedule.finish(builder.step);
        }
        self.release(index, want.reservations_kept);
        want.spot
    }

    fn reserve(&mut self, index: usize, spot: Spot, levels: Levels) {
        let before = self.reservations[spot];
        self.builders[index].reserved.push((spot, before));
        self.reservations[spot] =
            Reservation { holder: index as u8 + 1, levels: before.levels.union(levels) };
    }

    fn release(&mut self, index: usize, keep: usize) {
        for (spot, before) in self.builders[index].reserved.drain(keep..).rev() {
            self.reservations[spot] = before;
        }
    }
}

#[inline]
fn room(board: &PaddedBoard, spot: Spot) -> usize {
    board.sides(spot).into_iter().filter(|&side| board.level(side) == EMPTY).count()
}
