//! Mazes for the searches of a few ghosts, and crowds that need each stage of the search for many.

use gridwright_base::{Limits, Size};
use gridwright_ghosts::generate::{Recipe, Shape, scenario};
use gridwright_ghosts::{Algorithm, solve};

const NODES: u64 = 6_000_000;

/// A shape, a side, the agents, the algorithms and the threads.
const CASES: &[(Shape, u16, usize, &[Algorithm], usize)] = &[
    (Shape::Tree, 10, 3, Algorithm::ALL, 1),
    (Shape::Loops, 10, 2, Algorithm::ALL, 1),
    (Shape::Snake, 16, 3, &[Algorithm::Auto], 1),
    (Shape::Halls, 16, 3, &[Algorithm::Auto], 1),
    (Shape::Corridor, 64, 3, &[Algorithm::Auto], 1),
    (Shape::Loops, 200, 3, &[Algorithm::Auto], 1),
    (Shape::Tree, 9, 5, &[Algorithm::Auto], 1),
    (Shape::Tree, 20, 20, &[Algorithm::Auto], 1),
    (Shape::Loops, 10, 14, &[Algorithm::Auto], 1),
    (Shape::Loops, 24, 80, &[Algorithm::Auto], 2),
    (Shape::Halls, 8, 24, &[Algorithm::Auto], 1),
    (Shape::Halls, 32, 400, &[Algorithm::Auto], 1),
    (Shape::Halls, 100, 300, &[Algorithm::Auto], 1),
];

pub(super) fn lines() -> Vec<String> {
    let mut lines = Vec::new();
    for &(shape, side, ghosts, algorithms, threads) in CASES {
        let maze = Recipe { shape, size: Size::new(side, side), ghosts }.maze(1);
        let puzzle = scenario(maze, ghosts, 1).expect("the agents fit");
        for &algorithm in algorithms {
            let outcome = solve(&puzzle, algorithm, &Limits { threads, ..Limits::of_nodes(NODES) });
            let cells = outcome.plan.iter().flat_map(|plan| &plan.paths).flatten();
            let name = format!("{}-{side}-{ghosts}", shape.name());
            lines.push(super::line(
                &name,
                algorithm.name(),
                &outcome,
                cells.flat_map(|cell| [cell.row, cell.column]),
            ));
        }
    }
    lines
}
