//! Putting together a lifelong problem's four files, and perhaps a result.

use gridwright_ghosts::lifelong::format::ProblemFile;
use gridwright_view::{FleetReplay, Opening, PlayedFleet, Refusal, Work};
use serde_json::{Value, json};

use super::files::{Kind, Piece};
use crate::Error;
use crate::lifelong::{Problem, Replayed, Rules, Simulation, read_problem_from, read_result};

/// The problem names the others. Of several files of one name or kind the last counts. A result that comes without
/// a problem is for the one `shown`.
pub(super) fn open(pieces: &[Piece], shown: Option<&PlayedFleet>) -> Result<Value, Refusal> {
    let last = |kind| pieces.iter().rfind(|piece| piece.kind == kind);
    let wait = |lacks: String| Ok(json!({ "lacks": lacks, "held": Vec::from_iter(0..pieces.len()) }));
    let (name, problem) = match (last(Kind::Problem), shown) {
        (None, Some(shown)) if pieces.last().is_some_and(|piece| piece.kind == Kind::Result) => {
            (None, shown.problem()?)
        }
        (None, _) => return wait("That is a part of a lifelong problem: now open its JSON file.".to_owned()),
        (Some(file), _) => {
            let named = |path: &str| {
                pieces.iter().rfind(|piece| path.rsplit(['/', '\\']).next() == Some(&piece.name))
            };
            let ProblemFile { map_file, agent_file, task_file, .. } =
                file.input().parse(ProblemFile::read)?;
            let missing = Vec::from_iter(
                [map_file, agent_file, task_file].into_iter().filter(|path| named(path).is_none()),
            );
            if !missing.is_empty() {
                return wait(format!("Now open the files that {} names: {}.", file.name, missing.join(", ")));
            }
            let open = |path: &str| named(path).map(Piece::input).ok_or_else(|| Error::argument(path));
            (Some(file.name.clone()), read_problem_from(file.input(), open)?)
        }
    };
    let opening = Opening { name, cases: vec![work(problem, last(Kind::Result))?], ..Opening::default() };
    Ok(json!({ "opening": opening, "held": [] }))
}

fn work(problem: Problem, result: Option<&Piece>) -> Result<Work, Error> {
    let Some(result) = result else {
        return Ok(Work::fleet(&FleetReplay::new(&Simulation::new(problem, Rules::default()), None)));
    };
    let Replayed { simulation, fault, .. } = read_result(result.input(), &problem, false)?;
    Ok(Work::fleet(&FleetReplay::new(&simulation, fault)))
}
