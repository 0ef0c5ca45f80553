//! The cheapest path of one agent through a region of space and time.
//!
//! In a crowd nearly every place and time is worth a look, so there is no queue and no estimate: the costs
//! of whole tiles are swept forward a step at a time, and the path is then traced back through them.

use std::sync::Mutex;

use gridwright_base::{Budget, Random, Vectors};

use super::kernel::{FlowCosts, Job, PREFETCHED_STEPS, Step, rates};
use super::region::Region;
use super::table::Table;
use crate::graph::tiles::{Lanes, Tiles};
use crate::graph::{Direction, Node, STAY, directions};

pub(super) const OUT_OF_REACH: u16 = u16::MAX;

/// The most tiles times steps of one sweep, which cannot be interrupted: about 10 ms and 64 MiB.
const MAX_VOLUME: usize = 1 << 20;

/// What a path pays for.
#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub table: &'a Table<'a>,
    pub flow_costs: &'a [FlowCosts],
    /// What a conflict costs where there is no history cost.
    pub penalty: u16,
}

#[derive(Clone)]
pub(super) struct Router<'a> {
    tiles: &'a Tiles<'a>,
    vectors: Vectors,
    max_volume: usize,
    pub region: Region,
    /// The costs at the last time and at the next. Tiles that take no part are out of reach in both.
    fronts: [Vec<Lanes>; 2],
    /// The tiles of the present step; those yet to join, with their times; those whose last step is just past.
    jobs: Vec<Job>,
    waiting: Vec<(u32, u32)>,
    retired: Vec<u32>,
    /// The costs of the last sweep, tile by tile, and each tile's [`Job::entry`].
    log: Vec<Lanes>,
    entries: Vec<u32>,
}

impl<'a> Router<'a> {
    pub fn new(tiles: &'a Tiles<'a>, vectors: Vectors, memory: u64) -> Self {
        Self {
            tiles,
            vectors,
            max_volume: MAX_VOLUME.min(memory as usize / 8 / size_of::<Lanes>()),
            region: Region::new(tiles),
            fronts: [(); 2].map(|()| vec![Lanes::BLOCKED; tiles.count()]),
            jobs: Vec::new(),
            waiting: Vec::new(),
            retired: Vec::new(),
            log: Vec::new(),
            entries: vec![0; tiles.count()],
        }
    }

    pub fn for_each_thread(tiles: &'a Tiles<'a>, budget: &Budget) -> Vec<Self> {
        let threads = budget.threads();
        vec![Self::new(tiles, Vectors::detect(), budget.memory() / threads as u64); threads]
    }

    pub fn can_sweep(&self) -> bool {
        self.region.volume() <= self.max_volume
    }

    /// Finds the cost of every place and time of the region, from `source` at time 0 up to `end`. Returns
    /// its work, or `None` if the region is too large.
    pub fn sweep(&mut self, terrain: Terrain, source: Node, end: usize) -> Option<u64> {
        self.can_sweep().then_some(())?;
        let volume = self.lay_out_log();
        let (tile, lane) = self.tiles.locate(source);
        let mut soonest = u32::MAX;
        for time in 0..=end as u32 {
            while let Some((_, tile)) = self.waiting.pop_if(|(first, _)| *first <= time) {
                let (sides, last) = (self.tiles.sides[tile as usize], self.region.span(tile as usize).last);
                self.jobs.push(Job { tile, sides, last, entry: self.entries[tile as usize] });
                soonest = soonest.min(last);
            }
            let [before, after] = &mut self.fronts;
            if time == 0 {
                after[tile].0[lane] = 0;
                for job in &self.jobs {
                    self.log[job.entry.wrapping_add(time) as usize] = after[job.tile as usize];
                }
            } else {
                let Terrain { table, flow_costs, penalty } = terrain;
                let (jobs, signals, log) =
                    (&self.jobs[..], table.signals_at(time as usize), &mut self.log[..]);
                let upcoming = table.signals_at(((time + PREFETCHED_STEPS) as usize).min(end));
                Step { time, jobs, signals, upcoming, flow_costs, penalty, before, after, log }
                    .run(self.vectors);
            }
            self.clear_retired();
            if time == soonest {
                soonest = self.retire(time);
            }
            self.fronts.swap(0, 1);
        }
        self.clear_retired();
        Some((volume / 8 + end + self.region.members().len()) as u64)
    }

