//! Games that brute force can solve end before prices are tried, so here prices meet the sweep without them.

use gridwright_base::{Budget, Limits, Random, Size};

use super::{Scope, estimate, sweeper};
use crate::generate::Recipe;
use crate::{Game, Points};

fn tiny_game(random: &mut Random) -> Game {
    let mut weights = [0; 9];
    let lowest = random.pick(&[0, 0, 3, 6]);
    weights[lowest..lowest + 3].fill_with(|| random.between(0, 3) as u32);
    let recipe = Recipe {
        size: random.pick(&[
            Size::new(1, 2),
            Size::new(1, 3),
            Size::new(3, 1),
            Size::new(1, 4),
            Size::new(2, 2),
        ]),
        queue: random.between(0, 16),
        weights,
        stars: random.between(0, 8) as u32,
        bombs: random.between(0, 8) as u32,
        filled: 0.3,
        filled_weights: weights,
        walls: 0.0,
    };
    let odd = Points::new([(); 9].map(|()| random.pick(&[0, 1, 9, 500, 1_000_000_000]))).unwrap();
    Game { points: random.pick(&[Points::CONTEST, odd]), ..recipe.generate(random.bits()) }
}

#[test]
fn prices_never_prune_the_optimum() {
    let (limits, mut random) = (Limits::default(), Random::new(3));
    let (mut priced, mut met) = (0, 0);
    for _ in 0..300 {
        let game = tiny_game(&mut random);
        let mut sweeper = sweeper(&game).unwrap();
        let whole = |floor| Scope::to_the_end(usize::MAX, floor);
        let optimum = sweeper.pass(&game.start(), whole(0), &mut Budget::new(&limits)).bound.unwrap();
        let Some(bound) = sweeper.fit_prices(&mut Budget::new(&limits)) else { continue };
        assert!(bound >= optimum, "{game:?}");
        (priced, met) = (priced + 1, met + u32::from(bound == optimum));
        // Work already spent is what makes a sweep count the bombs.
        for (spent, floor) in [(0, 0), (0, (optimum - 1).max(0)), (1 << 40, (optimum - 1).max(0))] {
            let budget = &mut Budget::new(&limits);
            budget.spend(spent);
            let pass = sweeper.pass(&game.start(), whole(floor), budget);
            let score = game.replay(&pass.best.unwrap_or_default()).unwrap().score();
            assert_eq!((score, pass.bound), (optimum, Some(optimum)), "{game:?}");
        }
    }
    assert!(priced > 250 && met > 30, "{priced} games were priced, {met} of them exactly");
}

#[test]
fn the_estimate_tells_tiny_games_from_hopeless_ones() {
    let nodes = |rows, columns, queue, [stars, bombs]: [u32; 2]| {
        estimate(
            &Recipe { size: Size::new(rows, columns), queue, stars, bombs, ..Recipe::CLASSIC }.generate(0),
        )
    };
    assert!(
        nodes(3, 3, 30, [0, 0]).max(nodes(1, 3, 400, [100, 300])).max(nodes(6, 6, 2, [0, 0])) < 50_000_000
    );
    assert!(nodes(4, 4, 500, [0, 0]).min(nodes(1000, 1000, 1000, [5, 5])) > 10_000_000_000);
}
