//! The cheapest path of one robot through the window, by a sweep backwards in time.
//!
//! A path pays the guidance for its moves, a price for each conflict, and at the horizon its cost to go. The sweep
//! covers a frame around the robot's present path, one vector to a row. Where the goal is within reach, a second
//! sweep values the steps after it. The next goal is not known, so these only keep clear of other robots.

use std::ops::Range;

use gridwright_base::{Cell, Random, Vectors};

use super::guidance::{BLOCKED, Guidance, Layout, STEP};
use super::params::router::*;
use super::tables::Table;
use super::window::{Band, MAX_HORIZON, PRESENT, Path};
use crate::lifelong::{Action, Heading, Moves, Pose};

/// The size of a frame.
pub(super) const COLUMNS: usize = 16;
const ROWS: usize = 30;

/// So many units of history add one to the price of a cell,
pub(super) const HISTORY_UNITS: u16 = 16;

/// and this to the price of each conflict on it.
const HISTORY_PER_CONFLICT: u16 = 3;

/// A weight of 1, and the most that a robot may have.
pub(super) const WEIGHT_UNITS: u16 = 16;
pub(super) const MOST_WEIGHT: u16 = 4 * WEIGHT_UNITS;

/// A cost to go is counted from the robot's present one less this, and is capped at three times this.
const REACH: u16 = 4096;

/// A conflict's price before history is at most this, so that three conflicts fit in a cost.
pub(super) const DEAREST_CONFLICT: u16 = u16::MAX / 8;

const ROWS_PER_NODE: u64 = 10;

type Row = [u16; COLUMNS];

/// A frame's rows, with one of [`BLOCKED`] above and below.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Plane([Row; ROWS + 2]);

impl Plane {
    const BLOCKED: Self = Self([[BLOCKED; COLUMNS]; ROWS + 2]);

    /// The values one move to `side` of the cells of `row`. Those past the frame's edge are meaningless.
    #[inline(always)]
    fn beside(&self, row: usize, side: usize) -> Row {
        let start = (row * COLUMNS).wrapping_add([1, COLUMNS, usize::MAX, COLUMNS.wrapping_neg()][side]);
        row_from(&self.0.as_flattened()[start..])
    }
}

#[inline(always)]
fn row_from(values: &[u16]) -> Row {
    *values.first_chunk().expect("the frame lies within the layout")
}

#[inline(always)]
fn each(a: Row, b: Row, operation: impl Fn(u16, u16) -> u16) -> Row {
    let mut result = a;
    for lane in 0..COLUMNS {
        result[lane] = operation(a[lane], b[lane]);
    }
    result
}

#[inline(always)]
fn add(a: Row, b: Row) -> Row {
    each(a, b, u16::saturating_add)
}

#[inline(always)]
fn min(a: Row, b: Row) -> Row {
    each(a, b, u16::min)
}

/// The cells that a new path may use.
#[derive(Clone)]
pub(super) struct Frame {
    pub rows: Range<usize>,
    left: usize,
}

impl Frame {
    pub fn around(path: &[Pose], layout: Layout) -> Self {
        let (mut least, mut most) = (path[0].cell, path[0].cell);
        for Pose { cell, .. } in path {
            least = Cell::new(least.row.min(cell.row), least.column.min(cell.column));
            most = Cell::new(most.row.max(cell.row), most.column.max(cell.column));
        }
        let top = usize::from(least.row).saturating_sub(MARGIN.get());
        let bottom = (usize::from(most.row) + MARGIN.get() + 1).min(layout.rows).min(top + ROWS);
        let (middle, own) =
            (usize::from(least.column + most.column) / 2 + 1, usize::from(path[0].cell.column));
        let left = middle
            .saturating_sub(COLUMNS / 2)
            .clamp((own + 2).saturating_sub(COLUMNS), own.saturating_sub(1));
        Self { rows: top..bottom, left: left.min(layout.stride - COLUMNS) }
    }

    /// The row of a [`Plane`] and the lane that hold `cell`.
    #[inline(always)]
    fn place(&self, cell: Cell) -> (usize, usize) {
        (usize::from(cell.row) + 1 - self.rows.start, usize::from(cell.column) - self.left)
    }

    fn contains(&self, cell: Cell) -> bool {
        self.rows.contains(&cell.row.into()) && (self.left..self.left + COLUMNS).contains(&cell.column.into())
    }

    /// Its rows within `radius` of `cell`.
    #[inline(always)]
    fn rows_near(&self, cell: Cell, radius: usize) -> Range<usize> {
        let row = usize::from(cell.row);
        row.saturating_sub(radius).max(self.rows.start)..(row + radius + 1).min(self.rows.end)
    }
}

/// The price of each conflict on a cell, where it is `base` without a history.
#[inline(always)]
fn conflict_price(base: u16, history: u16) -> u16 {
    base.wrapping_add(history / HISTORY_UNITS * HISTORY_PER_CONFLICT)
}

