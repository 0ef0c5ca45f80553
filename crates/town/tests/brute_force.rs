//! Every algorithm and bound against brute force: a slice of `cargo xtask verify`.

mod oracle;

use gridwright_base::Random;
use gridwright_base::text::Reader;
use gridwright_town::bound::{Counting, Tally, upper_bound};
use gridwright_town::format::read_game;

#[test]
fn every_algorithm_tells_the_truth() {
    let mut random = Random::new(1);
    for _ in 0..600 {
        let game = oracle::small_game(&mut random);
        oracle::check(&game, &mut random).unwrap_or_else(|fault| panic!("{fault}\n{game:?}"));
    }
}

#[test]
fn no_bound_is_below_the_optimum() {
    let (mut random, mut lowered) = (Random::new(2), 0);
    for _ in 0..1000 {
        let game = oracle::small_game(&mut random);
        let (optimum, bound) = (oracle::optimum(&game), upper_bound(&game));
        let count = Counting::new(&game).future(&Tally::of(&game.start()));
        assert!(optimum <= bound.score && bound.score <= count, "{optimum}, {bound:?}, {count}: {game:?}");
        let surveyed = oracle::surveyed(&game);
        assert!(
            optimum <= surveyed.score && surveyed.score <= bound.score,
            "{optimum}, {surveyed:?}: {game:?}"
        );
        lowered += u32::from(surveyed.score < bound.score);
    }
    assert!(lowered > 30, "the survey lowered only {lowered} bounds");
}

#[test]
fn no_bound_is_below_a_planted_plan() {
    let (mut random, mut tight) = (Random::new(3), 0);
    for case in 0..500 {
        let (game, plan) = oracle::planted::game(&mut random);
        let (planted, bound) = (game.replay(&plan).unwrap().score(), oracle::surveyed(&game));
        assert!(planted <= bound.score, "{planted}, {bound:?}: {game:?}");
        tight += u32::from(planted == bound.score && plan.len() > 30);
        if case % 50 == 0 {
            oracle::planted::check(&game, &plan, 200_000, &mut random).unwrap();
        }
    }
    assert!(tight > 20, "only {tight} plans press on their bounds");
}

#[test]
fn each_argument_brings_some_bound_down_to_the_optimum() {
    let cases = [
        ("one building of level 5", "1 5/1 0/33.44/0"),
        ("the walls", "1 5/0 0/1.9.1/1/1"),
        ("a wall of level 9 is bombed", "1 3/0 1/898/1/8"),
        ("that are joined", "1 5/0 0/111../3/1 1 1"),
        ("stand far apart", "1 5/0 0/1...1/1/1"),
        ("each higher level", "2 4/1 0/.99./99.9/2/8 8"),
        ("fill the board", "1 3/0 0/.../5/9 9 9 9 9"),
        ("few cells have room", "1 8/0 0/..9.9.../6/1 1 1 1 1 1"),
        ("the last tiles", "1 7/0 0/......./7/3 3 2 2 1 1 1"),
    ];
    for (fact, text) in cases {
        let game = read_game(Reader::new(text.replace('/', "\n").as_bytes())).unwrap();
        let bound = oracle::surveyed(&game);
        assert!(bound.score == oracle::optimum(&game) && bound.reason.contains(fact), "{text}: {bound:?}");
    }
}

#[test]
fn a_small_crowded_board_is_proved_though_that_looks_dear() {
    oracle::check(&oracle::small_game(&mut Random::new(1336)), &mut Random::new(0)).unwrap();
}
