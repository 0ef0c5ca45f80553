//! A problem's four files: the JSON that names the others, a map, and two lists of cells.

use gridwright_base::text::{InputError, Kind, Line, Passage, Reader, Word};
use gridwright_base::{Cell, Size};
use serde::Deserialize;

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
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProblemFile {
    pub map_file: String,
    pub agent_file: String,
    team_size: u64,
    pub task_file: String,
    task_assignment_strategy: Option<String>,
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
    pub fn read(mut reader: Reader) -> Result<Self, InputError> {
        reader.expect("a lifelong problem", |kind| kind == Kind::LifelongProblem)?;
        let passage = Passage::read(&mut reader, |_| false)?;
        let file: Self = json::parse(&passage, "a lifelong problem")?;
        if file.version.is_some() && file.task_assignment_strategy.is_none() {
            return Err(passage.error_at("version", LATER_RULES));
        }
        if let Some(strategy) =
            file.task_assignment_strategy.as_ref().filter(|&strategy| strategy != ROUND_ROBIN)
        {
            let cause = format!("tasks can be dealt only by `{ROUND_ROBIN}`, not by `{strategy}`");
            return Err(passage.error_at("taskAssignmentStrategy", cause));
        }
        if !(1..=MAX_AGENTS as u64).contains(&file.team_size) {
            let cause =
                format!("the team has {} agents, but must have from 1 to {MAX_AGENTS}", file.team_size);
            return Err(passage.error_at("teamSize", cause));
        }
        Ok(file)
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
        let Some(word) = next_number(&mut reader)? else {
            let cause = format!("the file is empty, and must hold the count of {things}");
            return Err(reader.last_line().error_at_end(cause));
        };
        let count = word.number(&format!("the count of {things}"), u32::MAX.into())?;
        if count < least {
            return Err(word.error(format!("there are {count} {things}, but the problem needs {least}")));
        }
        let cure =
            format!("a cell is row × width + column, and the map has {} rows of {}", size.rows, size.columns);
        let mut list = Self { cells: Vec::new(), lines: Vec::new() };
        for read in 0..count {
            let Some(word) = next_number(&mut reader)? else {
                let cause = format!("the file ends after {read} of its {count} {things}");
                return Err(reader.last_line().error_at_end(cause));
            };
            let index =
                word.number("the cell", size.area() as u64 - 1).map_err(|error| error.with_cure(&cure))?;
            list.cells.push(size.cell(index as usize));
            list.lines.push(reader.last_line().number as u32);
        }
        let surplus = format!("there are more {things} than the {count} that the first line counts");
        next_number(&mut reader)?.map_or(Ok(list), |word| Err(word.error(surplus)))
    }

    fn error(&self, entry: usize, size: Size, invalid: Invalid) -> InputError {
        let text = &size.index(self.cells[entry]).to_string();
        Line { number: self.lines[entry] as usize, text }.error(1, invalid.to_string())
    }
}

/// What the next line holds beside a comment, and the commas that a spreadsheet leaves at its end.
fn next_number<'a>(reader: &'a mut Reader) -> Result<Option<Word<'a>>, InputError> {
    fn content(line: Line<'_>) -> Word<'_> {
        line.word(line.text.split('#').next().unwrap_or(line.text).trim().trim_end_matches([',', ' ']))
    }
    while let Some(word) = reader.filled_line()?.map(content) {
        if word.text().contains(',') {
            return Err(word.error(LATER_RULES));
        }
        if !word.text().is_empty() {
            return Ok(Some(content(reader.last_line())));
        }
    }
    Ok(None)
}

/// The name and the text of each file of `problem`: `stem` with `.map`, `.agents`, `.tasks` and last `.json`.
pub fn problem_files(problem: &Problem, stem: &str) -> [(String, Vec<u8>); 4] {
    let [map, agents, tasks, own] =
        ["map", "agents", "tasks", "json"].map(|ending| format!("{stem}.{ending}"));
    let file = serde_json::json!({
        "mapFile": map, "agentFile": agents, "teamSize": problem.starts().len(), "taskFile": tasks,
        "numTasksReveal": 1, "taskAssignmentStrategy": ROUND_ROBIN,
    });
    let list = |cells: &[Cell]| {
        let indices = cells.iter().map(|&cell| problem.floor().maze().size().index(cell));
        String::from_iter([cells.len()].into_iter().chain(indices).map(|number| format!("{number}\n")))
    };
    let (floor, starts, goals) = (floor_text(problem.floor()), list(problem.starts()), list(problem.tasks()));
    [(map, floor), (agents, starts), (tasks, goals), (own, format!("{file:#}\n"))]
        .map(|(name, text)| (name, text.into()))
}

/// A MovingAI map, in which `>`, `v`, `<` and `^` are one-way cells.
pub fn read_floor(reader: Reader) -> Result<Floor, InputError> {
    let ground = |mark: char| match MARKS.iter().find(|&&(known, _)| known == mark) {
        Some(&(_, ground)) => Ok(ground),
        None => terrain::is_open(mark).map(|is_open| if is_open { Ground::Open } else { Ground::Wall }),
    };
    movingai::read_grid(reader, ground).map(Floor::of)
}

/// A floor as a MovingAI map.
pub fn floor_text(floor: &Floor) -> String {
    let mark =
        |cell| MARKS.iter().find(|(_, ground)| *ground == floor.ground(cell)).map_or('@', |&(mark, _)| mark);
    movingai::grid_text(floor.maze().size(), mark)
}
