//! A shard's CSV file: a copy of its journal that people may open, change and save at any time.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Row;
use super::folder::{SET_ASIDE, Shard};
use super::journal::Entry;
use crate::Error;
use crate::keeper::Draft;
use crate::support::in_memory;

#[derive(Debug)]
pub(super) struct Export {
    path: PathBuf,
    /// What a copy of it is named after.
    copy: PathBuf,
    /// The file as we left it.
    left: Option<Stamp>,
}

/// A file's length, and when it was changed.
type Stamp = (u64, Option<SystemTime>);

impl Export {
    pub(super) fn new(results: &Path, shard: Shard) -> Self {
        Self { path: shard.csv(results), copy: shard.csv(&results.join(SET_ASIDE)), left: None }
    }

    /// Makes the file hold `entries`, but for the errors of jobs that ran again. If somebody else had saved it,
    /// returns where that version is kept.
    pub(super) fn rewrite(&mut self, entries: &[Entry]) -> Result<Option<PathBuf>, Error> {
        let last: HashMap<&str, usize> = entries.iter().map(|entry| &*entry.row.job).zip(0..).collect();
        let is_current =
            |&(number, entry): &(usize, &Entry)| !entry.row.is_error() || last[&*entry.row.job] == number;
        let wanted =
            [header(), lines(entries.iter().enumerate().filter(is_current).map(|(_, entry)| entry))].concat();
        let replace = || -> io::Result<Option<PathBuf>> {
            let mut draft = Draft::begin(&self.path)?;
            let found = match fs::read(&self.path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
                found => found?,
            };
            if found == wanted {
                return Ok(None);
            }
            draft.file.write_all(&wanted)?;
            let copy = (!is_ours(&found, entries)).then(|| draft.set_aside(&self.copy)).transpose()?;
            draft.commit().map(|()| copy)
        };
        self.left = None;
        let copy = replace().map_err(|cause| Error::io("write", &self.path, cause))?;
        self.left =
            self.path.metadata().ok().filter(|facts| facts.len() == wanted.len() as u64).map(|it| stamp(&it));
        Ok(copy)
    }

    /// Adds a row, unless somebody has saved the file, and says whether it did. The file is opened afresh, since
    /// saving may replace it.
    pub(super) fn append(&mut self, entry: &Entry) -> bool {
        self.left = self.left.and_then(|expected| {
            let mut file = File::options().append(true).open(&self.path).ok()?;
            file.metadata().ok().filter(|facts| stamp(facts) == expected)?;
            file.write_all(&lines([entry])).ok()?;
            Some(stamp(&file.metadata().ok()?))
        });
        self.left.is_some()
    }
}

/// Whether `text` is what we wrote of `entries` at some time: any beginning of them, less some errors.
fn is_ours(mut text: &[u8], entries: &[Entry]) -> bool {
    let all = [header(), lines(entries)].concat();
    let may_be_left_out = [false].into_iter().chain(entries.iter().map(|entry| entry.row.is_error()));
    for (line, may_be_left_out) in all.split_inclusive(|&byte| byte == b'\n').zip(may_be_left_out) {
        match text.strip_prefix(line) {
            Some(rest) => text = rest,
            None if line.starts_with(text) || !may_be_left_out => return line.starts_with(text),
            None => {}
        }
    }
    text.is_empty()
}

fn stamp(facts: &Metadata) -> Stamp {
    (facts.len(), facts.modified().ok())
}

pub(super) fn header() -> Vec<u8> {
    let text = csv([&Row::default()], true);
    text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default().to_vec()
}

fn lines<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<u8> {
    without_formulas(&csv(entries.into_iter().map(|entry| &entry.row), false))
}

fn csv<'a>(rows: impl IntoIterator<Item = &'a Row>, with_header: bool) -> Vec<u8> {
    in_memory(|out| {
        let mut writer = csv::WriterBuilder::new().has_headers(with_header).from_writer(out);
        rows.into_iter().try_for_each(|row| writer.serialize(row))?;
        writer.flush()
    })
}

/// A spreadsheet that splits at semicolons starts a cell after each, whatever the quotes round it.
pub(super) fn without_formulas(text: &[u8]) -> Vec<u8> {
    let mut safe = Vec::with_capacity(text.len());
    for (index, piece) in text.split_inclusive(|&byte| byte == b';').enumerate() {
        let first = piece.iter().find(|byte| !b" \"".contains(byte));
        if index > 0 && first.is_some_and(|first| b"=+-@".contains(first)) {
            safe.push(b'\'');
        }
        safe.extend(piece);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_after_a_semicolon_is_a_formula() {
        let safe = without_formulas(br#"a;=1;+2; -3;""@4;;b=5;"#);
        assert_eq!(str::from_utf8(&safe), Ok(r#"a;'=1;'+2;' -3;'""@4;;b=5;"#));
    }

    #[test]
    fn a_file_cut_at_any_row_is_completed_and_an_edited_one_is_set_aside() {
        let (folder, shard) = (tempfile::tempdir().unwrap(), Shard::new(0, 1));
        let entry = |seed| Entry { row: Row { seed, ..Row::default() }, history: Vec::new() };
        let (entries, path) = ([1, 2, 3].map(entry), shard.csv(folder.path()));
        let whole = [header(), lines(&entries)].concat();
        let mut export = Export::new(folder.path(), shard);
        for found in [&whole[..0], &whole[..9], &whole[..header().len() + 5], b"my notes"] {
            export.rewrite(&entries[..2]).unwrap();
            fs::write(&path, found).unwrap();
            let aside = export.rewrite(&entries).unwrap().map(|aside| fs::read(aside).unwrap());
            assert_eq!(
                (aside.as_deref(), fs::read(&path).unwrap()),
                ((found == b"my notes").then_some(found), whole.clone())
            );
            fs::remove_file(&path).unwrap();
            export = Export::new(folder.path(), shard);
        }
    }
}
