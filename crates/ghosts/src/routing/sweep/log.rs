//! The tiles that take part in a sweep, and their costs at each time.
//!
//! A tile joins as a *job* when a live cell comes up to its border. After each *period* of a few steps the jobs without a live
//! cell are dropped and the rest numbered anew. So a step is one tight loop over jobs, from one layer of the log to
//! the next, and the same layers serve to trace the path back.

use gridwright_base::simd::Lanes;

use super::Blocks;
use crate::graph::{Direction, STAY, opposite};
use crate::routing::space::{Space, Vertex, locate};

/// Job 0 of each period stands for every tile that takes no part, and its costs are out of reach.
#[derive(Clone, Copy, Default)]
pub(super) struct Job {
    pub tile: u32,
    /// The job in each direction.
    pub sides: [u32; 4],
    pub blocks: Blocks,
    /// A bit for each live cell.
    pub live: u32,
    /// A bit for each cell that has a tile without a job beside it, or had.
    pub border: u32,
    /// Its number in the period before.
    former: u32,
}

/// Where a layer's costs and jobs begin, and how many it has.
#[derive(Clone, Copy, Default)]
struct Layer {
    costs: usize,
    jobs: usize,
    count: usize,
}

#[derive(Clone)]
pub(super) struct Log {
    costs: Vec<Lanes>,
    jobs: Vec<Job>,
    /// Each tile's job in this period.
    numbers: Vec<u32>,
    /// The layer of each time that is past, as the next step read it.
    past: Vec<Layer>,
    latest: Layer,
}

impl Log {
    pub fn new(space: &Space) -> Self {
        let numbers = vec![0; space.tile_count()];
        Self { costs: Vec::new(), jobs: Vec::new(), numbers, past: Vec::new(), latest: Layer::default() }
    }

    /// How many tiles it holds, over all times.
    pub fn volume(&self) -> usize {
        self.latest.costs + self.latest.count
    }

    /// Starts again, at time 0, with the cost 0 on `start`.
    #[inline(always)]
    pub fn begin(&mut self, space: &Space, start: Vertex, blocks: Blocks) {
        self.end_period();
        self.jobs.clear();
        self.past.clear();
        self.latest = Layer::default();
        self.begin_period();
        let (tile, lane) = locate(start);
        self.add(space, Job { tile: tile as u32, blocks, live: 1 << lane, ..Job::default() });
        self.costs[1].0[lane] = 0;
    }

    #[inline(always)]
    fn end_period(&mut self) {
        self.jobs[self.latest.jobs..].iter().for_each(|job| self.numbers[job.tile as usize] = 0);
    }

    #[inline(always)]
    fn begin_period(&mut self) {
        self.latest = Layer { costs: self.volume(), jobs: self.jobs.len(), count: 0 };
        self.push(Job::default());
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.costs.len() < self.volume() + more {
            self.costs.resize(self.volume() + more, Lanes::BLOCKED);
        }
    }

    #[inline(always)]
    fn push(&mut self, job: Job) {
        self.reserve(1);
        self.costs[self.latest.costs + self.latest.count] = Lanes::BLOCKED;
        self.jobs.push(job);
        self.latest.count += 1;
    }

    #[inline(always)]
    fn add(&mut self, space: &Space, mut job: Job) {
        let (tile, number) = (job.tile as usize, self.latest.count as u32);
        job.border = 0;
        for direction in 0..STAY {
            let side = self.numbers[space.sides[tile][direction] as usize];
            job.sides[direction] = side;
            job.border |= if side == 0 { space.exits[tile][direction] } else { 0 };
            self.jobs[self.latest.jobs + side as usize].sides[opposite(direction)] = number;
        }
        self.numbers[tile] = number;
        self.push(job);
    }

    /// Starts a period with the jobs that are live. A tile without `blocks` takes no part, here and in widening.
    #[inline(always)]
    pub fn renumber(&mut self, space: &Space, blocks: impl Fn(usize) -> Option<Blocks>) {
        let old = self.latest;
        self.end_period();
        self.begin_period();
        for former in 1..old.count {
            let job = self.jobs[old.jobs + former];
            if job.live != 0
                && let Some(blocks) = blocks(job.tile as usize)
            {
                self.add(space, Job { blocks, former: former as u32, ..job });
                self.costs[self.latest.costs + self.latest.count - 1] = self.costs[old.costs + former];
            }
        }
    }

    /// Adds a job for each tile that a live cell can step into.
    #[inline(always)]
    pub fn widen(&mut self, space: &Space, blocks: impl Fn(usize) -> Option<Blocks>) {
        for place in self.latest.jobs + 1..self.jobs.len() {
            let Job { tile, live, border, sides, .. } = self.jobs[place];
            if live & border == 0 {
                continue;
            }
            let (mut entered, mut border) = (0u8, 0);
            for (direction, exits) in space.exits[tile as usize].into_iter().enumerate() {
                let open = if sides[direction] == 0 { exits } else { 0 };
                entered |= u8::from(live & open != 0) << direction;
                border |= if live & open == 0 { open } else { 0 };
            }
            self.jobs[place].border = border;
            for direction in crate::graph::directions(entered) {
                let tile = space.sides[tile as usize][direction];
                if let Some(blocks) = blocks(tile as usize) {
                    self.add(space, Job { tile, blocks, ..Job::default() });
                }
            }
        }
    }

    /// Adds a layer. Returns the jobs, their costs so far, the new costs to fill in from job 1 on, and the room after those.
    #[inline(always)]
    pub fn advance(&mut self) -> (&mut [Job], &[Lanes], &mut [Lanes], &[Lanes]) {
        let Layer { costs, jobs, count } = self.latest;
        self.reserve(2 * count);
        self.past.push(self.latest);
        self.latest.costs += count;
        let (before, later) = self.costs[costs..][..3 * count].split_at_mut(count);
        let (after, upcoming) = later.split_at_mut(count);
        after[0] = Lanes::BLOCKED;
        (&mut self.jobs[jobs..], before, after, upcoming)
    }

    /// The job and the cost of `vertex` at the latest time.
    #[inline(always)]
    pub fn latest(&self, vertex: Vertex) -> (usize, u16) {
        let (tile, lane) = locate(vertex);
        let job = self.numbers[tile] as usize;
        (job, self.costs[self.latest.costs + job].0[lane])
    }

    /// The job and the cost, a step before `time`, of `vertex`, which lies in `direction` from a cell of `job`.
    #[inline(always)]
    pub fn before(&self, time: usize, job: usize, direction: Direction, vertex: Vertex) -> (usize, u16) {
        let (layer, (tile, lane)) = (self.past[time - 1], locate(vertex));
        let own = &self.jobs[layer.jobs + job];
        let source = if own.tile as usize == tile { job } else { own.sides[direction % STAY] as usize };
        let source = if source < layer.count { source } else { 0 };
        (source, self.costs[layer.costs + source].0[lane])
    }

    /// The number that a job of the step to `time` had in the step before.
    #[inline(always)]
    pub fn former(&self, time: usize, job: usize, period: usize) -> usize {
        if time.is_multiple_of(period) {
            self.jobs[self.past[time - 1].jobs + job].former as usize
        } else {
            job
        }
    }
}
