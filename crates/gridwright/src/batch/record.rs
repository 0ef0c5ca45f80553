//! What a folder of results knows of finished jobs, from every shard, and the adding to it.

use std::collections::HashMap;
use std::path::Path;

use super::export::Export;
use super::folder::Shard;
use super::import;
use super::journal::{self, Entry, Journal};
use crate::Error;

#[derive(Debug)]
pub(super) struct Record {
    journal: Journal,
    export: Export,
    /// By the job's name.
    finished: HashMap<String, Entry>,
    /// What the user should be told, and has not been.
    pub(super) remarks: Vec<String>,
}

impl Record {
    pub(super) fn open(results: &Path, own: Shard) -> Result<Self, Error> {
        let journal = Journal::open(results, own)?;
        let mut record = Self {
            journal,
            export: Export::new(results, own),
            finished: HashMap::new(),
            remarks: Vec::new(),
        };
        for shard in Shard::all_in(results)?.into_iter().filter(|&shard| shard != own) {
            entries_of(results, shard)?.into_iter().for_each(|entry| record.note(entry));
        }
        record.journal.entries().to_vec().into_iter().for_each(|entry| record.note(entry));
        // Beside a journal, the file adds only what a crash in the middle of this step left out.
        let mut unknown = match imported(&own.csv(results)) {
            Err(error) if record.journal.entries().is_empty() => return Err(error),
            entries => entries.unwrap_or_default(),
        };
        unknown.retain(|entry| record.get(&entry.row.job).is_none());
        if !unknown.is_empty() {
            record.journal.append(&unknown)?;
            unknown.into_iter().for_each(|entry| record.note(entry));
        }
        // A spreadsheet on Windows locks the file that it shows, which must not stop the jobs.
        let _ = record.export();
        Ok(record)
    }

    pub(super) fn get(&self, job: &str) -> Option<&Entry> {
        self.finished.get(job)
    }

    /// An error never hides a result.
    fn note(&mut self, entry: Entry) {
        if !entry.row.is_error() || self.get(&entry.row.job).is_none_or(|known| known.row.is_error()) {
            self.finished.insert(entry.row.job.clone(), entry);
        }
    }

    /// An error that has come again is not written again.
    pub(super) fn add(&mut self, entry: Entry) -> Result<(), Error> {
        if self.get(&entry.row.job) != Some(&entry) {
            self.journal.append(std::slice::from_ref(&entry))?;
            if !self.export.append(&entry) {
                let _ = self.export();
            }
            self.note(entry);
        }
        Ok(())
    }

    /// Brings the CSV file up to date.
    pub(super) fn export(&mut self) -> Result<(), Error> {
        let copy = self.export.rewrite(self.journal.entries()).map_err(|error| {
            error.with_cure("the rows are safe in the journal: close the file, and start the batch again")
        })?;
        self.remarks.extend(copy.map(|copy| {
            format!(
                "the CSV file was saved by another program or version; that copy is now {}",
                copy.display()
            )
        }));
        Ok(())
    }
}

/// Every shard's entries as they stand now. Those of a shard that was written to later come later.
pub(super) fn all_entries(results: &Path) -> Result<Vec<Entry>, Error> {
    let mut shards = Vec::from_iter(Shard::all_in(results)?);
    shards.sort_by_cached_key(|shard| {
        shard.journal(results).metadata().and_then(|facts| facts.modified()).ok()
    });
    let entries: Vec<_> =
        shards.into_iter().map(|shard| entries_of(results, shard)).collect::<Result<_, _>>()?;
    Ok(entries.concat())
}

fn entries_of(results: &Path, shard: Shard) -> Result<Vec<Entry>, Error> {
    let entries = journal::read(&shard.journal(results))?;
    if entries.is_empty() { imported(&shard.csv(results)) } else { Ok(entries) }
}

fn imported(csv: &Path) -> Result<Vec<Entry>, Error> {
    Ok(import::rows(csv)?
        .into_iter()
        .map(|row| Entry { row: row.completed(), history: Vec::new() })
        .collect())
}
