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
    #[command(after_help = "Example: gridwright town solve tritown1.in --time-limit 5 -o tritown1.out")]
    Solve(solve::Args),
    /// Keep the best plan of each NAME.in in NAME.out, and go on improving them
    #[command(after_help = "Example: gridwright town improve tritown*.in --time-limit 600")]
    Improve(improve::Args),
    /// Print a plan's score, or name its first illegal move
    #[command(after_help = "Example: gridwright town check tritown1.in --plan tritown1.out")]
    Check(check::Args),
    /// Name each way in which a game file breaks the contest's format
    #[command(after_help = "Example: gridwright town validate tritown1.in")]
    Validate(Validate),
    /// Print a random game
    #[command(after_help = "Example: gridwright town generate --preset contest-3x3 -o tritown1.in")]
    Generate(generate::Args),
    /// Referee your own program's plans, shrink its first failure and compare its scores
    #[command(after_help = "Example: gridwright town stress --claims -- ./a.out")]
    Stress(stress::Args),
    /// Replay a plan in the terminal, or write it as HTML, SVG or GIF
    #[command(after_help = "Example: gridwright town view tritown1.in --plan tritown1.out -o town.gif")]
    View(view::Args),
    /// Play a game in the browser, with hints from the solver
    #[command(after_help = "Example: gridwright town play tritown1.in")]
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
