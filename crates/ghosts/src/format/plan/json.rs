//! Plans as JSON: an object with `paths`, or the bare list of them, which may have Python's tuples.

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Passage, Reader};
use serde::Deserialize;

use super::super::json::parse;
use super::{Draft, padded, size_fault};

#[derive(Default, Deserialize)]
struct Claim {
    status: Option<String>,
    makespan: Option<usize>,
    paths: Option<Vec<Vec<[u16; 2]>>>,
}

pub(super) fn read(reader: &mut Reader) -> Result<Draft, InputError> {
    let is_bare = reader.last_line().text.trim_start().starts_with('[');
    let opening = if is_bare { "[[" } else { "{" };
    let mut passage =
        Passage::read(reader, |line| line.text.starts_with(opening) || line.text.starts_with('#'))?;
    let claim = if is_bare {
        passage.text = passage.text.replace('(', "[").replace(')', "]");
        parse(&passage, "a plan").map(|paths| Claim { paths, ..Claim::default() })
    } else {
        parse(&passage, "a plan")
    };
    let Claim { status, makespan, paths } =
        claim.map_err(|error| error.with_cure("`paths` lists each agent's [row, column] at each time"))?;
    let refusal = |cause: String| Err(passage.line(1).error(1, cause));
    let paths = match (paths, status.as_deref()) {
        (Some(paths), _) => paths,
        (None, Some("unsolvable" | "unknown")) => return Ok(Draft::NoPlan),
        (None, _) => return refusal("this object has no `paths`".into()),
    };
    let longest = paths.iter().map(Vec::len).max().unwrap_or(0);
    if let Some(cause) = size_fault(paths.len(), longest, passage.text.len()) {
        return refusal(cause);
    }
    let cells = |path: Vec<[u16; 2]>| path.into_iter().map(|[row, column]| Cell::new(row, column)).collect();
    let plan = padded(paths.into_iter().map(cells).collect());
    match makespan.filter(|&stated| stated != plan.makespan()) {
        Some(stated) => refusal(format!(
            "the makespan is given as {stated}, but the paths take {} steps",
            plan.makespan()
        )),
        None => Ok(Draft::Numbered { plan, is_whole: true, tasks: Vec::new() }),
    }
}
