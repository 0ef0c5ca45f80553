//! The state that the solvers of one puzzle share.

use gridwright_base::{Budget, Cell, Incumbent, Limits, ProofKind};

use super::trace::Layer;
use crate::Puzzle;

pub(crate) struct Run<'a> {
    pub incumbent: Incumbent<'a, Puzzle>,
    pub budget: Budget<'a>,
    pub trace: Option<Vec<Layer>>,
}

impl<'a> Run<'a> {
    pub fn new(puzzle: &'a Puzzle, limits: &'a Limits) -> Self {
        let budget = Budget::new(limits);
        let trivial = ProofKind::Trivial.because("no plan has fewer than 0 steps");
        let incumbent = Incumbent::new(puzzle, 0, trivial).observed(&budget);
        Self { incumbent, budget, trace: None }
    }

    pub fn puzzle(&self) -> &'a Puzzle {
        self.incumbent.puzzle()
    }

    /// Whether there is more to find out, and leave to do so.
    pub fn is_open(&self) -> bool {
        !self.incumbent.is_settled() && self.budget.stop().is_none()
    }

    #[inline]
    pub fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    /// Adds a layer to the trace.
    #[cold]
    pub fn record(
        &mut self,
        from_goals: bool,
        depth: usize,
        agents: &[usize],
        positions: impl Iterator<Item = impl AsRef<[Cell]>>,
    ) {
        if let Some(trace) = &mut self.trace {
            trace.push(Layer::new(self.incumbent.puzzle(), from_goals, depth, agents, positions));
        }
    }
}
