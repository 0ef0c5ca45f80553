//! What a town's plan file is worth to the keeper.

use serde::Deserialize;

use super::{Game, Points, read_plan};
use crate::Input;
use crate::keeper::Merit;

/// The merit of a whole and legal plan for `game`. Its score by `earlier`, the point table that the file's plan was
/// made for, must not be lost either, nor a bound in JSON.
pub(crate) fn merit(input: Input, game: &Game, earlier: Points) -> Option<Merit> {
    #[derive(Deserialize)]
    struct Json {
        score: i64,
        bound: i64,
    }
    let text = input.lines().ok()?.join("\n");
    let moves = read_plan(Input::text(&text)).ok()?;
    let score = game.check(&moves).ok()?;
    let earlier_score = if earlier == game.points() {
        score
    } else {
        game.clone().with_points(earlier).check(&moves).ok()?
    };
    let bound = match serde_json::from_str::<Json>(&text) {
        Ok(json) if json.score == score => json.bound.saturating_neg(),
        // It was made for another point table, so its bound is one that this run cannot replace.
        Ok(_) => i64::MAX,
        Err(_) => Merit::LACKING,
    };
    Some(Merit { plans: vec![score], extras: vec![earlier_score, bound] })
}
