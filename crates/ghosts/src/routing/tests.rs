use gridwright_base::{Budget, Limits, Random, Size, Vectors};

use super::congestion::{Congestion, Rates};
use super::reservations::Reservations;
use super::space::{MAX_HORIZON, Path, Space, Vertex, WALL};
use super::sweep::{CostModel, Found, Query, Router};
use super::visits::Visits;
use crate::generate::Shape;
use crate::graph::Instance;
use crate::samples::{MEMORY, generated, shortest_paths, space_of};

const STEP: u16 = 64;

fn reserved(space: &Space, paths: &[Path]) -> Reservations {
    Reservations::of(space, paths, &mut Budget::new(&Limits::default())).unwrap()
}

/// The least cost of any path, from the cost of every cell at every time.
fn plain_cost(space: &Space, model: &impl CostModel, agent: usize, shortest: usize) -> u32 {
    const END: usize = 160;
    let (goal, mut costs) = (space.goals[agent], vec![u32::MAX / 2; space.span()]);
    costs[space.starts[agent] as usize] = 0;
    let mut least = u32::MAX;
    for time in 0..END {
        if time >= shortest {
            let staying: u32 = (time + 1..END).map(|time| u32::from(model.cost(time, goal, 4))).sum();
            least = least.min(costs[goal as usize] + (time - shortest) as u32 * u32::from(STEP) + staying);
        }
        let cost = |to: Vertex| {
            let ways = space.neighbours(to).into_iter().chain([to]).enumerate().filter(|way| way.1 != WALL);
            ways.map(|(way, from)| costs[from as usize] + u32::from(model.cost(time + 1, to, way))).min()
        };
        costs = (0..space.span() as Vertex).map(|to| cost(to).unwrap_or(u32::MAX / 2)).collect();
    }
    least
}

#[test]
fn the_sweep_finds_the_cheapest_path_with_every_set_of_instructions() {
    for (seed, shape) in (0..).zip(Shape::all()) {
        let (space, mut random) =
            (&space_of(&generated(shape, Size::new(11, 19), 14, seed)), Random::new(seed));
        let paths = shortest_paths(&mut Router::new(space, Vectors::Portable, MEMORY), space, &mut random);
        let mut table = Congestion::new(space, reserved(space, &paths));
        table.rates = Rates {
            conflict: 90,
            head_on: 110,
            parked: 130,
            history: 3000,
            history_per_conflict: 9000,
            movement: seed as u16 % 2,
        };
        for _ in 0..400 {
            let path = &paths[random.below(paths.len())];
            let (time, vertex) = (random.between(1, 40), random.pick(path));
            table.raise_history(time, vertex, random.below(2000) as u16);
        }
        for (agent, old) in paths.iter().enumerate() {
            table.reservations.withdraw(old);
            let cost = plain_cost(space, &table, agent, old.len() - 1) as u16;
            let mut found = Vec::new();
            for vectors in Vectors::usable() {
                let (mut router, mut path) = (Router::new(space, vectors, MEMORY), Path::new());
                let query = Query::exact(agent, STEP, cost);
                router.price_goal(&table, agent);
                assert_eq!(router.search(&table, query), Found::Nothing);
                assert_eq!(
                    router.search(&table, Query { limit: cost + 1 + agent as u16 * 50, ..query }),
                    Found::Path { cost }
                );
                router.trace(&table, &mut path, &mut Random::new(0));
                assert_eq!((path[0], router.path_cost(&table, agent, STEP, &path)), (old[0], cost.into()));
                found.push(path);
            }
            assert!(found.iter().all(|path| *path == found[0]));
            table.reservations.enter(old);
        }
    }
}

