//! The ways to judge a position that a user can choose between.

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Evaluation {
    /// A small neural network, which sees where the buildings stand
    #[default]
    Learned,
    /// The score, plus 4^level for each building
    Basic,
    /// 8^level for each building, and more for a level that is near a merge
    Advanced,
}

/// A position's worth, from its score and its number of buildings of each level.
pub(crate) type Formula = fn(i64, &[u32; 10]) -> i64;

impl Evaluation {
    /// `None` for the evaluation that needs the board itself.
    pub(crate) fn formula(self) -> Option<Formula> {
        match self {
            Self::Learned => None,
            Self::Basic => Some(basic),
            Self::Advanced => Some(advanced),
        }
    }
}

fn basic(score: i64, counts: &[u32; 10]) -> i64 {
    score + (1..10).map(|level| i64::from(counts[level]) << (2 * level)).sum::<i64>()
}

fn advanced(_score: i64, counts: &[u32; 10]) -> i64 {
    let buildings: i64 = (1..10).map(|level| i64::from(counts[level]) << (3 * level)).sum();
    let promise: i64 =
        (1..9).map(|level| [0, 1 << level, 1 << (2 * level)][counts[level] as usize % 3]).sum();
    buildings + promise
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formulas_give_their_stated_values() {
        let counts = [7, 2, 1, 3, 0, 0, 0, 0, 0, 1];
        assert_eq!(basic(100, &counts), 100 + 2 * 4 + 16 + 3 * 64 + 262_144);
        assert_eq!(advanced(100, &counts), 2 * 8 + 64 + 3 * 512 + 134_217_728 + 4 + 4);
    }
}
