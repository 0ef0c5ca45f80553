//! Handing a town's plan to the keeper.
//!
//! A plan's file has no place for a point table. So a plan made for another table than the contest's gets a note
//! beside it, `FILE.points`, from which a later run knows to keep that plan.

use std::fs;
use std::io::Write;

use crate::cli::output::Output;
use crate::keeper::{self, Merit, Prefer};
use crate::town::{self, Game, Points};
use crate::{Error, Input};

/// Offers `text` for `output`, and says whether it was written. `judge` may overrule a file's merit.
pub(super) fn offer(
    output: Output,
    text: &[u8],
    game: &Game,
    prefer: Prefer,
    judge: impl Fn(Merit) -> Option<Merit>,
) -> Result<bool, Error> {
    let note = output.file().map(|path| path.with_added_extension("points"));
    let noted = || fs::read_to_string(note.as_ref()?).ok()?.trim().parse::<Points>().ok();
    let merit = |input: Input| {
        let held = input.lines().ok()?.join("\n");
        let mut merit = judge(merit_of(&held, game)?)?;
        // Nothing that this run finds makes up for the best plan by another table.
        if noted().unwrap_or_default() != game.points() && held.as_bytes() != text.trim_ascii_end() {
            merit.extras.push(0);
        }
        Some(merit)
    };
    let is_written = output.keep(text, prefer, merit)?;
    if let Some(note) = note.as_ref().filter(|_| is_written && noted().unwrap_or_default() != game.points()) {
        let noting = if game.points() == Points::CONTEST {
            fs::remove_file(note)
        } else if note.exists() && noted().is_none() {
            Ok(())
        } else {
            keeper::write(note, |file| writeln!(file, "{}", game.points()))
        };
        noting.map_err(|cause| Error::io("write", note, cause))?;
    }
    Ok(is_written)
}

/// The merit of a whole and legal plan for `game`. Its one extra is the bound that JSON holds.
fn merit_of(text: &str, game: &Game) -> Option<Merit> {
    #[derive(serde::Deserialize)]
    struct Json {
        score: i64,
        bound: i64,
    }
    let score = game.check(&town::read_plan(Input::text(text)).ok()?).ok()?;
    let bound = match serde_json::from_str::<Json>(text) {
        Ok(json) if json.score == score => json.bound.saturating_neg(),
        // It was made for another point table, so its bound is one that this run cannot replace.
        Ok(_) => i64::MAX,
        Err(_) => Merit::LACKING,
    };
    Some(Merit { plans: vec![score], extras: vec![bound] })
}
