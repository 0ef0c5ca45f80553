//! The YAML schedules of libMultiRobotPlanning and of multi_agent_path_planning: under each agent's name, its
//! `x` and `y` at times `t`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Reader};
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::super::yaml::{self, Document};
use super::paths::extend;
use super::{padded, size_fault};
use crate::rules::arrival;
use crate::{Plan, Puzzle};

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

/// `agent2` comes before `agent10`.
pub(super) fn read(reader: &mut Reader) -> Result<Option<Plan>, InputError> {
    let document = Document::read(reader)?;
    let File { schedule } = document
        .parse("`schedule` has, under each agent's name, a list of whole numbers `x`, `y` and `t`")?;
    let mut schedule: Vec<_> = schedule.unwrap_or_default().into_iter().collect();
    schedule.sort_by_key(|(name, _)| name.len());
    let mut paths = Vec::new();
    for (name, states) in &schedule {
        let mut path: Vec<Cell> = Vec::new();
        for State { x, y, t } in states {
            size_fault(schedule.len(), t.value.saturating_add(1), document.passage.text.len())
                .map_or_else(|| extend(&mut path, Cell::new(*y, *x), t.value), Err)
                .map_err(|cause| document.error(Some(t.referenced), cause))?;
        }
        if path.is_empty() {
            return Err(document.error(None, format!("the schedule of `{}` is empty", name.escape_debug())));
        }
        paths.push(path);
    }
    Ok((!paths.is_empty()).then(|| padded(paths)))
}

pub(super) fn write(out: &mut impl Write, puzzle: &Puzzle, plan: &Plan) -> io::Result<()> {
    writeln!(
        out,
        "statistics:\n  cost: {}\n  makespan: {}\nschedule:",
        plan.sum_of_costs(),
        plan.makespan()
    )?;
    for (agent, path) in plan.paths.iter().enumerate() {
        writeln!(out, "  {}:", yaml::name(puzzle, agent))?;
        for (time, Cell { row, column }) in path[..=arrival(path)].iter().enumerate() {
            writeln!(out, "    - {{x: {column}, y: {row}, t: {time}}}")?;
        }
    }
    Ok(())
}
