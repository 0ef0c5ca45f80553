//! Errors, inputs and cells on their way between the languages.

use std::path::PathBuf;
use std::str::FromStr;

use gridwright::{Cell, Error, ErrorKind, Fault, Input, Milestone};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

pyo3::import_exception!(gridwright._errors, InputError);
pyo3::import_exception!(gridwright._errors, IllegalPlan);

/// Turns the library's errors into Python's, as in `result.or_raise()?`.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| {
            let message = error.to_string();
            match (error.kind(), error.place().cloned()) {
                (_, Some(place)) => {
                    InputError::new_err((message, place.file, place.line, place.column, place.text))
                }
                (ErrorKind::Input, None) => InputError::new_err(message),
                // With the number, Python picks the subclass, such as FileNotFoundError.
                (ErrorKind::Io, None) => match error.io_error().and_then(std::io::Error::raw_os_error) {
                    Some(number) => PyOSError::new_err((number, message)),
                    None => PyOSError::new_err(message),
                },
                _ => PyValueError::new_err(message),
            }
        })
    }
}

impl<T> OrRaise<T> for Result<T, Fault> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|fault| IllegalPlan::new_err((fault.to_string(), fault.step())))
    }
}

/// A file's contents, or its path.
#[derive(FromPyObject)]
pub enum Source {
    Bytes(PyBackedBytes),
    Path(PathBuf),
}

impl Source {
    pub fn open(&self) -> Result<Input<'_>, Error> {
        match self {
            Self::Bytes(bytes) => Ok(Input::reader("<text>", &bytes[..])),
            Self::Path(path) => Input::file(path),
        }
    }
}

/// An algorithm, or whatever else is given by name.
pub fn named<T: FromStr<Err: Into<Error>>>(name: &str) -> PyResult<T> {
    name.parse::<T>().map_err(Into::into).or_raise()
}

pub fn cell([row, column]: [i64; 2]) -> PyResult<Cell> {
    match (row.try_into(), column.try_into()) {
        (Ok(row), Ok(column)) => Ok(Cell::new(row, column)),
        _ => Err(PyValueError::new_err(format!("({row}, {column}) is off any grid"))),
    }
}

pub fn pair(cell: Cell) -> (u16, u16) {
    (cell.row, cell.column)
}

pub type History = Vec<(f64, Option<i64>, i64)>;

pub fn history(milestones: Vec<Milestone>) -> History {
    milestones.iter().map(|milestone| (milestone.seconds, milestone.best, milestone.bound)).collect()
}

/// What `write` writes.
pub fn text(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> PyResult<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}
