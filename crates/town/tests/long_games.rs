//! The searches for long games, under node limits, so that each result is the same on every run.

use gridwright_base::{Limits, Random, Size, Status};
use gridwright_town::generate::{Recipe, weights};
use gridwright_town::{Algorithm, Evaluation, Game, Options, Points, solve};

fn options(algorithm: Algorithm) -> Options {
    Options { algorithm, ..Options::default() }
}

fn score(game: &Game, options: &Options, nodes: u64) -> i64 {
    solve(game, options, &Limits::of_nodes(nodes)).value.unwrap()
}

#[test]
fn a_descent_meets_the_bound_on_any_open_board_and_point_table() {
    let short = Recipe { queue: 300, ..Recipe::CLASSIC };
    let games = [
        Game { points: Points::GEOMETRIC, ..short.generate(2) },
        Recipe { size: Size::new(4, 4), ..short }.generate(3),
        Recipe { size: Size::new(9, 9), weights: weights(&[1; 8]), ..short }.generate(4),
        Recipe { size: Size::new(3, 40), stars: 40, ..short }.generate(5),
        Recipe { filled: 0.15, ..short }.generate(6),
        // Its last tiles come too late for a merge that a lower star cannot make up for.
        Recipe { size: Size::new(4, 4), queue: 500, stars: 3, ..Recipe::CLASSIC }.generate(4001),
    ];
    for (index, game) in games.iter().enumerate() {
        let outcome = solve(game, &Options::default(), &Limits::of_nodes(60_000_000));
        assert_eq!(outcome.status, Status::Optimal, "game {index}: {:?} of {}", outcome.value, outcome.bound);
    }
}

#[test]
fn a_line_whose_queue_outlasts_the_budget_gets_a_plan() {
    let game =
        Recipe { size: Size::new(1, 1000), queue: 300_000, bombs: 300_000, ..Recipe::CLASSIC }.generate(0);
    assert!(score(&game, &Options::default(), 200_000) > 0);
}

/// A debug build panics if an algorithm offers an illegal plan.
#[test]
fn backward_plays_around_starting_buildings_that_it_cannot_use() {
    for seed in 0..12 {
        let recipe = Recipe {
            queue: 80,
            bombs: seed as u32 % 3,
            filled: 0.4,
            filled_weights: weights(&[3, 3, 2, 2, 2]),
            walls: 0.05,
            ..Recipe::CLASSIC
        };
        let game = recipe.generate(seed);
        let greedy = score(&game, &options(Algorithm::Greedy), 100_000);
        assert!(score(&game, &options(Algorithm::Backward), 1_000_000) > greedy, "seed {seed}");
    }
}

#[test]
fn the_learned_evaluation_beats_the_write_ups() {
    let total = |evaluation| -> i64 {
        let options = Options { evaluation, ..options(Algorithm::Beam) };
        (0..3)
            .map(|seed| score(&Recipe { queue: 300, ..Recipe::CLASSIC }.generate(seed), &options, 500_000))
            .sum()
    };
    assert!(total(Evaluation::Learned) > total(Evaluation::Basic).max(total(Evaluation::Advanced)));
}

#[test]
fn threads_repeat_their_result_under_a_node_limit() {
    let game = Recipe { size: Size::new(9, 9), queue: 60, filled: 0.4, ..Recipe::CLASSIC }.generate(7);
    let limits = Limits { threads: 3, ..Limits::of_nodes(3_000_000) };
    for algorithm in [Algorithm::Beam, Algorithm::Backward, Algorithm::Auto] {
        let [first, second] = [(); 2].map(|()| solve(&game, &options(algorithm), &limits));
        assert_eq!((first.plan, first.nodes), (second.plan, second.nodes));
    }
}

/// Cramped and odd games make the beams die, go back and give up. The incumbent counts the illegal plans on the way.
#[test]
fn odd_games_get_legal_plans() {
    let mut finders = Vec::new();
    for seed in 0..80 {
        let mut random = Random::new(seed);
        let mut mix = || std::array::from_fn(|_| random.pick(&[0, 0, 1, 1, 5]));
        let (weights, filled_weights) = (mix(), mix());
        let recipe = Recipe {
            size: Size::new(random.between(1, 6) as u16, random.between(1, 12) as u16),
            queue: random.below(120),
            weights,
            stars: random.pick(&[0, 1, 4, 30, 300]),
            bombs: random.pick(&[0, 2, 50]),
            filled: random.pick(&[0.0, 0.0, 0.2, 0.7]),
            filled_weights,
            walls: random.pick(&[0.0, 0.3]),
        };
        let odd = Points::new(std::array::from_fn(|_| random.below(100) as u32)).unwrap();
        let game = Game { points: random.pick(&[Points::CONTEST, odd]), ..recipe.generate(seed) };
        for (algorithm, nodes) in [(Algorithm::Backward, 600_000), (Algorithm::Beam, 40_000)] {
            let outcome = solve(&game, &options(algorithm), &Limits::of_nodes(nodes));
            assert_eq!(outcome.rejected, 0, "seed {seed}");
            finders.push(outcome.algorithm);
        }
    }
    assert!(["backward", "episodes", "beam"].iter().all(|stage| finders.contains(stage)));
}

#[test]
fn backward_copes_with_a_board_that_is_all_wall() {
    let recipe = Recipe {
        size: Size::new(1, 2),
        queue: 1,
        weights: weights(&[0, 0, 0, 0, 0, 0, 0, 0, 1]),
        stars: 0,
        walls: 1.0,
        ..Recipe::CLASSIC
    };
    let outcome = solve(&recipe.generate(0), &options(Algorithm::Backward), &Limits::of_nodes(50_000));
    assert!(outcome.value <= Some(250_000) && outcome.bound >= 250_000);
}
