//! The YAML instances of libMultiRobotPlanning and of multi_agent_path_planning. A cell is `[x, y]`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gridwright_base::text::{InputError, Line, Passage, Reader};
use gridwright_base::{Cell, Grid, Size};
use hashbrown::HashSet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{Location, Spanned};

use super::roster::assemble;
use crate::{Agent, Invalid, MAX_SIDE, Maze, Puzzle};

/// Opens each document of a file of several.
pub(super) const MARKER: &str = "---";

/// A YAML document in memory, whose places are known in its file.
pub(super) struct Document {
    pub(super) passage: Passage,
    had_tabs: bool,
}

impl Document {
    pub(super) fn read(reader: &mut Reader) -> Result<Self, InputError> {
        let mut passage = Passage::read(reader, |line: Line| line.text.starts_with(MARKER))?;
        let had_tabs = passage.text.contains('\t');
        // YAML indents only with spaces. Editors use tabs, and web pages no-break spaces.
        passage.text = passage
            .text
            .replace('\t', "  ")
            .replace(|mark: char| mark.is_whitespace() && !mark.is_ascii(), " ");
        Ok(Self { passage, had_tabs })
    }

    /// `layout` says what the document should look like.
    pub(super) fn parse<T: DeserializeOwned>(&self, layout: &str) -> Result<T, InputError> {
        // The limit on a file bounds these. Those on depth and on what aliases repeat stay.
        let budget = serde_saphyr::budget! {
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_total_scalar_bytes: usize::MAX,
            enforce_alias_anchor_ratio: false,
        };
        let options = serde_saphyr::options! { budget: budget, with_snippet: false };
        serde_saphyr::from_str_with_options(&self.passage.text, options).map_err(|error| {
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let tabs = if self.had_tabs { "indent with spaces, not tabs; " } else { "" };
            self.error(error.location(), message.split(" at line ").next().unwrap_or_default())
                .with_cure(format!("{tabs}{layout}"))
        })
    }

    pub(super) fn error(&self, place: Option<Location>, cause: impl Into<String>) -> InputError {
        let [line, column] =
            place.map_or([1, 1], |place| [place.line(), place.column()].map(|at| at.max(1) as usize));
        self.passage.line(line).error(column, cause)
    }
}

const LAYOUT: &str = "`map` has `dimensions` and `obstacles`, each of `agents` has one `start` and one `goal`, and a cell is [x, y]";

type Point = [u32; 2];
type OtherKeys = BTreeMap<String, Value>;

#[derive(Deserialize)]
struct Instance {
    map: Map,
    agents: Spanned<Vec<Spanned<Task>>>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
struct Map {
    dimensions: Spanned<Point>,
    obstacles: Option<Vec<[i64; 2]>>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Deserialize)]
struct Task {
    name: Option<Value>,
    start: Point,
    goal: Point,
    #[serde(flatten)]
    other: OtherKeys,
}

pub(super) fn read_instance(reader: &mut Reader) -> Result<Puzzle, InputError> {
    let document = Document::read(reader)?;
    while let Some(line) = reader.filled_line()? {
        if line.text.contains(':') && !line.text.starts_with('#') {
            return Err(line.error(1, "a file holds one instance, and this is a second document"));
        }
    }
    if let Some(key) = document.passage.key("roadmap") {
        return Err(key.error("this instance is on a roadmap; only grids are read"));
    }
    let instance: Instance = document.parse(LAYOUT)?;
    if let Some(key) = stray_obstacles(&instance) {
        let cause = format!("`{}` would be ignored", key.escape_debug());
        let cure = "walls go in `obstacles`, indented as far as `dimensions`; moving ones are not part of this puzzle";
        return Err(document.passage.error_at(key, cause).with_cure(cure));
    }
    let Instance { map, agents: tasks, .. } = instance;
    let agent = |task: &Spanned<Task>| Agent { start: cell(task.value.start), goal: cell(task.value.goal) };
    let blame = |agent: Option<usize>, invalid: Invalid| {
        let place = agent.map_or(tasks.referenced, |agent| tasks.value[agent].referenced);
        document.error(Some(place), invalid.to_string())
    };
    let agents = tasks.value.iter().map(agent).collect();
    let mut puzzle = assemble(maze(&document, map)?, agents, "x comes first, and is the column", blame)?;
    let names: Vec<String> =
        tasks.value.iter().filter_map(|task| task.value.name.as_ref()).map(spelling).collect();
    if names.iter().collect::<HashSet<_>>().len() == tasks.value.len() {
        puzzle.names = names;
    }
    Ok(puzzle)
}

