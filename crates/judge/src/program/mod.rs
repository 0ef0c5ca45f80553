//! Running someone's program on an input, within limits, and leaving nothing of it behind.
//!
//! This guards against mistakes, not malice: the program has all the rights of whoever starts it.

mod family;
mod files;
mod streams;
mod watch;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use gridwright_base::Cancel;

use family::Family;
use files::Folder;
pub use files::NamedFiles;
use streams::{Capture, Feed};
use watch::Watch;

/// The most that is taken from each of standard output and standard error.
const OUTPUT_BYTES: usize = 16 << 20;
/// How long a helper that is already ending may outlive the program.
const GRACE: Duration = Duration::from_millis(300);

#[derive(Clone, Debug)]
pub struct Run {
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub misconduct: Option<Misconduct>,
    /// Known if the program ended by itself.
    pub usage: Option<Usage>,
}

/// What a run took, as the operating system counts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    pub cpu_time: Duration,
    /// In bytes.
    pub peak_memory: u64,
}

impl Run {
    /// The last lines of standard error, which often say why a program crashed.
    pub(crate) fn last_words(&self) -> String {
        let tail = String::from_utf8_lossy(&self.errors[self.errors.len().saturating_sub(2000)..]);
        let lines: Vec<&str> = tail.trim_end().lines().collect();
        lines[lines.len().saturating_sub(8)..]
            .iter()
            .map(|line| format!("  {}\n", crate::printable(line)))
            .collect()
    }
}

/// A fault that needs no look at the answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misconduct {
    #[error("the program was still running after {} s of CPU time, and was stopped", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("the program was still running after {} s, but mostly waiting, and was stopped", .0.as_secs_f64())]
    Stalled(Duration),
    #[error("the program crashed ({0})")]
    Crashed(ExitStatus),
    #[error("the program flooded its output with more than {} MiB, and was stopped", OUTPUT_BYTES >> 20)]
    Flooded,
    #[error("the program ended but left child processes running")]
    LeftChildren,
    #[error(
        "the program ended without reading its standard input; if it opens a file, name that with --input-file"
    )]
    IgnoredInput,
    #[error("the program did not write the file {}", .0.display())]
    NoOutputFile(PathBuf),
}

impl Misconduct {
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) || self.is_hang() && other.is_hang()
    }

    pub(crate) fn is_hang(&self) -> bool {
        matches!(self, Self::TimedOut(_) | Self::Stalled(_))
    }
}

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
        let run = self.supervise(input.as_ref());
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        run.map_err(|cause| Halt::CannotRun { program: self.path.to_string_lossy().into_owned(), cause })
    }

    fn supervise(&self, input: &[u8]) -> io::Result<Run> {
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
            hang = watch.hang();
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
