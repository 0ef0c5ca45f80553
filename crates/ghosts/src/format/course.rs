//! The text files of the MAPF course project of USC and SFU: `rows columns`, the rows, the number of agents,
//! and then each agent's start and goal, the row first.

use std::io::{self, Write};

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_base::{Cell, Grid, Size};

use super::roster::assemble;
use crate::{Agent, MAX_AGENTS, MAX_SIDE, Maze, Puzzle};

pub(super) struct Header(Size);

impl Header {
    pub(super) fn read(line: Line) -> Result<Self, InputError> {
        let [rows, columns] = numbers(line, "the number of rows and of columns", MAX_SIDE.into())?;
        Ok(Self(Size::new(rows, columns)))
    }
}

pub(super) fn is_row(line: Line) -> bool {
    line.text.trim_start().starts_with(['.', '@'])
}

pub(super) fn read(mut reader: Reader, Header(size): Header) -> Result<Puzzle, InputError> {
    let maze = read_rows(&mut reader, size)?;
    let Some(line) = reader.filled_line()? else {
        return Err(reader.last_line().error_at_end("the file ends before the number of agents"));
    };
    let [count] = numbers(line, "the number of agents", MAX_AGENTS as u64)?;
    let of_count = line.error(1, "");
    let (mut agents, mut places) = (Vec::new(), Vec::new());
    while let Some(line) = reader.filled_line()? {
        if ["//", "#"].iter().any(|mark| line.text.trim_start().starts_with(mark)) {
            continue;
        }
        if agents.len() == count.into() {
            return Err(line.error(1, format!("there are more agents than the {count} declared")));
        }
        let [row, column, goal_row, goal_column] =
            numbers(line, "a start's row and column, then a goal's", u16::MAX.into())?;
        agents.push(Agent { start: Cell::new(row, column), goal: Cell::new(goal_row, goal_column) });
        places.push(line.error(1, ""));
    }
    if agents.len() < count.into() {
        return Err(reader
            .last_line()
            .error_at_end(format!("the file ends after {} of the {count} agents", agents.len())));
    }
    assemble(maze, agents, "the row comes first", |agent, cause| InputError {
        cause,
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

fn read_rows(reader: &mut Reader, size: Size) -> Result<Maze, InputError> {
    let (mut open, mut rows) = (Vec::new(), 0);
    while let Some(line) = reader.filled_line()? {
        if !is_row(line) {
            reader.put_back();
            break;
        }
        if rows == size.rows {
            return Err(line.error(1, format!("there are more rows than the {rows} declared")));
        }
        let before = open.len();
        for (mark, column) in line.text.chars().zip(1..).filter(|(mark, _)| !mark.is_whitespace()) {
            open.push(match mark {
                '.' => true,
                '@' => false,
                _ => {
                    return Err(
                        line.error(column, format!("a cell is `.` or `@`, not `{}`", mark.escape_debug()))
                    );
                }
            });
        }
        let length = open.len() - before;
        if length != size.columns.into() {
            let error = line.error_at_end(format!(
                "this row has {length} cells, but {} columns are declared",
                size.columns
            ));
            return Err(match rows == 0 && length == size.rows.into() {
                true => error.with_cure("the rows and columns fit only when exchanged"),
                false => error,
            });
        }
        rows += 1;
    }
    if rows < size.rows {
        return Err(reader
            .last_line()
            .error(1, format!("the map ends after {rows} of its {} rows", size.rows)));
    }
    Ok(Maze::new(Grid::new(size, open)))
}

/// A line of exactly `N` numbers, which are `what`.
fn numbers<const N: usize>(line: Line, what: &str, limit: u64) -> Result<[u16; N], InputError> {
    let numbers = line.words().map(|word| word.number("this number", limit).map(|number| number as u16));
    let numbers: Vec<u16> = numbers
        .take(N + 1)
        .collect::<Result<_, _>>()
        .map_err(|error| error.with_cure(format!("the line gives {what}")))?;
    numbers.try_into().map_err(|_| line.error(1, format!("expected {what}")))
}