/// A misplaced or misspelt `obstacles` must not pass for an empty floor.
fn stray_obstacles(Instance { map, agents, other }: &Instance) -> Option<&String> {
    let is_filled = |value: &Value| match value {
        Value::Array(items) => !items.is_empty(),
        Value::Object(items) => !items.is_empty(),
        _ => false,
    };
    let is_suspect = |key: &str| ["obst", "wall"].iter().any(|part| key.to_lowercase().contains(part));
    let lists_cells = |value: &Value| map.obstacles.is_none() && is_filled(&value[0]);
    let mut keys =
        other.iter().chain(&map.other).chain(agents.value.iter().flat_map(|task| &task.value.other));
    keys.find(|(key, value)| is_suspect(key) && is_filled(value) || lists_cells(value)).map(|(key, _)| key)
}

/// A name as YAML writes it. JSON's quotes are YAML's too.
fn spelling(name: &Value) -> String {
    let is_plain = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|mark| mark.is_alphanumeric() || "_-".contains(mark))
            && !["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&&*name.to_lowercase())
    };
    name.as_str().filter(is_plain).map_or_else(|| name.to_string(), str::to_owned)
}

/// The viewers look each agent up in a schedule by the name that its instance gives it.
pub(super) fn name(puzzle: &Puzzle, agent: usize) -> String {
    puzzle.names.get(agent).cloned().unwrap_or_else(|| format!("agent{agent}"))
}

/// One beyond any map stays beyond it.
fn cell(point: [impl TryInto<u16>; 2]) -> Cell {
    let [x, y] = point.map(|number| number.try_into().unwrap_or(u16::MAX));
    Cell::new(y, x)
}

/// The format's own solvers ignore an obstacle off the map, so one serves as a placeholder, or as a border.
fn maze(document: &Document, Map { dimensions, obstacles, .. }: Map) -> Result<Maze, InputError> {
    let Cell { row: height, column: width } = cell(dimensions.value);
    let refusal = |cause: String| document.error(Some(dimensions.referenced), cause);
    if width.max(height) > MAX_SIDE {
        return Err(refusal(Invalid::TooLarge.to_string()));
    }
    let (size, walls) = (Size::new(height, width), obstacles.into_iter().flatten().map(cell));
    let walls: Vec<Cell> = walls.filter(|wall| wall.row.max(wall.column) <= width.max(height)).collect();
    if let Some(Cell { row, column }) = walls.iter().find(|&&wall| !size.contains(wall))
        && walls.iter().all(|&wall| Size::new(width, height).contains(wall))
    {
        let cause =
            format!("the obstacle [{column}, {row}] is off the map, which is {width} wide and {height} high");
        return Err(refusal(cause).with_cure("the width and height fit only when exchanged"));
    }
    let mut open = Grid::filled(size, true);
    walls.into_iter().filter(|&wall| size.contains(wall)).for_each(|wall| open[wall] = false);
    Ok(Maze::new(open))
}

pub fn write_instance(out: &mut impl Write, puzzle: &Puzzle) -> io::Result<()> {
    let (maze, size) = (puzzle.maze(), puzzle.maze().size());
    let point = |Cell { row, column }| format!("[{column}, {row}]");
    let mut walls = size.cells().filter(|&cell| !maze.is_open(cell)).peekable();
    writeln!(out, "map:\n  dimensions: [{}, {}]", size.columns, size.rows)?;
    writeln!(out, "  obstacles:{}", if walls.peek().is_none() { " []" } else { "" })?;
    walls.try_for_each(|wall| writeln!(out, "    - {}", point(wall)))?;
    writeln!(out, "agents:")?;
    for (index, &Agent { start, goal }) in puzzle.agents().iter().enumerate() {
        let (name, start, goal) = (name(puzzle, index), point(start), point(goal));
        writeln!(out, "  - name: {name}\n    start: {start}\n    goal: {goal}")?;
    }
    Ok(())
}
