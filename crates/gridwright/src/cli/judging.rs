//! What the two puzzles' `validate`, `stress` and judges' `check` have in common.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridwright_judge::checker::{Judge, Test, Verdict, kattis, testlib};
use gridwright_judge::{Halt, NamedFiles, Program};

use serde::Serialize;

use super::limits::parse_seconds;
use super::output::{Output, OutputOption, is_closed_pipe};
use super::{Exit, input, report, signals};
use crate::{Error, Input};

// Each takes all the arguments after it, so that a wrong number of them is the protocol's failure and not
// our exit status 2, which testlib would count against the contestant.
#[derive(clap::Args)]
#[group(id = "protocol", multiple = false, conflicts_with_all = ["file", "plan"])]
#[command(next_help_heading = "As a judge's checker")]
pub(super) struct Protocol {
    /// Check as `lemon`, `lemonlime`, `loj`, `hydro`, `domjudge` or `kattis` wants it, with the arguments that it gives.
    /// It must be the last option
    #[arg(long, value_names = ["NAME", "FILES"], num_args = 1.., allow_hyphen_values = true)]
    judge: Option<Vec<OsString>>,
    /// Check as testlib does: INPUT OUTPUT ANSWER [REPORT [-appes]]. The status is 0 for right, 1 for wrong, 7 for
    /// points and 3 for a failure. It must be the last option
    #[arg(long, value_name = "FILES", num_args = 0.., allow_hyphen_values = true)]
    testlib: Option<Vec<OsString>>,
    /// Check as Kattis does: INPUT ANSWER FEEDBACK_DIR < OUTPUT. The status is 42 for right or points, 43 for wrong
    /// and 2 for a failure. It must be the last option
    #[arg(long, value_name = "FILES", num_args = 0.., allow_hyphen_values = true)]
    kattis: Option<Vec<OsString>>,
}

impl Protocol {
    /// The judging system that was named.
    pub(super) fn judge(&self) -> Result<Option<Judge>, Error> {
        let Some([name, ..]) = self.judge.as_deref() else { return Ok(None) };
        Ok(Some(name.to_string_lossy().to_lowercase().parse()?))
    }

    /// Runs `check` under the protocol that was chosen.
    pub(super) fn run(&self, check: impl FnOnce(Test) -> Verdict) -> Result<Exit, Error> {
        let standard_input = Input::reader(input::STANDARD_INPUT, io::stdin()).reader;
        let ending = match (self.judge()?.zip(self.judge.as_ref()), &self.kattis) {
            (Some((judge, arguments)), _) => judge.run(&arguments[1..], standard_input, check),
            (None, Some(arguments)) => kattis::run(arguments, standard_input, check),
            (None, None) => testlib::run(self.testlib.as_deref().unwrap_or_default(), check),
        };
        report::remark(ending.message);
        Ok(Exit(ending.status))
    }
}

/// Why `check` turns a plan down, as its JSON gives it.
#[derive(Serialize)]
pub(super) struct Rejection {
    fault: String,
    /// The step or move, counted from 1, unless the fault is in the plan as a whole.
    step: Option<usize>,
    #[serde(skip)]
    error: Error,
}

impl Rejection {
    pub(super) fn new(error: Error, step: Option<usize>) -> Self {
        Self { fault: error.to_string(), step, error }
    }

    pub(super) fn report(self) -> Exit {
        report::error(&self.error);
        Exit::FAULT
    }
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        Self::new(error, None)
    }
}

pub(super) fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a verdict is plain data") + "\n"
}

