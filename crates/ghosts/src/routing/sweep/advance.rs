//! The sweep's loop over time.

use gridwright_base::simd::{Kernel, Simd};

use super::{CostModel, Found, OUT_OF_REACH, Query, Router, saturated};
use crate::routing::space::locate;

pub(super) struct Advance<'r, 'a, T> {
    pub router: &'r mut Router<'a>,
    pub model: &'r T,
    pub query: Query,
}

impl<T: CostModel> Kernel for Advance<'_, '_, T> {
    type Output = Found;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Found {
        let Self { router, model, query } = self;
        let (space, shortest) = (router.space, router.distances.shortest(query.agent));
        let most_delay = usize::from((OUT_OF_REACH - 1) / query.step.max(1))
            .min(query.most_delay)
            .min(space.horizon.saturating_sub(shortest));
        let least = simd.splat(router.least_arrival_cost(query.step) as u16);
        let (step, too_much_delay, distance) =
            (simd.splat(query.step), simd.splat(most_delay as u16 + 1), simd.splat(shortest as u16));
        let (mut limit, mut found, mut is_at_border) = (query.limit, Found::Nothing, true);
        router.log.begin(
            space,
            space.starts[query.agent],
            model.blocks(simd, 1, locate(space.starts[query.agent]).0),
        );
        let mut ahead: u32 = router.tolls.iter().map(|&toll| u32::from(toll.min(query.expected_toll))).sum();
        for time in 1usize.. {
            let (job, paid) = router.log.latest(space.goals[query.agent]);
            if paid != OUT_OF_REACH {
                let cost = router.arrival_cost(time - 1 - shortest, query.step).saturating_add(paid.into());
                if cost < limit.into() {
                    (limit, router.end, router.end_cost) = (cost as u16, (query.agent, time - 1, job), paid);
                    found = Found::Path { cost: limit };
                }
            }
            if router.log.volume() > router.max_volume {
                found = Found::TooLarge;
                break;
            }
            let band = &router.band;
            let blocks = |tile| band.holds(tile, time, query.window).then(|| model.blocks(simd, time, tile));
            if time.is_multiple_of(T::PERIOD) {
                router.log.renumber(space, blocks);
            }
            if is_at_border || time.is_multiple_of(T::PERIOD) {
                router.log.widen(space, blocks);
            }
            ahead -= router.tolls.get(time - 1).map_or(0, |&toll| u32::from(toll.min(query.expected_toll)));
            let ceiling = simd.splat(limit.saturating_sub(saturated(ahead)));
            let (relax, distances, now) =
                (model.relaxation(simd, time), router.distances.table(), simd.splat(time as u16));
            let (jobs, before, after, upcoming) = router.log.advance();
            let (mut any_live, mut any_at_border) = (0, 0);
            for (((job, own), after), upcoming) in
                jobs.iter_mut().zip(before).zip(after).zip(upcoming).skip(1)
            {
                model.prefetch(simd, time, job.blocks, upcoming);
                let (tile, own) = (job.tile as usize, simd.load(own));
                let side = |direction: usize| &before[job.sides[direction] as usize];
                let [up, left, right, down] = simd.beside(
                    own,
                    [simd.load(side(0)), simd.load(side(1)), simd.load(side(2)), simd.load(side(3))],
                );
                let costs = relax(tile, job.blocks, [up, left, right, down, own]);
                let left = simd.load(distances.of_tile(tile));
                let delay = simd.subtract(simd.add(left, now), distance);
                let mut estimate = simd.add(costs, simd.max(simd.multiply(delay, step), least));
                if T::LEAST_MOVE > 0 {
                    estimate = simd.add(costs, simd.multiply(left, simd.splat(T::LEAST_MOVE)));
                }
                // Where the delay is too long, this ceiling is 0.
                let is_in_time = simd.min(simd.subtract(too_much_delay, delay), simd.splat(1));
                let (costs, live) = simd.keep_below(costs, estimate, simd.multiply(ceiling, is_in_time));
                (*after, job.live) = (simd.store(costs), live);
                (any_live, any_at_border) = (any_live | live, any_at_border | live & job.border);
            }
            is_at_border = any_at_border != 0;
            if any_live == 0 {
                router.work += time as u64;
                break;
            }
        }
        router.work += router.log.volume() as u64 / 3;
        found
    }
}
