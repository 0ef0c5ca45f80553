//! Where results go: standard output, or a file that is written whole or not at all.
//! If that fails the results go somewhere else, for they may have taken hours.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{input, progress, report, signals};
use crate::keeper::{self, Identity, Keeper, Merit, Prefer};
pub(super) use crate::support::{append, in_memory};
use crate::{Error, Input};

const STANDARD_OUTPUT: &str = "standard output";

#[derive(clap::Args, Debug)]
pub(super) struct OutputOption {
    /// Write to FILE, whole or not at all, in place of standard output
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
}

impl OutputOption {
    pub(super) fn open(&self) -> Result<Output, Error> {
        Output::open(self.output.as_deref())
    }

    /// Opens the output, unless it would replace one of `inputs`.
    pub(super) fn open_apart_from(&self, inputs: &[&Path]) -> Result<Output, Error> {
        match inputs.iter().find(|input| self.replaces(input)) {
            Some(input) => {
                Err(Error::argument(format!("the output would replace the input {}", input.display())))
            }
            None => self.open(),
        }
    }

    /// Whether the output and the `input` are one file, however they are named or redirected. It need not exist.
    pub(super) fn replaces(&self, input: &Path) -> bool {
        self.identity().is_some_and(|own| Some(own) == Identity::of(input, Handle::stdin))
    }

    /// Whether it is `file`, which does not exist yet, as on the first of many runs.
    pub(super) fn creates(&self, file: &Path) -> bool {
        matches!(self.identity(), Some(Identity::Absent(_))) && self.replaces(file)
    }

    pub(super) fn identity(&self) -> Option<Identity> {
        Identity::of(self.output.as_deref().unwrap_or("-".as_ref()), Handle::stdout)
    }

    /// The ending of the file's name, in lower case.
    pub(super) fn ending(&self) -> String {
        self.output.as_deref().and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// The file is to hold the better result if the run starts from it, or was interrupted. Otherwise this run's.
    pub(super) fn preference(&self, improved: Option<&Path>) -> Prefer {
        let is_improved = improved.is_some_and(|plan| self.replaces(plan));
        if is_improved || signals::interrupted() { Prefer::Best } else { Prefer::Latest }
    }
}

/// An open destination. Dropped without [`Self::finish`], it leaves a file as it was.
pub(super) struct Output {
    name: PathBuf,
    sink: Sink,
}

enum Sink {
    Standard,
    /// A device or a named pipe, which cannot be replaced.
    Device(File),
    /// What is written waits in a nameless spool, so that a command that is killed leaves nothing behind.
    File {
        spool: File,
        written: u64,
    },
}

impl Output {
    /// Opens `path`, or standard output for `None` and `-`. Fails now if writing later plainly would.
    pub(super) fn open(path: Option<&Path>) -> Result<Self, Error> {
        signals::survive_file_size_limit();
        let (name, sink) = match path.filter(|path| !input::is_standard(path)) {
            None => (Path::new(STANDARD_OUTPUT), probe_standard_output().map(|()| Sink::Standard)),
            Some(path) if is_stream(path) => {
                let device = File::options().append(true).open(path);
                (path, device.and_then(|mut device| device.write(&[]).map(|_| Sink::Device(device))))
            }
            Some(path) => (path, keeper::spool(path).map(|spool| Sink::File { spool, written: 0 })),
        };
        Ok(Self { name: name.to_owned(), sink: sink.map_err(|cause| Error::io("write", name, cause))? })
    }

    /// Passes `bytes` on at once, with no buffer.
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.try_write(bytes).map_err(|cause| self.failure(cause, bytes))
    }

    /// Puts a file in its place, if anything was written to it.
    pub(super) fn finish(self) -> Result<(), Error> {
        self.write_whole(&[])
    }

    /// Writes `bytes` and finishes.
    pub(super) fn write_whole(mut self, bytes: &[u8]) -> Result<(), Error> {
        match self.sink {
            Sink::File { written, .. } if written > 0 || !bytes.is_empty() => {
                // A signal must not end the process while the draft has a name.
                signals::catch();
                keeper::write(&self.name, |file| self.copy_to(file, bytes))
                    .map_err(|cause| self.failure(cause, bytes))
            }
            _ => self.write(bytes),
        }
    }

