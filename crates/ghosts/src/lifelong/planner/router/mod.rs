//! The cheapest path of one robot through the window, by a sweep backwards in time.
//!
//! A path pays the guidance for its moves, a price for each conflict, and at the horizon its cost to go. The sweep
//! covers a frame around the robot's present path, one vector to a row. Where the goal is within reach, a second
//! sweep values the steps after it. The next goal is not known, so these only keep clear of other robots.

use std::ops::Range;

use gridwright_base::{Cell, Random, Vectors};

use super::frame::{COLUMNS, Frame, Plane, ROWS, Row, add, each, min, row_from};
use super::guidance::{BLOCKED, Guidance, STEP};
use super::params::priority::DEAREST_YIELDING;
use super::tables::Table;
use super::window::{Band, Path, TIMES, conflict_price, presence_price};
use super::{Role, Traveller};
use crate::lifelong::{Action, Heading, Moves, Pose};

/// A weight of 1, and the most that a robot may have.
const WEIGHT_UNITS: u16 = 16;
const MOST_WEIGHT: u16 = 4 * WEIGHT_UNITS;

/// A cost to go is counted from the robot's present one less this, and is capped at three times this.
const REACH: u16 = 4096;

/// What sweeping a row takes, in sixtieths of a node, is this plus the number of headings.
const ROW_WORK: u64 = 7;

/// Whose path is sought, and where.
pub(super) struct Request<'a> {
    pub traveller: Traveller<'a>,
    /// What the robot's own costs are multiplied by, in [`WEIGHT_UNITS`].
    weight: u16,
    pub frame: Frame,
}

impl<'a> Request<'a> {
    pub fn new(traveller: Traveller<'a>, weight: f32, frame: Frame) -> Self {
        Self {
            traveller,
            weight: ((weight * f32::from(WEIGHT_UNITS) + 0.5) as u16).clamp(1, MOST_WEIGHT),
            frame,
        }
    }
}

/// `cost` times `weight`, in two parts so that it does not overflow.
#[inline(always)]
fn weighted(cost: u16, weight: u16) -> u16 {
    let (whole, part) = (cost / WEIGHT_UNITS, cost % WEIGHT_UNITS);
    whole.wrapping_mul(weight).wrapping_add(part.wrapping_mul(weight) / WEIGHT_UNITS)
}

/// For each time and heading, the least cost of the rest of a path from each cell.
type Values = [[Plane; 4]; TIMES];

pub(super) struct Router {
    /// The guidance within the frame: for leaving to each side, and for standing before the goal and after it.
    costs: Box<[Plane; 6]>,
    /// Before the goal is reached, and after.
    values: Box<[Values; 2]>,
    /// The price of a conflict at each time, before history.
    prices: [u16; TIMES],
    vectors: Vectors,
    rows_swept: u64,
}

const STAND: usize = 4;
const BEFORE: usize = 0;
const AFTER: usize = 1;

impl Default for Router {
    fn default() -> Self {
        let (costs, values) = (Box::new([Plane::BLOCKED; _]), Box::new([[[Plane::BLOCKED; _]; _]; _]));
        Self { costs, values, prices: [0; _], vectors: Vectors::detect(), rows_swept: 0 }
    }
}

impl Router {
    /// Replaces `path`, which is not entered in `band`, by the cheapest. Returns the nodes that this took.
    pub fn route(
        &mut self,
        guidance: &Guidance,
        band: &Band,
        prices: &[u16; TIMES],
        request: &Request,
        path: &mut Path,
        random: &mut Random,
    ) -> u64 {
        (self.rows_swept, self.prices) = (0, *prices);
        let lots = random.bits() as usize;
        self.vectors.run(
            #[inline(always)]
            || {
                self.load_costs(guidance, request);
                match guidance.moves {
                    Moves::Turning => self.route_with::<4>(band, request, path, lots),
                    Moves::Plain => self.route_with::<1>(band, request, path, lots),
                }
            },
        );
        self.rows_swept * (ROW_WORK + guidance.headings() as u64) / 60 + band.horizon as u64
    }

