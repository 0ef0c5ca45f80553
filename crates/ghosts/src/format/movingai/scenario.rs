//! `.scen` files: a line an agent. Their x is the column and their y the row.

use std::io::{self, Write};

use gridwright_base::text::{InputError, Kind, Line, Reader, Word};
use gridwright_base::{Cell, Size};
use hashbrown::HashMap;

use crate::{Agent, MAX_AGENTS, Maze, Puzzle};

const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y, distance";
const ENDS: [&str; 2] = ["start", "goal"];

/// The puzzle of the first `wanted` agents, or of all. Lines past those are not read.
pub fn read_scenario(mut reader: Reader, maze: Maze, wanted: Option<usize>) -> Result<Puzzle, InputError> {
    let layout = Layout::find(&mut reader)?;
    let mut roster = Roster::default();
    // Whether x and y were exchanged shows only once every agent has been seen.
    let mut first_misfit = None;
    let mut all_fit_exchanged = true;
    let mut count = 0;
    while Some(count) != wanted {
        let Some(line) = reader.filled_line()? else { break };
        if count == MAX_AGENTS {
            let error = line.error(1, format!("the agents are above the limit of {MAX_AGENTS}"));
            return Err(first_misfit.unwrap_or(error.with_cure("choose fewer with `--agents`")));
        }
        let points = match layout.points(line, maze.size()) {
            Ok(points) => points,
            Err(error) => return Err(first_misfit.unwrap_or(error)),
        };
        all_fit_exchanged &= points.iter().all(|point| maze.is_open(Cell::new(point.x, point.y)));
        if first_misfit.is_none() {
            first_misfit = points.iter().zip(ENDS).find_map(|(point, end)| point.misfit(end, &maze));
        }
        if first_misfit.is_none() {
            roster.enrol(points, line.number)?;
        }
        count += 1;
    }
    match (first_misfit, wanted) {
        (Some(error), _) => {
            let exchanged = "x and y fit only when exchanged: x is the column and y the row; or else ";
            let hint = if all_fit_exchanged { exchanged } else { "" };
            Err(error.with_cure(format!("{hint}check that the map is the scenario's, `{}`", layout.map_name)))
        }
        (None, Some(wanted)) if count < wanted => {
            let cause = format!("{wanted} agents are wanted, but the scenario ends after {count}");
            Err(reader.last_line().error_at_end(cause))
        }
        (None, _) => Puzzle::new(maze, roster.agents)
            .map_err(|invalid| reader.last_line().error_at_end(invalid.to_string())),
    }
}

/// The name of the map's file, without any folder, as the first agent's line gives it. That is left to be read.
pub fn map_name(reader: &mut Reader) -> Option<String> {
    let path = reader.look_ahead(Layout::find).ok()?.map_name;
    path.rsplit(['/', '\\']).next().filter(|name| !matches!(*name, "" | "-")).map(str::to_owned)
}

