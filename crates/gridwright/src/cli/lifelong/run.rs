//! `gridwright lifelong run`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::limits::{parse_count, parse_seconds, parse_size, parse_threads};
use crate::cli::output::{Output, OutputOption, in_memory};
use crate::cli::progress::Bar;
use crate::cli::{Exit, input, one_of, report, signals};
use crate::keeper::{Merit, Prefer};
use crate::lifelong::{self, Algorithm, Moves, Planner, Rules, Simulation};
use crate::{Error, Input, Limits};

#[derive(clap::Args)]
#[command(mut_arg("output", |output| output.help("Write every step to FILE, in the League's format")))]
pub(in crate::cli) struct Args {
    /// The problem's JSON file, in the format of the League of Robot Runners of 2023
    problem: PathBuf,
    /// How many steps to run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// How robots move
    #[arg(long, value_name = "KIND", default_value = "turning", value_parser = one_of(Moves::all(), |moves| (moves.name(), moves.summary())))]
    moves: Moves,
    /// Let no robot enter a cell that another is leaving
    #[arg(long)]
    keep_gap: bool,
    /// How the steps are chosen
    #[arg(long, value_name = "NAME", default_value = "auto",
          value_parser = one_of(Algorithm::all(), |algorithm| (algorithm.name(), algorithm.summary())))]
    algorithm: Algorithm,
    /// Print all the figures, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputOption,
    /// Time for one step; preparing takes up to 200 times as long [default: 0.1]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Limits")]
    step_time: Option<Duration>,
    /// Work for one step, in place of time: the steps then repeat exactly
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Limits")]
    node_limit: Option<u64>,
    /// Memory for the tables of distances, as in 500M or 2GiB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Limits")]
    memory_limit: Option<u64>,
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads(), help_heading = "Limits")]
    threads: Option<u16>,
    /// Seed of the planner's random choices
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Limits")]
    seed: u64,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let (problem, parts) = lifelong::read_problem_and_paths(&self.problem)?;
        problem.check_steps(self.steps as usize)?;
        let inputs = Vec::from_iter(parts.iter().chain([&self.problem]).map(PathBuf::as_path));
        let output = self.output.open_apart_from(&inputs)?;

        let mut simulation = Simulation::new(problem, Rules { moves: self.moves, gap: self.keep_gap });
        let bar = Bar::for_count("steps", Some(self.steps.into()));
        let mut planner = Planner::for_simulation(&simulation, self.algorithm, &self.limits())?;
        while simulation.steps() < self.steps as usize && !signals::interrupted() {
            planner.advance(&mut simulation)?;
            bar.advance(1);
        }
        drop((bar, planner));

        let is_written = self.output.output.is_some() && simulation.steps() > 0;
        if is_written {
            let result = in_memory(|out| lifelong::write_result(out, &simulation));
            let prefer =
                if simulation.steps() < self.steps as usize { Prefer::Whole } else { Prefer::Latest };
            if !output.keep(&result, prefer, |input| merit(input, &simulation))? {
                report::file_stays(self.output.output.as_deref());
            }
        }
        let is_printed = self.output.output.as_deref().is_some_and(input::is_standard);
        let out = if is_printed { None } else { Some(Output::open(None::<&Path>)?) };
        super::summarise(&simulation, self.json, out).map(|()| Exit::ANSWERED)
    }

    fn limits(&self) -> Limits {
        let limits = Limits::new().seed(self.seed).cancel_by(signals::catch());
        let limits = self.step_time.into_iter().fold(limits, Limits::time);
        let limits = self.node_limit.into_iter().fold(limits, Limits::nodes);
        let limits = self.memory_limit.into_iter().fold(limits, Limits::memory);
        limits.threads(self.threads.map_or(0, usize::from))
    }
}

/// What a result is worth beside that of `ours`. One under other rules cannot be compared with it.
fn merit(result: Input, ours: &Simulation) -> Option<Merit> {
    let replayed = lifelong::read_result(result, ours.problem(), false).ok()?;
    let (goals, steps) = (replayed.simulation.goals() as i64, replayed.simulation.steps() as i64);
    let is_comparable = replayed.fault.is_none() && replayed.simulation.rules() == ours.rules();
    // A shorter run with a higher throughput is worth keeping too.
    is_comparable.then(|| Merit { plans: vec![goals], extras: vec![(goals << 20) / steps.max(1)] })
}