    /// Writes `bytes` and finishes, through the [keeper](Keeper::offer) if it is a file. Says whether they were written.
    pub(super) fn keep(
        mut self,
        bytes: &[u8],
        prefer: Prefer,
        judge: impl Fn(Input) -> Option<Merit>,
    ) -> Result<bool, Error> {
        if !matches!(self.sink, Sink::File { written, .. } if written > 0 || !bytes.is_empty()) {
            return self.write(bytes).map(|()| true);
        }
        signals::catch();
        let keeper = Keeper { path: &self.name, prefer, copies: None };
        let kept = keeper.offer(|file| self.copy_to(file, bytes), judge);
        let kept = kept.map_err(|cause| self.failure(cause, bytes))?;
        kept.remark.iter().for_each(|remark| report::remark(format!("note: {remark}")));
        Ok(kept.is_written)
    }

    /// The file that it replaces or creates.
    pub(super) fn file(&self) -> Option<&Path> {
        matches!(self.sink, Sink::File { .. }).then_some(&self.name)
    }

    /// Whether finishing would replace a file that is already there.
    pub(super) fn would_replace(&self) -> bool {
        self.file().is_some_and(Path::exists)
    }

    /// Leaves a file as it was, and prints what it was to hold.
    pub(super) fn abandon(self) {
        let _ = self.copy_to(&mut io::stdout(), &[]);
    }

    fn try_write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.sink {
            _ if bytes.is_empty() => Ok(()),
            Sink::Standard => {
                progress::aside(|| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()))
            }
            Sink::Device(device) => device.write_all(bytes),
            Sink::File { spool, written } => spool.write_all(bytes).map(|()| *written += bytes.len() as u64),
        }
    }

    /// Writes what has been spooled, and then `rest`.
    fn copy_to(&self, out: &mut impl Write, rest: &[u8]) -> io::Result<()> {
        if let Sink::File { spool, written } = &self.sink {
            let mut spool: &File = spool;
            spool.rewind()?;
            io::copy(&mut spool.take(*written), out)?;
        }
        out.write_all(rest).and_then(|()| out.flush())
    }

    fn failure(&mut self, cause: io::Error, unwritten: &[u8]) -> Error {
        let error = Error::io("write", &self.name, cause);
        if is_closed_pipe(&error) {
            return error;
        }
        let error = self.rescue(error, unwritten);
        if let Sink::File { written, .. } = &mut self.sink {
            *written = 0;
        }
        error
    }

    /// Puts the results elsewhere, and tells `error` where.
    fn rescue(&self, error: Error, unwritten: &[u8]) -> Error {
        // A GIF would garble the terminal.
        let may_print = !matches!(self.sink, Sink::Standard) && str::from_utf8(unwritten).is_ok();
        if may_print && progress::aside(|| self.copy_to(&mut io::stdout(), unwritten)).is_ok() {
            return error.with_cure("the result went to standard output instead");
        }
        let keep = || -> io::Result<PathBuf> {
            let suffix = format!(".{}", self.name.extension().unwrap_or("txt".as_ref()).display());
            let mut refuge = tempfile::Builder::new().prefix("gridwright-").suffix(&suffix).tempfile()?;
            self.copy_to(&mut refuge, unwritten)?;
            Ok(refuge.keep()?.1)
        };
        match keep() {
            Ok(path) => error.with_cure(format!("what could not be written is in {}", path.display())),
            Err(_) => error,
        }
    }
}

/// Whether whoever was reading our output has had enough, as `head` does.
pub(super) fn is_closed_pipe(error: &Error) -> bool {
    error.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// A name for an open stream counts even if a file lies behind it, as with `-o /dev/stdout >> log`.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|facts| !facts.is_file())
}

/// An empty write fails where the output is full or not open for writing.
fn probe_standard_output() -> io::Result<()> {
    #[cfg(unix)]
    rustix::io::write(io::stdout(), &[])?;
    Ok(())
}
