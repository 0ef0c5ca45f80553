//! `gridwright ghosts`.

mod case;
mod check;
mod generate;
mod merit;
mod objective;
mod play;
mod solve;
mod source;
mod stream;
mod stress;
mod view;

use super::Exit;
use super::judging::Validate;
use crate::Error;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Print the least number of steps for each case, or -1 if it has no plan
    #[command(after_help = "Example: gridwright ghosts solve cases.maze -o cases.plan")]
    Solve(solve::Args),
    /// Print how many steps each plan takes, or name its first illegal step
    #[command(after_help = "Example: gridwright ghosts check cases.maze --plan cases.plan")]
    Check(check::Args),
    /// Name each way in which a file breaks the contest's format or promises
    #[command(after_help = "Example: gridwright ghosts validate cases.maze")]
    Validate(Validate),
    /// Make random cases, a contest's tests, a MovingAI map, or a scenario for a map
    #[command(after_help = "Example: gridwright ghosts generate --shape snake --cases 3 -o cases.maze")]
    Generate(generate::Args),
    /// Test your own program, shrink its first failure and name the likely mistake
    #[command(after_help = "Example: gridwright ghosts stress --save failing.maze -- ./a.out")]
    Stress(stress::Args),
    /// Replay a plan in the terminal, or write it as HTML, SVG or GIF
    #[command(after_help = "Example: gridwright ghosts view cases.maze --case 2 -o replay.html")]
    View(view::Args),
    /// Draw a maze or take one, and move its ghosts, in the browser
    #[command(after_help = "Example: gridwright ghosts play cases.maze")]
    Play(play::Args),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit, Error> {
        match self {
            Self::Solve(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Validate(args) => args.run(crate::ghosts::Puzzle::validate),
            Self::Generate(args) => args.run(),
            Self::Stress(args) => args.run(),
            Self::View(args) => args.run(),
            Self::Play(args) => args.run(),
        }
    }
}
