use gridwright_base::{Budget, Cell, Grid, Limits, Random, Size};

use super::agenda::{Goal, Outlook, Scheduler};
use super::descent::Episode;
use super::plot::Plot;
use super::stretch::{Counts, Stretch};
use crate::board::{EMPTY, PaddedBoard, Spot};
use crate::bound::Tally;
use crate::generate::{Recipe, weights};
use crate::search::arrival::Arrival;
use crate::search::kit::Effort;
use crate::{Action, Game, Level};

/// A queue with nine tiles of level 1 for each of level 3.
const ONES_AND_THREES: [u32; 10] = [0, 9, 0, 1, 0, 0, 0, 0, 0, 0];

fn open(rows: u16, columns: u16) -> PaddedBoard {
    PaddedBoard::new(&Grid::filled(Size::new(rows, columns), None))
}

fn arrival_of(game: &Game) -> Arrival {
    Arrival::new(PaddedBoard::new(&game.board), &Tally::of(&game.start()).in_queue, game.stars, u64::MAX)
}

#[test]
fn rare_tiles_and_stars_stand_in_for_room() {
    let design = |rows, columns, level, stars| {
        let board = open(rows, columns);
        let middle = board.spot(Cell::new(rows / 2, columns / 2));
        Arrival::new(board.clone(), &ONES_AND_THREES, 9, u64::MAX).on_board(&board, middle, level, stars)
    };
    let [roomy, cramped] = [9, 3].map(|columns| design(1, columns, 3, 0).unwrap().0);
    assert!(2.0 * roomy < cramped, "{roomy} and {cramped}");
    assert_eq!([design(1, 20, 6, 1), design(2, 2, 5, 0)], [None; 2]);
    assert_eq!([0, 1, 3].map(|stars| design(7, 7, 6, stars).unwrap().1), [243, 162, 108]);
    assert!(design(1, 20, 6, 3).is_some());
}

/// Whether `level` can arrive on `spot` from tiles up to level 2, by the plain recursion.
fn can_arrive(board: &mut PaddedBoard, spot: Spot, level: u8) -> bool {
    let free_sides = |board: &PaddedBoard, spot| {
        board.sides(spot).into_iter().filter(|&side| board.level(side) == EMPTY).collect::<Vec<_>>()
    };
    let mut arms = Vec::new();
    for side in free_sides(board, spot) {
        let others = [free_sides(board, spot), free_sides(board, side)].concat();
        arms.extend(
            others
                .into_iter()
                .filter(|&other| other != side && other != spot)
                .flat_map(|other| [[side, other], [other, side]]),
        );
    }
    level <= 2
        || arms.into_iter().any(|[first, second]| {
            let arrives = [first, second, spot].into_iter().all(|part| {
                let arrives = can_arrive(board, part, level - 1);
                board.set(part, level - 1);
                arrives
            });
            [first, second, spot].into_iter().for_each(|part| board.set(part, EMPTY));
            arrives
        })
}

#[test]
fn on_a_board_that_the_tables_see_whole_they_agree_with_the_plain_recursion() {
    let (mut random, mut answers) = (Random::new(1), [0; 2]);
    let mut arrival = Arrival::new(open(3, 4), &[0, 2, 1, 0, 0, 0, 0, 0, 0, 0], 0, u64::MAX);
    for _ in 0..300 {
        let mut board = open(3, 4);
        let mut spots: Vec<Spot> = board.spots().collect();
        random.shuffle(&mut spots);
        spots[1..random.between(2, 6)].iter().for_each(|&spot| board.set(spot, 9));
        let level = random.between(3, 5) as u8;
        let plain = can_arrive(&mut board, spots[0], level);
        assert_eq!(arrival.on_board(&board, spots[0], level, 0).is_some(), plain);
        answers[usize::from(plain)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 50), "{answers:?}");
}

#[test]
fn tables_stop_growing_at_their_memory() {
    let (board, memory) = (open(7, 7), 300_000);
    let mut arrival = Arrival::new(board.clone(), &ONES_AND_THREES, 3, memory);
    arrival.on_board(&board, board.spot(Cell::new(3, 3)), 8, 3);
    assert!(arrival.is_full() && arrival.bytes() < 2 * memory, "{}", arrival.bytes());
}

