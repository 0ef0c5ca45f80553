//! Plans of numbered lines: a line a step, as LaCAM writes them, or a line an agent, as EECBS does.

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Line, Notation, Reader, Word};

use super::notation::{STEPS, step_of};
use super::paths::extend;
use super::{Draft, padded, size_fault};
use crate::{Agent, Plan};

pub(super) fn read_steps(reader: &mut Reader) -> Result<Draft, InputError> {
    let (mut count, mut starts, mut goals) = (None, Vec::new(), Vec::new());
    loop {
        let line = reader.required_line("`solution=`")?;
        match line.text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("agents", value)) => count = value.parse::<usize>().ok(),
            Some(("starts", _)) => starts = places(line)?,
            Some(("goals", _)) => goals = places(line)?,
            Some(("solution", _)) => break,
            None if step_number(line).is_some() => {
                reader.put_back();
                break;
            }
            _ => {}
        }
    }
    let (mut paths, mut time): (Vec<Vec<Cell>>, _) = (Vec::new(), 0);
    while let Some(line) = continuation(reader, time, |line| step_number(line).map(Some))? {
        let cells = places(line)?;
        if time == 0 {
            size_fault(cells.len(), 1, 0).map_or(Ok(()), |cause| Err(line.error(1, cause)))?;
            paths = vec![Vec::new(); cells.len()];
        }
        let (wanted, source) = count.map_or((paths.len(), "first"), |count| (count, "log"));
        if cells.len() != wanted {
            let cause = format!("this step has {} agents, but the {source} has {wanted}", cells.len());
            return Err(line.error_at_end(cause));
        }
        paths.iter_mut().zip(cells).for_each(|(path, cell)| path.push(cell));
        time += 1;
    }
    if time == 0 {
        return Ok(Draft::NoPlan);
    }
    let tasks = starts.into_iter().zip(goals).map(|(start, goal)| Agent { start, goal }).collect();
    Ok(Draft::Numbered { plan: Plan { paths }, is_whole: count.is_some() || time > 1, tasks })
}

pub(super) fn read_paths(reader: &mut Reader) -> Result<Draft, InputError> {
    let (mut paths, mut longest, mut bytes) = (Vec::new(), 0, 0);
    while let Some(line) = continuation(reader, paths.len(), agent_number)? {
        bytes += line.text.len();
        let fits =
            |length: usize| size_fault(paths.len() + 1, length.max(longest), bytes).map_or(Ok(()), Err);
        let path = if line.words().take(3).any(|word| word.text().eq_ignore_ascii_case("from")) {
            walk(line)?
        } else {
            timed_path(line, fits)?
        };
        fits(path.len()).map_err(|cause| line.error(1, cause))?;
        longest = path.len().max(longest);
        paths.push(path);
    }
    if paths.is_empty() {
        return Err(reader.last_line().error(1, "expected the agent's number, counted from 0"));
    }
    Ok(Draft::Numbered { plan: padded(paths), is_whole: false, tasks: Vec::new() })
}

/// The next line, unless it has no `label`, or begins another plan by counting from 0 again.
fn continuation<'a>(
    reader: &'a mut Reader,
    index: usize,
    label: for<'l> fn(Line<'l>) -> Option<Option<&'l str>>,
) -> Result<Option<Line<'a>>, InputError> {
    while let Some(line) = reader.filled_line()? {
        if line.text.starts_with('#') && !line.text.starts_with(Notation::NO_PLAN) {
            continue;
        }
        match label(line).map(|number| number.map_or(Ok(index), str::parse)) {
            Some(Ok(stated)) if stated == index => return Ok(Some(reader.last_line())),
            Some(Ok(stated @ 1..)) => {
                return Err(line.error(1, format!("expected {index} here, not {stated}")));
            }
            _ => reader.put_back(),
        }
        break;
    }
    Ok(None)
}

fn leading_digits(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    Some(text.split_at(text.bytes().take_while(u8::is_ascii_digit).count()))
        .filter(|(digits, _)| !digits.is_empty())
}

fn step_number(line: Line<'_>) -> Option<&str> {
    leading_digits(line.text).filter(|(_, rest)| rest.trim_start().starts_with(':')).map(|(digits, _)| digits)
}

