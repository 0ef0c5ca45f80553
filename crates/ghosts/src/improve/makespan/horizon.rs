//! Choosing the horizon at which to negotiate.
//!
//! Most puzzles have a plan as short as the bound, so the main negotiation starts there. When it slows down,
//! a copy of it, the *probe*, is given extra steps at the times of its conflicts until it has none: that turns
//! the progress so far into a plan. If the main negotiation stalls for long its horizon moves up towards the
//! best plan, and down again when it succeeds. If it stalls just under the best plan, it starts afresh.
//!
//! A stall at the bound with few conflicts is often bad luck, such as the wrong order of turns at a door. So while
//! the best plan is good, several *short runs* that give up at such a stall come before each long one.

use gridwright_base::{Budget, Incumbent};

use super::{Context, Negotiation};
use crate::exact;
use crate::params::makespan::*;
use crate::portfolio::progress::{Aim, offer};
use crate::{Plan, Puzzle};

const COPIED_BYTES_PER_NODE: u64 = 256;

pub(crate) struct HorizonControl<'a> {
    context: &'a Context<'a>,
    main: Option<Attempt<'a>>,
    probe: Option<Attempt<'a>>,
    /// The work that the main negotiation is owed before the next probe.
    credit: u64,
    /// Grows with each long run, and multiplies the wait for the next.
    patience: usize,
    /// How many short runs may still come before it.
    short_runs: usize,
    /// Whether the next negotiation may start from the best plan.
    may_inherit: bool,
    has_finished_a_round: bool,
}

/// A negotiation, and how it has fared at its horizon.
struct Attempt<'a> {
    negotiation: Negotiation<'a>,
    conflicts: usize,
    /// The fewest conflicts, and the rounds since that last made progress.
    fewest: usize,
    stalled: usize,
    /// How often the horizon has grown.
    setbacks: usize,
}

impl<'a> Attempt<'a> {
    fn new(negotiation: Negotiation<'a>) -> Self {
        Self { negotiation, conflicts: 0, fewest: usize::MAX, stalled: 0, setbacks: 0 }
    }

    fn horizon(&self) -> usize {
        self.negotiation.horizon()
    }

    /// Negotiates for `turns`, and offers the plan if that ends the conflicts.
    fn advance(
        &mut self,
        context: &Context,
        turns: usize,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<()> {
        self.conflicts = self.negotiation.round(turns, budget)?;
        self.stalled += 1;
        if self.conflicts < self.fewest - self.fewest / PROGRESS_PARTS {
            (self.fewest, self.stalled) = (self.conflicts, 0);
        }
        if self.conflicts == 0 {
            offer(context.instance, &self.negotiation.timeline(), "negotiation", incumbent, budget);
        }
        Some(())
    }

    fn move_to(&mut self, horizon: usize) {
        match horizon.checked_sub(self.horizon()) {
            Some(0) => return,
            Some(steps) => {
                self.negotiation.lengthen(steps);
                self.setbacks += 1;
            }
            None => self.negotiation.shorten(horizon),
        }
        (self.fewest, self.stalled) = (usize::MAX, 0);
    }

    /// About how many more steps would end the conflicts, erring low.
    fn shortfall(&self) -> usize {
        (self.conflicts / CONFLICTS_PER_STEP).min(self.horizon() / MAX_RISE_PARTS) + 1
    }
}

impl<'a> HorizonControl<'a> {
    /// Each `thread` is more patient than the last.
    pub fn new(context: &'a Context<'a>, thread: usize) -> Self {
        Self {
            context,
            main: None,
            probe: None,
            credit: 0,
            patience: thread + 1,
            may_inherit: thread == 0,
            short_runs: SHORT_RUNS,
            has_finished_a_round: false,
        }
    }

    /// The agents most often in conflict of late.
    pub fn culprits(&self) -> Vec<usize> {
        let agents = self.context.instance.agent_count();
        self.main.as_ref().map_or(Vec::new(), |main| exact::culprits(main.negotiation.disputes(), agents))
    }

    /// Until then nothing suggests that the bound is too low.
    pub fn has_finished_a_round(&self) -> bool {
        self.has_finished_a_round
    }

    /// Whether the negotiation in hand has ended a good part of its conflicts in its last round, or has had none.
    pub fn is_progressing(&self) -> bool {
        self.probe.as_ref().or(self.main.as_ref()).is_some_and(|attempt| attempt.stalled == 0)
    }

    /// Whether the last round left more conflicts than there are agents.
    pub fn is_swamped(&self) -> bool {
        self.main.as_ref().is_some_and(|main| main.conflicts > self.context.instance.agent_count())
    }

