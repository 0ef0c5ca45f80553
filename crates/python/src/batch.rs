//! Batches.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use gridwright::batch::{self, Batch};
use gridwright::{Cancel, Limits};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{History, OrRaise, history, named, text};
use crate::search::{LimitValues, watch};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Jobs {
    paths: Vec<PathBuf>,
    agents: Vec<usize>,
    algorithms: Vec<String>,
    solvers: Vec<(String, String)>,
    seeds: Vec<u64>,
    points: String,
    objective: String,
    steps: usize,
    moves: String,
    step_time: Option<f64>,
    improve: bool,
    shard: [usize; 2],
}

#[pyclass(module = "gridwright._native")]
pub struct Run {
    /// `None` once closed. The folder's lock must not wait for the garbage collector.
    run: Option<batch::Run>,
    cancel: Cancel,
}

impl Run {
    fn get(&self) -> PyResult<&batch::Run> {
        self.run.as_ref().ok_or_else(|| PyValueError::new_err("the batch is closed"))
    }
}

#[pymethods]
impl Run {
    #[new]
    fn new(py: Python, folder: PathBuf, jobs: Jobs, limits: LimitValues) -> PyResult<Self> {
        let cancel = Cancel::default();
        let step_time = jobs.step_time.map(std::time::Duration::try_from_secs_f64).transpose();
        let step_time = step_time.map_err(|_| PyValueError::new_err("the step time must be 0 or more"))?;
        let batch = Batch::new(jobs.paths)
            .agents(jobs.agents)
            .algorithms(jobs.algorithms)
            .seeds(jobs.seeds)
            .points(named(&jobs.points)?)
            .objective(named(&jobs.objective)?)
            .steps(jobs.steps, named(&jobs.moves)?)
            .improve(jobs.improve)
            .shard(jobs.shard[0], jobs.shard[1])
            .limits(limits.limits(&cancel)?);
        let batch = step_time.into_iter().fold(batch, Batch::step_time);
        let batch = jobs.solvers.iter().try_fold(batch, |batch, (name, command)| batch.solver(name, command));
        let batch = batch.or_raise()?;
        Ok(Self { run: Some(py.detach(|| batch.open(folder)).or_raise()?), cancel })
    }

    fn close(&mut self) {
        self.run = None;
    }

    fn job_count(&self) -> PyResult<usize> {
        Ok(self.get()?.job_count())
    }

    fn pending(&self) -> PyResult<Vec<usize>> {
        Ok(self.get()?.pending())
    }

    fn rows(&self) -> PyResult<String> {
        let rows = self.get()?.rows();
        text(|out| Ok(serde_json::to_writer(out, &rows)?))
    }

    /// The summary, and the table in Markdown and in LaTeX.
    fn tables(&self) -> PyResult<[String; 3]> {
        let report = self.get()?.report();
        Ok([report.summary(), report.markdown(), report.latex()])
    }

    fn plot(&self, path: PathBuf) -> PyResult<()> {
        self.get()?.report().plot(path).or_raise()
    }

    fn plots(&self, folder: PathBuf) -> PyResult<()> {
        self.get()?.report().plots(folder).or_raise()
    }

    fn write_submission(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let run = self.get()?;
        py.detach(|| run.write_submission(path)).or_raise()
    }

    fn histories(&self) -> PyResult<Vec<History>> {
        let run = self.get()?;
        Ok(run.rows().iter().map(|row| history(run.history(row))).collect())
    }

    fn take_remarks(&self) -> PyResult<Vec<String>> {
        Ok(self.get()?.take_remarks())
    }

    fn export(&self) -> PyResult<()> {
        self.get()?.export().or_raise()
    }

    /// Runs the pending jobs here, and keeps `progress` told of how many have ended.
    fn execute(&self, py: Python, progress: Py<PyAny>) -> PyResult<()> {
        let (run, ended) = (self.get()?, AtomicUsize::new(0));
        let tell = |py: Python| progress.call1(py, (ended.load(Ordering::Relaxed),)).map(drop);
        let count = |_: &batch::Row| _ = ended.fetch_add(1, Ordering::Relaxed);
        let (result, exception) = watch(py, &self.cancel, tell, || run.execute(count))?;
        result.or_raise()?;
        exception.map_or_else(|| tell(py), Err)
    }

    fn task(&self, py: Python, job: usize) -> PyResult<Vec<u8>> {
        let run = self.get()?;
        py.detach(|| run.task(job)).or_raise()
    }

    fn record(&self, py: Python, job: usize, report: &[u8]) -> PyResult<()> {
        let run = self.get()?;
        py.detach(|| run.record(job, report)).map(drop).or_raise()
    }
}

#[pyfunction]
pub fn perform(py: Python, task: &[u8], memory: Option<u64>) -> PyResult<Vec<u8>> {
    py.detach(|| batch::perform(task, &memory.into_iter().fold(Limits::new(), Limits::memory))).or_raise()
}
