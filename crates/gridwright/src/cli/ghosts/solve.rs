//! `gridwright ghosts solve`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::merit::merit;
use super::objective::ObjectiveOption;
use super::source::{PuzzleSource, Puzzles};
use super::stream::{self, Case, Solver};
use crate::cli::limits::{self, LimitOptions};
use crate::cli::output::{self, Output, OutputOption};
use crate::cli::progress::Bar;
use crate::cli::{Exit, input, one_of, report, signals};
use crate::ghosts::{Algorithm, Certificate, Format, Options, Plans, Puzzle, Solution};
use crate::keeper::{Merit, Prefer};
use crate::{Error, Input, Limits, Status};

/// The endings of files that choose a format, beside the formats' own names and `.json`.
const ENDINGS: [(&str, &str); 4] =
    [("plan", "moves"), ("paths", "eecbs"), ("yml", "yaml"), ("csv", "tracker")];

#[derive(clap::Args)]
#[command(mut_arg("output", |output| output.help("Write to FILE in place of standard output. An ending such as .json, .plan, .yaml or .csv chooses the format")))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: PuzzleSource,
    /// The method of search
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Algorithm::all(), |it| (it.name(), it.summary())))]
    algorithm: Algorithm,
    #[command(flatten)]
    objective: ObjectiveOption,
    /// Start from these legal plans, one a case and in any format that `check` reads, and return nothing worse
    #[arg(long, value_name = "PLAN")]
    improve: Option<PathBuf>,
    /// Write a proof of a bound on the sum of costs, which `check --certificate` verifies without a search
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print a line of JSON for each case, with the makespan, the bound and the paths
    #[arg(long)]
    json: bool,
    /// Print the plan, for people or for other tools
    #[arg(long, value_name = "NAME", conflicts_with = "json", value_parser = one_of(Format::all(), |it| (it.name(), it.summary())))]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputOption,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Exit, Error> {
        signals::catch();
        self.choose_format();
        let plans = self.open_plans()?;
        let mut output = self.output.open_apart_from(&self.source.paths())?;
        let certificate = self.open_certificate()?;
        let is_typed = input::is_typed(self.source.paths()[0]);
        let puzzles = self.source.open()?;
        let (limits, answerer) = (self.source.limits(&self.limits), Answerer::new(&self, &output));
        let (mut cases, mut last) = (Vec::new(), None);
        let answered = if plans.is_none() && certificate.is_none() {
            stream::answer_all(puzzles, &answerer, &limits, &mut output, is_typed)
        } else {
            answerer.answer_in_turn(puzzles, plans, &limits, &mut output).map(|all| (cases, last) = all)
        };
        if let Some(error) = answered.err().filter(|error| !signals::cut_short(error)) {
            output.abandon();
            return Err(error);
        }
        // The plan goes first, and whatever becomes of it the certificate is still tried.
        let exit = answerer.finish(output, &cases);
        if let Some((file, solution)) = certificate.zip(last) {
            return exit.and_then(|exit| keep_certificate(file, &cases[0], &solution).map(|()| exit));
        }
        exit
    }

    /// Without a flag, the ending of the output's name chooses.
    fn choose_format(&mut self) {
        if !self.json && self.format.is_none() {
            let ending = self.output.ending();
            let name = ENDINGS.iter().find(|(known, _)| *known == ending).map_or(&*ending, |(_, name)| name);
            (self.json, self.format) = (["json", "jsonl"].contains(&name), name.parse().ok());
        }
    }

    /// The plans to improve, unless the output would replace them with less than they hold.
    fn open_plans(&mut self) -> Result<Option<Plans<'static>>, Error> {
        let Some(path) = self.improve.clone() else { return Ok(None) };
        let (replaces, name) = (self.output.replaces(&path), path.display());
        if replaces && !self.json && self.format.is_none() {
            return Err(Error::argument(format!("{name} would hold only the answer, and no plan"))
                .with_cure("add --format NAME or --json"));
        }
        if self.output.creates(&path) {
            return Ok(None);
        }
        if replaces && self.source.scen.is_some() && !input::is_standard(&path) {
            let mut plans = Plans::new(input::open(&path)?)?;
            if plans.pass()? && plans.pass()? {
                return Err(Error::argument(format!("{name} would lose its other plans"))
                    .with_cure("choose another output"));
            }
        }
        self.source.open_plans(&path).map(Some)
    }

    fn open_certificate(&self) -> Result<Option<Output>, Error> {
        let Some(path) = &self.certificate else { return Ok(None) };
        if !self.objective.is_sum() {
            return Err(Error::argument("only a bound on the sum of costs has a certificate")
                .with_cure("add --objective sum-of-costs"));
        }
        let file = OutputOption { output: Some(path.clone()) };
        if file.identity().is_some_and(|own| Some(own) == self.output.identity()) {
            return Err(Error::argument("the certificate and the plan need a file each"));
        }
        file.open_apart_from(&[self.source.paths(), Vec::from_iter(self.improve.as_deref())].concat())
            .map(Some)
    }
}

