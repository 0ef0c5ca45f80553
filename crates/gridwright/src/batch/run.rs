//! A batch opened on its folder of results.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::folder::{PLANS, SET_ASIDE, Shard};
use super::instance::Loaded;
use super::job::Job;
use super::record::Record;
use super::task::{self, Finding};
use super::{Report, Row, submission};
use crate::keeper::{self, Keeper, Prefer};
use crate::support::lock;
use crate::{Error, Input, Limits, Milestone, ghosts, jobs};

/// A batch's jobs and their results so far. No other run of the same shard can open the folder meanwhile.
#[derive(Debug)]
pub struct Run {
    folder: PathBuf,
    shard: Shard,
    jobs: Vec<Job>,
    limits: Limits,
    record: Mutex<Record>,
    /// Finished jobs that must run again: they ended in an error, or the best plan that they found has been deleted.
    again: Mutex<HashSet<String>>,
}

impl Run {
    pub(super) fn open(
        folder: &Path,
        shard: Shard,
        jobs: Vec<Job>,
        limits: Limits,
        remarks: Vec<String>,
    ) -> Result<Self, Error> {
        let plans = folder.join(PLANS);
        std::fs::create_dir_all(&plans).map_err(|cause| Error::io("write", &plans, cause))?;
        keeper::clear_drafts(&plans);
        let mut record = Record::open(folder, shard)?;
        record.remarks.extend(remarks);
        let failed = jobs.iter().filter(|job| record.get(&job.id).is_some_and(|entry| entry.row.is_error()));
        let mut again: HashSet<String> = failed.map(|job| job.id.clone()).collect();
        for job in best_jobs(&jobs, &record) {
            let path = folder.join(job.instance.plan_name());
            if !path.exists() {
                record.remarks.push(format!("{} is missing, so its best job runs again", path.display()));
                again.insert(job.id.clone());
            }
        }
        let (record, again) = (Mutex::new(record), Mutex::new(again));
        Ok(Self { folder: folder.to_owned(), shard, jobs, limits, record, again })
    }

    /// How many jobs the batch has, finished or not.
    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// The numbers of the jobs still to run.
    #[doc(hidden)]
    pub fn pending(&self) -> Vec<usize> {
        let (record, again) = (lock(&self.record), lock(&self.again));
        let is_pending = |id: &String| record.get(id).is_none() || again.contains(id);
        (0..self.jobs.len()).filter(|&job| is_pending(&self.jobs[job].id)).collect()
    }

    /// The rows of this batch's finished jobs, from this run or an earlier one, in the order of the jobs.
    pub fn rows(&self) -> Vec<Row> {
        let record = lock(&self.record);
        self.jobs.iter().filter_map(|job| record.get(&job.id)).map(|entry| entry.row.clone()).collect()
    }

    /// The tables and figures of those rows.
    pub fn report(&self) -> Report {
        let record = lock(&self.record);
        Report::of(self.jobs.iter().filter_map(|job| record.get(&job.id)).cloned().collect())
    }

    /// How the best value and the bound of a row's job improved. A row that was read from a CSV file has no history.
    pub fn history(&self, row: &Row) -> Vec<Milestone> {
        lock(&self.record).get(&row.job).map(|entry| entry.history.clone()).unwrap_or_default()
    }

