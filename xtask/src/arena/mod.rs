//! `cargo xtask arena`: plays generated town games, and compares two versions of the solver on them.
//!
//! One game's score is mostly noise. Versions play the same games, so that their differences are paired.

pub mod families;
mod losses;

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use gridwright_base::Limits;
use gridwright_town::{Algorithm, Options, params, solve};

use families::FAMILIES;
use losses::{CAUSES, losses};

#[derive(clap::Args)]
pub struct Arena {
    /// Games of each family
    #[arg(long, default_value_t = 20)]
    games: u64,
    /// The seed of the first game
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only the families whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    #[arg(long, default_value = "auto", value_parser = algorithm)]
    algorithm: Algorithm,
    /// The work allowed for a game
    #[arg(long, default_value_t = 20_000_000, conflicts_with = "seconds")]
    nodes: u64,
    /// A time limit in place of the node limit
    #[arg(long)]
    seconds: Option<f64>,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Play with another value of a number in town's search/params.rs, such as backward.LUCK=12
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(usize, f64)>,
    /// Write each game's score to this file
    #[arg(long)]
    save: Option<PathBuf>,
    /// Compare with the scores that another version saved
    #[arg(long)]
    against: Option<PathBuf>,
}

fn algorithm(name: &str) -> Result<Algorithm, &'static str> {
    Algorithm::ALL.iter().copied().find(|algorithm| algorithm.name() == name).ok_or("no such algorithm")
}

/// The index of a tuned number, and its value.
fn setting(text: &str) -> Result<(usize, f64), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    let names = || params::ALL.iter().map(|param| param.0);
    let index = names().position(|known| known.eq_ignore_ascii_case(name));
    let index = index.ok_or_else(|| format!("the names are {}", names().collect::<Vec<_>>().join(", ")))?;
    Ok((index, value.parse().map_err(|_| format!("{value} is no number"))?))
}

struct Played {
    name: String,
    score: i64,
    bound: i64,
    seconds: f64,
    nodes: u64,
    losses: [i64; CAUSES.len()],
}

impl Played {
    fn percent(&self, points: i64) -> f64 {
        100.0 * points as f64 / self.bound.max(1) as f64
    }
}

impl Arena {
    pub fn run(&self) -> io::Result<()> {
        self.set.iter().for_each(|&(index, value)| params::ALL[index].1.set(value));
        let rival = self.against.as_ref().map(std::fs::read_to_string).transpose()?.unwrap_or_default();
        let entries = rival.lines().filter_map(|line| line.split_once(' '));
        let rival = entries.filter_map(|(name, score)| Some((name, score.parse().ok()?))).collect();
        let causes: String = CAUSES.iter().map(|cause| format!("{cause:>9}")).collect();
        println!(
            "{:14}{:>8}{:>15}{:>8}{:>8}{causes}  change",
            "family", "proved", "% of bound", "seconds", "Mnodes"
        );
        let mut all = Vec::new();
        for (family, recipe) in FAMILIES {
            if self.only.is_empty() || self.only.iter().any(|part| family.contains(part)) {
                let first = all.len();
                let seeds = self.seed..self.seed + self.games;
                all.extend(seeds.map(|seed| self.play(format!("{family}/{seed}"), &recipe.generate(seed))));
                report(family, &all[first..], &rival);
            }
        }
        report("all", &all, &rival);
        let scores: String = all.iter().map(|game| format!("{} {}\n", game.name, game.score)).collect();
        self.save.as_ref().map_or(Ok(()), |path| std::fs::write(path, scores))
    }

    fn play(&self, name: String, game: &gridwright_town::Game) -> Played {
        let limits = match self.seconds {
            Some(seconds) => Limits::of_time(Duration::from_secs_f64(seconds)),
            None => Limits::of_nodes(self.nodes),
        };
        let options = Options { algorithm: self.algorithm, ..Options::default() };
        let outcome = solve(game, &options, &Limits { threads: self.threads, ..limits });
        Played {
            name,
            score: outcome.value.unwrap_or(0),
            bound: outcome.bound,
            seconds: outcome.elapsed.as_secs_f64(),
            nodes: outcome.nodes,
            losses: losses(game, &outcome.plan.unwrap_or_default()),
        }
    }
}

fn report(label: &str, games: &[Played], rival: &HashMap<&str, i64>) {
    let mean = |value: &dyn Fn(&Played) -> f64| games.iter().map(value).sum::<f64>() / games.len() as f64;
    let proved = games.iter().filter(|game| game.score == game.bound).count();
    let share = interval(games.iter().map(|game| game.percent(game.score)).collect());
    let seconds = mean(&|game| game.seconds);
    let causes: String = (0..CAUSES.len())
        .map(|cause| format!("{:9.1}", mean(&|game| game.percent(game.losses[cause]))))
        .collect();
    let changes = games.iter().filter_map(|game| Some(game.percent(game.score - rival.get(&*game.name)?)));
    println!(
        "{label:14}{:>8}{share:>15}{seconds:8.2}{:8.1}{causes}  {}",
        format!("{proved}/{}", games.len()),
        mean(&|game| game.nodes as f64 / 1e6),
        interval(changes.collect()),
    );
}

/// The mean, with a 95% confidence interval by the normal approximation.
fn interval(values: Vec<f64>) -> String {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    match values.len() {
        0 => String::new(),
        1 => format!("{mean:.1}"),
        _ => format!("{mean:.1} ±{:4.1}", 1.96 * (variance / count).sqrt()),
    }
}
