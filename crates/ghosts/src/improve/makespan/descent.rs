//! Descent from the upper bound.
//!
//! Where the lower bound is far out of reach, a negotiation that starts there leaves too many conflicts to end. This
//! one starts from the best plan and takes a few steps off it at a time, so that there are always few.

use gridwright_base::{Budget, Incumbent};

use super::Context;
use super::negotiation::Negotiation;
use crate::Puzzle;
use crate::params::descent::*;
use crate::params::horizon::LEAST_TURNS;
use crate::portfolio::progress::offer;
use crate::routing::sweep::Router;

#[derive(Default)]
pub(crate) struct Descent<'a> {
    negotiation: Option<Negotiation<'a>>,
    /// How many steps to take off at once, and the rounds spent on the last cut.
    stride: usize,
    rounds: usize,
}

impl<'a> Descent<'a> {
    /// Goes on from where it stopped, until the puzzle is settled or the budget ends.
    pub fn run(
        &mut self,
        context: &'a Context,
        routers: &mut [Router],
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Option<()> {
        while !incumbent.is_settled() && budget.spend(1) {
            let (plan, bound) = (incumbent.plan()?, incumbent.bound() as usize);
            let best = plan.makespan();
            if self.negotiation.as_ref().is_none_or(|known| !(bound..=best).contains(&known.horizon())) {
                self.negotiation = None;
                self.negotiation = Negotiation::new(context, Some(plan), best, budget);
                self.stride = (best - bound).div_ceil(FIRST_CUT_PARTS.get());
            }
            let negotiation = self.negotiation.as_mut()?;
            if negotiation.horizon() == best {
                negotiation.shorten(best.saturating_sub(self.stride).max(bound));
                self.rounds = 0;
            }
            let conflicts =
                negotiation.round(negotiation.agent_count().max(LEAST_TURNS.get()), routers, budget)?;
            self.rounds += 1;
            if conflicts == 0 {
                offer(negotiation.plan(), "descent", incumbent, budget);
                negotiation.shorten(incumbent.value()? as usize);
                if self.rounds <= QUICK_CUT_ROUNDS.get() {
                    self.stride *= 2;
                }
            } else if self.rounds.is_multiple_of(SLOW_CUT_ROUNDS.get()) && best - negotiation.horizon() > 1 {
                self.stride = (best - negotiation.horizon()) / 2;
                negotiation.lengthen(self.stride, budget)?;
            }
        }
        Some(())
    }
}
