//! Going back when a descent dies. The run that came furthest is kept, and each retry branches off it.

use gridwright_base::{Budget, Cell, Random};

use super::descent::{Descent, Snapshot, TILES_BETWEEN_SNAPSHOTS};
use super::guide::Surroundings;
use super::prefix::PlanPrefix;
use super::target::Target;
use super::timing::TimingWeights;
use super::unplay::{BitState, Entry};
use crate::board::{BitLayout, Bits, Wide, Widest};
use crate::search::params::backward as params;
use crate::{Level, Move};

/// About twice the nodes that each place in the beam takes for a tile, on a board of one word.
const NODES_A_PLACE: u64 = 250;

/// Why a descent gave up.
pub(super) enum Obstacle {
    /// It could not lay this starting building in time.
    Building(Cell),
    /// It could not take back the tile at this place of the queue.
    Tile(usize),
}

struct FurthestRun<B> {
    /// Where the run died, and a state of its last layer.
    placed: usize,
    last: (BitState<B>, Entry),
    snapshots: Vec<Snapshot<B>>,
    trail_length: usize,
}

/// Where to try again.
#[derive(Default)]
struct Retry {
    /// How many of the furthest run's snapshots it keeps. With none, it lays the last board afresh.
    kept: usize,
    /// How often to double the width, until it is past the obstacle.
    doublings: usize,
}

/// How hard a descent tries.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Of the beam until it dies, if the budget allows.
    pub width: u64,
    /// The nodes that it spends on one obstacle, but no more than `patience_a_tile` for each tile behind it.
    pub patience: u64,
    pub patience_a_tile: u64,
}

/// A plan that meets `target`, unless one obstacle outlasts the search's patience, or its pace is far too
/// slow for the budget.
pub(super) fn descend(
    prefix: &PlanPrefix,
    target: &Target,
    weights: TimingWeights,
    surroundings: Option<Surroundings>,
    effort: Effort,
    budget: &mut Budget,
) -> Result<Vec<Move>, Obstacle> {
    match BitLayout::new(prefix.game.board.size()).bits {
        ..=64 => persist(Descent::<u64>::new(prefix, target, weights, surroundings), prefix, effort, budget),
        65..=128 => {
            persist(Descent::<u128>::new(prefix, target, weights, surroundings), prefix, effort, budget)
        }
        129..=256 => {
            persist(Descent::<Wide<4>>::new(prefix, target, weights, surroundings), prefix, effort, budget)
        }
        _ => persist(Descent::<Widest>::new(prefix, target, weights, surroundings), prefix, effort, budget),
    }
}

fn persist<B: Bits>(
    mut descent: Descent<B>,
    prefix: &PlanPrefix,
    effort: Effort,
    budget: &mut Budget,
) -> Result<Vec<Move>, Obstacle> {
    let widest = descent.widest(budget.memory());
    // On a long game with little time, a narrow descent that arrives beats a wide one that does not.
    let nodes_a_width = NODES_A_PLACE * (1 + prefix.game.queue.len() * B::CAPACITY / 64) as u64;
    let narrowest =
        budget.nodes_left().map_or(u64::MAX, |left| left / nodes_a_width).max(3).min(effort.width) as f64;
    let mut leader =
        FurthestRun { placed: usize::MAX, last: descent.last, snapshots: Vec::new(), trail_length: 0 };
    let (mut random, began) = (budget.random(), budget.spent());
    let (mut usual_width, mut retry, mut deaths, mut deadline) = (narrowest, Retry::default(), 0, 0);
    let mut furthest = usize::MAX;
    loop {
        descent.unplayer.salt = random.bits();
        let mut width = ((usual_width as usize) << retry.doublings).min(widest);
        descent.resume(leader.snapshots[..retry.kept].last(), width, budget);
        while descent.step_back(width, budget) {
            if descent.placed + 2 * TILES_BETWEEN_SNAPSHOTS < leader.placed {
                descent.unplayer.top.is_rationed = false;
                usual_width = (usual_width * params::NARROWING.get()).max(narrowest);
                width = (width * 7 / 8).max(usual_width as usize).min(widest);
            }
        }
        if let Some(plan) = descent.arrive(width, budget) {
            return Ok(plan);
        }
        // A run that fell short may still be the way round an obstacle that has proved hard.
        if deaths > params::DEATHS_BEFORE_DETOUR.get()
            && descent.placed > leader.placed + 64
            && random.chance(params::DETOUR_CHANCE.get())
        {
            leader.placed = usize::MAX;
        }
        if descent.placed + TILES_BETWEEN_SNAPSHOTS < furthest {
            let behind = (1 + prefix.game.queue.len() - descent.placed) as u64;
            let patience = effort.patience.min(effort.patience_a_tile.saturating_mul(behind));
            // The more work a descent holds, the longer it is worth keeping.
            (furthest, deadline) = (descent.placed, budget.spent() + patience + (budget.spent() - began) / 2);
        }
        if descent.placed + TILES_BETWEEN_SNAPSHOTS < leader.placed {
            deaths = 0;
            usual_width = (usual_width * params::WIDENING.get()).min(widest as f64);
        }
        leader.keep_further(&mut descent, retry.kept);
        let (spent, done) = (budget.spent() - began, (1 + prefix.game.queue.len() - furthest) as u64);
        let is_too_slow = spent > effort.patience
            && budget.nodes_left().is_some_and(|left| spent / done * furthest as u64 > left + left / 2);
        if budget.spent() >= deadline || is_too_slow || budget.is_exhausted() {
            return Err(leader.obstacle(&descent));
        }
        deaths += 1;
        retry = leader.plan_retry(&mut descent, &prefix.game.queue, deaths, &mut random);
    }
}

