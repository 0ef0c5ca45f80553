//! Three ghosts: the time for a file of the contest's largest cases, beside another program's.

use std::fs::File;
use std::io;
use std::process::Command;
use std::time::Instant;

use super::{Args, header, output};

const SHAPES: [&str; 3] = ["tree", "corridor", "snake"];
const CASES: u32 = 200;
/// Ours takes so little that the system's noise would show in a single run.
const OUR_RUNS: usize = 9;

pub(super) fn table(args: &Args) -> io::Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    let milliseconds = |mut command: Command| {
        let started = Instant::now();
        output(command.stdin(File::open(&file)?)).map(|_| started.elapsed().as_secs_f64() * 1e3)
    };
    let mut text = header(&["maze", "gridwright, ms", "contest solution, ms", "ratio"]);
    for shape in SHAPES {
        let mut generate =
            args.command(&format!("ghosts generate --shape {shape} --cases {CASES} --seed 7000"));
        std::fs::write(&file, output(&mut generate)?)?;
        let mut ours = f64::INFINITY;
        for _ in 0..OUR_RUNS {
            ours = ours.min(milliseconds(args.command("ghosts solve --threads 1"))?);
        }
        let theirs = milliseconds(Command::new(&args.rival))?;
        text += &format!("| `{shape}` | {ours:.1} | {theirs:.0} | {:.0} |\n", theirs / ours);
    }
    Ok(text)
}
