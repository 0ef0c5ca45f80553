//! Choosing the horizon at which to negotiate.
//!
//! Most puzzles have a plan as short as the bound, so the main negotiation starts there. When it slows down,
//! a copy of it, the *probe*, is given extra steps at the times of its conflicts until it has none: that turns
//! the progress so far into a plan. If the main negotiation stalls for long its horizon moves up towards the
//! best plan, and down again when it succeeds. If it stalls just under the best plan, it starts afresh.

use gridwright_base::{Budget, Incumbent};

use super::Context;
use super::negotiation::{COPIED_BYTES_PER_NODE, Negotiation};
use crate::params::horizon::*;
use crate::params::negotiation::LEAST_SHARED_TURNS;
use crate::portfolio::progress::{Aim, offer};
use crate::routing::sweep::Router;
use crate::{Plan, Puzzle};

pub(crate) struct HorizonSearch<'a> {
    context: &'a Context,
    main: Option<Attempt<'a>>,
    probe: Option<Attempt<'a>>,
    /// The work that the main negotiation is owed before the next probe.
    credit: u64,
    /// Grows with each restart, and multiplies the wait for the next.
    patience: usize,
    /// Whether the next negotiation may start from the best plan.
    may_inherit: bool,
}

/// A negotiation, and how it has fared at its horizon.
#[derive(Clone)]
struct Attempt<'a> {
    negotiation: Negotiation<'a>,
    /// After the last round, and after the one before.
    conflicts: usize,
    earlier_conflicts: usize,
    /// The fewest conflicts, and the rounds since that last made progress.
    fewest: usize,
    stalled: usize,
    /// How often the horizon has grown.
    rises: usize,
}

/// What follows a round of the main negotiation that has left conflicts.
enum Next {
    GoOn,
    Restart,
    Rise(usize),
    Probe,
}

impl<'a> Attempt<'a> {
    fn new(negotiation: Negotiation<'a>) -> Self {
        Self { negotiation, conflicts: 0, earlier_conflicts: 0, fewest: usize::MAX, stalled: 0, rises: 0 }
    }

    fn horizon(&self) -> usize {
        self.negotiation.horizon()
    }

    /// Negotiates for `turns`, and offers the plan if that ends the conflicts. Says whether the budget sufficed.
    fn advance(
        &mut self,
        turns: usize,
        routers: &mut [Router],
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> bool {
        let Some(conflicts) = self.negotiation.round(turns, routers, budget) else { return false };
        (self.earlier_conflicts, self.conflicts) = (self.conflicts, conflicts);
        self.stalled += 1;
        if conflicts < self.fewest - self.fewest / PROGRESS_PARTS.get() {
            (self.fewest, self.stalled) = (conflicts, 0);
        }
        if conflicts == 0 {
            offer(self.negotiation.plan(), "negotiation", incumbent, budget);
        }
        true
    }

    /// `None` if the memory is too small for that `horizon`.
    fn moved_to(mut self, horizon: usize, budget: &mut Budget) -> Option<Self> {
        match horizon.checked_sub(self.horizon()) {
            Some(0) => return Some(self),
            Some(steps) => {
                self.negotiation.lengthen(steps, budget)?;
                self.rises += 1;
            }
            None => self.negotiation.shorten(horizon),
        }
        Some(Self { fewest: usize::MAX, stalled: 0, ..self })
    }

    /// About how many more steps would end the conflicts, erring low.
    fn shortfall(&self) -> usize {
        (self.conflicts / CONFLICTS_PER_STEP.get()).min(self.horizon() / MAX_RISE_PARTS.get()) + 1
    }

    /// The horizon that a probe tries next. The worse the best plan, the more a quick one is worth.
    fn probing_horizon(&self, longest: usize) -> usize {
        let least = longest.saturating_sub(self.horizon()).min(self.horizon()) / PROBE_PARTS.get();
        self.horizon() + least.max(self.shortfall() + self.rises / RISES_PER_STEP.get())
    }
}

impl<'a> HorizonSearch<'a> {
    /// Each `thread` is more patient than the last.
    pub fn new(context: &'a Context, thread: usize) -> Self {
        let (patience, may_inherit) = (thread + 1, thread == 0);
        Self { context, main: None, probe: None, credit: 0, patience, may_inherit }
    }

    /// Up to `most` of the agents that are most often in conflict.
    pub fn most_entangled(&self, most: usize) -> Vec<usize> {
        self.main.as_ref().map_or(Vec::new(), |main| main.negotiation.conflicts.most_entangled(most))
    }

    /// How many conflicts the last round left at the main horizon.
    pub fn conflicts(&self) -> usize {
        self.main.as_ref().map_or(0, |main| main.conflicts)
    }

    /// Whether the negotiation in hand has ended a good part of its conflicts in its last round, or has had none.
    pub fn is_progressing(&self) -> bool {
        self.probe.as_ref().or(self.main.as_ref()).is_some_and(|attempt| attempt.stalled == 0)
    }

