//! `cargo xtask cliffs`: looks for towns on which `auto` does much worse than it plainly could.

mod properties;

use std::io;

use properties::{comparisons, is_cliff, recipe};

use crate::arena::town::families::describe;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value_t = 50)]
    games: u64,
    /// The seed of the first game; each later one takes the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The work that `auto` gets for a game
    #[arg(long, default_value_t = 20_000_000)]
    nodes: u64,
    /// The seeds of the games that are known to have a cliff with that work. Each is still printed
    #[arg(long, value_delimiter = ',')]
    known: Vec<u64>,
}

impl Args {
    pub fn run(self) -> io::Result<()> {
        let (mut made, mut cliffs, mut new) = (0, 0, Vec::new());
        for seed in self.seed..self.seed + self.games {
            for (change, score, rival) in comparisons(seed, self.nodes) {
                made += 1;
                if is_cliff(score, rival) {
                    cliffs += 1;
                    new.extend(Some(seed).filter(|seed| !self.known.contains(seed)));
                    println!(
                        "seed {seed}, {change}: {score} against {rival}, {:.1}% short, on {}",
                        100.0 - 100.0 * score as f64 / rival as f64,
                        describe(&recipe(seed))
                    );
                }
            }
        }
        println!("{cliffs} cliffs in {made} comparisons");
        new.dedup();
        if new.is_empty() {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "`auto` fell more than 2% short on the seeds {new:?}, which are not known to"
        )))
    }
}
