//! What a program's failures have in common.
//!
//! A trait of the input is reported if every failure of a [survey](super::survey) has it, and so many passes
//! lack it that this can hardly be chance.

use std::fmt;

use super::survey::{Sample, chance_of_all_among};
use super::{Case, Fault, File, Mismatch};

/// Some twenty traits are tried, so that about one survey in 500 reports an accident.
const MOST_CHANCE: f64 = 1e-4;
const MOST_TRAITS: usize = 2;
/// Fewer wrong answers than this say nothing about the rest.
const LEAST_WRONG_ANSWERS: usize = 4;
/// What is true of nine wrong answers in ten is true of so many only one time in eight.
const LEAST_FOR_ALWAYS: usize = 20;
/// No maze of the contest has more positions, so a number from here up stands for infinity.
const INFINITE: i64 = 4_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub asked: usize,
    pub failed: usize,
    /// What they share, each as a phrase.
    pub shared: Vec<String>,
}

impl Pattern {
    /// `first` is the failure that led to the survey. Whatever is reported holds for it too.
    pub(super) fn of(samples: &[Sample], first: &Sample) -> Option<Self> {
        let failures: Vec<&Sample> = samples.iter().filter(|sample| sample.fault.is_some()).collect();
        let all_failures = [&failures[..], &[first]].concat();
        let mut traits = traits(&all_failures);
        traits.retain(|candidate| all_failures.iter().all(|sample| (candidate.holds)(&sample.file)));
        let mut suspects: Vec<&File> = samples.iter().map(|sample| &sample.file).collect();
        let mut shared = Vec::new();
        while shared.len() < MOST_TRAITS {
            let count = |candidate: &Trait| suspects.iter().filter(|file| (candidate.holds)(file)).count();
            let Some(best) = traits.iter().min_by_key(|candidate| count(candidate)) else { break };
            if chance_of_all_among(failures.len(), count(best), suspects.len()) > MOST_CHANCE {
                break;
            }
            suspects.retain(|file| (best.holds)(file));
            shared.push(best.phrase.clone());
        }
        shared.extend(wrong_answers(&all_failures));
        (!samples.is_empty()).then_some(Self { asked: samples.len(), failed: failures.len(), shared })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "It failed {} of {} further files", self.failed, self.asked)?;
        writeln!(out, "{}", if self.shared.is_empty() { "." } else { ":" })?;
        self.shared.iter().try_for_each(|phrase| writeln!(out, "  {phrase}"))
    }
}

struct Trait {
    phrase: String,
    holds: Box<dyn Fn(&File) -> bool>,
}

type CaseTest = fn(&Case) -> bool;
type PairTest = fn([&Case; 2]) -> bool;
type Measure = fn(&Case) -> i64;

/// The traits to try, the plainest first. They speak of a file's last case, and of the one before it.
fn traits(failures: &[&Sample]) -> Vec<Trait> {
    let of_a_case: [(&str, CaseTest); 11] = [
        ("only with one ghost", |case| case.ghosts() == 1),
        ("only with two ghosts", |case| case.ghosts() == 2),
        ("only with three ghosts", |case| case.ghosts() == 3),
        ("only with more than one ghost", |case| case.ghosts() > 1),
        ("only with fewer than three ghosts", |case| case.ghosts() < 3),
        ("only when the maze is wider than high", |case| case.size().columns > case.size().rows),
        ("only when the maze is higher than wide", |case| case.size().columns < case.size().rows),
        ("only when the maze is not square", |case| case.size().columns != case.size().rows),
        ("only when the ghosts get in one another's way", Case::needs_a_detour),
        ("only when the answer is odd", |case| case.answer % 2 == 1),
        ("only when the answer is even", |case| case.answer % 2 == 0),
    ];
    let of_a_pair: [(&str, PairTest); 6] = [
        ("only after a larger case: one that is wider or higher", |[before, case]| {
            before.size().rows > case.size().rows || before.size().columns > case.size().columns
        }),
        ("only after a larger case: one with more corridor", |[before, case]| {
            before.corridor() > case.corridor()
        }),
        ("only after a case with less corridor", |[before, case]| before.corridor() < case.corridor()),
        ("only after a case with more ghosts", |[before, case]| before.ghosts() > case.ghosts()),
        ("only after a case with fewer ghosts", |[before, case]| before.ghosts() < case.ghosts()),
        ("only after a case with as many ghosts", |[before, case]| before.ghosts() == case.ghosts()),
    ];
    let measures: [(&str, Measure); 4] = [
        ("the width", |case| case.size().columns.into()),
        ("the height", |case| case.size().rows.into()),
        ("the number of open cells", |case| case.corridor() as i64),
        ("the answer", |case| case.answer),
    ];
    let mut traits = Vec::new();
    let mut add = |phrase: &str, holds| traits.push(Trait { phrase: phrase.into(), holds });
    for (phrase, test) in of_a_pair {
        add(
            phrase,
            Box::new(move |file| matches!(&file.cases[..], [.., before, case] if test([before, case]))),
        );
    }
    for (phrase, test) in of_a_case {
        add(phrase, Box::new(move |file| file.cases.last().is_some_and(test)));
    }
    for (name, measure) in measures {
        let least =
            failures.iter().filter_map(|sample| sample.file.cases.last()).map(measure).min().unwrap_or(0);
        let holds = move |file: &File| file.cases.last().is_some_and(|case| measure(case) >= least);
        add(&format!("only when {name} is at least {least}"), Box::new(holds));
    }
    traits
}

/// What is true of every wrong answer.
fn wrong_answers(failures: &[&Sample]) -> Option<String> {
    let answers: Vec<(&str, i64)> = failures
        .iter()
        .map(|sample| match &sample.fault {
            Some(Fault::Output(Mismatch::Wrong { found, wanted, .. })) => Some((&found[..], *wanted)),
            Some(Fault::Output(Mismatch::Missing { wanted, .. })) => Some(("", *wanted)),
            _ => None,
        })
        .collect::<Option<_>>()
        .filter(|answers: &Vec<_>| answers.len() >= LEAST_WRONG_ANSWERS)?;
    let first = answers[0].0;
    let always = match answers.len() {
        LEAST_FOR_ALWAYS.. => "always".to_owned(),
        count => format!("in the {count} failures seen,"),
    };
    if answers.iter().all(|&(found, _)| found == first) {
        return Some(match first.parse::<i64>() {
            _ if first.is_empty() => "it prints nothing: its search may end without finding a plan".into(),
            Ok(1..INFINITE) => format!("{always} the output is {first}"),
            _ => format!("it says that there is no plan, by printing `{first}`"),
        });
    }
    let excess = |&(found, wanted): &(&str, i64)| found.parse::<i64>().ok()?.checked_sub(wanted);
    let excesses: Vec<i64> = answers.iter().map(excess).collect::<Option<_>>()?;
    match (*excesses.iter().min()?, *excesses.iter().max()?) {
        (1, 1) => Some(format!("{always} one too many")),
        (-1, -1) => Some(format!("{always} one too few")),
        (least @ 1.., most) if least == most => Some(format!("{always} {most} too many")),
        (least @ ..=-1, most) if least == most => Some(format!("{always} {} too few", most.unsigned_abs())),
        (least @ 1.., most) => Some(format!("{always} too many, by {least} to {most}")),
        (least, most) if most < 0 => {
            Some(format!("{always} too few, by {} to {}", -most, least.unsigned_abs()))
        }
        _ => None,
    }
}
