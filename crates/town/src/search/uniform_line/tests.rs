use gridwright_base::{Grid, Limits, Random, Size, Status};

use super::Uniform;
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
