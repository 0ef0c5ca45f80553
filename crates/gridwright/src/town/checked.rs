//! A plan's file as far as it is legal.

use gridwright_base::text::Line;
use gridwright_town::format::PlanFile;

use super::plan_file::{is_json, read_plan_file};
use super::{Game, Move};
use crate::{Error, Input};

/// A plan's file, played on a game up to its first illegal move or breach of the format.
#[derive(Debug)]
pub struct CheckedPlan {
    pub(crate) file: PlanFile,
    name: String,
    /// How many of the file's moves can be played.
    legal: usize,
    /// Why the next cannot.
    refusal: Option<String>,
    score: i64,
    is_json: bool,
}

impl CheckedPlan {
    /// Reads what [`read_plan`](super::read_plan) does, but fails only if the input cannot be read at all.
    pub fn read(input: Input, game: &Game) -> Result<Self, Error> {
        let name = input.name.clone();
        let (is_json, file) =
            input.parse(|mut reader| Ok((is_json(&mut reader)?, read_plan_file(reader)?)))?;
        let mut position = game.start();
        let refused = file
            .moves
            .iter()
            .zip(0..)
            .find_map(|(&played, index)| Some((index, position.play(played).err()?)));
        let (legal, refusal) =
            refused.map_or((file.moves.len(), None), |(index, why)| (index, Some(why.to_string())));
        Ok(Self { file, name, legal, refusal, score: position.score(), is_json })
    }

    /// The moves before the first fault.
    pub fn moves(&self) -> &[Move] {
        &self.file.moves[..self.legal]
    }

    /// What those moves score.
    pub fn score(&self) -> i64 {
        self.score
    }

    /// The first illegal move or breach of the format, with its place in the file.
    pub fn fault(&self) -> Option<Error> {
        let illegal = self.refusal.as_ref().map(|why| {
            let (number, played) = (self.file.lines[self.legal] as usize, self.file.moves[self.legal]);
            Line { number, text: &played.to_string() }.error(1, why)
        });
        illegal.or_else(|| self.file.fault.clone()).map(|fault| Error::input(&self.name, fault))
    }

    /// Whether a judge would take the file as it is: it has no fault, and is not JSON.
    pub fn is_accepted(&self) -> bool {
        !self.is_json && self.fault().is_none()
    }
}
