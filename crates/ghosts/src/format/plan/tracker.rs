//! The CSV of the MAPF tracker: a row an instance, whose plan is one cell with a line of moves for each agent.
//! The moves say nothing of where the agents start.

use std::io::{self, Write};

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Line, Reader};

use super::notation::letter;
use super::{padded, size_fault, upside_down_hint};
use crate::rules::arrival;
use crate::{Plan, Puzzle};

const PLAN: &str = "solution_plan";
pub const HEADER: &str = "map_name,scen_type,type_id,agents,lower_cost,solution_cost,solution_plan";
const MOVES: [(char, [i16; 2]); 5] =
    [('w', [0, 0]), ('u', [-1, 0]), ('d', [1, 0]), ('l', [0, -1]), ('r', [0, 1])];

pub(super) fn is_header(line: Line) -> bool {
    line.text.to_ascii_lowercase().contains(PLAN)
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The name of its scenario's file, without `.scen`.
    pub scenario: String,
    pub agents: usize,
    /// `None` for a row that gives only a bound.
    moves: Option<String>,
    is_flipped: bool,
    /// An error at the row, without a cause.
    place: InputError,
}

/// The reader must be about to give the header again.
pub(super) fn read(reader: &mut Reader) -> Result<Vec<Row>, InputError> {
    let header = reader.last_line();
    let (lines_before, at_header) = (header.number - 1, header.error(1, ""));
    let delimiter = [b',', b';', b'\t', b'|'].into_iter().find(|mark| header.text.as_bytes().contains(mark));
    let mut text = String::new();
    while let Some(line) = reader.line()? {
        text.extend([line.text, "\n"]);
    }
    let mut table = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .flexible(true)
        .from_reader(text.as_bytes());
    let refusal = |error: csv::Error| InputError { cause: error.to_string(), ..at_header.clone() };
    let names: Vec<String> =
        table.headers().map_err(refusal)?.iter().map(|name| name.trim().to_ascii_lowercase()).collect();
    if !names.iter().any(|name| name == PLAN) {
        return Err(InputError { cause: format!("no column is called `{PLAN}`"), ..at_header });
    }
    let mut rows = Vec::new();
    for record in table.records() {
        let record = record.map_err(refusal)?;
        let field = |wanted: &str| {
            names.iter().position(|name| name == wanted).and_then(|at| record.get(at)).unwrap_or_default()
        };
        // Joined files repeat the header, and spreadsheets leave empty rows.
        if field(PLAN).trim().eq_ignore_ascii_case(PLAN) || record.iter().all(|field| field.trim().is_empty())
        {
            continue;
        }
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let line =
            Line { number: lines_before + line, text: text[byte..].lines().next().unwrap_or_default() };
        if record.len() < names.len() || record.iter().skip(names.len()).any(|field| !field.trim().is_empty())
        {
            let cause = format!("the header has {} fields, but this row has {}", names.len(), record.len());
            return Err(line.error(1, cause).with_cure("a plan of several lines must stand in quotes"));
        }
        rows.push(Row::new(field, line)?);
    }
    if rows.is_empty() {
        return Err(InputError { cause: "no row follows the header".into(), ..at_header });
    }
    Ok(rows)
}

