//! The files of the MAPF tracker: a row an instance, whose plan has a line of moves for each agent. The moves say
//! nothing of where the agents start.
//!
//! Its server, by its source of June 2025, takes `u` for y + 1 unless `flip_up_down` is true. Its docs say the
//! reverse, and its downloads come both ways, so we write what the server takes and read whichever way fits.

use std::io::{self, Write};

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Line, Passage, Reader};
use serde_json::Value;

use super::super::yaml::Document;
use super::notation::{letter, step_of};
use super::{padded, size_fault};
use crate::rules::arrival;
use crate::{Plan, Puzzle};

/// A download of one instance has the second.
const PLAN_NAMES: [&str; 2] = ["solution_plan", "path"];
pub const HEADER: &str =
    "map_name,scen_type,type_id,agents,lower_cost,solution_cost,skip_validation,solution_plan";
const MOVES: [(char, [i16; 2]); 5] =
    [('w', [0, 0]), ('u', [1, 0]), ('d', [-1, 0]), ('l', [0, -1]), ('r', [0, 1])];

#[derive(Clone, Debug)]
pub struct Row {
    /// The name of its scenario's file without `.scen`, if it gives one.
    pub scenario: Option<String>,
    pub agents: usize,
    pub states_agents: bool,
    /// `None` for a row that gives only a bound.
    moves: Option<String>,
    stated_cost: Option<usize>,
    is_flipped: bool,
    /// An error at the row, without a cause.
    place: InputError,
}

pub(super) fn read_table(reader: &mut Reader) -> Result<Vec<Row>, InputError> {
    let passage = Passage::read(reader, |_| false)?;
    let header = passage.line(1);
    let delimiter = [b',', b';', b'\t', b'|'].into_iter().find(|mark| header.text.as_bytes().contains(mark));
    let mut table = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .flexible(true)
        .from_reader(passage.text.as_bytes());
    let refusal = |error: csv::Error| header.error(1, error.to_string());
    let names: Vec<String> =
        table.headers().map_err(refusal)?.iter().map(|name| name.trim().to_ascii_lowercase()).collect();
    if !names.iter().any(|name| PLAN_NAMES.contains(&&**name)) {
        return Err(header.error(1, "no column is called `solution_plan`"));
    }
    let mut rows = Vec::new();
    for record in table.records() {
        let record = record.map_err(refusal)?;
        // Joined files repeat the header, and spreadsheets leave empty rows.
        let repeats_header =
            record.iter().zip(&names).all(|(field, name)| field.trim().eq_ignore_ascii_case(name));
        if repeats_header || record.iter().all(|field| field.trim().is_empty()) {
            continue;
        }
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let text = passage.text[byte..].lines().next().unwrap_or_default();
        let line = Line { number: header.number + line - 1, text };
        // In a download, a row without a plan lacks the last fields.
        if record.len() < names.len().min(4)
            || record.iter().skip(names.len()).any(|field| !field.trim().is_empty())
        {
            let cause = format!("the header has {} fields, but this row has {}", names.len(), record.len());
            return Err(line.error(1, cause).with_cure("a plan of several lines must stand in quotes"));
        }
        let field =
            |wanted: &str| record.get(names.iter().position(|name| name == wanted)?).map(str::to_owned);
        rows.push(Row::new(field, line)?);
    }
    if rows.is_empty() {
        return Err(header.error(1, "no row follows the header"));
    }
    Ok(rows)
}

/// One document of YAML or JSON: a row, or a list of them.
pub(super) fn read_records(reader: &mut Reader) -> Result<Vec<Row>, InputError> {
    fn text(value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(lines) => lines.iter().map(text).collect::<Vec<_>>().join("\n"),
            other => other.to_string(),
        }
    }
    let document = Document::read(reader)?;
    let records = match document.parse("a submission to the tracker has `agents` and `solution_plan`")? {
        Value::Array(records) => records,
        record => vec![record],
    };
    // A whole list may stand on that line, and each row would keep a copy of it.
    let line = Line { text: "", ..document.passage.line(1) };
    records.iter().map(|record| Row::new(|name| record.get(name).map(text), line)).collect()
}

