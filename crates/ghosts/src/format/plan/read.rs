//! Reading plans. Each one's first line tells its format.

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Line, Reader, Word};

use super::super::yaml;
use super::notation::{NO_PLAN, STEPS};
use super::tracker::{self, Row};
use super::{Draft, padded, schedule, size_fault};
use crate::Plan;

/// The ways that mapf-visualizer lets an agent face.
const HEADINGS: [&str; 4] = ["X_PLUS", "X_MINUS", "Y_PLUS", "Y_MINUS"];

/// The plans of a file, one a case. It ends at the first error.
pub struct Plans<'a> {
    reader: Reader<'a>,
    /// What is left of the tracker's table, which is read all at once.
    rows: std::vec::IntoIter<Row>,
    failed: bool,
}

impl<'a> Plans<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, rows: Default::default(), failed: false }
    }

    fn next_case(&mut self) -> Result<Option<Draft>, InputError> {
        if let Some(row) = self.rows.next() {
            return Ok(Some(Draft::Moves(row)));
        }
        let (mut in_lacam_header, mut may_be_title, mut title) = (false, true, None);
        let numbered = |plan: Option<Plan>| Some(plan.map_or(Draft::NoPlan, Draft::Numbered));
        while let Some(line) = self.reader.filled_line()? {
            match Kind::of(line) {
                Kind::NoPlan => return Ok(Some(Draft::NoPlan)),
                Kind::Comment => {}
                Kind::Setting => in_lacam_header = true,
                Kind::Solution => return self.read_steps().map(numbered),
                Kind::Step => {
                    self.reader.put_back();
                    return self.read_steps().map(numbered);
                }
                Kind::Agent => {
                    self.reader.put_back();
                    return self.read_agents().map(Some).map(numbered);
                }
                Kind::Schedule => {
                    self.reader.put_back();
                    return Ok(Some(schedule::read(&mut self.reader)?.map_or(Draft::NoPlan, Draft::Named)));
                }
                Kind::Table => {
                    self.reader.put_back();
                    self.rows = tracker::read(&mut self.reader)?.into_iter();
                    return Ok(self.rows.next().map(Draft::Moves));
                }
                // What stands above a schedule, such as its statistics, is of no use here.
                Kind::Other
                    if yaml::could_open(line) || title.is_some() && line.text.starts_with([' ', '-']) =>
                {
                    title.get_or_insert_with(|| stray(line));
                }
                Kind::Other if may_be_title => title = Some(stray(line)),
                Kind::Other => return Err(title.unwrap_or_else(|| stray(line))),
            }
            may_be_title = false;
        }
        match in_lacam_header {
            true => Err(self.reader.last_line().error_at_end("the file ends before `solution=`")),
            false => title.map_or(Ok(None), Err),
        }
    }

    /// The next line, if it is of `kind` and does not begin another plan by counting from 0 again.
    fn continuation(&mut self, kind: Kind, index: usize) -> Result<Option<Line<'_>>, InputError> {
        let Some(line) = self.reader.filled_line()? else { return Ok(None) };
        let counter = numbers(line).next().filter(|_| Kind::of(line) == kind);
        let stated = counter.map(|word| word.number("the line's number", u32::MAX.into())).transpose()?;
        match (counter, stated) {
            (_, Some(stated)) if stated == index as u64 => Ok(Some(self.reader.last_line())),
            (Some(word), Some(stated @ 1..)) => {
                Err(word.error(format!("expected {index} here, not {stated}")))
            }
            _ if Kind::of(line) == Kind::Other => Err(stray(line)),
            _ => {
                self.reader.put_back();
                Ok(None)
            }
        }
    }

    fn read_steps(&mut self) -> Result<Option<Plan>, InputError> {
        let mut paths: Vec<Vec<Cell>> = Vec::new();
        let mut time = 0;
        while let Some(line) = self.continuation(Kind::Step, time)? {
            let points = cells(line)?;
            if time == 0 {
                check_size(line, points.len(), 1)?;
                paths = vec![Vec::new(); points.len()];
            } else if points.len() != paths.len() {
                let cause =
                    format!("this step has {} agents, but the first has {}", points.len(), paths.len());
                return Err(line.error_at_end(cause));
            }
            for (path, Cell { row: x, column: y }) in paths.iter_mut().zip(points) {
                path.push(Cell::new(y, x));
            }
            time += 1;
        }
        Ok((time > 0).then_some(Plan { paths }))
    }

    fn read_agents(&mut self) -> Result<Plan, InputError> {
        let mut paths: Vec<Vec<Cell>> = Vec::new();
        let mut longest = 0;
        while let Some(line) = self.continuation(Kind::Agent, paths.len())? {
            let path = if line.text.contains('[') { walk(line)? } else { cells(line)? };
            longest = path.len().max(longest);
            paths.push(path);
            check_size(line, paths.len(), longest)?;
        }
        if paths.is_empty() {
            return Err(self.reader.last_line().error(1, "expected the agent's number, counted from 0"));
        }
        Ok(padded(paths))
    }
}