impl<B: Bits> FurthestRun<B> {
    /// Adopts the run that has just died, which shares `kept` snapshots, unless it fell short.
    fn keep_further(&mut self, descent: &mut Descent<B>, kept: usize) {
        if descent.placed <= self.placed {
            self.snapshots.truncate(kept);
            self.snapshots.append(&mut descent.snapshots);
            (self.placed, self.last, self.trail_length) = (descent.placed, descent.last, descent.trail.len());
        }
        descent.snapshots.clear();
        descent.trail.truncate(self.trail_length);
    }

    fn plan_retry(
        &self,
        descent: &mut Descent<B>,
        queue: &[Level],
        deaths: usize,
        random: &mut Random,
    ) -> Retry {
        let from = |placed: usize| self.snapshots.partition_point(|snapshot| snapshot.placed >= placed);
        // Each doubling of the effort goes, by chance, to a wider beam or to a longer way back.
        let effort = deaths.min(3 + deaths.ilog2() as usize);
        let doublings = (0..effort).filter(|_| random.chance(0.5)).count();

        descent.unplayer.top.is_rationed = random.chance(params::RATIONING_CHANCE.get());

        let cells = &self.last.0.cells;
        let wanted = queue.get(self.placed).map_or(1, |level| level.index());
        let culprit =
            (wanted + 2..10).filter(|&level| cells[level].any()).nth(random.weighted(&[3, 3, 3, 1]));
        let Some(level) = culprit.filter(|_| deaths > 1 && random.chance(params::BLAME_CHANCE.get())) else {
            descent.unplayer.bucket_level = random.pick(&[3, 4, 5, 6, 7, 10, 10, 10, 10]);
            return Retry {
                kept: from(self.placed + (TILES_BETWEEN_SNAPSHOTS << (1 + effort - doublings))),
                doublings,
            };
        };
        // Or blame the places of one level that went unsplit, and return to before they were chosen.
        descent.unplayer.placement.distrust(cells, level, random);
        descent.unplayer.bucket_level = level;
        let is_earlier = |snapshot: &&Snapshot<B>| {
            snapshot.layer.states.iter().all(|state| (cells[level] & !state.cells[level]).any())
        };
        let laid = self.snapshots.iter().rfind(is_earlier).map_or(queue.len(), |snapshot| snapshot.placed);
        Retry { kept: from(laid + 2 * TILES_BETWEEN_SNAPSHOTS), doublings: doublings.min(effort / 3) }
    }

    /// Blames a starting building that the beam lacked with hardly a merge left to undo at its level.
    fn obstacle(&self, descent: &Descent<B>) -> Obstacle {
        let ((state, entry), placement) = (&self.last, &descent.unplayer.placement);
        let missing = |level: usize| placement.start[level] & !state.cells[level];
        match (1..9).rfind(|&level| missing(level).count() >= entry.quota.merges[level].max(1)) {
            Some(level) => Obstacle::Building(placement.layout.cell(missing(level).lowest())),
            None => Obstacle::Tile(self.placed),
        }
    }
}
