//! Tools for contestants and judges: validating test files, checking answers under a judge's protocol, and
//! finding why someone's program is wrong. Internal to `gridwright`: nothing here is a stable interface.

pub mod checker;
pub mod ghosts;
mod layout;
mod program;
mod shrink;
pub mod town;

pub use program::{Halt, Misconduct, NamedFiles, Program, Run, Usage};
pub use shrink::Shrunk;

/// One line of someone's text, made harmless to a terminal or a judge's log.
fn printable(text: &str) -> String {
    text.chars().map(|mark| if mark.is_control() { char::REPLACEMENT_CHARACTER } else { mark }).collect()
}

gridwright_base::named!(checker::Judge: "judge");
