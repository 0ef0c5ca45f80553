//! Making a plan of the paths that a file gives.

use gridwright_base::Cell;

use crate::{MAX_AGENTS, Plan, Puzzle};

/// Paths are padded to the longest, so a small file could otherwise ask for any amount of memory.
const MAX_CELLS: usize = 1 << 28;

/// An agent whose path has ended waits. An empty path stays empty.
pub fn padded(mut paths: Vec<Vec<Cell>>) -> Plan {
    let longest = paths.iter().map(Vec::len).max().unwrap_or(0);
    for path in &mut paths {
        if let Some(&last) = path.last() {
            path.resize(longest, last);
        }
    }
    Plan { paths }
}

/// Why a plan of so many paths and cells is not read.
pub fn size_fault(agents: usize, length: usize) -> Option<String> {
    if agents > MAX_AGENTS {
        return Some(format!("the agents are above the limit of {MAX_AGENTS}"));
    }
    (agents.saturating_mul(length) > MAX_CELLS)
        .then(|| format!("agents times steps is above the limit of {MAX_CELLS}"))
}

/// What to tell the author of an illegal plan that would be legal with its moves, or the map, upside down.
pub fn upside_down_hint(puzzle: &Puzzle, plan: &Plan) -> Option<&'static str> {
    if plan.paths.iter().any(Vec::is_empty) {
        return None;
    }
    // A row is mirrored by taking it from twice the axis.
    let is_legal_about = |twice_axis: &dyn Fn(&[Cell]) -> u16| {
        let mirror = |path: &Vec<Cell>| {
            path.iter().map(|cell| Cell::new(twice_axis(path).wrapping_sub(cell.row), cell.column)).collect()
        };
        puzzle.check(&Plan { paths: plan.paths.iter().map(mirror).collect() }).is_ok()
    };
    if is_legal_about(&|path| path[0].row.wrapping_mul(2)) {
        return Some(
            "the plan is legal with up and down exchanged: down is the next row, or y + 1, unless the tracker's `flip_up_down` is TRUE",
        );
    }
    is_legal_about(&|_| puzzle.maze().size().rows - 1)
        .then_some("the plan is legal with up and down exchanged: rows, or y, are counted from the top")
}
