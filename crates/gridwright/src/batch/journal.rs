//! The record of which jobs are done: a line of JSON for each, in files that people have no cause to open.
//!
//! Each shard appends to a file of its own, since appends from several machines may interleave on a network
//! file system, and reads everybody's. A file only grows: a line torn by a crash is no JSON, and is skipped.
//! The lock is on an empty file beside it, because on SMB and Windows a locked file cannot be read.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Row;
use super::folder::{self, Shard};
use crate::support::in_memory;
use crate::{Error, Milestone, keeper};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) row: Row,
    #[serde(default)]
    pub(super) history: Vec<Milestone>,
}

#[derive(Debug)]
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    _lock: File,
    entries: Vec<Entry>,
    /// Whether the file is known to end with a whole line.
    is_whole: bool,
}

impl Journal {
    /// Opens the shard's journal for writing, unless another batch has it.
    pub(super) fn open(results: &Path, shard: Shard) -> Result<Self, Error> {
        let path = shard.journal(results);
        let failure = |cause| Error::io("write", &path, cause);
        fs::create_dir_all(results.join(folder::JOURNAL)).map_err(failure)?;
        // It is not truncated, which fails where another's lock is mandatory.
        let lock = File::options().write(true).create(true).truncate(false).open(path.with_extension("lock"));
        let lock = lock.map_err(failure)?;
        // Some cluster file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::argument(format!(
                "another batch is writing {}",
                shard.csv(results).display()
            )));
        }
        let file = File::options().append(true).create(true).open(&path).map_err(failure)?;
        keeper::sync_name(&path);
        let is_whole = file.metadata().map_err(failure)?.len() == 0;
        Ok(Self { entries: read(&path)?, path, file, _lock: lock, is_whole })
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Returns once the entries are on the disk.
    pub(super) fn append(&mut self, entries: &[Entry]) -> Result<(), Error> {
        let lines = in_memory(|out| {
            out.extend((!self.is_whole).then_some(b'\n'));
            entries
                .iter()
                .try_for_each(|entry| serde_json::to_writer(&mut *out, entry).map(|()| out.push(b'\n')))?;
            Ok(())
        });
        let written = self.file.write_all(&lines).and_then(|()| self.file.sync_data());
        self.is_whole = written.is_ok();
        written.map_err(|cause| Error::io("write", &self.path, cause))?;
        // A long fraction may be read with another last digit. Today's export must equal tomorrow's.
        self.entries.extend(lines.split(|&byte| byte == b'\n').filter_map(parse));
        Ok(())
    }
}

/// The entries of any shard's journal, which need not exist.
pub(super) fn read(path: &Path) -> Result<Vec<Entry>, Error> {
    let entries = File::open(path).and_then(|file| {
        BufReader::new(file)
            .split(b'\n')
            .filter_map(|line| line.map(|line| parse(&line)).transpose())
            .collect()
    });
    match entries {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries.map_err(|cause| Error::io("read", path, cause)),
    }
}

fn parse(line: &[u8]) -> Option<Entry> {
    serde_json::from_slice(line).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(job: &str) -> Entry {
        Entry {
            row: Row { file: "é\n.game".into(), job: job.into(), ..Row::default() }, history: Vec::new()
        }
    }

    #[test]
    fn a_file_cut_at_any_byte_keeps_its_whole_entries_and_takes_more() {
        let (folder, shard) = (tempfile::tempdir().unwrap(), Shard::new(0, 1));
        let (open, path) = (|| Journal::open(folder.path(), shard).unwrap(), shard.journal(folder.path()));
        open().append(&[entry("1"), entry("2")]).unwrap();
        let both = fs::read(&path).unwrap();
        let half = both.len() / 2;
        for cut in (0..both.len()).step_by(23).chain(half - 2..half + 2).chain(both.len() - 2..=both.len()) {
            fs::write(&path, &both[..cut]).unwrap();
            open().append(&[entry("3")]).unwrap();
            let ends = [("1", half - 1), ("2", both.len() - 1), ("3", 0)];
            let expected: Vec<_> =
                ends.iter().filter(|(_, end)| cut >= *end).map(|(job, _)| entry(job)).collect();
            assert_eq!(open().entries(), expected, "cut at {cut}");
            assert!(fs::read(&path).unwrap().starts_with(&both[..cut]));
        }
    }

    #[test]
    fn the_file_that_other_shards_read_is_not_locked() {
        let (folder, shard) = (tempfile::tempdir().unwrap(), Shard::new(1, 2));
        let _open = Journal::open(folder.path(), shard).unwrap();
        assert!(Journal::open(folder.path(), shard).is_err());
        File::open(shard.journal(folder.path())).unwrap().try_lock().unwrap();
    }
}
