use gridwright_base::{Budget, Limits, Random, Size};

use super::playout::Playout;
use super::run;
use super::strategy::Strategy;
use crate::board::PaddedBoard;
use crate::bound::Tally;
use crate::generate::{Recipe, Weights, weights};
use crate::search::arrival::Arrival;
use crate::{Algorithm, Game, Options, solve};

const LOW: Weights = weights(&[70, 20, 8, 2]);
const SLOPED: Weights = weights(&[4, 3, 2, 1]);
const ONES: Weights = weights(&[1]);

fn empty(rows: u16, columns: u16, queue: usize, weights: Weights) -> Recipe {
    Recipe { size: Size::new(rows, columns), queue, weights, stars: 0, bombs: 0, ..Recipe::CLASSIC }
}

/// Plays one run, and returns its score and the nodes that it took.
fn play(game: &Game, strategy: &Strategy) -> (i64, u64) {
    let order = strategy.spots(game);
    let limits = Limits::default();
    let mut budget = Budget::new(&limits);
    let mut arrival =
        Arrival::new(PaddedBoard::new(&game.board), &Tally::of(&game.start()).in_queue, game.stars, 1 << 26);
    let playout =
        run::play(Playout::new(game, Vec::new()), strategy, &order, Some(&mut arrival), &mut budget);
    assert_eq!(game.replay(&playout.plan).map(|end| end.score()), Ok(playout.score), "{strategy:?}");
    (playout.score, budget.spent())
}

fn percent_of_bound(recipe: Recipe, nodes: u64) -> i64 {
    let options = Options { algorithm: Algorithm::Regions, ..Options::default() };
    let outcome = solve(&recipe.generate(1), &options, &Limits::of_nodes(nodes));
    100 * outcome.value.unwrap() / outcome.bound
}

/// A debug build also checks that each step, played out of order, gives the level that it was designed to.
#[test]
fn any_strategy_plays_any_game_by_the_rules() {
    let mut random = Random::new(1);
    let mixes =
        [LOW, SLOPED, ONES, weights(&[1; 9]), weights(&[30, 0, 0, 1]), weights(&[0, 0, 0, 0, 0, 3, 1])];
    for seed in 0..150 {
        let (rows, columns) = (random.between(1, 14) as u16, random.between(1, 30) as u16);
        let recipe = Recipe {
            stars: random.pick(&[0, 3, 300]),
            bombs: random.pick(&[0, 3, 300]),
            filled: random.pick(&[0.0, 0.1, 0.5]),
            filled_weights: random.pick(&mixes),
            ..empty(rows, columns, random.pick(&[0, 30, 1500]), random.pick(&mixes))
        };
        let game = recipe.generate(seed);
        let strategy = (0..6).fold(Strategy::first(&game, seed), |strategy, _| strategy.varied(&mut random));
        play(&game, &strategy);
    }
}

/// Only a start has groups of three or more, and so merges that reach more than two cells.
#[test]
fn a_merge_waits_for_a_bomb_on_the_far_side_of_its_group() {
    let mut random = Random::new(2);
    for seed in 0..400 {
        let recipe = Recipe {
            stars: 100,
            bombs: 100,
            filled: 0.65,
            filled_weights: weights(&[1, 2, 4]),
            ..empty(9, 12, 100, ONES)
        };
        let game = recipe.generate(seed);
        let quick = Strategy { samples: 4, ..Strategy::first(&game, seed) };
        play(&game, &(0..6).fold(quick, |strategy, _| strategy.varied(&mut random)));
    }
}

#[test]
fn roomy_games_come_close_to_the_bound() {
    let cluttered = Recipe {
        stars: 20,
        bombs: 20,
        filled: 0.3,
        filled_weights: weights(&[1; 7]),
        ..empty(20, 20, 5000, SLOPED)
    };
    assert!(percent_of_bound(cluttered, 4_000_000) >= 90);
    assert!(percent_of_bound(empty(3, 200, 10_000, LOW), 2_000_000) >= 90);
    assert!(percent_of_bound(empty(40, 40, 5000, weights(&[1; 8])), 1_000_000) >= 95);
    assert!(percent_of_bound(Recipe { stars: 3000, ..empty(30, 30, 0, ONES) }, 500_000) >= 85);
}

#[test]
fn a_run_goes_on_from_an_opening() {
    let game = Recipe { stars: 9, bombs: 9, filled: 0.4, ..empty(12, 12, 900, SLOPED) }.generate(1);
    let (strategy, limits) = (Strategy::first(&game, 0), Limits::default());
    let from = |opening| {
        run::play(
            Playout::new(&game, opening),
            &strategy,
            &strategy.spots(&game),
            None,
            &mut Budget::new(&limits),
        )
    };
    let opening = from(Vec::new()).plan[..300].to_vec();
    let Playout { plan, score, .. } = from(opening.clone());
    assert!(plan.starts_with(&opening) && plan.len() > 600);
    assert_eq!(game.replay(&plan).map(|end| end.score()), Ok(score));
}

#[test]
fn rare_tiles_are_kept_for_the_merges_that_need_them() {
    assert!(percent_of_bound(empty(40, 40, 20_000, weights(&[99, 0, 0, 1])), 10_000_000) >= 70);
}

#[test]
fn a_queue_of_one_level_packs_the_board() {
    assert!(percent_of_bound(empty(20, 20, 11_000, ONES), 16_000_000) >= 92);
}

#[test]
fn bombs_make_room_for_a_queue_that_is_too_long() {
    assert!(percent_of_bound(empty(9, 9, 8100, ONES), 1_000_000) < 30);
    assert!(percent_of_bound(Recipe { bombs: 100, ..empty(9, 9, 8100, ONES) }, 1_000_000) >= 75);
}

#[test]
fn rare_high_tiles_start_chains_that_the_common_ones_cannot() {
    let game = empty(40, 40, 20_000, weights(&[700, 200, 80, 20, 3])).generate(1);
    let wary = Strategy::first(&game, 0);
    let trusting = Strategy { trust: 80, batch: 3, ..wary.clone() };
    assert!(play(&game, &trusting).0 > play(&game, &wary).0 + 2 * 500_000);
}

#[test]
fn the_work_for_a_tile_does_not_grow_with_the_game() {
    let [small, large] = [(30, 10_000), (300, 100_000)].map(|(side, queue)| {
        let game = empty(side, side, queue, SLOPED).generate(1);
        play(&game, &Strategy::first(&game, 0)).1
    });
    assert!(large < 12 * small, "{small} and {large} nodes");
}
