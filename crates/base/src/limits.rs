//! What the caller allows a search, and how it watches or interrupts one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[derive(Clone)]
pub struct Limits {
    pub time: Option<Duration>,
    /// A limit on work. With one, a search depends only on its input, seed and thread count.
    pub nodes: Option<u64>,
    /// Bytes for the whole search, over all threads.
    pub memory: u64,
    pub threads: usize,
    pub seed: u64,
    /// A search ends once its plan is within this share of its bound.
    pub gap: f64,
    pub cancel: Cancel,
    pub observer: Option<Observer>,
}

/// One thread and 2 GiB, with no limit on time or work.
impl Default for Limits {
    fn default() -> Self {
        Self {
            time: None,
            nodes: None,
            memory: 2 << 30,
            threads: 1,
            seed: 0,
            gap: 0.0,
            cancel: Cancel::default(),
            observer: None,
        }
    }
}

impl Limits {
    pub fn of_nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn of_time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }
}

/// The limit that ended a search.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Stop {
    /// The time limit.
    Time,
    /// The node limit.
    Nodes,
    /// The memory limit.
    Memory,
    /// The [`Cancel`] switch.
    Cancelled,
    /// The plan came as close to the bound as was asked.
    Gap,
}

/// A switch that makes every search holding a clone of it return its best plan so far.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Called, from any thread, whenever the best plan or the bound improves.
pub type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// How far a running search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The makespan, sum of costs or score of the best plan so far.
    pub best: Option<i64>,
    /// No plan is better than this.
    pub bound: i64,
}
