//! Naming the mistake behind wrong answers.
//!
//! One wrong answer fits many mistakes. So the program is also asked small cases on which the misreadings
//! disagree, one to a file, and a reading is named only if it foretells every answer. Where a reading allows
//! no plan it foretells nothing, for a program may then print anything, or never end.
//!
//! If none does, a survey of further cases finds what its failures share, and [experiments](super::experiments)
//! on those find what cures them.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use gridwright_base::Random;
use gridwright_base::text::Reader;
use gridwright_ghosts::format::contest::Cases;
use strum::{EnumMessage, VariantArray};

use super::experiments::{self, Change};
use super::fault::fault_of;
use super::misreading::Reading;
use super::slips::{self, Slip};
use super::survey::{Sample, fails_alone, survey};
use super::{Case, Experiments, Fault, File, Finding, Mismatch, Misreading, Pattern};
use crate::{Halt, Misconduct, Program};

/// How many wrong answers a reading must foretell.
const WITNESSES: usize = 4;
/// The two sides of a search meet within a layer each of where they should.
const MOST_EXCESS_OF_TWO_WAYS: i64 = 2;

/// Cases without a space, each before the same with one.
const WITHOUT_AND_WITH_SPACES: &str = "4 4 1\n####\n#aA#\n####\n####\n5 4 1\n#####\n#a A#\n#####\n#####\n\
    6 4 2\n######\n#abAB#\n######\n######\n7 4 2\n#######\n#ab AB#\n#######\n#######\n";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Diagnosis {
    /// One misreading, or two together, and the number of answers foretold.
    #[error("{}\n  That reading foretold the program's answers to all {cases} further cases that it was asked.",
            names_and_rules(.0), cases = .1)]
    Misread(Vec<Misreading>, usize),
    #[error(
        "a two-way search that alternates states, not layers\n  Its error is small, depends on the order of \
             the moves, and is mostly the same from either end.\n  Finish a whole layer before changing sides."
    )]
    TwoWaySearch,
    #[error(
        "a search that stops before it has the shortest plan, such as A* with too high an estimate\n  Its \
             number is too high, and mostly right from the other end.\n  A* may take the largest of the ghosts' \
             distances, but not their sum. It must keep any shorter way to a state\n  that turns up before the \
             state leaves the queue."
    )]
    OneWaySearch,
    #[error(
        "the spaces in the rows are skipped\n  It is right on mazes without a space, and wrong once one is \
             added. `cin >> c` and `%s` skip spaces: read whole lines."
    )]
    SkippedSpaces,
    #[error(
        "the width and the height are mixed up\n  Padding a maze to a square cures it. The header gives the \
             width first, and a cell's number is row × width + column."
    )]
    MixedSides,
    #[error(
        "the code for a single ghost\n  A second ghost cures it. If dummies stand in for missing ghosts, each \
             needs a cell of its own."
    )]
    MissingGhosts,
    #[error(
        "state left from the previous case\n  Each of these cases is answered rightly in a file of its own. \
             Clear every table, queue and count between cases."
    )]
    StaleState,
    #[error("only the first case is answered\n  Read cases until the line `0 0 0`.")]
    FirstCaseOnly,
}

fn names_and_rules(misreadings: &[Misreading]) -> String {
    let names = Vec::from_iter(misreadings.iter().map(Misreading::to_string));
    let rules = Vec::from_iter(misreadings.iter().filter_map(Misreading::get_message));
    format!("{}\n  {}", names.join(", and "), rules.join("\n  "))
}

/// For each misreading, cases to which it gives a wrong number. The simplest case comes first, so that a
/// program that answers nothing is asked only once.
static PROBES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let (mut random, mut probes) = (Random::new(1), vec![Case::simplest()]);
    for &misreading in Misreading::VARIANTS {
        let tells = |case: &Case| {
            Reading(&[misreading]).answer(&case.puzzle).is_some_and(|wrong| wrong != case.answer)
        };
        probes.extend(std::iter::repeat_with(|| Case::small(&mut random)).filter(tells).take(WITNESSES));
    }
    probes
});