#[test]
fn distances_are_exact_within_the_detour_even_when_they_are_not_kept() {
    for (seed, shape) in (0..).zip(Shape::all()) {
        let instance = Instance::new(&generated(shape, Size::new(60, 70), 6, seed));
        let (graph, space) = (&instance.graph, &Space::new(&instance, MAX_HORIZON));
        let mut distances = Router::new(space, Vectors::detect(), [0, MEMORY][seed as usize % 2]).distances;
        for (agent, detour) in (0..6).cycle().zip((0..30).step_by(2)) {
            distances.select(agent, detour);
            let [from, to] = [instance.starts[agent], instance.goals[agent]].map(|end| graph.distances(end));
            assert_eq!(distances.shortest(agent), to[instance.starts[agent] as usize] as usize);
            for node in graph.open_nodes() {
                let (from, to) = (from[node as usize] as usize, to[node as usize] as usize);
                let found = distances.table().of(space.vertex(graph.cell(node)).unwrap());
                assert!(
                    found == to || found > to.min(60_000) && from + to > distances.shortest(agent) + detour
                );
            }
        }
    }
}

#[test]
fn counts_and_visits_see_the_conflicts_that_the_referee_sees() {
    let (mut random, mut legal) = (Random::new(1), 0);
    for seed in 0..300 {
        let puzzle = generated(Shape::ALL[seed % Shape::ALL.len()], Size::new(8, 11), 3, seed as u64);
        let space = &space_of(&puzzle);
        let paths = shortest_paths(&mut Router::new(space, Vectors::detect(), MEMORY), space, &mut random);
        let (table, visits) = (reserved(space, &paths), Visits::of(space, &paths));
        let mut seen = [false; 2];
        for (agent, path) in paths.iter().enumerate() {
            table.for_each_conflict(path, |_, _| seen[0] = true);
            visits.for_each_conflict(agent, path, |_, _| seen[1] = true);
        }
        assert_eq!(seen, [puzzle.check(&space.plan(&paths)).is_err(); 2]);
        legal += usize::from(!seen[0]);
    }
    assert!((20..280).contains(&legal), "{legal}");
}

#[test]
fn replacing_a_path_leaves_the_counts_of_withdrawing_and_entering() {
    let space = &space_of(&generated(Shape::Halls, Size::new(14, 20), 30, 1));
    let (router, random) = (&mut Router::new(space, Vectors::detect(), MEMORY), &mut Random::new(0));
    let (old, mut new) = (shortest_paths(router, space, random), shortest_paths(router, space, random));
    new.iter_mut().step_by(2).for_each(|path| path.insert(path.len() / 2, path[path.len() / 2]));
    let (mut replaced, fresh) = (reserved(space, &old), reserved(space, &new));
    old.iter().zip(&new).for_each(|(old, new)| replaced.replace(old, new));
    replaced.compact();
    for (time, vertex) in
        (1..60).flat_map(|time| (0..space.span() as Vertex).map(move |vertex| (time, vertex)))
    {
        let entry = |table: &Reservations| (table.counts.get(time, vertex), table.is_parked_on(time, vertex));
        assert_eq!(entry(&replaced), entry(&fresh));
    }
}

#[test]
fn a_band_always_holds_its_own_path_and_leaves_nothing_behind() {
    for (seed, shape) in (0..).zip(Shape::all()) {
        let space = &space_of(&generated(shape, Size::new(50, 60), 12, seed));
        let (whole, random) = (&mut Router::new(space, Vectors::detect(), MEMORY), &mut Random::new(seed));
        let paths = shortest_paths(whole, space, random);
        let mut table = Congestion::new(space, reserved(space, &paths));
        table.rates = Rates::of_conflict(50);
        // This router has no room for every agent's distances.
        let small = &mut Router::new(space, Vectors::detect(), 24 * 64 * space.tile_count() as u64 - 200);
        small.max_volume = whole.max_volume;
        for (agent, path) in paths.iter().enumerate() {
            table.reservations.withdraw(path);
            let least = |router: &mut Router, window| {
                router.price_goal(&table, agent);
                let limit = router.path_cost(&table, agent, STEP, path) as u16 + 1;
                let found = router.search(&table, Query { window, ..Query::exact(agent, STEP, limit) });
                let Found::Path { cost } = found else { panic!("{found:?}") };
                cost
            };
            let exact = least(whole, 0);
            for router in [&mut *whole, &mut *small] {
                assert!(router.near(agent, path, 1, agent % 2 == 0, |router| least(router, 8)) >= exact);
                assert_eq!(router.near(agent, path, 60, agent % 2 == 0, |router| least(router, 999)), exact);
                assert_eq!(least(router, 0), exact);
            }
            table.reservations.enter(path);
        }
    }
}
