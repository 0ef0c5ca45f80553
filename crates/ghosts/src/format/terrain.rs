//! The rows of a MovingAI map, which the course project's files share.

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_base::{Grid, Size};

use crate::Maze;

/// Reads as far as the end of the file, or a line that opens with a digit.
pub(super) fn read(reader: &mut Reader, size: Size) -> Result<Maze, InputError> {
    let (mut open, mut rows) = (Vec::new(), 0);
    while let Some(line) = next_row(reader)? {
        if rows == size.rows {
            return Err(line.error(1, format!("there are more rows than the {rows} declared")));
        }
        let length = read_row(line, &mut open)?;
        if length != usize::from(size.columns) {
            let cause = format!("this row has {length} columns, but the width is {}", size.columns);
            let error = line.error_at_end(cause);
            if rows == 0 && length == usize::from(size.rows) {
                return Err(error.with_cure("the width and height fit only when exchanged"));
            }
            return Err(error);
        }
        rows += 1;
    }
    if rows < size.rows {
        let cause = format!("the map ends after {rows} of its {} rows", size.rows);
        return Err(reader.last_line().error(1, cause).with_cure("it may have been cut short"));
    }
    Ok(Maze::new(Grid::new(size, open)))
}

fn next_row<'a>(reader: &'a mut Reader) -> Result<Option<Line<'a>>, InputError> {
    let Some(line) = reader.filled_line()? else { return Ok(None) };
    if line.text.trim_start().starts_with(|mark: char| mark.is_ascii_digit()) {
        reader.put_back();
        return Ok(None);
    }
    Ok(Some(reader.last_line()))
}

/// Appends the row's cells to `open`, and counts them.
fn read_row(line: Line, open: &mut Vec<bool>) -> Result<usize, InputError> {
    let before = open.len();
    for (terrain, column) in line.text.chars().zip(1..).filter(|(mark, _)| !mark.is_whitespace()) {
        open.push(match terrain {
            '.' | 'G' | 'S' | 'E' => true,
            '@' | 'O' | 'T' | 'W' | '#' => false,
            _ => {
                let cause = format!("`{}` is no terrain", terrain.escape_debug());
                let cure = "`.`, `G`, `S` and `E` are open; `@`, `O`, `T`, `W` and `#` are not";
                return Err(line.error(column, cause).with_cure(cure));
            }
        });
    }
    Ok(open.len() - before)
}
