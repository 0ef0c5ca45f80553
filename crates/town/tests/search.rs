//! What `solve` promises, whichever algorithm runs.

use gridwright_base::{Cell, Limits, Outcome, Size, Status, Stop};
use gridwright_town::generate::{Recipe, weights};
use gridwright_town::{Action, Algorithm, Game, Move, Options, solve};

fn run(game: &Game, algorithm: Algorithm, start: &[Move], limits: &Limits) -> Outcome<Vec<Move>> {
    solve(game, &Options { algorithm, start: start.to_vec(), ..Options::default() }, limits)
}

fn classic(rows: u16, columns: u16, queue: usize) -> Game {
    Recipe { size: Size::new(rows, columns), queue, stars: 2, bombs: 2, ..Recipe::CLASSIC }.generate(7)
}

#[test]
fn a_given_plan_is_never_made_worse_even_if_it_ends_in_a_fault() {
    let game = classic(4, 4, 80);
    let good = run(&game, Algorithm::Anneal, &[], &Limits::of_nodes(500_000));
    let mut start = good.plan.unwrap();
    start.push(Move { action: Action::Put, cell: Cell::new(9, 9) });
    for &algorithm in Algorithm::ALL {
        for nodes in [0, 20_000] {
            assert!(
                run(&game, algorithm, &start, &Limits::of_nodes(nodes)).value >= good.value,
                "{algorithm:?}"
            );
        }
    }
}

#[test]
fn exact_mends_the_end_of_a_game_that_it_cannot_search_whole() {
    let game = classic(6, 6, 150);
    let good = run(&game, Algorithm::Anneal, &[], &Limits::of_nodes(2_000_000));
    let plan = good.plan.unwrap();
    let mended = run(&game, Algorithm::Exact, &plan[..plan.len() - 5], &Limits::of_nodes(1_000_000));
    assert!(mended.value >= good.value && mended.algorithm == "exact");
}

#[test]
fn a_node_limit_makes_runs_repeat() {
    let (game, limits) = (classic(5, 5, 120), Limits { threads: 2, ..Limits::of_nodes(100_000) });
    for &algorithm in Algorithm::ALL {
        let [first, second] = [(); 2].map(|()| run(&game, algorithm, &[], &limits));
        assert_eq!((first.plan, first.bound, first.nodes), (second.plan, second.bound, second.nodes));
    }
}

#[test]
fn every_algorithm_scores_on_every_size_of_board() {
    for (rows, columns) in [(1, 1), (4, 4), (7, 9), (1, 200), (22, 23), (60, 60)] {
        for &algorithm in Algorithm::ALL {
            let outcome = run(&classic(rows, columns, 100), algorithm, &[], &Limits::of_nodes(200_000));
            assert!(outcome.value > Some(0), "{algorithm:?} on {rows}×{columns}");
        }
    }
}

#[test]
fn searching_beats_greedy_play() {
    let total = |algorithm| -> i64 {
        let games = [40, 60, 80, 100].map(|queue| classic(4, 4, queue));
        games.iter().filter_map(|game| run(game, algorithm, &[], &Limits::of_nodes(300_000)).value).sum()
    };
    for algorithm in [Algorithm::Exact, Algorithm::Lookahead, Algorithm::Anneal] {
        assert!(total(algorithm) > total(Algorithm::Greedy), "{algorithm:?}");
    }
}

#[test]
fn auto_never_scores_less_than_greedy_even_on_a_full_board() {
    for (side, filled, nodes) in [(21, 1.0, 500_000), (60, 1.0, 5_000), (30, 0.97, 100_000), (6, 0.0, 300)] {
        let game = Recipe { size: Size::new(side, side), filled, bombs: 20, ..Recipe::CLASSIC }.generate(1);
        let [auto, greedy] = [Algorithm::Auto, Algorithm::Greedy]
            .map(|algorithm| run(&game, algorithm, &[], &Limits::of_nodes(nodes)).value);
        assert!(auto >= greedy && greedy > Some(0), "{side}: {auto:?} against {greedy:?}");
    }
}

#[test]
fn greedy_scores_even_when_no_time_is_left() {
    let outcome =
        run(&classic(9, 9, 500), Algorithm::Greedy, &[], &Limits::of_time(std::time::Duration::ZERO));
    assert!(outcome.value > Some(0));
}

#[test]
fn exact_proves_a_short_line_with_many_items() {
    let recipe =
        Recipe { size: Size::new(1, 3), queue: 150, weights: weights(&[1; 8]), stars: 40, ..Recipe::CLASSIC };
    for bombs in [30, 120] {
        let outcome = run(
            &Recipe { bombs, ..recipe }.generate(1),
            Algorithm::Exact,
            &[],
            &Limits::of_nodes(20_000_000),
        );
        assert_eq!(outcome.status, Status::Optimal);
    }
}

#[test]
fn a_plan_is_no_longer_than_memory_allows() {
    let game = Game { bombs: 50_000, ..classic(30, 30, 50_000) };
    for algorithm in [Algorithm::Greedy, Algorithm::Regions] {
        let limits = Limits { memory: 400_000, ..Limits::of_nodes(2_000_000) };
        let length = run(&game, algorithm, &[], &limits).plan.unwrap().len();
        assert!((5_000..6_400).contains(&length), "{algorithm:?}: {length}");
    }
}

#[test]
fn exact_stops_at_the_memory_limit_with_a_plan() {
    let outcome =
        run(&classic(4, 4, 300), Algorithm::Exact, &[], &Limits { memory: 100_000, ..Limits::default() });
    assert!(outcome.stop == Some(Stop::Memory) && outcome.value > Some(0));
}
