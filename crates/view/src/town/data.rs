//! What the town's pages are told: the start, and what each move changed. No frame is stored.
//! `web/town/timeline.js` describes the same shapes.

use gridwright_town::bound::upper_bound;
use gridwright_town::{Illegal, Level, Move, Position};
use serde::Serialize;
use serde_json::{Value, json};

use super::TownReplay;

/// The bound is worked out afresh at up to this many moves, and fewer in a large game.
const MOST_CEILINGS: usize = 120;
const MOST_CEILING_WORK: usize = 20_000_000;

/// The action, the cell, the level built or bombed, the level left standing, the points, the merges, and
/// perhaps the most that the game can still come to.
#[derive(Serialize)]
pub struct Step(u8, usize, u8, u8, i64, Vec<(u8, Vec<usize>)>, Option<i64>);

pub fn history(replay: &TownReplay) -> Value {
    let game = replay.game;
    let digit = |level: Option<Level>| char::from(b'0' + level.map_or(0, Level::get));
    json!({
        "rows": game.board.size().rows,
        "columns": game.board.size().columns,
        "board": String::from_iter(game.board.values().iter().copied().map(digit)),
        "queue": String::from_iter(game.queue.iter().map(|&level| digit(Some(level)))),
        "stars": game.stars,
        "bombs": game.bombs,
        "bound": upper_bound(game).score.min(replay.bound.unwrap_or(i64::MAX)),
        "steps": steps(game.start(), replay.moves),
        "fault": fault(replay),
    })
}

pub fn fault(replay: &TownReplay) -> Option<Value> {
    let mishap = replay.mishap.as_ref()?;
    Some(json!({ "text": mishap.text, "cell": mishap.cell.map(|cell| [cell.row, cell.column]) }))
}

/// What `moves` do to `position`, as far as they are legal.
pub fn steps(mut position: Position, moves: &[Move]) -> Vec<Step> {
    let size = position.board().size();
    let ceilings = (MOST_CEILING_WORK / (1 + size.area() + position.queue().len())).clamp(1, MOST_CEILINGS);
    let stride = moves.len().div_ceil(ceilings);
    let bounded_step = |(&played, remaining): (&Move, usize)| {
        let mut step = step(&mut position, played).ok()?;
        if remaining.is_multiple_of(stride) {
            step.6 = Some(position.score() + upper_bound(&position.remainder()).score);
        }
        Some(step)
    };
    moves.iter().zip((0..moves.len()).rev()).map_while(bounded_step).collect()
}

/// Plays a move, and works out no ceiling.
pub fn step(position: &mut Position, played: Move) -> Result<Step, Illegal> {
    let (size, effect) = (position.board().size(), position.play(played)?);
    let merges = effect.merges.iter();
    Ok(Step(
        played.action as u8,
        size.index(played.cell),
        effect.level.get(),
        position.board()[played.cell].map_or(0, Level::get),
        effect.points,
        merges
            .map(|merge| (merge.level.get(), merge.cells.iter().map(|&cell| size.index(cell)).collect()))
            .collect(),
        None,
    ))
}
