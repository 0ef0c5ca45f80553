//! The table that ends a batch.

use super::Row;

const STATUSES: [&str; 5] = ["optimal", "unsolvable", "feasible", "unknown", Row::ERROR];

/// The items under each label, in order of first appearance.
pub(super) fn groups<T>(
    items: impl IntoIterator<Item = T>,
    label: impl Fn(&T) -> String,
) -> Vec<(String, Vec<T>)> {
    let mut groups: Vec<(String, Vec<T>)> = Vec::new();
    for item in items {
        let label = label(&item);
        match groups.iter_mut().find(|(known, _)| *known == label) {
            Some((_, members)) => members.push(item),
            None => groups.push((label, vec![item])),
        }
    }
    groups
}

pub(super) fn table(rows: &[Row]) -> String {
    let header = [&["algorithm", "jobs"][..], &STATUSES, &["mean gap", "seconds"]].concat();
    let mut lines = vec![header.into_iter().map(str::to_owned).collect()];
    lines.extend(groups(rows, |row| row.label()).into_iter().map(|(label, rows)| cells(label, &rows)));
    let width = |column: usize| lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
    let line = |cells: &Vec<String>| {
        let figures: String =
            (1..cells.len()).map(|column| format!("  {:>1$}", cells[column], width(column))).collect();
        format!("{:1$}{figures}\n", cells[0], width(0))
    };
    lines.iter().map(line).collect()
}

fn cells(label: String, rows: &[&Row]) -> Vec<String> {
    let gap = |(value, bound): (i64, i64)| value.abs_diff(bound) as f64 / value.max(bound).max(1) as f64;
    let gaps: Vec<f64> = rows.iter().filter_map(|row| row.value.zip(row.bound)).map(gap).collect();
    let mut cells = vec![label, rows.len().to_string()];
    cells.extend(STATUSES.map(|status| rows.iter().filter(|row| row.status == status).count().to_string()));
    cells.push(match gaps.len() {
        0 => "-".to_owned(),
        count => format!("{:.2}%", 100.0 * gaps.iter().sum::<f64>() / count as f64),
    });
    cells.push(format!("{:.2}", rows.iter().map(|row| row.seconds).sum::<f64>()));
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gap_is_averaged_over_the_jobs_that_have_a_plan() {
        let row = |status: &str, value| Row {
            puzzle: "town".into(),
            algorithm: "beam".into(),
            status: status.into(),
            value,
            bound: Some(100),
            seconds: 1.5,
            ..Row::default()
        };
        assert_eq!(
            table(&[row("optimal", Some(100)), row("feasible", Some(75)), row("error", None)]),
            "algorithm  jobs  optimal  unsolvable  feasible  unknown  error  mean gap  seconds\n\
             town beam     3        1           0         1        0      1    12.50%     4.50\n"
        );
    }
}
