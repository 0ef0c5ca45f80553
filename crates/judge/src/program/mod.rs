//! Running someone's program on an input, within limits, and leaving nothing of it behind.
//!
//! This guards against mistakes, not malice: the program has all the rights of whoever starts it.

mod family;
mod files;
mod run;
mod streams;
mod watch;

use std::ffi::{OsStr, OsString};
use std::io;
use std::process::Command;
use std::time::{Duration, Instant};

use gridwright_base::Cancel;

use family::Family;
use files::Folder;
pub use files::NamedFiles;
use run::OUTPUT_BYTES;
pub use run::{Misconduct, Run, Usage};
use streams::{Capture, Feed};
use watch::Watch;

/// How long a helper that is already ending may outlive the program.
const GRACE: Duration = Duration::from_millis(300);

/// Why a test cannot go on. It says nothing against the program's answers.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("cannot run `{program}`: {cause}")]
    CannotRun { program: String, cause: io::Error },
    #[error("interrupted")]
    Cancelled,
}

/// A command, started without a shell.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: OsString,
    pub arguments: Vec<OsString>,
    pub files: NamedFiles,
    /// Of CPU time, for one input. A program that only waits is stopped after as long by the clock.
    pub time_limit: Duration,
    pub cancel: Cancel,
}

impl Program {
    pub fn run(&self, input: impl AsRef<[u8]>) -> Result<Run, Halt> {
        self.conclude(self.supervise(input.as_ref(), Watch::hang))
    }

    /// Runs it without input, and stops it once the limit has passed on the clock, as one of our searches would.
    pub fn run_by_the_clock(&self) -> Result<Run, Halt> {
        self.conclude(self.supervise(&[], |watch| watch.overtime()))
    }

    fn conclude(&self, run: io::Result<Run>) -> Result<Run, Halt> {
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        run.map_err(|cause| Halt::CannotRun { program: self.path.to_string_lossy().into_owned(), cause })
    }

    fn supervise(&self, input: &[u8], is_over: fn(&mut Watch) -> Option<Misconduct>) -> io::Result<Run> {
        let folder = Folder::prepare(&self.files, input)?;
        let mut command = match &folder {
            Some(folder) => folder.command(&self.path, &self.arguments),
            None => plain_command(&self.path, &self.arguments),
        };
        let (feed, stdin) = Feed::start(input)?;
        let (output, stdout) = Capture::start(OUTPUT_BYTES)?;
        let (errors, stderr) = Capture::start(OUTPUT_BYTES)?;
        let mut family = Family::start(command.stdin(stdin).stdout(stdout).stderr(stderr))?;
        // It holds the pipes open.
        drop(command);
        let written = || folder.as_ref().map_or(0, Folder::output_length);
        let flooded = || output.overflowed() || errors.overflowed() || written() > OUTPUT_BYTES as u64;
        let closed = || output.is_closed() && errors.is_closed();

        let (mut watch, mut ending, mut hang) = (Watch::start(family.id(), self.time_limit), Ok(None), None);
        wait_until(Duration::MAX, || {
            ending = family.ending();
            if !matches!(ending, Ok(None)) || flooded() || self.cancel.is_cancelled() {
                return true;
            }
            hang = is_over(&mut watch);
            hang.is_some()
        });
        let (status, usage) = ending?.unzip();
        let left_children = status.is_some() && !wait_until(GRACE, || closed() && family.is_gone());
        drop(family);
        if !wait_until(GRACE, closed) {
            family::end_writers(output.pipe());
            family::end_writers(errors.pipe());
        }

        let ignored_input = feed.finish()? == 0 && !input.is_empty() && self.files.input.is_none();
        let mut misconduct = match status {
            _ if flooded() => Some(Misconduct::Flooded),
            None => hang,
            Some(status) if !status.success() => Some(Misconduct::Crashed(status)),
            _ if left_children => Some(Misconduct::LeftChildren),
            _ => ignored_input.then_some(Misconduct::IgnoredInput),
        };
        let mut output = output.take();
        if let (Some(folder), Some(name), None) = (&folder, &self.files.output, &misconduct) {
            match folder.read(name) {
                Ok(text) => output = text,
                Err(_) => misconduct = Some(Misconduct::NoOutputFile(name.clone())),
            }
        }
        Ok(Run { output, errors: errors.take(), misconduct, usage })
    }
}

fn plain_command(path: &OsStr, arguments: &[OsString]) -> Command {
    let mut command = Command::new(path);
    command.args(arguments);
    command
}

/// Whether `condition` came true within `limit`. The pauses grow, so a quick program is not kept waiting.
fn wait_until(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() >= limit {
            return false;
        }
        std::thread::sleep(
            (start.elapsed() / 8).clamp(Duration::from_micros(200), Duration::from_millis(10)),
        );
    }
    true
}
