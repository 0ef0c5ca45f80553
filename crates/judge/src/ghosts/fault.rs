//! What a program did wrong on one file.

use gridwright_base::text::Reader;

use super::answers::{compare, has_extras};
use super::{File, Mismatch};
use crate::{Halt, Misconduct, Program, Run, printable};

const OUTPUT_LINES_SHOWN: usize = 12;
const OUTPUT_COLUMNS_SHOWN: usize = 100;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    /// With the end of the program's standard error.
    #[error("Fault: {0}\n{1}")]
    Misconduct(Misconduct, String),
    #[error("Wrong answer: {0}\n")]
    Output(Mismatch),
    /// The right answers among other output, whose first lines it holds.
    #[error("Extra output: the judge wants one number a case and nothing else, but the program prints\n{0}")]
    Extra(String),
}

pub(super) fn fault_of(program: &Program, file: &File) -> Result<Option<Fault>, Halt> {
    Ok(Fault::of(&program.run(file.text())?, file))
}

impl Fault {
    /// What is wrong with a run on the cases of `file`.
    pub fn of(run: &Run, file: &File) -> Option<Self> {
        if let Some(misconduct) = run.misconduct.clone() {
            return Some(Self::Misconduct(misconduct, run.last_words()));
        }
        let answers: Vec<i64> = file.cases.iter().map(|case| case.answer).collect();
        let mismatch = compare(Reader::new(&run.output[..]), &answers).err()?;
        let output = String::from_utf8_lossy(&run.output);
        if !matches!(mismatch, Mismatch::Surplus(_)) && !has_extras(&output, &answers) {
            return Some(Self::Output(mismatch));
        }
        let shown = |line: &str| printable(&line.chars().take(OUTPUT_COLUMNS_SHOWN).collect::<String>());
        let mut lines = output.lines().map(|line| format!("  {}\n", shown(line)));
        let opening: String = lines.by_ref().take(OUTPUT_LINES_SHOWN).collect();
        Some(Self::Extra(if lines.next().is_some() { opening + "  …\n" } else { opening }))
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Misconduct(one, _), Self::Misconduct(other, _)) => one.is_like(other),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub(super) fn is_hang(&self) -> bool {
        matches!(self, Self::Misconduct(misconduct, _) if misconduct.is_hang())
    }

    /// The wrong number that the program gave, if it gave one.
    pub(super) fn number(&self) -> Option<i64> {
        match self {
            Self::Output(Mismatch::Wrong { found, .. }) => found.parse().ok(),
            _ => None,
        }
    }
}