impl Iterator for Plans<'_> {
    type Item = Result<Draft, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.next_case().inspect_err(|_| self.failed = true).transpose()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    NoPlan,
    Comment,
    /// `key=value`, in LaCAM's header.
    Setting,
    /// `solution=`, which ends that header.
    Solution,
    Step,
    Agent,
    /// `schedule:`, or the brace that opens a whole document of YAML.
    Schedule,
    /// The header of the tracker's CSV.
    Table,
    Other,
}

impl Kind {
    fn of(line: Line) -> Self {
        let text = line.text.trim_start();
        let Some(key) = line.split(|character| !character.is_alphanumeric() && character != '_').next()
        else {
            return if text.starts_with('#') { Self::Comment } else { Self::Other };
        };
        let after = text.strip_prefix(key.text()).and_then(|rest| rest.trim_start().chars().next());
        match after {
            None if text.starts_with(NO_PLAN) => Self::NoPlan,
            None if text.starts_with('#') => Self::Comment,
            _ if text.starts_with('{')
                || text.trim_start_matches(['"', '\'']).starts_with("schedule") && yaml::could_open(line) =>
            {
                Self::Schedule
            }
            Some('=') if key.text() == "solution" => Self::Solution,
            Some('=') => Self::Setting,
            Some(':') if key.is_number() => Self::Step,
            Some(_) if key.text().eq_ignore_ascii_case("agent") => Self::Agent,
            _ if tracker::is_header(line) => Self::Table,
            _ => Self::Other,
        }
    }
}

fn stray(line: Line) -> InputError {
    let cure = "the formats read are lines like `0:(x,y),`, `Agent 0: (row,column)->` or \
                `agent 0 from [row, column]: RRD`; JSON with `paths`; YAML with `schedule`; and CSV with \
                `solution_plan`";
    line.error(1, "this line belongs to no plan format").with_cure(cure)
}

/// The words of a line, less its punctuation, headings and its opening `agent`. A minus sign stays with its number.
fn numbers(line: Line) -> impl Iterator<Item = Word> {
    let words = line.split(|character| character.is_whitespace() || "()[],:>".contains(character));
    words
        .filter(|word| word.text() != "-" && !HEADINGS.contains(&word.text()))
        .skip_while(|word| word.text().eq_ignore_ascii_case("agent"))
}

fn next_cell<'a>(line: Line, words: &mut impl Iterator<Item = Word<'a>>) -> Result<Cell, InputError> {
    let mut coordinate = || match words.next() {
        Some(word) => word.number("a coordinate", u16::MAX.into()).map(|number| number as u16),
        None => Err(line.error_at_end("a coordinate is missing")),
    };
    Ok(Cell::new(coordinate()?, coordinate()?))
}

/// The pairs of numbers after the line's own, as rows and columns. There is at least one.
fn cells(line: Line) -> Result<Vec<Cell>, InputError> {
    let mut words = numbers(line).skip(1).peekable();
    let mut cells = vec![next_cell(line, &mut words)?];
    while words.peek().is_some() {
        cells.push(next_cell(line, &mut words)?);
    }
    Ok(cells)
}

/// The path of `agent N from [row, column] to [row, column]: LETTERS`, where the `to` is only a remark.
fn walk(line: Line) -> Result<Vec<Cell>, InputError> {
    let mut here = next_cell(
        line,
        &mut numbers(line).skip(1).skip_while(|word| word.text().eq_ignore_ascii_case("from")),
    )?;
    let mut path = vec![here];
    if !line.text.contains(':') {
        return Err(line.error_at_end("expected `:` and the agent's moves"));
    }
    let letters = line.text.chars().zip(1..).skip_while(|&(character, _)| character != ':').skip(1);
    for (letter, column) in letters.filter(|(character, _)| !character.is_whitespace()) {
        let Some(&(_, [down, right])) = STEPS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&letter))
        else {
            return Err(line.error(column, "a move is `U`, `D`, `L`, `R`, or `.` to wait"));
        };
        here = (here.row.checked_add_signed(down).zip(here.column.checked_add_signed(right)))
            .map(|(row, column)| Cell::new(row, column))
            .ok_or_else(|| line.error(column, "this move leaves the map"))?;
        path.push(here);
    }
    Ok(path)
}

fn check_size(line: Line, agents: usize, length: usize) -> Result<(), InputError> {
    size_fault(agents, length).map_or(Ok(()), |cause| Err(line.error(1, cause)))
}
