//! The figures of a paper, from a batch's rows and histories.

mod draw;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

pub(super) use draw::svg;

use super::journal::Entry;
use super::{Row, summary};

/// A logarithmic axis of time starts no earlier.
const SHORTEST_SECONDS: f64 = 1e-6;
/// The times at which the histories are sampled.
const SAMPLES: u32 = 200;

pub(super) struct Figure {
    pub(super) name: &'static str,
    title: &'static str,
    x: &'static str,
    y: &'static str,
    /// Times go on a logarithmic axis and make stairs. Counts of agents are marked and joined.
    is_over_time: bool,
    lines: Vec<Line>,
}

/// A label, and points in the order of x.
type Line = (String, Vec<(f64, f64)>);

/// Every figure that has something to show.
pub(super) fn all(entries: &[Entry]) -> Vec<Figure> {
    let entries: Vec<&Entry> = entries.iter().filter(|entry| entry.row.status != Row::ERROR).collect();
    let bounds = Bounds::of(&entries);
    let figures = [
        proved(entries.iter().map(|entry| &entry.row)),
        success(&entries),
        cost(&entries, &bounds),
        anytime(&entries, &bounds),
    ];
    figures.into_iter().filter(|figure| figure.lines.iter().any(|(_, points)| !points.is_empty())).collect()
}

pub(super) fn proved<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Figure {
    let line = |(label, rows): (String, Vec<&Row>)| {
        let mut times: Vec<f64> = rows.iter().filter(|row| row.is_proved()).map(|row| row.seconds).collect();
        times.sort_by(f64::total_cmp);
        let label = format!("{label}: {} of {}", times.len(), rows.len());
        let stairs = times
            .first()
            .map(|&first| (first, 0.0))
            .into_iter()
            .chain(times.iter().copied().zip((1..).map(f64::from)));
        (label, stairs.map(|(time, jobs)| (time.max(SHORTEST_SECONDS), jobs)).collect())
    };
    Figure {
        name: "proved",
        title: "Jobs proved against time",
        x: "seconds for one job",
        y: "jobs proved",
        is_over_time: true,
        lines: summary::groups(rows, |row| row.label()).into_iter().map(line).collect(),
    }
}

fn success(entries: &[&Entry]) -> Figure {
    Figure {
        name: "success",
        title: "Success against agents",
        x: "agents",
        y: "% of jobs with a plan, or a proof of none",
        is_over_time: false,
        lines: against_agents(entries, |row| {
            Some(if row.value.is_some() || row.is_proved() { 100.0 } else { 0.0 })
        }),
    }
}

fn cost(entries: &[&Entry], bounds: &Bounds) -> Figure {
    Figure {
        name: "cost",
        title: "Cost against agents",
        x: "agents",
        y: "cost / lower bound, mean of the plans",
        is_over_time: false,
        lines: against_agents(entries, |row| bounds.ratio(row, row.value?)),
    }
}

/// The mean of `measure` at each count of agents.
fn against_agents(entries: &[&Entry], measure: impl Fn(&Row) -> Option<f64>) -> Vec<Line> {
    let line = |(label, entries): (String, Vec<&Entry>)| {
        let mut measures = BTreeMap::<usize, Vec<f64>>::new();
        for (agents, measured) in entries.iter().filter_map(|entry| entry.row.agents.zip(measure(&entry.row)))
        {
            measures.entry(agents).or_default().push(measured);
        }
        (label, measures.iter().map(|(&agents, measures)| (agents as f64, mean(measures))).collect())
    };
    let ghosts = entries.iter().copied().filter(|entry| entry.row.agents.is_some());
    summary::groups(ghosts, |entry| label(&entry.row)).into_iter().map(line).collect()
}

