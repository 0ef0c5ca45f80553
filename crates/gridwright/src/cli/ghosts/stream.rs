//! Answering a stream of cases on all cores, in order, in constant memory.
//!
//! The first case has the machine to itself, so a file of one case gets every thread and starts none that
//! it does not need. After it each worker takes a numbered batch of cases, answers them on one thread, and
//! hands in the text; whoever hands in the oldest batch writes it out. A case's limits thus depend only on
//! its place in the file, and results under a node limit repeat.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::source::Puzzles;
use crate::cli::input::{self, Stopwatch};
use crate::cli::output::Output;
use crate::cli::progress::Bar;
use crate::cli::signals;
use crate::ghosts::Puzzle;
use crate::support::lock;
use crate::{Cancel, Error, Limits, jobs};

/// Enough quick cases to make the locks and the write cheap beside them.
const MAX_BATCH: usize = 64;
/// Workers pause while this much text waits for an earlier, slower case.
const MAX_HELD_BYTES: usize = 1 << 20;
/// Work that is over sooner than this is not worth starting threads for.
const HELPERS_AFTER: Duration = Duration::from_micros(300);

pub(super) trait Solver: Sync {
    /// Whether the case takes so little that its answer may wait for others.
    fn is_quick(&self, puzzle: &Puzzle) -> bool;
    /// What the progress bar calls a plan's value.
    fn value_name(&self) -> &'static str;
    /// Appends the case's answer to `text`.
    fn answer(&self, case: &Case, limits: &Limits, text: &mut Vec<u8>);
}

pub(super) struct Case {
    pub(super) puzzle: Puzzle,
    /// How long it took to read.
    pub(super) reading: Duration,
}

/// Writes every case's answer. If the input has an error, the answers before it are written first.
/// `is_typed` says that a person is typing the input, whom a progress bar would disturb.
pub(super) fn answer_all(
    puzzles: Puzzles,
    solver: &impl Solver,
    limits: &Limits,
    output: &mut Output,
    is_typed: bool,
) -> Result<(), Error> {
    let cancel = signals::catch();
    let mut feed = Feed { puzzles: puzzles.fuse(), put_back: None, error: None, cases: 0, batches: 0 };
    if let Some(first) = feed.read() {
        answer_alone(&first, solver, limits, output)?;
    }
    feed.put_back = if cancel.is_cancelled() { None } else { feed.read() };
    if feed.put_back.is_none() {
        return feed.error.map_or(Ok(()), Err);
    }
    let bar = if is_typed { Bar::default() } else { Bar::for_count("cases", None) };
    bar.advance(1);
    let answers = Mutex::new(Answers { output, held: BTreeMap::new(), held_bytes: 0, written: 0 });
    let mut next = || {
        let goes_on = !cancel.is_cancelled() && lock(&answers).held_bytes <= MAX_HELD_BYTES;
        if goes_on { feed.batch(solver) } else { None }
    };
    let answer = |batch: Batch, limits: &Limits| {
        let mut text = Vec::new();
        batch.cases.iter().for_each(|case| solver.answer(case, limits, &mut text));
        bar.advance(batch.cases.len());
        lock(&answers).hand_in(batch.number, text).inspect_err(|_| cancel.cancel())
    };
    // Quick cases are too short to be worth interrupting, and need no share of the machine.
    let (quick, started) = (limits.clone().cancel_by(Cancel::default()), Instant::now());
    let mut batch = next();
    while let Some(early) = batch.take_if(|batch| batch.is_quick && started.elapsed() < HELPERS_AFTER) {
        answer(early, &quick)?;
        batch = next();
    }
    if batch.is_some() {
        let threads = limits.threads_allowed();
        let slow = limits.clone().threads(1).memory(limits.memory_allowed() / threads as u64);
        let work = |batch: Batch| if batch.is_quick { answer(batch, &quick) } else { answer(batch, &slow) };
        jobs::run(threads, || batch.take().or_else(&mut next), work)?;
    }
    feed.error.map_or(Ok(()), Err)
}

fn answer_alone(
    case: &Case,
    solver: &impl Solver,
    limits: &Limits,
    output: &mut Output,
) -> Result<(), Error> {
    let (bar, limits) = match solver.is_quick(&case.puzzle) {
        true => (Bar::default(), limits.clone()),
        false => Bar::for_search(limits.clone(), solver.value_name()),
    };
    let mut text = Vec::new();
    solver.answer(case, &limits, &mut text);
    drop(bar);
    output.write(&text)
}

struct Batch {
    number: usize,
    /// Quick cases, or one slow one.
    cases: Vec<Case>,
    is_quick: bool,
}

struct Feed {
    puzzles: std::iter::Fuse<Puzzles>,
    put_back: Option<Case>,
    error: Option<Error>,
    cases: usize,
    batches: usize,
}

impl Feed {
    fn read(&mut self) -> Option<Case> {
        self.put_back.take().or_else(|| {
            let clock = Stopwatch::start();
            let puzzle = self.puzzles.next()?.map_err(|error| self.error = Some(error)).ok()?;
            Some(Case { puzzle, reading: clock.elapsed() })
        })
    }

    /// Batches start small, so that a short file is shared out too, and never wait for input to fill up.
    fn batch(&mut self, solver: &impl Solver) -> Option<Batch> {
        let mut cases = vec![self.read()?];
        let is_quick = solver.is_quick(&cases[0].puzzle);
        let wanted = if is_quick { (self.cases / 8).min(MAX_BATCH) } else { 1 };
        while cases.len() < wanted && input::more_is_ready() {
            let Some(case) = self.read() else { break };
            if !solver.is_quick(&case.puzzle) {
                self.put_back = Some(case);
                break;
            }
            cases.push(case);
        }
        self.cases += cases.len();
        self.batches += 1;
        Some(Batch { number: self.batches - 1, cases, is_quick })
    }
}

struct Answers<'a> {
    output: &'a mut Output,
    /// The text of batches that came before their turn.
    held: BTreeMap<usize, Vec<u8>>,
    held_bytes: usize,
    written: usize,
}

impl Answers<'_> {
    /// After a failure nothing more is written, since its batch's turn never passes.
    fn hand_in(&mut self, number: usize, text: Vec<u8>) -> Result<(), Error> {
        self.held_bytes += text.len();
        self.held.insert(number, text);
        while let Some(text) = self.held.remove(&self.written) {
            self.output.write(&text)?;
            self.written += 1;
            self.held_bytes -= text.len();
        }
        Ok(())
    }
}
