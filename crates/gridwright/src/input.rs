//! A named source of text.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use gridwright_base::text::{InputError, Kind, MAX_FILE_BYTES, Reader};

use crate::{Error, ErrorKind};

/// A text to read a puzzle or plan from, with the name that errors give it.
///
/// It may be UTF-8, or UTF-16 with a byte-order mark, with any kind of line ending, up to 256 MiB.
pub struct Input<'a> {
    pub(crate) name: String,
    pub(crate) reader: Reader<'a>,
}

impl<'a> Input<'a> {
    /// The most bytes that are read.
    pub const MAX_BYTES: u64 = MAX_FILE_BYTES;

    /// Opens a file. One above the size limit is refused unread.
    pub fn file(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self::reader(path.display().to_string(), open(path)?))
    }

    /// Text in memory, named `<text>`.
    pub fn text(text: &'a str) -> Self {
        Self::reader("<text>", text.as_bytes())
    }

    /// Any stream of bytes. It needs no buffer of its own.
    pub fn reader(name: impl Into<String>, source: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), reader: Reader::new(source) }
    }

    /// What kind of file it is, by its first lines, which are left to be read.
    #[doc(hidden)]
    pub fn kind(&mut self) -> Result<Kind, Error> {
        self.reader.kind().map_err(|error| Error::input(&self.name, error))
    }

    /// If it is a MovingAI scenario, the name that it gives its map, without any folder. It is left to be read.
    pub fn map_name(&mut self) -> Option<String> {
        gridwright_ghosts::format::movingai::map_name(&mut self.reader)
    }

    /// The lines that are not blank.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn lines(self) -> Result<Vec<String>, Error> {
        self.parse(|mut reader| {
            let mut lines = Vec::new();
            while let Some(line) = reader.filled_line()? {
                lines.push(line.text.to_owned());
            }
            Ok(lines)
        })
    }

    /// Runs one of the formats' readers, and names this input in its error.
    pub(crate) fn parse<T>(self, read: impl FnOnce(Reader<'a>) -> Result<T, InputError>) -> Result<T, Error> {
        read(self.reader).map_err(|error| Error::input(&self.name, error))
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Input").field("name", &self.name).finish_non_exhaustive()
    }
}

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    admit(File::open(path).map_err(|cause| Error::io("read", path, cause))?, path)
}

/// Refuses a folder, or a file above the size limit.
pub(crate) fn admit(file: File, name: &Path) -> Result<File, Error> {
    match file.metadata() {
        Ok(facts) if facts.is_dir() => Err(Error::io("read", name, std::io::ErrorKind::IsADirectory.into())),
        Ok(facts) if facts.len() > MAX_FILE_BYTES => {
            let (name, bytes, limit) = (name.display(), facts.len(), MAX_FILE_BYTES >> 20);
            Err(Error::new(
                ErrorKind::Input,
                format!("{name} has {bytes} bytes, above the limit of {limit} MiB"),
            ))
        }
        _ => Ok(file),
    }
}
