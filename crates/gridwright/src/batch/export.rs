//! A shard's CSV file: a copy of its journal that people may open, change and save at any time.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Row;
use super::folder::{self, Shard};
use super::journal::Entry;
use crate::support::in_memory;
use crate::{Error, keeper};

#[derive(Debug)]
pub(super) struct Export {
    results: PathBuf,
    path: PathBuf,
    /// The file as we left it, and how many rows it then held.
    left: Option<(Stamp, usize)>,
}

/// A file's length, and when it was changed.
type Stamp = (u64, Option<SystemTime>);

impl Export {
    pub(super) fn new(results: &Path, shard: Shard) -> Self {
        Self { results: results.to_owned(), path: shard.csv(results), left: None }
    }

    /// Makes the file hold `entries`. If it held anything else, returns where that was set aside.
    pub(super) fn update(&mut self, entries: &[Entry]) -> Result<Option<PathBuf>, Error> {
        if let Some((stamp, rows)) = self.left.take()
            && let Ok(Some(stamp)) = self.append(stamp, &entries[rows..])
        {
            self.left = Some((stamp, entries.len()));
            return Ok(None);
        }
        let wanted = [header(), lines(entries)].concat();
        let found = match fs::read(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            found => found.map_err(|cause| Error::io("read", &self.path, cause))?,
        };
        let is_edited = !wanted.starts_with(&found);
        let aside = is_edited.then(|| folder::set_aside(&self.results, &self.path)).transpose()?;
        if found != wanted {
            keeper::write(&self.path, |file| file.write_all(&wanted))
                .map_err(|cause| Error::io("write", &self.path, cause))?;
        }
        let facts = self.path.metadata().ok().filter(|facts| facts.len() == wanted.len() as u64);
        self.left = facts.map(|facts| (stamp(&facts), entries.len()));
        Ok(aside)
    }

    /// Adds rows, unless somebody has saved the file. It is opened afresh, since saving may replace it.
    fn append(&self, expected: Stamp, entries: &[Entry]) -> io::Result<Option<Stamp>> {
        let mut file = File::options().append(true).open(&self.path)?;
        if stamp(&file.metadata()?) != expected {
            return Ok(None);
        }
        file.write_all(&lines(entries))?;
        Ok(Some(stamp(&file.metadata()?)))
    }
}

fn stamp(facts: &Metadata) -> Stamp {
    (facts.len(), facts.modified().ok())
}

pub(super) fn header() -> Vec<u8> {
    let text = csv([&Row::default()], true);
    text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default().to_vec()
}

fn lines(entries: &[Entry]) -> Vec<u8> {
    without_formulas(&csv(entries.iter().map(|entry| &entry.row), false))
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
            export.update(&entries[..2]).unwrap();
            fs::write(&path, found).unwrap();
            let aside = export.update(&entries).unwrap().map(|aside| fs::read(aside).unwrap());
            assert_eq!(
                (aside.as_deref(), fs::read(&path).unwrap()),
                ((found == b"my notes").then_some(found), whole.clone())
            );
            fs::remove_file(&path).unwrap();
            export = Export::new(folder.path(), shard);
        }
    }
}
