//! A part of a game as a game of its own, so that a search pays only for the cells that it can use.

use std::cell::RefCell;

use gridwright_base::{Cell, Grid, Incumbent, ProofKind, Size, Turn};

use crate::bound::{upper_bound, with_a_wall_bombed};
use crate::{Game, Level, Move};

/// Some rows and columns of a board, or the game after an opening. No building outside can merge with one
/// inside, so a plan for the window scores the same on the whole board.
pub(super) struct Window {
    rows: Vec<u16>,
    columns: Vec<u16>,
    pub game: Game,
    /// Whether everything outside is wall.
    holds_all_room: bool,
    /// The moves that lead to it, and their score.
    opening: (Vec<Move>, i64),
}

impl Window {
    fn new(game: &Game, rows: Vec<u16>, columns: Vec<u16>, holds_all_room: bool) -> Self {
        let size = Size::new(rows.len() as u16, columns.len() as u16);
        let outer = |cell: Cell| Cell::new(rows[usize::from(cell.row)], columns[usize::from(cell.column)]);
        let board = Grid::from_fn(size, |cell| game.board[outer(cell)]);
        Self {
            rows,
            columns,
            game: Game { board, queue: game.queue.clone(), ..*game },
            holds_all_room,
            opening: (Vec::new(), 0),
        }
    }

    /// The whole board after `opening`, which must be legal.
    pub fn after(game: &Game, opening: Vec<Move>) -> Self {
        let position = game.replay(&opening).expect("the opening is legal");
        let Size { rows, columns } = game.board.size();
        let opening = (opening, position.score());
        Self {
            rows: (0..rows).collect(),
            columns: (0..columns).collect(),
            game: position.remainder(),
            holds_all_room: false,
            opening,
        }
    }

    /// The board without the rows and columns that are all wall, but for one between two rooms.
    /// `None` if there are none to drop, or no others.
    pub fn without_walls(game: &Game) -> Option<Self> {
        let size = game.board.size();
        let (mut rows, mut columns) = (vec![false; size.rows.into()], vec![false; size.columns.into()]);
        for cell in size.cells().filter(|&cell| game.board[cell] != Some(Level::TOP)) {
            (rows[usize::from(cell.row)], columns[usize::from(cell.column)]) = (true, true);
        }
        let kept = |has_room: &[bool]| -> Option<Vec<u16>> {
            let last = has_room.iter().rposition(|&has_room| has_room)?;
            let is_kept = |&line: &usize| has_room[line] || line > 0 && has_room[line - 1];
            Some((0..=last).filter(is_kept).map(|line| line as u16).collect())
        };
        let (rows, columns) = (kept(&rows)?, kept(&columns)?);
        (rows.len() * columns.len() < size.area()).then(|| Self::new(game, rows, columns, true))
    }

    /// Of the largest near-square shape that `fits`, the rectangle with most empty cells. `None` if the whole
    /// board fits, or each such rectangle has a building just outside.
    pub fn emptiest(game: &Game, fits: impl Fn(Size) -> bool) -> Option<Self> {
        let whole = game.board.size();
        if fits(whole) {
            return None;
        }
        let size = largest_shape(whole, fits);
        let empty = Sums::new(game, |level| level.is_none());
        let built = Sums::new(game, |level| level.is_some_and(|level| level != Level::TOP));
        let corners = Size::new(whole.rows - size.rows + 1, whole.columns - size.columns + 1).cells();
        let apart = corners.filter(|&corner| built.within(corner, size, 1) == built.within(corner, size, 0));
        let Cell { row, column } = apart.max_by_key(|&corner| empty.within(corner, size, 0))?;
        Some(Self::new(
            game,
            (row..row + size.rows).collect(),
            (column..column + size.columns).collect(),
            false,
        ))
    }

    fn outward(&self, plan: &[Move]) -> Vec<Move> {
        let outer =
            |cell: Cell| Cell::new(self.rows[usize::from(cell.row)], self.columns[usize::from(cell.column)]);
        let moves = plan.iter().map(|played| Move { cell: outer(played.cell), ..*played });
        self.opening.0.iter().copied().chain(moves).collect()
    }

    /// `None` if the plan leaves the window, or bombs a wall that may stand for several.
    fn inward(&self, plan: &[Move]) -> Option<Vec<Move>> {
        let inner = |played: &Move| {
            let row = self.rows.binary_search(&played.cell.row).ok()?;
            let column = self.columns.binary_search(&played.cell.column).ok()?;
            Some(Move { cell: Cell::new(row as u16, column as u16), ..*played })
        };
        let plan = plan.strip_prefix(&self.opening.0[..])?;
        plan.iter().map(inner).collect::<Option<Vec<Move>>>().filter(|plan| self.game.replay(plan).is_ok())
    }
}

fn largest_shape(whole: Size, fits: impl Fn(Size) -> bool) -> Size {
    let mut size = Size::new(1, 1);
    loop {
        let mut larger = [Size::new(size.rows + 1, size.columns), Size::new(size.rows, size.columns + 1)];
        larger.sort_by_key(|size| size.rows.max(size.columns));
        let is_allowed =
            |size: &Size| size.rows <= whole.rows && size.columns <= whole.columns && fits(*size);
        match larger.into_iter().find(is_allowed) {
            Some(larger) => size = larger,
            None => return size,
        }
    }
}

