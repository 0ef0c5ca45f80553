//! Naming the mistake behind wrong answers.
//!
//! One wrong answer fits many mistakes. So the program is also asked small cases on which the misreadings
//! disagree, one to a file, and a reading is named only if it foretells every answer. Where a reading allows
//! no plan it foretells nothing, for a program may then print anything, or never end.
//!
//! If none does, a survey of further cases may show a [slip](slips) in the search, or at least a [`Pattern`].

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

use gridwright_base::Random;

use super::fault::fault_of;
use super::misreading::Reading;
use super::survey::{Sample, fails_alone, survey};
use super::{Case, Fault, File, Mismatch, Misreading, Pattern, Slip, slips};
use crate::{Halt, Misconduct, Program};

/// How many wrong answers a reading must foretell.
const WITNESSES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagnosis {
    /// One misreading, or two together, and the number of answers foretold.
    Misread(Vec<Misreading>, usize),
    /// With how many of how many wrong numbers it gave.
    Slip(Slip, usize, usize),
    StaleState,
    FirstCaseOnly,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misread(misreadings, answers) => {
                let (names, rules): (Vec<_>, Vec<_>) = misreadings.iter().map(|one| one.describe()).unzip();
                writeln!(out, "{}\n  {}", names.join(", and "), rules.join("\n  "))?;
                write!(out, "  That reading foretold the program's answers to all {answers} further cases \
                     that it was asked.")
            }
            Self::Slip(slip, matched, tried) => {
                let (name, cure) = slip.describe();
                write!(out, "{name}\n  {cure}\n  Such a search gave the same wrong number in {matched} of {tried} failures.")
            }
            Self::StaleState => out.write_str(
                "state left from the previous case\n  Each of these cases is answered rightly in a file of its \
                 own. Clear every table, queue and count between cases.",
            ),
            Self::FirstCaseOnly => out.write_str("only the first case is answered\n  Read cases until the line `0 0 0`."),
        }
    }
}

/// For each misreading, cases to which it gives a wrong number. The simplest case comes first, so that a
/// program that answers nothing is asked only once.
static PROBES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let (mut random, mut probes) = (Random::new(1), vec![Case::simplest()]);
    for misreading in Misreading::ALL {
        let tells = |case: &Case| {
            Reading(&[misreading]).answer(&case.puzzle).is_some_and(|wrong| wrong != case.answer)
        };
        probes.extend(std::iter::repeat_with(|| Case::small(&mut random)).filter(tells).take(WITNESSES));
    }
    probes
});

/// The cause of `fault`, if one is known, and what the failures share, if the cause leaves that open.
pub(super) fn diagnose(
    program: &Program,
    (file, fault): (&File, &Fault),
    patience: Duration,
    random: &mut Random,
) -> Result<(Option<Diagnosis>, Option<Pattern>), Halt> {
    match fault {
        // Cases that are each fast enough may still be too slow together.
        _ if fault.is_hang() && file.cases.len() > 1 => return Ok((None, None)),
        Fault::Extra(_) | Fault::Misconduct(Misconduct::IgnoredInput | Misconduct::NoOutputFile(_), _) => {
            return Ok((None, None));
        }
        _ => {}
    }
    let alone = match &file.cases[..] {
        [case] => Some((case, fault.clone())),
        _ => fails_alone(program, file)?,
    };
    let (file, fault) = match alone {
        Some((case, fault)) => match misread(program, case, &fault)? {
            Some(diagnosis) => return Ok((Some(diagnosis), None)),
            None => (case.clone().into(), fault),
        },
        None if matches!(fault, Fault::Output(Mismatch::Missing { case: 1, .. }))
            && never_answers_twice(program)? =>
        {
            return Ok((Some(Diagnosis::FirstCaseOnly), None));
        }
        None => (file.clone(), fault.clone()),
    };
    let samples = survey(program, (&file, &fault), patience, random)?;
    let first = Sample { file, fault: Some(fault) };
    let diagnosis = match first.file.cases.len() {
        1 => slips::likeliest(&samples, &first)
            .map(|(slip, matched, tried)| Diagnosis::Slip(slip, matched, tried)),
        _ => Some(Diagnosis::StaleState),
    };
    Ok((diagnosis, Pattern::of(&samples, &first)))
}

fn never_answers_twice(program: &Program) -> Result<bool, Halt> {
    let twice = File { cases: vec![Case::simplest(); 2] };
    Ok(matches!(fault_of(program, &twice)?, Some(Fault::Output(Mismatch::Missing { case: 1, .. }))))
}

fn misread(program: &Program, case: &Case, fault: &Fault) -> Result<Option<Diagnosis>, Halt> {
    let all = Misreading::ALL;
    let pairs = (0..all.len()).flat_map(|second| (0..second).map(move |first| vec![all[first], all[second]]));
    let mut witness = Witness { program, answers: HashMap::new() };
    for misreadings in all.into_iter().map(|one| vec![one]).chain(pairs) {
        let reading = Reading(&misreadings);
        if let Some(foretold) = witness.confirms(&reading)?
            && reading.answer(&case.puzzle).is_none_or(|wrong| Some(wrong) == fault.number())
        {
            return Ok(Some(Diagnosis::Misread(misreadings, foretold)));
        }
    }
    Ok(None)
}

/// The program, which is asked each probe at most once.
struct Witness<'a> {
    program: &'a Program,
    answers: HashMap<usize, Option<i64>>,
}

impl Witness<'_> {
    /// How many answers `reading` foretells, if it misses none and enough of them are wrong.
    fn confirms(&mut self, reading: &Reading) -> Result<Option<usize>, Halt> {
        let (mut foretold, mut wrong) = (0, 0);
        for (index, probe) in PROBES.iter().enumerate() {
            let Some(expected) = reading.answer(&probe.puzzle) else { continue };
            if self.answer(index)? != Some(expected) {
                return Ok(None);
            }
            foretold += 1;
            wrong += usize::from(expected != probe.answer);
        }
        Ok((wrong >= WITNESSES).then_some(foretold))
    }

    fn answer(&mut self, index: usize) -> Result<Option<i64>, Halt> {
        if !self.answers.contains_key(&index) {
            let fault = fault_of(self.program, &PROBES[index].clone().into())?;
            self.answers.insert(index, fault.as_ref().map_or(Some(PROBES[index].answer), Fault::number));
        }
        Ok(self.answers[&index])
    }
}
