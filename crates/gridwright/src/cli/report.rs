//! Remarks and errors, on standard error. If that cannot be written, there is nobody left to tell.

use std::fmt::Display;
use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::progress;
use crate::{Error, Place, Solution, Stop};

/// How many characters of a long line are shown on each side of the fault.
const CONTEXT: usize = 48;

pub(super) fn remark(text: impl Display) {
    let line: String = format!("{text}\n")
        .chars()
        .map(|letter| if letter == '\n' { letter } else { printable(letter) })
        .collect();
    let _ = progress::aside(|| std::io::stderr().write_all(line.as_bytes()));
}

/// Shows the cause, the file, line and column, the line itself, and the cure.
pub(super) fn error(error: &Error) {
    remark(render(error));
}

/// Says that the keeper preferred what `path` held.
pub(super) fn file_stays(path: Option<&std::path::Path>) {
    path.inspect(|path| remark(format!("note: this run has not bettered {}, so that stays", path.display())));
}

/// How a search ended, as in "optimal by beam in 0.21 s".
pub(super) fn ending<Plan>(solution: &Solution<Plan>) -> String {
    let method = solution.plan().map(|_| format!(" by {}", solution.algorithm())).unwrap_or_default();
    let stop = match solution.stop() {
        Some(Stop::Time) => ", at the time limit",
        Some(Stop::Nodes) => ", at the node limit",
        Some(Stop::Memory) => ", at the memory limit",
        Some(Stop::Gap) => ", within the gap",
        Some(Stop::Cancelled) | None => "",
    };
    format!("{}{method} in {:.3} s{stop}", solution.status().name(), solution.elapsed().as_secs_f64())
}

fn render(error: &Error) -> String {
    let mut text = format!("error: {}", error.cause());
    if let Some(place) = error.place() {
        text += &excerpt(place);
    }
    if let Some(cure) = error.cure() {
        text += &format!("\nhelp: {cure}");
    }
    text
}

fn excerpt(Place { file, line, column, text }: &Place) -> String {
    let at = column.saturating_sub(1);
    let skipped = at.saturating_sub(CONTEXT);
    let mut letters = text.chars().skip(skipped).map(printable);
    let mut before = String::from(if skipped > 0 { "…" } else { "" });
    before.extend(letters.by_ref().chain(std::iter::repeat(' ')).take(at - skipped));
    let mut after: String = letters.by_ref().take(CONTEXT).collect();
    after.extend(letters.next().map(|_| '…'));
    let (margin, indent) = (" ".repeat(line.to_string().len()), " ".repeat(before.width()));
    let shown = format!("{line} | {before}{after}");
    format!("\n{margin}--> {file}:{line}:{column}\n{}\n{margin} | {indent}^", shown.trim_end())
}

/// Keeps a file's control characters from acting on the terminal.
fn printable(letter: char) -> char {
    match letter {
        '\t' => ' ',
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, column: usize) -> String {
        excerpt(&Place { file: "f".into(), line: 12, column, text: text.into() })
    }

    #[test]
    fn the_caret_stands_under_the_fault_whatever_comes_before_it() {
        let expected = "\n  --> f:12:4\n12 | \u{3000} \u{fffd}x\n   |     ^";
        assert_eq!(shown("\u{3000}\t\x1bx", 4), expected);
    }

    #[test]
    fn a_long_line_is_cut_round_the_fault() {
        let text = format!("{0}x{0}", "1".repeat(5000));
        let (ones, indent) = ("1".repeat(CONTEXT), " ".repeat(CONTEXT + 1));
        assert!(shown(&text, 5001).contains(&format!("12 | …{ones}x{}…\n   | {indent}^", &ones[1..])));
    }
}
