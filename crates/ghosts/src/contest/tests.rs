//! Each search by itself against the plain one. The cascade alone would seldom reach the later ones.

use gridwright_base::{Cell, Grid, Limits, Outcome, Random, Size, Status, Stop, Vectors};

use super::*;
use crate::generate::{Recipe, Shape};
use crate::{Agent, Algorithm, Maze, Plan, Puzzle};

/// Two or three ghosts anywhere in a small maze, which need not be connected.
fn small_puzzles(count: usize) -> impl Iterator<Item = Puzzle> {
    let mut random = Random::new(1601);
    let puzzle = move || {
        let size = Size::new(random.between(1, 5) as u16, random.between(2, 6) as u16);
        let framed = Size::new(size.rows + 2, size.columns + 2);
        let maze = match random.chance(0.5) {
            true => Maze::new(Grid::from_fn(size, |_| random.chance(0.7))),
            false => Recipe { shape: random.pick(Shape::ALL), size: framed, ghosts: 3 }.maze(random.bits()),
        };
        let mut starts: Vec<Cell> = maze.open_cells().collect();
        let mut goals = starts.clone();
        random.shuffle(&mut starts);
        random.shuffle(&mut goals);
        let agents = starts.into_iter().zip(goals).map(|(start, goal)| Agent { start, goal });
        Puzzle::new(maze, agents.take(random.pick(&[2, 3, 3, 3])).collect())
    };
    std::iter::repeat_with(puzzle).flatten().filter(|puzzle| puzzle.agents().len() > 1).take(count)
}

fn outcome(puzzle: &Puzzle, limits: &Limits, search: impl FnOnce(&mut Run)) -> Outcome<Plan> {
    let mut run = Run::new(puzzle, limits);
    search(&mut run);
    run.incumbent.finish(&run.budget)
}

fn answer(puzzle: &Puzzle, search: impl FnOnce(&mut Run)) -> (Status, Option<i64>) {
    let outcome = outcome(puzzle, &Limits::default(), search);
    (outcome.status, outcome.value)
}

fn by_junctions(run: &mut Run) {
    assert!(solve_by_junctions(run, usize::MAX));
}

fn by_layers<const WORDS: usize>(run: &mut Run) {
    let mut board = Board::<WORDS>::new(run.puzzle().maze(), Vectors::detect(), u64::MAX).unwrap();
    let team = &[0, 1, 2][..run.puzzle().agents().len()];
    let distance = team.iter().map(|&ghost| board.distance(run, ghost).unwrap()).max().unwrap();
    run.prove(team, distance);
    if distance == 0 {
        return solve(run, Vectors::detect());
    }
    let paths = board.layers(run, team, Effort::ALL).unwrap();
    run.offer(paths, "layers");
}

/// The same puzzle with its last cell at the far corner of what a board of `side` holds.
fn in_corner(puzzle: &Puzzle, side: u16) -> Puzzle {
    let size = puzzle.maze().size();
    let (down, right) = (side - 1 - size.rows, side - 1 - size.columns);
    let moved = |cell: Cell| Cell::new(cell.row + down, cell.column + right);
    let mut open = Grid::filled(Size::new(side - 1, side - 1), false);
    puzzle.maze().open_cells().for_each(|cell| open[moved(cell)] = true);
    let agents =
        puzzle.agents().iter().map(|agent| Agent { start: moved(agent.start), goal: moved(agent.goal) });
    Puzzle::new(Maze::new(open), agents.collect()).unwrap()
}

#[test]
fn every_search_agrees_with_the_plain_one() {
    let mut unsolvable = 0;
    for puzzle in small_puzzles(2000) {
        let expected = answer(&puzzle, |run| run.search(Algorithm::Bidirectional));
        assert_eq!(answer(&puzzle, by_junctions), expected, "{puzzle:?}");
        assert_eq!(answer(&puzzle, |run| solve(run, Vectors::detect())), expected, "{puzzle:?}");
        match expected.0 {
            Status::Unsolvable => unsolvable += 1,
            _ => assert_eq!(answer(&puzzle, by_layers::<4>), expected, "{puzzle:?}"),
        }
    }
    assert!((200..1200).contains(&unsolvable), "{unsolvable}");
}

