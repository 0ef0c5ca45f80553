//! Proofs, for programs to read.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Cell, ProofKind};

/// Why a bound holds, or why there is no plan. It displays as [`reason`](crate::Solution::reason).
///
/// ```
/// use gridwright::ghosts::{Algorithm, Puzzle};
/// use gridwright::{Input, Limits, ProofKind};
///
/// let puzzle = Puzzle::read(Input::text("6 1 2\naAb#.B\n"))?;
/// let solution = puzzle.solve(Algorithm::default(), &Limits::new());
/// assert_eq!((solution.proof().kind(), solution.proof().agents()), (ProofKind::WalledOff, &[1][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof<'a>(pub(crate) &'a gridwright_base::Proof);

impl<'a> Proof<'a> {
    /// The argument, which says what the agents and the cells are.
    pub fn kind(self) -> ProofKind {
        self.0.kind
    }

    /// The agents that it rests on, counted from 0.
    pub fn agents(self) -> &'a [usize] {
        &self.0.agents
    }

    /// The cells that it rests on.
    pub fn cells(self) -> &'a [Cell] {
        &self.0.cells
    }
}

impl fmt::Display for Proof<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

pub(crate) fn to_json<S: Serializer>(proof: &Proof, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Json<'a> {
        kind: &'a str,
        agents: &'a [usize],
        cells: Vec<[u16; 2]>,
    }
    let cells = proof.cells().iter().map(|cell| [cell.row, cell.column]).collect();
    Json { kind: proof.kind().name(), agents: proof.agents(), cells }.serialize(serializer)
}
