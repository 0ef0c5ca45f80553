//! What a caller may choose.

use super::evaluation::Evaluation;
use crate::Move;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Algorithm {
    /// Chooses and combines the others from the board, the queue and the items
    #[default]
    Auto,
    /// Plays the move that looks best now; instant and weak
    Greedy,
    /// Searches every plan; proves tiny boards and short games
    Exact,
    /// Searches up to 15 tiles ahead before each move; for boards up to 5×5
    Lookahead,
    /// Keeps many good positions at each move, by a learned evaluation; for medium boards
    Beam,
    /// Plans the last board by counting, then takes the moves back; for long games
    Backward,
    /// Builds high tiles from designs, many at once; for large boards
    Regions,
    /// Changes one move of a whole plan at a time, and repairs the rest
    Anneal,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub algorithm: Algorithm,
    /// How `greedy` and `beam` judge a position.
    pub evaluation: Evaluation,
    /// A plan to improve. The result is no worse than its longest legal prefix.
    pub start: Vec<Move>,
}
