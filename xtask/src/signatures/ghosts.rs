//! Mazes for the searches of a few ghosts, and crowds that need each stage of the search for many.

use gridwright_base::{Limits, Outcome, Size};
use gridwright_ghosts::generate::{Recipe, Shape, scenario};
use gridwright_ghosts::{Algorithm, Objective, Options, Plan, Puzzle, solve, solve_with};

use crate::arena::ghosts::families::Floor;

const NODES: u64 = 3_000_000;

/// Stages that the cases below need not reach, each with a floor, its side and the agents. The first seed whose plan
/// comes from that stage is recorded.
const STAGES: &[(&str, Floor, u16, usize)] = &[
    ("layers", Floor::Drawn(Shape::Loops), 12, 3),
    ("push and swap", Floor::Tee, 21, 14),
    ("circulation", Floor::Open, 10, 100),
    ("joint search", Floor::Drawn(Shape::Snake), 10, 4),
    ("sat", Floor::Scattered, 4, 10),
];

/// A shape, a side, the agents, the algorithms and the threads.
const CASES: &[(Shape, u16, usize, &[Algorithm], usize)] = &[
    (Shape::Tree, 10, 3, Algorithm::ALL, 1),
    (Shape::Loops, 10, 2, Algorithm::ALL, 1),
    (Shape::Snake, 16, 3, &[Algorithm::Auto], 1),
    (Shape::Halls, 16, 3, &[Algorithm::Auto], 1),
    (Shape::Corridor, 64, 3, &[Algorithm::Auto], 1),
    (Shape::Loops, 200, 3, &[Algorithm::Auto], 1),
    (Shape::Tree, 20, 20, &[Algorithm::Auto], 1),
    (Shape::Loops, 10, 14, &[Algorithm::Auto], 1),
    (Shape::Loops, 24, 80, &[Algorithm::Auto], 2),
    (Shape::Halls, 32, 400, &[Algorithm::Auto], 1),
    (Shape::Halls, 100, 300, &[Algorithm::Auto], 1),
];

/// The same for the other objectives: the joint search, the cores, the prices, and a negotiation on two threads.
const COST_NODES: u64 = 1_500_000;
const COST_CASES: &[(Shape, u16, usize, Objective, usize)] = &[
    (Shape::Tree, 16, 3, Objective::SumOfCosts, 1),
    (Shape::Halls, 24, 30, Objective::SumOfCosts, 1),
    (Shape::Halls, 20, 100, Objective::SumOfCosts, 1),
    (Shape::Halls, 20, 100, Objective::SumOfCosts, 2),
    (Shape::Loops, 16, 12, Objective::MakespanThenCosts, 1),
];

pub(super) fn lines() -> Vec<String> {
    let mut lines = Vec::from_iter(STAGES.iter().map(stage_line));
    for &(shape, side, ghosts, algorithms, threads) in CASES {
        for &algorithm in algorithms {
            let limits = Limits { threads, ..Limits::of_nodes(NODES) };
            lines.push(line(shape, side, ghosts, algorithm.name(), |puzzle| {
                solve(puzzle, algorithm, &limits)
            }));
        }
    }
    for &(shape, side, ghosts, objective, threads) in COST_CASES {
        let (options, limits) =
            (Options { objective, ..Options::default() }, Limits { threads, ..Limits::of_nodes(COST_NODES) });
        let method = format!("{}/{threads}", objective.name());
        lines.push(line(shape, side, ghosts, &method, |puzzle| solve_with(puzzle, &options, &limits).0));
    }
    lines
}

fn line(
    shape: Shape,
    side: u16,
    ghosts: usize,
    method: &str,
    solve: impl Fn(&Puzzle) -> Outcome<Plan>,
) -> String {
    let maze = Recipe { shape, size: Size::new(side, side), ghosts }.maze(1);
    let outcome = solve(&scenario(maze, ghosts, 1).expect("the agents fit"));
    outcome_line(&format!("{}-{side}-{ghosts}", shape.name()), method, &outcome)
}

fn stage_line(&(stage, floor, side, agents): &(&str, Floor, u16, usize)) -> String {
    let mut nodes_left = 20 * NODES;
    for seed in 0..10_000 {
        let limits = Limits::of_nodes(NODES.min(nodes_left));
        let outcome = solve(&floor.generate(side, agents, seed), Algorithm::Auto, &limits);
        if outcome.algorithm == stage {
            return outcome_line(&format!("seed-{seed}-{side}-{agents}"), "auto", &outcome);
        }
        nodes_left = nodes_left.saturating_sub(outcome.nodes);
    }
    format!("no plan comes from {stage}")
}

fn outcome_line(case: &str, method: &str, outcome: &Outcome<Plan>) -> String {
    let cells = outcome.plan.iter().flat_map(|plan| &plan.paths).flatten();
    super::line::line(case, method, outcome, cells.flat_map(|cell| [cell.row, cell.column]))
}
