//! Which way a value is better.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Least,
    Most,
}

impl Goal {
    pub(crate) fn prefers(self, this: i64, that: i64) -> bool {
        match self {
            Self::Least => this < that,
            Self::Most => this > that,
        }
    }

    pub(crate) fn improves(self, value: i64, best: Option<i64>) -> bool {
        best.is_none_or(|best| self.prefers(value, best))
    }
}
