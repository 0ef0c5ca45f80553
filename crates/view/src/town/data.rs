//! What the town's pages are told: the start, and what each move changed. No frame is stored.
//! `web/town/timeline.js` describes the same shapes.

use gridwright_town::bound::upper_bound;
use gridwright_town::{Effect, Level, Merge, Move, Position};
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
        "fault": replay.mishap,
    })
}

/// What `moves` do to `position`, as far as they are legal.
pub fn steps(mut position: Position, moves: &[Move]) -> Vec<Step> {
    let size = position.board().size();
    let ceilings = (MOST_CEILING_WORK / (1 + size.area() + position.queue().len())).clamp(1, MOST_CEILINGS);
    let stride = moves.len().div_ceil(ceilings);
    let step = |(&played, remaining): (&Move, usize)| {
        let Effect { level, merges, points } = position.play(played).ok()?;
        let merge =
            |merge: &Merge| (merge.level.get(), merge.cells.iter().map(|&cell| size.index(cell)).collect());
        let (merges, standing) =
            (merges.iter().map(merge).collect(), position.board()[played.cell].map_or(0, Level::get));
        let ceiling = remaining
            .is_multiple_of(stride)
            .then(|| position.score() + upper_bound(&position.remainder()).score);
        Some(Step(
            played.action as u8,
            size.index(played.cell),
            level.get(),
            standing,
            points,
            merges,
            ceiling,
        ))
    };
    moves.iter().zip((0..moves.len()).rev()).map_while(step).collect()
}
