//! Sharing out time and cores among the games.
//!
//! Each game first gets a short search, so that every one soon has a plan. From then on a free core goes to the
//! game with the most to gain for the length of its next search. A search starts from the best plan but
//! otherwise afresh, so each of a game's searches is several times as long as its last.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::entry::Entry;
use crate::cli::progress::Bar;
use crate::cli::report;
use crate::support::lock;
use crate::{Error, Limits, jobs};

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
struct Turn<'a> {
    entry: &'a mut Entry,
    /// The length of its next search.
    seconds: f64,
    is_first: bool,
    has_gained: bool,
}

impl Turn<'_> {
    /// The root keeps a wide gap, which may be a loose bound, from taking all the time.
    fn priority(&self) -> f64 {
        let favour = if self.has_gained { FAVOUR_AFTER_A_GAIN } else { 1.0 };
        if self.is_first { f64::INFINITY } else { favour * self.entry.stake().sqrt() / self.seconds }
    }
}

/// What is left of the limits on the whole run.
struct Remainder<'a> {
    limits: &'a Limits,
    start: Instant,
    nodes_spent: u64,
}

impl Remainder<'_> {
    fn time(&self) -> Option<Duration> {
        self.limits.time_allowed().map(|time| time.saturating_sub(self.start.elapsed()))
    }

    fn nodes(&self) -> Option<u64> {
        self.limits.nodes.map(|nodes| nodes.saturating_sub(self.nodes_spent))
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

/// The games that wait for a search, and what there is to give them.
struct Schedule<'a> {
    /// By the game's number. A game that is being searched, or needs no more searches, has none.
    turns: Vec<Option<Turn<'a>>>,
    /// The bits of each waiting game's priority, which sort as the number does, and the game's number.
    waiting: BinaryHeap<(u64, Reverse<usize>)>,
    remainder: Remainder<'a>,
    side_by_side: usize,
    free_cores: usize,
}

impl<'a> Schedule<'a> {
    fn add(&mut self, number: usize, turn: Turn<'a>) {
        if !turn.entry.has_plan() || !turn.entry.is_within(self.remainder.limits.gap) {
            self.waiting.push((turn.priority().to_bits(), Reverse(number)));
            self.turns[number] = Some(turn);
        }
    }

    /// The next search: its game's number, its turn and its limits.
    fn next(&mut self) -> Option<(usize, Turn<'a>, Limits)> {
        let limits = self.remainder.limits;
        while self.free_cores > 0 && !limits.cancel.is_cancelled() {
            let starting = self.waiting.len().min(self.side_by_side);
            let (_, Reverse(number)) = self.waiting.pop()?;
            let turn = self.turns[number].take()?;
            // Even with no time left, a game without a plan gets the quickest one.
            if !self.remainder.is_spent() || turn.is_first && !turn.entry.has_plan() {
                let threads = self.free_cores.div_ceil(starting);
                self.free_cores -= threads;
                let own = (self.remainder.portion(turn.seconds, turn.is_first).threads(threads))
                    .memory(limits.memory_allowed() / limits.threads_allowed() as u64 * threads as u64)
                    .seed(limits.seed.wrapping_add(turn.entry.searches()));
                return Some((number, turn, own));
            }
        }
        None
    }
}

/// Improves the entries until all are proved or within the gap, or a limit comes. An error ends every search.
pub(super) fn take_turns(entries: &mut [Entry], limits: &Limits) -> Result<(), Error> {
    let remainder = Remainder { limits, start: Instant::now(), nodes_spent: 0 };
    let free_cores = limits.threads_allowed();
    // Searches side by side end in any order, which a repeatable run cannot allow.
    let side_by_side = if limits.nodes.is_some() { 1 } else { free_cores.min(entries.len()) };
    let first = FIRST_SHARE * remainder.seconds() * side_by_side as f64 / entries.len() as f64;
    let seconds = first.clamp(FIRST_SECONDS[0], FIRST_SECONDS[1]);
    let turns = entries.iter().map(|_| None).collect();
    let mut schedule = Schedule { turns, waiting: BinaryHeap::new(), remainder, side_by_side, free_cores };
    for (number, entry) in entries.iter_mut().enumerate() {
        schedule.add(number, Turn { entry, seconds, is_first: true, has_gained: false });
    }
    let (bar, schedule) = (Bar::for_count("searches", None), Mutex::new(schedule));
    let next = || lock(&schedule).next();
    jobs::run(side_by_side, next, |(number, Turn { entry, seconds, .. }, own)| {
        let solution = entry.search(&own);
        let has_gained = entry.record(&solution).inspect_err(|_| limits.cancel.cancel())?;
        if has_gained {
            report::remark(format!("{}: score {}, bound {}", entry.name, entry.score(), entry.bound()));
        }
        bar.advance(1);
        let (mut schedule, seconds) = (lock(&schedule), (seconds * GROWTH).min(MOST_SECONDS));
        schedule.remainder.nodes_spent += solution.nodes().max(1);
        schedule.free_cores += own.threads_allowed();
        schedule.add(number, Turn { entry, seconds, is_first: false, has_gained });
        Ok(())
    })
}
