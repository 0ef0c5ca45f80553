use std::time::Duration;

use gridwright_judge::Program;
use gridwright_judge::ghosts::Misreading::*;
use gridwright_judge::ghosts::{Diagnosis, Fault, File, Finding, Misreading, Stress, TestSet, validate};
use libtest_mimic::Trial;

use crate::{AMPLE, program, trial};

const STRESS: Stress = Stress { seed: 0, files: 60, side: 16, patience: AMPLE };

/// Each mistake, what it is to be called, and the most ghosts that it takes to show it.
const MISREADERS: [(&str, &[Misreading], usize); 9] = [
    ("trading", &[Trading], 2),
    ("no-following", &[NoFollowing], 2),
    ("no-waiting", &[NoWaiting], 2),
    ("one-a-step", &[OneAtATime], 2),
    ("stays", &[StayingOnGoal], 2),
    ("any-goal", &[AnyGoal], 2),
    ("no-collisions", &[NoCollisions], 2),
    ("counts-start", &[CountingPositions], 1),
    ("trading+counts-start", &[Trading, CountingPositions], 1),
];

/// Mistakes that need no search to make, and what their failures share.
const PATTERNS: [(&str, &[&str]); 4] = [
    ("lone-ghost", &["only with one ghost", "always one too many"]),
    ("scattered", &["only with more than one ghost", "always one too many"]),
    ("wide", &["only when the maze is wider than high", "it says that there is no plan, by printing `-1`"]),
    (
        "after-larger",
        &[
            "only after a larger case: one with more corridor",
            "it says that there is no plan, by printing `0`",
        ],
    ),
];

pub fn trials() -> Vec<Trial> {
    let misreaders = MISREADERS.map(|(mistake, misreadings, ghosts)| {
        trial(format!("ghosts::names::{mistake}"), move || {
            is_caught_shrunk_and_named(mistake, misreadings, ghosts)
        })
    });
    let patterns = PATTERNS.map(|(mistake, shared)| {
        trial(format!("ghosts::describes::{mistake}"), move || {
            let finding = caught(mistake);
            assert!(
                !matches!(
                    finding.diagnosis,
                    Some(Diagnosis::OneWaySearch | Diagnosis::TwoWaySearch | Diagnosis::Misread(..))
                ),
                "{finding}"
            );
            assert_eq!(finding.pattern.as_ref().unwrap().shared, shared, "{finding}");
        })
    });
    let by_experiment = [
        ("two-way", Diagnosis::TwoWaySearch),
        ("summed-estimate", Diagnosis::OneWaySearch),
        ("keyed-by-height", Diagnosis::MixedSides),
        ("lone-ghost", Diagnosis::MissingGhosts),
        ("skips-spaces", Diagnosis::SkippedSpaces),
    ]
    .map(|(mistake, cause)| {
        trial(format!("ghosts::names::{mistake}"), move || assert_eq!(caught(mistake).diagnosis, Some(cause)))
    });
    let others = [
        trial("ghosts::a_test_set_rejects_every_wrong_program", a_test_set_rejects_every_wrong_program),
        trial("ghosts::extra_output_is_shown", || {
            let report = caught("labels").to_string();
            assert!(report.contains("Extra output") && report.contains("\n  steps: "), "{report}");
        }),
        trial("ghosts::state_left_over_takes_two_cases", state_left_over_takes_two_cases),
        trial("ghosts::stopping_early_is_not_called_stale_state", stopping_early_is_not_called_stale_state),
        trial("ghosts::an_unknown_mistake_is_given_no_name", an_unknown_mistake_is_given_no_name),
        trial("ghosts::a_hang_is_shrunk_and_named", a_hang_is_shrunk_and_named),
        trial("ghosts::a_crash_is_shrunk_and_quoted", a_crash_is_shrunk_and_quoted),
        trial("ghosts::a_right_program_passes_valid_files", a_right_program_passes_valid_files),
        trial("ghosts::shrinking_admits_when_time_ran_out", shrinking_admits_when_time_ran_out),
    ];
    misreaders.into_iter().chain(patterns).chain(by_experiment).chain(others).collect()
}