    #[inline(always)]
    fn route_with<const HEADINGS: usize>(
        &mut self,
        band: &Band,
        request: &Request,
        path: &mut Path,
        lots: usize,
    ) {
        let (frame, horizon, start) = (&request.frame, band.horizon, path[0]);
        let goal = request.traveller.aim().filter(|&(goal, _)| frame.contains(goal));
        for time in (1..=horizon).rev() {
            self.sweep::<HEADINGS>(BEFORE, band, request, frame.rows_near(start.cell, time), time);
            if let Some((_, table)) = request.traveller.goal
                && time == horizon
                && request.traveller.role != Role::Held
            {
                self.add_cost_to_go::<HEADINGS>(request, table, start, horizon);
            }
            let Some((goal, table)) = goal else { continue };
            let Some(spare) = time.checked_sub(start.cell.distance(goal) as usize) else { continue };
            self.sweep::<HEADINGS>(AFTER, band, request, frame.rows_near(goal, spare), time);
            // Standing after the goal is paid back, or a robot would put its arrival off for ever.
            let left = weighted(REACH - table.cost(start).min(REACH.into()) as u16, request.weight);
            let refund = (horizon - time) as u16 * weighted(STEP, request.weight);
            let (row, lane) = frame.place(goal);
            for heading in 0..HEADINGS {
                let after = self.values[AFTER][time][heading].0[row][lane];
                self.values[BEFORE][time][heading].0[row][lane] =
                    after.saturating_add(left).saturating_sub(refund);
            }
        }
        self.trace::<HEADINGS>(band, request, path, goal.map(|(goal, _)| goal), lots);
    }

    /// Copies the guidance of the frame, and forbids the moves that leave it.
    #[inline(always)]
    fn load_costs(&mut self, guidance: &Guidance, request: &Request) {
        let (Request { frame, traveller, .. }, weight, costs) = (request, request.weight, &mut *self.costs);
        // Making way must stay cheap even against a lane, or nobody could afford to push.
        let dearest = if traveller.role >= Role::Held { DEAREST_YIELDING.get() * STEP } else { BLOCKED };
        // Only a forbidden move has its highest bit set, and stays forbidden.
        let weighted = |cost: u16, edge: u16| {
            (cost.min(dearest).wrapping_mul(weight) / WEIGHT_UNITS).max(1)
                | edge
                | ((cost as i16 >> 15) as u16)
        };
        const EDGES: [Row; 4] = {
            let mut edges = [[0; COLUMNS]; 4];
            (edges[Heading::East as usize][COLUMNS - 1], edges[Heading::West as usize][0]) =
                (BLOCKED, BLOCKED);
            edges
        };
        for (place, row) in (1..=ROWS).zip(frame.rows.clone()) {
            let index = row * guidance.layout.stride + frame.left;
            for (side, edge) in EDGES.into_iter().enumerate() {
                costs[side].0[place] = each(row_from(&guidance.leave[side][index..]), edge, weighted);
            }
            costs[STAND + AFTER].0[place] = each([STEP; _], [0; _], weighted);
            // A robot without a goal moves only to make way.
            costs[STAND + BEFORE].0[place] = if traveller.role != Role::Idle {
                each(row_from(&guidance.stand[index..]), [0; _], weighted)
            } else {
                [0; _]
            };
        }
        self.costs[Heading::North as usize].0[1] = [BLOCKED; COLUMNS];
        self.costs[Heading::South as usize].0[frame.rows.len()] = [BLOCKED; COLUMNS];
        self.rows_swept += frame.rows.len() as u64;
    }

    /// Adds to the values at the `horizon` the cost to go, counted from that of `start` less [`REACH`].
    #[inline(always)]
    fn add_cost_to_go<const HEADINGS: usize>(
        &mut self,
        request: &Request,
        table: &Table,
        start: Pose,
        horizon: usize,
    ) {
        let (Request { frame, .. }, origin, shift) = (request, table.stored(start), table.shift);
        let (most_gained, most_lost, weight) = (REACH >> shift, (2 * REACH) >> shift, request.weight);
        let is_backing_off = request.traveller.role == Role::BackingOff;
        let to_go = |value: u16, cost: u16| {
            let (origin, cost) = if is_backing_off { (cost, origin) } else { (origin, cost) };
            let gained = origin.saturating_sub(cost).min(most_gained);
            let lost = cost.saturating_sub(origin).min(most_lost);
            value.saturating_add(weighted(REACH.wrapping_add(lost.wrapping_sub(gained) << shift), weight))
        };
        for row in frame.rows_near(start.cell, horizon) {
            for (heading, values) in self.values[BEFORE][horizon][..HEADINGS].iter_mut().enumerate() {
                let values = &mut values.0[row + 1 - frame.rows.start];
                *values = each(*values, row_from(&table.row(row, heading)[frame.left..]), to_go);
            }
            self.rows_swept += 1;
        }
    }

