//! Shortening the best plan from above.
//!
//! Where the bound is far out of reach, a negotiation that starts there leaves too many conflicts to end. This
//! one starts from the best plan and takes a few steps off it at a time, so that there are always few.

use gridwright_base::{Budget, Incumbent};

use super::{Context, Negotiation};
use crate::Puzzle;
use crate::initial::direct::CONSTRUCTION;
use crate::params::makespan::*;
use crate::portfolio::progress::offer;

pub(crate) struct Squeeze<'a> {
    context: &'a Context<'a>,
    negotiation: Option<Negotiation<'a>>,
    /// How many steps to take off at once, and the rounds spent on the last cut.
    stride: usize,
    rounds: usize,
}

impl<'a> Squeeze<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, negotiation: None, stride: 1, rounds: 0 }
    }

    /// Whether the best plan is far from the bound, and was constructed or is one of its own.
    pub fn is_wanted(&self, incumbent: &Incumbent<Puzzle>) -> bool {
        let is_far_off =
            incumbent.value().is_some_and(|best| best as f64 > FAR_GAP * incumbent.bound() as f64);
        is_far_off && (self.negotiation.is_some() || incumbent.algorithm() == Some(CONSTRUCTION))
    }

    /// Goes on from where it stopped, until the puzzle is settled or the budget ends.
    pub fn run(&mut self, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) -> Option<()> {
        let instance = self.context.instance;
        while !incumbent.is_settled() && budget.spend(1) {
            let (plan, bound) = (incumbent.plan()?, incumbent.bound() as usize);
            let best = plan.makespan();
            if self.negotiation.as_ref().is_none_or(|known| known.horizon() > best || known.horizon() < bound)
            {
                self.negotiation = None;
                if !self.context.has_room(best, budget.memory() / 2) {
                    return None;
                }
                self.negotiation = Negotiation::new(self.context, &instance.timeline(plan), best, budget);
                self.stride = (best - bound).div_ceil(FIRST_CUT_PARTS);
            }
            let negotiation = self.negotiation.as_mut()?;
            if negotiation.horizon() == best {
                negotiation.shorten(best.saturating_sub(self.stride).max(bound));
                self.rounds = 0;
            }
            let conflicts = negotiation.round(instance.agent_count().max(LEAST_TURNS), budget)?;
            self.rounds += 1;
            if conflicts == 0 {
                offer(instance, &negotiation.timeline(), "negotiation", incumbent, budget);
                negotiation.shorten(incumbent.value()? as usize);
                if self.rounds <= QUICK_CUT_ROUNDS {
                    self.stride *= 2;
                }
            } else if self.rounds.is_multiple_of(SLOW_CUT_ROUNDS) && best - negotiation.horizon() > 1 {
                self.stride = (best - negotiation.horizon()) / 2;
                negotiation.lengthen(self.stride);
            }
        }
        Some(())
    }
}
