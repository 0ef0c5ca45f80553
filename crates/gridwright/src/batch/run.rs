//! A batch opened on its folder of results.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh64::xxh64;

use super::folder::{PLANS, Shard};
use super::instance::{Instance, Loaded, Source};
use super::journal::Entry;
use super::plans::PlanFolder;
use super::record::Record;
use super::row::{Row, message_cell, path_cell};
use super::task::{self, Finding, Report, Settings};
use super::{plot, submission, summary};
use crate::support::lock;
use crate::{Error, Limits, Milestone, VERSION, keeper};

#[derive(Debug)]
pub(super) struct Job {
    pub(super) id: String,
    instance: Arc<Instance>,
    settings: Settings,
}

impl Job {
    /// Stored rows are matched by the name made here, so it must never change.
    pub(super) fn new(instance: Arc<Instance>, settings: Settings) -> Self {
        let Settings { algorithm, seed, time, nodes, memory, gap, objective, improves } = &settings;
        let limits = [time.map(|time| time.as_nanos()), nodes.map(u128::from), memory.map(u128::from)];
        let limits = limits.map(|limit| limit.map(|limit| limit.to_string()).unwrap_or_default()).join(",");
        // What release 0.1 lacked counts only where it is used.
        let later = [
            (*gap > 0.0).then(|| format!("gap {gap}")),
            objective.clone(),
            improves.then(|| "improve".to_owned()),
        ];
        let later: String = later.iter().flatten().map(|setting| format!(",{setting}")).collect();
        let hash = xxh64(format!("{algorithm},{seed},{limits}{later}").as_bytes(), instance.identity);
        // The letter keeps a spreadsheet from reading it as a number.
        Self { id: format!("j{hash:016x}"), instance, settings }
    }

    fn entry(&self, puzzle: Option<&Loaded>, report: Report) -> Entry {
        let Instance { kind, file, source, .. } = &*self.instance;
        let message = report.as_ref().err().map(|message| message_cell(message));
        let found =
            report.unwrap_or_else(|_| Finding { status: Row::ERROR.to_owned(), ..Finding::default() });
        let (map, case, agents) = match source {
            Source::Scenario { map, agents } => (Some(path_cell(map)), None, *agents),
            Source::Case(number, _) => (None, Some(*number), None),
            Source::Game(_) | Source::Broken(_) => (None, None, None),
        };
        let row = Row {
            puzzle: kind.name().to_owned(),
            file: path_cell(file),
            map,
            case,
            agents: if let Some(Loaded::Ghosts(puzzle)) = puzzle {
                Some(puzzle.agents().len())
            } else {
                agents
            },
            algorithm: self.settings.algorithm.clone(),
            seed: self.settings.seed,
            status: found.status,
            value: found.value,
            bound: found.bound,
            sum_of_costs: found.sum_of_costs,
            seconds: found.seconds,
            nodes: found.nodes,
            stop: found.stop,
            time_limit: self.settings.time.map(|time| time.as_secs_f64()),
            node_limit: self.settings.nodes,
            best_plan: found.plan.map(|_| format!("{PLANS}/{}", self.instance.plan_name())),
            message,
            version: VERSION.to_owned(),
            job: self.id.clone(),
            objective: self.settings.objective.clone(),
            makespan: found.makespan,
            gap_limit: Some(self.settings.gap).filter(|&gap| gap > 0.0),
            sum_of_costs_bound: found.sum_of_costs_bound,
            first_plan_seconds: found.history.iter().find(|it| it.best.is_some()).map(|it| it.seconds),
        };
        Entry { row: row.completed(), history: found.history }
    }
}

/// A batch's jobs and their results so far. No other run of the same shard can open the folder meanwhile.
#[derive(Debug)]
pub struct Run {
    jobs: Vec<Job>,
    limits: Limits,
    plans: PlanFolder,
    record: Mutex<Record>,
    /// Finished jobs that must run again, because the best plan that they found has been deleted.
    bereft: Mutex<HashSet<String>>,
}

