//! Tables of the cost to go to each goal. Robots with one goal share its table, which is made when first needed.

use gridwright_base::{Budget, Cell};
use hashbrown::HashMap;

use super::dijkstra::{Dijkstra, UNREACHED};
use super::guidance::{BLOCKED, Guidance, Layout};
use crate::lifelong::Pose;

/// Tables that nobody needs are kept for later goals, while all tables together take less than this.
const SPARE_BYTES: u64 = 512 << 20;

const COSTS_PER_NODE: u64 = 32;

pub(super) struct Table {
    layout: Layout,
    headings: usize,
    /// By row, then heading, then column. They are shifted right so that the largest fits.
    costs: Vec<u16>,
    pub shift: u32,
}

impl Table {
    fn zero(guidance: &Guidance) -> Self {
        let (layout, headings) = (guidance.layout, guidance.headings());
        Self { layout, headings, costs: vec![0; layout.area() * headings], shift: 0 }
    }

    /// Takes a cost for each state, of which none that is reached is above `largest`.
    fn fill(&mut self, costs: &[u32], largest: u32) {
        self.shift = (largest + 1).ilog2().saturating_sub(15);
        self.shift += u32::from(largest >> self.shift >= BLOCKED.into());
        let (shift, stride) = (self.shift, self.layout.stride);
        let narrow = |cost: u32| if cost == UNREACHED { BLOCKED } else { (cost >> shift) as u16 };
        let length = stride * self.headings;
        for (narrowed, row) in self.costs.chunks_mut(length).zip(costs.chunks(length)) {
            for (heading, narrowed) in narrowed.chunks_mut(stride).enumerate() {
                let wide = row.chunks_exact(self.headings).map(|cell| cell[heading]);
                narrowed.iter_mut().zip(wide).for_each(|(narrowed, cost)| *narrowed = narrow(cost));
            }
        }
    }

    #[inline(always)]
    pub fn row(&self, row: usize, heading: usize) -> &[u16] {
        &self.costs[(row * self.headings + heading) * self.layout.stride..][..self.layout.stride]
    }

    /// As it is stored: [`BLOCKED`], or shifted.
    #[inline]
    pub fn stored(&self, pose: Pose) -> u16 {
        self.row(pose.cell.row.into(), pose.heading as usize & (self.headings - 1))
            [usize::from(pose.cell.column)]
    }

    #[inline]
    pub fn cost(&self, pose: Pose) -> u32 {
        u32::from(self.stored(pose)) << self.shift
    }

    pub fn reaches(&self, pose: Pose) -> bool {
        self.stored(pose) != BLOCKED
    }

    /// The pose after the next step of a cheapest way.
    pub fn descend(&self, guidance: &Guidance, pose: Pose) -> Pose {
        let priced = guidance.moves.actions().iter().map(|&action| (guidance.cost(pose, action), action));
        let steps =
            priced.filter(|&(cost, _)| cost != BLOCKED).map(|(cost, action)| (cost, pose.after(action)));
        steps
            .min_by_key(|&(cost, next)| u32::from(cost).saturating_add(self.cost(next)))
            .map_or(pose, |(_, next)| next)
    }
}

struct Entry {
    table: Table,
    /// The version of the guidance that it was made for.
    version: u64,
    last_needed: u64,
}

#[derive(Default)]
struct Worker {
    search: Dijkstra,
    /// The goal of a search that has paused, and the version at its start.
    paused: Option<(Cell, u64)>,
}

#[derive(Default)]
pub(super) struct Tables {
    entries: HashMap<Cell, Entry>,
    workers: Vec<Worker>,
    version: u64,
    time: u64,
}

impl Tables {
    pub fn get(&self, goal: Cell) -> Option<&Table> {
        self.entries.get(&goal).map(|entry| &entry.table)
    }

    /// After a change of the guidance. Each table serves on until it has been made again.
    pub fn outdate(&mut self) {
        self.version += 1;
    }