/// The cause of `finding`, if one is known. What the search for it shows is noted in `finding`.
pub(super) fn diagnose(
    program: &Program,
    finding: &mut Finding,
    patience: Duration,
    random: &mut Random,
) -> Result<Option<Diagnosis>, Halt> {
    let (file, fault) = (&finding.shrunk.input, &finding.shrunk.failure);
    match fault {
        // Cases that are each fast enough may still be too slow together.
        _ if fault.is_hang() && file.cases.len() > 1 => return Ok(None),
        Fault::Extra(_) | Fault::Misconduct(Misconduct::IgnoredInput | Misconduct::NoOutputFile(_), _) => {
            return Ok(None);
        }
        _ => {}
    }
    if skips_spaces(program)? {
        return Ok(Some(Diagnosis::SkippedSpaces));
    }
    let alone = match &file.cases[..] {
        [case] => Some((case, fault.clone())),
        _ => fails_alone(program, file)?,
    };
    let (file, fault) = match alone {
        Some((case, fault)) => match misread(program, case, &fault)? {
            Some(diagnosis) => return Ok(Some(diagnosis)),
            None => (case.clone().into(), fault),
        },
        None if matches!(fault, Fault::Output(Mismatch::Missing { case: 1, .. }))
            && never_answers_twice(program)? =>
        {
            return Ok(Some(Diagnosis::FirstCaseOnly));
        }
        None => (file.clone(), fault.clone()),
    };
    let samples = survey(program, (&file, &fault), patience, random)?;
    let first = Sample { file, fault: Some(fault) };
    finding.pattern = Pattern::of(&samples, &first);
    if first.file.cases.len() > 1 {
        return Ok(Some(Diagnosis::StaleState));
    }
    let mut failures: Vec<Sample> =
        [first].into_iter().chain(samples).filter(|it| it.fault.is_some()).collect();
    // A two-way search errs too seldom for a survey to find enough failures.
    if failures.len() < experiments::MOST_CASES && greatest_excess(&failures).is_some() {
        let (mut traps, start) = (Vec::new(), Instant::now());
        let errs = |case: &Case, version| Slip::AlternatingStates.errs(case, version);
        slips::traps(&mut traps, slips::VERSIONS, &errs, random);
        for file in traps.into_iter().map(File::from).take_while(|_| start.elapsed() < patience) {
            failures.extend(fault_of(program, &file)?.map(|fault| Sample { file, fault: Some(fault) }));
        }
    }
    let cases: Vec<&Case> = failures.iter().map(|sample| &sample.file.cases[0]).collect();
    let experiments = finding.experiments.insert(Experiments::run(program, &cases, patience)?);
    Ok(interpret(experiments, &cases, greatest_excess(&failures)))
}

/// By how much the numbers are too high at most, if all are as a search that finds a longer plan would give them.
/// A lone ghost in the contest's mazes has only one way to go.
fn greatest_excess(failures: &[Sample]) -> Option<i64> {
    failures.iter().try_fold(0, |most, Sample { file, fault }| {
        let (case, wrong) = (&file.cases[0], fault.as_ref()?.number()?);
        (case.ghosts() > 1 && wrong > case.answer).then(|| most.max(wrong - case.answer))
    })
}

fn interpret(experiments: &Experiments, failures: &[&Case], excess: Option<i64>) -> Option<Diagnosis> {
    let always_cures = |change| experiments.share_cured(change) == Some(1.0);
    if always_cures(Change::Squared) && failures.iter().all(|case| case.size().rows != case.size().columns) {
        return Some(Diagnosis::MixedSides);
    }
    if always_cures(Change::GhostMore) && failures.iter().all(|case| case.ghosts() == 1) {
        return Some(Diagnosis::MissingGhosts);
    }
    let excess = excess?;
    if experiments.share_cured(Change::Reversed)? >= 0.5 {
        return Some(Diagnosis::OneWaySearch);
    }
    let depends_on_order =
        [Change::Transposed, Change::Mirrored].into_iter().any(|it| experiments.share_cured(it) > Some(0.0));
    let ignores_size = experiments.share_cured(Change::Padded) == Some(0.0);
    (excess <= MOST_EXCESS_OF_TWO_WAYS && depends_on_order && ignores_size).then_some(Diagnosis::TwoWaySearch)
}

fn skips_spaces(program: &Program) -> Result<bool, Halt> {
    for case in Cases::new(Reader::new(WITHOUT_AND_WITH_SPACES.as_bytes())).flatten().filter_map(Case::new) {
        let has_space = case.corridor() > 2 * case.ghosts();
        if fault_of(program, &case.into())?.is_some() != has_space {
            return Ok(false);
        }
    }
    Ok(true)
}

fn never_answers_twice(program: &Program) -> Result<bool, Halt> {
    let twice = File { cases: vec![Case::simplest(); 2] };
    Ok(matches!(fault_of(program, &twice)?, Some(Fault::Output(Mismatch::Missing { case: 1, .. }))))
}

fn misread(program: &Program, case: &Case, fault: &Fault) -> Result<Option<Diagnosis>, Halt> {
    let all = Misreading::VARIANTS;
    let pairs = (0..all.len()).flat_map(|second| (0..second).map(move |first| vec![all[first], all[second]]));
    let mut answers = HashMap::new();
    for misreadings in all.iter().map(|&one| vec![one]).chain(pairs) {
        let reading = Reading(&misreadings);
        if let Some(foretold) = confirms(program, &reading, &mut answers)?
            && reading.answer(&case.puzzle).is_none_or(|wrong| Some(wrong) == fault.number())
        {
            return Ok(Some(Diagnosis::Misread(misreadings, foretold)));
        }
    }
    Ok(None)
}

/// How many of the program's answers `reading` foretells, if it misses none and enough of them are wrong.
/// `answers` holds those to the probes that have been asked.
fn confirms(
    program: &Program,
    reading: &Reading,
    answers: &mut HashMap<usize, Option<i64>>,
) -> Result<Option<usize>, Halt> {
    let (mut foretold, mut wrong) = (0, 0);
    for (index, probe) in PROBES.iter().enumerate() {
        let Some(expected) = reading.answer(&probe.puzzle) else { continue };
        if let Entry::Vacant(unasked) = answers.entry(index) {
            let fault = fault_of(program, &probe.clone().into())?;
            unasked.insert(fault.as_ref().map_or(Some(probe.answer), Fault::number));
        }
        if answers[&index] != Some(expected) {
            return Ok(None);
        }
        foretold += 1;
        wrong += usize::from(expected != probe.answer);
    }
    Ok((wrong >= WITNESSES).then_some(foretold))
}
