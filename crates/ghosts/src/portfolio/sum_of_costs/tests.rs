use std::collections::HashSet;

use gridwright_base::{Budget, Limits, Random, Size, Status, Vectors};

use crate::exact::joint::astar::Joint;
use crate::exact::lagrangian::Lagrangian;
use crate::exact::lazy_cbs::Cores;
use crate::generate::Shape;
use crate::graph::Instance;
use crate::improve::recombination::Best;
use crate::routing::reservations::{Rates, STEP, Traffic};
use crate::routing::space::{MAX_HORIZON, Path, Space, Vertex, WALL, sum_of_costs};
use crate::routing::sweep::{Found, Query, Router, Terrain};
use crate::routing::visits::Visits;
use crate::samples::{cramped, drawn, generated};
use crate::{Algorithm, Objective, Options, Plan, Puzzle, solve, solve_with};

const MEMORY: u64 = 1 << 30;

fn solved(puzzle: &Puzzle, objective: Objective, limits: &Limits) -> gridwright_base::Outcome<Plan> {
    solve_with(puzzle, &Options { objective, ..Options::default() }, limits).0
}

fn space_of(puzzle: &Puzzle) -> Space {
    Space::new(&Instance::new(puzzle), MAX_HORIZON)
}

fn shortest_paths(router: &mut Router, space: &Space, random: &mut Random) -> Vec<Path> {
    (0..space.agent_count()).map(|agent| router.shortest_path(agent, random)).collect()
}

/// The least cost of any path, from the cost of every cell at every time.
fn plain_cost(space: &Space, terrain: &impl Terrain, agent: usize, shortest: usize) -> u32 {
    const END: usize = 160;
    let (goal, mut costs) = (space.goals[agent], vec![u32::MAX / 2; space.span()]);
    costs[space.starts[agent] as usize] = 0;
    let mut least = u32::MAX;
    for time in 0..END {
        if time >= shortest {
            let staying: u32 = (time + 1..END).map(|time| u32::from(terrain.cost(time, goal, 4))).sum();
            least = least.min(costs[goal as usize] + (time - shortest) as u32 * u32::from(STEP) + staying);
        }
        let cost = |to: Vertex| {
            let ways = space.neighbours(to).into_iter().chain([to]).enumerate().filter(|way| way.1 != WALL);
            ways.map(|(way, from)| costs[from as usize] + u32::from(terrain.cost(time + 1, to, way))).min()
        };
        costs = (0..space.span() as Vertex).map(|to| cost(to).unwrap_or(u32::MAX / 2)).collect();
    }
    least
}

#[test]
fn the_sweep_finds_the_cheapest_path_with_every_set_of_instructions() {
    for (seed, shape) in (0..).zip(Shape::ALL) {
        let (space, mut random) =
            (&space_of(&generated(shape, Size::new(11, 19), 14, seed)), Random::new(seed));
        let paths = shortest_paths(&mut Router::new(space, Vectors::Portable, MEMORY), space, &mut random);
        let mut traffic = Traffic::of(space, &paths);
        traffic.rates = Rates {
            conflict: 90,
            parked: 130,
            history: 3000,
            history_per_conflict: 9000,
            movement: seed as u16 % 2,
        };
        for _ in 0..400 {
            let path = &paths[random.below(paths.len())];
            let (time, vertex) = (random.between(1, 40), random.pick(path));
            traffic.raise_history(time, vertex, random.below(2000) as u16);
            traffic.raise_goal_history(time, vertex, 20);
        }
        for (agent, old) in paths.iter().enumerate() {
            traffic.withdraw(old);
            let cost = plain_cost(space, &traffic, agent, old.len() - 1) as u16;
            let mut found = Vec::new();
            for vectors in Vectors::usable() {
                let (mut router, mut path) = (Router::new(space, vectors, MEMORY), Path::new());
                let query = Query::exact(agent, STEP, cost);
                router.price_goal(&traffic, agent);
                assert_eq!(router.search(&traffic, query), Found::Nothing);
                assert_eq!(
                    router.search(&traffic, Query { limit: cost + 1 + agent as u16 * 50, ..query }),
                    Found::Path { cost }
                );
                router.trace(&traffic, &mut path, &mut Random::new(0));
                assert_eq!((path[0], router.path_cost(&traffic, agent, STEP, &path)), (old[0], cost.into()));
                found.push(path);
            }
            assert!(found.iter().all(|path| *path == found[0]));
            traffic.enter(old);
        }
    }
}

#[test]
fn distances_are_exact_within_the_detour_even_when_they_are_not_kept() {
    for (seed, shape) in (0..).zip(Shape::ALL) {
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
        let (traffic, visits) = (Traffic::of(space, &paths), Visits::of(space, &paths));
        let mut seen = [false; 2];
        for (agent, path) in paths.iter().enumerate() {
            traffic.for_each_conflict(path, |_, _| seen[0] = true);
            visits.for_each_conflict(agent, path, |_, _| seen[1] = true);
        }
        assert_eq!(seen, [puzzle.check(&space.plan(&paths)).is_err(); 2]);
        legal += usize::from(!seen[0]);
    }
    assert!((20..280).contains(&legal), "{legal}");
}

