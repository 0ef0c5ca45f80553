//! What a caller may choose.

use super::evaluation::Evaluation;
use crate::Move;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Algorithm {
    #[default]
    Auto,
    Greedy,
    Exact,
    Lookahead,
    Beam,
    Backward,
    Regions,
    Anneal,
}

impl Algorithm {
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Greedy,
        Self::Exact,
        Self::Lookahead,
        Self::Beam,
        Self::Backward,
        Self::Regions,
        Self::Anneal,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Greedy => "greedy",
            Self::Exact => "exact",
            Self::Lookahead => "lookahead",
            Self::Anneal => "anneal",
            Self::Regions => "regions",
            Self::Beam => "beam",
            Self::Backward => "backward",
        }
    }

    /// One line, for a list of choices.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Auto => "chooses and combines the others from the board, the queue and the items",
            Self::Greedy => "plays the move that looks best now; instant and weak",
            Self::Exact => "searches every plan; proves tiny boards and short games",
            Self::Lookahead => "searches up to 15 tiles ahead before each move; for boards up to 5×5",
            Self::Anneal => "changes one move of a whole plan at a time, and repairs the rest",
            Self::Regions => "builds high tiles from designs, many at once; for large boards and lines",
            Self::Beam => {
                "keeps many good positions at each move, by a learned evaluation; for medium boards"
            }
            Self::Backward => "plans the last board by counting, then takes the moves back; for long games",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub algorithm: Algorithm,
    /// How `greedy` and `beam` judge a position.
    pub evaluation: Evaluation,
    /// A plan to improve. The result is no worse than its longest legal prefix.
    pub start: Vec<Move>,
}
