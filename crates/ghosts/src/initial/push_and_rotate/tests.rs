use gridwright_base::{Cell, Grid, Limits, Random, Size};

use super::*;
use crate::generate::{Shape, scenario};
use crate::samples::{cramped, generated, optimum};
use crate::{Agent, Maze, Puzzle, bound};

/// The makespan of the constructed plan, or `None` if the test of solvability refutes the puzzle.
fn constructed(puzzle: &Puzzle) -> Option<usize> {
    let (instance, limits) = (Instance::new(puzzle), Limits::default());
    let budget = &mut Budget::new(&limits);
    let bridges = Bridges::new(&instance.graph, budget).unwrap();
    if bound::refute(&instance, &bridges).is_some() {
        return None;
    }
    let distances = vec![0; instance.agent_count()];
    let timeline =
        plan(&instance, &instance.starts, &bridges, &distances, instance.agent_count() % 2, budget)
            .unwrap_or_else(|| panic!("{puzzle:?}"));
    Some(puzzle.check(&instance.plan(&timeline)).unwrap_or_else(|fault| panic!("{fault}: {puzzle:?}")))
}

/// The same maze and starts, with goals that random steps and turns of squares lead to: mostly solvable, even
/// where hardly any other goals are. One trade of goals then makes many of them unsolvable.
fn stirred(puzzle: &Puzzle, random: &mut Random) -> Puzzle {
    let maze = puzzle.maze();
    let mut cells: Vec<Cell> = puzzle.agents().iter().map(|agent| agent.start).collect();
    for _ in 0..400 * cells.len() {
        let agent = random.below(cells.len());
        let free: Vec<Cell> = maze.neighbours(cells[agent]).filter(|side| !cells.contains(side)).collect();
        let Cell { row, column } = cells[agent];
        let square =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(down, right)| Cell::new(row + down, column + right));
        if square.iter().all(|&cell| maze.is_open(cell)) && random.chance(0.3) {
            for cell in &mut cells {
                *cell =
                    square.iter().position(|corner| corner == cell).map_or(*cell, |at| square[(at + 1) % 4]);
            }
        } else if !free.is_empty() {
            cells[agent] = random.pick(&free);
        }
    }
    let [first, second] = [(); 2].map(|()| random.below(cells.len()));
    if random.chance(0.5) {
        cells.swap(first, second);
    }
    let agents = puzzle.agents().iter().zip(cells).map(|(agent, goal)| Agent { goal, ..*agent });
    Puzzle::new(maze.clone(), agents.collect()).unwrap()
}

#[test]
fn a_plan_is_constructed_just_where_brute_force_finds_one() {
    let mut random = Random::new(1);
    for _ in 0..600 {
        let cells = random.between(1, 10);
        let puzzle = cramped(cells, random.between(1, cells.min(6)), &mut random);
        assert_eq!(constructed(&puzzle).is_some(), optimum(&puzzle).is_some(), "{puzzle:?}");
    }
}

#[test]
fn every_tight_puzzle_that_is_not_refuted_gets_a_plan() {
    let (mut random, mut planned) = (Random::new(2), 0);
    for _ in 0..1500 {
        let size = Size::new(random.between(2, 7) as u16, random.between(3, 8) as u16);
        let openness = random.pick(&[0.55, 0.7, 0.85]);
        let maze = Maze::new(Grid::from_fn(size, |_| random.chance(openness)));
        let mut cells: Vec<Cell> = maze.open_cells().collect();
        random.shuffle(&mut cells);
        cells.truncate(cells.len().saturating_sub(random.pick(&[0, 1, 1, 2, 2, 3, 4, 6, 9])));
        let agents = cells.iter().map(|&cell| Agent { start: cell, goal: cell }).collect();
        let Ok(at_rest) = Puzzle::new(maze, agents) else { continue };
        planned += usize::from(constructed(&stirred(&at_rest, &mut random)).is_some());
    }
    assert!(planned > 700, "{planned}");
}

#[test]
fn every_kind_of_cycle_is_sorted_at_every_density() {
    let drawings: [&[&str]; 6] = [
        &["...", ".#.", "..."],
        &["....", ".#.#", "...#"],
        &["..#", "...", "#.."],
        &["...##", ".#.##", ".....", "##.#.", "##..."],
        &[".....", ".#.#.", "....."],
        &["..###..", ".......", "###.###"],
    ];
    for rows in drawings {
        let open = rows.concat().chars().map(|character| character == '.').collect();
        let maze = Maze::new(Grid::new(Size::new(rows.len() as u16, rows[0].len() as u16), open));
        let cells = maze.open_cells().count();
        let puzzles = (1..=cells).flat_map(|agents| (0..12).map(move |seed| (agents, seed)));
        let planned =
            puzzles.filter_map(|(agents, seed)| constructed(&scenario(maze.clone(), agents, seed).unwrap()));
        assert!(planned.count() > 24, "{rows:?}");
    }
}

#[test]
fn a_large_crowd_moves_in_parallel() {
    for shape in [Shape::Tree, Shape::Loops, Shape::Halls] {
        let puzzle = generated(shape, Size::new(41, 41), 2 * LEAST_RELAYED_AGENTS.get(), 1);
        let one_by_one = crate::sum_of_costs_bound(&puzzle) as usize;
        assert!(constructed(&puzzle).unwrap() * 4 < one_by_one, "{shape:?}");
    }
}
