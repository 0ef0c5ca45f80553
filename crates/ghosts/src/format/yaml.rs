//! The YAML instances of libMultiRobotPlanning and of multi_agent_path_planning. A cell is `[x, y]`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_base::{Cell, Grid, Size};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_saphyr::{Location, Spanned};

use super::known::unknown;
use super::roster::assemble;
use crate::{Agent, Invalid, MAX_SIDE, Maze, Puzzle};

/// Whether a YAML document may begin with this line: by a marker, a brace or a key.
pub(super) fn could_open(line: Line) -> bool {
    let text = line.text.trim();
    let is_key = |key: &str| {
        key.trim_matches(['"', '\'', ' ']).chars().all(|mark| mark.is_alphabetic() || mark == '_')
    };
    ["---", "%YAML", "{"].iter().any(|marker| text.starts_with(marker))
        || text
            .split_once(':')
            .is_some_and(|(key, rest)| is_key(key) && rest.chars().next().is_none_or(char::is_whitespace))
}

/// A YAML document in memory, whose places are known in its file.
pub(super) struct Document {
    text: String,
    /// How many lines of the file come before it.
    lines_before: usize,
}

impl Document {
    /// Reads on to the end, or to the next line that `ends` the document.
    pub(super) fn read(
        reader: &mut Reader,
        opening: String,
        ends: fn(Line) -> bool,
    ) -> Result<Self, InputError> {
        let lines_before = if opening.is_empty() { reader.last_line().number - 1 } else { 0 };
        let blanks = (reader.last_line().number - 1 - lines_before).saturating_sub(opening.lines().count());
        let mut text = opening + &"\n".repeat(blanks);
        while let Some(line) = reader.line()? {
            if !text.is_empty() && ends(line) {
                reader.put_back();
                break;
            }
            text.extend([line.text, "\n"]);
        }
        // Web pages indent with no-break spaces.
        let text = text.replace(|mark: char| mark.is_whitespace() && !mark.is_ascii(), " ");
        Ok(Self { text, lines_before })
    }

    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        // The limit on a file bounds these. Those on depth and on what aliases repeat stay.
        let budget = serde_saphyr::budget! {
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_total_scalar_bytes: usize::MAX,
            enforce_alias_anchor_ratio: false,
        };
        let options = serde_saphyr::options! { budget: budget, with_snippet: false };
        serde_saphyr::from_str_with_options(&self.text, options).map_err(|error| {
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            self.error(error.location(), message.split(" at line ").next().unwrap_or_default())
        })
    }

    pub(super) fn error(&self, place: Option<Location>, cause: impl Into<String>) -> InputError {
        let [line, column] =
            place.map_or([1, 1], |place| [place.line(), place.column()].map(|at| at.max(1) as usize));
        self.line(line).error(column, cause)
    }

    fn line(&self, number: usize) -> Line<'_> {
        Line {
            number: self.lines_before + number,
            text: self.text.lines().nth(number - 1).unwrap_or_default(),
        }
    }
}

type Point = [u32; 2];

#[derive(Deserialize)]
struct Instance {
    map: Option<Map>,
    agents: Option<Spanned<Vec<Spanned<Task>>>>,
    dynamic_obstacles: Option<Spanned<BTreeMap<String, IgnoredAny>>>,
    schedule: Option<IgnoredAny>,
    /// Misplaced.
    obstacles: Option<Spanned<IgnoredAny>>,
}

#[derive(Deserialize)]
struct Keys {
    map: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Map {
    dimensions: Spanned<Point>,
    obstacles: Option<Vec<Point>>,
}

#[derive(Deserialize)]
struct Task {
    start: Point,
    goal: Point,
}

pub(super) fn read_instance(mut reader: Reader, opening: String) -> Result<Puzzle, InputError> {
    let document = Document::read(&mut reader, opening, |_| false)?;
    if !["map", "agents", "schedule"].iter().any(|key| document.text.contains(key)) {
        return Err(unknown(document.line(1)));
    }
    if let Some(index) =
        document.text.lines().position(|line| line.starts_with("roadmap:") || line.contains(", roadmap: {"))
    {
        return Err(document.line(index + 1).error(1, "this instance is on a roadmap; only grids are read"));
    }
    let Instance { map, agents, dynamic_obstacles, schedule, obstacles } = document.parse().map_err(|error: InputError| {
        error.with_cure("`map` has `dimensions` and `obstacles`, each of `agents` has one `start` and one `goal`, and a cell is [x, y]")
    })?;
    let (map, tasks) = match (map, agents) {
        (Some(map), Some(tasks)) => (map, tasks),
        (None, None) if schedule.is_some() => {
            return Err(document.error(None, "this is a schedule").with_cure("pass it as `--plan`"));
        }
        (None, None) => return Err(unknown(document.line(1))),
        (None, _) => {
            return Err(document.error(None, "the instance has no `map`"));
        }
        (_, None) => return Err(document.error(None, "the instance has no `agents`")),
    };
    if let Some(misplaced) = obstacles {
        let error = document.error(Some(misplaced.referenced), "these obstacles are outside `map`");
        return Err(error.with_cure("indent `obstacles` as far as `dimensions`"));
    }
    // A misspelt `obstacles` must not pass for an empty floor.
    if map.obstacles.is_none() {
        let keys = document.parse::<Keys>()?.map;
        if let Some(key) = keys.keys().find(|key| *key != "dimensions" && !keys.contains_key("obstacles")) {
            let cause = format!("`map` has `{key}`, but no `obstacles`");
            return Err(document
                .error(Some(map.dimensions.referenced), cause)
                .with_cure("an empty floor has `obstacles: []`"));
        }
    }
    if let Some(moving) = dynamic_obstacles.filter(|moving| !moving.value.is_empty()) {
        return Err(document.error(Some(moving.referenced), "moving obstacles are not part of this puzzle"));
    }
    let agent = |task: &Spanned<Task>| Agent { start: cell(task.value.start), goal: cell(task.value.goal) };
    let maze = maze(&document, map)?;
    assemble(
        maze,
        tasks.value.iter().map(agent).collect(),
        "x comes first, and is the column",
        |agent, cause| {
            document.error(Some(agent.map_or(tasks.referenced, |agent| tasks.value[agent].referenced)), cause)
        },
    )
}

/// One beyond any map stays beyond it.
fn cell(point: Point) -> Cell {
    let [x, y] = point.map(|number| u16::try_from(number).unwrap_or(u16::MAX));
    Cell::new(y, x)
}

fn maze(document: &Document, Map { dimensions, obstacles }: Map) -> Result<Maze, InputError> {
    let (Cell { row: height, column: width }, obstacles) =
        (cell(dimensions.value), obstacles.unwrap_or_default());
    let refusal = |cause: String| document.error(Some(dimensions.referenced), cause);
    if width.max(height) > MAX_SIDE {
        return Err(refusal(Invalid::TooLarge.to_string()));
    }
    let mut open = Grid::filled(Size::new(height, width), true);
    for &[x, y] in &obstacles {
        if !open.size().contains(cell([x, y])) {
            let error = refusal(format!(
                "the obstacle [{x}, {y}] is off the map, which is {width} wide and {height} high"
            ));
            return Err(
                match obstacles.iter().all(|&point| Size::new(width, height).contains(cell(point))) {
                    true => error.with_cure("the width and height fit only when exchanged"),
                    false => error,
                },
            );
        }
        open[cell([x, y])] = false;
    }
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
        writeln!(out, "  - name: agent{index}\n    start: {}\n    goal: {}", point(start), point(goal))?;
    }
    Ok(())
}
