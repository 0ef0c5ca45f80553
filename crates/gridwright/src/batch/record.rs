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
        let mut journal = Journal::open(results, own)?;
        let mut finished = HashMap::new();
        for shard in Shard::all_in(results)?.into_iter().filter(|&shard| shard != own) {
            let entries = journal::read(&shard.journal(results))?;
            let entries = if entries.is_empty() { imported(&shard.csv(results))? } else { entries };
            finished.extend(entries.into_iter().map(by_job));
        }
        finished.extend(journal.entries().iter().cloned().map(by_job));
        // Beside a journal, the file adds only what a crash in the middle of this step left out.
        let mut unknown = match imported(&own.csv(results)) {
            Err(error) if journal.entries().is_empty() => return Err(error),
            entries => entries.unwrap_or_default(),
        };
        unknown.retain(|entry| !finished.contains_key(&entry.row.job));
        if !unknown.is_empty() {
            journal.append(&unknown)?;
            finished.extend(unknown.into_iter().map(by_job));
        }
        let mut record = Self { journal, export: Export::new(results, own), finished, remarks: Vec::new() };
        record.try_to_export();
        Ok(record)
    }

    pub(super) fn get(&self, job: &str) -> Option<&Entry> {
        self.finished.get(job)
    }

    pub(super) fn add(&mut self, entry: Entry) -> Result<(), Error> {
        self.journal.append(std::slice::from_ref(&entry))?;
        self.finished.extend([by_job(entry)]);
        self.try_to_export();
        Ok(())
    }

    /// Brings the CSV file up to date.
    pub(super) fn export(&mut self) -> Result<(), Error> {
        let aside = self.export.update(self.journal.entries()).map_err(|error| {
            error.with_cure("the rows are safe in the journal: close the file, and start the batch again")
        })?;
        self.remarks.extend(aside.map(|aside| {
            format!(
                "the CSV file was saved by another program or version; that copy is now {}",
                aside.display()
            )
        }));
        Ok(())
    }

    /// A spreadsheet on Windows locks the file that it shows, which must not stop the jobs.
    fn try_to_export(&mut self) {
        let _ = self.export();
    }
}

fn imported(csv: &Path) -> Result<Vec<Entry>, Error> {
    Ok(import::rows(csv)?
        .into_iter()
        .map(|row| Entry { row: row.completed(), history: Vec::new() })
        .collect())
}

fn by_job(entry: Entry) -> (String, Entry) {
    (entry.row.job.clone(), entry)
}
