//! `cargo xtask bench`: every algorithm for three ghosts, timed on generated cases.
//!
//! The last line is a signature, the nodes of all searches. It is the same on every machine, so a change that
//! keeps it has only changed the speed.

use std::io;
use std::time::{Duration, Instant};

use gridwright_base::{Limits, Size, Status};
use gridwright_ghosts::generate::{Recipe, Shape};
use gridwright_ghosts::{Algorithm, Puzzle, solve};

const SIDES: [u16; 3] = [COMPARED_SIDE, 16, 64];

/// Only `auto` runs on larger mazes: at 16×16 the plain searches take seconds a case.
const COMPARED_SIDE: u16 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Cases of each shape and size for `auto`
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// How many of the smallest every algorithm solves, for the comparison
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    compared: u32,
    /// The seed of the first case
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// What one algorithm did on some cases.
#[derive(Default)]
struct Tally {
    times: Vec<Duration>,
    answers: Vec<(Status, Option<i64>)>,
    nodes: u64,
}

impl Args {
    pub fn run(self) -> io::Result<()> {
        println!(
            "{:<16}{:<15}{:>6}{:>12}{:>12}{:>12}{:>12}{:>18}",
            "mazes",
            "algorithm",
            "cases",
            "mean µs",
            "median µs",
            "worst µs",
            "mean nodes",
            "vs bidirectional"
        );
        let mut signature = 0;
        for (side, shape) in SIDES.into_iter().flat_map(|side| Shape::all().map(move |shape| (side, shape))) {
            let name = format!("{} {side}×{side}", shape.name());
            let recipe = Recipe { shape, size: Size::new(side, side), ghosts: 3 };
            let generate =
                |case| recipe.generate(self.seed.wrapping_add(u64::from(case))).expect("three ghosts fit");
            let puzzles: Vec<Puzzle> = (0..self.cases).map(generate).collect();
            let compared =
                &puzzles[..if side == COMPARED_SIDE { self.compared.min(self.cases) as usize } else { 0 }];
            let baseline = Tally::of(Algorithm::Bidirectional, compared);
            for &algorithm in Algorithm::ALL {
                let tally = match algorithm {
                    Algorithm::Auto => &Tally::of(algorithm, &puzzles),
                    _ if compared.is_empty() => continue,
                    Algorithm::Bidirectional => &baseline,
                    _ => &Tally::of(algorithm, compared),
                };
                if !tally.answers.starts_with(&baseline.answers) {
                    return Err(io::Error::other(format!(
                        "{name}: {} and bidirectional disagree",
                        algorithm.name()
                    )));
                }
                println!("{name:<16}{:<15}{}", algorithm.name(), tally.columns(&baseline));
                signature += tally.nodes;
            }
        }
        println!("signature {signature}");
        Ok(())
    }
}

impl Tally {
    fn of(algorithm: Algorithm, puzzles: &[Puzzle]) -> Self {
        let (mut tally, limits) = (Self::default(), Limits::default());
        for puzzle in puzzles {
            let started = Instant::now();
            let outcome = solve(puzzle, algorithm, &limits);
            tally.times.push(started.elapsed());
            tally.answers.push((outcome.status, outcome.value));
            tally.nodes += outcome.nodes;
        }
        tally
    }

    /// The speed is compared on the cases that `baseline` solved.
    fn columns(&self, baseline: &Self) -> String {
        let total = |times: &[Duration]| times.iter().sum::<Duration>().as_secs_f64() * 1e6;
        let (count, mut sorted) = (self.times.len(), self.times.clone());
        sorted.sort_unstable();
        let [median, worst] = [count / 2, count - 1].map(|rank| total(&sorted[rank..=rank]));
        let speed = match baseline.times.len() {
            0 => String::new(),
            shared => format!("{:>17.1}×", total(&baseline.times) / total(&self.times[..shared])),
        };
        let (mean, nodes) = (total(&sorted) / count as f64, self.nodes / count as u64);
        format!("{count:>6}{mean:>12.1}{median:>12.1}{worst:>12.1}{nodes:>12}{speed}")
    }
}
