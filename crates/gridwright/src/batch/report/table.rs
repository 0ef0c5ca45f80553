//! The tables.

use super::{Row, Sample, groups, in_order, mean};
use crate::columns;

const STATUSES: [&str; 5] = ["optimal", "unsolvable", "feasible", "unknown", Row::ERROR];

pub(super) fn summary(samples: &[Sample]) -> String {
    let samples = Vec::from_iter(samples);
    let occurs = |status: &&str| samples.iter().any(|sample| sample.row().status == *status);
    let statuses =
        Vec::from_iter(STATUSES.into_iter().chain([Row::CRASHED, Row::ILLEGAL].into_iter().filter(occurs)));
    let header = [&["algorithm", "jobs"][..], &statuses, &["mean gap", "seconds"]].concat();
    let mut lines = vec![Vec::from_iter(header.into_iter().map(str::to_owned))];
    for group in groups(&samples, |sample| (&sample.row().puzzle, &sample.row().algorithm)) {
        let rows = Vec::from_iter(group.into_iter().map(Sample::row));
        let gap = |(value, bound): (i64, i64)| value.abs_diff(bound) as f64 / value.max(bound).max(1) as f64;
        let gap = mean(rows.iter().filter_map(|row| row.value.zip(row.bound)).map(gap));
        let mut cells = vec![format!("{} {}", rows[0].puzzle, rows[0].algorithm), rows.len().to_string()];
        cells.extend(
            statuses.iter().map(|&status| rows.iter().filter(|row| row.status == status).count().to_string()),
        );
        cells.push(gap.map_or("-".to_owned(), |gap| format!("{:.2}%", 100.0 * gap)));
        cells.push(format!("{:.2}", rows.iter().map(|row| row.seconds).sum::<f64>()));
        lines.push(cells);
    }
    columns::plain(&lines)
}

/// The rows of one objective.
pub(super) struct Table {
    caption: String,
    /// The header, and a line for each map, number of agents, solver and limits.
    lines: Vec<Vec<String>>,
    /// How many columns, from the left, say what a line is.
    labels: usize,
}

pub(super) fn all(samples: &[&Sample]) -> Vec<Table> {
    groups(&in_order(samples), Sample::objective).iter().map(|samples| Table::of(samples)).collect()
}

impl Table {
    fn of(samples: &[&Sample]) -> Self {
        let lines = groups(samples, |it| (&it.map, it.row().agents, &it.solver, &it.limits));
        let column = |name: &str, cell: &dyn Fn(&[&Sample]) -> String| {
            Vec::from_iter([name.to_owned()].into_iter().chain(lines.iter().map(|line| cell(line))))
        };
        let any = |has: fn(&Row) -> bool| samples.iter().any(|sample| has(sample.row()));
        let (first, has_agents) = (samples[0], any(|row| row.agents.is_some()));
        let has_one_limit = samples.iter().all(|sample| sample.limits == first.limits);

        let mut columns = vec![column(if has_agents { "map" } else { "game" }, &|line| line[0].map.clone())];
        if has_agents {
            columns.push(column("agents", &|line| line[0].row().agents.unwrap_or(0).to_string()));
        }
        columns.push(column("solver", &|line| line[0].solver.clone()));
        if !has_one_limit {
            columns.push(column("limits", &|line| line[0].limits.clone()));
        }
        let labels = columns.len();
        columns.push(column("runs", &|line| line.len().to_string()));
        // Rounding down keeps 100% for a line without a failure.
        let success = |line: &[&Sample]| mean(line.iter().map(|it| it.success())).unwrap_or(0.0).floor();
        columns.push(column("success", &|line| format!("{}%", success(line))));
        columns.push(column(&first.measure(), &|line| with_spread(line, 1, |row| Some(row.value? as f64))));
        if any(|row| row.sum_of_distances.is_some()) {
            let delay = |row: &Row| Some(row.sum_of_costs?.checked_sub(row.sum_of_distances?)? as f64);
            columns.push(column("delay", &|line| with_spread(line, 1, delay)));
        }
        columns.push(column("seconds", &|line| with_spread(line, 3, |row| Some(row.seconds))));

        let limits = if has_one_limit { format!(" Limits: {}.", first.limits) } else { String::new() };
        let caption = format!(
            "Objective: {}.{limits} Each figure is a mean, ± its standard deviation over seeds. Runs without a plan \
             count only in success and seconds.",
            first.objective().replace('-', " ")
        );
        let line = |number: usize| columns.iter().map(|column| column[number].clone()).collect();
        Self { caption, lines: (0..=lines.len()).map(line).collect(), labels }
    }

