//! The progress bar. It shows only on a terminal, and only once the work has taken a moment.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::Limits;
use crate::support::lock;

const DELAY: Duration = Duration::from_millis(250);
const FRAME: Duration = Duration::from_millis(100);

/// The bar on the screen, which other writers must step round.
static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `write` with the bar out of its way.
pub(super) fn aside<T>(write: impl FnOnce() -> T) -> T {
    match &*lock(&SHOWN) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// A bar that is cleared when dropped. Without a terminal it costs nothing.
#[derive(Default)]
pub(super) struct Bar(Option<Running>);

struct Running {
    bar: ProgressBar,
    stop: Sender<()>,
    painter: JoinHandle<()>,
}

impl Bar {
    /// A bar for one search, and `limits` with an observer that feeds it. `value` is "score" or "makespan".
    pub(super) fn for_search(limits: Limits, value: &'static str) -> (Self, Limits) {
        let time = limits.time_allowed().map(|time| u64::try_from(time.as_millis()).unwrap_or(u64::MAX));
        let template = if time.is_some() {
            "{bar:24} {elapsed:>3}  {wide_msg}"
        } else {
            "{spinner} {elapsed:>3}  {wide_msg}"
        };
        let this = Self::start(template, time, |bar, elapsed| bar.set_position(elapsed.as_millis() as u64));
        let Some(bar) = this.0.as_ref().map(|running| running.bar.clone()) else { return (this, limits) };
        let limits = limits.on_progress(move |progress| {
            bar.set_message(match progress.best {
                Some(best) => format!("{value} {best}, bound {}", progress.bound),
                None => format!("no plan yet, bound {}", progress.bound),
            });
        });
        (this, limits)
    }

    /// A bar that counts `things` as they are done, out of `total` if that is known.
    pub(super) fn for_count(things: &str, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => format!("{{bar:24}} {{elapsed:>3}}  {{human_pos}} of {{human_len}} {things}"),
            None => format!("{{spinner}} {{elapsed:>3}}  {{human_pos}} {things}"),
        };
        Self::start(&template, total, |_, _| {})
    }

    pub(super) fn advance(&self, count: usize) {
        if let Some(running) = &self.0 {
            running.bar.inc(count as u64);
        }
    }

    fn start(template: &str, length: Option<u64>, update: fn(&ProgressBar, Duration)) -> Self {
        if !std::io::stderr().is_terminal() {
            return Self(None);
        }
        let style = ProgressStyle::with_template(template).expect("the templates above are well formed");
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden()).with_style(style);
        let (stop, stopped) = mpsc::channel();
        let (painted, started) = (bar.clone(), Instant::now());
        let paint = move || {
            let goes_on = |pause| stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout);
            if goes_on(DELAY) {
                lock(&SHOWN).insert(painted.clone()).set_draw_target(ProgressDrawTarget::stderr());
                while goes_on(FRAME) {
                    update(&painted, started.elapsed());
                    painted.tick();
                }
                lock(&SHOWN).take();
                painted.finish_and_clear();
            }
        };
        Self(Some(Running { bar, stop, painter: std::thread::spawn(paint) }))
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some(Running { stop, painter, .. }) = self.0.take() {
            drop(stop);
            let _ = painter.join();
        }
    }
}
