//! The YAML schedules of libMultiRobotPlanning and of multi_agent_path_planning: under each agent's name, its
//! `x` and `y` at times `t`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Line, Reader};
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::super::yaml::Document;
use super::{padded, size_fault};
use crate::Plan;
use crate::rules::arrival;

/// Opens each case's document.
pub(super) const MARKER: &str = "---";

#[derive(Deserialize)]
struct File {
    schedule: Option<BTreeMap<String, Vec<State>>>,
}

#[derive(Deserialize)]
struct State {
    x: u16,
    y: u16,
    t: Spanned<usize>,
}

/// The reader must be about to give the document's first line again. `agent2` comes before `agent10`.
pub(super) fn read(reader: &mut Reader) -> Result<Option<Plan>, InputError> {
    let document = Document::read(reader, String::new(), |line: Line| line.text.starts_with(MARKER))?;
    let File { schedule } = document.parse().map_err(|error| {
        error.with_cure("`schedule` has, under each agent's name, a list of whole numbers `x`, `y` and `t`")
    })?;
    let mut schedule: Vec<_> = schedule.unwrap_or_default().into_iter().collect();
    schedule.sort_by_key(|(name, _)| name.len());
    let mut paths = Vec::new();
    for (name, states) in &schedule {
        let mut path: Vec<Cell> = Vec::new();
        for State { x, y, t } in states {
            let (cell, refusal) = (Cell::new(*y, *x), |cause| document.error(Some(t.referenced), cause));
            if let Some(cause) = size_fault(schedule.len(), t.value.saturating_add(1)) {
                return Err(refusal(cause));
            }
            // Times may be left out while an agent waits.
            if t.value != path.len() && !(t.value > path.len() && path.last() == Some(&cell)) {
                return Err(refusal(format!("expected time {} here, not {}", path.len(), t.value)));
            }
            path.resize(t.value + 1, cell);
        }
        if path.is_empty() {
            return Err(document.error(None, format!("the schedule of `{}` is empty", name.escape_debug())));
        }
        paths.push(path);
    }
    Ok((!paths.is_empty()).then(|| padded(paths)))
}

pub(super) fn write(out: &mut impl Write, plan: &Plan) -> io::Result<()> {
    writeln!(
        out,
        "statistics:\n  cost: {}\n  makespan: {}\nschedule:",
        plan.sum_of_costs(),
        plan.makespan()
    )?;
    for (agent, path) in plan.paths.iter().enumerate() {
        writeln!(out, "  agent{agent}:")?;
        for (time, Cell { row, column }) in path[..=arrival(path)].iter().enumerate() {
            writeln!(out, "    - {{x: {column}, y: {row}, t: {time}}}")?;
        }
    }
    Ok(())
}
