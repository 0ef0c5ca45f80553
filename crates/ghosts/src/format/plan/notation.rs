//! The formats, and the marks that their readers and writers share.

use gridwright_base::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Moves,
    Lacam,
    Eecbs,
    Yaml,
    Tracker,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Moves, Self::Lacam, Self::Eecbs, Self::Yaml, Self::Tracker];

    pub fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Lacam => "lacam",
            Self::Eecbs => "eecbs",
            Self::Yaml => "yaml",
            Self::Tracker => "tracker",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Moves => "for people: a line an agent and a letter a step",
            Self::Lacam => "LaCAM's log, which mapf-visualizer plays: a line a step, cells as (x,y)",
            Self::Eecbs => "EECBS's paths: a line an agent, cells as (row,column)",
            Self::Yaml => "libMultiRobotPlanning's schedule: each agent's x, y and t",
            Self::Tracker => "the MAPF tracker's CSV: a row a case, with a line of moves for each agent",
        }
    }
}

/// The letters of [`Format::Moves`], each with the rows and columns that it moves by.
pub(super) const STEPS: [(char, [i16; 2]); 5] =
    [('.', [0, 0]), ('U', [-1, 0]), ('D', [1, 0]), ('L', [0, -1]), ('R', [0, 1])];

/// The one of `letters` that leads from a cell to the next.
pub(super) fn letter(letters: &[(char, [i16; 2])], from: Cell, to: Cell) -> char {
    let shift = [to.row.wrapping_sub(from.row) as i16, to.column.wrapping_sub(from.column) as i16];
    letters.iter().find(|(_, step)| *step == shift).map_or('?', |&(letter, _)| letter)
}
