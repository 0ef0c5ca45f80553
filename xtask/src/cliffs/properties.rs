//! What a user may expect of `auto` on any town: no choice of theirs does much better, and no gift does harm.

use gridwright_base::{Cell, Grid, Limits, Random, Size};
use gridwright_town::generate::{Recipe, weights};
use gridwright_town::{Algorithm, Game, Level, Options, solve};

/// `auto` may fall short of a rival by one part in this many.
const TOLERANCE: i64 = 50;

/// The game of a seed: any shape, from a line to a large square.
pub fn recipe(seed: u64) -> Recipe {
    let mut random = Random::new(seed);
    let rows = random.pick(&[1, 2, 3, 4, 6, 9, 14, 24]);
    Recipe {
        size: Size::new(rows, random.between(usize::from(rows).max(4), 30) as u16),
        queue: random.pick(&[40, 150, 400, 1000]),
        weights: random.pick(&[
            Recipe::CLASSIC.weights,
            weights(&[4, 3, 2, 1]),
            weights(&[1]),
            weights(&[1; 6]),
        ]),
        stars: random.pick(&[0, 3, 10, 300]),
        bombs: random.pick(&[0, 3, 50]),
        filled: random.pick(&[0.0, 0.0, 0.0, 0.3]),
        walls: random.pick(&[0.0, 0.0, 0.25]),
        ..Recipe::CLASSIC
    }
}

/// Each comparison's name, with the score that should be the higher and its rival's.
pub fn comparisons(seed: u64, nodes: u64) -> Vec<(&'static str, i64, i64)> {
    let score = |game: &Game, algorithm, nodes| {
        solve(game, &Options { algorithm, ..Options::default() }, &Limits::of_nodes(nodes)).value.unwrap_or(0)
    };
    let recipe = recipe(seed);
    let game = recipe.generate(seed);
    let auto = |game: &Game| score(game, Algorithm::Auto, nodes);
    let singles = Algorithm::ALL.iter().filter(|&&algorithm| algorithm != Algorithm::Auto);
    let best_single = singles.map(|&algorithm| score(&game, algorithm, nodes / 10)).max().unwrap_or(0);
    let usual = auto(&game);
    vec![
        ("a single algorithm with a tenth of the work", usual, best_single),
        ("a wall around it", auto(&enlarged(&game, Some(Level::TOP))), usual),
        ("more room", auto(&enlarged(&game, None)), usual),
        ("more items", auto(&Game { stars: game.stars + 3, bombs: game.bombs + 3, ..game.clone() }), usual),
        ("a longer queue", auto(&Recipe { queue: recipe.queue * 3 / 2, ..recipe }.generate(seed)), usual),
        ("three times the work", score(&game, Algorithm::Auto, 3 * nodes), usual),
    ]
}

pub fn is_cliff(score: i64, rival: i64) -> bool {
    score < rival - rival / TOLERANCE
}

/// `game` with three more cells of `content` on each side.
fn enlarged(game: &Game, content: Option<Level>) -> Game {
    let size = Size::new(game.board.size().rows + 6, game.board.size().columns + 6);
    let inner = |cell: Cell| Cell::new(cell.row.wrapping_sub(3), cell.column.wrapping_sub(3));
    Game {
        board: Grid::from_fn(size, |cell| game.board.get(inner(cell)).copied().unwrap_or(content)),
        ..game.clone()
    }
}
