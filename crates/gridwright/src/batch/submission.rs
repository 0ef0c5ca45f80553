//! A batch's best plans and bounds, as one submission to the MAPF tracker.
//!
//! The file may hold the rows of other shards and batches, so ours are merged into it, under its lock.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use csv::StringRecord;
use gridwright_ghosts::format::plan::tracker;

use super::folder::Shard;
use super::instance::{Loaded, Source, file_name, legal_plan};
use super::job::Job;
use super::record;
use super::task::text;
use crate::ghosts::{Plan, Puzzle, Submission};
use crate::keeper::{self, Draft};
use crate::{Error, Input};

/// Rows by their map, type and number of scenario, and number of agents.
type Rows = BTreeMap<(String, String, Option<u32>, Option<u32>), StringRecord>;

const LOWER_COST: usize = 4;

/// Each of `instances` is given by its jobs. `is_whole` says that they are all of a batch's, and done.
/// Returns remarks.
pub(super) fn write<'a>(
    path: &Path,
    results: &Path,
    instances: impl Iterator<Item = &'a [Job]>,
    is_whole: bool,
) -> Result<Vec<String>, Error> {
    let failure = |cause| Error::io("write", path, cause);
    let name = file_name(&keeper::resolve(path).map_err(failure)?).to_lowercase();
    if name.strip_suffix(".csv").is_none_or(|stem| Shard::with_stem(stem).is_some()) {
        return Err(Error::argument(format!("cannot write the submission to {}", path.display()))
            .with_cure("end its name with .csv, and do not call it as a batch calls its results"));
    }
    let instances =
        Vec::from_iter(instances.filter(|jobs| matches!(jobs[0].instance.source, Source::Scenario { .. })));
    if instances.is_empty() && is_whole {
        return Err(Error::argument("the tracker takes only MovingAI scenarios, and this batch has none"));
    }
    let mut draft = Draft::begin(path).map_err(failure)?;
    let held = match std::fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Some(Rows::new()),
        held => parse(&held.map_err(failure)?),
    };
    let (is_read, mut rows) = (held.is_some(), held.unwrap_or_default());
    let loses = merge(&mut rows, results, &instances)?;
    written(rows.values(), &mut draft.file).map_err(failure)?;
    let mut names = instances.iter().map(|jobs| file_name(&jobs[0].instance.file));
    let stranger = names.find(|name| tracker::identify(name).is_none());
    let mut remarks = Vec::from_iter(stranger.map(|name| {
        format!("the tracker will not know {name}: its scenarios are called MAP-TYPE-NUMBER.scen")
    }));
    if !is_read && !is_whole {
        let (path, copy) = (path.display(), draft.commit_aside(path).map_err(failure)?);
        remarks.push(format!(
            "{path} stays, since this part of the batch cannot add to it; its rows are in {}",
            copy.display()
        ));
        return Ok(remarks);
    }
    if loses || !is_read {
        let copy = draft.set_aside(path).map_err(failure)?;
        remarks.push(format!(
            "{} held what this batch cannot confirm, which is kept in {}",
            path.display(),
            copy.display()
        ));
    }
    draft.commit().map_err(failure).map(|()| remarks)
}

/// Gives each instance's row the better of its own plan and the kept one, and the best bound in the journals.
/// Says whether that drops anything: a plan that is not legal, or a higher bound.
fn merge(rows: &mut Rows, results: &Path, instances: &[&[Job]]) -> Result<bool, Error> {
    // A bound goes by its job, and by its instance's plan, since other shards and limits have other jobs.
    let mut bounds = HashMap::<String, Option<u64>>::new();
    for row in record::all_entries(results)?.into_iter().map(|entry| entry.row) {
        for key in row.best_plan.into_iter().chain([row.job]) {
            let best = bounds.entry(key).or_default();
            *best = row.sum_of_costs_bound.max(*best);
        }
    }
    let (mut files, mut loses) = (HashMap::new(), false);
    for jobs in instances {
        let instance = &jobs[0].instance;
        let Ok(Loaded::Ghosts(puzzle)) = instance.load() else { continue };
        let (name, plan_name) = (file_name(&instance.file), instance.plan_name());
        let keys = jobs.iter().map(|job| &job.id).chain([&plan_name]);
        let bound = keys.filter_map(|key| *bounds.get(key)?).max();
        let row_with = |plan: Option<&Plan>| {
            let row = text(|out| Submission::new(out)?.add(&name, puzzle.agents().len(), bound, plan));
            parse(row.as_bytes()).unwrap_or_default()
        };
        let Some(key) = row_with(None).into_keys().next() else { continue };
        if let Some(other) =
            files.insert(key.clone(), instance).filter(|other| other.plan_name() != plan_name)
        {
            let (one, other) = (other.file.display(), instance.file.display());
            return Err(Error::argument(format!(
                "the tracker would take {one} and {other} for one scenario"
            )));
        }
        let kept = Input::file(results.join(plan_name)).and_then(|kept| legal_plan(&puzzle, kept));
        let held = rows.get(&key).map(|row| (plan_in(row, &puzzle), row[LOWER_COST].parse::<u64>().ok()));
        let (held, held_bound) = held.unwrap_or((Ok(None), None));
        loses |= held.is_err() || held_bound > bound;
        let best = [kept, held].into_iter().flatten().flatten().min_by_key(Plan::sum_of_costs);
        if best.is_some() || bound.is_some() {
            rows.extend(row_with(best.as_ref()));
        }
    }
    Ok(loses)
}

fn plan_in(row: &StringRecord, puzzle: &Puzzle) -> Result<Option<Plan>, Error> {
    legal_plan(puzzle, Input::text(&text(|out| written([row], out))))
}

/// The rows of a file that is laid out as we write it, with at most one for an instance.
fn parse(bytes: &[u8]) -> Option<Rows> {
    let (mut table, mut rows) = (csv::Reader::from_reader(bytes), Rows::new());
    if !bytes.is_empty() && !table.headers().ok()?.iter().eq(tracker::HEADER.split(',')) {
        return None;
    }
    for row in table.into_records() {
        let row = row.ok()?;
        let key = (row[0].to_owned(), row[1].to_owned(), row[2].parse().ok(), row[3].parse().ok());
        if rows.insert(key, row).is_some() {
            return None;
        }
    }
    Some(rows)
}

fn written<'a>(rows: impl IntoIterator<Item = &'a StringRecord>, out: impl io::Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(tracker::HEADER.split(','))?;
    rows.into_iter().try_for_each(|row| table.write_record(row))?;
    table.flush()
}
