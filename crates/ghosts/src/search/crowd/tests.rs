use gridwright_base::{Grid, Limits, Outcome, Proof, Random, Size, Status, Stop};

use super::subsets::Finding;
use super::*;
use crate::generate::{Shape, scenario};
use crate::samples::{cramped, drawn, generated, optimum};
use crate::{Algorithm, Maze, Plan, sum_of_costs_bound};

fn crowd(puzzle: &Puzzle, limits: &Limits) -> Outcome<Plan> {
    crate::solve(puzzle, Algorithm::Crowd, limits)
}

fn small_puzzles(seed: u64, count: usize) -> impl Iterator<Item = Puzzle> {
    let mut random = Random::new(seed);
    (0..count).map(move |_| {
        let cells = random.between(1, 13);
        cramped(cells, random.between(1, cells.min(if cells > 9 { 4 } else { 6 })), &mut random)
    })
}

#[test]
fn small_crowded_puzzles_are_settled_as_by_brute_force() {
    for puzzle in small_puzzles(5, 500) {
        let (outcome, best) = (crowd(&puzzle, &Limits::of_nodes(100_000_000)), optimum(&puzzle));
        let status = if best.is_some() { Status::Optimal } else { Status::Unsolvable };
        assert_eq!((outcome.status, outcome.value), (status, best), "{puzzle:?}");
    }
}

#[test]
fn a_joint_search_cut_short_claims_no_more_than_the_optimum() {
    for (puzzle, nodes) in small_puzzles(6, 400).zip([30, 300, 3000, u64::MAX].into_iter().cycle()) {
        let Some(best) = optimum(&puzzle).map(|best| best as u32) else { continue };
        let (instance, agents) = (Instance::new(&puzzle), Vec::from_iter(0..puzzle.agents().len()));
        let limits = Limits::of_nodes(nodes);
        let findings = [
            joint::best_first(&instance, &agents, best / 2..best + 2, &mut Budget::new(&limits)),
            joint::from_both_ends(&instance, best + 2, &mut Budget::new(&limits)),
        ];
        for finding in findings {
            match finding {
                Some(Finding::Plan(timeline)) => {
                    assert_eq!(puzzle.check(&instance.plan(&timeline)), Ok(best as usize))
                }
                Some(Finding::AtLeast(steps)) => assert!(steps <= best && nodes < u64::MAX, "{puzzle:?}"),
                Some(Finding::Unsolvable) => panic!("{puzzle:?}"),
                None => assert!(nodes < u64::MAX),
            }
        }
    }
}

#[test]
fn an_exhausted_joint_search_proves_that_there_is_no_plan() {
    let puzzle = drawn(&["....."], &[[(0, 0), (0, 1)], [(0, 1), (0, 0)], [(0, 4), (0, 3)]]);
    let limits = Limits::default();
    for agents in [&[0, 1][..], &[0, 1, 2]] {
        let (mut incumbent, budget) =
            (Incumbent::new(&puzzle, 0, Proof::default()), &mut Budget::new(&limits));
        subsets::search_jointly(&Instance::new(&puzzle), agents, &mut incumbent, budget);
        let outcome = incumbent.finish(budget);
        assert_eq!((outcome.status, outcome.bound), (Status::Unsolvable, 0));
    }
}

#[test]
fn a_first_plan_comes_for_just_the_solvable_puzzles() {
    let limits = Limits::default();
    for puzzle in small_puzzles(9, 200) {
        let incumbent = &mut Incumbent::new(&puzzle, 0, Proof::default());
        first_plan(incumbent, &mut Budget::new(&limits));
        assert_eq!(incumbent.plan().is_some(), optimum(&puzzle).is_some(), "{puzzle:?}");
    }
}

#[test]
fn sat_finds_a_plan_at_the_optimum_and_none_below() {
    let limits = Limits::default();
    for puzzle in small_puzzles(8, 250) {
        let Some(best) = optimum(&puzzle).filter(|best| (1..16).contains(best)) else { continue };
        let (instance, agents) = (Instance::new(&puzzle), Vec::from_iter(0..puzzle.agents().len()));
        let decide =
            |horizon: i64| sat::decide(&instance, &agents, horizon as u32, &mut Budget::new(&limits));
        assert!(
            matches!(decide(best - 1), Some(Finding::AtLeast(steps)) if i64::from(steps) == best),
            "{puzzle:?}"
        );
        let Some(Finding::Plan(timeline)) = decide(best) else { panic!("{puzzle:?}") };
        assert_eq!(puzzle.check(&instance.plan(&timeline)), Ok(best as usize));
    }
}

#[test]
fn lacam_alone_plans_every_solvable_small_puzzle() {
    for puzzle in small_puzzles(7, 300).filter(|puzzle| optimum(puzzle).is_some()) {
        let (instance, limits) = (Instance::new(&puzzle), Limits::default());
        let (incumbent, budget) =
            (&mut Incumbent::new(&puzzle, 0, Proof::default()), &mut Budget::new(&limits));
        lacam::seek(&instance, &mut DistanceTables::new(&instance, budget), incumbent, budget);
        assert!(incumbent.plan().is_some(), "{puzzle:?}");
    }
}