    /// What the user should know, such as that a file was set aside. Each remark is given once.
    pub fn take_remarks(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.record).remarks)
    }

    /// Adds to a submission to the MAPF tracker: for each instance of a scenario, its kept plan and the best
    /// bound on its sum of costs. The file's name must end with `.csv`.
    pub fn write_submission(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let is_whole = self.shard.is_whole() && self.pending().is_empty();
        let remarks = submission::write(path.as_ref(), &self.folder, by_instance(&self.jobs), is_whole)?;
        lock(&self.record).remarks.extend(remarks);
        Ok(())
    }

    /// Runs the pending jobs on this machine, and calls `on_row` as each ends. It fails only if a result
    /// cannot be written. A job that is cancelled keeps its plan but gets no row, so it is run again.
    pub fn execute(&self, on_row: impl Fn(&Row) + Sync) -> Result<(), Error> {
        let mut pending = self.pending().into_iter();
        let threads = self.limits.threads_allowed().min(pending.len()).max(1);
        let share = Limits::new().memory_allowed() / threads as u64;
        let host = Limits::new().memory(share).cancel_by(self.limits.cancel.clone());
        let next = || pending.next().filter(|_| !host.cancel.is_cancelled());
        jobs::run(threads, next, |number| {
            let job = &self.jobs[number];
            let puzzle = job.instance.load();
            let finding = task::solve(&puzzle, &job.settings, self.start(job).as_deref(), &host);
            self.enter(job, puzzle.ok().as_ref(), finding).map(|row| row.iter().for_each(&on_row))
        })?;
        self.export()
    }

    /// Brings the CSV file up to date, which is tried but not insisted on as each job ends.
    #[doc(hidden)]
    pub fn export(&self) -> Result<(), Error> {
        lock(&self.record).export()
    }

    /// Job number `job` with its puzzle inside, as bytes that only [`perform`](super::perform) reads.
    #[doc(hidden)]
    pub fn task(&self, job: usize) -> Result<Vec<u8>, Error> {
        self.job(job).map(|job| task::pack(job.instance.load(), job.settings.clone(), self.start(job)))
    }

    /// Records the report of job number `job`, and returns its row unless it was cancelled or had one.
    #[doc(hidden)]
    pub fn record(&self, job: usize, report: &[u8]) -> Result<Option<Row>, Error> {
        let job = self.job(job)?;
        self.enter(job, job.instance.load().ok().as_ref(), task::decode(report)?)
    }

    /// The text of the plan that the job starts from.
    fn start(&self, job: &Job) -> Option<String> {
        let path = job.settings.improves.then(|| self.folder.join(job.instance.plan_name()))?;
        Some(Input::file(path).and_then(Input::lines).ok()?.join("\n"))
    }

    fn job(&self, number: usize) -> Result<&Job, Error> {
        self.jobs.get(number).ok_or_else(|| Error::argument(format!("there is no job {number}")))
    }

    /// The plan is safe before the row is written, so that a row never promises a plan that was lost.
    fn enter(&self, job: &Job, puzzle: Option<&Loaded>, finding: Finding) -> Result<Option<Row>, Error> {
        // Half a search must not pass for the best plan that was deleted.
        if finding.was_cancelled() && lock(&self.again).contains(&job.id) {
            return Ok(None);
        }
        if let Some((plan, puzzle)) = finding.plan.as_deref().zip(puzzle) {
            let (path, copies) = (&self.folder.join(job.instance.plan_name()), &self.folder.join(SET_ASIDE));
            let kept = Keeper { path, prefer: Prefer::Best, copies: Some(copies) }
                .offer(
                    |file| file.write_all(plan.as_bytes()),
                    |plan| puzzle.merit(plan, job.instance.objective),
                )
                .map_err(|cause| Error::io("write", path, cause))?;
            lock(&self.record).remarks.extend(kept.remark);
        }
        if finding.was_cancelled() {
            return Ok(None);
        }
        let entry = job.entry(puzzle, finding);
        lock(&self.again).remove(&job.id);
        let (mut record, row) = (lock(&self.record), entry.row.clone());
        if record.get(&job.id).is_some_and(|earlier| !earlier.row.is_error()) {
            return Ok(None);
        }
        record.add(entry).map(|()| Some(row))
    }
}

/// For each instance that has had a plan, the first of the jobs that found the best, in the jobs' order.
fn best_jobs<'a>(jobs: &'a [Job], record: &Record) -> Vec<&'a Job> {
    let merit = |job: &Job| {
        let row = &record.get(&job.id).filter(|entry| entry.row.best_plan.is_some())?.row;
        let sum = row.sum_of_costs.map(|sum| sum as i64);
        ghosts::rank(job.instance.objective, row.makespan, sum).or(row.value)
    };
    let best =
        |jobs: &'a [Job]| jobs.iter().rev().filter(|job| merit(job).is_some()).max_by_key(|job| merit(job));
    by_instance(jobs).filter_map(best).collect()
}

fn by_instance(jobs: &[Job]) -> impl Iterator<Item = &[Job]> {
    jobs.chunk_by(|one, other| Arc::ptr_eq(&one.instance, &other.instance))
}
