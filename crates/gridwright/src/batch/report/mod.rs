//! Tables and figures of a batch's rows.
//!
//! Rows are averaged only with their like: the same objective, map, solver and limits.

mod draw;
mod figures;
mod table;

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;

use super::journal::Entry;
use super::{Row, record};
use crate::{Error, keeper};

/// Tables and figures of some finished jobs.
#[derive(Clone, Debug)]
pub struct Report {
    samples: Vec<Sample>,
}

/// A job, with the labels that group it.
#[derive(Clone, Debug)]
struct Sample {
    entry: Entry,
    /// A scenario's map, or else the instance's own file.
    map: String,
    solver: String,
    limits: String,
}

impl Report {
    /// Every job in a batch's folder of results, of any shard and any limits. Where a job ran again because its
    /// file had changed, only the later row counts.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let (folder, mut entries) = (folder.as_ref(), record::all_entries(folder.as_ref())?);
        let (mut jobs, mut slots, mut files) = (HashSet::new(), HashSet::new(), HashSet::new());
        entries.reverse();
        entries.retain(|Entry { row, .. }| {
            if !row.is_error() {
                files.insert(row.file.clone());
            }
            let Row { file, map, case, agents, objective, algorithm, command, seed, .. } = row.clone();
            // A file that could not be read has been mended if later jobs ran on it.
            let is_mended = row.is_error() && agents.is_none() && files.contains(&file);
            let slot = (file, map, case, agents, objective, algorithm, command, seed, limits_of(row));
            !is_mended && jobs.insert(row.job.clone()) && slots.insert(slot)
        });
        entries.reverse();
        if entries.is_empty() {
            return Err(Error::argument(format!("{} holds no results", folder.display()))
                .with_cure("name the folder that `gridwright batch` wrote"));
        }
        Ok(Self::of(entries))
    }

    pub(super) fn of(entries: Vec<Entry>) -> Self {
        let place = |row: &Row| row.map.clone().unwrap_or(row.file.clone());
        let stem =
            |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (mut places, mut commands) = (Variants::default(), Variants::default());
        for Entry { row, .. } in &entries {
            places.note(stem(&place(row)), plain_path(&place(row)));
            commands.note(row.algorithm.clone(), row.command.clone().unwrap_or_default());
        }
        let sample = |entry: Entry| {
            let (row, place) = (&entry.row, plain_path(&place(&entry.row)));
            let map = if places.0[&stem(&place)].len() > 1 { place } else { stem(&place) };
            let solver = match (&row.command, &commands.0[&row.algorithm][..]) {
                (None, _) if row.algorithm == "auto" => "gridwright".to_owned(),
                (None, _) => format!("gridwright {}", row.algorithm),
                (Some(_), [_]) => row.algorithm.clone(),
                (Some(command), all) => {
                    format!("{} ({})", row.algorithm, all.iter().take_while(|it| *it != command).count() + 1)
                }
            };
            Sample { map, solver, limits: limits_of(row), entry }
        };
        Self { samples: entries.into_iter().map(sample).collect() }
    }

    /// A short table for the terminal: how each algorithm did over all instances.
    pub fn summary(&self) -> String {
        table::summary(&self.samples)
    }

    /// A table for each objective, by map, number of agents and solver, in Markdown.
    pub fn markdown(&self) -> String {
        table::all(&self.ran()).iter().map(table::Table::markdown).collect::<Vec<_>>().join("\n")
    }

    /// The same for LaTeX, with the package `booktabs`.
    pub fn latex(&self) -> String {
        table::all(&self.ran()).iter().map(table::Table::latex).collect::<Vec<_>>().join("\n")
    }

    /// How many jobs ended in an error. They never ran, so the tables and figures leave them out.
    pub fn errors(&self) -> usize {
        self.samples.len() - self.ran().len()
    }

    /// Writes an SVG picture of the jobs proved against the time for each. The file's name must end with `.svg`.
    pub fn plot(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            return Err(Error::argument(format!("cannot write the plot to {}", path.display()))
                .with_cure("end its name with .svg"));
        }
        write(&figures::proved(&self.ran()), path)
    }

    /// Writes into `folder` those of `proved.svg`, `success.svg` and `cost.svg` (against agents) and
    /// `anytime.svg` (against time) that have something to show.
    pub fn plots(&self, folder: impl AsRef<Path>) -> Result<(), Error> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(|cause| Error::io("write", folder, cause))?;
        let mut figures = figures::all(&self.ran()).into_iter().filter(|figure| !figure.panels.is_empty());
        figures.try_for_each(|figure| write(&figure, &folder.join(figure.name).with_extension("svg")))
    }

    fn ran(&self) -> Vec<&Sample> {
        self.samples.iter().filter(|sample| !sample.row().is_error()).collect()
    }
}