    fn lay_out_log(&mut self) -> usize {
        let mut volume = 0;
        for &tile in self.region.members() {
            let span = self.region.span(tile as usize);
            self.entries[tile as usize] = u32::wrapping_sub(volume, span.first);
            volume += span.last - span.first + 1;
            self.waiting.push((span.first, tile));
        }
        self.waiting.sort_unstable_by(|a, b| b.cmp(a));
        if self.log.len() < volume as usize {
            self.log.resize(volume as usize, Lanes::BLOCKED);
        }
        volume as usize
    }

    /// Drops the jobs that end at `time`, and returns when the next one does.
    fn retire(&mut self, time: u32) -> u32 {
        let mut soonest = u32::MAX;
        self.jobs.retain(|job| {
            if job.last == time {
                self.fronts[0][job.tile as usize] = Lanes::BLOCKED;
                self.retired.push(job.tile);
            } else {
                soonest = soonest.min(job.last);
            }
            job.last != time
        });
        soonest
    }

    fn clear_retired(&mut self) {
        for tile in self.retired.drain(..) {
            self.fronts[0][tile as usize] = Lanes::BLOCKED;
        }
    }

    /// The cost that the last sweep found for `node` at `time`.
    #[inline]
    pub fn cost(&self, time: usize, node: Node) -> u16 {
        let (tile, lane) = self.tiles.locate(node);
        match self.region.span(tile).contains(time) {
            true => self.log[self.entries[tile].wrapping_add(time as u32) as usize].0[lane],
            false => OUT_OF_REACH,
        }
    }

    /// Fills `path`, from its last node backwards, with a cheapest way there. That node must be within reach.
    /// Of equal ways it takes the one that waits latest.
    pub fn trace(&self, terrain: Terrain, path: &mut [Node], random: &mut Random) {
        let graph = self.tiles.graph;
        let mut cost = self.cost(path.len() - 1, path[path.len() - 1]);
        for time in (1..path.len()).rev() {
            let node = path[time];
            let (tile, lane) = self.tiles.locate(node);
            let (signal, flow_costs) =
                (terrain.table.signals_at(time).cell((tile, lane)), &terrain.flow_costs[tile]);
            let (presence, head_on) = rates(signal, terrain.penalty);
            let came_by = |direction: Direction| {
                let from = graph.step(node, direction);
                let conflict = if signal.has_oncoming(direction) { head_on } else { 0 };
                let earlier = self.cost(time - 1, from);
                let total = earlier.saturating_add(flow_costs[direction].0[lane]).saturating_add(conflict);
                (total == cost - presence).then_some((from, earlier))
            };
            (path[time - 1], cost) = came_by(STAY)
                .or_else(|| {
                    let (turn, exits) = (random.below(4), graph.exits(node));
                    let turned = (exits | exits << 4) >> turn & 15;
                    directions(turned).find_map(|direction| came_by((direction + turn) % 4))
                })
                .expect("a cost within reach came from somewhere");
        }
    }
}

/// Serves each of `batch` with whichever of `routers` is free, a thread each.
pub(super) fn share_out<T: Send>(
    batch: &mut [T],
    routers: &mut [Router],
    budget: &mut Budget,
    serve: impl Fn(&mut T, &mut Router) + Sync,
) {
    if batch.len() <= 1 {
        return batch.iter_mut().for_each(|item| serve(item, &mut routers[0]));
    }
    let queue = Mutex::new(batch.iter_mut());
    let next = || queue.lock().expect("no thread panics while it holds the queue").next();
    budget.parallel(routers, |router, _| std::iter::from_fn(next).for_each(|item| serve(item, router)));
}
