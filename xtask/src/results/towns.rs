//! The table of towns: the arena's families, on games that nothing was tuned on.

use std::fmt::Write;

use gridwright_base::Limits;
use gridwright_town::{Options, solve};

use crate::arena::town::families::{FAMILIES, describe};

const SEEDS: std::ops::Range<u64> = 7000..7003;
/// Work, not time, so that the table is the same on every machine.
const NODES: [u64; 2] = [10_000_000, 60_000_000];

pub(super) fn table() -> String {
    let mut text = String::from(
        "| family | game | a sixth of the work | share | worst | proved |\n|---|---|--:|--:|--:|--:|\n",
    );
    for (family, recipe) in FAMILIES {
        eprintln!("{family}");
        let shares = |seed| {
            let game = recipe.generate(seed);
            let outcomes = NODES.map(|nodes| solve(&game, &Options::default(), &Limits::of_nodes(nodes)));
            let bound = outcomes[0].bound.min(outcomes[1].bound).max(1);
            outcomes.map(|outcome| 100.0 * outcome.value.unwrap_or(0) as f64 / bound as f64)
        };
        let (brief, full): (Vec<f64>, Vec<f64>) = SEEDS.map(|seed| <(f64, f64)>::from(shares(seed))).unzip();
        // Rounding down keeps 100% for proofs.
        let mean = |shares: &[f64]| (shares.iter().sum::<f64>() / shares.len() as f64).floor();
        let _ = writeln!(
            text,
            "| `{family}` | {} | {}% | {}% | {}% | {} |",
            describe(&recipe),
            mean(&brief),
            mean(&full),
            full.iter().copied().fold(100.0, f64::min).floor(),
            full.iter().filter(|&&share| share == 100.0).count()
        );
    }
    text
}
