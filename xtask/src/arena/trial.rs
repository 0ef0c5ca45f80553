//! What every arena shares: which puzzles are solved, under what limits, and against which saved results.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use gridwright_base::{Limits, Tunable};

#[derive(clap::Args)]
pub struct Trial {
    /// Puzzles of each family
    #[arg(long, default_value_t = 20)]
    games: u64,
    /// The seed of the first puzzle
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only the families whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// The work allowed for a puzzle
    #[arg(long, default_value_t = 20_000_000, conflicts_with = "seconds")]
    nodes: u64,
    /// A time limit in place of the node limit
    #[arg(long)]
    seconds: Option<f64>,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Use another value of a number in the solver's params.rs. A stage's weight of 0 switches it off
    #[arg(long, value_name = "GROUP.NAME=VALUE", value_parser = setting)]
    set: Vec<(String, f64)>,
    /// Write each puzzle's result to this file
    #[arg(long)]
    save: Option<PathBuf>,
    /// Compare with the results that another version saved
    #[arg(long)]
    against: Option<PathBuf>,
}

fn setting(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("write GROUP.NAME=VALUE")?;
    Ok((name.to_owned(), value.parse().map_err(|_| format!("{value} is no number"))?))
}

impl Trial {
    /// Gives the numbers that `--set` names their values.
    pub fn tune(&self, params: &[(&str, &dyn Tunable)]) -> io::Result<()> {
        for (name, value) in &self.set {
            let Some((_, param)) = params.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
                let names = Vec::from_iter(params.iter().map(|param| param.0)).join(", ");
                return Err(io::Error::other(format!("{name} is none of {names}")));
            };
            param.set(*value);
        }
        Ok(())
    }

    pub fn includes(&self, family: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| family.contains(part))
    }

    pub fn seeds(&self) -> Range<u64> {
        self.seed..self.seed + self.games
    }

    pub fn limits(&self) -> Limits {
        let limits = match self.seconds {
            Some(seconds) => Limits::of_time(Duration::from_secs_f64(seconds)),
            None => Limits::of_nodes(self.nodes),
        };
        Limits { threads: self.threads, ..limits }
    }

    /// The results of `--against`, by the puzzle's name.
    pub fn saved_results(&self) -> io::Result<HashMap<String, i64>> {
        let text = self.against.as_ref().map(std::fs::read_to_string).transpose()?.unwrap_or_default();
        let entries = text.lines().filter_map(|line| line.split_once(' '));
        Ok(entries.filter_map(|(name, result)| Some((name.to_owned(), result.parse().ok()?))).collect())
    }

    pub fn save<'a>(&self, results: impl Iterator<Item = (&'a str, i64)>) -> io::Result<()> {
        let lines: String = results.map(|(name, result)| format!("{name} {result}\n")).collect();
        self.save.as_ref().map_or(Ok(()), |path| std::fs::write(path, lines))
    }
}

/// The mean, with a 95% confidence interval by the normal approximation.
pub fn interval(values: Vec<f64>) -> String {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    match values.len() {
        0 => String::new(),
        1 => format!("{mean:.1}"),
        _ => format!("{mean:.1} ±{:4.1}", 1.96 * (variance / count).sqrt()),
    }
}
