//! Each agent's distances to its goal, for the cells that a route of a limited detour can touch.
//!
//! They come from an A* search over whole tiles, from the goal to the start, which goes on until its estimate passes
//! the shortest route by the detour. On a large map that is a small part of the cells. A cell that is further out of
//! the way may get too long a distance, or none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridwright_base::Vectors;
use gridwright_base::simd::{Kernel, LANES, Lanes, Simd};

use super::band::Band;
use super::space::{MAX_HORIZON, Space, Vertex, locate};

/// The distance of a wall, and of a cell that is too far out of the way.
pub(crate) const UNKNOWN: u16 = u16::MAX;

/// A new table covers twice the detour that is asked for, or twice this.
const LEAST_DETOUR: usize = 6;

/// A detour that covers every route.
const ANY_DETOUR: usize = UNKNOWN as usize;

/// Whole tables are kept for searches within a band, if all of them take no more than so many tiles.
const MAX_WHOLE_TILES: usize = 1 << 20;

#[derive(Clone, Default)]
struct Table {
    tiles: Vec<u32>,
    lanes: Vec<Lanes>,
    /// It covers every route that is at most this much longer than the shortest.
    detour: usize,
}

/// A cache of tables, of which one is selected.
#[derive(Clone)]
pub(crate) struct Distances<'a> {
    space: &'a Space,
    vectors: Vectors,
    /// The estimate with which each tile waits in the search's queue, if it does.
    queued: Vec<u32>,
    tables: Vec<Table>,
    selected: usize,
    /// Where the selected table holds each tile, or 0, where it holds nothing but [`UNKNOWN`].
    slots: Vec<u32>,
    spare_tiles: i64,
    has_room_for_whole_tables: bool,
    is_partial: bool,
    /// Each agent's distance from its start, or [`UNKNOWN`] if that is too long, once it has been selected.
    shortest: Vec<usize>,
}

impl<'a> Distances<'a> {
    /// Every agent must be able to reach its goal. Tables beyond `memory` bytes are measured anew each time.
    pub fn new(space: &'a Space, vectors: Vectors, memory: u64) -> Self {
        let room = memory / size_of::<Lanes>() as u64;
        Self {
            space,
            vectors,
            queued: vec![u32::MAX; space.tile_count()],
            tables: vec![Table::default(); space.agent_count()],
            selected: 0,
            slots: vec![0; space.tile_count()],
            spare_tiles: room as i64,
            is_partial: false,
            has_room_for_whole_tables: space.agent_count() * space.tile_count()
                <= MAX_WHOLE_TILES.min(room as usize),
            shortest: vec![0; space.agent_count()],
        }
    }

    /// Selects a table for `agent` that covers at least `detour`. Returns its work.
    pub fn select(&mut self, agent: usize, detour: usize) -> u64 {
        let covers = |table: &Table| !table.lanes.is_empty() && table.detour >= detour;
        if agent == self.selected && covers(&self.tables[agent]) {
            return 0;
        }
        self.deselect();
        self.selected = agent;
        if !covers(&self.tables[agent]) {
            return self.measure(2 * detour.max(LEAST_DETOUR), None);
        }
        let tiles = &self.tables[agent].tiles;
        tiles.iter().zip(1..).for_each(|(&tile, slot)| self.slots[tile as usize] = slot);
        tiles.len() as u64 / 32
    }

    /// Selects a table that covers `band`, until [`Self::leave_band`]. It may know no way that leaves the band. For an
    /// agent that `is_frequent`, a whole table that is kept costs less in the end.
    pub(super) fn enter_band(&mut self, agent: usize, band: &Band, is_frequent: bool) -> u64 {
        self.is_partial = !(is_frequent && self.has_room_for_whole_tables);
        if !self.is_partial {
            return self.select(agent, ANY_DETOUR);
        }
        self.deselect();
        self.selected = agent;
        self.measure(ANY_DETOUR, Some(band))
    }

    pub(super) fn leave_band(&mut self) {
        if self.is_partial {
            self.deselect();
            self.forget(self.selected);
        }
    }

    fn measure(&mut self, detour: usize, band: Option<&Band>) -> u64 {
        self.forget(self.selected);
        self.vectors.dispatch(Measure { distances: self, detour, band })
    }

    fn deselect(&mut self) {
        self.tables[self.selected].tiles.iter().for_each(|&tile| self.slots[tile as usize] = 0);
        if self.spare_tiles < 0 {
            self.forget(self.selected);
        }
    }

    fn forget(&mut self, agent: usize) {
        self.spare_tiles += std::mem::take(&mut self.tables[agent]).tiles.len() as i64;
    }

