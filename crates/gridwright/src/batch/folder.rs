//! What lies where in a folder of results.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

pub(super) const JOURNAL: &str = "journal";
pub(super) const PLANS: &str = "plans";
pub(super) const SET_ASIDE: &str = "set-aside";

/// One share of a batch's jobs, which has a journal and a CSV file to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shard {
    /// Counted from 1.
    number: usize,
    count: usize,
}

impl Shard {
    /// `index` may count from 0 or from 1.
    pub(super) fn new(index: usize, count: usize) -> Self {
        Self { number: if index == 0 { count } else { index }, count }
    }

    /// Whether it is the only one.
    pub(super) fn is_whole(self) -> bool {
        self.count == 1
    }

    /// The shards that have left a file in `results`. Any other, such as `results-sorted.csv`, is the user's.
    pub(super) fn all_in(results: &Path) -> Result<BTreeSet<Self>, Error> {
        let mut shards = BTreeSet::new();
        for (folder, ending) in [(results.to_owned(), ".csv"), (results.join(JOURNAL), ".jsonl")] {
            let failure = |cause| Error::io("read", &folder, cause);
            if folder != results && !folder.exists() {
                continue;
            }
            for entry in fs::read_dir(&folder).map_err(failure)? {
                let name = entry.map_err(failure)?.file_name();
                shards.extend(name.to_string_lossy().strip_suffix(ending).and_then(Self::with_stem));
            }
        }
        Ok(shards)
    }

    pub(super) fn csv(self, results: &Path) -> PathBuf {
        results.join(self.stem() + ".csv")
    }

    pub(super) fn journal(self, results: &Path) -> PathBuf {
        results.join(JOURNAL).join(self.stem() + ".jsonl")
    }

    fn stem(self) -> String {
        match self {
            Self { count: 1, .. } => "results".to_owned(),
            Self { number, count } => format!("results-{number}-of-{count}"),
        }
    }

    pub(super) fn with_stem(stem: &str) -> Option<Self> {
        if stem == "results" {
            return Some(Self::new(0, 1));
        }
        let (number, count) = stem.strip_prefix("results-")?.split_once("-of-")?;
        Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
    }
}