#[test]
fn counts_tell_what_the_first_tiles_can_leave() {
    let tiles = [1, 1, 2, 1, 1].map(|level| Level::new(level).unwrap());
    let mut stretch = Stretch::new(&tiles, 0, &Arrival::new(open(1, 1), &ONES_AND_THREES, 0, u64::MAX), 2);
    let mut leaves = |ones, twos, bombs| {
        stretch.may_leave(
            5,
            || Counts::of(|level| [0, ones, twos].get(level).copied().unwrap_or(0)),
            0,
            bombs,
        )
    };
    // A merge of three, a merge of four, and a merge of four with a bomb on its product.
    assert_eq!([leaves(1, 2, 0), leaves(0, 2, 0), leaves(0, 1, 1)], [true; 3]);
    assert_eq!([leaves(2, 2, 1), leaves(0, 1, 0), leaves(3, 1, 0)], [false; 3]);
}

/// Without spare cells, an episode must add its goal to the board and nothing else, by the plain rules.
#[test]
fn an_episode_makes_its_goal_and_leaves_the_rest_as_it_was() {
    let (limits, mut seen) = (Limits::of_nodes(300_000), [0; 4]);
    for seed in 0..24 {
        let size = Size::new(2 + seed as u16 % 3, 6);
        let recipe = Recipe {
            size,
            queue: 60,
            weights: weights(&[4, 3, 2]),
            stars: seed as u32 % 2,
            bombs: 4,
            filled: 0.1,
            walls: 0.05,
            ..Recipe::CLASSIC
        };
        let (game, budget) = (recipe.generate(seed), &mut Budget::new(&limits));
        let (mut board, mut arrival) = (PaddedBoard::new(&game.board), arrival_of(&game));
        let spots = board.spots().filter(|&spot| board.level(spot) == EMPTY);
        let designs =
            spots.filter_map(|spot| Some((arrival.on_board(&board, spot, 5, game.stars as usize)?, spot)));
        let Some(((_, mass), spot)) = designs.min_by(|one, other| one.0.0.total_cmp(&other.0.0)) else {
            continue;
        };
        let goals = &[Goal { spot, level: 5, mass, ..Goal::default() }];
        let (plot, tiles) = (Plot::around(goals, &board, &mut arrival), &game.queue[..mass as usize * 3 / 8]);
        let episode = Episode { plot, goals, tiles, stars: game.stars, bombs: game.bombs };
        let Some(moves) = episode.play(&mut arrival, Effort { width: 8, patience: 100_000 }, budget) else {
            continue;
        };
        let mut position = game.start();
        for played in moves {
            let is_wide = position.play(played).unwrap().merges.iter().any(|merge| merge.cells.len() > 2);
            seen[if is_wide { 3 } else { played.action as usize }] += 1;
        }
        board.set(spot, 5);
        // A chain may take a starting building along.
        let end = PaddedBoard::new(position.board());
        assert!(
            board.spots().all(|other| [board.level(other), EMPTY].contains(&end.level(other)))
                && end.level(spot) == 5
        );
    }
    assert!(seen[Action::Put as usize] > 200 && seen.iter().all(|&count| count > 4), "{seen:?}");
}

#[test]
fn an_agenda_keeps_within_the_tiles_and_the_items() {
    let game = Recipe {
        size: Size::new(3, 3),
        queue: 900,
        weights: weights(&[4, 3, 2, 1]),
        stars: 2,
        bombs: 3,
        ..Recipe::CLASSIC
    }
    .generate(1);
    let (outlook, limits) =
        (Outlook { hardest: [0.45; 10], slowness: 1.0, banned: Vec::new() }, Limits::default());
    let mut arrival = arrival_of(&game);
    let goals = Scheduler::new(&game.start(), &mut arrival, &outlook)
        .search(Vec::new(), 2000, &mut Budget::new(&limits))
        .goals;
    assert!(goals.iter().map(|goal| goal.stretch(1.0)).sum::<f64>() <= arrival.tile_mass * 900.0 + 1.0);
    assert!(goals.iter().map(|goal| goal.stars).sum::<u32>() <= 2);
    assert_eq!(goals.iter().filter(|goal| goal.is_bombed).count(), 3);
}

#[test]
fn a_clearing_begins_with_the_wall_that_is_most_in_the_way() {
    let mut game = Recipe { size: Size::new(5, 5), bombs: 1, ..Recipe::CLASSIC }.generate(1);
    for wall in [Cell::new(0, 0), Cell::new(2, 2)] {
        game.board[wall] = Some(Level::TOP);
    }
    let bombs: Vec<_> = (0..20).flat_map(|seed| super::clearing(&game, &mut Random::new(seed))).collect();
    assert!(bombs.len() > 4 && bombs.iter().all(|bomb| bomb.cell == Cell::new(2, 2)), "{bombs:?}");
}
