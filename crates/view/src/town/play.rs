//! The page for playing a town, and the answers to its questions.

use gridwright_base::text::Reader;
use gridwright_base::{Grid, Size};
use gridwright_town::format::{read_game, write_game};
use gridwright_town::generate::Recipe;
use gridwright_town::{Action, Game, Level, Move, Options, Points, Position, solve};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use super::review::Review;
use super::{TownReplay, data};
use crate::page::{Page, TooLarge, modules, web};
use crate::play::{Answers, Opening, Refusal, Source};

const PAGE: Page = Page {
    kind: "Town · play",
    body: web!("town/play.html"),
    modules: &[
        crate::page::BOARD,
        crate::page::PLAYING,
        super::MODULES,
        modules!["town/previews.js", "town/state.js", "town/play.js"],
    ],
};

// Most questions carry the whole game, and the browser stores it.
const MOST_CELLS: usize = 10_000;
const MOST_TILES: usize = 100_000;
const MOST_PREVIEWS: usize = 400;

/// Short enough to finish by hand.
const FRESH: Recipe = Recipe { queue: 120, stars: 3, bombs: 2, filled: 0.2, ..Recipe::CLASSIC };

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
    /// An action's index and a cell's.
    moves: Vec<(usize, usize)>,
    /// The number of those moves that a search keeps.
    #[serde(default)]
    at: usize,
    next: Option<(usize, usize)>,
}

#[derive(Deserialize)]
struct NewGame {
    seed: u64,
    points: [u32; 9],
}

/// One action on several cells, with no more of the game than one move depends on.
#[derive(Deserialize)]
struct Previews {
    rows: u16,
    columns: u16,
    board: String,
    tile: u8,
    stars: u32,
    bombs: u32,
    points: [u32; 9],
    action: usize,
    cells: Vec<usize>,
}

impl Opening {
    /// The game that `seed` gives to someone who names no file.
    pub fn fresh_town(seed: u64, points: Points) -> Self {
        let game = Game { points, ..FRESH.generate(seed) };
        Self { source: Source::Generated, ..opening("A generated town", &TownReplay::new(&game, &[])) }
    }

    /// A game at the end of its plan, or at the plan's fault.
    pub fn town(name: &str, replay: &TownReplay) -> Result<Self, TooLarge> {
        check_size(replay.game).map(|()| opening(name, replay))
    }
}

fn opening(name: &str, replay: &TownReplay) -> Opening {
    let mut text = Vec::new();
    write_game(replay.game, &mut text).expect("writing to memory");
    let (game, points) = (String::from_utf8_lossy(&text), replay.game.points.table());
    let size = replay.game.board.size();
    let moves: Vec<_> =
        replay.moves.iter().map(|played| (played.action as u8, size.index(played.cell))).collect();
    let (at, fault) = (moves.len(), data::Fault::of(replay));
    Opening {
        kind: "town",
        name: name.to_owned(),
        source: if at > 0 || fault.is_some() { Source::Plan } else { Source::Puzzle },
        state: json!({ "game": game, "points": points, "moves": moves, "at": at, "fault": fault }),
        identity: json!([game, points]),
        page: &PAGE,
    }
}

pub fn answer(route: &str, body: &[u8], answers: &Answers) -> Result<Value, Refusal> {
    match route {
        "new" => {
            let NewGame { seed, points } = from_slice(body)?;
            Ok(Opening::fresh_town(seed, table(points)?).state)
        }
        "previews" => from_slice::<Previews>(body)?.answer(),
        "open" | "try" | "solve" | "review" => from_slice::<Question>(body)?.answer(route, answers),
        _ => Err(Refusal::no_route()),
    }
}

impl PlayedTown {
    pub fn game(&self) -> Result<Game, Refusal> {
        let game = Game { points: table(self.points)?, ..read_game(Reader::new(self.game.as_bytes()))? };
        check_size(&game)?;
        Ok(game)
    }
}

impl Question {
    fn answer(self, route: &str, answers: &Answers) -> Result<Value, Refusal> {
        let game = self.town.game()?;
        let moves = self.moves.iter().map(|&pair| decode(&game, pair)).collect::<Result<Vec<_>, _>>()?;
        let end = game.replay(&moves)?;
        let replay = TownReplay::new(&game, &moves);
        Ok(match route {
            "open" => json!(data::History::of(&replay)),
            "review" => json!(answers.search(|limits| Review::of(&replay, limits))),
            "try" => {
                let next = decode(&game, self.next.ok_or_else(no_move)?)?;
                match end.level_of(next) {
                    Ok(_) => json!({ "step": data::steps(end, &[next]).pop() }),
                    Err(why) => json!({ "illegal": why.to_string() }),
                }
            }
            _ => {
                let (kept, rest) = moves.split_at(self.at.min(moves.len()));
                improve(game.replay(kept)?, rest, answers)
            }
        })
    }
}

/// The solver's line from `position`, which is no worse than `rest`.
fn improve(position: Position, rest: &[Move], answers: &Answers) -> Value {
    let options = Options { start: rest.to_vec(), ..Options::default() };
    let outcome = answers.search(|limits| solve(&position.remainder(), &options, limits));
    json!({
        "total": position.score() + outcome.value.unwrap_or(0),
        "bound": position.score() + outcome.bound,
        "steps": data::steps(position, &outcome.plan.unwrap_or_default()),
    })
}

impl Previews {
    fn answer(self) -> Result<Value, Refusal> {
        let Self { rows, columns, board, tile, stars, bombs, points, action, cells } = self;
        let size = Size::new(rows, columns);
        if board.len() != size.area() || cells.len() > MOST_PREVIEWS {
            return Err(Refusal::new(400, "the parts of the question do not fit together"));
        }
        let board =
            Grid::new(size, board.bytes().map(|digit| Level::new(digit.wrapping_sub(b'0'))).collect());
        let game =
            Game { board, stars, bombs, queue: Vec::from_iter(Level::new(tile)), points: table(points)? };
        check_size(&game)?;
        let preview = |cell| {
            Ok(match data::step(&mut game.start(), decode(&game, (action, cell))?) {
                Ok(step) => json!({ "step": step }),
                Err(why) => json!({ "illegal": why.to_string() }),
            })
        };
        cells.into_iter().map(preview).collect()
    }
}

fn table(points: [u32; 9]) -> Result<Points, Refusal> {
    Points::custom(points).ok_or_else(|| Refusal::new(400, "a level has too many points"))
}

fn decode(game: &Game, (action, cell): (usize, usize)) -> Result<Move, Refusal> {
    let size = game.board.size();
    let action = Action::ALL.get(action).filter(|_| cell < size.area()).ok_or_else(no_move)?;
    Ok(Move { action: *action, cell: size.cell(cell) })
}

fn no_move() -> Refusal {
    Refusal::new(400, "a move is an action and a cell of the board")
}

fn check_size(game: &Game) -> Result<(), TooLarge> {
    TooLarge::check(game.board.size().area(), MOST_CELLS, "cells")?;
    TooLarge::check(game.queue.len(), MOST_TILES, "tiles in the queue")
}
