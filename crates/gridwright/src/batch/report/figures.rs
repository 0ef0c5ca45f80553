//! What the figures show. Each has a panel for every group of jobs that may be averaged, and a line for each solver.

use std::collections::HashMap;

use super::{Sample, groups, in_order, mean};

/// A logarithmic axis of time starts no earlier.
const SHORTEST_SECONDS: f64 = 1e-6;
/// The times at which the histories are sampled.
const TIMES: u32 = 120;

pub(super) type Point = (f64, f64);

pub(super) struct Figure {
    pub(super) name: &'static str,
    /// Times go on a logarithmic axis and make stairs. Counts of agents are marked and joined.
    pub(super) is_over_time: bool,
    /// Whether y runs from 0 to 100.
    pub(super) is_in_percent: bool,
    /// Every solver, so that each looks the same in all panels and figures.
    pub(super) legend: Vec<String>,
    pub(super) panels: Vec<Panel>,
}

pub(super) struct Panel {
    pub(super) title: String,
    pub(super) y: String,
    /// Each line's place in the legend, and its points in the order of x.
    pub(super) lines: Vec<(usize, Vec<Point>)>,
}

pub(super) fn all(samples: &[&Sample]) -> [Figure; 4] {
    let (samples, bounds) = (&in_order(samples), &Bounds::of(samples));
    let ratio = Bounds::name;
    let by_map = || groups(samples, |it| (it.objective(), &it.map));
    let by_agents = groups(samples, |it| (it.objective(), &it.map, it.row().agents));
    let with_agents = |it: &Sample| match it.row().agents {
        Some(agents) => format!("{}, {agents} agent{}", it.map, if agents == 1 { "" } else { "s" }),
        None => it.map.clone(),
    };
    let success = Figure::new("success", samples).with_panels(
        by_map(),
        |it| (it.map.clone(), format!("success (%), seeking {}", it.measure())),
        |line, _| against_agents(line, |it| Some(it.success())),
    );
    let cost = Figure::new("cost", samples).with_panels(
        by_map(),
        |it| (it.map.clone(), ratio(it)),
        |line, _| against_agents(line, |it| bounds.ratio(it, it.row().value?)),
    );
    let anytime = Figure::new("anytime", samples).with_panels(
        by_agents,
        |it| (with_agents(it), ratio(it)),
        |line, end| over_time(line, end, bounds),
    );
    [
        proved(samples),
        Figure { is_in_percent: true, ..success },
        cost,
        Figure { is_over_time: true, ..anytime },
    ]
}

pub(super) fn proved(samples: &[&Sample]) -> Figure {
    let line = |line: &[&Sample], end: f64| {
        let proofs = line.iter().map(|it| it.row()).filter(|row| row.is_proved());
        let mut times = Vec::from_iter(proofs.map(|row| row.seconds.max(SHORTEST_SECONDS)));
        times.sort_by(f64::total_cmp);
        let Some((&first, &last)) = times.first().zip(times.last()) else { return Vec::new() };
        let times = [first].into_iter().chain(times.iter().copied()).chain([end.max(last)]).enumerate();
        let count = line.iter().filter(|it| it.row().is_proved()).count();
        times.map(|(jobs, time)| (time, 100.0 * jobs.min(count) as f64 / line.len() as f64)).collect()
    };
    let samples = &in_order(samples);
    let labels = |it: &Sample| (format!("{}, all instances", it.measure()), "jobs proved (%)".to_owned());
    let figure = Figure::new("proved", samples).with_panels(groups(samples, Sample::objective), labels, line);
    Figure { is_over_time: true, is_in_percent: true, ..figure }
}

impl Figure {
    fn new(name: &'static str, samples: &[&Sample]) -> Self {
        // Where all have the same limits, the solver's name is enough.
        let has_one_limit = samples.iter().all(|it| it.limits == samples[0].limits);
        let label =
            |line: &Vec<&Sample>| if has_one_limit { line[0].solver.clone() } else { series(line[0]) };
        let legend = groups(samples, series).iter().map(label).collect();
        Self { name, is_over_time: false, is_in_percent: false, legend, panels: Vec::new() }
    }

