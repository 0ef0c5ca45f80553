//! The folder of plans. An instance's plan is only ever replaced by a better one.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::folder::{self, PLANS};
use super::instance::{Instance, Loaded};
use crate::support::lock;
use crate::{Error, Input, keeper};

#[derive(Debug)]
pub(super) struct PlanFolder {
    results: PathBuf,
    /// The mutex keeps out other threads, and a lock on the file other shards.
    turn: Mutex<File>,
}

impl PlanFolder {
    /// Creates the folder of results too, and clears both of the drafts that killed batches left.
    pub(super) fn open(results: &Path) -> Result<Self, Error> {
        let path = results.join(PLANS);
        let turn = fs::create_dir_all(&path).and_then(|()| folder::lock_file(&path.join(".lock")));
        let turn = turn.map_err(|cause| Error::io("write", &path, cause))?;
        keeper::clear_drafts(&path);
        keeper::clear_drafts(results);
        Ok(Self { results: results.to_owned(), turn: Mutex::new(turn) })
    }

    /// The file that keeps the instance's best plan.
    pub(super) fn path(&self, instance: &Instance) -> PathBuf {
        self.results.join(PLANS).join(instance.plan_name())
    }

    /// The text of the instance's kept plan, if it has a legal one.
    pub(super) fn kept(&self, instance: &Instance, puzzle: &Loaded) -> Option<String> {
        let text = Input::file(self.path(instance)).and_then(Input::lines).ok()?.join("\n");
        puzzle.merit(Input::text(&text), instance.objective).map(|_| text)
    }

    /// Keeps `plan` unless the one there is as good. One that is not legal is set aside, with a remark.
    pub(super) fn offer(
        &self,
        instance: &Instance,
        puzzle: &Loaded,
        plan: &str,
    ) -> Result<Option<String>, Error> {
        let turn = lock(&self.turn);
        let _ = turn.lock();
        let result = self.replace_if_worse(instance, puzzle, plan);
        let _ = turn.unlock();
        result
    }

    /// The kept plan is replayed, not looked up in the rows, since the user may have improved it.
    fn replace_if_worse(
        &self,
        instance: &Instance,
        puzzle: &Loaded,
        plan: &str,
    ) -> Result<Option<String>, Error> {
        let (path, mut remark) = (&self.path(instance), None);
        if path.exists() {
            let kept = Input::file(path).ok().and_then(|kept| puzzle.merit(kept, instance.objective));
            if kept.is_none() {
                let aside = folder::set_aside(&self.results, path)?;
                remark =
                    Some(format!("{} was no legal plan, and is now {}", path.display(), aside.display()));
            } else if kept >= puzzle.merit(Input::text(plan), instance.objective) {
                return Ok(None);
            }
        }
        keeper::write(path, |file| file.write_all(plan.as_bytes()))
            .map_err(|cause| Error::io("write", path, cause))?;
        Ok(remark)
    }
}
