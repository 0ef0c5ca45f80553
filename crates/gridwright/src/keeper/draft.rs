//! Replacing a file whole, one writer at a time.
//!
//! The new contents go into a draft beside the file, which then takes its place. The draft's name follows from the
//! file's, and its writer holds a lock on it, so the draft is also the file's lock. A draft that nobody has locked
//! was left by a killed process.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use same_file::Handle;
use xxhash_rust::xxh64::xxh64;

use super::identity::resolve;
use crate::support::lock;

const PREFIX: &str = ".gridwright-";

/// The next contents of a file. While it lives, other writers of that file wait. Dropping it changes nothing.
pub(crate) struct Draft {
    pub(crate) file: File,
    /// `None` once it has taken the file's place, when its old name may be another writer's.
    path: Option<PathBuf>,
    target: PathBuf,
}

impl Draft {
    /// Waits for the turn to write the file that `path` leads to.
    pub(crate) fn begin(path: &Path) -> io::Result<Self> {
        let target = writable(path)?;
        // Some file systems take names that differ in case for one file.
        let name =
            xxh64(target.file_name().unwrap_or_default().to_string_lossy().to_lowercase().as_bytes(), 0);
        let mut spare = 0;
        loop {
            let path = target.with_file_name(format!("{PREFIX}{name:x}-{spare}"));
            match File::options().read(true).write(true).create_new(true).open(&path) {
                // Some clusters' file systems have no locks, which is no reason to refuse them.
                Ok(file) if file.lock().is_err() || is_named(&file, &path) => {
                    return Ok(Self { file, path: Some(path), target });
                }
                // It was taken for a dead writer's before it was locked.
                Ok(_) => {}
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                    if remove_if_abandoned(&path, File::lock)
                        .is_err_and(|it| it.kind() != ErrorKind::NotFound)
                    {
                        spare += 1;
                    }
                }
                Err(cause) => return Err(cause),
            }
        }
    }

    /// Puts the draft in the file's place, with that file's permissions.
    pub(crate) fn commit(mut self) -> io::Result<()> {
        if let Ok(facts) = self.target.metadata() {
            self.file.set_permissions(facts.permissions())?;
        }
        self.file.sync_all()?;
        if let Some(path) = &self.path {
            fs::rename(path, &self.target)?;
        }
        self.path = None;
        sync_name(&self.target);
        Ok(())
    }

    /// Keeps the file's present contents under the first free name of `NAME.kept1`, `NAME.kept2`, …, and returns it.
    pub(crate) fn set_aside(&self, name: &Path) -> io::Result<PathBuf> {
        let copy = unused_copy_of(name)?;
        // A link needs no room on the disk.
        if fs::hard_link(&self.target, &copy).is_err() {
            fs::copy(&self.target, &copy)?;
            File::options().write(true).open(&copy)?.sync_all()?;
        }
        sync_name(&copy);
        Ok(copy)
    }

    /// Leaves the file as it is, and keeps the draft under such a name.
    pub(crate) fn commit_aside(mut self, name: &Path) -> io::Result<PathBuf> {
        let copy = unused_copy_of(name)?;
        self.target.clone_from(&copy);
        self.commit().map(|()| copy)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}

fn unused_copy_of(name: &Path) -> io::Result<PathBuf> {
    name.parent().map(fs::create_dir_all).transpose()?;
    let mut copies = (1u64..).map(|number| name.with_added_extension(format!("kept{number}")));
    copies.find(|copy| copy.symlink_metadata().is_err()).ok_or(ErrorKind::AlreadyExists.into())
}

/// A file beside `path` that has no name, so that nothing is left of it however the process ends.
/// It fails wherever a [`Draft`] plainly would.
#[cfg(feature = "cli")]
pub(crate) fn spool(path: &Path) -> io::Result<File> {
    tempfile::tempfile_in(writable(path)?.parent().ok_or(ErrorKind::IsADirectory)?)
}

/// The file that `path` leads to, if it may be replaced or created. Its folder is cleared of abandoned drafts.
fn writable(path: &Path) -> io::Result<PathBuf> {
    if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let target = resolve(path)?;
    if let Ok(facts) = target.metadata() {
        if !facts.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        File::options().write(true).open(&target)?;
    }
    target.parent().map(clear_drafts);
    Ok(target)
}

/// Removes the drafts that killed processes left in `folder`. A process looks once, for a folder may be large.
pub(crate) fn clear_drafts(folder: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !lock(&CLEARED).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) {
            let _ = remove_if_abandoned(&entry.path(), |file| Ok(file.try_lock()?));
        }
    }
}

fn remove_if_abandoned(path: &Path, lock: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    if !path.symlink_metadata()?.is_file() {
        return Err(ErrorKind::InvalidInput.into());
    }
    let file = File::options().read(true).write(true).open(path)?;
    lock(&file)?;
    if is_named(&file, path) { fs::remove_file(path) } else { Ok(()) }
}

fn is_named(file: &File, path: &Path) -> bool {
    let own = file.try_clone().and_then(Handle::from_file);
    own.is_ok_and(|own| Handle::from_path(path).is_ok_and(|named| named == own))
}

/// Makes a file's new name survive a power cut, on the systems that can sync a folder.
pub(crate) fn sync_name(file: &Path) {
    let _ = file.parent().map(|folder| File::open(folder)?.sync_all());
}