    /// Adds a panel for each of `panels` that has a point. `labels` gives its title and the name of its y, and
    /// `points` a solver's line from its jobs and the time at which that line is to end.
    fn with_panels(
        mut self,
        panels: Vec<Vec<&Sample>>,
        labels: impl Fn(&Sample) -> (String, String),
        points: impl Fn(&[&Sample], f64) -> Vec<Point>,
    ) -> Self {
        for samples in panels {
            let longest = samples.iter().map(|it| it.row().seconds).fold(SHORTEST_SECONDS, f64::max);
            let line = |line: Vec<&Sample>| {
                let place =
                    self.legend.iter().position(|label| [&series(line[0]), &line[0].solver].contains(&label));
                // A search may end a moment short of its limit.
                let limit = line[0].row().time_limit.filter(|&limit| longest > 0.9 * limit);
                Some((place?, points(&line, limit.unwrap_or(longest))))
                    .filter(|(_, points)| !points.is_empty())
            };
            let lines = Vec::from_iter(groups(&samples, series).into_iter().filter_map(line));
            if !lines.is_empty() {
                let (title, y) = labels(samples[0]);
                self.panels.push(Panel { title, y, lines });
            }
        }
        self
    }
}

fn series(sample: &Sample) -> String {
    format!("{}, {}", sample.solver, sample.limits)
}

/// The mean of `measure` at each count of agents.
fn against_agents(line: &[&Sample], measure: impl Fn(&Sample) -> Option<f64>) -> Vec<Point> {
    let point = |jobs: &Vec<&Sample>| {
        Some((jobs[0].row().agents? as f64, mean(jobs.iter().filter_map(|&it| measure(it)))?))
    };
    groups(line, |it| it.row().agents).iter().filter_map(point).collect()
}

/// A line starts once all of its jobs that find a plan have one, so that it is always a mean of the same jobs.
/// What a job delivers just after its limit is drawn at the limit.
fn over_time(line: &[&Sample], end: f64, bounds: &Bounds) -> Vec<Point> {
    let ratios = |sample: &&Sample| {
        let history = sample.entry.history.iter();
        Vec::from_iter(history.filter_map(|it| Some((it.seconds.min(end), bounds.ratio(sample, it.best?)?))))
    };
    let runs = Vec::from_iter(line.iter().map(ratios).filter(|run| !run.is_empty()));
    let start = runs.iter().map(|run| run[0].0).fold(SHORTEST_SECONDS, f64::max);
    let times = (0..TIMES).map(|step| start * (end / start).powf(f64::from(step) / f64::from(TIMES)));
    let at = |time: f64| {
        let latest = |run: &Vec<Point>| run[run.partition_point(|it| it.0 <= time).saturating_sub(1)].1;
        Some((time, mean(runs.iter().map(latest))?))
    };
    let mut points = Vec::from_iter(times.filter_map(at));
    points.dedup_by_key(|point| point.1);
    points.extend(at(end));
    points
}

/// The tightest bound of any job on each instance, so that all solvers are held to the same one.
/// An instance goes by the file of its plan.
struct Bounds<'a>(HashMap<&'a str, i64>);

impl<'a> Bounds<'a> {
    fn of(samples: &[&'a Sample]) -> Self {
        let mut bounds = HashMap::new();
        for row in samples.iter().map(|it| it.row()) {
            if let Some((plan, bound)) = row.best_plan.as_deref().zip(row.bound) {
                let known: &mut i64 = bounds.entry(plan).or_insert(bound);
                *known = if row.is_town() { bound.min(*known) } else { bound.max(*known) };
            }
        }
        Self(bounds)
    }

    fn name(sample: &Sample) -> String {
        if sample.row().is_lifelong() {
            return "goals reached".to_owned();
        }
        format!("{} / {} bound", sample.measure(), if sample.row().is_town() { "upper" } else { "lower" })
    }

    fn ratio(&self, sample: &Sample, value: i64) -> Option<f64> {
        // A lifelong problem has no bound.
        if sample.row().is_lifelong() {
            return Some(value as f64);
        }
        let bound = self.0.get(sample.row().best_plan.as_deref()?).filter(|&&bound| bound > 0)?;
        Some(value as f64 / *bound as f64)
    }
}