impl Row {
    fn new<'a>(field: impl Fn(&str) -> &'a str, line: Line) -> Result<Self, InputError> {
        // A spreadsheet may write a whole number as 2.0 or 2E+00.
        let word = |name: &str| field(name).trim().trim_end_matches(".0");
        let moves = field(PLAN);
        let agents = match [word("agents"), word("agent_count")].into_iter().find(|count| !count.is_empty()) {
            Some(count) => match count.parse::<f64>() {
                Ok(count) if count >= 0.0 && count.fract() == 0.0 => count as usize,
                _ => return Err(line.error(1, "`agents` must be a whole number")),
            },
            None => moves.split('\n').count(),
        };
        if let Some(cause) = size_fault(agents, 1) {
            return Err(line.error(1, cause));
        }
        let is_flipped = match &word("flip_up_down").to_ascii_lowercase()[..] {
            "true" | "1" => true,
            "false" | "0" | "" => false,
            _ => return Err(line.error(1, "`flip_up_down` must be TRUE or FALSE")),
        };
        Ok(Self {
            scenario: ["map_name", "scen_type", "type_id"].map(word).join("-"),
            agents,
            moves: (!moves.trim().is_empty() || word("solution_cost") == "0").then(|| moves.to_owned()),
            is_flipped,
            place: line.error(1, ""),
        })
    }

    pub fn error(&self, cause: impl Into<String>) -> InputError {
        InputError { cause: cause.into(), ..self.place.clone() }
    }

    /// Its moves, made from the starts of `puzzle`.
    pub fn plan(&self, puzzle: &Puzzle) -> Result<Option<Plan>, InputError> {
        let Some(moves) = &self.moves else { return Ok(None) };
        if self.agents != puzzle.agents().len() {
            return Err(self.error(format!(
                "the plan is for {} agents, not {}",
                self.agents,
                puzzle.agents().len()
            )));
        }
        let mut lines = moves.split('\n');
        let mut paths = Vec::new();
        for (index, agent) in puzzle.agents().iter().enumerate() {
            let path = self.walk(agent.start, lines.next().unwrap_or_default());
            paths.push(path.map_err(|cause| self.error(format!("agent {index}: {cause}")))?);
        }
        if lines.any(|line| !line.trim().is_empty()) {
            return Err(self.error(format!("the plan has more lines than its {} agents", self.agents)));
        }
        let plan = padded(paths);
        let has_wrapped =
            |path: &Vec<Cell>| path.iter().any(|cell| cell.row == u16::MAX || cell.column == u16::MAX);
        match plan.paths.iter().position(has_wrapped) {
            Some(agent) => Err(InputError {
                cure: upside_down_hint(puzzle, &plan).map(Into::into),
                ..self.error(format!("agent {agent} leaves the map"))
            }),
            None => Ok(Some(plan)),
        }
    }

    /// A step off the top or the left wraps round.
    fn walk(&self, start: Cell, moves: &str) -> Result<Vec<Cell>, String> {
        let (mut path, mut here, mut count) = (vec![start], start, None::<usize>);
        for mark in moves.chars().filter(|mark| !mark.is_whitespace()) {
            if let Some(digit) = mark.to_digit(10) {
                count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
                continue;
            }
            let Some(&(_, [down, right])) =
                MOVES.iter().find(|(letter, _)| letter.eq_ignore_ascii_case(&mark))
            else {
                return Err(format!("a move is `u`, `d`, `l`, `r` or `w`, not `{}`", mark.escape_debug()));
            };
            let (count, down) = (count.take().unwrap_or(1), if self.is_flipped { -down } else { down });
            size_fault(self.agents, path.len().saturating_add(count)).map_or(Ok(()), Err)?;
            for _ in 0..count {
                here = Cell::new(here.row.wrapping_add_signed(down), here.column.wrapping_add_signed(right));
                path.push(here);
            }
        }
        count.map_or(Ok(path), |count| Err(format!("no move follows the count {count}")))
    }
}

/// The `map_name`, `scen_type` and `type_id` of a scenario's file called `MAP-TYPE-NUMBER.scen`.
pub fn identify(scenario: &str) -> Option<[&str; 3]> {
    let (rest, number) = scenario.strip_suffix(".scen").unwrap_or(scenario).rsplit_once('-')?;
    let (map, kind) = rest.rsplit_once('-')?;
    (number.parse::<u32>().is_ok() && kind.chars().all(char::is_alphabetic)).then_some([map, kind, number])
}

/// Writes one row under [`HEADER`]. `lower_cost` is a bound on the sum of costs.
pub fn write_row(
    out: &mut impl Write,
    scenario: &str,
    agents: usize,
    lower_cost: Option<u64>,
    plan: Option<&Plan>,
) -> io::Result<()> {
    // A spreadsheet would run a name that begins like a formula.
    let scenario = scenario.trim_start_matches(['=', '+', '-', '@']).replace(char::is_control, " ");
    let [map, kind, number] = identify(&scenario).unwrap_or([&scenario, "", ""]);
    let text = |cost: Option<u64>| cost.map(|cost| cost.to_string()).unwrap_or_default();
    let lines: Vec<String> = plan.iter().flat_map(|plan| &plan.paths).map(|path| encode(path)).collect();
    let mut table = csv::Writer::from_writer(out);
    table.write_record([
        map,
        kind,
        number,
        &agents.to_string(),
        &text(lower_cost),
        &text(plan.map(Plan::sum_of_costs)),
        &lines.join("\n"),
    ])?;
    table.flush()
}

fn encode(path: &[Cell]) -> String {
    let letters: Vec<char> =
        path[..=arrival(path)].windows(2).map(|step| letter(&MOVES, step[0], step[1])).collect();
    let run =
        |run: &[char]| if run.len() == 1 { run[0].to_string() } else { format!("{}{}", run.len(), run[0]) };
    letters.chunk_by(char::eq).map(run).collect()
}