#[test]
fn a_crowd_that_shares_one_door_is_settled_by_its_queue() {
    let rows = ["......#......", "......#......", ".............", "......#......", "......#......"];
    let ends = (0..5)
        .flat_map(|row| (0..3).flat_map(move |x| [[(row, x), (row, 12 - x)], [(row, 12 - x), (row, x)]]));
    let outcome = crowd(&drawn(&rows, &ends.collect::<Vec<_>>()), &Limits::of_nodes(20_000_000));
    assert_eq!(outcome.status, Status::Optimal, "{outcome:?}");
    assert!(outcome.proof.text.contains("15 that way and 15 the other"), "{}", outcome.proof);
}

#[test]
fn a_plan_for_a_roomy_hall_is_optimal_and_does_not_wander() {
    let puzzle = generated(Shape::Halls, Size::new(40, 40), 100, 1);
    let outcome = crowd(&puzzle, &Limits::of_nodes(20_000_000));
    assert_eq!(outcome.status, Status::Optimal);
    assert!(outcome.plan.unwrap().sum_of_costs() * 4 <= sum_of_costs_bound(&puzzle) * 5);
}

#[test]
fn a_node_limit_is_kept_and_gives_the_same_plan_each_time() {
    let puzzle = generated(Shape::Loops, Size::new(24, 24), 150, 2);
    for threads in [1, 3] {
        let limits = Limits { threads, ..Limits::of_nodes(1_500_000) };
        let [first, second] = [(); 2].map(|()| crowd(&puzzle, &limits));
        assert_eq!(first.stop, Some(Stop::Nodes));
        assert!(first.nodes < 1_600_000, "{}", first.nodes);
        assert_eq!((first.plan, first.bound, first.nodes), (second.plan, second.bound, second.nodes));
    }
}

#[test]
fn any_shortage_of_memory_ends_the_search_with_what_it_has() {
    let puzzle = generated(Shape::Halls, Size::new(40, 40), 500, 3);
    let outcomes =
        [0, 200 << 10, 2 << 20].map(|memory| crowd(&puzzle, &Limits { memory, ..Limits::default() }));
    assert!(outcomes.iter().all(|outcome| outcome.stop == Some(Stop::Memory)));
    assert_eq!(outcomes.map(|outcome| outcome.status), [Status::Unknown, Status::Unknown, Status::Feasible]);
}

fn floor(rows: u16, columns: u16, agents: usize, seed: u64) -> Puzzle {
    scenario(Maze::new(Grid::filled(Size::new(rows, columns), true)), agents, seed).unwrap()
}

#[test]
fn a_full_floor_is_sorted_in_a_few_times_its_side() {
    for (rows, columns, holes) in [(12, 12, 0), (9, 14, 0), (12, 12, 3), (2, 20, 0)] {
        let puzzle = floor(rows, columns, usize::from(rows * columns) - holes, 1);
        let outcome = crowd(&puzzle, &Limits::of_nodes(1_500_000));
        assert!(outcome.value.unwrap() <= 2 * i64::from(rows + columns), "{:?}", outcome.value);
    }
}

#[test]
fn a_first_plan_comes_where_agents_can_barely_pass() {
    let arm = format!("{0}.{0}", "#".repeat(25));
    let top = ".".repeat(51);
    let rows: Vec<&str> = std::iter::once(&top[..]).chain([&arm[..]; 25]).collect();
    let tee = drawn(&rows, &[[(0, 0), (0, 0)]]).maze().clone();
    let pillars = Maze::new(Grid::from_fn(Size::new(9, 9), |cell| cell.row % 4 != 2 || cell.column % 4 != 2));
    let limits = Limits::of_nodes(20_000_000);
    for (maze, agents) in [(&tee, 20), (&tee, 48), (&pillars, 77)] {
        let puzzle = scenario(maze.clone(), agents, 1).unwrap();
        let incumbent = &mut Incumbent::new(&puzzle, 0, Proof::default());
        first_plan(incumbent, &mut Budget::new(&limits));
        assert!(incumbent.plan().is_some(), "{agents}");
    }
}

#[test]
fn a_loose_plan_is_shortened_from_above() {
    let (puzzle, limits) = (generated(Shape::Halls, Size::new(20, 20), 60, 1), Limits::of_nodes(1_000_000));
    let (instance, budget) = (&Instance::new(&puzzle), &mut Budget::new(&limits));
    let incumbent = &mut Incumbent::new(&puzzle, 0, Proof::default());
    let tables = &mut survey(instance, incumbent, budget).unwrap();
    let bridges = &Bridges::new(&instance.graph, budget).unwrap();
    DirectPlans::new(instance, bridges, tables.lengths()).run(500_000, true, incumbent, budget);
    assert!(!incumbent.is_settled());
    squeeze::Squeeze::new(&Context::new(instance, tables, budget).unwrap()).run(incumbent, budget);
    assert!(incumbent.is_settled(), "{:?}", incumbent.value());
}
