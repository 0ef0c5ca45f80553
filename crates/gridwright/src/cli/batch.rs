//! `gridwright batch` and `gridwright report`.

use std::path::PathBuf;

use super::limits::{Resources, parse_seconds};
use super::output::{Output, OutputOption};
use super::progress::Bar;
use super::{Exit, one_of, report};
use crate::Error;
use crate::batch::{Batch, Report};
use crate::ghosts::Objective;
use crate::lifelong::Moves;
use crate::town::Points;

const MAX_LIST: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |limit| limit.help("Time for one job [default: 10]")))]
#[command(mut_arg("node_limit", |limit| limit.help("Work for one job, in place of time: the rows then repeat exactly, times aside")))]
#[command(mut_arg("memory_limit", |limit| limit.help("Memory for one job, as in 500M [default: its share of half of the machine's]")))]
#[command(mut_arg("gap", |limit| limit.help("End a job as soon as its plan is proved to be this close to the best")))]
#[command(mut_arg("threads", |limit| limit.help("Jobs to run at once, on a thread each [default: one a core]")))]
pub(super) struct Args {
    /// Games, files of ghosts cases, MovingAI scenarios and maps, lifelong problems, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for results.csv and the plans. Jobs already recorded there are not run again
    #[arg(short, long, value_name = "FOLDER", default_value = "results")]
    output: PathBuf,
    /// Agent counts for each scenario, as in 50,100 or 100..1000:100 [default: all its agents]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range)]
    agents: Vec<Range>,
    /// Algorithms, as in auto,beam; each kind of puzzle runs those that it has
    #[arg(long, alias = "algorithm", value_name = "NAMES", value_delimiter = ',', default_value = "auto")]
    algorithms: Vec<String>,
    /// Also run another program, and referee its plans. May be given several times
    ///
    /// As in --solver 'lacam=./lacam -m {map} -i {scenario} -N {agents} -s {seed} -t {time} -o {output}'. No shell runs
    /// the command. {time} is in seconds and {time_ms} in milliseconds; {yaml} is the instance for
    /// libMultiRobotPlanning; {game} makes it a solver of towns, and {problem} and {steps} of lifelong problems.
    /// Without {output} the plan is read from standard output.
    #[arg(long, value_name = "NAME=COMMAND", value_parser = parse_solver)]
    solver: Vec<(String, String)>,
    /// Seeds, as in 1,2,3 or 0..9
    #[arg(long, alias = "seed", value_name = "LIST", value_delimiter = ',', value_parser = parse_range, default_value = "0")]
    seeds: Vec<Range>,
    /// The towns' point table: `contest`, `geometric`, or nine numbers with commas between
    #[arg(long, value_name = "TABLE", default_value = "contest")]
    points: Points,
    /// What makes one ghosts plan better than another
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Objective::all(), |it| (it.name(), it.summary())))]
    objective: Objective,
    /// How many steps to run each lifelong problem for
    #[arg(long, value_name = "N", default_value_t = 100)]
    steps: u32,
    /// How the robots of lifelong problems move
    #[arg(long, value_name = "KIND", default_value = "turning", value_parser = one_of(Moves::all(), |moves| (moves.name(), moves.summary())))]
    moves: Moves,
    /// Time for one lifelong step; --node-limit is for one step too [default: its share of --time-limit, or 0.1]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    step_time: Option<std::time::Duration>,
    /// Start each job from the best plan that the folder holds for its instance
    #[arg(long)]
    improve: bool,
    /// Add the scenarios' best plans and bounds to a submission to the MAPF tracker
    #[arg(long, value_name = "FILE.csv")]
    tracker: Option<PathBuf>,
    /// Run one of N shares of the jobs; I may count from 0 or from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    /// Draw the share of jobs that are proved within each time
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Draw all the figures of `gridwright report`, as SVG files in FOLDER
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let output = Output::open(None)?;
        let run = self.batch()?.open(&self.output)?;
        let plot = || {
            self.plot.iter().try_for_each(|path| run.report().plot(path))?;
            self.plots.iter().try_for_each(|folder| run.report().plots(folder))
        };
        let remark = || run.take_remarks().iter().for_each(report::remark);
        remark();
        // Drawing what there is shows at once if the file cannot be written.
        plot()?;
        let (all, pending) = (run.job_count(), run.pending().len());
        if pending < all {
            report::remark(format!("{} of {all} jobs are already done", all - pending));
        }
        let bar = Bar::for_count("jobs", Some(pending as u64));
        let executed = run.execute(|row| {
            remark();
            bar.advance(1);
            let what = if row.is_error() {
                "no result for".to_owned()
            } else {
                format!("{} fails on", row.algorithm)
            };
            row.message.iter().for_each(|message| report::remark(format!("{what} {}: {message}", row.file)));
        });
        drop(bar);
        remark();
        executed?;
        let submitted = self.tracker.iter().try_for_each(|path| run.write_submission(path));
        remark();
        let results = run.report();
        submitted.and(plot()).and(output.write_whole(results.summary().as_bytes()))?;
        match results.errors() {
            0 => Ok(Exit::ANSWERED),
            count => Err(Error::argument(format!("{count} of {all} jobs could not be run"))
                .with_cure("their rows say why; they are tried again when the batch is started again")),
        }
    }

    fn batch(&self) -> Result<Batch, Error> {
        let (index, count) = self.shard.unwrap_or((0, 1));
        let batch = Batch::new(&self.paths)
            .agents(self.agents.iter().flat_map(Range::numbers).map(|count| count as usize))
            .algorithms(&self.algorithms)
            .seeds(self.seeds.iter().flat_map(Range::numbers))
            .points(self.points)
            .objective(self.objective)
            .steps(self.steps as usize, self.moves)
            .improve(self.improve)
            .shard(index, count)
            .limits(self.resources.limits());
        let batch = self.step_time.into_iter().fold(batch, Batch::step_time);
        self.solver.iter().try_fold(batch, |batch, (name, command)| batch.solver(name, command))
    }
}

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// The folder that `batch` wrote
    #[arg(value_name = "FOLDER", default_value = "results")]
    folder: PathBuf,
    /// The table's format [default: markdown, or latex for an output called *.tex]
    #[arg(long, value_name = "NAME", value_parser = ["markdown", "latex"])]
    format: Option<String>,
    /// Also draw success and cost against agents, and cost and proofs against time, as SVG files in FOLDER
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    output: OutputOption,
}

