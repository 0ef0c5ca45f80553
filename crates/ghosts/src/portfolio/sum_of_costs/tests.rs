use gridwright_base::{Limits, Size, Status};

use crate::generate::Shape;

use crate::samples::{drawn, generated};
use crate::{Algorithm, Objective, Options, Plan, Puzzle, solve_with};

fn solved(puzzle: &Puzzle, objective: Objective, limits: &Limits) -> gridwright_base::Outcome<Plan> {
    solve_with(puzzle, &Options { objective, ..Options::default() }, limits).0
}

#[test]
fn a_crowd_is_annealed_and_bounded_the_same_way_each_time_on_any_number_of_threads() {
    let puzzle = generated(Shape::Halls, Size::new(24, 24), 130, 3);
    for threads in [1, 3] {
        let limits = Limits { threads, ..Limits::of_nodes(800_000) };
        let [first, second] = [(); 2].map(|()| solved(&puzzle, Objective::SumOfCosts, &limits));
        assert!(first.bound as u64 > crate::sum_of_costs_bound(&puzzle) && first.algorithm != "lacam");
        assert_eq!((first.plan, first.bound, first.nodes), (second.plan, second.bound, second.nodes));
    }
}

#[test]
fn threads_that_need_not_repeat_keep_their_reservations_true() {
    let puzzle = generated(Shape::Halls, Size::new(24, 24), 130, 3);
    let outcome =
        solved(&puzzle, Objective::SumOfCosts, &Limits { threads: 3, gap: 0.3, ..Limits::default() });
    assert_eq!((outcome.rejected, outcome.stop), (0, Some(gridwright_base::Stop::Gap)));
}

#[test]
fn an_agent_that_must_lose_time_waits() {
    let puzzle = drawn(&["....."; 6], &[[(3, 1), (3, 2)], [(0, 2), (4, 2)], [(1, 2), (5, 2)]]);
    for seed in 0..20 {
        let plan =
            solved(&puzzle, Objective::SumOfCosts, &Limits { seed, ..Limits::default() }).plan.unwrap();
        assert_eq!(plan.paths[0].windows(2).filter(|step| step[0] != step[1]).count(), 1);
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
