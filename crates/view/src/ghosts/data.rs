//! What the ghosts' pages are told. `web/ghosts/draw.js` describes the same shapes.

use gridwright_base::Cell;
use gridwright_ghosts::{Fault, Puzzle};
use serde_json::{Value, json};

use super::GhostsReplay;
use super::delay::delays;
use super::fault::Mishap;

pub fn cell(cell: Cell) -> [u16; 2] {
    [cell.row, cell.column]
}

pub fn maze(puzzle: &Puzzle) -> Value {
    let (grid, agents) = (puzzle.maze().grid(), puzzle.agents());
    json!({
        "rows": grid.size().rows,
        "columns": grid.size().columns,
        "cells": grid.values().iter().map(|&open| if open { '.' } else { '#' }).collect::<String>(),
        "starts": agents.iter().map(|agent| cell(agent.start)).collect::<Vec<_>>(),
        "goals": agents.iter().map(|agent| cell(agent.goal)).collect::<Vec<_>>(),
    })
}

pub fn mishap(mishap: &Mishap) -> Value {
    let attempts: Vec<_> =
        mishap.attempts.iter().map(|attempt| [cell(attempt.from), cell(attempt.to)]).collect();
    let agents = match &mishap.fault {
        Fault::Collision { agents, .. } | Fault::Swap { agents, .. } => &agents[..],
        _ => &[],
    };
    json!({ "text": mishap.text, "attempts": attempts, "agents": agents })
}

pub fn replay(replay: &GhostsReplay) -> Value {
    let moves = |agent| -> String {
        (0..replay.steps)
            .map(|step| heading(replay.place(agent, step), replay.place(agent, step + 1)))
            .collect()
    };
    let delays = match replay.mishap {
        Some(_) => vec![None; replay.puzzle.agents().len()],
        None => delays(replay.puzzle, replay.plan),
    };
    json!({
        "delays": delays,
        "maze": maze(replay.puzzle),
        "moves": (0..replay.puzzle.agents().len()).map(moves).collect::<Vec<_>>(),
        "sumOfCosts": replay.mishap.is_none().then(|| replay.plan.sum_of_costs()),
        "bound": replay.bound,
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
