//! The cheapest path of one agent through space and time.
//!
//! A path pays for each step by which it arrives later than it would alone, for each move that it makes, and for
//! staying on its goal ever after. Costs are swept forward a step at a time, a tile of cells to a vector. A cell
//! is dropped once its cost, with the delay that it has made certain, reaches the limit; a tile without a cell
//! left takes no part. So the sweep visits what A* would, with no queue, and is exact below the limit.
//! A search that need not be exact can drop more, by what the rest of the way is expected to cost.
//!
//! A negotiation for the makespan puts no price on delay, so little is dropped, and it keeps to a band near the old
//! path. Such a sweep waits mostly for memory, so its cost model fetches what the next step will need.

mod advance;
mod log;

use gridwright_base::simd::{Lanes, Simd};
use gridwright_base::{Random, Vectors};

use self::advance::Advance;
use self::log::Log;
use super::band::Band;
use super::distances::Distances;
use super::space::{MAX_HORIZON, Path, Space, Vertex, WALL};
use crate::graph::{Direction, STAY};

pub(crate) const OUT_OF_REACH: u16 = u16::MAX;

/// The most tiles times steps of one sweep, which cannot be interrupted: about 10 ms and 40 MiB.
const MAX_VOLUME: usize = 1 << 19;

/// A cost as the sweep holds it.
#[inline]
pub(crate) fn saturated(cost: u32) -> u16 {
    cost.min(OUT_OF_REACH.into()) as u16
}

/// Where a cost model keeps a tile's costs for a period: a block of each of up to two timetables.
pub(crate) type Blocks = [u32; 2];

/// What moves cost.
pub(crate) trait CostModel {
    /// After so many steps, 4 or 8, the tiles without a live cell are dropped.
    const PERIOD: usize = 4;

    /// What every move that is no wait costs at least.
    const LEAST_MOVE: u16 = 0;

    /// A key to the costs of `tile` for the period that `time` is in. The first rows are fetched into the cache.
    fn blocks<S: Simd>(&self, simd: S, time: usize, tile: usize) -> Blocks;

    /// Called for each tile before its step to `time`, by a model whose sweeps outgrow the cache.
    #[inline(always)]
    fn prefetch<S: Simd>(&self, _: S, _time: usize, _: Blocks, _next_costs: &Lanes) {}

    /// A function that gives the least cost of standing on each cell of a tile at `time`. It takes the tile, its
    /// blocks, and the costs a step earlier of the cell in each direction from each cell, and of the cell itself.
    fn relaxation<S: Simd>(
        &self,
        simd: S,
        time: usize,
    ) -> impl Fn(usize, Blocks, [S::Vector; 5]) -> S::Vector;

    /// What it costs to reach `to` at `time` from the cell in the direction `from`, or by staying.
    #[inline(always)]
    fn cost(&self, time: usize, to: Vertex, from: Direction) -> u16 {
        self.costs(time, to)[from]
    }

    /// The same for every direction at once.
    fn costs(&self, time: usize, to: Vertex) -> [u16; 5];

    /// A time, not before `time`, after which staying on `goal` is free.
    fn last_costly_stay(&self, goal: Vertex, time: usize) -> usize;
}

#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub agent: usize,
    /// What a step of delay costs.
    pub step: u16,
    /// Only paths that cost less are sought.
    pub limit: u16,
    pub most_delay: usize,
    /// Routes that are longer than the shortest by more than this may be missed.
    pub detour: usize,
    /// In [`Router::near`], how many steps sooner or later than the old path a new one may be anywhere.
    pub window: usize,
    /// A new path is expected to pay, at each step ahead, what the one that was last priced does, but at most this.
    /// That drops many cells, and now and then the cheapest path.
    pub expected_toll: u16,
}

impl Query {
    /// One that looks at every route and delay.
    pub fn exact(agent: usize, step: u16, limit: u16) -> Self {
        Self {
            agent,
            step,
            limit,
            most_delay: usize::MAX,
            detour: usize::MAX,
            window: MAX_HORIZON,
            expected_toll: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    /// The cheapest path, which [`Router::trace`] gives.
    Path {
        cost: u16,
    },
    Nothing,
    /// The sweep outgrew its memory.
    TooLarge,
}

#[derive(Clone)]
pub(crate) struct Router<'a> {
    space: &'a Space,
    vectors: Vectors,
    pub(super) max_volume: usize,
    pub distances: Distances<'a>,
    band: Band,
    log: Log,
    /// What staying on the goal costs after arriving with each delay. Later arrivals pay nothing.
    stays: Vec<u32>,
    /// What each step cost on the path that was last priced.
    tolls: Vec<u16>,
    /// The agent, time and job at which the cheapest path ends.
    end: (usize, usize, usize),
    /// What that path has paid when it arrives.
    end_cost: u16,
    work: u64,
}

impl<'a> Router<'a> {
    /// It keeps to `memory` bytes: half for distances, and half for a sweep whose vectors may be doubling.
    pub fn new(space: &'a Space, vectors: Vectors, memory: u64) -> Self {
        Self {
            space,
            vectors,
            max_volume: (memory / 6 / size_of::<Lanes>() as u64).min(MAX_VOLUME as u64) as usize,
            distances: Distances::new(space, vectors, memory / 2),
            band: Band::new(space),
            log: Log::new(space),
            stays: Vec::new(),
            tolls: Vec::new(),
            end: (0, 0, 0),
            end_cost: 0,
            work: 0,
        }
    }

    /// The nodes spent since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    /// Makes [`Self::distances`] those of `agent`.
    pub fn select(&mut self, agent: usize, detour: usize) {
        self.work += self.distances.select(agent, detour);
    }