/// A line starts once all of its jobs that find a plan have one, so that it is always a mean of the same jobs.
fn anytime(entries: &[&Entry], bounds: &Bounds) -> Figure {
    let line = |(label, entries): (String, Vec<&Entry>)| {
        let ratios = |entry: &&Entry| -> Vec<(f64, f64)> {
            entry
                .history
                .iter()
                .filter_map(|it| Some((it.seconds, bounds.ratio(&entry.row, it.best?)?)))
                .collect()
        };
        let runs: Vec<_> = entries.iter().map(ratios).filter(|run| !run.is_empty()).collect();
        let start = runs.iter().map(|run| run[0].0).fold(SHORTEST_SECONDS, f64::max);
        let end = entries.iter().map(|entry| entry.row.seconds).fold(start, f64::max);
        let times =
            (0..SAMPLES).map(|sample| start * (end / start).powf(f64::from(sample) / f64::from(SAMPLES)));
        let at = |time: f64| {
            let latest =
                |run: &Vec<(f64, f64)>| run[run.partition_point(|it| it.0 <= time).saturating_sub(1)].1;
            (time, mean(&runs.iter().map(latest).collect::<Vec<_>>()))
        };
        (label, if runs.is_empty() { Vec::new() } else { times.chain([end]).map(at).collect() })
    };
    Figure {
        name: "anytime",
        title: "Cost or score against time",
        x: "seconds",
        y: "best value / final bound, mean of the plans",
        is_over_time: true,
        lines: summary::groups(entries.iter().copied(), |entry| label(&entry.row))
            .into_iter()
            .map(line)
            .collect(),
    }
}

/// Costs on different maps are not averaged together.
fn label(row: &Row) -> String {
    match row.map.as_ref().and_then(|map| Path::new(map).file_stem()) {
        Some(map) => format!("{}, {}", map.display(), row.algorithm),
        None => row.label(),
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// The tightest bound of any job on each instance, so that all algorithms are held to the same one.
/// An instance goes by the file of its plan.
struct Bounds<'a>(HashMap<&'a str, i64>);

impl<'a> Bounds<'a> {
    fn of(entries: &[&'a Entry]) -> Self {
        let mut bounds = HashMap::new();
        for row in entries.iter().map(|entry| &entry.row) {
            if let Some((plan, bound)) = row.best_plan.as_deref().zip(row.bound) {
                let known: &mut i64 = bounds.entry(plan).or_insert(bound);
                *known = if row.is_town() { bound.min(*known) } else { bound.max(*known) };
            }
        }
        Self(bounds)
    }

    fn ratio(&self, row: &Row, value: i64) -> Option<f64> {
        let bound = self.0.get(row.best_plan.as_deref()?).filter(|&&bound| bound > 0)?;
        Some(value as f64 / *bound as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Milestone;

    /// A job on the instance of so many `agents`, whose plans are found at whole seconds from 1.
    fn job(agents: usize, bound: i64, plans: &[i64]) -> Entry {
        let history = plans.iter().zip(1..).map(|(&best, at)| Milestone {
            seconds: f64::from(at),
            best: Some(best),
            bound,
        });
        let row = Row {
            agents: Some(agents),
            value: plans.last().copied(),
            bound: Some(bound),
            best_plan: plans.last().map(|_| agents.to_string()),
            seconds: 4.0,
            ..Row::default()
        };
        Entry { row, history: history.collect() }
    }

    #[test]
    fn costs_are_held_to_the_tightest_bound_of_their_instance() {
        let figures =
            all(&[job(5, 10, &[30, 20]), job(5, 8, &[10]), job(9, 20, &[80, 70, 60]), job(9, 20, &[])]);
        let points = |name| &figures.iter().find(|figure| figure.name == name).unwrap().lines[0].1;
        assert_eq!(points("success"), &[(5.0, 100.0), (9.0, 50.0)]);
        assert_eq!(points("cost"), &[(5.0, 1.5), (9.0, 3.0)]);
        assert_eq!((points("anytime")[0], points("anytime").last()), ((1.0, 8.0 / 3.0), Some(&(4.0, 2.0))));
    }
}
