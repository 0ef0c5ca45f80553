//! The rows of a MovingAI map, which the course project's files share.

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_base::{Grid, Size};

/// What a mark stands for, or the cause and cure of its refusal.
pub(crate) type Meaning<T> = fn(char) -> Result<T, (String, &'static str)>;

/// Reads as far as the end of the file, or a line that opens with a digit.
pub(super) fn read<T>(reader: &mut Reader, size: Size, meaning: Meaning<T>) -> Result<Grid<T>, InputError> {
    let (mut cells, mut rows) = (Vec::new(), 0);
    while let Some(line) = next_row(reader)? {
        if rows == size.rows {
            return Err(line.error(1, format!("there are more rows than the {rows} declared")));
        }
        let length = read_row(line, &mut cells, meaning)?;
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
    Ok(Grid::new(size, cells))
}

fn next_row<'a>(reader: &'a mut Reader) -> Result<Option<Line<'a>>, InputError> {
    let Some(line) = reader.filled_line()? else { return Ok(None) };
    if line.text.trim_start().starts_with(|mark: char| mark.is_ascii_digit()) {
        reader.put_back();
        return Ok(None);
    }
    Ok(Some(reader.last_line()))
}

/// Appends the row's cells to `cells`, and counts them.
fn read_row<T>(line: Line, cells: &mut Vec<T>, meaning: Meaning<T>) -> Result<usize, InputError> {
    let before = cells.len();
    for (mark, column) in line.text.chars().zip(1..).filter(|(mark, _)| !mark.is_whitespace()) {
        cells.push(meaning(mark).map_err(|(cause, cure)| line.error(column, cause).with_cure(cure))?);
    }
    Ok(cells.len() - before)
}

pub(crate) fn is_open(mark: char) -> Result<bool, (String, &'static str)> {
    match mark {
        '.' | 'G' | 'S' | 'E' => Ok(true),
        '@' | 'O' | 'T' | 'W' | '#' => Ok(false),
        '>' | 'v' | '<' | '^' => Err((
            format!("`{mark}` is a one-way cell, and `gridwright ghosts` knows only two-way cells"),
            "`gridwright lifelong` plans on maps with one-way cells",
        )),
        _ => Err((
            format!("`{}` is no terrain", mark.escape_debug()),
            "`.`, `G`, `S` and `E` are open; `@`, `O`, `T`, `W` and `#` are not",
        )),
    }
}
