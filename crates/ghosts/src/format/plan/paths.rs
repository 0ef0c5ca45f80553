//! Making a plan of the paths that a file gives.

use gridwright_base::Cell;

use crate::{MAX_AGENTS, Plan, Puzzle};

const MAX_CELLS: usize = 1 << 28;
/// Padding and counted waits would let a small file ask for any amount of memory, so its size sets a limit too.
const CELLS_OF_ANY_FILE: usize = 1 << 23;
const CELLS_FOR_A_BYTE: usize = 64;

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

/// Why a plan of so many paths and cells, from so many `bytes` of text, is not read.
pub fn size_fault(agents: usize, length: usize, bytes: usize) -> Option<String> {
    if agents > MAX_AGENTS {
        return Some(format!("the agents are above the limit of {MAX_AGENTS}"));
    }
    let limit = bytes.saturating_mul(CELLS_FOR_A_BYTE).saturating_add(CELLS_OF_ANY_FILE).min(MAX_CELLS);
    (agents.saturating_mul(length) > limit)
        .then(|| format!("agents times steps is above the limit of {limit} for a plan of this size"))
}

/// Puts an agent on `cell` at `time`. Times may be left out while it waits.
pub(super) fn extend(path: &mut Vec<Cell>, cell: Cell, time: usize) -> Result<(), String> {
    if time != path.len() && !(time > path.len() && path.last() == Some(&cell)) {
        return Err(format!("expected time {} here, not {time}", path.len()));
    }
    path.resize(time + 1, cell);
    Ok(())
}

/// What to tell the author of an illegal plan that would be legal with its coordinates taken another way.
pub fn orientation_hint(puzzle: &Puzzle, plan: &Plan) -> Option<&'static str> {
    let is_legal_as = |change: &dyn Fn(Cell, Cell) -> Cell| {
        let changed = |path: &Vec<Cell>| path.iter().map(|&cell| change(cell, path[0])).collect();
        puzzle.check(&Plan { paths: plan.paths.iter().map(changed).collect() }).is_ok()
    };
    let mirrored = |cell: Cell, twice_axis: u16| Cell::new(twice_axis.wrapping_sub(cell.row), cell.column);
    if is_legal_as(&|cell, _| Cell::new(cell.column, cell.row)) {
        return Some(
            "the plan is legal with rows and columns exchanged: the row, or y, comes first in JSON and in a line \
             for each agent, and second in a line for each step",
        );
    }
    let is_upside_down = is_legal_as(&|cell, start| mirrored(cell, start.row.wrapping_mul(2)))
        || is_legal_as(&|cell, _| mirrored(cell, puzzle.maze().size().rows - 1));
    is_upside_down
        .then_some("the plan is legal with up and down exchanged: rows, or y, are counted from the top")
}
