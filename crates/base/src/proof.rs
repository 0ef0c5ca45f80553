//! Why a bound holds, or why there is no plan.

use std::fmt;

use crate::Cell;

/// The argument of a proof. Each says what the proof's agents and cells are; otherwise it has none.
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
#[non_exhaustive]
pub enum ProofKind {
    /// Nothing has been proved but what holds of any puzzle.
    #[default]
    Trivial,
    /// The agent is that far from its goal.
    Distance,
    /// The agents need that long, or have no plan, even without the others.
    Subset,
    /// The agents must each pass one of the cells, which hold one at a time.
    Cut,
    /// Agents must go through the corridor between the two cells, and cannot pass inside it.
    Corridor,
    /// Walls part the agent from its goal. The cells are its start and its goal.
    WalledOff,
    /// Too few cells are free for the first agent to get from the first cell to the second. A second agent
    /// is one that it would have to pass.
    Confined,
    /// The three agents would have to change their order round the ring through the cell.
    RingOrder,
    /// A search of the whole puzzle found nothing better.
    Exhaustion,
    /// A count of tiles, items and room.
    Counting,
    /// The best plan when some rules are replaced by prices.
    Lagrangian,
    /// The sum of the agents' distances.
    Distances,
    /// A search found groups of agents that cannot all be on time, and each adds to the distances.
    Cores,
}

impl ProofKind {
    /// A proof of this kind, shown to people as `text`.
    #[doc(hidden)]
    pub fn because(self, text: impl Into<String>) -> Proof {
        Proof { kind: self, text: text.into(), agents: Vec::new(), cells: Vec::new() }
    }
}

/// An argument, and the agents and cells that it rests on, as its [`ProofKind`] describes them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Proof {
    pub kind: ProofKind,
    pub agents: Vec<usize>,
    pub cells: Vec<Cell>,
    pub text: String,
}

impl Proof {
    pub fn agents(self, agents: impl IntoIterator<Item = usize>) -> Self {
        Self { agents: agents.into_iter().collect(), ..self }
    }

    pub fn cells(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { cells: cells.into_iter().collect(), ..self }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}
