//! Stress tests against real processes. This binary is also the program under test: started as
//! `--act PART MISTAKE`, it plays one of the deliberately wrong programs beside this file.

mod ghosts;
mod ghosts_solution;
mod misconduct;
mod town;
mod town_solution;

use std::time::Duration;

use gridwright_judge::Program;
use libtest_mimic::{Arguments, Trial};

/// Far more than any test needs, so that none depends on the machine's speed.
const AMPLE: Duration = Duration::from_secs(120);

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--act", "ghosts", mistake] => ghosts_solution::solve(&input(), mistake),
        ["--act", "town", mistake] => town_solution::solve(&input(), mistake),
        ["--act", "misconduct", kind] => misconduct::act(kind),
        _ => {
            let trials = [ghosts::trials(), town::trials(), misconduct::trials()];
            libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit()
        }
    }
}

fn input() -> String {
    std::io::read_to_string(std::io::stdin()).unwrap()
}

fn program(part: &str, mistake: &str) -> Program {
    Program {
        path: std::env::current_exe().unwrap().into(),
        arguments: ["--act", part, mistake].map(Into::into).into(),
        files: Default::default(),
        time_limit: AMPLE,
        cancel: Default::default(),
    }
}

fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}
