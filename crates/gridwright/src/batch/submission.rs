//! A batch's best plans and bounds, as one submission to the MAPF tracker.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use gridwright_ghosts::format::plan::tracker;

use super::folder::Shard;
use super::instance::{Instance, Loaded, Source, legal_plan};
use super::plans::PlanFolder;
use crate::ghosts::Submission;
use crate::{Error, Input, keeper};

/// Each of `instances` comes with its bound on the sum of costs. Returns a remark if the tracker will object.
pub(super) fn write(
    path: &Path,
    instances: &[(Arc<Instance>, Option<u64>)],
    plans: &PlanFolder,
) -> Result<Option<String>, Error> {
    let name = file_name(path).to_lowercase();
    if name.strip_suffix(".csv").is_none_or(|stem| Shard::with_stem(stem).is_some()) {
        return Err(Error::argument(format!("cannot write the submission to {}", path.display()))
            .with_cure("end its name with .csv, and do not call it as a batch calls its results"));
    }
    let scenarios =
        instances.iter().filter(|(instance, _)| matches!(instance.source, Source::Scenario { .. }));
    if scenarios.clone().next().is_none() {
        return Err(Error::argument("the tracker takes only MovingAI scenarios, and this batch has none"));
    }
    keeper::write(path, |file| {
        let mut out = BufWriter::new(file);
        let mut submission = Submission::new(&mut out)?;
        for (instance, bound) in scenarios.clone() {
            let Ok(Loaded::Ghosts(puzzle)) = instance.load() else { continue };
            let plan = Input::file(plans.path(instance)).ok().and_then(|kept| legal_plan(&puzzle, kept));
            if plan.is_some() || bound.is_some() {
                submission.add(&file_name(&instance.file), puzzle.agents().len(), *bound, plan.as_ref())?;
            }
        }
        out.flush()
    })
    .map_err(|cause| Error::io("write", path, cause))?;
    let stranger = scenarios
        .map(|(instance, _)| file_name(&instance.file))
        .find(|name| tracker::identify(name).is_none());
    Ok(stranger.map(|name| {
        format!("the tracker will not know {name}: its scenarios are called MAP-TYPE-NUMBER.scen")
    }))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