/// The different things that go by each name, in order of first appearance.
#[derive(Default)]
struct Variants(HashMap<String, Vec<String>>);

impl Variants {
    fn note(&mut self, name: String, thing: String) {
        let things = self.0.entry(name).or_default();
        if !things.contains(&thing) {
            things.push(thing);
        }
    }
}

/// Without `.` and `folder/..`, so that the `../maps` of two folders of scenarios is one.
fn plain_path(path: &str) -> String {
    let mut plain = std::path::PathBuf::new();
    for part in Path::new(path).iter().filter(|&part| part != ".") {
        if part == ".." && plain.file_name().is_some() {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain.display().to_string()
}

impl Sample {
    fn row(&self) -> &Row {
        &self.entry.row
    }

    fn objective(&self) -> &str {
        self.row().objective.as_deref().unwrap_or_default()
    }

    /// What the row's `value` is, in words.
    fn measure(&self) -> String {
        self.objective().trim_end_matches("-then-costs").replace('-', " ")
    }

    fn success(&self) -> f64 {
        if self.row().value.is_some() || self.row().is_proved() { 100.0 } else { 0.0 }
    }
}

/// All the settings, but the seed, that can make one solver's rows on one instance differ.
fn limits_of(row: &Row) -> String {
    let each = if row.is_lifelong() { " each" } else { "" };
    let parts = [
        row.steps.zip(row.moves.as_ref()).map(|(steps, moves)| format!("{steps} {moves} steps")),
        row.time_limit.map(|seconds| format!("{seconds} s{each}")),
        row.node_limit.map(|nodes| format!("{nodes:e} nodes{each}")),
        row.memory_limit
            .map(|bytes| format!("{} MiB", (bytes as f64 / f64::from(1 << 20) * 100.0).round() / 100.0)),
        row.gap_limit.map(|percent| format!("gap {percent}%")),
        row.improve.map(|_| "from the kept plan".to_owned()),
        row.points.as_ref().map(|points| format!("points {points}")),
    ];
    let limits = Vec::from_iter(parts.into_iter().flatten()).join(", ");
    if limits.is_empty() { "no limit".to_owned() } else { limits }
}

/// The samples under each key, in order of first appearance.
fn groups<'a, Key: Eq + std::hash::Hash>(
    samples: &[&'a Sample],
    key: impl Fn(&'a Sample) -> Key,
) -> Vec<Vec<&'a Sample>> {
    let (mut groups, mut numbers) = (Vec::<Vec<_>>::new(), HashMap::new());
    for &sample in samples {
        let number = *numbers.entry(key(sample)).or_insert(groups.len());
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(sample);
    }
    groups
}

/// By objective, map and number of agents, with `2` before `10`; then ours before the others.
fn in_order<'a>(samples: &[&'a Sample]) -> Vec<&'a Sample> {
    let mut samples = samples.to_vec();
    let within_a_map = |it: &'a Sample| (it.row().agents, it.row().command.is_some(), &it.solver);
    samples.sort_by(|one, other| {
        (one.objective().cmp(other.objective()))
            .then_with(|| natord::compare(&one.map, &other.map))
            .then_with(|| within_a_map(one).cmp(&within_a_map(other)))
            .then_with(|| natord::compare(&one.limits, &other.limits))
    });
    samples
}

fn mean(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        numbers.into_iter().fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    (count > 0.0).then_some(sum / count)
}

fn write(figure: &figures::Figure, path: &Path) -> Result<(), Error> {
    keeper::write(path, |file| file.write_all(draw::svg(figure)?.as_bytes()))
        .map_err(|cause| Error::io("write", path, cause))
}

#[cfg(test)]
mod tests;
