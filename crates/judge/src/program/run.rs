//! What one run of a program gave.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

/// The most that is taken from each of standard output and standard error.
pub(super) const OUTPUT_BYTES: usize = 16 << 20;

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