#[test]
fn fusing_gives_the_best_legal_mixture_of_two_plans() {
    let mut gains = 0;
    for seed in 0..40 {
        let puzzle = generated(Shape::ALL[seed as usize % Shape::ALL.len()], Size::new(12, 12), 8, seed);
        let space = &space_of(&puzzle);
        let plan = |seed| solve(&puzzle, Algorithm::Crowd, &Limits { seed, ..Limits::of_nodes(20_000) }).plan;
        let (Some(one), Some(other)) = (plan(0), plan(1)) else { continue };
        let mut random = Random::new(seed);
        let plans = [one, other].map(|plan| {
            let mut paths = space.paths(&plan);
            for agent in (0..8).cycle().take(24) {
                let mut slower = paths.clone();
                let time = random.below(paths[agent].len());
                slower[agent].insert(time, paths[agent][time]);
                if time + 1 < paths[agent].len() && puzzle.check(&space.plan(&slower)).is_ok() {
                    paths = slower;
                }
            }
            paths
        });
        let mixture =
            |bits: usize| Vec::from_iter((0..8).map(|agent| plans[bits >> agent & 1][agent].clone()));
        let least = (0..256).map(mixture).filter(|paths| puzzle.check(&space.plan(paths)).is_ok());
        let least = least.map(|paths| sum_of_costs(&paths)).min();
        let mut best = Best::new(space, plans[0].clone());
        best.fuse(&plans[1], &[false; 8], &mut Budget::new(&Limits::default()));
        assert!(puzzle.check(&space.plan(best.paths())).is_ok());
        assert_eq!(Some(best.sum()), least);
        gains += usize::from(plans.iter().all(|paths| best.sum() < sum_of_costs(paths)));
    }
    assert!(gains > 0);
}

/// `cargo xtask verify costs` holds the joint search to brute force. Here it judges the other provers, each alone.
#[test]
fn cores_and_prices_keep_to_the_optimum_of_the_joint_search() {
    let (mut random, mut proved, mut priced, mut shapes) = (Random::new(2), 0, 0, HashSet::new());
    for seed in 0..400 {
        let puzzle = match seed % 2 {
            0 => cramped(random.between(7, 16), random.between(2, 3), &mut random),
            _ => generated(random.pick(&Shape::ALL), Size::new(7, 9), random.between(2, 4), seed),
        };
        let Some(plan) = solve(&puzzle, Algorithm::Auto, &Limits::of_nodes(100_000)).plan else { continue };
        let instance = &Instance::new(&puzzle);
        let space = &Space::new(instance, MAX_HORIZON);
        let (best, mut router) =
            (Best::new(space, space.paths(&plan)), Router::new(space, Vectors::detect(), MEMORY));
        let shortest =
            Vec::from_iter(shortest_paths(&mut router, space, &mut random).iter().map(|path| path.len() - 1));
        let limits = Limits::of_nodes(100_000);
        let Some(optimal) = Joint::new(instance, space, false).run(best.sum() + 1, &mut Budget::new(&limits))
        else {
            continue;
        };
        let optimum = sum_of_costs(&optimal);

        let mut cores = Cores::new(space, &best, &shortest, Random::new(seed));
        if let Some(paths) = cores.run(i64::MAX, &mut router, &mut Budget::new(&limits)) {
            assert_eq!(
                (puzzle.check(&space.plan(paths)).is_ok(), sum_of_costs(paths)),
                (true, optimum),
                "seed {seed}"
            );
            proved += usize::from(cores.bound() == optimum);
        }
        assert!(cores.bound() <= optimum, "seed {seed}");

        let mut lagrangian = Lagrangian::new(space, optimal, &shortest, Random::new(seed));
        lagrangian.run(i64::MAX, &mut router, &mut Budget::new(&Limits::of_nodes(60_000)));
        assert!(lagrangian.bound() <= optimum, "seed {seed}");
        assert_eq!(lagrangian.certificate().bound(&puzzle), Some(lagrangian.bound() as u64), "seed {seed}");
        shapes.extend(lagrangian.certificate().cuts.iter().map(|cut| cut.shape));
        priced += usize::from(lagrangian.bound() > shortest.iter().sum::<usize>() as i64);
    }
    assert!(proved > 200 && priced > 100, "{proved} {priced}");
    assert_eq!(shapes.len(), 3);
}

