//! `cargo xtask verify`: small random cases through every algorithm and bound, against brute force.

mod construction;
mod costs;
mod ghosts;
mod town;

use std::io;
use std::num::NonZero;
use std::panic::catch_unwind;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// Draws the case of a seed and checks it. An error shows the case and what went wrong.
type Check = fn(u64) -> Result<(), String>;

const PUZZLES: &[(&str, Check)] = &[
    ("ghosts", ghosts::check),
    ("construction", construction::check),
    ("costs", costs::check),
    ("town", town::check),
];

#[derive(clap::Args)]
pub struct Args {
    /// Verify this puzzle alone
    #[arg(value_parser = PUZZLES.iter().map(|puzzle| puzzle.0).collect::<Vec<_>>())]
    puzzle: Option<String>,
    /// How many cases of each puzzle
    #[arg(long, default_value_t = 1_000_000)]
    cases: u64,
    /// The seed of the first case; each later one takes the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// [default: all cores]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
}

impl Args {
    pub fn run(self) -> io::Result<()> {
        if !cfg!(debug_assertions) {
            return run_checked();
        }
        for &(name, check) in PUZZLES {
            if self.puzzle.as_ref().is_some_and(|wanted| wanted != name) {
                continue;
            }
            let started = Instant::now();
            if let Some((seed, fault)) = self.first_fault(check) {
                eprintln!("{fault}\nRepeat it with: cargo xtask verify {name} --cases 1 --seed {seed}");
                return Err(io::Error::other("a case failed"));
            }
            println!("{name}: {} cases agree with brute force ({:.0?})", self.cases, started.elapsed());
        }
        Ok(())
    }

    fn first_fault(&self, check: Check) -> Option<(u64, String)> {
        let taken = AtomicU64::new(0);
        let work = || {
            let indices = std::iter::repeat_with(|| taken.fetch_add(1, Ordering::Relaxed));
            indices.take_while(|&index| index < self.cases).find_map(|index| {
                let seed = self.seed.wrapping_add(index);
                let fault = catch_unwind(|| check(seed)).unwrap_or_else(|_| Err("a panic".into())).err()?;
                taken.fetch_max(self.cases, Ordering::Relaxed);
                Some((seed, fault))
            })
        };
        let threads = self.threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
            workers.into_iter().filter_map(|worker| worker.join().expect("panics are caught")).min()
        })
    }
}

/// Runs this command again in a build with overflow checks and debug assertions, which the others are too
/// slow with.
fn run_checked() -> io::Result<()> {
    let cargo = ["run", "--quiet", "--profile", "checked", "--package", "xtask", "--"];
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(cargo).args(std::env::args_os().skip(1));
    std::process::exit(command.status()?.code().unwrap_or(1))
}