/// The exit status must cover every fault, even if nobody reads the output.
pub(super) fn print_unless_closed(output: &mut Output, text: &str) -> Result<(), Error> {
    output.write(text.as_bytes()).or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

/// The name for messages, and the bytes of a file as it was saved.
pub(super) fn read_bytes(path: &Path) -> Result<(String, Vec<u8>), Error> {
    let (name, source) = input::open_bytes(path)?;
    let mut file = Vec::new();
    // One byte too many is enough for the reader to refuse it.
    source
        .take(Input::MAX_BYTES + 1)
        .read_to_end(&mut file)
        .map_err(|cause| Error::io("read", &name, cause))?;
    Ok((name, file))
}

#[derive(clap::Args)]
pub(super) struct Validate {
    /// The test file; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    file: PathBuf,
    /// Exit with 42 if it is valid and 43 if not, as an input validator for Kattis or DOMjudge
    #[arg(long)]
    kattis: bool,
}

impl Validate {
    pub(super) fn run(self, validate: fn(&str, &[u8]) -> Vec<Error>) -> Result<Exit, Error> {
        let (name, file) = read_bytes(&self.file)?;
        let faults = validate(&name, &file);
        let is_valid = faults.is_empty();
        faults.iter().for_each(report::error);
        if is_valid {
            Output::open(None)?.write_whole(b"valid\n")?;
        }
        Ok(match (self.kattis, is_valid) {
            (true, true) => Exit(kattis::ACCEPTED),
            (true, false) => Exit(kattis::REJECTED),
            (false, true) => Exit::ANSWERED,
            (false, false) => Exit::FAULT,
        })
    }
}

#[derive(clap::Args)]
pub(super) struct StressOptions {
    /// Seed of the generated inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// CPU time for one run of the program, or time by the clock if it only waits
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    time_limit: Duration,
    /// Time for shrinking a failure, and again for each step in seeking its cause
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    pub(super) shrink_time: Duration,
    /// Try FILE in place of generated inputs, and shrink it if it fails
    #[arg(long, value_name = "FILE")]
    pub(super) input: Option<PathBuf>,
    /// The program reads a file called NAME. It then runs in a temporary folder
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<PathBuf>,
    /// The program writes a file called NAME. It then runs in a temporary folder
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<PathBuf>,
    /// Save the shrunk input to FILE
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The program and its arguments, after `--`. It is started without a shell
    #[arg(value_name = "PROGRAM", required = true, last = true)]
    command: Vec<OsString>,
}

fn parse_file_name(text: &str) -> Result<PathBuf, &'static str> {
    match NamedFiles::can_be(Path::new(text)) {
        true => Ok(text.into()),
        false => Err("give a name inside the folder that the program runs in, as in in.txt or data/in.txt"),
    }
}

/// A stress test under way.
pub(super) struct Trial {
    pub(super) program: Program,
    pub(super) output: Output,
    save: Option<Output>,
}

impl StressOptions {
    pub(super) fn start(&self) -> Result<Trial, Error> {
        let (path, arguments) = (self.command[0].clone(), self.command[1..].to_vec());
        let files = NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() };
        let save = OutputOption { output: self.save.clone() };
        Ok(Trial {
            program: Program {
                path,
                arguments,
                files,
                time_limit: self.time_limit,
                cancel: signals::catch(),
            },
            output: Output::open(None)?,
            save: self
                .save
                .is_some()
                .then(|| save.open_apart_from(self.input.as_deref().as_slice()))
                .transpose()?,
        })
    }
}

impl Trial {
    pub(super) fn pass(self, report: &str) -> Result<Exit, Error> {
        self.output.write_whole(report.as_bytes()).map(|()| Exit::ANSWERED)
    }

    pub(super) fn fail(self, report: &str, input: &str) -> Result<Exit, Error> {
        // The fault stands even if nobody reads about it.
        let shown = self.output.write_whole(report.as_bytes());
        self.save.map_or(Ok(()), |file| file.write_whole(input.as_bytes()))?;
        shown.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
        Ok(Exit::FAULT)
    }
}

pub(super) fn halted(halt: Halt) -> Result<Exit, Error> {
    match halt {
        Halt::Cancelled => Ok(Exit::INTERRUPTED),
        Halt::CannotRun { program, cause } if cause.kind() == io::ErrorKind::NotFound => {
            Err(missing(&program))
        }
        Halt::CannotRun { .. } => Err(Error::argument(halt)
            .with_cure("compile the program first, or name its interpreter, as in `-- python3 solution.py`")),
    }
}

fn missing(program: &str) -> Error {
    let path = Path::new(program);
    let is_bare_name = path.components().count() == 1;
    let error = Error::argument(format!("the program `{program}` is missing"));
    if path.exists() && !is_bare_name {
        Error::argument(format!("the interpreter that `{program}` names is missing"))
            .with_cure("see its `#!` line, which must not end in CRLF")
    } else if path.exists() {
        error.with_cure(format!("it is not on the PATH; for the file here, write `./{program}`"))
    } else if program.contains([' ', '<', '>', '|']) {
        error.with_cure("there is no shell: write `-- ./a.out` or `-- python3 solution.py`, without quotes")
    } else {
        error.with_cure(if is_bare_name { "it is not on the PATH" } else { "check its name, or compile it" })
    }
}
