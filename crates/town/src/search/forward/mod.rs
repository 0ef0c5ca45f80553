//! `beam`: keep many positions at each point of the queue, ranked by the learned evaluation.
//!
//! The first sweeps are narrow, so that there is a plan at once. Later ones are wider, and half of them keep
//! the best plan up to a little before a place where it lost points, and search from there again.

mod beam;
mod expander;
mod layer;
mod ranking;

use gridwright_base::{Budget, Incumbent, Random};

use super::kit::{RestartPoint, RestartPoints};
use super::{Evaluation, construct};
use crate::bound::Counting;
use crate::network::Geometry;
use crate::search::params::forward as params;
use crate::{Game, Move};
use beam::ForwardBeam;
use ranking::Ranking;

/// On a larger board even one position takes too long to expand.
const LARGEST_AREA: usize = 2500;
/// An upper estimate of what a position holds, in the layers, the shortlists and the trail, beside its boards.
const BYTES_A_POSITION: usize = 4000;

pub(super) fn solve(incumbent: &mut Incumbent<Game>, budget: &mut Budget, evaluation: Evaluation) {
    let game = incumbent.puzzle();
    if game.board.size().area() > LARGEST_AREA {
        return construct::solve(incumbent, budget);
    }
    let (geometry, counting) = (&Geometry::new(game.board.size()), &Counting::new(game));
    let widest = (budget.memory() as usize / (BYTES_A_POSITION + 6 * geometry.blank().len())).max(1);
    let mut random = budget.random();
    let mut points = RestartPoints::new(incumbent, counting, budget);
    let mut pace = Pace { width: params::FIRST_WIDTH.get(), nodes_a_width: 0.0, horizon: 0 };
    for turn in 0.. {
        points.refresh(incumbent, counting, budget);
        let is_repair = turn % 2 == 1 && points.all.len() > 1;
        let point =
            if is_repair { before_a_loss(&points.all, incumbent, &mut random) } else { points.all[0] };
        let opening = points.opening(point);
        let Ok(start) = game.replay(opening) else { return };
        let ranking = Ranking::new(game, evaluation.formula(), (turn > 1).then_some(&mut random));
        let mut sweep = ForwardBeam::new(geometry, counting, &start, ranking, budget.threads());
        let share = (points.all.len() - point.kept) as f64 / points.all.len() as f64;
        let width = ((pace.width as f64 / share.max(0.1)) as usize).min(widest);
        let before = budget.spent();
        budget.spend(200 + 2 * opening.len() as u64);
        run(&mut sweep, incumbent, width, pace.horizon, budget);
        offer(incumbent, opening, &sweep, "beam");
        if incumbent.is_settled() || budget.is_exhausted() {
            return;
        }
        if !is_repair {
            pace.learn(&sweep, budget.spent() - before, width);
            pace.widen(budget.nodes_left(), widest);
        }
    }
}

/// Plays what `opening` leaves of the game, in one narrow sweep.
pub(super) fn play_on(
    incumbent: &mut Incumbent<Game>,
    opening: &[Move],
    name: &'static str,
    budget: &mut Budget,
) {
    let game = incumbent.puzzle();
    let Ok(start) = game.replay(opening) else { return };
    let (geometry, counting) = (&Geometry::new(game.board.size()), &Counting::new(game));
    let mut sweep = ForwardBeam::new(geometry, counting, &start, Ranking::new(game, None, None), 1);
    run(&mut sweep, incumbent, 4 * params::FIRST_WIDTH.get(), 0, budget);
    offer(incumbent, opening, &sweep, name);
}

/// How wide a sweep of the whole game can be.
struct Pace {
    width: usize,
    nodes_a_width: f64,
    /// How far into the queue any sweep has come.
    horizon: usize,
}

impl Pace {
    fn learn(&mut self, sweep: &ForwardBeam, nodes: u64, width: usize) {
        self.horizon = self.horizon.max(sweep.placed());
        self.nodes_a_width = nodes as f64 / width as f64 * self.horizon as f64 / sweep.placed().max(1) as f64;
    }

    fn widen(&mut self, nodes_left: Option<u64>, widest: usize) {
        let affordable = nodes_left.map_or(f64::MAX, |left| 0.5 * left as f64 / self.nodes_a_width);
        self.width = (params::WIDENING.get() * self.width).min(affordable as usize).clamp(1, widest);
    }
}

/// Sweeps until the beam dies, ends or falls behind the incumbent. It narrows if it would not finish in time.
fn run(
    sweep: &mut ForwardBeam,
    incumbent: &Incumbent<Game>,
    width: usize,
    horizon: usize,
    budget: &mut Budget,
) {
    let (queue, first) = (incumbent.puzzle().queue.len(), budget.spent());
    let (mut present, mut widths) = (width, 0);
    while sweep.ceiling() > incumbent.value().max(Some(sweep.best_score())) && budget.spend(0) {
        sweep.advance(present, budget);
        widths += present;
        if let Some(left) = budget.nodes_left().filter(|_| sweep.placed().is_multiple_of(8)) {
            let end = if sweep.placed() < horizon { horizon } else { queue };
            let nodes_a_position = (budget.spent() - first) as f64 / widths as f64;
            let affordable = 0.95 * left as f64 / (nodes_a_position * (end - sweep.placed() + 8) as f64);
            present = (affordable as usize).clamp(1, width);
        }
    }
}

fn offer(incumbent: &mut Incumbent<Game>, opening: &[Move], sweep: &ForwardBeam, name: &'static str) {
    if Some(sweep.best_score()) > incumbent.value() {
        incumbent.offer([opening, &sweep.best_moves()].concat(), name);
    }
}

/// A point some way before a fall of the ceiling. Large falls are likelier; the plan's end is the last.
fn before_a_loss(points: &[RestartPoint], incumbent: &Incumbent<Game>, random: &mut Random) -> RestartPoint {
    let score = incumbent.value().unwrap_or(0);
    let regained = score + (random.fraction() * (points[0].ceiling - score) as f64) as i64;
    let loss = points.iter().rposition(|point| point.ceiling > regained).unwrap_or(0);
    points[loss.saturating_sub(16 << random.below(6))]
}
