//! Opening what the user names. A pipe or terminal may keep us waiting: Ctrl-C ends the wait, and the
//! wait is not charged to the time limit.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{report, signals};
use crate::{Error, Input};

pub(super) const STANDARD_INPUT: &str = "<stdin>";

static MORE_IS_READY: AtomicBool = AtomicBool::new(true);
static IS_IMPATIENT: AtomicBool = AtomicBool::new(false);
static NANOSECONDS_WAITED: AtomicU64 = AtomicU64::new(0);

/// Whether `path` stands for standard input or output.
pub(super) fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(super) fn is_typed(path: &Path) -> bool {
    is_standard(path) && io::stdin().is_terminal()
}

/// Opens a file, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Input<'static>, Error> {
    open_bytes(path).map(|(name, source)| Input::reader(name, source))
}

/// The name for messages, and the bytes as they are.
pub(super) fn open_bytes(path: &Path) -> Result<(String, impl Read + Send + use<>), Error> {
    if is_typed(path) {
        report::remark("reading from the terminal: paste the text, then press Ctrl-D (on Windows, Ctrl-Z)");
    }
    let (name, file) = if is_standard(path) {
        let name = Path::new(STANDARD_INPUT);
        let file = system::standard_input().map_err(|cause| Error::io("read", name, cause))?;
        (name, crate::input::admit(file, name)?)
    } else {
        (path, crate::input::open(path)?)
    };
    let may_stall = !file.metadata().is_ok_and(|facts| facts.is_file());
    Ok((name.display().to_string(), Source { file, may_stall }))
}

/// Refuses to read two things from standard input.
pub(super) fn refuse_two_standard(paths: &[&Path]) -> Result<(), Error> {
    match paths.iter().filter(|path| is_standard(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Error::argument("only one file can come from standard input").with_cure("name the other")),
    }
}

/// Whether more input stood ready after the last read. If not, its writer may be waiting for our answer.
pub(super) fn more_is_ready() -> bool {
    MORE_IS_READY.load(Ordering::Relaxed)
}

/// Runs `read`, for which an input that keeps us waiting has ended.
pub(super) fn without_waiting<T>(read: impl FnOnce() -> T) -> T {
    IS_IMPATIENT.store(true, Ordering::Relaxed);
    let result = read();
    IS_IMPATIENT.store(false, Ordering::Relaxed);
    result
}

/// A clock that stands still while the input keeps us waiting.
pub(super) struct Stopwatch {
    started: Instant,
    waited_before: u64,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        Self { started: Instant::now(), waited_before: NANOSECONDS_WAITED.load(Ordering::Relaxed) }
    }

    pub(super) fn elapsed(&self) -> Duration {
        let waited = NANOSECONDS_WAITED.load(Ordering::Relaxed) - self.waited_before;
        self.started.elapsed().saturating_sub(Duration::from_nanos(waited))
    }
}

struct Source {
    file: File,
    may_stall: bool,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let started = Instant::now();
        if self.may_stall
            && IS_IMPATIENT.load(Ordering::Relaxed)
            && system::stalls(&self.file, 100) != Some(false)
        {
            return Ok(0);
        }
        while self.may_stall && !signals::interrupted() && system::stalls(&self.file, 100) == Some(true) {}
        if signals::interrupted() {
            return Err(io::Error::other("interrupted"));
        }
        let count = self.file.read(buffer)?;
        if self.may_stall {
            NANOSECONDS_WAITED.fetch_add(started.elapsed().as_nanos() as u64, Ordering::Relaxed);
            MORE_IS_READY.store(system::stalls(&self.file, 0) == Some(false), Ordering::Relaxed);
        }
        Ok(count)
    }
}

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    /// Standard input without its buffer, which would hide what is ready.
    pub(super) fn standard_input() -> std::io::Result<File> {
        std::io::stdin().as_fd().try_clone_to_owned().map(File::from)
    }

    /// Whether a read would still block after `milliseconds`, if the system can tell.
    pub(super) fn stalls(file: &File, milliseconds: i32) -> Option<bool> {
        let timeout = Timespec { tv_sec: 0, tv_nsec: (milliseconds * 1_000_000).into() };
        match poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&timeout)) {
            Ok(ready) => Some(ready == 0),
            Err(cause) => (cause == rustix::io::Errno::INTR).then_some(true),
        }
    }
}

#[cfg(windows)]
mod system {
    use std::fs::File;
    use std::os::windows::io::AsHandle;

    pub(super) fn standard_input() -> std::io::Result<File> {
        std::io::stdin().as_handle().try_clone_to_owned().map(File::from)
    }

    pub(super) fn stalls(_: &File, _: i32) -> Option<bool> {
        None
    }
}
