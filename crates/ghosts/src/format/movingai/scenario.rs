//! `.scen` files: a line an agent. Their x is the column and their y the row.

use std::io::{self, Write};

use gridwright_base::text::{InputError, Kind, Line, Reader, Word};
use gridwright_base::{Cell, Size};

use crate::format::roster::assemble;
use crate::{Agent, Invalid, MAX_AGENTS, Maze, Puzzle};

const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y, distance";

/// The puzzle of the first `wanted` agents, or of all. Lines past those are not read.
pub fn read_scenario(mut reader: Reader, maze: Maze, wanted: Option<usize>) -> Result<Puzzle, InputError> {
    let layout = Layout::find(&mut reader)?;
    let (mut agents, mut places) = (Vec::new(), Vec::new());
    while Some(agents.len()) != wanted {
        let Some(line) = reader.filled_line()? else { break };
        if agents.len() == MAX_AGENTS {
            let error = line.error(1, Invalid::TooManyAgents.to_string());
            return Err(error.with_cure("choose fewer with `--agents`"));
        }
        let [start, goal] = layout.ends(line, maze.size())?;
        agents.push(Agent { start: cell(start)?, goal: cell(goal)? });
        places.push([start, goal].map(|[x, _]| x.error("")));
    }
    let (count, at_end) = (agents.len(), |cause| reader.last_line().error_at_end(cause));
    let puzzle = assemble(maze, agents, "x is the column and y the row", |agent, invalid| {
        let Some(agent) = agent else { return at_end(invalid.to_string()) };
        let cure = match invalid {
            Invalid::SharedStart(..) | Invalid::SharedGoal(..) => {
                format!("`--agents {agent}` takes those before it")
            }
            _ => format!("check that the map is the scenario's, `{}`", layout.map_name),
        };
        let is_goal = matches!(invalid, Invalid::BlockedGoal(_) | Invalid::SharedGoal(..));
        InputError { cause: invalid.to_string(), ..places[agent][usize::from(is_goal)].clone() }
            .with_cure(cure)
    })?;
    match wanted {
        Some(wanted) if count < wanted => {
            Err(at_end(format!("{wanted} agents are wanted, but the scenario ends after {count}")))
        }
        _ => Ok(puzzle),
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

fn cell([x, y]: [Word; 2]) -> Result<Cell, InputError> {
    let column = x.number("x", u16::MAX.into())?;
    Ok(Cell::new(y.number("y", u16::MAX.into())? as u16, column as u16))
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

    /// The x and y of the start, and of the goal.
    fn ends<'a>(&self, line: Line<'a>, size: Size) -> Result<[[Word<'a>; 2]; 2], InputError> {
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
        Ok([[start_x, start_y], [goal_x, goal_y]])
    }
}
