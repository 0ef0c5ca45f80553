//! What a town's plan file is worth to the keeper.

use serde::Deserialize;

use super::{Game, read_plan};
use crate::Input;
use crate::keeper::Merit;

/// The merit of a whole and legal plan for `game`. Its one extra is the bound that JSON holds.
pub(crate) fn merit(text: &str, game: &Game) -> Option<Merit> {
    #[derive(Deserialize)]
    struct Json {
        score: i64,
        bound: i64,
    }
    let score = game.check(&read_plan(Input::text(text)).ok()?).ok()?;
    let bound = match serde_json::from_str::<Json>(text) {
        Ok(json) if json.score == score => json.bound.saturating_neg(),
        // It was made for another point table, so its bound is one that this run cannot replace.
        Ok(_) => i64::MAX,
        Err(_) => Merit::LACKING,
    };
    Some(Merit { plans: vec![score], extras: vec![bound] })
}
