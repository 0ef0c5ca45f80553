//! Games on which the outline of the board misleads, or counting promises far too much.

use gridwright_base::{Cell, Grid, Limits, Outcome, Size, Status, Stop};
use gridwright_town::generate::{Recipe, weights};
use gridwright_town::{Action, Algorithm, Game, Level, Move, Options, solve};

fn run(game: &Game, algorithm: Algorithm, nodes: u64) -> Outcome<Vec<Move>> {
    solve(game, &Options { algorithm, ..Options::default() }, &Limits::of_nodes(nodes))
}

/// `game` in the middle of a large wall.
fn walled_in(game: &Game) -> Game {
    let inner = |cell: Cell| Cell::new(cell.row.wrapping_sub(11), cell.column.wrapping_sub(17));
    let board = Grid::from_fn(Size::new(40, 40), |cell| {
        game.board.get(inner(cell)).copied().unwrap_or(Some(Level::TOP))
    });
    Game { board, ..game.clone() }
}

#[test]
fn a_room_in_a_large_wall_is_proved_as_the_bare_room_is() {
    // Counting proves the first, and only a search the second.
    for recipe in [
        Recipe { queue: 300, ..Recipe::CLASSIC },
        Recipe { size: Size::new(2, 3), queue: 60, bombs: 1, stars: 0, ..Recipe::CLASSIC },
    ] {
        let game = recipe.generate(1);
        let [bare, walled] = [&game, &walled_in(&game)].map(|game| run(game, Algorithm::Auto, 20_000_000));
        assert_eq!((walled.status, walled.value), (Status::Optimal, bare.value));
    }
}

#[test]
fn a_short_game_on_a_large_board_is_played_in_a_corner() {
    let game = Recipe { size: Size::new(60, 60), queue: 200, ..Recipe::CLASSIC }.generate(1);
    assert_eq!(run(&game, Algorithm::Auto, 20_000_000).status, Status::Optimal);
    for algorithm in [Algorithm::Backward, Algorithm::Beam] {
        assert_eq!(run(&game, algorithm, 1_000_000).algorithm, algorithm.name());
    }
}

#[test]
fn a_tiny_board_bombs_a_top_building_to_make_it_again() {
    let recipe = Recipe {
        size: Size::new(3, 3),
        queue: 600,
        weights: weights(&[4, 3, 2, 1]),
        stars: 0,
        bombs: 150,
        ..Recipe::CLASSIC
    };
    let game = recipe.generate(1);
    let (outcome, mut position) = (run(&game, Algorithm::Backward, 5_000_000), game.start());
    let effects =
        outcome.plan.unwrap().into_iter().map(|played| (played.action, position.play(played).unwrap().level));
    assert!(effects.filter(|&(action, level)| action == Action::Bomb && level.get() >= 7).count() > 0);
    assert_eq!(outcome.algorithm, "episodes");
}

#[test]
fn a_short_line_spends_its_stars_where_room_runs_out() {
    let recipe = Recipe {
        size: Size::new(1, 14),
        queue: 300,
        weights: weights(&[4, 3, 2, 1]),
        stars: 7,
        bombs: 60,
        ..Recipe::CLASSIC
    };
    let game = recipe.generate(0);
    let plan = run(&game, Algorithm::Backward, 10_000_000).plan.unwrap();
    assert!(game.replay(&plan).unwrap().board().values().contains(&Level::new(8)));
}

#[test]
fn a_short_opening_on_a_full_board_leaves_the_tiles_for_a_top_building() {
    let recipe = Recipe {
        size: Size::new(22, 22),
        queue: 1100,
        bombs: 20,
        filled: 1.0,
        filled_weights: weights(&[3, 1, 1]),
        ..Recipe::CLASSIC
    };
    let game = recipe.generate(1);
    let plan = run(&game, Algorithm::Auto, 40_000_000).plan.unwrap();
    assert!(game.replay(&plan).unwrap().board().values().contains(&Some(Level::TOP)));
}

#[test]
fn a_bound_sees_that_a_small_board_takes_more_stars() {
    let game = Recipe {
        size: Size::new(4, 4),
        queue: 3000,
        weights: weights(&[4, 3, 2, 1]),
        stars: 3,
        ..Recipe::CLASSIC
    }
    .generate(0);
    let [counted, surveyed] =
        [Algorithm::Greedy, Algorithm::Auto].map(|algorithm| run(&game, algorithm, 5_000_000).bound);
    // Two buildings of level 9 fewer.
    assert!(surveyed <= counted - 1_000_000, "{surveyed} against {counted}");
}

#[test]
fn a_gap_ends_the_search_early_also_in_a_room() {
    let game = Recipe { size: Size::new(4, 4), queue: 3000, ..Recipe::CLASSIC }.generate(1);
    let [bare, walled] = [&game, &walled_in(&game)].map(|game| {
        let outcome = solve(game, &Options::default(), &Limits { gap: 0.95, ..Limits::of_nodes(50_000_000) });
        assert_eq!(outcome.stop, Some(Stop::Gap));
        assert!(20 * outcome.value.unwrap() >= outcome.bound);
        outcome.nodes
    });
    assert!(bare < 40_000_000 && walled <= bare + bare / 20, "{bare} and {walled} nodes");
}

#[test]
fn episodes_merge_starting_buildings_that_the_tiles_alone_could_not_match() {
    // The 400 tiles make one 7. It turns the pair of 7s into a second 8, and a star makes a 9 of those.
    let mut game =
        Recipe { size: Size::new(24, 24), queue: 400, stars: 1, bombs: 0, ..Recipe::CLASSIC }.generate(1);
    for (row, column, level) in [(10, 9, 7), (10, 8, 7), (12, 10, 8)] {
        game.board[Cell::new(row, column)] = Level::new(level);
    }
    // Lone buildings everywhere else leave no window for a descent.
    for cell in game.board.size().cells().filter(|cell| cell.row % 6 == 1 && cell.column % 2 == 0) {
        game.board[cell] = Level::new(1);
    }
    let outcome = run(&game, Algorithm::Backward, 10_000_000);
    assert_eq!(outcome.algorithm, "episodes");
    assert!(game.replay(&outcome.plan.unwrap()).unwrap().board().values().contains(&Some(Level::TOP)));
}
