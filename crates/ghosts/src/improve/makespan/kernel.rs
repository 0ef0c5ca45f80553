//! One step of the cheapest-path recurrence, for a tile of cells at once.
//!
//! The cost of standing on a cell at a time is the least, over the five ways to arrive, of the cost a step
//! earlier, the way's flow cost and its conflicts. Sums saturate, so `u16::MAX` means "out of reach".

use gridwright_base::Vectors;

use super::signals::{Signal, Snapshot};
use crate::graph::tiles::{COLUMNS, LANES, Lanes};
use crate::graph::{Direction, STAY};

/// For each cell of a tile, the cost of arriving from the neighbour in each direction, or of staying.
pub(super) type FlowCosts = [Lanes; 5];

/// How far ahead signals and the log are fetched into the cache.
pub(super) const PREFETCHED_STEPS: u32 = 3;

/// A cell's history cost is due once from everybody on it, and `2^HISTORY_FACTOR_BITS` times more for each conflict.
pub(super) const HISTORY_FACTOR_BITS: u32 = 2;

/// The cost of being on a cell, and the further cost of arriving there head on against another agent, if a
/// conflict on a cell without a history cost costs `penalty`.
#[inline(always)]
pub(super) fn rates(signal: Signal, penalty: u16) -> (u16, u16) {
    let conflict = (signal.history() << HISTORY_FACTOR_BITS).saturating_add(penalty);
    (
        conflict.wrapping_mul(signal.agents()).saturating_add(signal.history()),
        conflict.saturating_add(penalty),
    )
}

/// A tile that takes part in a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Job {
    pub tile: u32,
    pub sides: [u32; 4],
    /// The last time at which it does.
    pub last: u32,
    /// Where the log would hold its costs for time 0. This wraps around if it joins later.
    pub entry: u32,
}

pub(super) struct Step<'a> {
    pub time: u32,
    pub jobs: &'a [Job],
    pub signals: Snapshot<'a>,
    /// Those of a step that will be needed soon, to fetch into the cache.
    pub upcoming: Snapshot<'a>,
    pub flow_costs: &'a [FlowCosts],
    pub penalty: u16,
    /// The costs of every tile a step earlier.
    pub before: &'a [Lanes],
    pub after: &'a mut [Lanes],
    /// Receives a copy of each job's costs.
    pub log: &'a mut [Lanes],
}

impl Step<'_> {
    #[allow(unsafe_code)]
    pub fn run(self, vectors: Vectors) {
        match vectors.min(Vectors::detect()) {
            // SAFETY: the tier is at most the one that this processor has reported.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => unsafe { super::x86::run_avx512(self) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => unsafe { super::x86::run_avx2(self) },
            _ => self.each_tile(relax, |_| {}),
        }
    }

    #[inline(always)]
    pub fn each_tile(
        self,
        relax: impl Fn([&Lanes; 5], &Lanes, &FlowCosts, u16) -> Lanes,
        prefetch: impl Fn(&Lanes),
    ) {
        let Self { time, jobs, signals, upcoming, flow_costs, penalty, before, after, log } = self;
        for job in jobs {
            let tile = job.tile as usize;
            prefetch(upcoming.tile(tile));
            if let Some(lanes) = log.get(job.entry.wrapping_add(time + PREFETCHED_STEPS) as usize) {
                prefetch(lanes);
            }
            let [up, left, right, down] = job.sides;
            let earlier = |tile: u32| &before[tile as usize];
            let around = [earlier(up), earlier(left), earlier(right), earlier(down), earlier(job.tile)];
            let costs = relax(around, signals.tile(tile), &flow_costs[tile], penalty);
            after[tile] = costs;
            log[job.entry.wrapping_add(time) as usize] = costs;
        }
    }
}

/// The plain form, written so that a compiler can vectorise it a row at a time.
#[inline(always)]
pub(super) fn relax(around: [&Lanes; 5], signals: &Lanes, flow_costs: &FlowCosts, penalty: u16) -> Lanes {
    const WIDTH: usize = COLUMNS as usize;
    let [up, left, right, down, own] = around.map(|lanes| &lanes.0);
    let mut from = [[0; LANES]; 4];
    from[0][..WIDTH].copy_from_slice(&up[LANES - WIDTH..]);
    from[0][WIDTH..].copy_from_slice(&own[..LANES - WIDTH]);
    from[1][1..].copy_from_slice(&own[..LANES - 1]);
    from[2][..LANES - 1].copy_from_slice(&own[1..]);
    from[3][..LANES - WIDTH].copy_from_slice(&own[WIDTH..]);
    from[3][LANES - WIDTH..].copy_from_slice(&down[..WIDTH]);
    for row in (0..LANES).step_by(WIDTH) {
        from[1][row] = left[row + WIDTH - 1];
        from[2][row + WIDTH - 1] = right[row];
    }
    let mut costs = Lanes::ZERO;
    for lane in 0..LANES {
        let signal = Signal(signals.0[lane]);
        let (presence, head_on) = rates(signal, penalty);
        let arrive = |direction: Direction| {
            let conflict = if signal.has_oncoming(direction) { head_on } else { 0 };
            from[direction][lane].saturating_add(flow_costs[direction].0[lane]).saturating_add(conflict)
        };
        let stay = own[lane].saturating_add(flow_costs[STAY].0[lane]);
        costs.0[lane] =
            stay.min(arrive(0)).min(arrive(1)).min(arrive(2)).min(arrive(3)).saturating_add(presence);
    }
    costs
}