    /// The length of the agent's shortest path.
    pub fn distance(&mut self, agent: usize) -> usize {
        self.select(agent, 0);
        self.distances.shortest(agent)
    }

    /// Keeps the searches of `work` to the tiles within `radius` cells of `path`. Distances and delays may then be
    /// those within that band, unless the agent `is_frequent` enough to have its whole table kept.
    pub fn near<T>(
        &mut self,
        agent: usize,
        path: &[Vertex],
        radius: u16,
        is_frequent: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.band.surround(self.space, path, radius);
        self.work += path.len() as u64 / 4 + self.distances.enter_band(agent, &self.band, is_frequent);
        let result = work(self);
        self.distances.leave_band();
        self.band.clear();
        result
    }

    /// One of the agent's shortest paths.
    pub fn shortest_path(&mut self, agent: usize, random: &mut Random) -> Path {
        self.select(agent, 0);
        let (distances, mut vertex) = (self.distances.table(), self.space.starts[agent]);
        let mut path = vec![vertex];
        for left in (0..self.distances.shortest(agent)).rev() {
            let (sides, turn) = (self.space.neighbours(vertex), random.below(4));
            let mut turned = (0..4).map(|direction| sides[(direction + turn) % 4]);
            vertex = turned.find(|&side| distances.of(side) == left).expect("some neighbour is nearer");
            path.push(vertex);
        }
        self.work += path.len() as u64 / 2;
        path
    }

    /// Replaces `path` by the cheapest one, if `query` finds any. Says whether it did.
    pub fn route(
        &mut self,
        model: &impl CostModel,
        query: Query,
        path: &mut Path,
        random: &mut Random,
    ) -> bool {
        let is_found = matches!(self.search(model, query), Found::Path { .. });
        if is_found {
            self.trace(model, path, random);
        }
        is_found
    }

    /// Prepares for the searches of `agent` on `model`, which must not change before them.
    pub fn price_goal(&mut self, model: &impl CostModel, agent: usize) {
        self.select(agent, 0);
        let (shortest, stays) = (self.distances.shortest(agent), &mut self.stays);
        let goal = self.space.goals[agent];
        let times = shortest + 1..=model.last_costly_stay(goal, shortest);
        stays.clear();
        stays.extend(times.map(|time| u32::from(model.cost(time, goal, STAY))));
        for delay in (1..stays.len()).rev() {
            stays[delay - 1] += stays[delay];
        }
        self.work += 2 + stays.len() as u64 / 8;
    }

    /// What arriving with `delay` and staying costs.
    fn arrival_cost(&self, delay: usize, step: u16) -> u32 {
        (delay as u32 * u32::from(step)).saturating_add(self.stays.get(delay).copied().unwrap_or(0))
    }

    /// The cost of `path`, after [`Self::price_goal`].
    pub fn path_cost(&mut self, model: &impl CostModel, agent: usize, step: u16, path: &[Vertex]) -> u32 {
        let cost =
            |(time, ends): (usize, &[Vertex])| model.cost(time, ends[1], Space::direction(ends[1], ends[0]));
        self.work += path.len() as u64 / 4;
        self.tolls.clear();
        self.tolls.extend((1..path.len()).zip(path.windows(2)).map(cost));
        let paid = self.tolls.iter().copied().map(u32::from).sum::<u32>();
        paid.saturating_add(self.arrival_cost(path.len() - 1 - self.distances.shortest(agent), step))
    }

    fn least_arrival_cost(&self, step: u16) -> u32 {
        (0..=self.stays.len()).map(|delay| self.arrival_cost(delay, step)).min().unwrap_or(0)
    }

    /// Seeks the cheapest path, after [`Self::price_goal`].
    pub fn search(&mut self, model: &impl CostModel, query: Query) -> Found {
        if self.least_arrival_cost(query.step) >= query.limit.into() {
            return Found::Nothing;
        }
        self.select(query.agent, query.detour.min(usize::from((query.limit - 1) / query.step.max(1))));
        let window = query.window.min(self.max_volume / self.band.tile_count().max(1) / 2);
        self.vectors.dispatch(Advance { router: self, model, query: Query { window, ..query } })
    }

    /// The path that the last search found. Of equal ways it takes the first in a random order of the directions. One
    /// order for the whole path gives more varied paths than one for each step.
    pub fn trace<Model: CostModel>(&mut self, model: &Model, path: &mut Path, random: &mut Random) {
        let (agent, arrival, mut job) = self.end;
        let mut vertex = self.space.goals[agent];
        path.clear();
        path.resize(arrival + 1, vertex);
        let (mut cost, mut order) = (self.end_cost, [0, 1, 2, 3, STAY]);
        random.shuffle(&mut order);
        for time in (1..=arrival).rev() {
            let (sides, costs) = (self.space.neighbours(vertex), model.costs(time, vertex));
            let (mut ways, mut fitting) = ([(vertex, job, 0); 5], 0u8);
            for (rank, direction) in order.into_iter().enumerate() {
                let from = if direction == STAY { vertex } else { sides[direction] };
                let (source, earlier) = self.log.before(time, job, direction, from);
                ways[rank] = (from, source, earlier);
                fitting |=
                    u8::from((from != WALL) & (earlier.saturating_add(costs[direction]) == cost)) << rank;
            }
            assert!(fitting != 0, "a cost within reach came from somewhere");
            (vertex, job, cost) = ways[fitting.trailing_zeros() as usize];
            job = self.log.former(time, job, Model::PERIOD);
            path[time - 1] = vertex;
        }
        self.work += arrival as u64;
    }
}