    pub fn shortest(&self, agent: usize) -> usize {
        self.shortest[agent]
    }

    #[inline(always)]
    pub fn table(&self) -> GoalDistances<'_> {
        GoalDistances { slots: &self.slots, lanes: &self.tables[self.selected].lanes }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct GoalDistances<'a> {
    slots: &'a [u32],
    lanes: &'a [Lanes],
}

impl<'a> GoalDistances<'a> {
    #[inline(always)]
    pub fn of_tile(self, tile: usize) -> &'a Lanes {
        &self.lanes[self.slots[tile] as usize]
    }

    /// A number below [`Self::span`] for each vertex that has a distance.
    #[inline(always)]
    pub fn index(self, vertex: Vertex) -> usize {
        let (tile, lane) = locate(vertex);
        self.slots[tile] as usize * LANES + lane
    }

    #[inline(always)]
    pub fn span(self) -> usize {
        self.lanes.len() * LANES
    }

    #[inline(always)]
    pub fn of(self, vertex: Vertex) -> usize {
        let (tile, lane) = locate(vertex);
        usize::from(self.of_tile(tile).0[lane])
    }
}

struct Measure<'d, 'a> {
    distances: &'d mut Distances<'a>,
    detour: usize,
    /// Tiles outside it count as walls.
    band: Option<&'d Band>,
}

impl Kernel for Measure<'_, '_> {
    /// The work done.
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> u64 {
        let Distances { space, selected: agent, slots, queued, .. } = self.distances;
        let (start, goal) = (space.starts[*agent], locate(space.goals[*agent]));
        let mut table = Table { tiles: Vec::new(), lanes: vec![Lanes::BLOCKED], detour: usize::MAX };
        let (mut queue, mut visits) = (BinaryHeap::from([(Reverse(0), goal.0 as u32)]), 0);
        queued[goal.0] = 0;
        while let Some((Reverse(estimate), tile)) = queue.pop() {
            let tile = tile as usize;
            if std::mem::replace(&mut queued[tile], u32::MAX) == u32::MAX {
                continue;
            }
            if estimate as usize > (GoalDistances { slots, lanes: &table.lanes }).of(start) + self.detour {
                table.detour = self.detour;
                continue;
            }
            if slots[tile] == 0 {
                slots[tile] = table.lanes.len() as u32;
                table.tiles.push(tile as u32);
                table.lanes.push(Lanes::BLOCKED);
            }
            let (slot, sides) = (slots[tile] as usize, space.sides[tile]);
            let before = simd.load(&table.lanes[slot]);
            if tile == goal.0 {
                table.lanes[slot].0[goal.1] = 0;
            }
            let side = |direction: usize| &table.lanes[slots[sides[direction] as usize] as usize];
            let around = [simd.load(side(0)), simd.load(side(1)), simd.load(side(2)), simd.load(side(3))];
            let after =
                settle(simd, simd.load(&table.lanes[slot]), around, simd.load(&space.entry_costs[tile]));
            table.lanes[slot] = simd.store(after);
            let (news, lanes) = simd.keep_below(after, after, before);
            let nearest = simd.store(news).0.into_iter().fold(UNKNOWN, u16::min);
            for (side, exits) in sides.into_iter().zip(space.exits[tile]) {
                if lanes & exits != 0
                    && self.band.is_none_or(|band| band.holds(side as usize, 0, MAX_HORIZON))
                {
                    let estimate = u32::from(nearest) + 1 + space.gap(side as usize, start) as u32;
                    if estimate < queued[side as usize] {
                        queued[side as usize] = estimate;
                        queue.push((Reverse(estimate), side));
                    }
                }
            }
            visits += 1;
        }
        table.lanes.shrink_to_fit();
        let distances = self.distances;
        distances.spare_tiles -= table.tiles.len() as i64;
        distances.tables[distances.selected] = table;
        distances.shortest[distances.selected] = distances.table().of(start);
        2 * visits
    }
}

/// The distances of a tile, given those that it has and those of the tiles `around` it.
#[inline(always)]
fn settle<S: Simd>(simd: S, mut own: S::Vector, around: [S::Vector; 4], entry_costs: S::Vector) -> S::Vector {
    loop {
        let [up, left, right, down] = simd.beside(own, around);
        let entered = simd.add(simd.min(simd.min(up, down), simd.min(left, right)), entry_costs);
        if simd.keep_below(entered, entered, own).1 == 0 {
            return own;
        }
        own = simd.min(own, entered);
    }
}
