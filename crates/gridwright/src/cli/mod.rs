//! The command line. It lives in the library so that the Python package can install the same command.
//! Nothing here is a stable Rust interface.
//!
//! It reads, solves, checks and writes through the library's public items. Only to hand a puzzle to the tools of
//! `gridwright_judge` and `gridwright_view`, which the library does not export, does it unwrap one.

mod batch;
mod choices;
mod exit;
mod ghosts;
mod input;
mod judging;
mod lifelong;
mod limits;
mod manual;
mod output;
mod play;
mod progress;
mod report;
mod signals;
mod town;
mod usage;
mod view;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use self::choices::one_of;
use self::exit::{EXIT_STATUSES, Exit};
use crate::Error;

/// Solves multi-agent path finding and Triple Town, and proves how far from the best its plans can be.
#[derive(Parser)]
#[command(name = "gridwright", bin_name = "gridwright", version, after_help = EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Deferring builds only the chosen command's options, which would otherwise be a third of the start-up.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Multi-agent path finding, from UVa 1601's ghosts to thousands of agents: bring each to its goal
    #[command(subcommand, visible_alias = "mapf")]
    Ghosts(ghosts::Command),
    /// Lifelong path finding: robots always get another goal, and must reach as many as they can
    #[command(subcommand)]
    Lifelong(lifelong::Command),
    /// Triple Town (NOI 2012): place a known queue of tiles for the highest score
    #[command(subcommand)]
    Town(town::Command),
    /// Run many puzzles with several solvers and seeds, and write a CSV row for each run
    #[command(after_help = "Example: gridwright batch cases.maze tritown1.in --seeds 1..3 -o results")]
    Batch(batch::Args),
    /// Print a batch's results as a table by map and agent count, in Markdown or LaTeX, and draw its figures
    #[command(after_help = "Example: gridwright report results --plots figures")]
    Report(batch::ReportArgs),
    /// Print a shell's completion script
    #[command(after_help = "Example: gridwright completions bash > gridwright.bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    #[command(after_help = "Example: gridwright man > gridwright.1")]
    Man,
}

/// Runs the command given by `arguments`, of which the first is the program, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    crate::machine::spare_address_space();
    let arguments: Vec<OsString> = arguments.into_iter().collect();
    let result = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli.command.run(),
        Err(usage) => {
            let _ = usage.print();
            if !usage.use_stderr() {
                return Exit::ANSWERED.0;
            }
            for line in usage::suggestions(Cli::command(), arguments.get(1..).unwrap_or_default()) {
                report::remark(format!("help: did you mean `{line}`?"));
            }
            Ok(Exit::REFUSED)
        }
    };
    conclude(result).0
}

impl Command {
    fn run(self) -> Result<Exit, Error> {
        match self {
            Self::Ghosts(command) => command.run(),
            Self::Lifelong(command) => command.run(),
            Self::Town(command) => command.run(),
            Self::Batch(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Completions { shell } => manual::completions(Cli::command(), shell),
            Self::Man => manual::man(Cli::command()),
        }
    }
}

fn conclude(result: Result<Exit, Error>) -> Exit {
    let exit = result.unwrap_or_else(|error| {
        if output::is_closed_pipe(&error) {
            return Exit::ANSWERED;
        }
        if !signals::cut_short(&error) {
            report::error(&error);
        }
        Exit::REFUSED
    });
    if signals::interrupted() {
        report::remark("interrupted");
        return Exit::INTERRUPTED;
    }
    exit
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    fn summaries(command: &clap::Command) -> Vec<String> {
        let own = format!("{}: {:?}", command.get_name(), command.get_about());
        command
            .get_subcommands()
            .filter(|inner| inner.get_name() != "help")
            .flat_map(summaries)
            .chain([own])
            .collect()
    }

    /// When a deferred command is built, a doc comment on one of its structs would replace its summary.
    #[test]
    fn building_the_commands_keeps_their_summaries() {
        let mut command = super::Cli::command();
        let before = summaries(&command);
        command.build();
        assert_eq!(summaries(&command), before);
    }
}
