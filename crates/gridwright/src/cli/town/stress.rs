//! `gridwright town stress`.

use std::time::Duration;

use gridwright_judge::town::{Stress, text_of};

use super::generate::presets;
use crate::cli::judging::{StressOptions, halted};
use crate::cli::limits::parse_seconds;
use crate::cli::progress::Bar;
use crate::cli::{Exit, input, signals};
use crate::town::{Game, Generator, Options, Points};
use crate::{Error, Limits};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How many small games to try
    #[arg(long, value_name = "N", default_value_t = 100)]
    runs: usize,
    /// Check its simulator too: the program writes its score, its board or both after each move to standard error
    #[arg(long)]
    claims: bool,
    /// The presets on which its scores are then compared with ours
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = presets(), hide_possible_values = true,
          default_value = "contest-3x3,contest-1x3,contest-1x100,contest-20x20,classic")]
    compare: Vec<String>,
    /// Our own time for each of those
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = parse_seconds)]
    our_time: Duration,
    /// The point table: `contest`, `geometric`, or nine numbers with commas between
    #[arg(long, value_name = "TABLE", default_value = "contest")]
    points: Points,
    #[command(flatten)]
    options: StressOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let mut trial = self.options.start()?;
        let (seed, patience, points) = (self.options.seed, self.options.shrink_time, self.points);
        let stress = Stress { seed, points, claims: self.claims, patience };
        if let Some(path) = &self.options.input {
            let game = Game::read(input::open(path)?)?.with_points(self.points);
            return match stress.play(&trial.program, &game.inner) {
                Ok(Ok(score)) => trial.pass(&format!("No fault. The plan scores {score}.\n")),
                Ok(Err(finding)) => {
                    trial.fail(&format!("The game failed. {finding}"), &text_of(&finding.0.input))
                }
                Err(halt) => halted(halt),
            };
        }
        let small = stress.games().take(self.runs).map(|inner| (None, Ok(Game { inner })));
        let large = self
            .compare
            .iter()
            .map(|name| (Some(name), Generator::preset(name).and_then(|family| family.generate(seed))));
        let total = self.runs.saturating_add(self.compare.len());
        let bar = Bar::for_count("games", Some(total as u64));
        for (index, (name, game)) in small.chain(large).enumerate() {
            let game = game?.with_points(self.points);
            let theirs = match stress.play(&trial.program, &game.inner) {
                Ok(Ok(score)) => score,
                Ok(Err(finding)) => {
                    let which = name.map_or((index + 1).to_string(), |name| format!("`{name}`"));
                    return trial
                        .fail(&format!("Game {which} failed. {finding}"), &text_of(&finding.0.input));
                }
                Err(halt) => return halted(halt),
            };
            if index == self.runs {
                trial.output.write(
                    row(["game", "theirs", "ours", "bound", "of ours"].map(String::from)).as_bytes(),
                )?;
            }
            if let Some(name) = name {
                trial.output.write(self.comparison(name, &game, theirs).as_bytes())?;
            }
            bar.advance(1);
        }
        trial.pass(&format!("No fault in {total} games.\n"))
    }

    fn comparison(&self, name: &str, game: &Game, theirs: i64) -> String {
        let solution =
            game.solve(&Options::new(), &Limits::new().time(self.our_time).cancel_by(signals::catch()));
        let (ours, bound) = (solution.value().unwrap_or(0), solution.bound().unwrap_or(0));
        let share =
            if ours > 0 { format!("{:.1}%", 100.0 * theirs as f64 / ours as f64) } else { "-".into() };
        row([name.into(), theirs.to_string(), ours.to_string(), bound.to_string(), share])
    }
}

fn row([game, theirs, ours, bound, share]: [String; 5]) -> String {
    format!("{game:<16} {theirs:>11} {ours:>11} {bound:>11} {share:>8}\n")
}
