use gridwright_base::{Budget, Grid, Limits, Random, Size, Status};

use super::beam::LineBeam;
use super::subgoals::Line;
use super::uniform::Uniform;
use super::weights::LineWeights;
use crate::generate::{Recipe, weights};
use crate::{Action, Algorithm, Game, Level, Options, Points, solve};

fn uniform(size: Size, level: u8, tiles: usize, points: Points) -> Game {
    let queue = vec![Level::new(level).unwrap(); tiles];
    Game { board: Grid::filled(size, None), stars: 0, bombs: 0, queue, points }
}

fn odd_points(random: &mut Random) -> Points {
    Points::new([(); 9].map(|()| random.pick(&[0, 1, 3, 20, 500]))).unwrap()
}

/// The best score with up to each number of tiles, by trying every move on every board that can arise.
fn brute_force(game: &Game) -> Vec<i64> {
    let mut layer = std::collections::HashMap::from([(game.board.clone(), game.start())]);
    let mut best = vec![0];
    for _ in &game.queue {
        for (_, position) in std::mem::take(&mut layer) {
            for played in position.legal_moves().filter(|played| played.action == Action::Put) {
                let mut next = position.clone();
                next.play(played).unwrap();
                if layer.get(next.board()).is_none_or(|known| known.score() < next.score()) {
                    layer.insert(next.board().clone(), next);
                }
            }
        }
        best.push(layer.values().map(|position| position.score()).fold(best[best.len() - 1], i64::max));
    }
    best
}

#[test]
fn the_bound_for_one_level_holds_against_brute_force() {
    let mut random = Random::new(1);
    for (length, level) in (1..=9).flat_map(|length| [(length, 1), (length, 7), (length, 8)]).chain([(10, 1)])
    {
        for points in [Points::CONTEST, odd_points(&mut random)] {
            let game = |tiles| uniform(Size::new(1, length), level, tiles, points);
            for (tiles, optimum) in brute_force(&game(45)).into_iter().enumerate().skip(1) {
                let bound = Uniform::new(&game(tiles)).unwrap().bound();
                assert!(optimum <= bound, "{length} cells, {tiles} of level {level}, {points:?}");
            }
        }
    }
}

#[test]
fn the_plan_for_one_level_meets_the_bound_if_it_plays_the_whole_queue() {
    let mut random = Random::new(2);
    for _ in 0..3000 {
        let length = random.between(1, 60) as u16;
        let size = random.pick(&[Size::new(1, length), Size::new(length, 1)]);
        let points = if random.chance(0.5) { Points::CONTEST } else { odd_points(&mut random) };
        let game =
            uniform(size, random.between(1, 8) as u8, random.between(1, 5 * usize::from(length)), points);
        let line = Uniform::new(&game).unwrap();
        let end = game.replay(&line.plan()).unwrap();
        assert!(end.score() <= line.bound(), "{game:?}");
        assert!(end.score() == line.bound() || !end.queue().is_empty(), "{game:?}");
    }
}

#[test]
fn the_contests_line_is_proved_at_the_published_score() {
    let game = uniform(Size::new(1, 100), 1, 360, Points::CONTEST);
    let options = Options { algorithm: Algorithm::Regions, ..Options::default() };
    let outcome = solve(&game, &options, &Limits::of_nodes(1000));
    assert_eq!((outcome.status, outcome.value), (Status::Optimal, Some(6600)));
}

#[test]
fn the_backward_search_scores_its_plans_as_the_referee_does() {
    let (mut random, limits, mut plans) = (Random::new(3), Limits::default(), 0);
    for seed in 0..80 {
        let length = random.between(1, 80) as u16;
        let recipe = Recipe {
            size: random.pick(&[Size::new(1, length), Size::new(length, 1)]),
            queue: random.between(0, 80),
            weights: random.pick(&[
                Recipe::CLASSIC.weights,
                weights(&[1]),
                weights(&[0, 0, 0, 0, 0, 1, 1, 1, 1]),
            ]),
            stars: random.pick(&[0, 2, 12]),
            bombs: random.pick(&[0, 5]),
            filled: random.pick(&[0.0, 0.15]),
            ..Recipe::CLASSIC
        };
        let game = recipe.generate(seed);
        let weights = LineWeights::first(&game).varied(&mut random);
        let weights = weights.clone().with_tiles(weights.tiles.min(game.queue.len()));
        let finish =
            LineBeam::new(&game, &Line::new(&game.board), &weights, 4).run(&mut Budget::new(&limits));
        if let Some(plan) = finish.plan {
            assert_eq!(game.replay(&plan).map(|end| end.score()), Ok(finish.score), "{game:?}");
            plans += 1;
        }
    }
    assert!(plans >= 30, "only {plans} runs found a plan");
}
