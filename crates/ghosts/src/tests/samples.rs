//! Puzzles for the tests of the crowd search and its bounds.

use gridwright_base::{Cell, Grid, Limits, Random, Size, Status};

use crate::generate::{Recipe, Shape, scenario};
use crate::graph::Instance;
use crate::routing::space::{MAX_HORIZON, Path, Space};
use crate::routing::sweep::Router;
use crate::{Agent, Algorithm, Maze, Puzzle};

/// A connected maze of `cells` cells, mostly corridors, with its agents anywhere.
pub(crate) fn cramped(cells: usize, agents: usize, random: &mut Random) -> Puzzle {
    let size = Size::new(5, 6);
    let cycle_chance = random.pick(&[0.001, 0.05, 0.5]);
    let mut open = Grid::filled(size, false);
    let mut dug = vec![Cell::new(2, 2)];
    open[dug[0]] = true;
    while dug.len() < cells {
        let from = if random.chance(0.7) { dug[dug.len() - 1] } else { random.pick(&dug) };
        let cell = random.pick(&size.neighbours(from).collect::<Vec<_>>());
        let touches = size.neighbours(cell).filter(|&side| open[side]).count();
        if !open[cell] && (touches == 1 || random.chance(cycle_chance)) {
            open[cell] = true;
            dug.push(cell);
        }
    }
    let [starts, goals] = [(); 2].map(|()| {
        random.shuffle(&mut dug);
        dug[..agents].to_vec()
    });
    let agents = starts.into_iter().zip(goals).map(|(start, goal)| Agent { start, goal }).collect();
    Puzzle::new(Maze::new(open), agents).unwrap()
}

pub(crate) fn generated(shape: Shape, size: Size, agents: usize, seed: u64) -> Puzzle {
    scenario(Recipe { shape, size, ghosts: agents }.maze(seed), agents, seed).unwrap()
}

/// The maze of `rows`, where `#` is wall, with agents from and to the given rows and columns.
pub(crate) fn drawn(rows: &[&str], agents: &[[(u16, u16); 2]]) -> Puzzle {
    let open = rows.iter().flat_map(|row| row.chars()).map(|character| character != '#').collect();
    let maze = Maze::new(Grid::new(Size::new(rows.len() as u16, rows[0].len() as u16), open));
    let agent = |ends: &[(u16, u16); 2]| {
        let [start, goal] = ends.map(|(row, column)| Cell::new(row, column));
        Agent { start, goal }
    };
    Puzzle::new(maze, agents.iter().map(agent).collect()).unwrap()
}

/// The least makespan, by a plain search of all joint positions.
pub(crate) fn optimum(puzzle: &Puzzle) -> Option<i64> {
    let outcome = crate::solve(puzzle, Algorithm::Bidirectional, &Limits::default());
    assert!(matches!(outcome.status, Status::Optimal | Status::Unsolvable));
    outcome.value
}

/// Crowded puzzles that brute force can settle.
pub(crate) fn small_puzzles(seed: u64, count: usize) -> impl Iterator<Item = Puzzle> {
    let mut random = Random::new(seed);
    (0..count).map(move |_| {
        let cells = random.between(1, 13);
        cramped(cells, random.between(1, cells.min(if cells > 9 { 4 } else { 6 })), &mut random)
    })
}

pub(crate) const MEMORY: u64 = 1 << 30;

pub(crate) fn space_of(puzzle: &Puzzle) -> Space {
    Space::new(&Instance::new(puzzle), MAX_HORIZON)
}

pub(crate) fn shortest_paths(router: &mut Router, space: &Space, random: &mut Random) -> Vec<Path> {
    (0..space.agent_count()).map(|agent| router.shortest_path(agent, random)).collect()
}
