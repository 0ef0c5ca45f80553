//! Reading plans from any format that a solution is written in.

use std::fmt;
use std::iter::Peekable;

use gridwright_base::text::InputError;
use gridwright_ghosts::format::plan::{self, Draft, tracker};

use super::{Plan, Puzzle};
use crate::{Cell, Error, ErrorKind, Input};

/// The plans of a file of JSON, or in any [`Format`](super::Format), one a case.
///
/// Each is read for its puzzle: the tracker's files do not say where the agents start, and a YAML schedule names
/// them in any order.
pub struct Plans<'a> {
    name: String,
    drafts: Peekable<Drafts<'a>>,
    remarks: Vec<String>,
}

type Drafts<'a> = Box<dyn Iterator<Item = Result<Draft, InputError>> + Send + 'a>;

impl<'a> Plans<'a> {
    /// Fails only if the input cannot be read at all.
    pub fn new(mut input: Input<'a>) -> Result<Self, Error> {
        input.kind()?;
        let drafts: Drafts = Box::new(plan::Plans::new(input.reader));
        Ok(Self { name: input.name, drafts: drafts.peekable(), remarks: Vec::new() })
    }

    /// The next plan, as one for `puzzle`, or `None` for a case that is said to have none. It is not checked.
    pub fn next_for(&mut self, puzzle: &Puzzle) -> Option<Result<Option<Plan>, Error>> {
        let next = self.drafts.next()?.and_then(|draft| draft.complete(&puzzle.inner, &mut self.remarks));
        Some(next.map_err(|error| Error::input(&self.name, error)))
    }

    /// Takes the remarks on how the plans so far were read, such as which way up.
    pub fn remarks(&mut self) -> Vec<String> {
        std::mem::take(&mut self.remarks)
    }

    /// Picks one instance's row from a tracker's file of several: by the name of its scenario's file, as in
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
                rows.retain(|row| row.scenario.as_ref().is_none_or(|name| name == scenario));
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
        Ok(Self { drafts: drafts.peekable(), ..self })
    }

    /// How many agents the next plan has.
    pub fn agents(&mut self) -> Option<usize> {
        self.drafts.peek()?.as_ref().ok()?.agents()
    }

    /// Whether the next plan's format would show it if agents had been cut off its end.
    pub fn is_whole(&mut self) -> bool {
        matches!(self.drafts.peek(), Some(Ok(draft)) if draft.is_whole())
    }

    /// The starts and goals that come with the next plan, as in LaCAM's log. Other formats have none.
    pub fn tasks(&mut self) -> Vec<(Cell, Cell)> {
        match self.drafts.peek() {
            Some(Ok(Draft::Numbered { tasks, .. })) => {
                tasks.iter().map(|task| (task.start, task.goal)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Passes over one case, which needs no puzzle, and says whether there was one.
    pub fn pass(&mut self) -> Result<bool, Error> {
        self.drafts
            .next()
            .transpose()
            .map(|draft| draft.is_some())
            .map_err(|error| Error::input(&self.name, error))
    }
}

impl fmt::Debug for Plans<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Plans").field("name", &self.name).finish_non_exhaustive()
    }
}