/// A summed-area table: how many cells above and to the left of each corner count.
struct Sums(Grid<u32>);

impl Sums {
    fn new(game: &Game, counts: impl Fn(Option<Level>) -> bool) -> Self {
        let size = game.board.size();
        let mut sums = Grid::filled(Size::new(size.rows + 1, size.columns + 1), 0);
        for cell @ Cell { row, column } in size.cells() {
            let sides = sums[Cell::new(row + 1, column)] + sums[Cell::new(row, column + 1)];
            sums[Cell::new(row + 1, column + 1)] = sides - sums[cell] + u32::from(counts(game.board[cell]));
        }
        Self(sums)
    }

    /// The count in the rectangle of `size` at `corner`, with a `margin` around it.
    fn within(&self, corner: Cell, size: Size, margin: u16) -> u32 {
        let (top, left) = (corner.row.saturating_sub(margin), corner.column.saturating_sub(margin));
        let bottom = (corner.row + size.rows + margin).min(self.0.size().rows - 1);
        let right = (corner.column + size.columns + margin).min(self.0.size().columns - 1);
        let at = |row, column| self.0[Cell::new(row, column)];
        at(bottom, right) + at(top, left) - at(top, right) - at(bottom, left)
    }
}

/// A window, and the best that is known for it. Several stages may share one.
pub(super) struct Subgame<'a> {
    window: &'a Window,
    incumbent: RefCell<Incumbent<'a, Game>>,
}

impl<'a> Subgame<'a> {
    pub fn new(window: &'a Window) -> Self {
        let bound = upper_bound(&window.game);
        let mut incumbent =
            Incumbent::new(&window.game, bound.score, ProofKind::Counting.because(bound.reason));
        incumbent.offer(Vec::new(), "none");
        Self { window, incumbent: RefCell::new(incumbent) }
    }

    /// Gives `stage` a turn in the window, and passes on to `outer` what it finds.
    pub fn turn(
        &self,
        outer: &mut Incumbent<Game>,
        stage: impl FnOnce(&mut Incumbent<Game>) -> Turn,
    ) -> Turn {
        let inner = &mut *self.incumbent.borrow_mut();
        let to_beat = self.to_beat(outer);
        if self.window.holds_all_room || inner.bound() >= outer.bound() {
            inner.set_gap(outer.gap());
        }
        if Some(to_beat) > inner.value()
            && let Some((plan, name)) =
                outer.plan().and_then(|plan| self.window.inward(plan)).zip(outer.algorithm())
        {
            inner.offer(plan, name);
        }
        if inner.bound() <= to_beat || inner.is_settled() {
            self.pass_on(inner, outer);
            return Turn::Retired;
        }
        let turn = stage(inner);
        self.pass_on(inner, outer);
        turn
    }

    /// The score in the window that would match `outer`'s.
    fn to_beat(&self, outer: &Incumbent<Game>) -> i64 {
        outer.value().unwrap_or(0) - self.window.opening.1
    }

    fn pass_on(&self, inner: &Incumbent<Game>, outer: &mut Incumbent<Game>) {
        if inner.value() > Some(self.to_beat(outer))
            && let Some((plan, name)) = inner.plan().zip(inner.algorithm())
        {
            // Past a bombed wall the window may differ from the board, so only the legal part counts.
            outer.offer(outer.puzzle().best_prefix(&self.window.outward(plan)).to_vec(), name);
        }
        // A plan either bombs a wall, or is a plan for the window.
        if self.window.holds_all_room && inner.bound() < outer.bound() {
            let otherwise = with_a_wall_bombed(outer.puzzle()).map_or(0, |bound| bound.score);
            outer.tighten(inner.bound().max(otherwise), || {
                if otherwise > inner.bound() {
                    return ProofKind::Counting.because(
                        "no plan scores more, even if a wall is bombed: the tiles and the room are too few",
                    );
                }
                inner.proof().kind.because(format!("between the walls, {}", inner.proof()))
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::text::Reader;

    use super::*;
    use crate::format::read_game;

    fn game(size: &str, rows: &str) -> Game {
        read_game(Reader::new(format!("{size}\n0 0\n{}\n1\n1\n", rows.replace('/', "\n")).as_bytes()))
            .unwrap()
    }

    #[test]
    fn walls_shrink_to_one_line_between_rooms() {
        let window = Window::without_walls(&game("4 8", "99999999/9..99919/9.999999/99999999")).unwrap();
        assert_eq!(window.game, game("2 4", "..91/.999"));
        assert!(Window::without_walls(&game("1 3", ".9.")).is_none());
        assert!(Window::without_walls(&game("1 2", "99")).is_none());
    }

    #[test]
    fn a_window_keeps_clear_of_buildings_outside() {
        let columns =
            |line| Window::emptiest(&game("1 9", line), |size| size.area() <= 3).map(|window| window.columns);
        assert_eq!(columns("9...9...1"), Some(vec![1, 2, 3]));
        assert_eq!(columns("111111111"), None);
    }
}
