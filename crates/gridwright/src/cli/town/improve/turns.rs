//! Sharing out time and cores among the games.
//!
//! Each game first gets a short search, so that every one soon has a plan. From then on a free core goes to the
//! game with the most to gain for the length of its next search. A search starts from the best plan but
//! otherwise afresh, so each of a game's searches is several times as long as its last.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::entry::Entry;
use crate::cli::progress::Bar;
use crate::cli::{report, signals};
use crate::town::Options;
use crate::{Error, Limits};

/// The first searches take this share of the whole, within these seconds each.
const FIRST_SHARE: f64 = 0.05;
const FIRST_SECONDS: [f64; 2] = [0.05, 2.0];
const GROWTH: f64 = 3.0;
/// A plan is stored when its search ends, so this is the most that a power cut can lose.
const MOST_SECONDS: f64 = 600.0;
/// A game whose last search raised its score is so many times as promising.
const FAVOUR_AFTER_A_GAIN: f64 = 2.0;
/// Under a node limit, this much work counts as a second.
const NODES_A_SECOND: f64 = 2e7;

/// A game's place in the queue.
#[derive(Clone)]
struct Turn {
    /// The length of its next search.
    seconds: f64,
    is_first: bool,
    has_gained: bool,
    /// How many its running search has.
    threads: usize,
}

impl Turn {
    /// The root keeps a wide gap, which may be a loose bound, from taking all the time.
    fn priority(&self, entry: &Entry) -> f64 {
        match (self.is_first, self.has_gained) {
            (true, _) => f64::INFINITY,
            (false, true) => FAVOUR_AFTER_A_GAIN * entry.stake().sqrt() / self.seconds,
            (false, false) => entry.stake().sqrt() / self.seconds,
        }
    }
}

/// What is left of the limits on the whole run.
struct Remainder<'a> {
    limits: &'a Limits,
    node_limit: Option<u64>,
    start: Instant,
    nodes_spent: u64,
}

impl Remainder<'_> {
    fn time(&self) -> Option<Duration> {
        self.limits.time_allowed().map(|time| time.saturating_sub(self.start.elapsed()))
    }

    fn nodes(&self) -> Option<u64> {
        self.node_limit.map(|nodes| nodes.saturating_sub(self.nodes_spent))
    }

    /// By the limit that searches are measured in.
    fn seconds(&self) -> f64 {
        let by_time = || self.time().map_or(f64::INFINITY, |time| time.as_secs_f64());
        self.nodes().map_or_else(by_time, |nodes| nodes as f64 / NODES_A_SECOND)
    }

    fn is_spent(&self) -> bool {
        self.time() == Some(Duration::ZERO) || self.nodes() == Some(0)
    }

    /// Limits for a search of `seconds`. It takes all that is left if the rest would be too short for another.
    fn portion(&self, seconds: f64, is_first: bool) -> Limits {
        let left = self.seconds();
        let seconds = if left < 2.0 * seconds && !is_first { left } else { seconds.min(left) };
        let limits = self.limits.clone();
        match self.nodes() {
            Some(_) => limits
                .nodes((seconds * NODES_A_SECOND).ceil() as u64)
                .time(self.time().unwrap_or(Duration::MAX)),
            None => limits.time(Duration::from_secs_f64(seconds)),
        }
    }
}

/// Improves the entries until all are proved or a limit comes. An error ends every search. The `node_limit` and the
/// `seed` are those of `limits`.
pub(super) fn take_turns(
    entries: &mut [Entry],
    limits: &Limits,
    node_limit: Option<u64>,
    seed: u64,
) -> Result<(), Error> {
    let cancel = signals::catch();
    let mut remainder = Remainder { limits, node_limit, start: Instant::now(), nodes_spent: 0 };
    let cores = limits.threads_allowed();
    // Searches side by side end in any order, which a repeatable run cannot allow.
    let side_by_side = if node_limit.is_some() { 1 } else { cores.min(entries.len()) };
    let first = FIRST_SHARE * remainder.seconds() * side_by_side as f64 / entries.len() as f64;
    let seconds = first.clamp(FIRST_SECONDS[0], FIRST_SECONDS[1]);
    let mut turns = vec![Turn { seconds, is_first: true, has_gained: false, threads: 0 }; entries.len()];
    let (bar, mut result) = (Bar::for_count("searches", None), Ok(()));
    let (finished, solutions) = mpsc::channel();
    std::thread::scope(|scope| {
        loop {
            // Even with no time left, a game without a plan gets the quickest one.
            let is_due = |&index: &usize| {
                let entry = &entries[index];
                turns[index].threads == 0
                    && (!entry.has_plan() || !entry.is_proved() && !remainder.is_spent())
            };
            let mut due: Vec<usize> = (0..entries.len()).filter(is_due).collect();
            due.retain(|_| !cancel.is_cancelled());
            let priority = |index: usize| turns[index].priority(&entries[index]);
            due.sort_by(|&one, &other| priority(other).total_cmp(&priority(one)));
            let mut free = cores - turns.iter().map(|turn| turn.threads).sum::<usize>();
            due.truncate(free.min(side_by_side));
            for (started, &index) in due.iter().enumerate() {
                let (entry, turn) = (&entries[index], &mut turns[index]);
                turn.threads = free.div_ceil(due.len() - started);
                free -= turn.threads;
                let limits = (remainder.portion(turn.seconds, turn.is_first).threads(turn.threads))
                    .memory(limits.memory_allowed() / cores as u64 * turn.threads as u64)
                    .seed(seed.wrapping_add(entry.searches()));
                let (game, options) =
                    (entry.game.clone(), Arc::new(Options::new().improve(entry.moves().to_vec())));
                let finished = finished.clone();
                // A panic must not leave the loop waiting.
                let search = move || {
                    let solve = std::panic::AssertUnwindSafe(|| game.solve(&options, &limits));
                    drop(finished.send((index, std::panic::catch_unwind(solve))));
                };
                if std::thread::Builder::new().spawn_scoped(scope, search.clone()).is_err() {
                    search();
                }
            }
            if free == cores {
                return result;
            }
            let (index, solution) = solutions.recv().expect("a search is running");
            let solution = solution.unwrap_or_else(|panic| {
                cancel.cancel();
                std::panic::resume_unwind(panic)
            });
            remainder.nodes_spent += solution.nodes().max(1);
            let entry = &mut entries[index];
            let has_gained = entry.record(&solution).unwrap_or_else(|error| {
                cancel.cancel();
                result = Err(error);
                false
            });
            if has_gained {
                report::remark(format!("{}: score {}, bound {}", entry.name, entry.score(), entry.bound()));
            }
            let seconds = (turns[index].seconds * GROWTH).min(MOST_SECONDS);
            turns[index] = Turn { seconds, is_first: false, has_gained, threads: 0 };
            bar.advance(1);
        }
    })
}
