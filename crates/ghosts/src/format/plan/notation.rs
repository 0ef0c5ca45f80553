//! The formats, and the marks that their readers and writers share.

use gridwright_base::Cell;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Format {
    /// For people: a line an agent and a letter a step
    Moves,
    /// LaCAM's log, which mapf-visualizer plays: a line a step, cells as (x,y)
    Lacam,
    /// EECBS's paths: a line an agent, cells as (row,column)
    Eecbs,
    /// LibMultiRobotPlanning's schedule: each agent's x, y and t
    Yaml,
    /// The MAPF tracker's CSV: a row a case, with a line of moves for each agent
    Tracker,
}

/// The letters of [`Format::Moves`], each with the rows and columns that it moves by.
pub(super) const STEPS: [(char, [i16; 2]); 5] =
    [('.', [0, 0]), ('U', [-1, 0]), ('D', [1, 0]), ('L', [0, -1]), ('R', [0, 1])];

/// The one of `letters` that leads from a cell to the next.
pub fn letter(letters: &[(char, [i16; 2])], from: Cell, to: Cell) -> char {
    letters.iter().find(|&&(_, step)| from.shifted(step) == to).map_or('?', |&(letter, _)| letter)
}

/// The rows and columns that one of `letters` moves by, in either letter case.
pub fn step_of(letters: &[(char, [i16; 2])], letter: char) -> Option<[i16; 2]> {
    letters.iter().find(|(known, _)| known.eq_ignore_ascii_case(&letter)).map(|&(_, step)| step)
}
