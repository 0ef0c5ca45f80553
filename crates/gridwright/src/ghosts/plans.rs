//! Reading plans from any format that a solution is written in.

use std::fmt;
use std::iter::Peekable;

use gridwright_base::text::{InputError, Line};
use gridwright_ghosts::format::plan::{self, Draft, tracker};
use serde::Deserialize;

use super::{Plan, Puzzle};
use crate::input::json_error;
use crate::{Cell, Error, ErrorKind, Input};

/// The plans of a file of JSON lines, or in any [`Format`](super::Format): one a case, and `None` for a case
/// that is said to have none. An error is the last item.
///
/// Two formats need the puzzle, so prefer [`next_for`](Self::next_for) to iterating. The tracker's CSV does not say
/// where the agents start, and a YAML schedule names them in any order.
pub struct Plans<'a> {
    name: String,
    drafts: Peekable<Drafts<'a>>,
}

type Drafts<'a> = Box<dyn Iterator<Item = Result<Draft, InputError>> + Send + 'a>;

impl<'a> Plans<'a> {
    /// Tells the format from the first line.
    pub fn new(Input { name, mut reader }: Input<'a>) -> Result<Self, Error> {
        let first = reader.filled_line().map_err(|error| Error::input(&name, error))?;
        let is_json = first.map(is_json);
        reader.put_back();
        let drafts: Drafts = match is_json {
            Some(true) => Box::new(std::iter::from_fn(move || {
                Some(reader.filled_line().transpose()?.and_then(from_json))
            })),
            Some(false) => Box::new(plan::Plans::new(reader)),
            None => Box::new(std::iter::empty()),
        };
        Ok(Self { name, drafts: drafts.peekable() })
    }

    /// The next plan, as one for `puzzle`. It is not checked.
    pub fn next_for(&mut self, puzzle: &Puzzle) -> Option<Result<Option<Plan>, Error>> {
        self.complete_next(Some(puzzle))
    }

    /// Picks one instance's row from a tracker's CSV of several: by the name of its scenario's file, as in
    /// `empty-8-8-even-1.scen`, and by its number of agents if that takes it. Other files stay as they are.
    pub fn select(mut self, scenario: &str, agents: Option<usize>) -> Result<Self, Error> {
        let is_row = |draft: &Result<Draft, _>| matches!(draft, Ok(Draft::Moves(_)));
        let mut rows = Vec::new();
        while let Some(Ok(Draft::Moves(row))) = self.drafts.next_if(is_row) {
            rows.push(row);
        }
        let (name, scenario) = (&self.name, scenario.strip_suffix(".scen").unwrap_or(scenario));
        if rows.len() > 1 {
            if rows.iter().any(|row| row.scenario != rows[0].scenario)
                || tracker::identify(scenario).is_some()
            {
                rows.retain(|row| row.scenario == scenario);
            }
            rows.retain(|row| agents.is_none_or(|agents| row.agents == agents));
            if rows.len() != 1 {
                let size = agents.map(|agents| format!(" with {agents} agents")).unwrap_or_default();
                return Err(Error::new(
                    ErrorKind::Input,
                    format!("{name} has {} rows for {scenario}{size}, not one", rows.len()),
                )
                .with_cure("a row is chosen by the name of the scenario's file and by `--agents`"));
            }
        }
        let drafts: Drafts = Box::new(rows.into_iter().map(Draft::Moves).map(Ok).chain(self.drafts));
        Ok(Self { name: self.name, drafts: drafts.peekable() })
    }

    /// How many agents the next plan has.
    pub fn agents(&mut self) -> Option<usize> {
        self.drafts.peek()?.as_ref().ok()?.agents()
    }

    /// Passes over one case, which needs no puzzle, and says whether there was one.
    pub fn pass(&mut self) -> Result<bool, Error> {
        self.drafts
            .next()
            .transpose()
            .map(|draft| draft.is_some())
            .map_err(|error| Error::input(&self.name, error))
    }

    fn complete_next(&mut self, puzzle: Option<&Puzzle>) -> Option<Result<Option<Plan>, Error>> {
        let next = self.drafts.next()?.and_then(|draft| draft.complete(puzzle.map(|puzzle| &puzzle.inner)));
        if next.is_err() {
            self.drafts = (Box::new(std::iter::empty()) as Drafts).peekable();
        }
        Some(
            next.map(|plan| plan.map(|inner| Plan { inner }))
                .map_err(|error| Error::input(&self.name, error)),
        )
    }
}

impl Iterator for Plans<'_> {
    type Item = Result<Option<Plan>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.complete_next(None)
    }
}

/// A YAML schedule may open with a brace too.
fn is_json(line: Line) -> bool {
    let is_schedule = ["schedule", "statistics", "{cost:"].iter().any(|key| line.text.contains(key));
    line.text.trim_start().starts_with('{')
        && (!is_schedule || ["\"paths\"", "\"status\""].iter().any(|key| line.text.contains(key)))
}

impl fmt::Debug for Plans<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Plans").field("name", &self.name).finish_non_exhaustive()
    }
}

#[derive(Deserialize)]
struct Claim {
    status: Option<String>,
    makespan: Option<usize>,
    paths: Option<Vec<Vec<[u16; 2]>>>,
}

fn from_json(line: Line) -> Result<Draft, InputError> {
    let claim: Claim = serde_json::from_str(line.text).map_err(|error| {
        json_error(line, &error).with_cure(match error.is_eof() {
            true => "each object must be whole on one line; `jq -c .` joins one that is indented",
            false => "a line holds one object, whose `paths` lists each agent's [row, column] at each time",
        })
    })?;
    let Some(paths) = claim.paths else {
        return match claim.status.as_deref() {
            Some("unsolvable" | "unknown") => Ok(Draft::NoPlan),
            _ => Err(line.error(1, "this object has no `paths`")),
        };
    };
    let cells = |path: Vec<[u16; 2]>| path.into_iter().map(|[row, column]| Cell::new(row, column)).collect();
    let plan = Plan::padded(paths.into_iter().map(cells)).map_err(|error| line.error(1, error.cause()))?;
    match claim.makespan {
        Some(claimed) if claimed != plan.makespan() => Err(line.error(
            1,
            format!("the makespan is given as {claimed}, but the paths take {} steps", plan.makespan()),
        )),
        _ => Ok(Draft::Numbered(plan.inner)),
    }
}
