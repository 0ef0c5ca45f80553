//! The game file: the board's size, the items, the board and the queue.

use gridwright_base::text::{InputError, Kind, Line, Reader, Word};
use gridwright_base::{Grid, Size};

use crate::{Board, Game, Level, MAX_ITEMS, MAX_SIDE, Points};

/// Reads a game. The file holds no point table, so it gets the contest's.
pub fn read_game(mut reader: Reader) -> Result<Game, InputError> {
    let size = read_size(&mut reader)?;
    let line = reader.required_line("the numbers of stars and bombs")?;
    let [stars, bombs] =
        line.numbers([("the number of stars", MAX_ITEMS), ("the number of bombs", MAX_ITEMS)])?;
    let board = read_board(&mut reader, size)?;
    let queue = read_queue(&mut reader)?;
    Ok(Game { board, stars, bombs, queue, points: Points::default() })
}

/// A game in the contest's own form, which leaves out the point table.
pub fn game_text(game: &Game) -> String {
    let digit = |level: Level| char::from(b'0' + level.get());
    let Size { rows, columns } = game.board.size();
    let mut text = format!("{rows} {columns}\n{} {}\n", game.stars, game.bombs);
    for row in game.board.rows() {
        text.extend(row.iter().map(|cell| cell.map_or('.', digit)).chain(['\n']));
    }
    let levels = String::from_iter(game.queue.iter().flat_map(|&level| [digit(level), ' ']));
    format!("{text}{}\n{}\n", game.queue.len(), levels.trim_end())
}

fn read_size(reader: &mut Reader) -> Result<Size, InputError> {
    reader.expect("a Triple Town game", |kind| kind == Kind::Town)?;
    let line = reader.required_line("the board's size")?;
    let [rows, columns] =
        line.numbers(["the number of rows", "the number of columns"].map(|name| (name, MAX_SIDE.into())))?;
    if rows == 0 || columns == 0 {
        return Err(line.error(1, "a board needs at least one row and one column"));
    }
    Ok(Size::new(rows as u16, columns as u16))
}

fn read_board(reader: &mut Reader, size: Size) -> Result<Board, InputError> {
    let mut cells = Vec::new();
    for row in 1..=size.rows {
        let line = reader.required_line(format_args!("row {row} of {}", size.rows))?;
        let width = read_row(line, size.columns.into(), &mut cells)?;
        if width != usize::from(size.columns) {
            let cause = format!("row {row} has {width} cells, but the board has {} columns", size.columns);
            let error = line.error_at_end(cause);
            return Err(match row == 1 && width == usize::from(size.rows) && fits_exchanged(reader, size) {
                true => error.with_cure("the sizes fit if exchanged: rows come first, then columns"),
                false => error,
            });
        }
    }
    Ok(Grid::new(size, cells))
}

/// Appends at most `columns` cells, and returns how many the line has.
fn read_row(line: Line, columns: usize, cells: &mut Vec<Option<Level>>) -> Result<usize, InputError> {
    let mut width = 0;
    for (index, letter) in line.text.chars().enumerate().filter(|(_, letter)| !letter.is_whitespace()) {
        let cell = match letter {
            '.' => None,
            '0'..='9' => Level::new(letter as u8 - b'0'),
            _ => {
                return Err(
                    line.error(index + 1, format!("a cell is `.` or a level from 1 to 9, not {letter:?}"))
                );
            }
        };
        width += 1;
        if width <= columns {
            cells.push(cell);
        }
    }
    // Among spaced cells, `10` is a wrong level and must not pass for a 1 and an empty cell.
    match line.words().nth(1).and(line.words().find(|word| word.text().len() > 1)) {
        Some(word) => {
            Err(word.error(format!("a cell is `.` or a level from 1 to 9, not `{}`", word.excerpt())))
        }
        None => Ok(width),
    }
}

/// Whether the rows after the first suit a board whose sizes were given the wrong way round.
fn fits_exchanged(reader: &mut Reader, size: Size) -> bool {
    (1..size.columns).all(|_| {
        let width = reader.filled_line().ok().flatten().map(|line| read_row(line, 0, &mut Vec::new()));
        width == Some(Ok(size.rows.into()))
    })
}

fn read_queue(reader: &mut Reader) -> Result<Vec<Level>, InputError> {
    let line = reader.required_line("the queue's length")?;
    let [length] = line.numbers([("the queue's length", MAX_ITEMS)])?;
    let mut queue = Vec::new();
    while let Some(line) = reader.filled_line()? {
        for word in line.split(|letter| letter.is_whitespace() || letter == ',' || letter == '，') {
            if queue.len() == length as usize {
                return Err(word.error(match word.is_number() {
                    true => format!("the queue is longer than the {length} declared"),
                    false => format!("`{}` comes after the queue, which ends a game", word.excerpt()),
                }));
            }
            queue.push(level_of(word)?);
        }
    }
    if queue.len() < length as usize {
        let cause = format!("the queue ends after {} of the {length} levels declared", queue.len());
        return Err(reader.last_line().error_at_end(cause));
    }
    Ok(queue)
}

fn level_of(word: Word) -> Result<Level, InputError> {
    word.text().parse().ok().filter(|_| word.is_number()).and_then(Level::new).ok_or_else(|| {
        let error = word.error(format!("a level in the queue is from 1 to 9, not `{}`", word.excerpt()));
        match word.is_number() && word.text().len() > 1 && !word.text().contains('0') {
            true => error.with_cure("if these are several levels, put spaces between them"),
            false => error,
        }
    })
}
