//! Programs that read and write named files. Each run has a folder of its own, so that the user's files of
//! those names are safe.

use std::ffi::{OsStr, OsString};
use std::path::{self, Component, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use tempfile::TempDir;

/// The files that a program opens in place of standard input and output.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

impl NamedFiles {
    /// Whether `name` lies inside whichever folder the program runs in.
    pub fn can_be(name: &Path) -> bool {
        name.file_name().is_some()
            && name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    }
}

pub(super) struct Folder<'a> {
    place: TempDir,
    files: &'a NamedFiles,
}

impl<'a> Folder<'a> {
    /// A new folder that holds `input`, unless no file is named.
    pub(super) fn prepare(files: &'a NamedFiles, input: &[u8]) -> io::Result<Option<Self>> {
        if files.input.is_none() && files.output.is_none() {
            return Ok(None);
        }
        let place = tempfile::Builder::new().prefix("gridwright-").tempdir()?;
        for subfolder in files.input.iter().chain(&files.output).filter_map(|name| name.parent()) {
            fs::create_dir_all(place.path().join(subfolder))?;
        }
        if let Some(name) = &files.input {
            fs::write(place.path().join(name), input)?;
        }
        Ok(Some(Self { place, files }))
    }

    /// The command, to be run here. Each of its words that names a file of the user's still does so.
    pub(super) fn command(&self, program: &OsStr, arguments: &[OsString]) -> Command {
        let is_ours =
            |word: &Path| self.files.input.iter().chain(&self.files.output).any(|name| name == word);
        let anchored = |word: &OsStr, names_a_file: bool| match path::absolute(word) {
            Ok(path) if names_a_file => path.into_os_string(),
            _ => word.to_owned(),
        };
        let mut command = Command::new(anchored(program, Path::new(program).components().count() > 1));
        for word in arguments.iter().map(Path::new) {
            command.arg(anchored(word.as_os_str(), word.exists() && !is_ours(word)));
        }
        command.current_dir(self.place.path());
        command
    }

    pub(super) fn output_length(&self) -> u64 {
        let facts = self.files.output.as_ref().and_then(|name| self.place.path().join(name).metadata().ok());
        facts.map_or(0, |facts| facts.len())
    }

    pub(super) fn read(&self, name: &Path) -> io::Result<Vec<u8>> {
        fs::read(self.place.path().join(name))
    }
}