impl Run {
    pub(super) fn open(folder: &Path, shard: Shard, jobs: Vec<Job>, limits: Limits) -> Result<Self, Error> {
        let plans = PlanFolder::open(folder)?;
        let mut record = Record::open(folder, shard)?;
        let mut bereft = HashSet::new();
        for job in best_jobs(&jobs, &record) {
            let path = plans.path(&job.instance);
            if !path.exists() {
                record.remarks.push(format!("{} is missing, so its best job runs again", path.display()));
                bereft.insert(job.id.clone());
            }
        }
        Ok(Self { jobs, limits, plans, record: Mutex::new(record), bereft: Mutex::new(bereft) })
    }

    /// How many jobs the batch has, finished or not.
    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// The numbers of the jobs still to run.
    #[doc(hidden)]
    pub fn pending(&self) -> Vec<usize> {
        let (record, bereft) = (lock(&self.record), lock(&self.bereft));
        let is_pending = |id: &String| record.get(id).is_none() || bereft.contains(id);
        (0..self.jobs.len()).filter(|&job| is_pending(&self.jobs[job].id)).collect()
    }

    /// The rows of this batch's finished jobs, from this run or an earlier one, in the order of the jobs.
    pub fn rows(&self) -> Vec<Row> {
        self.finished(|entry| entry.row.clone())
    }

    /// How the best value and the bound of a row's job improved. Release 0.1 did not record that.
    pub fn history(&self, row: &Row) -> Vec<Milestone> {
        lock(&self.record).get(&row.job).map(|entry| entry.history.clone()).unwrap_or_default()
    }

