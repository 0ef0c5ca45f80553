//! What a page is told of ghosts. `draw.js` and `watch.js` in `web/ghosts/` describe the same shapes.

use gridwright_base::Cell;
use gridwright_ghosts::Puzzle;
use serde_json::{Value, json};

use super::GhostsReplay;
use super::agents::Agents;
use super::delay::delays;
use super::fault::Mishap;

pub fn cell(cell: Cell) -> [u16; 2] {
    [cell.row, cell.column]
}

pub fn maze(puzzle: &Puzzle) -> Value {
    let (maze, agents) = (puzzle.maze(), puzzle.agents());
    json!({
        "rows": maze.size().rows,
        "columns": maze.size().columns,
        "cells": maze.grid().values().iter().map(|&open| if open { '.' } else { '#' }).collect::<String>(),
        "starts": agents.iter().map(|agent| cell(agent.start)).collect::<Vec<_>>(),
        "goals": agents.iter().map(|agent| cell(agent.goal)).collect::<Vec<_>>(),
    })
}

pub(super) fn mishap(mishap: &Mishap) -> Value {
    let attempts: Vec<_> = mishap.attempts.iter().map(|&(from, to)| [cell(from), cell(to)]).collect();
    json!({ "text": mishap.text, "attempts": attempts })
}

pub fn replay(replay: &GhostsReplay) -> Value {
    let moves = |agent| -> String {
        (0..replay.steps)
            .map(|step| heading(replay.place(agent, step), replay.place(agent, step + 1)))
            .collect()
    };
    let is_legal = replay.mishap.is_none();
    json!({
        "maze": maze(replay.puzzle),
        "moves": (0..replay.puzzle.agents().len()).map(moves).collect::<Vec<_>>(),
        "delays": if is_legal { delays(replay.puzzle, replay.plan) } else { Vec::new() },
        "sum": is_legal.then(|| replay.plan.sum_of_costs()),
        "bounds": replay.bounds,
        "fault": replay.mishap.as_ref().map(mishap),
    })
}

/// A legal move in one letter.
fn heading(from: Cell, to: Cell) -> char {
    match (i32::from(to.row) - i32::from(from.row), i32::from(to.column) - i32::from(from.column)) {
        (-1, _) => 'N',
        (1, _) => 'S',
        (_, -1) => 'W',
        (_, 1) => 'E',
        _ => '.',
    }
}

/// The cells that such letters lead through. One off the top or the left is past the other edge.
pub fn path(start: Cell, headings: &str) -> Vec<Cell> {
    let step = |cell: &mut Cell, heading| {
        let along = |more, less| i16::from(heading == more) - i16::from(heading == less);
        *cell = Cell::new(
            cell.row.wrapping_add_signed(along('S', 'N')),
            cell.column.wrapping_add_signed(along('E', 'W')),
        );
        Some(*cell)
    };
    std::iter::once(start).chain(headings.chars().scan(start, step)).collect()
}
