//! The protocol of checkers built on testlib: `input output answer [report [-appes]]`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::{Ending, Test, Verdict, check_paths};

/// The most points that testlib lets a checker give.
pub const MAX_POINTS: u32 = 1_000_000;

pub fn run(arguments: &[OsString], check: impl FnOnce(Test) -> Verdict) -> Ending {
    let files = files(arguments);
    let is_xml = matches!(files[..], [_, _, _, _, flag] if flag.as_os_str().eq_ignore_ascii_case("-appes"));
    let (&[input, output, answer, ..], true) = (&files[..], files.len() < 5 || is_xml) else {
        return ending(&Verdict::Failure(
            "the arguments must be INPUT OUTPUT ANSWER [REPORT [-appes]]".into(),
        ));
    };
    let verdict = check_paths([input, output, answer], check);
    if let Some(path) = files.get(3)
        && let Err(cause) = fs::write(path, if is_xml { xml(&verdict) } else { comment(&verdict) })
    {
        return ending(&Verdict::Failure(format!("cannot write {}: {cause}", path.display())));
    }
    ending(&verdict)
}

/// The arguments, without the options by which some judges say where a test belongs.
fn files(arguments: &[OsString]) -> Vec<&Path> {
    let (mut files, mut arguments) = (Vec::new(), arguments.iter());
    while let Some(argument) = arguments.next() {
        if argument == "--testset" || argument == "--group" {
            arguments.next();
        } else {
            files.push(Path::new(argument));
        }
    }
    files
}

/// The exit status, the word that opens the message, and the outcome's name in XML.
fn names(verdict: &Verdict) -> (u8, &'static str, &'static str) {
    match verdict {
        Verdict::Accepted(_) | Verdict::Scored { is_full: true, .. } => (0, "ok", "accepted"),
        Verdict::Wrong(_) => (1, "wrong answer", "wrong-answer"),
        Verdict::Failure(_) => (3, "FAIL", "fail"),
        Verdict::Scored { .. } => (7, "points", "points"),
    }
}

/// With a decimal point, as judges expect. Points are too few to get an exponent.
fn partial_points(verdict: &Verdict) -> Option<String> {
    match *verdict {
        Verdict::Scored { points, is_full: false, .. } => Some(format!("{points:?}")),
        _ => None,
    }
}

fn comment(verdict: &Verdict) -> String {
    partial_points(verdict).map(|points| points + " ").unwrap_or_default() + &verdict.remark()
}

fn ending(verdict: &Verdict) -> Ending {
    let (status, word, _) = names(verdict);
    Ending { status, message: format!("{word} {}", comment(verdict)) }
}

/// All ASCII, so that the encoding which testlib declares is true of it.
fn xml(verdict: &Verdict) -> String {
    let escape = |mark: char| match mark {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '"' => "&quot;".to_owned(),
        '\u{80}'..='\u{fffd}' => format!("&#{};", u32::from(mark)),
        _ if mark.is_ascii() => mark.to_string(),
        _ => "?".to_owned(),
    };
    let points = partial_points(verdict).map(|points| format!(" points = \"{points}\"")).unwrap_or_default();
    let (outcome, text) = (names(verdict).2, comment(verdict).chars().map(escape).collect::<String>());
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\"{points}>{text}</result>\n"
    )
}
