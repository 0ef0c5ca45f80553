//! Towns: the arena's families, on games that nothing was tuned on.

use gridwright_base::Limits;
use gridwright_town::{Options, solve};

use super::header;
use crate::arena::town::families::FAMILIES;

const SEEDS: [u64; 3] = [7000, 7001, 7002];
/// Work, not time, so that the table is the same on every machine.
const NODES: u64 = 60_000_000;

pub(super) fn table() -> String {
    let (mut text, mut settled) = (header(&["family", "mean", "worst", "proved"]), Vec::new());
    for (family, recipe) in FAMILIES {
        eprintln!("{family}");
        let shares = SEEDS.map(|seed| {
            let outcome = solve(&recipe.generate(seed), &Options::default(), &Limits::of_nodes(NODES));
            100.0 * outcome.value.unwrap_or(0) as f64 / outcome.bound.max(1) as f64
        });
        let proved = shares.iter().filter(|&&share| share == 100.0).count();
        if proved == SEEDS.len() {
            settled.push(format!("`{family}`"));
            continue;
        }
        // Rounding down keeps 100% for proofs.
        let mean = (shares.iter().sum::<f64>() / shares.len() as f64).floor();
        let worst = shares.into_iter().fold(100.0, f64::min).floor();
        text += &format!("| `{family}` | {mean}% | {worst}% | {proved} |\n");
    }
    format!(
        "Every game is proved optimal in {}. The table has the other families.\n\n{text}",
        settled.join(", ")
    )
}
