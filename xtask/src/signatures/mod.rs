//! `cargo xtask signatures`: what every algorithm does on fixed cases, compared with what was recorded.
//!
//! Under a node limit a search is the same on every machine. So a change that keeps these lines has changed
//! only the speed or the layout, and one that moves them shows which algorithm it touched.

mod ghosts;
mod line;
mod town;

use std::io;
use std::path::Path;

/// Runs a puzzle's cases, and gives a line for each.
type Lines = fn() -> Vec<String>;

const PUZZLES: &[(&str, Lines)] = &[("ghosts", ghosts::lines), ("town", town::lines)];

#[derive(clap::Args)]
pub struct Args {
    /// This puzzle alone
    #[arg(value_parser = PUZZLES.iter().map(|puzzle| puzzle.0).collect::<Vec<_>>())]
    puzzle: Option<String>,
    /// Accept the present behaviour: rewrite the files in xtask/signatures
    #[arg(long)]
    record: bool,
}

impl Args {
    pub fn run(self) -> io::Result<()> {
        let mut changed = Vec::new();
        for &(name, lines) in PUZZLES {
            if self.puzzle.as_ref().is_some_and(|wanted| wanted != name) {
                continue;
            }
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("signatures/{name}.txt"));
            let (recorded, present) = (std::fs::read_to_string(&path)?, lines());
            let recorded: Vec<String> = recorded.lines().map(String::from).collect();
            for (mark, these, others) in [('-', &recorded, &present), ('+', &present, &recorded)] {
                these.iter().filter(|line| !others.contains(line)).for_each(|line| println!("{mark} {line}"));
            }
            if self.record {
                std::fs::write(path, present.join("\n") + "\n")?;
            } else if recorded == present {
                println!("{name}: {} signatures are as recorded", present.len());
            } else {
                changed.push(name);
            }
        }
        match changed.first() {
            None => Ok(()),
            Some(name) => Err(io::Error::other(format!(
                "behaviour has changed; if that is meant, run: cargo xtask signatures {name} --record"
            ))),
        }
    }
}
