//! Checking a contestant's output for a judging system.
//!
//! Whatever is wrong with the output, even that it is missing, is a wrong answer. Only a fault in the jury's
//! own files or in the call is a [`Verdict::Failure`].

mod judges;
pub mod kattis;
mod lemon;
pub mod testlib;

use std::fs::File;
use std::path::Path;

use gridwright_base::text::Reader;

pub use judges::Judge;

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Accepted(String),
    /// A legal answer to a problem that gives points.
    Scored {
        points: f64,
        is_full: bool,
        remark: String,
    },
    Wrong(String),
    Failure(String),
}

impl Verdict {
    /// One line, safe to show.
    fn remark(&self) -> String {
        let (Self::Accepted(remark)
        | Self::Scored { remark, .. }
        | Self::Wrong(remark)
        | Self::Failure(remark)) = self;
        crate::printable(remark)
    }
}

/// The three files of a test.
pub struct Test<'a> {
    pub input: Reader<'a>,
    /// The contestant's.
    pub output: Reader<'a>,
    /// The jury's.
    pub answer: Reader<'a>,
}

/// What the checker's process must do last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub status: u8,
    /// A line for standard error.
    pub message: String,
}

fn check_files(input: &Path, output: Reader, answer: &Path, check: impl FnOnce(Test) -> Verdict) -> Verdict {
    let open = |path: &Path| {
        File::open(path).map(Reader::new).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
    };
    match (open(input), open(answer)) {
        (Ok(input), Ok(answer)) => check(Test { input, output, answer }),
        (Err(cause), _) | (_, Err(cause)) => Verdict::Failure(cause),
    }
}

/// The same for an output that is a file.
fn check_paths([input, output, answer]: [&Path; 3], check: impl FnOnce(Test) -> Verdict) -> Verdict {
    match File::open(output) {
        Ok(output) => check_files(input, Reader::new(output), answer, check),
        Err(cause) => check_files(input, Reader::new(&[][..]), answer, |_| {
            Verdict::Wrong(format!("cannot read the output: {cause}"))
        }),
    }
}
