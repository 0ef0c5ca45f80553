//! The algorithms, and the one way to run them.

mod anneal;
mod backward;
mod construct;
mod evaluation;
mod exact;
mod forward;
mod greedy;
mod kit;
mod line;
mod lookahead;
mod param;
pub mod params;
mod portfolio;

use gridwright_base::{Budget, Incumbent, Limits, Outcome, ProofKind};

pub use evaluation::Evaluation;

use crate::bound::upper_bound;
use crate::{Game, Move};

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

/// Searches for the best plan. There always is one, if only the empty plan.
pub fn solve(game: &Game, options: &Options, limits: &Limits) -> Outcome<Vec<Move>> {
    let budget = &mut Budget::new(limits);
    let bound = upper_bound(game);
    let mut incumbent =
        Incumbent::new(game, bound.score, ProofKind::Counting.because(bound.reason)).observed(budget);
    incumbent.offer(Vec::new(), "none");
    offer_start(&mut incumbent, &options.start);
    if !incumbent.is_settled() {
        let incumbent = &mut incumbent;
        match options.algorithm {
            Algorithm::Auto => portfolio::solve(incumbent, budget, options.evaluation),
            Algorithm::Greedy => greedy::solve(incumbent, budget, options.evaluation),
            Algorithm::Exact => exact::solve(incumbent, budget),
            Algorithm::Lookahead => lookahead::solve(incumbent, budget),
            Algorithm::Anneal => anneal::solve(incumbent, budget),
            Algorithm::Regions => construct::solve(incumbent, budget),
            Algorithm::Backward => backward::solve(incumbent, budget),
            Algorithm::Beam => forward::solve(incumbent, budget, options.evaluation),
        }
    }
    incumbent.finish(budget)
}

/// Offers the legal prefix of `start` that scores most; the longest, if several do.
fn offer_start(incumbent: &mut Incumbent<Game>, start: &[Move]) {
    let mut position = incumbent.puzzle().start();
    let scores = start.iter().map_while(|&played| position.play(played).ok().map(|_| position.score()));
    if let Some((_, length)) = scores.zip(1..).max() {
        incumbent.offer(start[..length].to_vec(), "start");
    }
}