    /// Goes on from where it stopped, until `aim` is met or the budget ends.
    pub fn run(&mut self, aim: Aim, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        while !aim.is_met(incumbent) && budget.spend(1) {
            let before = budget.spent();
            if let Some(probe) = self.probe.take() {
                self.probe = self.probing_round(probe, incumbent, budget);
                self.credit += (budget.spent() - before) * MAIN_WORK_PER_PROBING;
            } else if let Some(main) = self.main.take() {
                self.main = self.main_round(main, incumbent, budget);
                self.credit = self.credit.saturating_sub(budget.spent() - before);
            } else {
                self.main = self.begin(incumbent, budget).map(Attempt::new);
                self.may_inherit = false;
            }
        }
    }

    fn begin(&self, incumbent: &Incumbent<Puzzle>, budget: &mut Budget) -> Option<Negotiation<'a>> {
        let (instance, horizon) = (self.context.instance, incumbent.bound() as usize);
        // A plan in which most agents are on time is a head start. Any other is only in the way.
        let is_close = |plan: &&Plan| {
            let late = plan.paths.iter().filter(|path| path.get(horizon) != path.last()).count();
            self.may_inherit && late <= instance.agent_count() / LATE_PARTS
        };
        let legal = incumbent.plan().filter(is_close).map(|plan| instance.timeline(plan)).unwrap_or_default();
        Negotiation::new(self.context, &legal, horizon, budget)
    }

    /// Returns the attempt, unless it is given up.
    fn main_round(
        &mut self,
        mut main: Attempt<'a>,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<Attempt<'a>> {
        let (context, bound, longest) = (self.context, incumbent.bound() as usize, longest_useful(incumbent));
        main.move_to(main.horizon().clamp(bound, longest));
        let turns = context.instance.agent_count().max(LEAST_TURNS);
        let before = main.conflicts;
        let is_finished = main.advance(context, turns, incumbent, budget).is_some();
        self.has_finished_a_round |= is_finished;
        if !is_finished || main.conflicts == 0 {
            return Some(main);
        }
        let (horizon, room) = (main.horizon(), longest - main.horizon());
        // While the best plan is poor, even fair progress is not worth waiting for: the budget may end first.
        let is_slow = main.stalled > 0
            || (room > horizon / WIDE_GAP_PARTS
                && before > 0
                && main.conflicts as f64 > before as f64 * SLOW_ROUND);
        let is_near_miss =
            horizon == bound && main.shortfall() == 1 && longest as f64 <= POOR_GAP * bound as f64;
        let higher = horizon + (room / RISE_PARTS).min(horizon / MAX_RISE_PARTS).max(1);
        if main.negotiation.bytes() > budget.memory() / 3 {
            return None;
        } else if self.short_runs > 0 && is_near_miss && main.stalled >= ROUNDS_OF_SHORT_RUN * self.patience {
            self.short_runs -= 1;
            return None;
        } else if room == 0 || !context.has_room(higher, budget.memory()) {
            if main.stalled >= ROUNDS_BEFORE_RESTART * self.patience {
                (self.patience, self.short_runs) = (self.patience + 1, SHORT_RUNS);
                return None;
            }
        } else if main.stalled >= ROUNDS_BEFORE_RISE * self.patience {
            main.move_to(higher);
        } else if is_slow && self.credit == 0 && main.shortfall() <= room {
            let mut probe = Attempt { conflicts: main.conflicts, ..Attempt::new(main.negotiation.clone()) };
            probe.move_to(horizon + main.shortfall().max(least_probe_step(horizon, incumbent)));
            self.credit = main.negotiation.bytes() / COPIED_BYTES_PER_NODE;
            budget.spend(self.credit);
            self.probe = Some(probe);
        }
        Some(main)
    }

    fn probing_round(
        &self,
        mut probe: Attempt<'a>,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<Attempt<'a>> {
        let turns = (PROBE_TURNS_PER_CONFLICT * probe.conflicts).min(self.context.instance.agent_count() / 2)
            + LEAST_TURNS / 2;
        if probe.advance(self.context, turns, incumbent, budget).is_some() && probe.stalled > 0 {
            let higher = probe.horizon()
                + (probe.shortfall() + probe.setbacks / SETBACKS_PER_STEP)
                    .max(least_probe_step(probe.horizon(), incumbent));
            let is_worthwhile = higher <= longest_useful(incumbent) && probe.setbacks < MAX_PROBE_SETBACKS;
            if !is_worthwhile || !self.context.has_room(higher, budget.memory()) {
                return None;
            }
            probe.move_to(higher);
        }
        (probe.conflicts > 0).then_some(probe)
    }
}

fn longest_useful(incumbent: &Incumbent<Puzzle>) -> usize {
    incumbent.value().map_or(usize::MAX, |best| (best as usize).saturating_sub(1))
}

/// The worse the best plan, the more a quick probe is worth, and the less a tight one.
fn least_probe_step(horizon: usize, incumbent: &Incumbent<Puzzle>) -> usize {
    longest_useful(incumbent).saturating_sub(horizon).min(horizon) / PROBE_PARTS
}