    /// The values at `time`, from those a step later unless it is the horizon.
    #[inline(always)]
    fn sweep<const HEADINGS: usize>(
        &mut self,
        leg: usize,
        band: &Band,
        request: &Request,
        rows: Range<usize>,
        time: usize,
    ) {
        let (frame, base, costs) = (&request.frame, self.prices[time], &*self.costs);
        let opposing = Heading::ALL.map(|heading| band.opposing(heading));
        self.rows_swept += rows.len() as u64;
        let places = (rows.start - frame.rows.start).min(ROWS)..(rows.end - frame.rows.start).min(ROWS);
        let records = places.zip(band.rows_from(time, rows.start, frame.left));
        if time == band.horizon {
            for (place, [counts, histories]) in records {
                let presence = each(counts, histories, |count, history| presence_price(base, count, history));
                self.values[leg][time][..HEADINGS]
                    .iter_mut()
                    .for_each(|values| values.0[place + 1] = presence);
            }
            return;
        }
        let [now, later] = self.values[leg][time..].first_chunk_mut().expect("the horizon is later");
        let stand = &costs[STAND + leg];
        for (place, [counts, histories]) in records {
            let place = place + 1;
            let conflict = each(histories, histories, |history, _| conflict_price(base, history));
            let presence = each(counts, histories, |count, history| presence_price(base, count, history));
            let mut moved = [[0; COLUMNS]; 4];
            for side in 0..4 {
                let opposed = each(
                    counts,
                    conflict,
                    |count, price| if count & opposing[side] == 0 { 0 } else { price },
                );
                moved[side] =
                    add(add(costs[side].0[place], opposed), later[side % HEADINGS].beside(place, side));
            }
            let stand = stand.0[place];
            if HEADINGS == 1 {
                let best = min(min(moved[0], moved[1]), min(moved[2], moved[3]));
                now[0].0[place] = add(presence, min(best, add(stand, later[0].0[place])));
            } else {
                let stayed = [later[0].0[place], later[1].0[place], later[2].0[place], later[3].0[place]];
                let turned = [min(stayed[1], stayed[3]), min(stayed[0], stayed[2])];
                for heading in 0..4 {
                    let stood = add(stand, min(stayed[heading], turned[heading % 2]));
                    now[heading].0[place] = add(presence, min(moved[heading], stood));
                }
            }
        }
    }

    /// Follows the values forwards. Of equal actions it takes one by chance, but never turns for nothing.
    #[inline(always)]
    fn trace<const HEADINGS: usize>(
        &mut self,
        band: &Band,
        request: &Request,
        path: &mut Path,
        goal: Option<Cell>,
        lots: usize,
    ) {
        let (mut pose, mut leg) = (path[0], BEFORE);
        for time in 0..band.horizon {
            let (row, lane) = request.frame.place(pose.cell);
            let [count, history] = band.record(time, pose.cell);
            let conflict = conflict_price(self.prices[time], history);
            let later = &self.values[leg][time + 1];
            let moved = |side: usize| {
                let opposed = if count & band.opposing(Heading::ALL[side]) == 0 { 0 } else { conflict };
                let onward = later[side % HEADINGS].0.as_flattened()[Plane::index_beside(row, side) + lane];
                u32::from(self.costs[side].0[row][lane].saturating_add(opposed).saturating_add(onward))
            };
            let stood = |heading: usize| {
                u32::from(
                    self.costs[STAND + leg].0[row][lane]
                        .saturating_add(later[heading % HEADINGS].0[row][lane]),
                )
            };
            // Each key is a cost with the choice in its low bits.
            let (heading, lot) = (pose.heading as usize, lots >> (2 * time) & 3);
            pose = if HEADINGS == 1 {
                let best = (0..4).map(|side| moved(side) << 3 | (side ^ lot) as u32).min().unwrap_or(0);
                let goes = best >> 3 <= stood(0).min(u32::from(BLOCKED) - 1);
                if goes { pose.after(Action::Go(Heading::ALL[(best as usize & 3) ^ lot])) } else { pose }
            } else {
                let quarters = 1 + (lot & 2);
                let turns = (stood(heading + quarters) << 2 | 2).min(stood(heading + 4 - quarters) << 2 | 3);
                let forward = moved(heading);
                let forward = if forward == u32::from(BLOCKED) { u32::MAX } else { forward << 2 };
                let choice = forward.min(stood(heading) << 2 | 1).min(turns) as usize & 3;
                let cell = if choice == 0 { pose.heading.ahead_of(pose.cell) } else { pose.cell };
                Pose { cell, heading: pose.heading.turned([0, 0, quarters, 4 - quarters][choice]) }
            };
            path[time + 1] = pose;
            if Some(pose.cell) == goal {
                leg = AFTER;
            }
        }
    }
}

#[cfg(test)]
mod tests;
