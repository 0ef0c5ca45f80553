//! `gridwright town`.

mod check;
mod generate;
mod improve;
mod keep;
mod play;
mod solve;
mod source;
mod stress;
mod view;

use super::Exit;
use super::judging::Validate;
use crate::Error;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Print the best plan found; its score and the proved bound go to standard error
    Solve(solve::Args),
    /// Keep the best plan of each NAME.in in NAME.out, and go on improving them
    Improve(improve::Args),
    /// Print a plan's score, or name its first illegal move
    Check(check::Args),
    /// Name each way in which a game file breaks the contest's format
    #[command(after_help = "Example: gridwright town validate tritown1.in")]
    Validate(Validate),
    /// Print a random game
    Generate(generate::Args),
    /// Referee your own program's plans, shrink its first failure and compare its scores
    Stress(stress::Args),
    /// Replay a plan in the terminal, or write it as HTML, SVG or GIF
    View(view::Args),
    /// Play a game in the browser, with hints from the solver
    Play(play::Args),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit, Error> {
        match self {
            Self::Solve(args) => args.run(),
            Self::Improve(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Validate(args) => args.run(crate::town::Game::validate),
            Self::Generate(args) => args.run(),
            Self::Stress(args) => args.run(),
            Self::View(args) => args.run(),
            Self::Play(args) => args.run(),
        }
    }
}
