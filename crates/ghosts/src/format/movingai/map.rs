//! `.map` files: a header with the sizes, then a character a cell.

use std::io::{self, Write};

use gridwright_base::text::{InputError, Kind, Reader};
use gridwright_base::{Cell, Grid, Size};

use super::super::terrain;
use crate::{MAX_SIDE, Maze};

pub fn read_map(reader: Reader) -> Result<Maze, InputError> {
    read_grid(reader, terrain::is_open).map(Maze::new)
}

pub(crate) fn read_grid<T>(mut reader: Reader, meaning: terrain::Meaning<T>) -> Result<Grid<T>, InputError> {
    reader.expect("a map", |kind| kind == Kind::Map)?;
    let size = read_header(&mut reader)?;
    let grid = terrain::read(&mut reader, size, meaning)?;
    match reader.filled_line()? {
        Some(line) => Err(line.error(1, "nothing may follow the map's rows")),
        None => Ok(grid),
    }
}

pub fn write_map(out: &mut impl Write, maze: &Maze) -> io::Result<()> {
    out.write_all(grid_text(maze.size(), |cell| if maze.is_open(cell) { '.' } else { '@' }).as_bytes())
}

pub(crate) fn grid_text(size: Size, mark: impl Fn(Cell) -> char) -> String {
    let mut text = format!("type octile\nheight {}\nwidth {}\nmap\n", size.rows, size.columns);
    for row in 0..size.rows {
        text.extend((0..size.columns).map(|column| mark(Cell::new(row, column))).chain(['\n']));
    }
    text
}

fn read_header(reader: &mut Reader) -> Result<Size, InputError> {
    let mut sides = [("height", None), ("width", None)];
    while let Some(line) = reader.filled_line()? {
        let begins_with = |key: &str| line.words().take(1).any(|word| word.text().eq_ignore_ascii_case(key));
        if !["type", "height", "width", "map"].into_iter().any(begins_with) {
            reader.put_back();
            break;
        }
        let side = sides.iter_mut().find(|(name, _)| begins_with(name));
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
