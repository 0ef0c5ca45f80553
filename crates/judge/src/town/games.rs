//! The games that a stress test gives a program, and the ways to cut one down.

use std::ops::Range;

use gridwright_base::{Grid, Random, Size};
use gridwright_town::format::game_text;
use gridwright_town::generate::{Recipe, Weights, weights};
use gridwright_town::{Game, Level};

use crate::shrink::{Edit, Shrink, without};

/// Narrow mixes merge often, and the high ones reach the levels where tables and loops end.
const MIXES: [Weights; 6] = [
    weights(&[1]),
    weights(&[6, 3, 1]),
    weights(&[3, 3, 2, 1]),
    weights(&[0, 0, 2, 2, 1]),
    weights(&[0, 0, 0, 0, 0, 2, 2, 2, 1]),
    weights(&[1; 8]),
];

/// A small game. Those of a higher `index` may be larger.
pub(super) fn draw(index: usize, random: &mut Random) -> Game {
    let side = (3 + index / 8).min(7);
    let [rows, columns] = [(); 2].map(|()| random.between(1, side) as u16);
    let [stars, bombs] = [(); 2].map(|()| random.pick(&[0, 1, 2, 8]));
    let (size, weights) = (Size::new(rows, columns), random.pick(&MIXES));
    let (queue, filled) = (random.between(1, 4 * size.area()), random.pick(&[0.0, 0.3, 0.6, 0.9]));
    Recipe { size, queue, weights, stars, bombs, filled, filled_weights: weights, walls: 0.0 }
        .generate(random.bits())
}

impl Shrink for Game {
    fn edits(&self) -> Vec<Edit<Self>> {
        let (size, mut edits) = (self.board.size(), Vec::<Edit<Self>>::new());
        let fewer = |count: u32| {
            [0, count / 2, count.saturating_sub(1)].into_iter().filter(move |&less| less < count)
        };
        for stars in fewer(self.stars) {
            edits.push(Box::new(move |game| game.stars = stars));
        }
        for bombs in fewer(self.bombs) {
            edits.push(Box::new(move |game| game.bombs = bombs));
        }
        for tiles in stretches(self.queue.len()) {
            edits.push(Box::new(move |game| drop(game.queue.drain(tiles.clone()))));
        }
        for rows in stretches(size.rows.into()) {
            edits.push(Box::new(move |game| game.board = without(&game.board, rows.clone(), 0..0)));
        }
        for columns in stretches(size.columns.into()) {
            edits.push(Box::new(move |game| game.board = without(&game.board, 0..0, columns.clone())));
        }
        for cell in size.cells().filter(|&cell| self.board[cell].is_some()) {
            edits.push(Box::new(move |game| game.board[cell] = None));
        }
        edits.push(Box::new(lower_levels));
        edits
    }

    fn text(&self) -> String {
        game_text(self)
    }
}

/// Lowers every level by one, which keeps the merges as they are.
fn lower_levels(game: &mut Game) {
    let lower = |level: Level| Level::new(level.get() - 1);
    if let Some(queue) = game.queue.iter().copied().map(lower).collect() {
        game.queue = queue;
        game.board = Grid::from_fn(game.board.size(), |cell| game.board[cell].and_then(lower));
    }
}

/// Halves of `0..length`, then quarters and so on, each from the end. None is the whole: an empty queue
/// would trip many a program's reader, which is not the fault being sought.
fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths =
        std::iter::successors(Some(length / 2), |width| Some(width / 2)).take_while(|&width| width > 0);
    widths.flat_map(move |width| (width..=length).rev().step_by(width).map(move |end| end - width..end))
}
