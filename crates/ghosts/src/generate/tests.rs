use gridwright_base::{Limits, Random, Size};

use super::*;
use crate::format::contest::write;
use crate::promises::{Broken, broken};
use crate::{Algorithm, solve};

fn answer(puzzle: &Puzzle, algorithm: Algorithm) -> Option<i64> {
    solve(puzzle, algorithm, &Limits::default()).value
}

#[test]
fn the_contests_shapes_keep_every_promise() {
    let (mut random, mut made) = (Random::new(0), 0);
    for seed in 0..3000 {
        let side = if seed % 10 == 0 { 16 } else { 7 };
        let [rows, columns] = [(); 2].map(|()| random.between(4, side) as u16);
        let shape = random.pick(&[Shape::Tree, Shape::Corridor, Shape::Snake]);
        let recipe = Recipe { shape, size: Size::new(rows, columns), ghosts: random.between(1, 3) };
        let Ok(puzzle) = recipe.generate(seed) else { continue };
        let drawing = write(&puzzle).unwrap();
        assert_eq!(broken(&puzzle), [], "{drawing}");
        assert!(answer(&puzzle, Algorithm::Auto).is_some(), "{drawing}");
        made += 1;
    }
    assert!(made > 2500, "{made}");
}

#[test]
fn more_than_three_ghosts_in_a_tree_are_solvable_too() {
    for seed in 0..60 {
        let puzzle = Recipe { shape: Shape::Tree, size: Size::new(6, 6), ghosts: 4 }.generate(seed).unwrap();
        assert!(answer(&puzzle, Algorithm::Bfs).is_some(), "{}", write(&puzzle).unwrap());
    }
}

#[test]
fn the_other_shapes_break_only_the_promises_that_they_mean_to() {
    for seed in 0..20 {
        let kinds = |shape| broken(&Recipe { shape, ..Recipe::CONTEST }.generate(seed).unwrap());
        assert!(matches!(kinds(Shape::Loops)[..], [Broken::Walls(_)]));
        assert!(matches!(kinds(Shape::Halls)[..], [Broken::Walls(_), Broken::Block(_)]));
        let room = Recipe { shape: Shape::Crowded, ..Recipe::CONTEST }.generate(seed).unwrap();
        assert!((6..=10).contains(&room.maze().open_cells().count()));
    }
}

#[test]
fn any_size_gives_a_puzzle_or_a_reason() {
    for shape in Shape::all() {
        for size in Size::new(6, 6).cells().map(|cell| Size::new(cell.row, cell.column)) {
            let made = [0, 1, 9].map(|ghosts| Recipe { shape, size, ghosts }.generate(0).is_ok());
            assert!(!made[0] && !made[2] && (made[1] || size.area() < 16 || size.rows.min(size.columns) < 3));
        }
        assert!(Recipe { shape, size: Size::new(90, 130), ghosts: 26 }.generate(0).is_ok(), "{shape:?}");
    }
}

#[test]
fn a_smaller_scenario_opens_a_larger_one() {
    let maze = Recipe { shape: Shape::Halls, ..Recipe::CONTEST }.maze(2);
    let room = maze.open_cells().count();
    let full = scenario(maze.clone(), room, 7).unwrap();
    assert_eq!(scenario(maze.clone(), 10, 7).unwrap().agents(), &full.agents()[..10]);
    assert!(matches!(scenario(maze, room + 1, 7), Err(Impossible::NoRoom(_))));
}

#[test]
fn a_hard_case_is_far_longer_and_keeps_the_promises() {
    let recipe = Recipe { size: Size::new(8, 8), ..Recipe::CONTEST };
    let hard = recipe.generate_hard(1, 1500).unwrap();
    assert_eq!(broken(&hard), []);
    let lengths = [&recipe.generate(1).unwrap(), &hard].map(|puzzle| answer(puzzle, Algorithm::Bfs).unwrap());
    assert!(lengths[1] >= 2 * lengths[0], "{lengths:?}");
    assert_eq!(Recipe { shape: Shape::Halls, ..recipe }.generate_hard(1, 1), Err(Impossible::BeyondContest));
}
