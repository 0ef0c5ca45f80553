//! `cargo xtask`: benchmarks, training and checks that take too long for the tests.

mod arena;
mod bench;
mod cliffs;
mod page;
mod results;
mod signatures;
mod train;
mod verify;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time the ghosts algorithms on generated cases, and print a signature of their work
    Bench(bench::Args),
    /// Hold every algorithm and bound against brute force on small random cases
    Verify(verify::Args),
    /// Compare what every algorithm does on fixed cases with what was recorded
    Signatures(signatures::Args),
    /// Check that more room, items, tiles or work never cost a town much of its score
    Cliffs(cliffs::Args),
    /// Solve generated puzzles, and compare versions of a solver
    #[command(subcommand)]
    Arena(arena::Arena),
    /// Measure every solver, and rewrite docs/results.md
    Results(results::Args),
    /// Learn the town evaluation by self-play
    Train(train::Train),
    /// Build the static page, which holds the solvers as WebAssembly
    Page(page::Args),
}

fn main() -> std::io::Result<()> {
    match Task::parse() {
        Task::Bench(bench) => bench.run(),
        Task::Verify(verify) => verify.run(),
        Task::Signatures(signatures) => signatures.run(),
        Task::Cliffs(cliffs) => cliffs.run(),
        Task::Arena(arena) => arena.run(),
        Task::Results(results) => results.run(),
        Task::Train(train) => train.run(),
        Task::Page(page) => page.run(),
    }
}
