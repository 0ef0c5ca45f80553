//! The text files of the MAPF course project of USC and SFU: `rows columns`, the rows, the number of agents,
//! and then each agent's start and goal, the row first.

use std::io::{self, Write};

use gridwright_base::text::{InputError, Reader};
use gridwright_base::{Cell, Size};

use super::roster::assemble;
use super::terrain;
use crate::{Agent, MAX_AGENTS, MAX_SIDE, Maze, Puzzle};

/// Like the course's own loader, it reads no more agents than are declared.
pub(super) fn read(reader: &mut Reader) -> Result<Puzzle, InputError> {
    let sides = ["the number of rows", "the number of columns"].map(|name| (name, MAX_SIDE.into()));
    let [rows, columns] = reader.required_line("the map's size")?.numbers(sides)?;
    let maze = Maze::new(terrain::read(reader, Size::new(rows as u16, columns as u16), terrain::is_open)?);
    let line = reader.required_line("the number of agents")?;
    let ([count], of_count) =
        (line.numbers([("the number of agents", MAX_AGENTS as u32)])?, line.error(1, ""));
    let (mut agents, mut places) = (Vec::new(), Vec::new());
    while agents.len() < count as usize {
        let line =
            reader.required_line(format_args!("agent {} of the {count} declared", agents.len() + 1))?;
        if ["//", "#"].iter().any(|mark| line.text.trim_start().starts_with(mark)) {
            continue;
        }
        let names = ["the start's row", "its column", "the goal's row", "its column"];
        let [row, column, goal_row, goal_column] =
            line.numbers(names.map(|name| (name, u16::MAX.into())))?.map(|number| number as u16);
        agents.push(Agent { start: Cell::new(row, column), goal: Cell::new(goal_row, goal_column) });
        places.push(line.error(1, ""));
    }
    assemble(maze, agents, "the row comes first", |agent, invalid| InputError {
        cause: invalid.to_string(),
        ..agent.map_or(of_count, |agent| places.swap_remove(agent))
    })
}

pub fn write(out: &mut impl Write, puzzle: &Puzzle) -> io::Result<()> {
    let Size { rows, columns } = puzzle.maze().size();
    writeln!(out, "{rows} {columns}")?;
    for row in puzzle.maze().grid().rows() {
        let marks: Vec<&str> = row.iter().map(|&open| if open { "." } else { "@" }).collect();
        writeln!(out, "{}", marks.join(" "))?;
    }
    writeln!(out, "{}", puzzle.agents().len())?;
    for Agent { start, goal } in puzzle.agents() {
        writeln!(out, "{} {} {} {}", start.row, start.column, goal.row, goal.column)?;
    }
    Ok(())
}