impl Row {
    fn new(field: impl Fn(&str) -> Option<String>, line: Line) -> Result<Self, InputError> {
        // A spreadsheet may write a whole number as 2.0 or 2E+00.
        let word = |name: &str| field(name).unwrap_or_default().trim().trim_end_matches(".0").to_owned();
        let number = |name: &str| match word(name).parse::<f64>() {
            Ok(number) if number >= 0.0 && number.fract() == 0.0 => Ok(Some(number as usize)),
            _ if ["", "null", "undefined"].contains(&&*word(name)) => Ok(None),
            _ => Err(line.error(1, format!("`{name}` must be a whole number"))),
        };
        let moves = PLAN_NAMES.into_iter().find_map(&field).unwrap_or_default();
        let (stated_agents, stated_cost) =
            (number("agents")?.or(number("agent_count")?), number("solution_cost")?);
        let agents = stated_agents.unwrap_or_else(|| moves.split('\n').count());
        if let Some(cause) = size_fault(agents, 1, 0) {
            return Err(line.error(1, cause));
        }
        let is_flipped = match &word("flip_up_down").to_ascii_lowercase()[..] {
            "true" | "1" => true,
            "false" | "0" | "" => false,
            _ => return Err(line.error(1, "`flip_up_down` must be TRUE or FALSE")),
        };
        Ok(Self {
            scenario: Some(["map_name", "scen_type", "type_id"].map(word).join("-"))
                .filter(|name| name != "--"),
            agents,
            states_agents: stated_agents.is_some(),
            moves: Some(moves).filter(|moves| !moves.trim().is_empty() || stated_cost == Some(0)),
            stated_cost,
            is_flipped,
            place: line.error(1, ""),
        })
    }

    fn error(&self, cause: impl Into<String>) -> InputError {
        InputError { cause: cause.into(), ..self.place.clone() }
    }

    /// Its moves, made from the starts of `puzzle`, whichever way up fits better.
    pub(super) fn plan(
        &self,
        puzzle: &Puzzle,
        remarks: &mut Vec<String>,
    ) -> Result<Option<Plan>, InputError> {
        let Some(moves) = &self.moves else { return Ok(None) };
        let (found, wanted) = (self.agents, puzzle.agents().len());
        if found != wanted {
            return Err(self.error(format!("the plan is for {found} agents, not {wanted}")));
        }
        let paths = self.walk(puzzle, moves, self.is_flipped)?;
        let cost = counted_cost(paths.iter().map(|path| path.len() - 1));
        let (mut plan, mut is_flipped) = (padded(paths), self.is_flipped);
        let fit = |plan: &Plan| {
            let is_home =
                plan.paths.iter().zip(puzzle.agents()).map(|(path, agent)| path.last() == Some(&agent.goal));
            (puzzle.check(plan).is_ok(), is_home.filter(|&is_home| is_home).count())
        };
        let (mut is_legal, at_home) = fit(&plan);
        if !is_legal {
            let other = padded(self.walk(puzzle, moves, !is_flipped)?);
            let other_fit = fit(&other);
            if other_fit > (false, at_home) {
                (plan, is_flipped, is_legal) = (other, !is_flipped, other_fit.0);
            }
        }
        let (up, setting) = if is_flipped { ("y - 1", "TRUE") } else { ("y + 1", "FALSE") };
        remarks.push(if is_flipped == self.is_flipped {
            format!("`u` is read as {up}, as the tracker's server would read it")
        } else {
            format!(
                "`u` is read as {up}; the tracker's server would need `flip_up_down` to be {setting} for that"
            )
        });
        let is_off = |cell: &Cell| cell.row == u16::MAX || cell.column == u16::MAX;
        if let Some(agent) = plan.paths.iter().position(|path| path.iter().any(is_off)) {
            return Err(self.error(format!("agent {agent} leaves the map, with `u` read as {up}")));
        }
        if let Some(stated) = self.stated_cost.filter(|&stated| is_legal && stated != cost) {
            let mismatch = format!(
                "`solution_cost` is {stated}, but the tracker counts {cost} and would reject the row"
            );
            if stated as u64 != plan.sum_of_costs() {
                return Err(self.error(mismatch));
            }
            remarks.push(format!("{mismatch}: it counts every wait, and 1 for an agent that never moves"));
        }
        Ok(Some(plan))
    }

