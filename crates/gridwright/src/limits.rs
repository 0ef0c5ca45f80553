//! What a search may use, and how its caller watches or interrupts it.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use gridwright_base as base;

use crate::{Cancel, Progress, machine};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// What a search may use. By default: ten seconds, all cores, half of the machine's memory, and seed 0.
///
/// ```
/// # use std::time::Duration;
/// let limits = gridwright::Limits::new().time(Duration::from_secs(2)).threads(1).seed(7);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: Option<u64>,
    pub(crate) memory: Option<u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) gap: f64,
    pub(crate) cancel: Cancel,
    observer: Option<base::Observer>,
}

impl Limits {
    /// The most threads that a search starts, however many are asked for.
    pub const MAX_THREADS: usize = 1024;

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Limits the time by the clock. [`Duration::MAX`] lets the search run until it has a proof.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Limits the work, and lifts the default time limit. The same puzzle, seed and thread count then give
    /// the same solution on any machine, unless memory runs short.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Makes the search narrow or stop before it holds this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Sets the number of threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: (threads > 0).then_some(threads.min(Self::MAX_THREADS)), ..self }
    }

    /// Seeds the search's random choices.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Ends the search as soon as its plan differs from its bound by at most `percent` of the bound.
    pub fn gap(self, percent: f64) -> Self {
        Self { gap: percent.max(0.0), ..self }
    }

    /// Makes the search return its best plan so far once `switch`, or any clone of it, is cancelled.
    pub fn cancel_by(self, switch: Cancel) -> Self {
        Self { cancel: switch, ..self }
    }

    /// Calls `observer`, from any of the search's threads, as the best plan or the bound improves.
    pub fn on_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// The time limit, with the default filled in.
    pub fn time_allowed(&self) -> Option<Duration> {
        self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME)).filter(|&time| time != Duration::MAX)
    }

    /// The number of threads, with the default filled in.
    pub fn threads_allowed(&self) -> usize {
        self.threads.unwrap_or_else(machine::cores)
    }

    /// The bytes of memory, with the default filled in.
    pub fn memory_allowed(&self) -> u64 {
        self.memory.unwrap_or_else(|| machine::memory() / 2)
    }

    /// These limits with every default filled in, as the solvers take them.
    pub(crate) fn resolve(&self) -> base::Limits {
        base::Limits {
            time: self.time_allowed(),
            nodes: self.nodes,
            memory: self.memory_allowed(),
            threads: self.threads_allowed(),
            seed: self.seed,
            gap: self.gap / 100.0,
            cancel: self.cancel.clone(),
            observer: self.observer.clone(),
        }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Limits")
            .field("time", &self.time)
            .field("nodes", &self.nodes)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .field("gap", &self.gap)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_limit_lifts_only_the_default_time_limit() {
        let seconds = Duration::from_secs;
        assert_eq!(Limits::new().resolve().time, Some(seconds(10)));
        assert_eq!(Limits::new().nodes(5).resolve().time, None);
        assert_eq!(Limits::new().nodes(5).time(seconds(3)).resolve().time, Some(seconds(3)));
        assert_eq!(Limits::new().time(Duration::MAX).resolve().time, None);
    }
}
