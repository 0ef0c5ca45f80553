//! The kinds of crowd that the arena generates.

use gridwright_base::{Grid, Random, Size};
use gridwright_ghosts::Objective::{self, Makespan, SumOfCosts};
use gridwright_ghosts::generate::{Recipe, Shape, scenario};
use gridwright_ghosts::{Maze, Puzzle};

use self::Floor::{Drawn, Open, Rooms, Scattered, Tee};

#[derive(Clone, Copy)]
pub enum Floor {
    Drawn(Shape),
    Open,
    /// A fifth of the cells are walls.
    Scattered,
    /// Square rooms of this pitch, with a door in most walls.
    Rooms(u16),
    /// Three corridors that meet.
    Tee,
}

/// A name, the objective, the floor, its side, and the agents.
pub const FAMILIES: &[(&str, Objective, Floor, u16, usize)] = &[
    ("makespan-few", Makespan, Drawn(Shape::Tree), 11, 8),
    ("makespan-packed", Makespan, Scattered, 4, 9),
    ("makespan-snake", Makespan, Drawn(Shape::Snake), 16, 5),
    ("makespan-open", Makespan, Scattered, 32, 450),
    ("makespan-rooms", Makespan, Rooms(8), 40, 400),
    ("makespan-corridors", Makespan, Drawn(Shape::Loops), 41, 200),
    ("makespan-long", Makespan, Drawn(Shape::Loops), 101, 330),
    ("makespan-tree", Makespan, Drawn(Shape::Tree), 41, 100),
    ("makespan-tee", Makespan, Tee, 31, 16),
    ("makespan-full", Makespan, Open, 14, 192),
    ("makespan-huge", Makespan, Rooms(16), 192, 1500),
    ("costs-few", SumOfCosts, Drawn(Shape::Tree), 16, 3),
    ("costs-snake", SumOfCosts, Drawn(Shape::Snake), 16, 3),
    ("costs-proofs", SumOfCosts, Scattered, 32, 55),
    ("costs-open", SumOfCosts, Open, 24, 250),
    ("costs-full", SumOfCosts, Open, 10, 97),
    ("costs-scattered", SumOfCosts, Scattered, 32, 200),
    ("costs-rooms", SumOfCosts, Rooms(8), 40, 150),
    ("costs-corridors", SumOfCosts, Drawn(Shape::Loops), 31, 50),
    ("costs-tree", SumOfCosts, Drawn(Shape::Tree), 25, 25),
    ("costs-huge", SumOfCosts, Scattered, 160, 600),
];

impl Floor {
    pub fn generate(self, side: u16, agents: usize, seed: u64) -> Puzzle {
        let (size, mut random) = (Size::new(side, side), Random::new(seed));
        // A small scattered floor can fall into parts that are all too small.
        let mut puzzles = std::iter::repeat_with(|| scenario(self.maze(size, &mut random), agents, seed));
        puzzles.find_map(Result::ok).expect("the draws never end")
    }

    fn maze(self, size: Size, random: &mut Random) -> Maze {
        Maze::new(match self {
            Drawn(shape) => return Recipe { shape, size, ghosts: 1 }.maze(random.bits()),
            Open => Grid::filled(size, true),
            Scattered => Grid::from_fn(size, |_| random.chance(0.8)),
            Tee => Grid::from_fn(size, |cell| {
                cell.row == 0 || cell.column == size.columns / 2 && cell.row <= size.rows / 2
            }),
            Rooms(pitch) => {
                let salt = random.bits();
                Grid::from_fn(size, |cell| {
                    let [row, column] = [cell.row, cell.column].map(|line| line % pitch);
                    let wall = [cell.row / pitch, cell.column / pitch, u16::from(row == 0)];
                    let mut own = Random::new(
                        wall.iter().fold(salt, |key, &part| key.rotate_left(16) ^ u64::from(part)),
                    );
                    let is_door = usize::from(row + column) == own.between(1, usize::from(pitch) - 1)
                        && own.chance(0.8);
                    row != 0 && column != 0 || is_door
                })
            }
        })
    }
}