#[test]
fn every_size_of_board_gives_the_same_answers_up_to_its_edge() {
    for puzzle in small_puzzles(200) {
        let expected = answer(&puzzle, by_junctions);
        if expected.0 == Status::Optimal {
            assert_eq!(answer(&in_corner(&puzzle, 16), by_layers::<4>), expected);
            assert_eq!(answer(&in_corner(&puzzle, 32), by_layers::<16>), expected);
            assert_eq!(answer(&in_corner(&puzzle, 64), by_layers::<64>), expected);
            // Some of these straddle the two words of a row.
            assert_eq!(answer(&in_corner(&puzzle, 68), by_layers::<256>), expected);
            assert_eq!(answer(&in_corner(&puzzle, 128), by_layers::<256>), expected);
        }
        for side in [17, 33, 65, 129] {
            assert_eq!(answer(&in_corner(&puzzle, side), |run| solve(run, Vectors::detect())), expected);
        }
    }
}

#[test]
fn the_two_exact_searches_agree_on_longer_corridors() {
    for shape in [Shape::Tree, Shape::Corridor, Shape::Snake, Shape::Loops] {
        for seed in 0..100 {
            let puzzle = Recipe { shape, size: Size::new(10, 11), ghosts: 3 }.generate(seed).unwrap();
            let expected = answer(&puzzle, by_junctions);
            if expected.0 == Status::Optimal {
                assert_eq!(answer(&puzzle, by_layers::<4>), expected, "{shape:?} {seed}");
            }
        }
    }
}

#[test]
fn vectors_change_neither_the_plan_nor_the_work() {
    for (side, seed) in
        [16, 30, 70].into_iter().flat_map(|side| (0..1600 / side).map(move |seed| (side, seed)))
    {
        let puzzle = Recipe { size: Size::new(side, side), ..Recipe::CONTEST }.generate(seed.into()).unwrap();
        let [portable, best] = [Vectors::Portable, Vectors::detect()]
            .map(|tier| outcome(&puzzle, &Limits::default(), |run| solve(run, tier)));
        assert_eq!(best.status, Status::Optimal);
        assert_eq!((portable.plan, portable.nodes), (best.plan, best.nodes));
    }
}

#[test]
fn a_limit_leaves_a_true_bound_and_no_false_verdict() {
    let mut stopped = 0;
    for (seed, shape) in (0..60).zip([Shape::Tree, Shape::Corridor].into_iter().cycle()) {
        let puzzle = Recipe { shape, ..Recipe::CONTEST }.generate(seed).unwrap();
        let optimum = answer(&puzzle, |run| run.search(Algorithm::Auto)).1.unwrap();
        for &algorithm in Algorithm::ALL {
            let tight = Limits { memory: 4000, ..Limits::of_nodes(100_000) };
            for limits in [Limits::of_nodes(20), Limits::of_nodes(150), tight] {
                let outcome = crate::solve(&puzzle, algorithm, &limits);
                assert!(outcome.bound <= optimum && outcome.status != Status::Unsolvable);
                assert_eq!(outcome.stop.is_none(), outcome.value == Some(outcome.bound));
                stopped += usize::from(algorithm == Algorithm::Auto && outcome.stop == Some(Stop::Nodes));
            }
        }
    }
    assert!(stopped > 10, "{stopped}");
}

#[test]
fn a_vast_snake_takes_little_work() {
    let recipe = Recipe { shape: Shape::Snake, size: Size::new(300, 300), ghosts: 3 };
    for seed in 0..4 {
        let outcome =
            crate::solve(&recipe.generate(seed).unwrap(), Algorithm::Auto, &Limits::of_nodes(50_000));
        assert_eq!(outcome.status, Status::Optimal);
    }
}

#[test]
fn a_limit_before_the_proof_still_leaves_a_plan() {
    // Two halls and a winding corridor, which one ghost takes against the other two.
    let size = Size::new(40, 40);
    let is_open = |Cell { row, column }| {
        !(12..27).contains(&row) || row % 2 == 1 || column == [39, 0][usize::from(row % 4 / 2)]
    };
    let agent = |from, to, column| Agent { start: Cell::new(from, column), goal: Cell::new(to, column) };
    let agents = vec![agent(0, 39, 5), agent(39, 0, 6), agent(39, 0, 7)];
    let puzzle = Puzzle::new(Maze::new(Grid::from_fn(size, is_open)), agents).unwrap();
    assert!(crate::solve(&puzzle, Algorithm::Auto, &Limits::of_nodes(1_000_000)).plan.is_some());
}
