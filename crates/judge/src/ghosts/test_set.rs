//! A contest's tests: small cases chosen against each mistake that we know, then random ones, then heavy ones.
//!
//! Random mazes alone will not do. A two-way search that alternates states is wrong on about one in a hundred.

use std::fmt;

use gridwright_base::{Cell, Random, Size};
use gridwright_ghosts::promises::{MOST_CASES, SIDES};
use strum::VariantArray;

use super::misreading::Reading;
use super::slips::{MOST_CORRIDOR, Slip, VERSIONS, traps};
use super::{Case, File, Misreading};

const RANDOM_FILES: usize = 2;

/// It is displayed as a table of the files that reject each mistake.
pub struct TestSet {
    pub files: Vec<File>,
}

/// Whether a version of a wrong program fails a small case.
type Errs = Box<dyn Fn(&Case, u64) -> bool>;
type Shows = fn(&File) -> bool;

/// The mistakes that we can make ourselves, each with its name and its number of versions.
fn simulated() -> Vec<(String, u64, Errs)> {
    let mut mistakes = Vec::<(_, _, Errs)>::new();
    for slip in Slip::VARIANTS {
        mistakes.push((slip.to_string(), VERSIONS, Box::new(|case, version| slip.errs(case, version))));
    }
    mistakes.push(("cells numbered by the wrong side".into(), 2, Box::new(errs_by_wrong_side)));
    for &misreading in Misreading::VARIANTS {
        let errs = move |case: &Case, _| Reading(&[misreading]).answer(&case.puzzle) != Some(case.answer);
        mistakes.push((misreading.to_string(), 1, Box::new(errs)));
    }
    mistakes
}

/// The mistakes that any file with a certain feature shows.
const EVIDENT: [(&str, Shows); 7] = [
    ("failing with one ghost", |file| file.cases.iter().any(|case| case.ghosts() == 1)),
    ("failing with two ghosts", |file| file.cases.iter().any(|case| case.ghosts() == 2)),
    ("reading the height first", |file| {
        file.cases.iter().any(|case| case.size().rows != case.size().columns)
    }),
    ("skipping spaces", |file| file.cases.iter().any(|case| case.corridor() > 2 * case.ghosts())),
    ("stopping after one case, or keeping its state", |file| file.cases.len() > 1),
    ("tables too small for 16 × 16", |file| file.cases.iter().any(|case| case.size().area() == 256)),
    ("counting steps in a signed byte", |file| file.cases.iter().any(|case| case.answer > i8::MAX.into())),
];

impl TestSet {
    pub fn generate(seed: u64) -> Self {
        let (mut random, mut cases) = (Random::new(seed), Vec::new());
        for (_, versions, errs) in simulated() {
            traps(&mut cases, versions, &errs, &mut random);
        }
        random.shuffle(&mut cases);
        let mut files: Vec<File> =
            cases.chunks(MOST_CASES).map(|cases| File { cases: cases.to_vec() }).collect();
        for _ in 0..RANDOM_FILES {
            files.push(File {
                cases: (0..MOST_CASES).map(|_| Case::varied(*SIDES.end(), &mut random)).collect(),
            });
        }
        files.push(File::heavy(&mut random));
        Self { files }
    }

    /// Each mistake, with the numbers of the files that show it. A mistake of which one version passes has none.
    pub fn rejections(&self) -> Vec<(String, Vec<usize>)> {
        let showing = |shows: &dyn Fn(&File) -> bool| -> Vec<usize> {
            self.files.iter().zip(1..).filter(|(file, _)| shows(file)).map(|(_, number)| number).collect()
        };
        let simulated = simulated().into_iter().map(|(name, versions, errs)| {
            let is_small = |case: &&Case| case.corridor() <= MOST_CORRIDOR;
            let each: Vec<Vec<usize>> = (0..versions)
                .map(|version| {
                    showing(&|file| file.cases.iter().filter(is_small).any(|case| errs(case, version)))
                })
                .collect();
            (name, each.into_iter().min_by_key(Vec::len).unwrap_or_default())
        });
        simulated.chain(EVIDENT.map(|(name, shows)| (name.into(), showing(&shows)))).collect()
    }
}

impl fmt::Display for TestSet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{:54}rejected by files", "mistake")?;
        for (name, files) in self.rejections() {
            let numbers: Vec<String> = files.iter().map(usize::to_string).collect();
            writeln!(out, "{name:54}{}", if files.is_empty() { "none".into() } else { numbers.join(" ") })?;
        }
        Ok(())
    }
}

/// A breadth-first search that knows a cell by row × height + column, or by column × width + row.
fn errs_by_wrong_side(case: &Case, version: u64) -> bool {
    let Size { rows, columns } = case.size();
    let number =
        |Cell { row, column }| if version == 0 { row * rows + column } else { column * columns + row };
    Reading(&[]).answer_by(&case.puzzle, number) != Some(case.answer)
}