/// Keeps the stronger of the solution's certificate and the file's, and says if it proves less than the solution.
fn keep_certificate(file: Output, puzzle: &Puzzle, solution: &Solution) -> Result<(), Error> {
    let Some(ours) = solution.certificate() else { return Ok(()) };
    let own_bound = OnceLock::new();
    let bound = |certificate: &Certificate| {
        let work_out = || certificate.bound(puzzle).map_or(i64::MAX, |bound| bound as i64);
        if certificate == ours { *own_bound.get_or_init(work_out) } else { work_out() }
    };
    let path = file.file().map(PathBuf::from);
    let merit = |input: Input| Some(Merit::of(bound(&Certificate::read(input).ok()?)));
    if !file.keep(&output::in_memory(|text| ours.write(text)), Prefer::Best, merit)? {
        report::file_stays(path.as_deref());
    }
    let (proved, reason) = (bound(ours), solution.reason());
    let claim = match solution.bound() {
        _ if proved >= solution.bound().unwrap_or(i64::MAX) => return Ok(()),
        Some(claimed) => format!("the bound of {claimed}"),
        None => "the proof that there is no plan".to_owned(),
    };
    report::remark(format!(
        "note: this run's certificate proves only a sum of at least {proved}; {claim} has no certificate ({reason})"
    ));
    Ok(())
}

struct Answerer<'a> {
    args: &'a Args,
    options: Options,
    answers: AtomicUsize,
    unknowns: AtomicUsize,
    /// The first case, if the output is a file. The keeper needs it should it be the only one.
    first: Option<OnceLock<Puzzle>>,
}

impl Solver for Answerer<'_> {
    fn is_quick(&self, puzzle: &Puzzle) -> bool {
        self.options.is_quick_for(puzzle)
    }

    fn value_name(&self) -> &'static str {
        self.args.objective.value_name()
    }

    fn answer(&self, case: &Case, limits: &Limits, text: &mut Vec<u8>) {
        if let Some(first) = &self.first {
            first.get_or_init(|| case.puzzle.clone());
        }
        let options = self.options.clone().tidy(self.shows_plan());
        self.write(&case.puzzle, &case.puzzle.solve(options, &self.limits_of_search(case, limits)), text);
    }
}

impl<'a> Answerer<'a> {
    fn new(args: &'a Args, output: &Output) -> Self {
        let options = Options::new().algorithm(args.algorithm).objective(args.objective.objective);
        Self {
            args,
            options: options.certify(args.certificate.is_some()),
            answers: AtomicUsize::new(0),
            unknowns: AtomicUsize::new(0),
            first: output.file().map(|_| OnceLock::new()),
        }
    }

    /// Whether the plan or its sum of costs is printed, and not just the answer.
    fn shows_plan(&self) -> bool {
        self.args.json || self.args.format.is_some() || !self.args.source.is_contest()
    }

    fn limits_of_search(&self, Case { puzzle, reading }: &Case, limits: &Limits) -> Limits {
        let writing = if self.shows_plan() { time_to_write(puzzle) } else { Duration::ZERO };
        limits::for_search(limits.clone(), *reading, writing)
    }