    /// Whether the negotiation has stalled with too few agents in conflict to share out, and takes at most `bytes`.
    pub fn is_worth_repeating(&self, bytes: u64) -> bool {
        self.main.as_ref().is_some_and(|Attempt { negotiation, stalled, rises, .. }| {
            stalled + rises > 0
                && negotiation.conflicts.queued() < 2 * LEAST_SHARED_TURNS.get()
                && negotiation.bytes() <= bytes
        })
    }

    /// Goes on from where it stopped, until `aim` is met or the budget ends. The main negotiation and the probe
    /// may each hold half of the memory.
    pub fn run(
        &mut self,
        aim: Aim,
        routers: &mut [Router],
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) {
        budget.with_memory(0.5, |budget| {
            while !aim.is_met(incumbent) && budget.spend(1) {
                let before = budget.spent();
                if let Some(probe) = self.probe.take() {
                    self.probe = probing_round(probe, routers, incumbent, budget);
                    self.credit += (budget.spent() - before) * MAIN_WORK_PER_PROBING.get();
                } else if let Some(main) = self.main.take() {
                    self.main = self.main_round(main, routers, incumbent, budget);
                    self.credit = self.credit.saturating_sub(budget.spent() - before);
                } else {
                    self.main = self.begin(incumbent, budget).map(Attempt::new);
                    self.may_inherit = false;
                }
            }
        });
    }

    fn begin(&self, incumbent: &Incumbent<Puzzle>, budget: &mut Budget) -> Option<Negotiation<'a>> {
        let horizon = incumbent.bound() as usize;
        // A plan in which most agents are on time is a head start. Any other is only in the way.
        let is_close = |plan: &&Plan| {
            let late = plan.paths.iter().filter(|path| path.get(horizon) != path.last()).count();
            self.may_inherit && late <= plan.paths.len() / LATE_PARTS.get()
        };
        Negotiation::new(self.context, incumbent.plan().filter(is_close), horizon, budget)
    }

    /// Returns the attempt, unless it is given up.
    fn main_round(
        &mut self,
        main: Attempt<'a>,
        routers: &mut [Router],
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<Attempt<'a>> {
        let (bound, longest) = (incumbent.bound() as usize, longest_useful(incumbent));
        let (horizon, turns) =
            (main.horizon().clamp(bound, longest), main.negotiation.agent_count().max(LEAST_TURNS.get()));
        let mut main = main.moved_to(horizon, budget)?;
        if !main.advance(turns, routers, incumbent, budget) || main.conflicts == 0 {
            return Some(main);
        }
        match self.next(&main, longest) {
            Next::GoOn => Some(main),
            Next::Rise(horizon) => main.moved_to(horizon, budget),
            Next::Restart => {
                self.patience += 1;
                None
            }
            Next::Probe => {
                self.credit = main.negotiation.bytes() / COPIED_BYTES_PER_NODE;
                budget.spend(self.credit);
                let probe = Attempt { rises: 0, ..main.clone() };
                let horizon = probe.probing_horizon(longest);
                self.probe = probe.moved_to(horizon, budget);
                Some(main)
            }
        }
    }

    fn next(&self, main: &Attempt, longest: usize) -> Next {
        let (horizon, room) = (main.horizon(), longest - main.horizon());
        let has_stalled_for = |rounds: usize| main.stalled >= rounds * self.patience;
        if room == 0 {
            return if has_stalled_for(ROUNDS_BEFORE_RESTART.get()) { Next::Restart } else { Next::GoOn };
        }
        if has_stalled_for(ROUNDS_BEFORE_RISE.get()) {
            return Next::Rise(
                horizon + (room / RISE_PARTS.get()).min(horizon / MAX_RISE_PARTS.get()).max(1),
            );
        }
        // While the best plan is poor, even fair progress is not worth waiting for: the budget may end first.
        let is_slow = room > horizon / WIDE_GAP_PARTS.get()
            && main.earlier_conflicts > 0
            && main.conflicts as f64 > main.earlier_conflicts as f64 * SLOW_ROUND.get();
        if (is_slow || main.stalled > 0) && self.credit == 0 && main.shortfall() <= room {
            Next::Probe
        } else {
            Next::GoOn
        }
    }
}

/// Returns the probe, unless it has succeeded or is given up.
fn probing_round<'a>(
    mut probe: Attempt<'a>,
    routers: &mut [Router],
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> Option<Attempt<'a>> {
    let turns = (PROBE_TURNS_PER_CONFLICT.get() * probe.conflicts).min(probe.negotiation.agent_count() / 2);
    if !probe.advance(turns + LEAST_TURNS.get() / 2, routers, incumbent, budget) || probe.stalled == 0 {
        return Some(probe).filter(|probe| probe.conflicts > 0);
    }
    let higher = probe.probing_horizon(longest_useful(incumbent));
    if higher > longest_useful(incumbent) || probe.rises >= MAX_PROBE_RISES.get() {
        return None;
    }
    probe.moved_to(higher, budget)
}

fn longest_useful(incumbent: &Incumbent<Puzzle>) -> usize {
    incumbent.value().map_or(usize::MAX, |best| (best as usize).saturating_sub(1))
}
