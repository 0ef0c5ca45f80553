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
    assert!(mended.value >= good.value && mended.algorithm == "endgame");
}

#[test]
fn a_node_limit_makes_runs_repeat() {
    let (game, limits) = (classic(5, 5, 120), Limits { threads: 2, ..Limits::of_nodes(100_000) });
    for &algorithm in Algorithm::ALL {
        let [first, second] = [(); 2].map(|()| run(&game, algorithm, &[], &limits));
        assert_eq!((first.plan, first.bound, first.nodes), (second.plan, second.bound, second.nodes));
    }
}

/// Greedy play comes before every algorithm, so a result names another only if that one has beaten it.
#[test]
fn every_algorithm_beats_greedy_play_on_the_boards_that_it_is_for() {
    let (small, medium, large) = ([(4, 4)], [(4, 4), (7, 9), (22, 23)], [(7, 9), (60, 60), (1, 200)]);
    let cases: [(_, &[_], &[_]); 6] = [
        (Algorithm::Exact, &small, &["exact"]),
        (Algorithm::Lookahead, &small, &["lookahead"]),
        (Algorithm::Anneal, &medium, &["anneal"]),
        (Algorithm::Beam, &medium, &["beam"]),
        (Algorithm::Backward, &medium, &["backward", "episodes"]),
        (Algorithm::Regions, &large, &["regions"]),
    ];
    for (algorithm, sizes, stages) in cases {
        for &(rows, columns) in sizes {
            let finder =
                run(&classic(rows, columns, 150), algorithm, &[], &Limits::of_nodes(700_000)).algorithm;
            assert!(stages.contains(&finder), "{algorithm:?} on {rows}×{columns}: {finder}");
        }
    }
}

#[test]
fn no_algorithm_fails_on_a_board_that_it_is_not_for() {
    for (rows, columns) in [(1, 1), (1, 200), (60, 60)] {
        for &algorithm in Algorithm::ALL {
            let outcome = run(&classic(rows, columns, 100), algorithm, &[], &Limits::of_nodes(200_000));
            assert_eq!(outcome.rejected, 0, "{algorithm:?} on {rows}×{columns}");
        }
    }
}

/// On a large board with room, `auto` gives greedy play only a tenth of the work.
#[test]
fn auto_makes_up_for_cutting_greedy_play_short() {
    let game = classic(40, 40, 5000);
    let greedy = run(&game, Algorithm::Greedy, &[], &Limits::default());
    let auto = run(&game, Algorithm::Auto, &[], &Limits::of_nodes(5 * greedy.nodes));
    assert!(auto.value > greedy.value, "{:?} against {:?}", auto.value, greedy.value);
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
fn auto_leaves_a_board_of_three_cells_to_exact() {
    let recipe = Recipe {
        size: Size::new(1, 3),
        queue: 150,
        weights: weights(&[1; 8]),
        stars: 40,
        bombs: 120,
        ..Recipe::CLASSIC
    };
    let game = recipe.generate(1);
    let exact = run(&game, Algorithm::Exact, &[], &Limits::default());
    assert_eq!(run(&game, Algorithm::Auto, &[], &Limits::of_nodes(2 * exact.nodes)).status, Status::Optimal);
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
