//! Long work without the GIL. Python handles signals only between its own steps, so the work runs on
//! another thread, while the caller's wakes now and then to let it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridwright::{Cancel, Limits, Progress, Solution};
use pyo3::exceptions::{PyBaseException, PyValueError};
use pyo3::prelude::*;

use crate::convert::{History, history, text};

const TICK: Duration = Duration::from_millis(50);

/// The attributes of `gridwright._common.Limits`.
#[derive(FromPyObject)]
pub struct LimitValues {
    time_limit: Option<f64>,
    node_limit: Option<u64>,
    memory_limit: Option<u64>,
    threads: Option<usize>,
    seed: u64,
    gap: f64,
}

impl LimitValues {
    pub fn limits(&self, cancel: &Cancel) -> PyResult<Limits> {
        let mut limits = Limits::new()
            .seed(self.seed)
            .gap(self.gap)
            .threads(self.threads.unwrap_or(0))
            .cancel_by(cancel.clone());
        if let Some(seconds) = self.time_limit {
            if seconds.is_nan() || seconds < 0.0 {
                return Err(PyValueError::new_err("the time limit must be 0 or more"));
            }
            limits = limits.time(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        }
        if let Some(nodes) = self.node_limit {
            limits = limits.nodes(nodes);
        }
        if let Some(bytes) = self.memory_limit {
            limits = limits.memory(bytes);
        }
        Ok(limits)
    }
}

/// A solution as JSON, its history, and the exception that cut its search short.
pub type Searched = (String, History, Option<Py<PyBaseException>>);

/// Runs `solve`, and keeps `progress` told of the best value and the bound.
pub fn search<Plan>(
    py: Python,
    limits: &LimitValues,
    progress: Option<Py<PyAny>>,
    solve: impl FnOnce(&Limits) -> Solution<Plan> + Send,
    write_json: impl FnOnce(&Solution<Plan>, &mut Vec<u8>) -> std::io::Result<()> + Send,
) -> PyResult<Searched> {
    let (cancel, news) = (Cancel::default(), Arc::new(Mutex::new(News::default())));
    let noted = Arc::clone(&news);
    let limits = limits.limits(&cancel)?.on_progress(move |progress| lock(&noted).add(progress));
    let tell = |py: Python, untold: Vec<Progress>| {
        let Some(progress) = &progress else { return Ok(()) };
        let (started, mut untold) = (Instant::now(), untold.into_iter());
        while let Some(next) = if started.elapsed() < TICK { untold.next() } else { untold.by_ref().last() } {
            progress.call1(py, (next.best, next.bound))?;
        }
        Ok(())
    };
    // A tick without news repeats the latest, so that a callback can always end the search.
    let tick = |py: Python| {
        let untold = lock(&news).untold_or_latest();
        tell(py, untold)
    };
    let work = || {
        let solution = solve(&limits);
        (text(|out| write_json(&solution, out)), history(solution.history()))
    };
    let ((json, history), exception) = watch(py, &cancel, tick, work)?;
    let untold = std::mem::take(&mut lock(&news).untold);
    let exception = exception.or_else(|| tell(py, untold).err());
    Ok((json?, history, exception.map(|exception| exception.into_value(py))))
}

/// The improvements that wait for the caller's thread.
#[derive(Default)]
struct News {
    untold: Vec<Progress>,
    latest: Option<Progress>,
}

impl News {
    fn add(&mut self, progress: Progress) {
        self.untold.push(progress);
        self.latest = Some(progress);
    }

    fn untold_or_latest(&mut self) -> Vec<Progress> {
        if self.untold.is_empty() { Vec::from_iter(self.latest) } else { std::mem::take(&mut self.untold) }
    }
}

fn lock(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, and calls `tick` meanwhile. An exception from that, or from a signal, throws `cancel`.
/// It fails only if the system refuses a thread.
pub fn watch<T: Send>(
    py: Python,
    cancel: &Cancel,
    tick: impl Fn(Python) -> PyResult<()> + Sync,
    work: impl FnOnce() -> T + Send,
) -> PyResult<(T, Option<PyErr>)> {
    py.detach(|| {
        std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
                let _until_it_ends = running;
                work()
            })?;
            let mut exception = None;
            while exception.is_none() && ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                exception = Python::attach(|py| py.check_signals().and_then(|()| tick(py))).err();
            }
            if exception.is_some() {
                cancel.cancel();
            }
            Ok((worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), exception))
        })
    })
}