    fn padded(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let escaped = self.lines.iter().map(|line| line.iter().map(|cell| escape(cell)).collect());
        columns::padded(&Vec::from_iter(escaped), self.labels)
    }

    pub(super) fn markdown(&self) -> String {
        let mut lines = self.padded(markdown_text);
        let rule = lines[0].iter().enumerate().map(|(column, cell)| {
            let dashes = "-".repeat(cell.chars().count() - 1);
            if column < self.labels { format!(":{dashes}") } else { format!("{dashes}:") }
        });
        lines.insert(1, rule.collect());
        let body: String = lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect();
        format!("{}\n\n{body}", markdown_text(&self.caption))
    }

    pub(super) fn latex(&self) -> String {
        let lines = self.padded(latex_text);
        let alignment = "l".repeat(self.labels) + &"r".repeat(lines[0].len() - self.labels);
        let mut text = format!("\\begin{{table}}\n\\centering\n\\caption{{{}}}\n", latex_text(&self.caption));
        text += &format!("\\begin{{tabular}}{{{alignment}}}\n\\toprule\n");
        for (number, line) in lines.iter().enumerate() {
            if number == 1 || number > 1 && line[0] != lines[number - 1][0] {
                text += "\\midrule\n";
            }
            text += &format!("{} \\\\\n", line.join(" & "));
        }
        text + "\\bottomrule\n\\end{tabular}\n\\end{table}\n"
    }
}

/// The mean of `measure`. If an instance has it from several seeds, also their standard deviation, pooled over the
/// instances, so that it does not hold the differences between those.
fn with_spread(line: &[&Sample], decimals: usize, measure: impl Fn(&Row) -> Option<f64>) -> String {
    let Some(whole_mean) = mean(line.iter().filter_map(|sample| measure(sample.row()))) else {
        return "-".to_owned();
    };
    let (mut squares, mut freedom) = (0.0, 0);
    for seeds in groups(line, |sample| (&sample.row().file, sample.row().case)) {
        let values = Vec::from_iter(seeds.iter().filter_map(|sample| measure(sample.row())));
        let Some(own_mean) = mean(values.iter().copied()) else { continue };
        squares += values.iter().map(|value| (value - own_mean).powi(2)).sum::<f64>();
        freedom += values.len() - 1;
    }
    if freedom == 0 {
        return format!("{whole_mean:.decimals$}");
    }
    format!("{whole_mean:.decimals$} ± {:.decimals$}", (squares / freedom as f64).sqrt())
}

fn markdown_text(text: &str) -> String {
    let escaped =
        |mark: char| if "\\`*_[]<>|&$~".contains(mark) { format!("\\{mark}") } else { mark.to_string() };
    text.chars().map(escaped).collect()
}

fn latex_text(text: &str) -> String {
    let escaped = |mark: char| match mark {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{mark}"),
        // After the end of a line these would be its options.
        '[' | ']' | '*' => format!("{{{mark}}}"),
        '<' | '>' | '|' => format!("${mark}$"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' | '~' => format!("\\{mark}{{}}"),
        '±' => "$\\pm$".to_owned(),
        _ => mark.to_string(),
    };
    text.chars().map(escaped).collect()
}