    /// A step off the top or the left wraps round.
    fn walk(&self, puzzle: &Puzzle, moves: &str, is_flipped: bool) -> Result<Vec<Vec<Cell>>, InputError> {
        let (mut lines, mut paths) = (moves.split('\n'), Vec::new());
        for (index, agent) in puzzle.agents().iter().enumerate() {
            let refusal = |cause: String| self.error(format!("agent {index}: {cause}"));
            let (mut path, mut here, mut count) = (vec![agent.start], agent.start, None::<usize>);
            for mark in lines.next().unwrap_or_default().chars().filter(|mark| !mark.is_whitespace()) {
                if let Some(digit) = mark.to_digit(10) {
                    count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
                    continue;
                }
                let unknown =
                    || format!("a move is `u`, `d`, `l`, `r` or `w`, not `{}`", mark.escape_debug());
                let [down, right] = step_of(&MOVES, mark).ok_or_else(|| refusal(unknown()))?;
                let (count, down) = (count.take().unwrap_or(1), if is_flipped { -down } else { down });
                if let Some(cause) = size_fault(self.agents, path.len().saturating_add(count), moves.len()) {
                    return Err(refusal(cause));
                }
                for _ in 0..count {
                    here = here.shifted([down, right]);
                    path.push(here);
                }
            }
            if let Some(count) = count {
                return Err(refusal(format!("no move follows the count {count}")));
            }
            paths.push(path);
        }
        if lines.any(|line| !line.trim().is_empty()) {
            return Err(self.error(format!("the plan has more lines than its {} agents", self.agents)));
        }
        Ok(paths)
    }
}

/// The tracker takes an agent without moves to wait once.
fn counted_cost(moves: impl Iterator<Item = usize>) -> usize {
    moves.map(|moves| moves.max(1)).sum()
}

/// The `map_name`, `scen_type` and `type_id` of a scenario's file called `MAP-TYPE-NUMBER.scen`.
pub fn identify(scenario: &str) -> Option<[&str; 3]> {
    let (rest, number) = scenario.strip_suffix(".scen").unwrap_or(scenario).rsplit_once('-')?;
    let (map, kind) = rest.rsplit_once('-')?;
    (number.parse::<u32>().is_ok() && !number.starts_with('+') && kind.chars().all(char::is_alphabetic))
        .then_some([map, kind, number])
}

/// Writes one row under [`HEADER`]. `lower_cost` is a bound on the sum of costs.
pub fn write_row(
    out: &mut impl Write,
    scenario: &str,
    agents: usize,
    lower_cost: Option<u64>,
    plan: Option<&Plan>,
) -> io::Result<()> {
    // A spreadsheet would run a cell that begins like a formula, and may begin one after any semicolon.
    let scenario = scenario.replace(|mark: char| mark.is_control() || mark == ';', " ");
    let scenario = scenario.trim_start_matches(|mark: char| mark.is_whitespace() || "=+-@\"".contains(mark));
    let [map, kind, number] = identify(scenario).unwrap_or([scenario, "", ""]);
    let text = |cost: Option<u64>| cost.map(|cost| cost.to_string()).unwrap_or_default();
    let lines: Vec<String> = plan.iter().flat_map(|plan| &plan.paths).map(|path| encode(path)).collect();
    let mut table = csv::Writer::from_writer(out);
    table.write_record([
        map,
        kind,
        number,
        &agents.to_string(),
        &text(lower_cost),
        &text(plan.map(|plan| counted_cost(plan.paths.iter().map(|path| arrival(path))) as u64)),
        // The server refuses a whole file for one row without a plan, unless it has this.
        if plan.is_some() { "FALSE" } else { "TRUE" },
        &lines.join("\n"),
    ])?;
    table.flush()
}

fn encode(path: &[Cell]) -> String {
    if arrival(path) == 0 {
        return "w".into();
    }
    let letters: Vec<char> =
        path[..=arrival(path)].windows(2).map(|step| letter(&MOVES, step[0], step[1])).collect();
    let run =
        |run: &[char]| if run.len() == 1 { run[0].to_string() } else { format!("{}{}", run.len(), run[0]) };
    letters.chunk_by(char::eq).map(run).collect()
}
