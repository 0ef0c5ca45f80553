//! Choosing the horizon at which to negotiate.
//!
//! Most puzzles have a plan as short as the bound, so the main negotiation starts there. When it slows down,
//! a copy of it, the *scout*, is given extra steps at the times of its conflicts until it has none: that turns
//! the progress so far into a plan. If the main negotiation stalls for long its horizon moves up towards the
//! best plan, and down again when it succeeds. If it stalls just under the best plan, it starts afresh.

use gridwright_base::{Budget, Incumbent};

use super::repair::{Ground, Negotiation};
use super::{Aim, subsets};
use crate::{Plan, Puzzle};

/// A round reroutes as many agents as there are, or this many.
const LEAST_TURNS: usize = 50;

/// How many rounds without progress the main negotiation sits out, for each unit of patience.
const ROUNDS_BEFORE_RISE: usize = 8;
const ROUNDS_BEFORE_RESTART: usize = 60;

/// About the most conflicts that one more step ends.
const CONFLICTS_PER_STEP: usize = 64;

const MAIN_WORK_PER_SCOUTING: u64 = 3;
const MAX_SCOUT_SETBACKS: usize = 40;

pub(super) struct Descent<'a> {
    ground: &'a Ground<'a>,
    main: Option<Line<'a>>,
    scout: Option<Line<'a>>,
    /// The work that the main negotiation is owed before the next scout.
    owed: u64,
    /// Grows with each fresh start, and multiplies the wait for the next.
    patience: usize,
}

/// A negotiation, and how it has fared at its horizon.
struct Line<'a> {
    negotiation: Negotiation<'a>,
    conflicts: usize,
    /// The fewest conflicts, and the rounds since that last fell by an eighth.
    fewest: usize,
    stalled: usize,
    /// How often the horizon has grown.
    setbacks: usize,
}

impl<'a> Line<'a> {
    fn new(negotiation: Negotiation<'a>) -> Self {
        Self { negotiation, conflicts: 0, fewest: usize::MAX, stalled: 0, setbacks: 0 }
    }

    fn horizon(&self) -> usize {
        self.negotiation.horizon()
    }

    /// Negotiates for `turns`, and offers the plan if that ends the conflicts.
    fn advance(
        &mut self,
        ground: &Ground,
        turns: usize,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<()> {
        self.conflicts = self.negotiation.round(turns, budget)?;
        self.stalled += 1;
        if self.conflicts < self.fewest - self.fewest / 8 {
            (self.fewest, self.stalled) = (self.conflicts, 0);
        }
        if self.conflicts == 0 {
            super::offer(ground.instance, &self.negotiation.timeline(), "negotiation", incumbent, budget);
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
        (self.conflicts / CONFLICTS_PER_STEP).min(self.horizon() / 8) + 1
    }
}

impl<'a> Descent<'a> {
    pub fn new(ground: &'a Ground<'a>, patience: usize) -> Self {
        Self { ground, main: None, scout: None, owed: 0, patience }
    }

    /// The agents most often in conflict of late.
    pub fn culprits(&self) -> Vec<usize> {
        let agents = self.ground.instance.agent_count();
        self.main.as_ref().map_or(Vec::new(), |main| subsets::culprits(main.negotiation.disputes(), agents))
    }

    /// Goes on from where it stopped, until `aim` is met or the budget ends.
    pub fn run(&mut self, aim: Aim, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        while !aim.is_met(incumbent) && budget.spend(1) {
            let before = budget.spent();
            if let Some(scout) = self.scout.take() {
                self.scout = self.scouting_round(scout, incumbent, budget);
                self.owed += (budget.spent() - before) * MAIN_WORK_PER_SCOUTING;
            } else if let Some(main) = self.main.take() {
                self.main = self.main_round(main, incumbent, budget);
                self.owed = self.owed.saturating_sub(budget.spent() - before);
            } else {
                self.main = self.begin(incumbent, budget).map(Line::new);
                self.patience += 1;
            }
        }
    }

    fn begin(&self, incumbent: &Incumbent<Puzzle>, budget: &mut Budget) -> Option<Negotiation<'a>> {
        let (instance, horizon) = (self.ground.instance, incumbent.bound() as usize);
        // A plan in which most agents are on time is a head start. Any other is only in the way.
        let is_close = |plan: &&Plan| {
            let late = plan.paths.iter().filter(|path| path.get(horizon) != path.last()).count();
            self.patience == 0 && late <= instance.agent_count() / 8
        };
        let legal = incumbent.plan().filter(is_close).map(|plan| instance.timeline(plan)).unwrap_or_default();
        Negotiation::new(self.ground, &legal, horizon, budget)
    }

    /// Returns the line, unless it is given up.
    fn main_round(
        &mut self,
        mut main: Line<'a>,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<Line<'a>> {
        let (ground, bound, longest) = (self.ground, incumbent.bound() as usize, longest_useful(incumbent));
        main.move_to(main.horizon().clamp(bound, longest));
        let turns = ground.instance.agent_count().max(LEAST_TURNS);
        let before = main.conflicts;
        if main.advance(ground, turns, incumbent, budget).is_none() || main.conflicts == 0 {
            return Some(main);
        }
        let (horizon, room) = (main.horizon(), longest - main.horizon());
        // While the best plan is poor, even fair progress is not worth waiting for: the budget may end first.
        let is_slow =
            main.stalled > 0 || (room > horizon / 4 && before > 0 && main.conflicts > before * 2 / 3);
        let higher = horizon + (room / 3).min(horizon / 8).max(1);
        if main.negotiation.bytes() > budget.memory() / 3 {
            return None;
        } else if room == 0 || !ground.has_room(higher, budget.memory()) {
            return (main.stalled < ROUNDS_BEFORE_RESTART * self.patience).then_some(main);
        } else if main.stalled >= ROUNDS_BEFORE_RISE * self.patience {
            main.move_to(higher);
        } else if is_slow && self.owed == 0 && main.shortfall() <= room {
            let mut scout = Line { conflicts: main.conflicts, ..Line::new(main.negotiation.clone()) };
            scout.move_to(horizon + main.shortfall());
            self.owed = main.negotiation.bytes() / 256;
            budget.spend(self.owed);
            self.scout = Some(scout);
        }
        Some(main)
    }

    fn scouting_round(
        &self,
        mut scout: Line<'a>,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<Line<'a>> {
        let turns = (4 * scout.conflicts).min(self.ground.instance.agent_count() / 2) + LEAST_TURNS / 2;
        if scout.advance(self.ground, turns, incumbent, budget).is_some() && scout.stalled > 0 {
            let higher = scout.horizon() + scout.shortfall() + scout.setbacks / 4;
            let is_worthwhile = higher <= longest_useful(incumbent) && scout.setbacks < MAX_SCOUT_SETBACKS;
            (is_worthwhile && self.ground.has_room(higher, budget.memory())).then_some(())?;
            scout.move_to(higher);
        }
        (scout.conflicts > 0).then_some(scout)
    }
}

fn longest_useful(incumbent: &Incumbent<Puzzle>) -> usize {
    incumbent.value().map_or(usize::MAX, |best| (best as usize).saturating_sub(1))
}
