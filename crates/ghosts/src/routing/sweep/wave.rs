//! The sweep's loop over time.

use super::log::PERIOD;
use super::{Found, OUT_OF_REACH, Query, Router, Terrain};
use crate::routing::simd::{Kernel, Simd};

pub(super) struct Wave<'r, 'a, T> {
    pub router: &'r mut Router<'a>,
    pub terrain: &'r T,
    pub query: Query,
}

impl<T: Terrain> Kernel for Wave<'_, '_, T> {
    type Output = Found;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Found {
        let Self { router, terrain, query } = self;
        let (space, shortest) = (router.space, router.distances.shortest(query.agent));
        let most_delay = usize::from((OUT_OF_REACH - 1) / query.step)
            .min(query.most_delay)
            .min(space.horizon.saturating_sub(shortest));
        let least = simd.splat(router.least_arrival_cost(query.step) as u16);
        let (step, most_delay, distance) =
            (simd.splat(query.step), simd.splat(most_delay as u16), simd.splat(shortest as u16));
        let (mut limit, mut found, mut is_at_border) = (query.limit, Found::Nothing, true);
        router.log.begin(space, space.starts[query.agent], |tile| terrain.block(simd, 1, tile));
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
            let block = |tile| terrain.block(simd, time, tile);
            if time.is_multiple_of(PERIOD) {
                router.log.renumber(space, block);
            }
            if is_at_border || time.is_multiple_of(PERIOD) {
                router.log.widen(space, block);
            }
            let ceiling = simd.splat(limit);
            let (relax, distances, now) =
                (terrain.relaxation(simd, time), router.distances.table(), simd.splat(time as u16));
            let (jobs, before, after) = router.log.advance();
            let (mut any_live, mut any_at_border) = (0, 0);
            for ((job, own), after) in jobs.iter_mut().zip(before).zip(after).skip(1) {
                let (tile, own) = (job.tile as usize, simd.load(own));
                let side = |direction: usize| &before[job.sides[direction] as usize];
                let [up, left, right, down] = simd.beside(
                    own,
                    [simd.load(side(0)), simd.load(side(1)), simd.load(side(2)), simd.load(side(3))],
                );
                let costs = relax(tile, job.block, [up, left, right, down, own]);
                let delay = simd.subtract(simd.add(simd.load(distances.of_tile(tile)), now), distance);
                let estimate = simd.add(costs, simd.max(simd.multiply(delay, step), least));
                let estimate = simd.add_where(
                    estimate,
                    simd.splat(OUT_OF_REACH),
                    simd.subtract(delay, most_delay),
                    u16::MAX,
                );
                let (costs, live) = simd.keep_below(costs, estimate, ceiling);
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