    /// Makes as many of the tables of `goals` as time and memory allow: first the missing, then the oldest.
    pub fn provide(&mut self, guidance: &Guidance, goals: impl Iterator<Item = Cell>, budget: &mut Budget) {
        self.time += 1;
        let mut wanted = Vec::new();
        for goal in goals {
            let version = self.entries.get_mut(&goal).map(|entry| {
                entry.last_needed = self.time;
                entry.version
            });
            if version != Some(self.version) {
                wanted.push((version, goal));
            }
        }
        wanted.sort_unstable();
        wanted.dedup();
        let table_bytes = (guidance.layout.area() * guidance.headings() * size_of::<u16>()) as u64;
        let missing = wanted.partition_point(|(version, _)| version.is_none());
        let most = ((budget.memory() / table_bytes) as usize).max(1);
        let mut unused = self.evict(most.min((SPARE_BYTES / table_bytes) as usize).saturating_sub(missing));
        wanted.drain(most.saturating_sub(self.entries.len()).min(missing)..missing);

        self.workers.resize_with(budget.threads(), Worker::default);
        for worker in &mut self.workers {
            // A paused search goes on only while its goal is wanted, and nobody else starts on that goal.
            let place =
                wanted.iter().position(|&(_, goal)| worker.paused.is_some_and(|(own, _)| own == goal));
            match place {
                Some(place) => _ = wanted.remove(place),
                None => worker.paused = None,
            }
        }
        let count = self.workers.len();
        let jobs = self.workers.iter_mut().enumerate().map(|(number, worker)| {
            let goals = Vec::from_iter(wanted.iter().skip(number).step_by(count).map(|&(_, goal)| goal));
            let room = unused.split_off(unused.len().saturating_sub(goals.len() + 1));
            (worker, goals, room)
        });
        let jobs =
            Vec::from_iter(jobs.filter(|(worker, goals, _)| worker.paused.is_some() || !goals.is_empty()));
        let made = budget.parallel(jobs, |(worker, goals, room), budget| {
            worker.make(guidance, self.version, &goals, room, budget)
        });
        for (goal, version, table) in made.into_iter().flatten() {
            self.entries.insert(goal, Entry { table, version, last_needed: self.time });
        }
    }

    /// Takes out the tables that were needed longest ago, until `kept` are left or all are needed now.
    fn evict(&mut self, kept: usize) -> Vec<Table> {
        if self.entries.len() <= kept {
            return Vec::new();
        }
        let ages = self.entries.iter().map(|(&goal, entry)| (entry.last_needed, goal));
        let mut idle = Vec::from_iter(ages.filter(|&(needed, _)| needed < self.time));
        idle.sort_unstable();
        idle.truncate(self.entries.len() - kept);
        idle.iter().filter_map(|(_, goal)| self.entries.remove(goal)).map(|entry| entry.table).collect()
    }
}

impl Worker {
    /// Finishes its paused search, and goes on to `goals`. It writes over the tables in `room` before it takes more.
    fn make(
        &mut self,
        guidance: &Guidance,
        version: u64,
        goals: &[Cell],
        mut room: Vec<Table>,
        budget: &mut Budget,
    ) -> Vec<(Cell, u64, Table)> {
        let (mut made, mut goals) = (Vec::new(), goals.iter());
        loop {
            let (goal, version) = match self.paused.take() {
                Some(paused) => paused,
                None => {
                    let Some(&goal) = goals.next() else { return made };
                    self.search.start(guidance, guidance.layout.index(goal));
                    (goal, version)
                }
            };
            if !self.search.resume(guidance, budget) {
                self.paused = Some((goal, version));
                return made;
            }
            let Dijkstra { costs, settled, .. } = &self.search;
            let mut table = room.pop().unwrap_or_else(|| Table::zero(guidance));
            table.fill(costs, settled.last().map_or(0, |&state| costs[state as usize]));
            budget.spend(costs.len() as u64 / COSTS_PER_NODE);
            made.push((goal, version, table));
        }
    }
}
