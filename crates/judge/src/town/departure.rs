//! The first move at which someone's simulator departs from the rules.

use std::fmt;

use gridwright_base::Cell;
use gridwright_town::{Action, Board, Effect, Level, Move};
use strum::EnumMessage;

use super::claims::agreeing;
use super::slips::explanations;
use super::{Claim, Evidence, Slip};

/// How many rows and columns of a large board are shown on each side of a cell.
const WINDOW: u16 = 12;
const MOST_EXPLANATIONS_SHOWN: usize = 4;

/// The first move after which a claim is wrong or missing. It is displayed as a whole report.
#[derive(Clone, Debug)]
pub struct Departure {
    /// How many moves came before it.
    pub index: usize,
    pub claim: Option<Claim>,
    /// Each is a set of slips that would give all the claims. Empty until [`Self::explain`] finds some.
    pub explanations: Vec<Vec<Slip>>,
    score: i64,
    played: Move,
    effect: Effect,
    before: Board,
    after: Board,
}

impl Evidence<'_> {
    /// Looks no further than the first illegal move.
    pub fn first_departure(&self) -> Option<Departure> {
        let index = agreeing(self.game, self.plan, self.claims);
        let mut position = self.game.replay(&self.plan[..index]).ok()?;
        let (played, before) = (*self.plan.get(index)?, position.board().clone());
        let effect = position.play(played).ok()?;
        let (score, after) = (position.score(), position.board().clone());
        let claim = self.claims.get(index).cloned();
        Some(Departure { index, claim, explanations: Vec::new(), score, played, effect, before, after })
    }
}

impl Departure {
    /// Looks for its cause in all that the simulator claimed, which must include the plan that it lies in.
    pub fn explain(&mut self, evidence: &[Evidence]) {
        if self.claim.is_some() {
            self.explanations = explanations(evidence);
        }
    }

    fn complaint(&self) -> String {
        match self.claim.as_ref().map(|claim| claim.score) {
            None => format!("the score is {}, but no score is claimed", self.score),
            Some(Some(claimed)) if claimed != self.score => {
                format!("the score is {}, but the claim is {claimed}", self.score)
            }
            Some(_) => "the board is not as claimed".into(),
        }
    }

    fn story(&self) -> String {
        let Effect { level, merges, points } = &self.effect;
        let verb = if self.played.action == Action::Bomb { "removes" } else { "builds" };
        let merges =
            merges.iter().map(|merge| format!(", merges {} of level {}", merge.cells.len() + 1, merge.level));
        format!("it {verb} level {level}{}: {points:+} points", merges.collect::<String>())
    }

    fn draw_boards(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let claimed = self.claim.as_ref().and_then(|claim| claim.board.as_ref());
        let difference =
            claimed.and_then(|board| board.size().cells().find(|&at| board[at] != self.after[at]));
        let centre = difference.unwrap_or(self.played.cell);
        let mut claimed = claimed.filter(|_| difference.is_some()).map(|board| rows_near(board, centre));
        let mut label = "  claimed: ";
        for (before, after) in rows_near(&self.before, centre).zip(rows_near(&self.after, centre)) {
            match claimed.as_mut().and_then(Iterator::next) {
                Some(row) => writeln!(out, "  {before}  ->  {after}  {label:11}{row}")?,
                None => writeln!(out, "  {before}  ->  {after}")?,
            }
            label = "";
        }
        Ok(())
    }
}

impl fmt::Display for Departure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "move {}, `{}`: {}", self.index + 1, self.played, self.complaint())?;
        writeln!(out, "By the rules {}.", self.story())?;
        self.draw_boards(out)?;
        if self.claim.is_some() && self.explanations.is_empty() {
            writeln!(out, "No known slip fits all the claims.")?;
        }
        for (index, slips) in self.explanations.iter().take(MOST_EXPLANATIONS_SHOWN).enumerate() {
            let slips: Vec<&str> = slips.iter().filter_map(Slip::get_documentation).collect();
            let opening = if index == 0 { "Likely cause:" } else { "Or:" };
            writeln!(out, "{opening} {}", slips.join("\n  and also: "))?;
        }
        if self.claim.as_ref().is_some_and(|claim| claim.board.is_none()) && self.explanations.len() != 1 {
            writeln!(
                out,
                "Claim the board after each move too: it may have gone wrong before the score did."
            )?;
        }
        Ok(())
    }
}

/// The board as in a game file, or the part of a large one around `cell`.
pub(super) fn rows_near(board: &Board, cell: Cell) -> impl Iterator<Item = String> {
    let span = |centre: u16, length: u16| {
        let first = centre.saturating_sub(WINDOW).min(length.saturating_sub(2 * WINDOW + 1));
        first..length.min(first + 2 * WINDOW + 1)
    };
    let mark = |building: Option<Level>| building.map_or('.', |level| char::from(b'0' + level.get()));
    let columns = span(cell.column, board.size().columns);
    let row_of = move |row| columns.clone().map(|column| mark(board[Cell::new(row, column)])).collect();
    span(cell.row, board.size().rows).map(row_of)
}
