//! The ways to cut down a file of cases. Each lessens, in this order, its cases, ghosts, area or corridor.

use std::sync::LazyLock;

use gridwright_base::{Cell, Grid, Random};
use gridwright_ghosts::{Agent, Maze, Puzzle};

use super::{Case, File};
use crate::shrink::{Edit, Shrink, without};

/// A case's maze and ghosts, which an edit may leave unfit to be a case.
struct Sketch {
    open: Grid<bool>,
    agents: Vec<Agent>,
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
    fn edits(&self) -> Vec<Edit<Self>> {
        let mut edits = Vec::<Edit<Self>>::new();
        if let count @ 2.. = self.cases.len() {
            for index in 0..count {
                edits.push(Box::new(move |file| *file = file.cases.swap_remove(index).into()));
            }
            for index in 0..count {
                edits.push(Box::new(move |file| drop(file.cases.remove(index))));
            }
        }
        for (index, Case { puzzle, .. }) in self.cases.iter().enumerate() {
            for edit in Sketch::of(puzzle).edits() {
                edits.push(Box::new(move |file| apply(&edit, &mut file.cases[index])));
            }
            // A winding maze can rarely lose a row, so a fresh start may get further than any cut.
            for tiny in TINY.iter().filter(|tiny| bulk(&tiny.puzzle) < bulk(puzzle)) {
                edits.push(Box::new(move |file| file.cases[index] = tiny.clone()));
            }
        }
        edits
    }

    fn text(&self) -> String {
        self.text()
    }
}

fn apply(edit: &Edit<Sketch>, case: &mut Case) {
    let mut sketch = Sketch::of(&case.puzzle);
    edit(&mut sketch);
    if let Some(smaller) = case.changed(Maze::new(sketch.open), sketch.agents) {
        *case = smaller;
    }
}

impl Sketch {
    fn of(puzzle: &Puzzle) -> Self {
        Self { open: puzzle.maze().grid().clone(), agents: puzzle.agents().to_vec() }
    }

    fn edits(&self) -> Vec<Edit<Self>> {
        let size = self.open.size();
        let mut edits: Vec<Edit<Self>> = vec![Box::new(Self::prune)];
        for ghost in 0..self.agents.len() {
            edits.push(Box::new(move |sketch| _ = sketch.agents.remove(ghost)));
        }
        let rows = (0..size.rows).map(|row| (Some(row), None));
        for (row, column) in rows.chain((0..size.columns).map(|column| (None, Some(column)))) {
            edits.push(Box::new(move |sketch| sketch.cut(row, column)));
        }
        for cell in size.cells().filter(|&cell| self.is_dead_end(cell)) {
            // A letter on a dead end that is walled up moves to a free cell nearby.
            let mut free = Vec::from_iter(size.cells().filter(|&free| self.is_free(free)));
            free.sort_by_key(|free| free.distance(cell));
            for refuge in free.into_iter().take(if self.is_free(cell) { 1 } else { 4 }) {
                edits.push(Box::new(move |sketch| {
                    sketch.open[cell] = false;
                    sketch.move_letters(|letter| if letter == cell { refuge } else { letter });
                }));
            }
        }
        edits
    }

    /// Walls up dead ends until each has a letter on it.
    fn prune(&mut self) {
        let cells = self.open.size().cells();
        while let Some(cell) = cells.clone().find(|&cell| self.is_dead_end(cell) && self.is_free(cell)) {
            self.open[cell] = false;
        }
    }

    /// Takes out a row or a column. A letter on it passes to the next.
    fn cut(&mut self, row: Option<u16>, column: Option<u16>) {
        let span = |gone: Option<u16>| gone.map(usize::from).map_or(0..0, |gone| gone..gone + 1);
        self.open = without(&self.open, span(row), span(column));
        let shifted =
            |place: u16, gone: Option<u16>| place - u16::from(gone.is_some_and(|gone| place > gone));
        self.move_letters(|letter| Cell::new(shifted(letter.row, row), shifted(letter.column, column)));
    }

    fn move_letters(&mut self, to: impl Fn(Cell) -> Cell) {
        for agent in &mut self.agents {
            *agent = Agent { start: to(agent.start), goal: to(agent.goal) };
        }
    }

    fn is_dead_end(&self, cell: Cell) -> bool {
        self.open[cell] && self.open.size().neighbours(cell).filter(|&side| self.open[side]).count() == 1
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.open[cell] && self.agents.iter().all(|agent| agent.start != cell && agent.goal != cell)
    }
}
