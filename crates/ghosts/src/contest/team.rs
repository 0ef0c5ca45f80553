//! What the searches for a team of up to three ghosts share: its paths, its proofs and the effort of a turn.

use gridwright_base::{Cell, ProofKind};

use crate::Plan;
use crate::portfolio::run::Run;

pub(super) const MAX_GHOSTS: usize = 3;

/// A path for each ghost. One that is empty is not planned yet, and one that is short rests at its end.
pub(super) type Paths = [Vec<Cell>; MAX_GHOSTS];

/// What one turn of an exact search may use.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    last_node: u64,
}

impl Effort {
    pub(super) const ALL: Self = Self { last_node: u64::MAX };

    pub(super) fn of(run: &Run, nodes: u64) -> Self {
        Self { last_node: run.budget.spent().saturating_add(nodes) }
    }

    /// Records work, and says whether a search that holds `bytes` may go on. The board has the other memory.
    #[inline(always)]
    pub(super) fn spend(self, run: &mut Run, nodes: u64, bytes: u64) -> bool {
        run.budget.spend(nodes) && run.budget.spent() <= self.last_node && bytes <= run.budget.memory() / 2
    }
}

impl Run<'_> {
    /// The proved bound, which every search tries to meet.
    pub(super) fn horizon(&self) -> usize {
        self.incumbent.bound() as usize
    }

    pub(super) fn prove(&mut self, team: &[usize], steps: usize) {
        self.incumbent.tighten(steps as i64, || match *team {
            [ghost] => ProofKind::Distance
                .because(format!("agent {ghost} alone needs {steps} steps"))
                .agents([ghost]),
            [one, other] => {
                let (one, other) = (one.min(other), one.max(other));
                ProofKind::Subset
                    .because(format!("agents {one} and {other} alone need {steps} steps"))
                    .agents([one, other])
            }
            _ => ProofKind::Subset
                .because(format!("the three agents together need {steps} steps"))
                .agents(0..3),
        });
    }

    pub(super) fn refute(&mut self, team: &[usize]) {
        self.incumbent.refute(match *team {
            [ghost] => {
                let agent = &self.puzzle().agents()[ghost];
                let proof = ProofKind::WalledOff.because(format!("agent {ghost} has no way to its goal"));
                proof.agents([ghost]).cells([agent.start, agent.goal])
            }
            [one, other] => {
                let (one, other) = (one.min(other), one.max(other));
                ProofKind::Subset
                    .because(format!("agents {one} and {other} cannot both reach their goals"))
                    .agents([one, other])
            }
            _ => ProofKind::Subset.because("the three agents cannot all reach their goals").agents(0..3),
        });
    }

    pub(super) fn offer(&mut self, mut paths: Paths, method: &'static str) {
        let makespan = paths.iter().map(Vec::len).fold(1, usize::max) - 1;
        pad(&mut paths, makespan);
        let paths = paths.into_iter().take(self.puzzle().agents().len()).collect();
        self.incumbent.offer(Plan { paths }, method);
    }
}

/// Lets every planned ghost rest on its goal until `horizon`.
pub(super) fn pad(paths: &mut Paths, horizon: usize) {
    for path in paths {
        if let Some(&goal) = path.last() {
            path.resize(horizon + 1, goal);
        }
    }
}
