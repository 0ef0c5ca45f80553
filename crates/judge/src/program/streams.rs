//! The pipes to and from a program. Each has a thread, so that a full one blocks nothing else.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

/// A program's standard input. We keep its reading end too: what is left in it was never read.
pub(super) struct Feed {
    rest: PipeReader,
    length: u64,
}

impl Feed {
    pub(super) fn start(input: &[u8]) -> io::Result<(Self, PipeReader)> {
        let (reader, mut writer) = io::pipe()?;
        let feed = Self { rest: reader.try_clone()?, length: input.len() as u64 };
        let input = input.to_owned();
        thread::Builder::new().spawn(move || writer.write_all(&input))?;
        Ok((feed, reader))
    }

    /// How many bytes the program took.
    pub(super) fn finish(mut self) -> io::Result<u64> {
        Ok(self.length.saturating_sub(io::copy(&mut self.rest, &mut io::sink())?))
    }
}

/// One of a program's outputs, read until it closes or passes a limit.
pub(super) struct Capture {
    pipe: Arc<PipeReader>,
    bytes: Arc<Mutex<Vec<u8>>>,
    limit: usize,
    reader: JoinHandle<()>,
}

impl Capture {
    pub(super) fn start(limit: usize) -> io::Result<(Self, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        let (pipe, bytes) = (Arc::new(pipe), Arc::default());
        let (source, sink) = (Arc::clone(&pipe), Arc::clone(&bytes));
        let reader = thread::Builder::new().spawn(move || collect(&source, &sink, limit))?;
        Ok((Self { pipe, bytes, limit, reader }, writer))
    }

    pub(super) fn pipe(&self) -> &PipeReader {
        &self.pipe
    }

    pub(super) fn overflowed(&self) -> bool {
        locked(&self.bytes).len() > self.limit
    }

    pub(super) fn is_closed(&self) -> bool {
        self.reader.is_finished()
    }

    /// What has come so far. It does not wait, for a process that we cannot end may hold the pipe open.
    pub(super) fn take(self) -> Vec<u8> {
        std::mem::take(&mut locked(&self.bytes))
    }
}

fn collect(mut pipe: &PipeReader, bytes: &Mutex<Vec<u8>>, limit: usize) {
    let mut chunk = [0; 16 << 10];
    while locked(bytes).len() <= limit {
        match pipe.read(&mut chunk) {
            Ok(count @ 1..) => locked(bytes).extend_from_slice(&chunk[..count]),
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => break,
        }
    }
}

fn locked(bytes: &Mutex<Vec<u8>>) -> MutexGuard<'_, Vec<u8>> {
    bytes.lock().unwrap_or_else(PoisonError::into_inner)
}
