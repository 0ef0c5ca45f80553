//! A problem's four files: the JSON that names the others, a map, and two lists of cells.

use std::io::{self, Write};

use gridwright_base::text::{InputError, Kind, Line, Passage, Reader};
use gridwright_base::{Cell, Size};
use serde::{Deserialize, Serialize};

use super::error_at_key;
use crate::MAX_AGENTS;
use crate::format::{json, movingai, terrain};
use crate::lifelong::{Floor, Ground, Heading, Invalid, Problem};

const ROUND_ROBIN: &str = "roundrobin";

const LATER_RULES: &str = "the League's problems of 2024 and later have tasks of several stops, which the planner must \
                           assign; only those of 2023 can be run";

/// The marks that a floor has beyond a maze's. The first of each ground is the one that is written.
const MARKS: [(char, Ground); 8] = [
    ('.', Ground::Open),
    ('@', Ground::Wall),
    ('E', Ground::Station),
    ('S', Ground::Shelf),
    ('>', Ground::OneWay(Heading::East)),
    ('v', Ground::OneWay(Heading::South)),
    ('<', Ground::OneWay(Heading::West)),
    ('^', Ground::OneWay(Heading::North)),
];

/// The JSON file. Its paths are relative to itself.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProblemFile {
    pub map_file: String,
    pub agent_file: String,
    team_size: u64,
    pub task_file: String,
    num_tasks_reveal: Option<serde_json::Number>,
    task_assignment_strategy: Option<String>,
    #[serde(skip_serializing)]
    version: Option<serde_json::Value>,
}

/// One of the files that a [`ProblemFile`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Map,
    Agents,
    Tasks,
}

impl ProblemFile {
    /// For `problem`, whose other files are called `stem` with an ending each.
    pub fn of(problem: &Problem, stem: &str) -> Self {
        Self {
            map_file: format!("{stem}.map"),
            agent_file: format!("{stem}.agents"),
            team_size: problem.starts().len() as u64,
            task_file: format!("{stem}.tasks"),
            num_tasks_reveal: Some(1.into()),
            task_assignment_strategy: Some(ROUND_ROBIN.into()),
            version: None,
        }
    }

    pub fn read(mut reader: Reader) -> Result<Self, InputError> {
        reader.expect("a lifelong problem", |kind| kind == Kind::LifelongProblem)?;
        let passage = Passage::read(&mut reader, |_| false)?;
        let file: Self = json::parse(&passage, "a lifelong problem")?;
        if file.version.is_some() && file.task_assignment_strategy.is_none() {
            return Err(error_at_key(&passage, "version", LATER_RULES));
        }
        if let Some(strategy) =
            file.task_assignment_strategy.as_ref().filter(|&strategy| strategy != ROUND_ROBIN)
        {
            let cause = format!("tasks can be dealt only by `{ROUND_ROBIN}`, not by `{strategy}`");
            return Err(error_at_key(&passage, "taskAssignmentStrategy", cause));
        }
        if !(1..=MAX_AGENTS as u64).contains(&file.team_size) {
            let cause =
                format!("the team has {} agents, but must have from 1 to {MAX_AGENTS}", file.team_size);
            return Err(error_at_key(&passage, "teamSize", cause));
        }
        Ok(file)
    }

    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut out, self)?;
        writeln!(out)
    }

    /// The problem, from the three files that this one names. An error says in which it lies.
    pub fn problem(&self, map: Reader, agents: Reader, tasks: Reader) -> Result<Problem, (Part, InputError)> {
        let floor = read_floor(map).map_err(|error| (Part::Map, error))?;
        let size = floor.maze().size();
        let agents =
            CellList::read(agents, size, "agents", self.team_size).map_err(|error| (Part::Agents, error))?;
        let tasks = CellList::read(tasks, size, "tasks", 1).map_err(|error| (Part::Tasks, error))?;
        let starts = agents.cells[..self.team_size as usize].to_vec();
        Problem::new(floor, starts, tasks.cells.clone()).map_err(|invalid| match invalid {
            Invalid::OnWall { agent, .. } | Invalid::SharedCell { agents: [_, agent], .. } => {
                (Part::Agents, agents.error(agent, size, invalid))
            }
            Invalid::TaskOnWall { task, .. } | Invalid::Unreachable { task, .. } => {
                (Part::Tasks, tasks.error(task, size, invalid))
            }
            _ => (Part::Agents, agents.error(0, size, invalid)),
        })
    }
}

