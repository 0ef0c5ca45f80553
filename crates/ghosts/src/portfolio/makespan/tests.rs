use gridwright_base::{Grid, Limits, Outcome, Proof, Size, Status};

use super::*;
use crate::generate::{Shape, scenario};
use crate::samples::{drawn, generated, optimum, small_puzzles};
use crate::{Algorithm, Maze, Objective, Options, Plan};

fn crowd(puzzle: &Puzzle, limits: &Limits) -> Outcome<Plan> {
    crate::solve(puzzle, Algorithm::Crowd, limits)
}

#[test]
fn small_crowded_puzzles_are_settled_as_by_brute_force() {
    for puzzle in small_puzzles(5, 300) {
        let (outcome, best) = (crowd(&puzzle, &Limits::of_nodes(100_000_000)), optimum(&puzzle));
        let status = if best.is_some() { Status::Optimal } else { Status::Unsolvable };
        assert_eq!((outcome.status, outcome.value), (status, best), "{puzzle:?}");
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
        [0, 200 << 10, 800 << 10].map(|memory| crowd(&puzzle, &Limits { memory, ..Limits::default() }));
    assert_eq!(outcomes.each_ref().map(|outcome| outcome.stop), [Some(Stop::Memory); 3]);
    assert_eq!(outcomes.map(|outcome| outcome.status), [Status::Unknown, Status::Unknown, Status::Feasible]);
}

#[test]
fn a_full_floor_is_circulated() {
    for (rows, columns, holes) in [(8, 8, 0), (5, 9, 3), (2, 12, 0)] {
        let maze = Maze::new(Grid::filled(Size::new(rows, columns), true));
        let puzzle = scenario(maze, usize::from(rows * columns) - holes, 1).unwrap();
        let (instance, limits) = (&Instance::new(&puzzle), Limits::default());
        let (incumbent, budget) =
            (&mut Incumbent::new(&puzzle, 0, Proof::default()), &mut Budget::new(&limits));
        let (bridges, tables) = analyse(instance, incumbent, budget).unwrap();
        DirectPlans::new(instance, &bridges, tables.lengths()).run(Aim::AnyPlan, incumbent, budget);
        assert_eq!(incumbent.algorithm(), Some("circulation"));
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
        let options = Options { objective: Objective::MakespanThenCosts, ..Options::default() };
        assert!(
            crate::solve_with(&puzzle, &options, &Limits::of_nodes(3_000_000)).0.plan.is_some(),
            "{agents}"
        );
    }
}

#[test]
fn a_share_of_the_budget_does_not_cut_the_first_plan_short() {
    let puzzle = generated(Shape::Tree, Size::new(41, 41), 200, 1);
    let (ample, fresh) = (Limits::default(), || Incumbent::new(&puzzle, 0, Proof::default()));
    let (first, budget) = (&mut fresh(), &mut Budget::new(&ample));
    first_plan(first, budget);
    assert!(first.plan().is_some());
    let (incumbent, limits) = (&mut fresh(), Limits::of_nodes(budget.spent() * 5 / 4));
    solve_within(0.5, incumbent, &mut Budget::new(&limits));
    assert!(incumbent.plan().is_some());
}

#[test]
fn a_poor_plan_to_start_from_switches_no_stage_off() {
    let (top, arm) = (".".repeat(21), format!("{0}.{0}", "#".repeat(10)));
    let rows: Vec<&str> = std::iter::once(&top[..]).chain([&arm[..]; 10]).collect();
    let puzzle = scenario(drawn(&rows, &[[(0, 0), (0, 0)]]).maze().clone(), 14, 1).unwrap();
    let solve = |start| {
        crate::solve_with(&puzzle, &Options { start, ..Options::default() }, &Limits::of_nodes(500_000)).0
    };
    let fresh = solve(None);
    let idle = |path: &Vec<_>| [&vec![path[0]; 30][..], path].concat();
    let poor = Plan { paths: fresh.plan.unwrap().paths.iter().map(idle).collect() };
    assert!(solve(Some(poor)).value.unwrap() <= fresh.value.unwrap() + 2);
}

#[test]
fn threads_that_share_a_negotiation_settle_a_crowd_with_little_more_work_than_one() {
    let puzzle = generated(Shape::Loops, Size::new(91, 91), 240, 0);
    let limits = [1, 2].map(|threads| Limits { threads, ..Limits::of_nodes(30_000_000) });
    let [alone, shared] = limits.map(|limits| crowd(&puzzle, &limits));
    let unrepeatable = crowd(&puzzle, &Limits { threads: 3, ..Limits::default() });
    for outcome in [&alone, &shared, &unrepeatable] {
        assert_eq!(
            (outcome.status, outcome.algorithm, outcome.rejected),
            (Status::Optimal, "negotiation", 0)
        );
    }
    assert!(shared.nodes < 3 * alone.nodes, "{} {}", shared.nodes, alone.nodes);
}