    /// What the user should know, such as that a file was set aside. Each remark is given once.
    pub fn take_remarks(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.record).remarks)
    }

    fn finished<T>(&self, take: impl Fn(&Entry) -> T) -> Vec<T> {
        let record = lock(&self.record);
        self.jobs.iter().filter_map(|job| record.get(&job.id)).map(take).collect()
    }

    /// A table for people: how each algorithm did.
    pub fn summary(&self) -> String {
        summary::table(&self.rows())
    }

    /// Writes an SVG picture of the jobs proved against the time for each, with a line for each algorithm.
    /// The file's name must end with `.svg`.
    pub fn plot(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            return Err(Error::argument(format!("cannot write the plot to {}", path.display()))
                .with_cure("end its name with .svg"));
        }
        draw(&plot::proved(&self.rows()), path)
    }

    /// Writes into `folder` those of `proved.svg`, `success.svg` and `cost.svg` (against agents) and
    /// `anytime.svg` (cost against time) that have something to show.
    pub fn plots(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("write", folder, cause))?;
        let figures = plot::all(&self.finished(Entry::clone));
        figures.iter().try_for_each(|figure| draw(figure, &folder.join(figure.name).with_extension("svg")))
    }

    /// Writes one submission to the MAPF tracker: for each instance of a scenario, its kept plan and the best
    /// bound on its sum of costs. The file's name must end with `.csv`.
    pub fn write_submission(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let mut record = lock(&self.record);
        let bounded = |jobs: &[Job]| {
            let rows = jobs.iter().filter_map(|job| record.get(&job.id)).map(|entry| &entry.row);
            (Arc::clone(&jobs[0].instance), rows.filter_map(|row| row.sum_of_costs_bound).max())
        };
        let instances: Vec<_> = by_instance(&self.jobs).map(bounded).collect();
        let remark = submission::write(path.as_ref(), &instances, &self.plans)?;
        record.remarks.extend(remark);
        Ok(())
    }

    /// Runs the pending jobs on this machine, and calls `on_row` as each ends. It fails only if a result
    /// cannot be written. A job that is cancelled keeps its plan but gets no row, so it is run again.
    pub fn execute(&self, on_row: impl Fn(&Row) + Sync) -> Result<(), Error> {
        let pending = self.pending();
        let threads = self.limits.threads_allowed().min(pending.len()).max(1);
        let share = Limits::new().memory_allowed() / threads as u64;
        let host = Limits::new().memory(share).cancel_by(self.limits.cancel.clone());
        let queue = Mutex::new(pending.into_iter());
        let failure = Mutex::new(None);
        let next = || lock(&queue).next().filter(|_| !host.cancel.is_cancelled() && lock(&failure).is_none());
        let work = || {
            while let Some(job) = next() {
                let job = &self.jobs[job];
                let puzzle = job.instance.load();
                let report = puzzle.as_ref().map_err(String::clone).and_then(|puzzle| {
                    task::solve(puzzle, &job.settings, self.start(job, puzzle).as_deref(), &host)
                });
                match self.enter(job, puzzle.ok().as_ref(), report) {
                    Ok(row) => row.iter().for_each(&on_row),
                    Err(error) => *lock(&failure) = Some(error),
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..threads {
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        lock(&failure).take().map_or_else(|| self.export(), Err)
    }

    /// Brings the CSV file up to date, which is tried but not insisted on as each job ends.
    #[doc(hidden)]
    pub fn export(&self) -> Result<(), Error> {
        lock(&self.record).export()
    }

    /// Job number `job` with its puzzle inside, as bytes that only [`perform`](super::perform) reads.
    #[doc(hidden)]
    pub fn task(&self, job: usize) -> Result<Vec<u8>, Error> {
        let job = self.job(job)?;
        let puzzle = job.instance.load();
        let start = puzzle.as_ref().ok().and_then(|puzzle| self.start(job, puzzle));
        Ok(task::pack(puzzle, job.settings.clone(), start))
    }

    /// Records the report of job number `job`, and returns its row unless it was cancelled or had one.
    #[doc(hidden)]
    pub fn record(&self, job: usize, report: &[u8]) -> Result<Option<Row>, Error> {
        let job = self.job(job)?;
        self.enter(job, job.instance.load().ok().as_ref(), task::decode(report)?)
    }

    fn start(&self, job: &Job, puzzle: &Loaded) -> Option<String> {
        job.settings.improves.then(|| self.plans.kept(&job.instance, puzzle)).flatten()
    }

    fn job(&self, number: usize) -> Result<&Job, Error> {
        self.jobs.get(number).ok_or_else(|| Error::argument(format!("there is no job {number}")))
    }

    /// The plan is safe before the row is written, so that a row never promises a plan that was lost.
    fn enter(&self, job: &Job, puzzle: Option<&Loaded>, report: Report) -> Result<Option<Row>, Error> {
        let was_cancelled = report.as_ref().is_ok_and(Finding::was_cancelled);
        // Half a search must not pass for the best plan that was deleted.
        if was_cancelled && lock(&self.bereft).contains(&job.id) {
            return Ok(None);
        }
        let plan = report.as_ref().ok().and_then(|finding| finding.plan.as_deref());
        let remark = match plan.zip(puzzle) {
            Some((plan, puzzle)) => self.plans.offer(&job.instance, puzzle, plan)?,
            None => None,
        };
        let mut record = lock(&self.record);
        record.remarks.extend(remark);
        lock(&self.bereft).remove(&job.id);
        if was_cancelled || record.get(&job.id).is_some() {
            return Ok(None);
        }
        let entry = job.entry(puzzle, report);
        let row = entry.row.clone();
        record.add(entry)?;
        Ok(Some(row))
    }
}

/// For each instance that has had a plan, the first of the jobs that found the best, in the jobs' order.
fn best_jobs<'a>(jobs: &'a [Job], record: &Record) -> Vec<&'a Job> {
    let merit = |job: &Job| {
        record.get(&job.id).filter(|entry| entry.row.best_plan.is_some())?.row.merit(job.instance.objective)
    };
    let best =
        |jobs: &'a [Job]| jobs.iter().rev().filter(|job| merit(job).is_some()).max_by_key(|job| merit(job));
    by_instance(jobs).filter_map(best).collect()
}

fn by_instance(jobs: &[Job]) -> impl Iterator<Item = &[Job]> {
    jobs.chunk_by(|one, other| Arc::ptr_eq(&one.instance, &other.instance))
}

fn draw(figure: &plot::Figure, path: &Path) -> Result<(), Error> {
    keeper::write(path, |file| file.write_all(plot::svg(figure)?.as_bytes()))
        .map_err(|cause| Error::io("write", path, cause))
}
