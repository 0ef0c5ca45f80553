//! `gridwright batch`.

use std::path::PathBuf;

use super::limits::Resources;
use super::output::Output;
use super::progress::Bar;
use super::{Exit, one_of, report};
use crate::Error;
use crate::batch::Batch;
use crate::ghosts::Objective;
use crate::town::Points;

const MAX_LIST: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(mut_arg("time_limit", |limit| limit.help("Time for one job [default: 10]")))]
#[command(mut_arg("node_limit", |limit| limit.help("Work for one job, in place of time: the rows then repeat exactly, times aside")))]
#[command(mut_arg("memory_limit", |limit| limit.help("Memory for one job, as in 500M [default: its share of half of the machine's]")))]
#[command(mut_arg("gap", |limit| limit.help("End a job as soon as its plan is proved to be this close to the best")))]
#[command(mut_arg("threads", |limit| limit.help("Jobs to run at once, on a thread each [default: one a core]")))]
pub(super) struct Args {
    /// Games, files of ghosts cases, MovingAI scenarios and maps, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for results.csv and the plans. Jobs already recorded there are not run again
    #[arg(short, long, value_name = "FOLDER", default_value = "results")]
    output: PathBuf,
    /// Agent counts for each scenario, as in 50,100 or 100..1000:100 [default: all its agents]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range)]
    agents: Vec<Range>,
    /// Algorithms, as in auto,beam; each puzzle runs those that it has
    #[arg(long, alias = "algorithm", value_name = "NAMES", value_delimiter = ',', default_value = "auto")]
    algorithms: Vec<String>,
    /// Seeds, as in 1,2,3 or 0..9
    #[arg(long, alias = "seed", value_name = "LIST", value_delimiter = ',', value_parser = parse_range, default_value = "0")]
    seeds: Vec<Range>,
    /// The towns' point table: `contest`, `geometric`, or nine numbers with commas between
    #[arg(long, value_name = "TABLE", default_value = "contest")]
    points: Points,
    /// What makes one ghosts plan better than another
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Objective::all(), |it| (it.name(), it.summary())))]
    objective: Objective,
    /// Start each job from its instance's kept plan
    #[arg(long)]
    improve: bool,
    /// Write the scenarios' best plans and bounds as one submission to the MAPF tracker
    #[arg(long, value_name = "FILE.csv")]
    tracker: Option<PathBuf>,
    /// Run one of N shares of the jobs; I may count from 0 or from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    /// Draw the jobs proved against time
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Draw that, success and cost against agents, and cost against time, as SVG files in FOLDER
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let output = Output::open(None)?;
        let run = self.batch().open(&self.output)?;
        let plot = || {
            self.plot.iter().try_for_each(|path| run.plot(path))?;
            self.plots.iter().try_for_each(|folder| run.plots(folder))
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
            row.message
                .iter()
                .for_each(|message| report::remark(format!("cannot run {}: {message}", row.file)));
        });
        drop(bar);
        remark();
        executed?;
        plot()?;
        self.tracker.iter().try_for_each(|path| run.write_submission(path))?;
        remark();
        output.write_whole(run.summary().as_bytes())?;
        Ok(Exit::ANSWERED)
    }

    fn batch(&self) -> Batch {
        let (index, count) = self.shard.unwrap_or((0, 1));
        Batch::new(&self.paths)
            .agents(self.agents.iter().flat_map(Range::numbers).map(|count| count as usize))
            .algorithms(&self.algorithms)
            .seeds(self.seeds.iter().flat_map(Range::numbers))
            .points(self.points)
            .objective(self.objective)
            .improve(self.improve)
            .shard(index, count)
            .limits(self.resources.limits())
    }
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