#[test]
fn the_delay_of_a_pair_spares_the_joint_search_the_moves_of_a_third() {
    let (side, corridor) = (format!("#.{}", "#".repeat(58)), ".".repeat(60));
    let puzzle = drawn(
        &[&side, &corridor, &"#".repeat(60), &corridor],
        &[[(1, 50), (1, 59)], [(1, 59), (1, 50)], [(3, 0), (3, 30)]],
    );
    let instance = &Instance::new(&puzzle);
    let (space, limits) = (&Space::new(instance, MAX_HORIZON), Limits::of_nodes(300_000));
    let paths = Joint::new(instance, space, false).run(1000, &mut Budget::new(&limits)).unwrap();
    // Both go back to the side cell and leave in the other order. The third walks its 30 steps.
    assert_eq!(sum_of_costs(&paths), 117 + 109 + 30);
}

#[test]
fn two_agents_that_must_cross_in_a_large_hall_are_proved_at_once() {
    let hall = [".".repeat(90).as_str(); 90].map(String::from);
    let puzzle = drawn(&hall.each_ref().map(String::as_str), &[[(1, 0), (80, 85)], [(0, 1), (85, 80)]]);
    let space = &space_of(&puzzle);
    let best =
        Best::new(space, space.paths(&solve(&puzzle, Algorithm::Crowd, &Limits::default()).plan.unwrap()));
    let (mut cores, limits) =
        (Cores::new(space, &best, &[164; 2], Random::new(0)), Limits::of_nodes(300_000));
    cores.run(i64::MAX, &mut Router::new(space, Vectors::detect(), MEMORY), &mut Budget::new(&limits));
    assert_eq!(cores.bound(), 2 * 164 + 1);
}

#[test]
fn a_crowd_with_time_for_one_annealing_is_negotiated_and_bounded() {
    let puzzle = generated(Shape::Halls, Size::new(40, 40), 500, 1);
    let distances = crate::sum_of_costs_bound(&puzzle);
    for effort in [150, 200, 400] {
        let outcome = solved(&puzzle, Objective::SumOfCosts, &Limits::of_nodes(effort * distances));
        assert_eq!(outcome.algorithm, "negotiation", "{effort}");
        assert!(outcome.bound as u64 > distances, "{effort}");
    }
}

#[test]
fn a_crowd_gets_a_far_smaller_delay_than_tidying_gives_and_repeats_on_any_number_of_threads() {
    let puzzle = generated(Shape::Halls, Size::new(24, 24), 160, 3);
    let distances = crate::sum_of_costs_bound(&puzzle);
    let tidied = solve(&puzzle, Algorithm::Auto, &Limits::of_nodes(1_000_000)).plan.unwrap().sum_of_costs();
    for threads in [1, 3] {
        let limits = Limits { threads, ..Limits::of_nodes(1_500_000) };
        let [first, second] = [(); 2].map(|()| solved(&puzzle, Objective::SumOfCosts, &limits));
        assert!(2 * (first.value.unwrap() as u64 - distances) < tidied - distances);
        assert!(first.bound as u64 > distances);
        assert_eq!((first.plan, first.bound, first.nodes), (second.plan, second.bound, second.nodes));
    }
}

#[test]
fn the_objectives_differ_where_a_long_way_round_lets_another_agent_stay() {
    let rows = ["........", ".####.#.", ".######.", "........"];
    let puzzle = drawn(&rows, &[[(0, 0), (0, 7)], [(0, 5), (0, 5)], [(0, 4), (0, 4)]]);
    let figures = |objective| {
        let outcome = solved(&puzzle, objective, &Limits::default());
        assert_eq!(outcome.status, Status::Optimal);
        outcome.plan.map(|plan| (plan.makespan(), plan.sum_of_costs())).unwrap()
    };
    assert_eq!(figures(Objective::SumOfCosts), (13, 13));
    let (makespan, sum) = figures(Objective::MakespanThenCosts);
    assert!(makespan < 13 && sum > 13 && sum <= figures(Objective::Makespan).1);
}

#[test]
fn a_plan_for_the_makespan_leaves_a_parked_agent_alone() {
    let puzzle = drawn(&["....", "....", "...."], &[[(1, 3), (1, 3)], [(0, 0), (2, 3)]]);
    for &algorithm in Algorithm::ALL {
        let options = Options { algorithm, ..Options::default() };
        assert_eq!(solve_with(&puzzle, &options, &Limits::default()).0.plan.unwrap().sum_of_costs(), 5);
    }
}

#[test]
fn a_given_plan_is_never_made_worse() {
    let puzzle = generated(Shape::Halls, Size::new(14, 14), 50, 5);
    let good = solved(&puzzle, Objective::SumOfCosts, &Limits::of_nodes(300_000)).plan.unwrap();
    for (&objective, nodes) in
        Objective::ALL.iter().flat_map(|it| [1, 3_000, 60_000].map(|nodes| (it, nodes)))
    {
        let options = Options { objective, start: Some(good.clone()), ..Options::default() };
        let plan = solve_with(&puzzle, &options, &Limits::of_nodes(nodes)).0.plan.unwrap();
        let rank = |plan: &Plan| {
            (if objective == Objective::SumOfCosts { 0 } else { plan.makespan() }, plan.sum_of_costs())
        };
        assert!(rank(&plan) <= rank(&good), "{objective:?} in {nodes}");
    }
}
