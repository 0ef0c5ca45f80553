//! Towns on which each algorithm gets past its first round.

use gridwright_base::{Limits, Size};
use gridwright_town::generate::{Recipe, weights};
use gridwright_town::{Algorithm, Options, solve};

const NODES: u64 = 1_500_000;
/// `auto` and `backward` need more, to take every stage up a second time.
const PORTFOLIO_NODES: u64 = 10_000_000;

/// A name, a game, the algorithms that suit it beside `auto`, and the threads.
fn cases() -> Vec<(&'static str, Recipe, &'static [Algorithm], usize)> {
    use Algorithm::{Anneal, Backward, Beam, Exact, Greedy, Lookahead, Regions};
    let open = |rows, columns, queue| Recipe { size: Size::new(rows, columns), queue, ..Recipe::CLASSIC };
    let priced = Recipe { weights: weights(&[1; 8]), stars: 20, bombs: 30, ..open(1, 3, 60) };
    let ones = Recipe { weights: weights(&[1]), stars: 0, bombs: 0, ..open(8, 8, 2000) };
    vec![
        ("classic", open(6, 6, 400), &[Greedy, Lookahead, Beam, Backward, Regions, Anneal], 1),
        ("tiny", open(3, 3, 60), &[Exact, Lookahead, Anneal], 1),
        ("priced", priced, &[Exact], 1),
        ("cluttered", Recipe { filled: 0.5, ..open(9, 9, 300) }, &[Beam, Backward, Regions], 2),
        ("walled", Recipe { walls: 0.35, ..open(14, 14, 400) }, &[Backward], 1),
        ("line", open(1, 60, 300), &[Backward, Regions], 1),
        ("ones", ones, &[Regions], 1),
        ("large", Recipe { filled: 0.2, ..open(40, 40, 20_000) }, &[Greedy, Regions], 1),
    ]
}

pub(super) fn lines() -> Vec<String> {
    let mut lines = Vec::new();
    for (name, recipe, algorithms, threads) in cases() {
        let game = recipe.generate(1);
        for &algorithm in [Algorithm::Auto].iter().chain(algorithms) {
            let nodes = if matches!(algorithm, Algorithm::Auto | Algorithm::Backward) {
                PORTFOLIO_NODES
            } else {
                NODES
            };
            let options = Options { algorithm, ..Options::default() };
            let outcome = solve(&game, &options, &Limits { threads, ..Limits::of_nodes(nodes) });
            let moves = outcome.plan.iter().flatten();
            let numbers =
                moves.flat_map(|played| [played.action as u16, played.cell.row, played.cell.column]);
            lines.push(super::line::line(name, algorithm.name(), &outcome, numbers));
        }
    }
    lines
}
