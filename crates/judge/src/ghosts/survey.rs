//! Asking a program many further files, to learn which of them it fails.

use std::time::{Duration, Instant};

use gridwright_base::Random;

use super::fault::fault_of;
use super::{Case, Fault, File};
use crate::{Halt, Program};

const MOST_FILES: usize = 1000;
/// The survey ends early with this many failures, once it has asked `LEAST_FILES`.
const ENOUGH_FAILURES: usize = 40;
const LEAST_FILES: usize = 80;
/// Mazes of this side are quick even for a slow program.
const USUAL_SIDE: u16 = 9;

/// A file that the program was asked, and how it failed, if it did.
pub(super) struct Sample {
    pub(super) file: File,
    pub(super) fault: Option<Fault>,
}

/// Random files that are as long as `failed` (one case, or two that each pass alone), in which only a fault
/// like `fault` counts.
pub(super) fn survey(
    program: &Program,
    (failed, fault): (&File, &Fault),
    patience: Duration,
    random: &mut Random,
) -> Result<Vec<Sample>, Halt> {
    let side = failed.cases.iter().map(|case| case.side() + 2).fold(USUAL_SIDE, u16::max);
    let (start, mut samples, mut failures) = (Instant::now(), Vec::new(), 0);
    for _ in 0..MOST_FILES {
        if start.elapsed() >= patience || failures >= ENOUGH_FAILURES && samples.len() >= LEAST_FILES {
            break;
        }
        let file =
            File { cases: (0..failed.cases.len().min(2)).map(|_| Case::varied(side, random)).collect() };
        let found = fault_of(program, &file)?;
        if let Some(found) = &found {
            if !found.is_like(fault) || file.cases.len() > 1 && fails_alone(program, &file)?.is_some() {
                continue;
            }
            failures += 1;
        }
        samples.push(Sample { file, fault: found });
    }
    Ok(samples)
}

/// The first case of `file` that fails in a file of its own.
pub(super) fn fails_alone<'a>(program: &Program, file: &'a File) -> Result<Option<(&'a Case, Fault)>, Halt> {
    for case in &file.cases {
        if let Some(fault) = fault_of(program, &case.clone().into())? {
            return Ok(Some((case, fault)));
        }
    }
    Ok(None)
}

/// The chance that `failures` of `all` files, picked blindly, are among `suspects` given ones.
pub(super) fn chance_of_all_among(failures: usize, suspects: usize, all: usize) -> f64 {
    (0..failures).map(|taken| suspects.saturating_sub(taken) as f64 / (all - taken) as f64).product()
}
