use super::*;
use crate::Milestone;

/// A job of 4 s on the instance of `file`, whose plans are found at whole seconds from 1.
fn job(file: &str, agents: usize, bound: i64, plans: &[i64]) -> Entry {
    let history = plans.iter().zip(1..).map(|(&best, at)| Milestone {
        seconds: f64::from(at),
        best: Some(best),
        bound,
    });
    let row = Row {
        file: file.into(),
        map: Some("maps/a_1.map".into()),
        agents: Some(agents),
        algorithm: "auto".into(),
        objective: Some("sum-of-costs".into()),
        value: plans.last().copied(),
        sum_of_costs: plans.last().map(|&sum| sum as u64),
        sum_of_distances: Some(8),
        bound: Some(bound),
        best_plan: plans.last().map(|_| format!("{file}{agents}")),
        seconds: 4.0,
        time_limit: Some(4.0),
        ..Row::default()
    };
    Entry { row, history: history.collect() }
}

#[test]
fn costs_are_held_to_the_tightest_bound_and_agent_counts_stay_apart() {
    let jobs = vec![
        job("x", 5, 10, &[30, 20]),
        job("x", 5, 8, &[10]),
        job("x", 9, 20, &[80, 70, 60]),
        job("x", 9, 20, &[]),
    ];
    let [_, success, cost, anytime] = figures::all(&Report::of(jobs).ran());
    let points = |figure: &figures::Figure, panel: usize| figure.panels[panel].lines[0].1.clone();
    assert_eq!(points(&success, 0), [(5.0, 100.0), (9.0, 50.0)]);
    assert_eq!(
        (points(&cost, 0), &*cost.panels[0].y),
        (vec![(5.0, 1.5), (9.0, 3.0)], "sum of costs / lower bound")
    );
    let ends = |panel| [points(&anytime, panel)[0], *points(&anytime, panel).last().unwrap()];
    assert_eq!([ends(0), ends(1)], [[(1.0, 2.0), (4.0, 1.5)], [(1.0, 4.0), (4.0, 3.0)]]);
}

#[test]
fn the_spread_is_over_seeds_alone_and_unlike_rows_are_not_averaged() {
    let mut jobs =
        vec![job("x", 5, 8, &[10]), job("x", 5, 8, &[12]), job("y", 5, 8, &[110]), job("y", 5, 8, &[112])];
    jobs.extend([job("x", 5, 8, &[]), job("x", 5, 8, &[9]), job("x", 5, 8, &[9])]);
    jobs[5].row.memory_limit = Some(64 << 20);
    jobs[6].row.map = Some("other/scen/../a_1.map".into());
    let report = Report::of(jobs);
    let expected = "\
| map            | agents | solver     | limits      | runs | success | sum of costs |      delay |       seconds |
| :------------- | :----- | :--------- | :---------- | ---: | ------: | -----------: | ---------: | ------------: |
| maps/a\\_1.map  | 5      | gridwright | 4 s         |    5 |     80% |   61.0 ± 1.4 | 53.0 ± 1.4 | 4.000 ± 0.000 |
| maps/a\\_1.map  | 5      | gridwright | 4 s, 64 MiB |    1 |    100% |          9.0 |        1.0 |         4.000 |
| other/a\\_1.map | 5      | gridwright | 4 s         |    1 |    100% |          9.0 |        1.0 |         4.000 |
";
    assert!(report.markdown().ends_with(expected), "{}", report.markdown());
    assert!(report.latex().contains(r"80\% & 61.0 $\pm$ 1.4"), "{}", report.latex());
}