fn caught(mistake: &str) -> Finding {
    let finding = STRESS.run(&program("ghosts", mistake), |_| {}).unwrap().expect("the mistake is caught");
    assert!(finding.shrunk.is_minimal);
    assert_eq!(validate(finding.shrunk.input.text().as_bytes()), []);
    finding
}

fn is_caught_shrunk_and_named(mistake: &str, misreadings: &[Misreading], ghosts: usize) {
    let finding = caught(mistake);
    assert!(
        matches!(&finding.diagnosis, Some(Diagnosis::Misread(named, _)) if named == misreadings),
        "{finding}"
    );
    let [case] = &finding.shrunk.input.cases[..] else { panic!("{finding}") };
    assert!(
        case.puzzle.agents().len() <= ghosts && case.puzzle.maze().open_cells().count() <= 6,
        "{finding}"
    );
    let report = finding.to_string();
    assert!(report.contains(&format!("the answer is {}\n\nOptimal moves:", case.answer)), "{report}");
    assert!(misreadings.iter().all(|one| report.contains(&one.to_string())), "{report}");
}

fn a_test_set_rejects_every_wrong_program() {
    let tests = TestSet::generate(0);
    assert!(tests.files.iter().all(|file| validate(file.text().as_bytes()).is_empty()));
    assert!(tests.rejections().iter().all(|(_, files)| !files.is_empty()), "{tests}");
    let others = ["two-way", "summed-estimate", "keyed-by-height", "lone-ghost", "skips-spaces", "stale"];
    for mistake in MISREADERS.map(|(mistake, ..)| mistake).into_iter().chain(others) {
        let fails =
            |file: &File| Fault::of(&program("ghosts", mistake).run(file.text()).unwrap(), file).is_some();
        assert!(tests.files.iter().any(fails), "{mistake}");
    }
}

fn state_left_over_takes_two_cases() {
    let finding = caught("stale");
    assert_eq!(finding.diagnosis, Some(Diagnosis::StaleState), "{finding}");
    let areas: Vec<usize> =
        finding.shrunk.input.cases.iter().map(|case| case.puzzle.maze().size().area()).collect();
    assert!(areas.len() == 2 && areas.iter().all(|&area| area <= 24), "{finding}");
}

fn stopping_early_is_not_called_stale_state() {
    assert_eq!(caught("first-case").diagnosis, Some(Diagnosis::FirstCaseOnly));
}

fn an_unknown_mistake_is_given_no_name() {
    let finding = caught("arbitrary");
    assert_eq!((&finding.diagnosis, finding.shrunk.input.cases[0].answer), (&None, 5), "{finding}");
}

fn a_hang_is_shrunk_and_named() {
    let program = Program { time_limit: Duration::from_secs(3), ..program("ghosts", "stays+hangs") };
    let report = STRESS.run(&program, |_| {}).unwrap().unwrap().to_string();
    let parts = ["Shrunk to", "still running after 3 s", "staying on the goal"];
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

fn a_crash_is_shrunk_and_quoted() {
    let mut finding = caught("crash");
    assert_eq!(finding.diagnosis, None);
    assert!(finding.to_string().contains("Fault: the program crashed"), "{finding}");
    assert!(finding.to_string().contains("room for one ghost only"), "{finding}");
    assert_eq!(finding.pattern.unwrap().shared, ["only with more than one ghost"]);
    assert_eq!(finding.shrunk.input.cases.pop().unwrap().puzzle.agents().len(), 2);
}

fn a_right_program_passes_valid_files() {
    let mut ghosts = [0; 4];
    let found = Stress { files: 12, side: 8, ..STRESS }.run(&program("ghosts", "none"), |file| {
        assert_eq!(validate(file.text().as_bytes()), []);
        file.cases.iter().for_each(|case| ghosts[case.puzzle.agents().len()] += 1);
    });
    assert!(found.unwrap().is_none());
    assert!(ghosts[1..].iter().all(|&count| count >= 5), "{ghosts:?}");
}

fn shrinking_admits_when_time_ran_out() {
    let hurried = Stress { patience: Duration::ZERO, ..STRESS };
    let finding = hurried.run(&program("ghosts", "trading"), |_| {}).unwrap().unwrap();
    assert!(finding.to_string().contains("time ran out") && finding.to_string().contains("trading places"));
}
