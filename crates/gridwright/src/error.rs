//! The one error type.

use std::fmt;
use std::path::Path;

use gridwright_base::text::InputError;

/// Why something could not be read, built or written.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    cause: String,
    cure: Option<String>,
    place: Option<Place>,
    io: Option<std::io::Error>,
}

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A text is not in the format that was asked for.
    Input,
    /// A value given by the caller is out of range, or makes no puzzle.
    Argument,
    /// The operating system refused to open or write a file.
    Io,
}

/// Where in a text an [`Error`] lies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name of the [`Input`](crate::Input).
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The whole line, without its ending.
    pub text: String,
}

impl Error {
    /// The broad class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place or the cure.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What would probably put it right.
    pub fn cure(&self) -> Option<&str> {
        self.0.cure.as_deref()
    }

    /// Where the fault lies, if it lies at one place in a text.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// What the operating system said, if the error came from there.
    pub fn io_error(&self) -> Option<&std::io::Error> {
        self.0.io.as_ref()
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl ToString) -> Self {
        Self(Box::new(Details { kind, cause: cause.to_string(), cure: None, place: None, io: None }))
    }

    pub(crate) fn argument(cause: impl ToString) -> Self {
        Self::new(ErrorKind::Argument, cause)
    }

    pub(crate) fn input(file: &str, InputError { line, column, text, cause, cure }: InputError) -> Self {
        let place = Some(Place { file: file.to_owned(), line, column, text });
        Self(Box::new(Details { kind: ErrorKind::Input, cause, cure, place, io: None }))
    }

    /// `verb` is what could not be done to `path`, as in "read".
    pub(crate) fn io(verb: &str, path: impl AsRef<Path>, io: std::io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, format!("cannot {verb} {}: {io}", path.as_ref().display()));
        error.0.io = Some(io);
        error
    }

    pub(crate) fn with_cure(mut self, cure: impl Into<String>) -> Self {
        self.0.cure = Some(cure.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { file, line, column, .. }) = self.place() {
            write!(out, "{file}:{line}:{column}: ")?;
        }
        out.write_str(self.cause())?;
        self.cure().map_or(Ok(()), |cure| write!(out, "; {cure}"))
    }
}

impl std::error::Error for Error {}

impl From<crate::UnknownName> for Error {
    fn from(unknown: crate::UnknownName) -> Self {
        Self::argument(unknown)
    }
}

impl From<crate::town::InvalidPoints> for Error {
    fn from(invalid: crate::town::InvalidPoints) -> Self {
        Self::argument(invalid)
    }
}

/// The first rule that a plan breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) message: String,
    pub(crate) step: Option<usize>,
}

impl Fault {
    /// The step or move at fault, counted from 1, unless the fault is in the plan as a whole.
    pub fn step(&self) -> Option<usize> {
        self.step
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
