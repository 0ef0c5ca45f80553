//! Going back when a backward beam dies. The run that came furthest is kept, and each retry branches off it.

use gridwright_base::{Budget, Random};

use super::Trail;
use crate::Move;
use crate::search::params::restart as params;

const TILES_BETWEEN_SNAPSHOTS: usize = 8;
/// About twice the nodes that each place in the beam takes for a tile, on a board of one word.
pub const NODES_A_PLACE: u64 = 250;

#[derive(Clone)]
pub struct Snapshot<Layer> {
    /// How many tiles its boards have yet to take back.
    pub placed: usize,
    pub layer: Layer,
}

/// A beam that takes a queue back, a tile at a time.
pub trait BackwardBeam {
    type Layer: Clone;
    /// What a board takes in a layer.
    const BYTES_A_BOARD: usize;

    fn now(&mut self) -> (&mut Snapshot<Self::Layer>, &mut Trail);
    /// Starts again from `snapshot`, or from the end of the queue, and breaks ties by `salt`.
    fn resume(
        &mut self,
        snapshot: Option<&Snapshot<Self::Layer>>,
        salt: u64,
        width: usize,
        budget: &mut Budget,
    );
    /// Takes a tile back, unless the beam has died or has no tile left.
    fn step_back(&mut self, width: usize, budget: &mut Budget) -> bool;
    /// The plan, if the beam has come to the starting board.
    fn arrive(&mut self, width: usize, budget: &mut Budget) -> Option<Vec<Move>>;
    /// Hears that the run which has just died came furthest, or that the present one has got past that.
    fn lead(&mut self, _has_died: bool) {}
    /// Hears of the `deaths` at one obstacle. It may blame a choice of the furthest run, and say at which tile
    /// that was made.
    fn blame(
        &mut self,
        _furthest: &[Snapshot<Self::Layer>],
        _deaths: usize,
        _random: &mut Random,
    ) -> Option<usize> {
        None
    }
}

/// How hard a beam tries.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Until it dies.
    pub width: usize,
    /// The nodes that it spends on one obstacle.
    pub patience: u64,
}

/// The plan, or the tile at which one obstacle outlasted the patience, or the pace proved far too slow.
pub fn persist<Beam: BackwardBeam>(
    beam: &mut Beam,
    effort: Effort,
    budget: &mut Budget,
) -> Result<Vec<Move>, usize> {
    let (tiles, narrowest) = (beam.now().0.placed, effort.width as f64);
    // Two runs' snapshots, their trails and the boards on offer must fit in half of the memory.
    let bytes = (2 * tiles / TILES_BETWEEN_SNAPSHOTS + 128) * Beam::BYTES_A_BOARD + 64 * tiles;
    let widest = (budget.memory() / 2 / bytes as u64).clamp(2, 1 << 24) as usize;
    let (mut random, began) = (budget.random(), budget.spent());
    let mut leader = Run { died_at: usize::MAX, snapshots: Vec::new(), trail_length: 0 };
    let (mut usual_width, mut kept, mut doublings) = (narrowest, 0, 0);
    let (mut furthest, mut deaths, mut deadline) = (usize::MAX, 0, 0);
    // The sum of the widths of all steps so far.
    let mut places = 1;
    loop {
        let from = leader.snapshots[..kept].last();
        // One retry must not take much more than the patience to come back to the obstacle.
        let distance =
            from.map_or(tiles, |from| from.placed).saturating_sub(furthest) + 2 * TILES_BETWEEN_SNAPSHOTS;
        let nodes_a_place = (1 + budget.spent() - began) as f64 / places as f64;
        let affordable = (effort.patience as f64 / (nodes_a_place * distance as f64)).max(usual_width);
        let mut width = ((usual_width as usize) << doublings).min(affordable as usize).min(widest);
        let mut snapshots = Vec::new();
        beam.resume(from, random.bits(), width, budget);
        while beam.step_back(width, budget) {
            places += width;
            let now = beam.now().0;
            if now.placed.is_multiple_of(TILES_BETWEEN_SNAPSHOTS) {
                snapshots.push(now.clone());
            }
            if now.placed + 2 * TILES_BETWEEN_SNAPSHOTS < leader.died_at {
                beam.lead(false);
                usual_width = (usual_width * params::NARROWING.get()).max(narrowest);
                width = (width * 7 / 8).max(usual_width as usize).min(widest);
            }
        }
        if let Some(plan) = beam.arrive(width, budget) {
            return Ok(plan);
        }
        let died_at = beam.now().0.placed;
        // A run that fell short may still be the way round an obstacle that has proved hard.
        if deaths > params::DEATHS_BEFORE_DETOUR.get()
            && died_at > leader.died_at + 64
            && random.chance(params::DETOUR_CHANCE.get())
        {
            leader.died_at = usize::MAX;
        }
        if died_at + TILES_BETWEEN_SNAPSHOTS < furthest {
            // The more work a beam holds, the longer it is worth keeping.
            (furthest, deadline) = (died_at, budget.spent() + effort.patience + (budget.spent() - began) / 2);
        }
        if died_at + TILES_BETWEEN_SNAPSHOTS < leader.died_at {
            (deaths, usual_width) = (0, (usual_width * params::WIDENING.get()).min(widest as f64));
        }
        if died_at <= leader.died_at {
            leader.snapshots.truncate(kept);
            leader.snapshots.append(&mut snapshots);
            (leader.died_at, leader.trail_length) = (died_at, beam.now().1.len());
            beam.lead(true);
        }
        beam.now().1.truncate(leader.trail_length);
        let (spent, done) = (budget.spent() - began, (1 + tiles - furthest) as u64);
        let is_too_slow = spent > effort.patience
            && budget.nodes_left().is_some_and(|left| spent / done * furthest as u64 > left + left / 2);
        if budget.spent() >= deadline || is_too_slow || budget.is_exhausted() {
            return Err(leader.died_at);
        }
        deaths += 1;
        (kept, doublings) = leader.retry(beam, deaths, &mut random);
    }
}

struct Run<Layer> {
    died_at: usize,
    snapshots: Vec<Snapshot<Layer>>,
    trail_length: usize,
}

impl<Layer> Run<Layer> {
    /// How many snapshots the next run keeps, and how often it doubles the width until it is past the obstacle.
    fn retry(
        &self,
        beam: &mut impl BackwardBeam<Layer = Layer>,
        deaths: usize,
        random: &mut Random,
    ) -> (usize, usize) {
        // Each doubling of the effort goes, by chance, to a wider beam or to a longer way back.
        let effort = deaths.min(params::MOST_DOUBLINGS.get() + deaths.ilog2() as usize);
        let doublings = (0..effort).filter(|_| random.chance(params::WIDER_CHANCE.get())).count();
        let (placed, doublings) = match beam.blame(&self.snapshots, deaths, random) {
            Some(chosen) => (chosen + 2 * TILES_BETWEEN_SNAPSHOTS, doublings.min(effort / 3)),
            None => (self.died_at + (TILES_BETWEEN_SNAPSHOTS << (1 + effort - doublings)), doublings),
        };
        (self.snapshots.partition_point(|snapshot| snapshot.placed >= placed), doublings)
    }
}
