//! The ways to share some stars between the three parts of a merge.

/// The most stars that one goal takes.
pub const MOST_STARS: u8 = 10;
/// How many ways are kept for a merge. Those that take least from the queue come first.
const MOST_SHARES: usize = 12;

/// A tile to be made with exactly that many stars.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub level: u8,
    pub stars: u8,
    /// Whether it merges on at once. A star cannot make it then: it would take the higher level.
    pub is_chained: bool,
}

impl Need {
    /// How many needs a level has.
    pub const VARIETIES: usize = 2 * MOST_STARS as usize + 1;

    pub fn standing(level: u8, stars: u8) -> Self {
        Self { level, stars, is_chained: false }
    }

    #[inline(always)]
    pub fn variety(self) -> usize {
        (2 * usize::from(self.stars)).saturating_sub(self.is_chained.into())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// The tiles of the arm, in the order that they are built.
    pub arm: [Need; 2],
    /// The tile that merges them, unless a star does.
    pub centre: Option<Need>,
    /// How many slots the whole design has.
    pub slots: u32,
}

pub struct Shares {
    slot_level: u8,
    /// By level, then by variety.
    lists: [[Vec<Share>; Need::VARIETIES]; 10],
}

impl Shares {
    /// For designs that end at `slot_level`. No star merges a lower level.
    pub fn new(slot_level: u8) -> Self {
        let mut shares = Self { slot_level, lists: Default::default() };
        for level in 2..=9 {
            for stars in 0..=if level > slot_level { MOST_STARS } else { 0 } {
                for need in [false, true].map(|is_chained| Need { level, stars, is_chained }) {
                    shares.lists[usize::from(level)][need.variety()] = shares.list(need);
                }
            }
        }
        shares
    }

    fn list(&self, need: Need) -> Vec<Share> {
        let (level, mut list) = (need.level - 1, Vec::new());
        for first in 0..=need.stars {
            for second in 0..=need.stars - first {
                let (arm, stars) =
                    ([first, second].map(|stars| Need::standing(level, stars)), need.stars - first - second);
                let by_star = (stars == 1 && !need.is_chained).then_some(None);
                for centre in by_star.into_iter().chain([Some(Need { level, stars, is_chained: true })]) {
                    let slots =
                        arm.into_iter().chain(centre).map(|part| self.slots(part)).sum::<Option<u32>>();
                    list.extend(slots.map(|slots| Share { arm, centre, slots }));
                }
            }
        }
        list.sort_by_key(|share| share.slots);
        list.truncate(MOST_SHARES);
        list
    }

    #[inline]
    pub fn of(&self, need: Need) -> &[Share] {
        &self.lists[usize::from(need.level)][need.variety()]
    }

    /// The fewest slots of a design for `need`. `None` if it has no use for so many stars.
    pub fn slots(&self, need: Need) -> Option<u32> {
        match need.level > self.slot_level {
            true => self.of(need).first().map(|share| share.slots),
            false => (need.stars == 0).then_some((need.level == self.slot_level).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_go_to_the_top_merges_first() {
        let shares = Shares::new(4);
        let slots = [0, 1, 2, 3, 7].map(|stars| shares.slots(Need::standing(7, stars)));
        assert_eq!(slots, [27, 18, 15, 12, 8].map(Some));
        assert_eq!(shares.slots(Need::standing(5, 2)), None);
        assert_eq!(shares.slots(Need { level: 5, stars: 1, is_chained: true }), None);
    }
}