/// A list as Python prints it is a path without a number.
fn agent_number(line: Line<'_>) -> Option<Option<&str>> {
    let text = line.text.trim_start();
    if text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('(')) {
        return Some(None);
    }
    let (_, rest) =
        text.split_at_checked("agent".len()).filter(|(word, _)| word.eq_ignore_ascii_case("agent"))?;
    leading_digits(rest).map(|(digits, _)| Some(digits))
}

/// A cell, whose first number is taken as the row, and any third word: a time, or a heading.
type Tuple<'a> = (Cell, Option<Word<'a>>);

/// The tuples after a line's label. There is at least one.
fn tuples(line: Line<'_>) -> Result<Vec<Tuple<'_>>, InputError> {
    let missing = || line.error_at_end("a coordinate is missing");
    let mut rest = &line.text[line.text.find(['(', '[']).ok_or_else(missing)?..];
    let mut tuples = Vec::new();
    loop {
        rest = rest.trim_start_matches(|mark: char| mark.is_whitespace() || "],->".contains(mark));
        if rest.is_empty() {
            return Ok(tuples);
        }
        let (tuple, after) = tuple(line, rest)?;
        tuples.push(tuple);
        rest = after;
    }
}

/// The tuple that opens `text`, which is a part of `line`, and what follows it.
fn tuple<'a>(line: Line<'a>, text: &'a str) -> Result<(Tuple<'a>, &'a str), InputError> {
    let missing = || line.error_at_end("a coordinate is missing");
    let (inside, after) = text.split_once([')', ']']).ok_or_else(missing)?;
    let parts = inside.split(|mark: char| mark.is_whitespace() || "([,".contains(mark));
    let mut words = parts.filter(|part| !part.is_empty()).map(|part| line.word(part));
    let mut coordinate =
        || Ok(words.next().ok_or_else(missing)?.number("a coordinate", u16::MAX.into())? as u16);
    let (cell, third) = (Cell::new(coordinate()?, coordinate()?), words.next());
    match words.next() {
        Some(surplus) => Err(surplus.error("a cell has two coordinates, and at most a time or a heading")),
        None => Ok(((cell, third), after)),
    }
}

/// The cells of a line that gives x first.
fn places(line: Line) -> Result<Vec<Cell>, InputError> {
    Ok(tuples(line)?.into_iter().map(|(Cell { row: x, column: y }, _)| Cell::new(y, x)).collect())
}

/// `fits` refuses a length that is too great.
fn timed_path(line: Line, fits: impl Fn(usize) -> Result<(), String>) -> Result<Vec<Cell>, InputError> {
    let mut path = Vec::new();
    for (cell, third) in tuples(line)? {
        let Some(word) = third else {
            path.push(cell);
            continue;
        };
        let time = line.word(word.text().trim_end_matches(".0")).number("a time", u32::MAX.into())? as usize;
        fits(time.saturating_add(1))
            .and_then(|()| extend(&mut path, cell, time))
            .map_err(|cause| word.error(cause).with_cure("a cell of three numbers is (row, column, time)"))?;
    }
    Ok(path)
}

/// The path of `agent N from [row, column] to [row, column]: LETTERS`, where the `to` is only a remark.
fn walk(line: Line) -> Result<Vec<Cell>, InputError> {
    let ((mut here, _), _) = tuple(line, line.text.find(['(', '[']).map_or("", |start| &line.text[start..]))?;
    let mut path = vec![here];
    if !line.text.contains(':') {
        return Err(line.error_at_end("expected `:` and the agent's moves"));
    }
    let letters = line.text.chars().zip(1..).skip_while(|&(character, _)| character != ':').skip(1);
    for (letter, column) in letters.filter(|(character, _)| !character.is_whitespace()) {
        let step = step_of(&STEPS, letter);
        here = here
            .shifted(step.ok_or_else(|| line.error(column, "a move is `U`, `D`, `L`, `R`, or `.` to wait"))?);
        if here.row.max(here.column) == u16::MAX {
            return Err(line.error(column, "this move leaves the map"));
        }
        path.push(here);
    }
    Ok(path)
}
