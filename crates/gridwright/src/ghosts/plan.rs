//! Plans, and reading them from any format that a solution is written in.

use std::fmt;

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_ghosts::format::plan;
use serde::Deserialize;

use crate::input::json_error;
use crate::{Cell, Error, Input};

/// Where each agent stands at each time. [`Puzzle::check`](super::Puzzle::check) says whether it is legal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(crate) inner: gridwright_ghosts::Plan,
}

impl Plan {
    /// A plan from each agent's cell at each time from 0 to the makespan.
    pub fn new(paths: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { inner: gridwright_ghosts::Plan { paths: paths.into_iter().collect() } }
    }

    /// Each agent's cell at each time from 0 to the makespan.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &[Cell]> + Clone {
        self.inner.paths.iter().map(Vec::as_slice)
    }

    /// The number of steps.
    pub fn makespan(&self) -> usize {
        self.inner.makespan()
    }

    /// The sum over agents of the time from which each stays where it ends.
    pub fn sum_of_costs(&self) -> u64 {
        self.inner.sum_of_costs()
    }
}

/// The plans of a file of JSON lines, or in any [`Format`](super::Format): one a case, and `None` for a case
/// that is said to have none. An error is the last item.
pub struct Plans<'a> {
    name: String,
    source: Source<'a>,
}

enum Source<'a> {
    Json(Reader<'a>),
    Text(plan::Plans<'a>),
    Ended,
}

impl<'a> Plans<'a> {
    /// Tells the format from the first line.
    pub fn new(Input { name, mut reader }: Input<'a>) -> Result<Self, Error> {
        let first = reader.filled_line().map_err(|error| Error::input(&name, error))?;
        let is_json = first.map(|line| line.text.trim_start().starts_with('{'));
        reader.put_back();
        let source = match is_json {
            Some(true) => Source::Json(reader),
            Some(false) => Source::Text(plan::Plans::new(reader)),
            None => Source::Ended,
        };
        Ok(Self { name, source })
    }
}

impl Iterator for Plans<'_> {
    type Item = Result<Option<Plan>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.source {
            Source::Json(reader) => reader.filled_line().transpose()?.and_then(from_json),
            Source::Text(plans) => plans.next()?.map(|plan| plan.map(|inner| Plan { inner })),
            Source::Ended => return None,
        };
        if next.is_err() {
            self.source = Source::Ended;
        }
        Some(next.map_err(|error| Error::input(&self.name, error)))
    }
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

fn from_json(line: Line) -> Result<Option<Plan>, InputError> {
    let claim: Claim = serde_json::from_str(line.text).map_err(|error| {
        json_error(line, &error).with_cure(match error.is_eof() {
            true => "each object must be whole on one line; `jq -c .` joins one that is indented",
            false => "a line holds one object, whose `paths` lists each agent's [row, column] at each time",
        })
    })?;
    let Some(paths) = claim.paths else {
        return match claim.status.as_deref() {
            Some("unsolvable" | "unknown") => Ok(None),
            _ => Err(line.error(1, "this object has no `paths`")),
        };
    };
    let cells = |path: Vec<[u16; 2]>| path.into_iter().map(|[row, column]| Cell::new(row, column)).collect();
    let plan = Plan::new(paths.into_iter().map(cells));
    match claim.makespan {
        Some(claimed) if claimed != plan.makespan() => Err(line.error(
            1,
            format!("the makespan is given as {claimed}, but the paths take {} steps", plan.makespan()),
        )),
        _ => Ok(Some(plan)),
    }
}