    /// Answers cases that come with `plans`, or the one case of a certificate, and returns them with the last one's
    /// solution. All are read and checked first. After an interruption every later case keeps its plan.
    fn answer_in_turn(
        &self,
        puzzles: Puzzles,
        mut plans: Option<Plans>,
        limits: &Limits,
        output: &mut Output,
    ) -> Result<(Vec<Puzzle>, Option<Solution>), Error> {
        let (clock, mut cases) = (Instant::now(), Vec::new());
        for (puzzle, number) in puzzles.zip(1..) {
            let (puzzle, mut options) = (puzzle?, self.options.clone());
            let refuse =
                |cause: String| Error::argument(format!("case {number} cannot be improved: {cause}"));
            if let Some(plans) = &mut plans
                && let Some(plan) =
                    plans.next_for(&puzzle).ok_or_else(|| refuse("the plans end before it".into()))??
            {
                puzzle.check(&plan).map_err(|fault| refuse(fault.to_string()))?;
                options = options.improve(plan);
            }
            cases.push((puzzle, options));
        }
        if plans.map(|mut plans| plans.pass()).transpose()? == Some(true) {
            return Err(Error::argument("there are more plans than cases"));
        }
        let count = cases.len();
        if self.args.certificate.is_some() && count > 1 {
            return Err(Error::argument(format!("a certificate is for one case, and the file has {count}")));
        }
        let (reading, mut puzzles, mut last) = (clock.elapsed() / count.max(1) as u32, Vec::new(), None);
        for (puzzle, options) in cases {
            let (case, mut text) = (Case { puzzle, reading }, Vec::new());
            let (bar, limits) = Bar::for_search(self.limits_of_search(&case, limits), self.value_name());
            let solution = last.insert(case.puzzle.solve(options, &limits));
            drop(bar);
            self.write(&case.puzzle, solution, &mut text);
            output.write(&text)?;
            puzzles.push(case.puzzle);
        }
        Ok((puzzles, last))
    }

    fn write(&self, puzzle: &Puzzle, solution: &Solution, text: &mut Vec<u8>) {
        let Args { source, json, format, objective, .. } = self.args;
        if solution.status() == Status::Unknown { &self.unknowns } else { &self.answers }
            .fetch_add(1, Relaxed);
        output::append(text, |text| match format {
            Some(format) => solution.write_plan(text, *format, puzzle, &source.name_in(*format)),
            None if *json => solution.write_json(text, puzzle),
            None => writeln!(text, "{solution}"),
        });
        if !json && (!source.is_contest() || solution.tie_bound().is_some()) {
            report::remark(summary(solution, (format.is_none() && !objective.is_sum()).then_some(puzzle)));
        }
    }

    /// Hands the answers to the keeper. `cases` is empty if they were streamed.
    fn finish(&self, output: Output, cases: &[Puzzle]) -> Result<Exit, Error> {
        let (args, answers, unknowns) = (self.args, self.answers.load(Relaxed), self.unknowns.load(Relaxed));
        let exit = if unknowns > 0 { Exit::NO_PLAN } else { Exit::ANSWERED };
        if answers == 0 && unknowns > 0 && output.would_replace() {
            output.abandon();
            report::remark("no plan was found, so the output file is left as it was");
            return Ok(exit);
        }
        let only = self.first.as_ref().and_then(OnceLock::get).filter(|_| answers + unknowns == 1);
        let puzzles = only.map(std::slice::from_ref).or(Some(cases).filter(|cases| !cases.is_empty()));
        let is_partial = unknowns > 0 || signals::interrupted() && args.source.is_contest();
        let prefer = if is_partial { Prefer::Whole } else { args.output.preference(args.improve.as_deref()) };
        if !output.keep(&[], prefer, |input| merit(input, puzzles, args.objective.objective))? {
            report::file_stays(args.output.output.as_deref());
        }
        Ok(exit)
    }
}

/// About what it takes to bound the sum of costs, and to write paths as long as the maze is wide and high.
fn time_to_write(puzzle: &Puzzle) -> Duration {
    let ((rows, columns), agents) = (puzzle.size(), puzzle.agents().len() as u64);
    let bounding = Duration::from_nanos(agents * (rows * columns) as u64).min(Duration::from_millis(100));
    bounding + Duration::from_nanos(30 * agents * (rows + columns) as u64)
}

/// With the `puzzle`, it also tells the sum of costs, which the plan formats hold themselves.
fn summary(solution: &Solution, puzzle: Option<&Puzzle>) -> String {
    let text = format!("{}: {}", report::ending(solution), solution.reason());
    let Some(sum) = solution.plan().map(|plan| plan.sum_of_costs()) else { return text };
    let bound = match (solution.tie_bound(), puzzle) {
        (Some(bound), _) if bound == sum => "proved the least for this makespan".to_owned(),
        (Some(bound), _) => format!("not proved: at least {bound} for this makespan"),
        (None, Some(puzzle)) => format!("at least {}", solution.sum_of_costs_bound(puzzle)),
        (None, None) => return text,
    };
    format!("{text}\nsum of costs {sum} ({bound})")
}