/// The last field, which no multi-agent solver reads, is the 8-connected distance with walls ignored.
pub fn write_scenario(out: &mut impl Write, puzzle: &Puzzle, map_name: &str) -> io::Result<()> {
    let Size { rows, columns } = puzzle.maze().size();
    let map_name = map_name.replace(char::is_control, " ");
    let map_name = if map_name.trim().is_empty() { "-" } else { &map_name };
    writeln!(out, "version 1")?;
    for Agent { start, goal } in puzzle.agents() {
        let diagonal = start.row.abs_diff(goal.row).min(start.column.abs_diff(goal.column));
        let distance = f64::from(start.distance(*goal)) + f64::from(diagonal) * (2f64.sqrt() - 2.0);
        write!(out, "{}\t{map_name}\t{columns}\t{rows}\t", (distance / 4.0) as u32)?;
        writeln!(out, "{}\t{}\t{}\t{}\t{distance:.8}", start.column, start.row, goal.column, goal.row)?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Point<'a> {
    x: u16,
    y: u16,
    word: Word<'a>,
}

impl<'a> Point<'a> {
    fn read(x: Word<'a>, y: Word<'a>) -> Result<Self, InputError> {
        let limit = u16::MAX.into();
        Ok(Self { x: x.number("x", limit)? as u16, y: y.number("y", limit)? as u16, word: x })
    }

    fn cell(self) -> Cell {
        Cell::new(self.y, self.x)
    }

    fn misfit(self, end: &str, maze: &Maze) -> Option<InputError> {
        let Size { rows, columns } = maze.size();
        let place = match maze.grid().get(self.cell()) {
            Some(true) => return None,
            Some(false) => "on a wall".to_owned(),
            None => format!("off the map, which is {columns} wide and {rows} high"),
        };
        Some(self.word.error(format!("the {end} at x {}, y {} is {place}", self.x, self.y)))
    }
}

/// What the first agent's line shows of them all. Fields count from the right, since a map's name may hold spaces.
struct Layout {
    map_name: String,
    /// How many fields follow that name. Scenarios that are typed often leave out the distance.
    numbers: usize,
}

impl Layout {
    /// Moves on to the first agent's line.
    fn find(reader: &mut Reader) -> Result<Self, InputError> {
        reader.expect("a scenario", |kind| kind == Kind::Scenario)?;
        if reader.required_line("any agent")?.text.trim_start().to_ascii_lowercase().starts_with("version") {
            reader.required_line("any agent")?;
        }
        reader.put_back();
        let words: Vec<Word> = reader.last_line().words().collect();
        let numbers = if words.len() > 8 && words[words.len() - 7].is_number() { 7 } else { 6 };
        let name = words.get(1..words.len().saturating_sub(numbers)).unwrap_or_default();
        Ok(Self { map_name: name.iter().map(|word| word.text()).collect::<Vec<_>>().join(" "), numbers })
    }

    /// The start and the goal.
    fn points<'a>(&self, line: Line<'a>, size: Size) -> Result<[Point<'a>; 2], InputError> {
        let count = line.words().count();
        let fields: Vec<Word> = line.words().skip(count.saturating_sub(self.numbers).max(2)).collect();
        let (true, &[width, height, start_x, start_y, goal_x, goal_y, ..]) =
            (fields.len() == self.numbers, &fields[..])
        else {
            return Err(line.error_at_end(format!("an agent's line has 9 fields, not {count}: {FIELDS}")));
        };
        let limit = u32::MAX.into();
        let stated = [width.number("the map's width", limit)?, height.number("the map's height", limit)?];
        let fits = |sides: [u16; 2]| {
            stated.iter().zip(sides).all(|(&said, side)| said == 0 || said == u64::from(side))
        };
        if !fits([size.columns, size.rows]) {
            let cause = format!(
                "the scenario is for a map of width {} and height {}, but the map has width {} and height {}",
                stated[0], stated[1], size.columns, size.rows
            );
            return Err(width.error(cause).with_cure(match fits([size.rows, size.columns]) {
                true => "the width and height fit only when exchanged",
                false => "check that the two files belong together",
            }));
        }
        Ok([Point::read(start_x, start_y)?, Point::read(goal_x, goal_y)?])
    }
}

/// The agents so far, and the line that claimed each start and each goal.
#[derive(Default)]
struct Roster {
    agents: Vec<Agent>,
    claimed: [HashMap<Cell, usize>; 2],
}

impl Roster {
    fn enrol(&mut self, points: [Point; 2], line: usize) -> Result<(), InputError> {
        for ((point, end), claimed) in points.iter().zip(ENDS).zip(&mut self.claimed) {
            if let Some(earlier) = claimed.insert(point.cell(), line) {
                let cause = format!("this agent has the same {end} as the one on line {earlier}");
                let cure = format!("`--agents {}` takes those before it", self.agents.len());
                return Err(point.word.error(cause).with_cure(cure));
            }
        }
        self.agents.push(Agent { start: points[0].cell(), goal: points[1].cell() });
        Ok(())
    }
}
