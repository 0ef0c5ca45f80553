//! Small towns, and now and then a larger one with a planted plan.
//! The games and the brute force are those of the town crate's own tests.

#[path = "../../../crates/town/tests/oracle/mod.rs"]
mod oracle;

use gridwright_base::Random;
use gridwright_town::format::game_text;

/// One case in this many is planted. It takes as long as all of the others.
const PLANTED_ONE_IN: u64 = 100;
/// Enough for every algorithm to play a planted game through.
const PLANTED_NODES: u64 = 400_000;

pub(super) fn check(seed: u64) -> Result<(), String> {
    let mut random = Random::new(seed);
    let (game, verdict);
    if seed.is_multiple_of(PLANTED_ONE_IN) {
        let plan;
        (game, plan) = oracle::planted::game(&mut random);
        verdict = oracle::planted::check(&game, &plan, PLANTED_NODES, &mut random);
    } else {
        game = oracle::small_game(&mut random);
        verdict = oracle::check(&game, &mut random);
    }
    verdict.map_err(|fault| format!("{}With the points {:?}, {fault}", game_text(&game), game.points.table()))
}
