//! Where a game and its plan come from.

use std::path::{Path, PathBuf};

use gridwright_base::text::Line;
use gridwright_town::format::PlanFile;

use crate::Error;
use crate::cli::input;
use crate::town::{Game, Move, Points, read_plan_file};

#[derive(clap::Args, Debug)]
pub(super) struct GameSource {
    /// The game, in the contest's format; `-` is standard input
    #[arg(value_name = "GAME", default_value = "-")]
    pub(super) file: PathBuf,
    /// The point table: `contest`, `geometric`, or nine numbers with commas between
    #[arg(long, value_name = "TABLE", default_value = "contest")]
    pub(super) points: Points,
}

impl GameSource {
    pub(super) fn load(&self) -> Result<Game, Error> {
        Ok(Game::read(input::open(&self.file)?)?.with_points(self.points))
    }
}

/// A plan file as far as it is legal.
pub(super) struct CheckedPlan {
    /// The moves before the first fault.
    pub(super) moves: Vec<Move>,
    pub(super) score: i64,
    /// The first illegal move or breach of the format, with its place in the file.
    pub(super) fault: Option<Error>,
    /// Whether the file holds anything but these moves and `END`.
    pub(super) leaves_out_text: bool,
}

impl CheckedPlan {
    /// Fails only if the file cannot be read.
    pub(super) fn load(path: &Path, game: &Game) -> Result<Self, Error> {
        let input = input::open(path)?;
        let name = input.name.clone();
        let PlanFile { mut moves, lines, mut fault } = input.parse(read_plan_file)?;
        let mut position = game.start();
        let illegal =
            moves.iter().enumerate().find_map(|(index, &played)| Some((index, position.play(played).err()?)));
        let is_unread = |line: usize| lines.last().is_none_or(|&last| line > last as usize);
        let leaves_out_text = illegal.is_some()
            || fault.as_ref().is_some_and(|fault| is_unread(fault.line) && !fault.text.trim().is_empty());
        if let Some((index, why)) = illegal {
            fault = Some(
                Line { number: lines[index] as usize, text: &moves[index].to_string() }
                    .error(1, why.to_string()),
            );
            moves.truncate(index);
        }
        let fault = fault.map(|fault| Error::input(&name, fault));
        Ok(Self { moves, score: position.score(), fault, leaves_out_text })
    }
}