#[inline(always)]
fn presence_price(base: u16, count: u16, history: u16) -> u16 {
    (count & PRESENT).min(3).wrapping_mul(conflict_price(base, history)).wrapping_add(history / HISTORY_UNITS)
}

pub(super) struct Request<'a> {
    pub guidance: &'a Guidance,
    pub frame: Frame,
    /// The price of a conflict at each time, before history.
    pub prices: &'a [u16; MAX_HORIZON + 1],
    /// What the robot's own costs are multiplied by, in [`WEIGHT_UNITS`].
    pub weight: u16,
    /// The goal and its table.
    pub goal: Option<(Cell, &'a Table)>,
    pub is_held: bool,
}

/// `cost` times `weight`, in two parts so that it does not overflow.
#[inline(always)]
fn weighted(cost: u16, weight: u16) -> u16 {
    let (whole, part) = (cost / WEIGHT_UNITS, cost % WEIGHT_UNITS);
    whole.wrapping_mul(weight).wrapping_add(part.wrapping_mul(weight) / WEIGHT_UNITS)
}

/// For each time and heading, the least cost of the rest of a path from each cell.
type Values = [[Plane; 4]; MAX_HORIZON + 1];

pub(super) struct Router {
    /// The guidance within the frame: for leaving to each side, and for standing before the goal and after it.
    costs: Box<[Plane; 6]>,
    /// Before the goal is reached, and after.
    values: Box<[Values; 2]>,
    random: Random,
    rows_swept: u64,
}

const STAND: usize = 4;
const BEFORE: usize = 0;
const AFTER: usize = 1;

impl Router {
    pub fn new(random: Random) -> Self {
        let values = vec![[[Plane::BLOCKED; 4]; MAX_HORIZON + 1]; 2].try_into().ok().expect("there are two");
        Self { costs: Box::new([Plane::BLOCKED; 6]), values, random, rows_swept: 0 }
    }

    /// Replaces `path`, which is not entered in `band`, by the cheapest. Returns the nodes that this took.
    pub fn route(&mut self, band: &Band, request: &Request, path: &mut Path) -> u64 {
        self.rows_swept = 0;
        Vectors::detect().run(
            #[inline(always)]
            || match request.guidance.moves {
                Moves::Turning => self.route_with::<4>(band, request, path),
                Moves::Plain => self.route_with::<1>(band, request, path),
            },
        );
        self.rows_swept * (request.guidance.headings() as u64 + 5) / (6 * ROWS_PER_NODE)
            + band.horizon as u64 / 2
    }

    #[inline(always)]
    fn route_with<const HEADINGS: usize>(&mut self, band: &Band, request: &Request, path: &mut Path) {
        let (frame, horizon, start) = (&request.frame, band.horizon, path[0]);
        self.load_costs(request);
        let goal = request.goal.filter(|&(goal, _)| frame.contains(goal));
        for time in (1..=horizon).rev() {
            self.sweep::<HEADINGS>(BEFORE, band, request, frame.rows_near(start.cell, time), time);
            if let (Some((_, table)), true) = (request.goal, time == horizon) {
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
        self.trace::<HEADINGS>(band, request, path, goal.map(|(goal, _)| goal));
    }

    /// Copies the guidance of the frame, and forbids the moves that leave it.
    #[inline(always)]
    fn load_costs(&mut self, request: &Request) {
        let (Request { guidance, frame, goal, .. }, weight, costs) =
            (request, request.weight, &mut *self.costs);
        let weighted = |cost: u16, edge: u16| {
            (cost.wrapping_mul(weight) / WEIGHT_UNITS) | edge | ((cost as i16 >> 15) as u16)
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
            costs[STAND + BEFORE].0[place] = if goal.is_some() || request.is_held {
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
        let to_go = |value: u16, cost: u16| {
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
        let (frame, base, costs) = (&request.frame, request.prices[time], &*self.costs);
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
    ) {
        let (mut pose, mut leg, lot) = (path[0], BEFORE, self.random.bits() as usize);
        for time in 0..band.horizon {
            let (row, lane) = request.frame.place(pose.cell);
            let [count, history] = band.record(time, pose.cell);
            let conflict = conflict_price(request.prices[time], history);
            let later = &self.values[leg][time + 1];
            let moved = |side: usize| {
                let opposed = if count & band.opposing(Heading::ALL[side]) == 0 { 0 } else { conflict };
                let index = (row * COLUMNS + lane)
                    .wrapping_add([1, COLUMNS, usize::MAX, COLUMNS.wrapping_neg()][side]);
                let onward = later[side % HEADINGS].0.as_flattened()[index];
                u32::from(self.costs[side].0[row][lane].saturating_add(opposed).saturating_add(onward))
            };
            let stood = |heading: usize| {
                u32::from(
                    self.costs[STAND + leg].0[row][lane]
                        .saturating_add(later[heading % HEADINGS].0[row][lane]),
                )
            };
            // A forbidden move is never cheaper than waiting, whose key is even.
            let (heading, lot) = (pose.heading as usize, lot >> (2 * time) & 3);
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
