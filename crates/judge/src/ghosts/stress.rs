//! Running a program on generated files until it fails, and explaining that failure.

use std::fmt;
use std::time::{Duration, Instant};

use gridwright_base::Random;
use gridwright_ghosts::promises::{self, SIDES};

use super::diagnosis::diagnose;
use super::fault::fault_of;
use super::filmstrip::filmstrip;
use super::{Allowance, Diagnosis, Experiments, Fault, File, Mismatch, Pattern, Speed};
use crate::shrink::shrink;
use crate::{Halt, Program, Shrunk};

const LEAST_WAIT: Duration = Duration::from_millis(200);
/// A program that is too slow is given so many times its allowance, to show by how much.
const OVERTIME: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Stress {
    pub seed: u64,
    pub files: usize,
    /// The largest width and height, from 4 to 16.
    pub side: u16,
    /// How long shrinking may take, and then each of the survey and the experiments.
    pub patience: Duration,
}

/// The first failure, shrunk. It is displayed as a whole report.
#[derive(Debug)]
pub struct Finding {
    pub shrunk: Shrunk<File, Fault>,
    pub diagnosis: Option<Diagnosis>,
    pub pattern: Option<Pattern>,
    pub experiments: Option<Experiments>,
}

impl Stress {
    /// `on_pass` hears of each file that the program gets right.
    pub fn run(&self, program: &Program, mut on_pass: impl FnMut(&File)) -> Result<Option<Finding>, Halt> {
        let (mut random, side) = (Random::new(self.seed), self.side.clamp(*SIDES.start(), *SIDES.end()));
        let mut slowest = Duration::ZERO;
        for index in 0..self.files {
            let file = File::draw(index, self.files, side, &mut random);
            let start = Instant::now();
            if let Some(fault) = fault_of(program, &file)? {
                return self.explain(program, file, fault, slowest).map(Some);
            }
            slowest = slowest.max(start.elapsed());
            on_pass(&file);
        }
        Ok(None)
    }

    /// What `program` does wrong on a file of the user's.
    pub fn run_on(&self, program: &Program, file: File) -> Result<Option<Finding>, Halt> {
        let Some(fault) = fault_of(program, &file)? else { return Ok(None) };
        self.explain(program, file, fault, Duration::ZERO).map(Some)
    }

    /// Measures `program` on a file as heavy as the judge's, unless it gets that wrong.
    pub fn measure(
        &self,
        program: &Program,
        allowance: Allowance,
    ) -> Result<Result<Speed, Box<Finding>>, Halt> {
        let file = File::heavy(&mut Random::new(self.seed));
        let program = Program { time_limit: allowance.cpu_time.saturating_mul(OVERTIME), ..program.clone() };
        let run = program.run(file.text())?;
        let usage = match Fault::of(&run, &file) {
            Some(fault) if !fault.is_hang() => {
                return Ok(Err(Box::new(self.explain(&program, file, fault, Duration::ZERO)?)));
            }
            _ => run.usage.ok_or(program.time_limit),
        };
        Ok(Ok(Speed { input: file.text(), allowance, usage }))
    }

    /// To wait out the whole time limit at each step would leave a hang hardly shrunk. So the steps wait only
    /// many times as long as the `slowest` right answer took, and the result is tried under the real limit.
    fn explain(
        &self,
        program: &Program,
        file: File,
        fault: Fault,
        slowest: Duration,
    ) -> Result<Finding, Halt> {
        let brief = program.time_limit.min(LEAST_WAIT.max(10 * slowest));
        let hurried = Program {
            time_limit: if fault.is_hang() { brief } else { program.time_limit },
            ..program.clone()
        };
        let alike = |program, file: &File| Ok(fault_of(program, file)?.filter(|other| other.is_like(&fault)));
        let mut shrunk = shrink(file.clone(), fault.clone(), self.patience, |file| alike(&hurried, file))?;
        let mut witness = &hurried;
        if hurried.time_limit != program.time_limit {
            match alike(program, &shrunk.input)? {
                Some(failure) => shrunk.failure = failure,
                None => {
                    (shrunk, witness) = (Shrunk { input: file, failure: fault, is_minimal: false }, program)
                }
            }
        }
        let mut finding = Finding { shrunk, diagnosis: None, pattern: None, experiments: None };
        finding.diagnosis = diagnose(witness, &mut finding, self.patience, &mut Random::new(!self.seed))?;
        Ok(finding)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Shrunk { input, failure, .. } = &self.shrunk;
        write!(out, "{}\n\n{}\n{failure}", self.shrunk.heading(), input.text())?;
        if let Some(broken) = input.cases.iter().flat_map(|case| promises::broken(&case.puzzle)).next() {
            writeln!(
                out,
                "This input breaks a promise of the contest, so a judge may never ask it: {broken}"
            )?;
        }
        if let Fault::Output(Mismatch::Wrong { case, .. } | Mismatch::Missing { case, .. }) = *failure {
            let case = &input.cases[case];
            write!(out, "\nOptimal moves:\n{}", filmstrip(&case.puzzle, &case.plan))?;
        }
        self.pattern.iter().try_for_each(|pattern| write!(out, "\n{pattern}"))?;
        self.experiments.iter().try_for_each(|experiments| write!(out, "\n{experiments}"))?;
        match (&self.diagnosis, failure) {
            (Some(diagnosis), _) => writeln!(out, "\nLikely cause: {diagnosis}"),
            (None, Fault::Output(_)) => writeln!(out, "\nNo known mistake fits its answers."),
            (None, _) => Ok(()),
        }
    }
}
