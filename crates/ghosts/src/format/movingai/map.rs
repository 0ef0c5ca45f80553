//! `.map` files: a header with the sizes, then a character a cell.

use std::io::{self, Write};

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_base::{Grid, Size};

use super::opening::{begins_with, is_header, skip_title};
use crate::{MAX_SIDE, Maze};

pub fn read_map(mut reader: Reader) -> Result<Maze, InputError> {
    skip_title(&mut reader, "a map's header, such as `type octile` or `height 32`", is_header)?;
    let size = read_header(&mut reader)?;
    let mut open = Vec::new();
    for row in 0..size.rows {
        let Some(line) = reader.filled_line()? else {
            let cause = format!("the file ends after {row} rows, but the height is {}", size.rows);
            return Err(reader.last_line().error_at_end(cause).with_cure("it may have been cut short"));
        };
        let length = read_row(line, &mut open)?;
        if length != usize::from(size.columns) {
            let cause = format!("this row has {length} columns, but the width is {}", size.columns);
            let error = line.error(length.min(size.columns.into()) + 1, cause);
            let exchanged =
                row == 0 && length == size.rows.into() && 1 + rows_left(&mut reader)? == size.columns.into();
            return Err(match exchanged {
                true => error.with_cure("the width and height fit only when exchanged"),
                false => error,
            });
        }
    }
    match reader.filled_line()? {
        Some(line) => Err(line.error(1, format!("there are more rows than the height of {}", size.rows))),
        None => Ok(Maze::new(Grid::new(size, open))),
    }
}

pub fn write_map(out: &mut impl Write, maze: &Maze) -> io::Result<()> {
    let Size { rows, columns } = maze.size();
    writeln!(out, "type octile\nheight {rows}\nwidth {columns}\nmap")?;
    for row in maze.grid().rows() {
        let text: String = row.iter().map(|&open| if open { '.' } else { '@' }).collect();
        writeln!(out, "{text}")?;
    }
    Ok(())
}

fn read_header(reader: &mut Reader) -> Result<Size, InputError> {
    let mut sides = [("height", None), ("width", None)];
    while let Some(line) = reader.filled_line()? {
        if !is_header(line) {
            reader.put_back();
            break;
        }
        let side = sides.iter_mut().find(|(name, _)| begins_with(line, name));
        if let (Some((name, side)), Some(word)) = (side, line.words().nth(1)) {
            let length = word.number(&format!("the {name}"), MAX_SIDE.into())? as u16;
            if length == 0 {
                return Err(word.error(format!("the {name} must be at least 1")));
            }
            if side.replace(length).is_some() {
                return Err(line.error(1, format!("the {name} is given twice")));
            }
        }
    }
    let [rows, columns] = sides.map(|(name, side)| {
        side.ok_or_else(|| reader.last_line().error(1, format!("the header has no line `{name} N`")))
    });
    Ok(Size::new(rows?, columns?))
}

/// Appends the row's cells to `open`, and counts them.
fn read_row(line: Line, open: &mut Vec<bool>) -> Result<usize, InputError> {
    let before = open.len();
    let characters = line.text.trim_end().chars().enumerate();
    for (column, terrain) in characters.skip_while(|(_, character)| character.is_whitespace()) {
        open.push(match terrain {
            '.' | 'G' | 'S' | 'E' => true,
            '@' | 'O' | 'T' | 'W' | '#' => false,
            _ => {
                let cause = format!("`{}` is no terrain", terrain.escape_debug());
                let cure = "`.`, `G`, `S` and `E` are open; `@`, `O`, `T`, `W` and `#` are not";
                return Err(line.error(column + 1, cause).with_cure(cure));
            }
        });
    }
    Ok(open.len() - before)
}

fn rows_left(reader: &mut Reader) -> Result<usize, InputError> {
    let mut count = 0;
    while count <= MAX_SIDE.into() && reader.filled_line()?.is_some() {
        count += 1;
    }
    Ok(count)
}
