//! Towns as the application opens them, and the answers to its questions about them.

use gridwright_base::text::Reader;
use gridwright_base::{Limits, Stop};
use gridwright_town::format::{game_text, read_game};
use gridwright_town::generate::Recipe;
use gridwright_town::{Action, Game, Move, Options, Points, solve};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use super::review::Review;
use super::{TownReplay, data};
use crate::{Opening, Refusal, Work};

/// Short enough to finish by hand.
const FRESH: Recipe = Recipe { queue: 120, stars: 3, bombs: 2, filled: 0.2, ..Recipe::CLASSIC };

/// An action's index and a cell's.
type Pair = (usize, usize);

/// A game as a page holds it.
#[derive(Deserialize)]
pub struct PlayedTown {
    game: String,
    points: [u32; 9],
}

#[derive(Deserialize)]
struct Question {
    #[serde(flatten)]
    town: PlayedTown,
    moves: Vec<Pair>,
    /// The number of those moves that a search keeps.
    #[serde(default)]
    at: usize,
    next: Option<Pair>,
}

impl Opening {
    /// The game that `seed` gives to someone who names no file.
    pub fn fresh_town(seed: u64, points: Points) -> Self {
        let work = Work::town(&TownReplay::new(&Game { points, ..FRESH.generate(seed) }, &[]));
        let origin = Some(json!([work.state["game"], work.state["points"]]));
        Self { origin, ..Self::of("A generated town", work) }
    }
}

impl Work {
    /// A game at the end of its plan, or at the plan's fault.
    pub fn town(replay: &TownReplay) -> Self {
        let (game, size) = (game_text(replay.game), replay.game.board.size());
        let moves: Vec<_> =
            replay.moves.iter().map(|played| (played.action as u8, size.index(played.cell))).collect();
        let (at, fault) = (moves.len(), &replay.mishap);
        let state =
            json!({ "game": game, "points": replay.game.points.table(), "moves": moves, "fault": fault });
        Self { kind: "town", state, at, planned: at > 0 || fault.is_some() }
    }
}

impl PlayedTown {
    pub fn game(&self) -> Result<Game, Refusal> {
        Ok(Game { points: table(self.points)?, ..read_game(Reader::new(self.game.as_bytes()))? })
    }
}

pub fn answer(route: &str, body: &[u8], limits: &Limits) -> Result<Value, Refusal> {
    let Question { town, moves, at, next } = from_slice(body)?;
    let game = town.game()?;
    let moves = moves.iter().map(|&pair| decode(&game, pair)).collect::<Result<Vec<_>, _>>()?;
    let end = game.replay(&moves)?;
    Ok(match route {
        "open" => data::history(&TownReplay::new(&game, &moves)),
        "review" => json!(Review::of(&TownReplay::new(&game, &moves), limits)),
        "try" => {
            let next = decode(&game, next.ok_or_else(no_move)?)?;
            match end.level_of(next) {
                Ok(_) => json!({ "step": data::steps(end, &[next]).pop() }),
                Err(why) => json!({ "illegal": why.to_string() }),
            }
        }
        "solve" => {
            let (kept, rest) = moves.split_at(at.min(moves.len()));
            let (position, options) =
                (game.replay(kept)?, Options { start: rest.to_vec(), ..Options::default() });
            let outcome = solve(&position.remainder(), &options, limits);
            json!({
                "total": position.score() + outcome.value.unwrap_or(0),
                "bound": position.score() + outcome.bound,
                "isOutOfMemory": outcome.stop == Some(Stop::Memory),
                "steps": data::steps(position, &outcome.plan.unwrap_or_default()),
            })
        }
        _ => return Err(Refusal::no_route()),
    })
}

pub fn table(points: [u32; 9]) -> Result<Points, Refusal> {
    Ok(Points::new(points)?)
}

fn decode(game: &Game, (action, cell): Pair) -> Result<Move, Refusal> {
    let size = game.board.size();
    let action = Action::ALL.get(action).filter(|_| cell < size.area()).ok_or_else(no_move)?;
    Ok(Move { action: *action, cell: size.cell(cell) })
}

fn no_move() -> Refusal {
    Refusal::new(400, "a move is an action and a cell of the board")
}
