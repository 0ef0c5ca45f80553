//! The ways to cut down a file of cases. Each lessens, in this order, its cases, ghosts, area or corridor.

use std::sync::LazyLock;

use gridwright_base::{Cell, Grid, Random};
use gridwright_ghosts::{Agent, Maze, Puzzle, promises};

use super::{Case, File};
use crate::shrink::{Shrink, without};

pub(crate) enum Edit {
    KeepOnly(usize),
    Drop(usize),
    Change(usize, Change),
}

pub(crate) enum Change {
    /// A winding maze can rarely lose a row, so a fresh start may get further than any cut.
    Replace(&'static Case),
    DropGhost(usize),
    DropRow(u16),
    DropColumn(u16),
    /// Walls up dead ends until each has a letter on it.
    Prune,
    /// Walls up one dead end, and moves its letter, if it has one, to `refuge`.
    Close {
        cell: Cell,
        refuge: Cell,
    },
}

/// Small cases, the smallest first.
static TINY: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut random = Random::new(0);
    let mut cases: Vec<Case> = (0..200).map(|_| Case::small(&mut random)).collect();
    cases.retain(|case| case.puzzle.maze().size().area() <= 30);
    cases.sort_by_key(|case| bulk(&case.puzzle));
    cases
});

fn bulk(puzzle: &Puzzle) -> [usize; 3] {
    [puzzle.agents().len(), puzzle.maze().size().area(), puzzle.maze().open_cells().count()]
}

impl Shrink for File {
    type Edit = Edit;

    fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        if let count @ 2.. = self.cases.len() {
            edits.extend((0..count).map(Edit::KeepOnly).chain((0..count).map(Edit::Drop)));
        }
        for (index, case) in self.cases.iter().enumerate() {
            edits.extend(changes(&case.puzzle).into_iter().map(|change| Edit::Change(index, change)));
        }
        edits
    }

    fn edited(&self, edit: &Edit) -> Option<Self> {
        let mut cases = self.cases.clone();
        match *edit {
            Edit::KeepOnly(index) => cases = vec![cases.swap_remove(index)],
            Edit::Drop(index) => drop(cases.remove(index)),
            Edit::Change(index, ref change) => cases[index] = changed(&cases[index].puzzle, change)?,
        }
        Some(Self { cases })
    }

    fn text(&self) -> String {
        self.text()
    }
}

fn changes(puzzle: &Puzzle) -> Vec<Change> {
    let (maze, size) = (puzzle.maze(), puzzle.maze().size());
    let mut changes = vec![Change::Prune];
    changes.extend((0..puzzle.agents().len()).map(Change::DropGhost));
    changes.extend((0..size.rows).map(Change::DropRow).chain((0..size.columns).map(Change::DropColumn)));
    for cell in maze.open_cells().filter(|&cell| is_dead_end(maze.grid(), cell)) {
        if is_lettered(puzzle, cell) {
            let mut refuges: Vec<Cell> =
                maze.open_cells().filter(|&free| !is_lettered(puzzle, free)).collect();
            refuges.sort_by_key(|free| free.distance(cell));
            changes.extend(refuges.into_iter().take(4).map(|refuge| Change::Close { cell, refuge }));
        } else {
            changes.push(Change::Close { cell, refuge: cell });
        }
    }
    changes.extend(TINY.iter().filter(|tiny| bulk(&tiny.puzzle) < bulk(puzzle)).map(Change::Replace));
    changes
}

fn changed(puzzle: &Puzzle, change: &Change) -> Option<Case> {
    let (mut open, mut agents) = (puzzle.maze().grid().clone(), puzzle.agents().to_vec());
    match *change {
        Change::Replace(case) => return Some(case.clone()),
        Change::DropGhost(ghost) => drop(agents.remove(ghost)),
        Change::DropRow(row) => cut(&mut open, &mut agents, Some(row), None),
        Change::DropColumn(column) => cut(&mut open, &mut agents, None, Some(column)),
        Change::Prune => {
            let is_bare = |open: &Grid<bool>, cell| is_dead_end(open, cell) && !is_lettered(puzzle, cell);
            while let Some(cell) = open.size().cells().find(|&cell| is_bare(&open, cell)) {
                open[cell] = false;
            }
        }
        Change::Close { cell, refuge } => {
            open[cell] = false;
            move_letters(&mut agents, |letter| if letter == cell { refuge } else { letter });
        }
    }
    let smaller = Puzzle::new(Maze::new(open), agents).ok().filter(|smaller| smaller != puzzle)?;
    Case::tolerating(smaller, &promises::broken(puzzle))
}

/// Takes out a row or a column. A letter on it passes to the next.
fn cut(open: &mut Grid<bool>, agents: &mut [Agent], row: Option<u16>, column: Option<u16>) {
    let span = |gone: Option<u16>| gone.map(usize::from).map_or(0..0, |gone| gone..gone + 1);
    *open = without(open, span(row), span(column));
    let shifted = |place: u16, gone: Option<u16>| place - u16::from(gone.is_some_and(|gone| place > gone));
    move_letters(agents, |letter| Cell::new(shifted(letter.row, row), shifted(letter.column, column)));
}

fn move_letters(agents: &mut [Agent], to: impl Fn(Cell) -> Cell) {
    for agent in agents {
        *agent = Agent { start: to(agent.start), goal: to(agent.goal) };
    }
}

fn is_dead_end(open: &Grid<bool>, cell: Cell) -> bool {
    open[cell] && open.size().neighbours(cell).filter(|&side| open[side]).count() == 1
}

fn is_lettered(puzzle: &Puzzle, cell: Cell) -> bool {
    puzzle.agents().iter().any(|agent| agent.start == cell || agent.goal == cell)
}
