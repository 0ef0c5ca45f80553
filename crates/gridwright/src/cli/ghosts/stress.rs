//! `gridwright ghosts stress`.

use std::path::Path;
use std::time::Duration;

use gridwright_judge::Halt;
use gridwright_judge::ghosts::{Allowance, Fault, File, Finding, Stress, validate};

use crate::cli::Exit;
use crate::cli::judging::{StressOptions, Trial, halted, read_bytes};
use crate::cli::limits::{parse_seconds, parse_size};
use crate::cli::progress::Bar;
use crate::ghosts::Cases;
use crate::{Error, Input};

/// Of the largest maze that the judge asks.
const CONTEST_SIDE: u16 = 16;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How many files to try, each of up to ten cases
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The largest width and height; lower it for a slow program, whose speed is then not judged
    #[arg(long, value_name = "N", default_value_t = CONTEST_SIDE, value_parser = clap::value_parser!(u16).range(4..=i64::from(CONTEST_SIDE)))]
    max_side: u16,
    /// The judge's limit on CPU time, for the verdict on speed
    #[arg(long, value_name = "SECONDS", default_value = "8", value_parser = parse_seconds)]
    judge_time: Duration,
    /// The judge's limit on memory, for the same verdict
    #[arg(long, value_name = "SIZE", default_value = "128M", value_parser = parse_size)]
    judge_memory: u64,
    #[command(flatten)]
    options: StressOptions,
}

/// How a stress test ends: with a report, and the input to save if the program is at fault.
struct Verdict {
    report: String,
    failing_input: Option<String>,
}

impl Verdict {
    fn passed(report: String) -> Self {
        Self { report, failing_input: None }
    }

    fn failed(file: &str, finding: &Finding) -> Self {
        Self { report: format!("{file} failed. {finding}"), failing_input: Some(finding.shrunk.input.text()) }
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let trial = self.options.start()?;
        let (seed, patience) = (self.options.seed, self.options.shrink_time);
        let stress = Stress { seed, files: self.runs as usize, side: self.max_side, patience };
        let verdict = match &self.options.input {
            Some(path) => try_own_file(&stress, &trial, read_own_file(path)?),
            None => self.try_generated_files(&stress, &trial),
        };
        match verdict {
            Ok(Verdict { report, failing_input: Some(input) }) => trial.fail(&report, &input),
            Ok(Verdict { report, failing_input: None }) => trial.pass(&report),
            Err(halt) => halted(halt),
        }
    }

    fn try_generated_files(&self, stress: &Stress, trial: &Trial) -> Result<Verdict, Halt> {
        let (bar, mut files, mut cases) = (Bar::for_count("files", Some(self.runs.into())), 0, 0);
        let found = stress.run(&trial.program, |file| {
            files += 1;
            cases += file.cases.len();
            bar.advance(1);
        })?;
        if let Some(finding) = found {
            return Ok(Verdict::failed(&format!("File {}", files + 1), &finding));
        }
        let summary = format!("No fault in {files} files of {cases} cases in all.\n");
        if self.max_side < CONTEST_SIDE {
            return Ok(Verdict::passed(summary));
        }
        let allowance = Allowance { cpu_time: self.judge_time, memory: self.judge_memory };
        Ok(match stress.measure(&trial.program, allowance)? {
            Ok(speed) => Verdict {
                report: format!("{summary}{speed}"),
                failing_input: (speed.is_too_slow() || speed.is_too_large()).then_some(speed.input),
            },
            Err(finding) => Verdict::failed("The heavy file", &finding),
        })
    }
}

/// The file's cases, and its bytes.
fn read_own_file(path: &Path) -> Result<(File, Vec<u8>), Error> {
    let (name, saved) = read_bytes(path)?;
    let cases = Cases::new(Input::reader(name, &saved[..]));
    let puzzles = cases.map(|case| Ok(case?.inner)).collect::<Result<_, Error>>()?;
    Ok((File::of(puzzles).map_err(Error::argument)?, saved))
}

fn try_own_file(stress: &Stress, trial: &Trial, (file, saved): (File, Vec<u8>)) -> Result<Verdict, Halt> {
    if let Some(finding) = stress.run_on(&trial.program, file.clone())? {
        return Ok(Verdict::failed("The file", &finding));
    }
    if !validate(&saved).is_empty()
        && let Some(fault) = Fault::of(&trial.program.run(&saved)?, &file)
    {
        let report = format!(
            "The file failed as it is saved, but its cases pass in the contest's exact format.\n{fault}\
             `gridwright ghosts validate` names the differences.\n"
        );
        return Ok(Verdict { report, failing_input: Some(String::from_utf8_lossy(&saved).into_owned()) });
    }
    Ok(Verdict::passed(format!("No fault in the file's {} cases.\n", file.cases.len())))
}
