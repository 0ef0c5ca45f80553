//! The arena for towns: each family's share of the bound, and where the rest went.

pub mod families;
mod losses;

use std::collections::HashMap;
use std::io;

use gridwright_town::{Algorithm, Options, params, solve};

use super::trial::{Trial, interval};
use families::FAMILIES;
use losses::{CAUSES, losses};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    trial: Trial,
    #[arg(long, default_value = "auto")]
    algorithm: Algorithm,
    /// Fail if the mean share of the bound is below this percentage
    #[arg(long, default_value_t = 0.0)]
    need: f64,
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

impl Args {
    pub fn run(&self) -> io::Result<()> {
        self.trial.tune(params::ALL)?;
        let rival = self.trial.saved_results()?;
        let causes: String = CAUSES.iter().map(|cause| format!("{cause:>9}")).collect();
        println!(
            "{:22}{:>8}{:>15}{:>8}{:>8}{causes}  change",
            "family", "proved", "% of bound", "seconds", "Mnodes"
        );
        let mut all = Vec::new();
        for (family, recipe) in FAMILIES {
            if self.trial.includes(family) {
                let first = all.len();
                let seeds = self.trial.seeds();
                all.extend(seeds.map(|seed| self.play(format!("{family}/{seed}"), &recipe.generate(seed))));
                report(family, &all[first..], &rival);
            }
        }
        report("all", &all, &rival);
        self.trial.save(all.iter().map(|game| (&*game.name, game.score)))?;
        if all.iter().map(|game| game.percent(game.score)).sum::<f64>() < self.need * all.len() as f64 {
            return Err(io::Error::other(format!(
                "the games reach less than {}% of their bounds",
                self.need
            )));
        }
        Ok(())
    }

    fn play(&self, name: String, game: &gridwright_town::Game) -> Played {
        let options = Options { algorithm: self.algorithm, ..Options::default() };
        let outcome = solve(game, &options, &self.trial.limits());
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

fn report(label: &str, games: &[Played], rival: &HashMap<String, i64>) {
    let mean = |value: &dyn Fn(&Played) -> f64| games.iter().map(value).sum::<f64>() / games.len() as f64;
    let proved = games.iter().filter(|game| game.score == game.bound).count();
    let share = interval(games.iter().map(|game| game.percent(game.score)).collect());
    let seconds = mean(&|game| game.seconds);
    let causes: String = (0..CAUSES.len())
        .map(|cause| format!("{:9.1}", mean(&|game| game.percent(game.losses[cause]))))
        .collect();
    let changes = games.iter().filter_map(|game| Some(game.percent(game.score - rival.get(&*game.name)?)));
    println!(
        "{label:22}{:>8}{share:>15}{seconds:8.2}{:8.1}{causes}  {}",
        format!("{proved}/{}", games.len()),
        mean(&|game| game.nodes as f64 / 1e6),
        interval(changes.collect()),
    );
}
