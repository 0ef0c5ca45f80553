//! The protocol of Kattis and DOMjudge: `input answer feedback_dir`, with the output on standard input.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use gridwright_base::text::Reader;

use super::{Ending, Test, Verdict, check_files};

/// The exit status for a right output, and for a valid input.
pub const ACCEPTED: u8 = 42;
pub const REJECTED: u8 = 43;
/// Any other status than those two tells the judge that the checker failed.
const FAILED: u8 = 2;

/// Arguments after the third, which a problem's `validator_flags` add, are ignored.
pub fn run(arguments: &[OsString], output: Reader, check: impl FnOnce(Test) -> Verdict) -> Ending {
    let [input, answer, feedback, ..] = arguments else {
        return Ending { status: FAILED, message: "the arguments must be INPUT ANSWER FEEDBACK_DIR".into() };
    };
    let verdict = check_files(Path::new(input), output, Path::new(answer), check);
    let status = match verdict {
        Verdict::Accepted(_) | Verdict::Scored { .. } => ACCEPTED,
        Verdict::Wrong(_) => REJECTED,
        Verdict::Failure(_) => FAILED,
    };
    match give_feedback(Path::new(feedback), &verdict) {
        Ok(()) => Ending { status, message: verdict.remark() },
        Err(cause) => {
            Ending { status: FAILED, message: format!("cannot write in {}: {cause}", feedback.display()) }
        }
    }
}

fn give_feedback(folder: &Path, verdict: &Verdict) -> io::Result<()> {
    fs::write(folder.join("judgemessage.txt"), verdict.remark() + "\n")?;
    match *verdict {
        Verdict::Scored { points, .. } => fs::write(folder.join("score.txt"), format!("{points:?}\n")),
        _ => Ok(()),
    }
}
