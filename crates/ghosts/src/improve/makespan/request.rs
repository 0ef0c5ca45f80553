//! The part of a rerouting that only reads the table, so that threads can do it for several agents at once.

use gridwright_base::Random;

use super::context::Context;
use super::region::Reach;
use super::router::{OUT_OF_REACH, Router, Terrain};
use crate::graph::Node;
use crate::params::makespan::*;

/// An agent that the table does not count, and that wants a new path.
pub(super) struct Request {
    pub agent: usize,
    /// The old path, and then the new one.
    pub path: Vec<Node>,
    /// Whether to try every route that is not much longer than the shortest, besides those near the old path.
    pub is_wide: bool,
    pub reach: Option<Reach>,
    pub random: Random,
    pub work: u64,
}

impl Request {
    pub fn serve(&mut self, context: &Context, terrain: Terrain, router: &mut Router) {
        self.choose_region(context, router);
        let horizon = self.path.len() - 1;
        if let Some(work) = router.sweep(terrain, self.path[0], horizon) {
            self.work += work;
            if router.cost(horizon, self.path[horizon]) != OUT_OF_REACH {
                router.trace(terrain, &mut self.path, &mut self.random);
            }
        }
        self.work += 2 * self.path.len() as u64;
    }

    /// Takes the widest region that can be swept.
    fn choose_region(&mut self, context: &Context, router: &mut Router) {
        let (Context { instance, tiles, .. }, horizon) = (context, self.path.len() - 1);
        let usual = (REROUTING_RADIUS, REROUTING_DELAY);
        let bands = [usual].into_iter().chain(NARROWER_BANDS).map(|band| (band, false));
        for ((radius, delay), is_wide) in self.is_wide.then_some((usual, true)).into_iter().chain(bands) {
            let region = &mut router.region;
            region.clear();
            region.surround(tiles, &self.path, radius, delay);
            region.pin(tiles, &self.path);
            if is_wide {
                let reach = self.reach.get_or_insert_with(|| {
                    self.work += instance.graph.open_count() as u64 / 2;
                    Reach::new(tiles, instance.starts[self.agent], instance.goals[self.agent])
                });
                region.widen(reach, context.distance(self.agent) + WIDE_DETOUR, horizon);
            } else if let Some(reach) = &self.reach {
                region.confine(reach, horizon);
            }
            if router.can_sweep() {
                return;
            }
        }
    }
}
