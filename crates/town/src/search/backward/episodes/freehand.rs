//! An episode as a descent on the cells around its goals, which chooses each arm as the queue suggests.

use gridwright_base::{Budget, Cell, Grid};

use super::episode::{Episode, Stuck};
use super::plot::Plot;
use crate::board::mass;
use crate::search::backward::guide::Surroundings;
use crate::search::backward::prefix::PlanPrefix;
use crate::search::backward::quota::Quota;
use crate::search::backward::restart::{Effort, Obstacle, descend};
use crate::search::backward::target::Target;
use crate::search::backward::timing::TimingWeights;
use crate::search::design::difficulty::Difficulty;
use crate::search::design::shares::Need;
use crate::search::params::freehand as params;
use crate::{Action, Game, Level, Move, Position};

/// A bitboard of one word is twice as fast, and is used if it holds this many empty cells.
const AMPLE_ROOM: usize = 34;

/// Tries ever longer stretches on `plot`, until one works or its share of the budget ends.
pub(super) fn play(episode: &Episode, mut plot: Plot, budget: &mut Budget) -> Result<Vec<Move>, Stuck> {
    let board = episode.position.board();
    if plot.size.cells().filter(|&cell| board[plot.outer(cell)].is_none()).count() < AMPLE_ROOM {
        plot = plot.grown(board.size(), 128);
    }
    let tiles: f64 = episode.goals.iter().map(|(_, kind)| kind.tiles).sum();
    let nodes = params::NODES_AN_ATTEMPT.get() + params::NODES_A_TILE_OF_ATTEMPT.get() * tiles as u64;
    let moves = budget.capped(nodes, |budget| try_stretches(episode, plot, budget))?;
    let bombed = episode.goals.iter().filter(|(goal, _)| goal.is_bombed);
    let bombs = bombed.map(|(goal, _)| Move { action: Action::Bomb, cell: episode.board.cell(goal.spot) });
    Ok(moves
        .into_iter()
        .map(|played| Move { cell: plot.outer(played.cell), ..played })
        .chain(bombs)
        .collect())
}

fn try_stretches(episode: &Episode, plot: Plot, budget: &mut Budget) -> Result<Vec<Move>, Stuck> {
    let (queue, mut prefix) = (episode.position.queue(), start(plot, episode.position));
    let (mut last_board, mut stars, mut needed, mut pinned) = ([0; 10], [0; 10], 0.0, Vec::new());
    for (goal, kind) in &episode.goals {
        let level = usize::from(kind.need.level);
        last_board[level] += 1;
        add_stars(kind.need, episode.difficulty, &mut stars);
        needed += f64::from(kind.slots) * mass(episode.difficulty.slot_level) as f64;
        pinned.push((plot.inner(episode.board.cell(goal.spot)), level));
    }
    let least = needed * (1.0 + episode.waste + params::MORE_WASTE.get() * episode.failures as f64);
    let mut stuck = Stuck::ELSEWHERE;
    let (mut tiles, mut supplied, mut random) = ([0; 10], 0.0, budget.random());
    for (tile, length) in queue.iter().zip(1..) {
        tiles[tile.index()] += 1;
        supplied += mass(tile.get()) as f64;
        if supplied > least + needed * params::MOST_WASTE.get() || !budget.spend(1) {
            break;
        }
        let is_due = supplied >= least || length + params::LAST_TILES.get() > queue.len();
        let quota = Quota::new(&last_board, &tiles, stars, episode.bombs);
        let Some(quota) = quota.filter(|_| is_due && may_end_with(episode, *tile)) else { continue };
        prefix.game.queue = queue[..length].to_vec();
        let surroundings =
            Surroundings { difficulty: episode.difficulty, board: episode.board, corner: plot.corner };
        let effort = Effort {
            width: params::WIDTH.get(),
            patience: params::PATIENCE.get(),
            patience_a_tile: params::PATIENCE_A_TILE.get(),
        };
        let weights =
            if random.chance(0.5) { TimingWeights::USUAL } else { TimingWeights::random(&mut random) };
        let target = Target::pinned(quota, last_board, pinned.clone());
        budget.spend(length as u64 / 4 + 20 * plot.size.area() as u64);
        match descend(&prefix, &target, weights, Some(surroundings), effort, budget) {
            Ok(moves) => return Ok(moves),
            Err(Obstacle::Tile(place)) => stuck.0 = stuck.0.min(place),
            Err(Obstacle::Building(_)) => {}
        }
    }
    Err(stuck)
}

/// Whether `tile` could start the last chain of some goal, on the room that it has.
fn may_end_with(episode: &Episode, tile: Level) -> bool {
    let reach = tile.get()..=tile.get() + episode.position.game().most_neighbours();
    let ends = |need: Need| need.level - (need.stars + 1).ilog2() as u8..=need.level - need.stars.min(1);
    episode.goals.iter().any(|(_, kind)| ends(kind.need).any(|level| reach.contains(&level)))
}

/// Adds the `stars` of `need`, by level, where they save most.
fn add_stars(need: Need, difficulty: &Difficulty, stars: &mut [u32; 10]) {
    if need.stars > 0 {
        let share = difficulty.shares.of(need)[0];
        stars[usize::from(need.level) - 1] += u32::from(share.centre.is_none());
        share.arm.into_iter().chain(share.centre).for_each(|part| add_stars(part, difficulty, stars));
    }
}

/// The plot with an empty queue. Its buildings stay, and a cell beside one outside is as a wall.
fn start(plot: Plot, position: &Position) -> PlanPrefix {
    let board = position.board();
    let may_merge = |side: Cell| {
        !plot.size.contains(plot.inner(side)) && board[side].is_some_and(|level| level != Level::TOP)
    };
    let level = |cell| board[cell].or(board.size().neighbours(cell).any(may_merge).then_some(Level::TOP));
    let board = Grid::from_fn(plot.size, |cell| level(plot.outer(cell)));
    let game = Game { board, queue: Vec::new(), ..*position.game() };
    let mut prefix = PlanPrefix::new(&[], &game.start(), false);
    prefix.buildings().into_iter().for_each(|cell| prefix.abandon(cell));
    prefix
}