/// A count, and then a cell a line, as its row times the width plus its column.
struct CellList {
    cells: Vec<Cell>,
    lines: Vec<u32>,
}

impl CellList {
    fn read(mut reader: Reader, size: Size, things: &str, least: u64) -> Result<Self, InputError> {
        let mut list = Self { cells: Vec::new(), lines: Vec::new() };
        let mut count = None;
        while let Some(line) = reader.filled_line()? {
            let text = line.text.trim();
            if text.trim_end_matches(',').contains(',') && !text.starts_with('#') {
                return Err(line.error(1, LATER_RULES));
            }
            let mut words = line
                .split(|mark| mark.is_whitespace() || mark == ',')
                .take_while(|word| !word.text().starts_with('#'));
            let Some(word) = words.next() else { continue };
            if let Some(second) = words.next() {
                return Err(second
                    .error("a line must hold one number")
                    .with_cure("a cell is row × width + column"));
            }
            let Some(count) = count else {
                let number = word.number(&format!("the count of {things}"), u32::MAX.into())?;
                if number < least {
                    return Err(
                        word.error(format!("there are {number} {things}, but the problem needs {least}"))
                    );
                }
                count = Some(number as usize);
                continue;
            };
            if list.cells.len() == count {
                return Err(word
                    .error(format!("there are more {things} than the {count} that the first line counts")));
            }
            let index = word.number("the cell", size.area() as u64 - 1);
            let cure = || {
                format!(
                    "a cell is row × width + column, and the map has {} rows of {}",
                    size.rows, size.columns
                )
            };
            list.cells.push(size.cell(index.map_err(|error| error.with_cure(cure()))? as usize));
            list.lines.push(line.number as u32);
        }
        let cause = match count {
            Some(count) if count == list.cells.len() => return Ok(list),
            Some(count) => format!("the file ends after {} of its {count} {things}", list.cells.len()),
            None => format!("the file is empty, and must hold the count of {things}"),
        };
        Err(reader.last_line().error_at_end(cause))
    }

    fn error(&self, entry: usize, size: Size, invalid: Invalid) -> InputError {
        let text = &size.index(self.cells[entry]).to_string();
        Line { number: self.lines[entry] as usize, text }.error(1, invalid.to_string())
    }
}

pub fn write_cells(mut out: impl Write, floor: &Floor, cells: &[Cell]) -> io::Result<()> {
    writeln!(out, "{}", cells.len())?;
    cells.iter().try_for_each(|&cell| writeln!(out, "{}", floor.maze().size().index(cell)))
}

/// A MovingAI map, in which `>`, `v`, `<` and `^` are one-way cells.
pub fn read_floor(reader: Reader) -> Result<Floor, InputError> {
    let ground = |mark: char| match MARKS.iter().find(|&&(known, _)| known == mark) {
        Some(&(_, ground)) => Ok(ground),
        None => terrain::is_open(mark).map(|is_open| if is_open { Ground::Open } else { Ground::Wall }),
    };
    movingai::read_grid(reader, ground).map(Floor::of)
}

pub fn write_floor(mut out: impl Write, floor: &Floor) -> io::Result<()> {
    let mark =
        |cell| MARKS.iter().find(|(_, ground)| *ground == floor.ground(cell)).map_or('@', |&(mark, _)| mark);
    movingai::write_grid(&mut out, floor.maze().size(), mark)
}
