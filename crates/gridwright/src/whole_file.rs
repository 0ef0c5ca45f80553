//! Files that are written whole or not at all: as a draft beside the file, which then takes its place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".gridwright-";
/// Linux gives up on a longer chain of links.
const MAX_LINKS: usize = 40;

/// Replaces the file at `path` by what `fill` writes.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let (mut draft, target) = draft(path)?;
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    fs::rename(draft.path(), &target)?;
    sync_name(&target);
    Ok(())
}

/// Makes a file's new name survive a power cut, on the systems that can sync a folder.
pub(crate) fn sync_name(file: &Path) {
    let _ = file.parent().map(|folder| File::open(folder)?.sync_all());
}

/// Removes the drafts in `folder` that have not been written to for `age`, as far as it can.
pub(crate) fn clear_drafts(folder: &Path, age: Duration) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_old = |time: std::time::SystemTime| time.elapsed().unwrap_or_default() >= age;
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && entry.metadata().and_then(|facts| facts.modified()).is_ok_and(is_old)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A file beside `path` that has no name, so that nothing is left of it however the process ends.
/// It fails wherever [`write`] plainly would.
#[cfg(feature = "cli")]
pub(crate) fn spool(path: &Path) -> io::Result<File> {
    Ok(draft(path)?.0.into_file())
}

/// An empty draft, which vanishes when dropped, and the file that it is to replace.
fn draft(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Following a link changes the file that it names, and leaves the link in place.
    let target = behind_links(path)?;
    if target.metadata().is_ok_and(|facts| !facts.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let old = match File::options().write(true).open(&target) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = old {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok((draft, target))
}

/// The file that `path` leads to, which need not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("its links lead in a circle"))
}
