//! What lies where in a folder of results.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, keeper};

pub(super) const JOURNAL: &str = "journal";
pub(super) const PLANS: &str = "plans";
const SET_ASIDE: &str = "set-aside";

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

    /// The shards that have left a file in `results`. Any other, such as `results-sorted.csv`, is the user's.
    pub(super) fn all_in(results: &Path) -> Result<BTreeSet<Self>, Error> {
        let mut shards = BTreeSet::new();
        for (folder, ending) in [(results.to_owned(), ".csv"), (results.join(JOURNAL), ".jsonl")] {
            let failure = |cause| Error::io("read", &folder, cause);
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

/// An empty file to lock. It is not truncated, which fails where another's lock is mandatory.
pub(super) fn lock_file(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

/// Moves a file that holds somebody's work to where nothing replaces it, and returns its new path.
pub(super) fn set_aside(results: &Path, file: &Path) -> Result<PathBuf, Error> {
    let folder = results.join(SET_ASIDE);
    let [stem, extension] = [file.file_stem(), file.extension()].map(Option::unwrap_or_default);
    let numbered =
        |number: usize| folder.join(format!("{}.{number}.{}", stem.display(), extension.display()));
    let place = numbered((1..).find(|&number| !numbered(number).exists()).unwrap_or_default());
    fs::create_dir_all(&folder)
        .and_then(|()| fs::rename(file, &place))
        .map_err(|cause| Error::io("move", file, cause))?;
    keeper::sync_name(&place);
    Ok(place)
}
