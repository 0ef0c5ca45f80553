//! The protocol of Lemon: `input output answer full_score score_file message_file`. The score is a whole number,
//! and any exit status but 0 means that the checker failed.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::{Ending, Test, Verdict, check_paths};

const FAILED: u8 = 3;

pub(super) fn fits(arguments: &[OsString]) -> bool {
    full_score(arguments).is_some()
}

fn full_score(arguments: &[OsString]) -> Option<u32> {
    let [_, _, _, full, _, _] = arguments else { return None };
    full.to_str()?.parse().ok()
}

/// `check` gives points out of 1.
pub(super) fn run(arguments: &[OsString], check: impl FnOnce(Test) -> Verdict) -> Ending {
    let (Some(full), [input, output, answer, _, score_file, message_file]) =
        (full_score(arguments), arguments)
    else {
        let message = "the arguments must be INPUT OUTPUT ANSWER FULL_SCORE SCORE_FILE MESSAGE_FILE".into();
        return Ending { status: FAILED, message };
    };
    let verdict = check_paths([input, output, answer].map(Path::new), check);
    let (score, message) = match verdict {
        Verdict::Accepted(_) => (full, verdict.remark()),
        // Rounded down, but not for an error in the last digit.
        Verdict::Scored { points, .. } => ((points * f64::from(full) + 1e-6) as u32, verdict.remark()),
        Verdict::Wrong(_) => (0, verdict.remark()),
        Verdict::Failure(_) => return Ending { status: FAILED, message: verdict.remark() },
    };
    match fs::write(score_file, format!("{score}\n"))
        .and_then(|()| fs::write(message_file, format!("{message}\n")))
    {
        Ok(()) => Ending { status: 0, message },
        Err(cause) => {
            Ending { status: FAILED, message: format!("cannot write the score or the message: {cause}") }
        }
    }
}