impl ReportArgs {
    pub(super) fn run(self) -> Result<Exit, Error> {
        if ["csv", "jsonl", "plan"].contains(&&*self.output.ending()) {
            return Err(Error::argument("a table must not be called as a batch calls its results")
                .with_cure("end its name with .md or .tex"));
        }
        let (output, results) = (self.output.open()?, Report::read(&self.folder)?);
        if let count @ 1.. = results.errors() {
            report::remark(format!("note: the jobs that could not be run, {count} in all, are left out"));
        }
        let is_latex = self.format.map_or(self.output.ending() == "tex", |format| format == "latex");
        output.write_whole(if is_latex { results.latex() } else { results.markdown() }.as_bytes())?;
        self.plots.iter().try_for_each(|folder| results.plots(folder)).map(|()| Exit::ANSWERED)
    }
}

fn parse_solver(text: &str) -> Result<(String, String), &'static str> {
    let (name, command) =
        text.split_once('=').ok_or("give a name, `=` and a command, all in one pair of quotes")?;
    Ok((name.trim().to_owned(), command.to_owned()))
}

#[derive(Clone)]
struct Range {
    first: u64,
    last: u64,
    step: usize,
}

impl Range {
    fn numbers(&self) -> impl Iterator<Item = u64> + use<> {
        (self.first..=self.last).step_by(self.step)
    }
}

fn parse_range(text: &str) -> Result<Range, &'static str> {
    let (ends, step) = text.split_once(':').unwrap_or((text, "1"));
    let (first, last) = ends.split_once("..").unwrap_or((ends, ends));
    match [first, last, step].map(|number| number.trim().parse::<u64>()) {
        [Ok(first), Ok(last), Ok(step @ 1..)] if first <= last && (last - first) / step < MAX_LIST => {
            Ok(Range { first, last, step: step.try_into().unwrap_or(usize::MAX) })
        }
        _ => Err("give N, FIRST..LAST or FIRST..LAST:STEP, of at most a million numbers"),
    }
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.ok_or("give two numbers, as in 3/10")
}
