//! Telling when two names mean one file.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Linux gives up on a longer chain of links.
const MAX_LINKS: usize = 40;

/// The one spelling of the file that `path` leads to. The file need not exist yet, but its folder must.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
            return Ok(folder.canonicalize()?.join(name));
        };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("its links lead in a circle"))
}

/// A regular file, or the place of one that does not exist yet.
#[cfg(feature = "cli")]
#[derive(PartialEq, Eq)]
pub(crate) enum Identity {
    Existing(same_file::Handle),
    Absent(PathBuf),
}

#[cfg(feature = "cli")]
impl Identity {
    /// `None` for a pipe, a device or a folder. `-` stands for the `standard` stream, which may be a file too.
    pub(crate) fn of(path: &Path, standard: fn() -> io::Result<same_file::Handle>) -> Option<Self> {
        let handle = match path.metadata() {
            _ if path.as_os_str() == "-" => standard().ok()?,
            // Opening a pipe could block.
            Ok(facts) if !facts.is_file() => return None,
            Ok(_) => same_file::Handle::from_path(path).ok()?,
            Err(_) => return resolve(path).ok().map(Self::Absent),
        };
        handle.as_file().metadata().ok()?.is_file().then_some(Self::Existing(handle))
    }
}
