//! Judging systems, which share their protocols but not what the points in them mean.

use std::ffi::OsString;

use gridwright_base::text::Reader;

use super::{Ending, Test, Verdict, kattis, lemon, testlib};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum Judge {
    /// Gives the test's worth, and reads the score from a file.
    Lemon,
    /// Multiplies the test's worth by `points N`. Up to version 0.3.5 it calls a checker as Lemon does.
    LemonLime,
    /// Takes the whole part of `points N` as a percentage.
    Loj,
    /// Takes `points N` as a share of 1, or as a percentage if N is above 1.
    Hydro,
    /// Up to version 9 it reads only the exit status, so anything short of full marks must be rejected.
    Domjudge,
    /// Reads `score.txt`, as DOMjudge does from version 10 on.
    Kattis,
}

impl Judge {
    /// The points that stand for full marks, unless the problem's author chooses them.
    pub fn full_marks(self) -> Option<u32> {
        match self {
            Self::Lemon | Self::LemonLime | Self::Hydro | Self::Domjudge => Some(1),
            Self::Loj => Some(100),
            Self::Kattis => None,
        }
    }

    /// Runs `check`, which must give points out of [`Self::full_marks`], as this judge calls it.
    pub fn run(
        self,
        arguments: &[OsString],
        standard_input: Reader,
        check: impl FnOnce(Test) -> Verdict,
    ) -> Ending {
        match self {
            Self::Lemon => lemon::run(arguments, check),
            Self::LemonLime if lemon::fits(arguments) => lemon::run(arguments, check),
            Self::LemonLime | Self::Loj | Self::Hydro => testlib::run(arguments, check),
            Self::Kattis => kattis::run(arguments, standard_input, check),
            Self::Domjudge => kattis::run(arguments, standard_input, |test| match check(test) {
                Verdict::Scored { is_full: true, remark, .. } => Verdict::Accepted(remark),
                Verdict::Scored { remark, .. } => Verdict::Wrong(remark),
                verdict => verdict,
            }),
        }
    }
}
