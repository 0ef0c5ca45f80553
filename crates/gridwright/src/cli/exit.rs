//! Exit statuses.

pub(super) const EXIT_STATUSES: &str = "Exit status: 0 answered, 1 a check found a fault, 2 bad usage, input or output, \
                             3 a limit came before any plan, 130 interrupted.";

/// An exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exit(pub(super) u8);

impl Exit {
    pub(super) const ANSWERED: Self = Self(0);
    pub(super) const FAULT: Self = Self(1);
    pub(super) const REFUSED: Self = Self(2);
    pub(super) const NO_PLAN: Self = Self(3);
    pub(super) const INTERRUPTED: Self = Self(130);
}
