//! The refusal of a file in no known format.

use gridwright_base::text::{InputError, Line};

pub(super) const KNOWN_FORMATS: &str = "the formats read are the contest's, which opens with `width height ghosts`; the \
    course project's, with `rows columns` and rows of `.` and `@`; YAML, with `map` and `agents`; and MovingAI's, \
    as `--map MAP --scen SCENARIO`";

pub(super) fn unknown(line: Line) -> InputError {
    line.error(1, "this file is in no format that is known").with_cure(KNOWN_FORMATS)
}
