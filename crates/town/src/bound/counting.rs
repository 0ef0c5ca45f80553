//! The counting bound: level by level, share out the stars and merge every three.
//!
//! It keeps these facts of the game and forgets the board:
//! - a merge uses up at least three tiles of its level and gives one of the next;
//! - a star above level 1 merges at once, so it needs two other tiles of its level. It takes the highest
//!   level that merges, so it never starts a chain;
//! - each merge of a chain clears a different neighbour of the played cell, so a chain is no longer than
//!   a cell has neighbours, and starts with a queue tile that many levels below at most;
//! - on a line, a chain of two clears two cells on each side. Its product thus cannot be the later of the
//!   two tiles that wait for a merge, and it cannot set that merge off either.
//!
//! No points are negative, so more merges never score less, and bombs only cost. For each level and each
//! number of stars spent up to it, the table holds the most points and the most merges. Those may come
//! from different ways to spend the stars, which can only raise the bound.

use super::Tally;
use super::order::{InTime, Tails};
use crate::{Game, Level};

/// A cell has four neighbours.
const LONGEST_CHAIN: usize = 4;

/// Up to this many stars are shared out one by one, and more in this many lots.
const LOTS: u32 = 64;

/// More than any count, and safe to add to one.
const NO_LIMIT: u32 = 1 << 30;

/// What other arguments have shown about the rest of a game, by level.
#[derive(Clone, Debug)]
pub(super) struct Ceilings {
    pub merges: [u32; 10],
    /// Disjoint pairs of buildings on the board that one more tile could join.
    pub close_pairs: [u32; 10],
    pub lowest_stars: u32,
    /// The fewest stars that go into the product of a merge.
    pub stars_a_merge: [u32; 10],
    /// Products beyond this many must be bombed.
    pub lasting: [u32; 10],
}

/// The most merges of one level.
#[derive(Clone, Copy, Default)]
pub(super) struct Merges {
    pub all: u32,
    /// Those that do not end a chain of two or more that is as long as a chain can be.
    pub short: u32,
    /// Entry `k`: those that a queue tile sets off as one of its first `k + 1`.
    chained: [u32; LONGEST_CHAIN],
}

/// The best that the levels up to some level can do.
#[derive(Clone, Copy, Default)]
struct Yield {
    points: i64,
    merges: Merges,
}

impl Yield {
    #[inline]
    fn raise_to(&mut self, Self { points, merges: other }: Self) {
        let own = self.merges;
        let chained = std::array::from_fn(|link| own.chained[link].max(other.chained[link]));
        self.merges = Merges { all: own.all.max(other.all), short: own.short.max(other.short), chained };
        self.points = self.points.max(points);
    }
}

/// One way to spend the stars, by level.
#[derive(Default)]
pub(crate) struct Account {
    pub stars: [u32; 10],
    pub merges: [u32; 10],
    pub points: i64,
}

#[derive(Clone, Debug)]
pub struct Counting {
    points: [i64; 10],
    /// The most merges that one move can set off, less one.
    pub(super) last_link: usize,
    /// Whether no cell has more than two neighbours.
    pub(super) is_line: bool,
    pub(super) ceilings: Ceilings,
    pub(super) most_lots: u32,
    pub(super) tails: Option<Tails>,
}

impl Counting {
    /// A count for any position of `game`. A tally's queue must be what is left of the game's.
    pub fn new(game: &Game) -> Self {
        let size = game.board.size();
        let neighbours = usize::from(game.most_neighbours());
        let mut points = [0; 10];
        for level in Level::all() {
            points[level.index()] = game.points.of(level);
        }
        let none = [NO_LIMIT; 10];
        let last_link = neighbours.min((size.area() - 1) / 2).saturating_sub(1);
        Self {
            points,
            last_link,
            is_line: neighbours <= 2,
            ceilings: Ceilings {
                merges: none,
                close_pairs: none,
                lowest_stars: NO_LIMIT,
                stars_a_merge: [0; 10],
                lasting: none,
            },
            most_lots: LOTS,
            tails: Some(Tails::new(&game.queue, last_link + 1)),
        }
    }

    /// The most points still to be earned. The work grows with the square of the stars, up to 64 of them.
    pub fn future(&self, tally: &Tally) -> i64 {
        let mut small = [Yield::default(); 16];
        let sharing = Sharing::new(tally.stars, self.most_lots);
        let earned = match small.get_mut(..=sharing.lots) {
            Some(row) => self.fill(tally, sharing, row, |_| {}),
            None => self.fill(tally, sharing, &mut vec![Yield::default(); sharing.lots + 1], |_| {}),
        };
        self.queue_points(tally) + earned
    }

    /// About how many nodes [`Self::future`] takes.
    pub fn cost(stars: u32) -> u64 {
        2 + u64::from(stars.min(LOTS)).pow(2) / 4
    }

    /// How many stars the best count spends at each level.
    pub fn stars_by_level(&self, tally: &Tally) -> [u32; 10] {
        self.account(tally).stars
    }

    /// The spending of stars that the table points to. Its points fall short of [`Self::future`] only
    /// where the table has mixed several ways, or the stars come in lots.
    pub(super) fn account(&self, tally: &Tally) -> Account {
        let (sharing, rows) = self.table(tally);
        let mut account = Account::default();
        let (mut lots, mut left) = (sharing.lots, tally.stars);
        for level in (1..9).rev() {
            let stage = self.stage(tally, level).given(sharing.stars(lots));
            let option =
                |taken| stage.climb(rows[level - 1][sharing.rest(lots, taken)], sharing.stars(taken));
            let taken = (0..=lots).max_by_key(|&taken| option(taken).0.points).unwrap_or(0);
            account.stars[level] = option(taken).1.min(left);
            left -= account.stars[level];
            lots = sharing.rest(lots, taken);
        }
        let (mut total, mut spent) = (Yield::default(), 0);
        for level in 1..9 {
            spent += account.stars[level];
            (total, account.stars[level]) =
                self.stage(tally, level).given(spent).climb(total, account.stars[level]);
            account.merges[level] = total.merges.all;
        }
        Account { points: self.queue_points(tally) + total.points, ..account }
    }

    /// For each level, the most merges that any spending of the stars allows.
    pub(super) fn most_merges(&self, tally: &Tally) -> [Merges; 10] {
        let (sharing, rows) = self.table(tally);
        std::array::from_fn(|level| {
            rows.get(level).map_or_else(Merges::default, |row| row[sharing.lots].merges)
        })
    }

    /// By level from 0 to 8, then by the lots of stars spent up to it.
    fn table(&self, tally: &Tally) -> (Sharing, Vec<Vec<Yield>>) {
        let sharing = Sharing::new(tally.stars, self.most_lots);
        let mut rows = vec![vec![Yield::default(); sharing.lots + 1]];
        self.fill(tally, sharing, &mut rows[0].clone(), |row| rows.push(row.to_vec()));
        (sharing, rows)
    }

    /// Takes `row` up through the levels, shows it to `visit` after each, and returns the most points.
    fn fill(
        &self,
        tally: &Tally,
        sharing: Sharing,
        row: &mut [Yield],
        mut visit: impl FnMut(&[Yield]),
    ) -> i64 {
        for level in 1..9 {
            let stage = self.stage(tally, level);
            let fewest = if level == 8 { sharing.lots } else { 0 };
            for lots in (fewest..=sharing.lots).rev() {
                row[lots] = stage.given(sharing.stars(lots)).best_climb(sharing, &row[..=lots]);
            }
            visit(row);
        }
        row[sharing.lots].points
    }

    fn queue_points(&self, tally: &Tally) -> i64 {
        (1..10).map(|level| i64::from(tally.in_queue[level]) * self.points[level]).sum()
    }

    #[inline]
    fn stage(&self, tally: &Tally, level: usize) -> LevelCount<'_> {
        LevelCount {
            counting: self,
            level,
            on_board: tally.on_board[level],
            in_queue: tally.in_queue[level],
            close_pairs: self.ceilings.close_pairs[level].min(tally.on_board[level] / 2),
            in_time: self.tails.as_ref().map(|tails| tails.in_time(tally, level)),
            unaided: NO_LIMIT,
            most: self.ceilings.merges[level],
        }
    }
}

/// One level of a count.
#[derive(Clone, Copy)]
struct LevelCount<'a> {
    counting: &'a Counting,
    level: usize,
    on_board: u32,
    in_queue: u32,
    close_pairs: u32,
    in_time: Option<InTime>,
    /// The most merges that the order of the queue allows, beside one for each star of this level.
    unaided: u32,
    /// The most merges that room and the stars allow.
    most: u32,
}

impl LevelCount<'_> {
    /// With `spent` stars for this level and those below.
    #[inline]
    fn given(self, spent: u32) -> Self {
        let by_stars =
            spent.checked_div(self.counting.ceilings.stars_a_merge[self.level]).unwrap_or(NO_LIMIT);
        let unaided = self.in_time.map_or(NO_LIMIT, |tiles| tiles.merges(spent));
        Self { unaided, most: self.most.min(by_stars), ..self }
    }

    #[inline]
    fn best_climb(&self, sharing: Sharing, below: &[Yield]) -> Yield {
        let lots = below.len() - 1;
        let mut best = Yield::default();
        // Nothing lies below level 1, so it takes every star that is left.
        for taken in if self.level == 1 { lots } else { 0 }..=lots {
            let offered = sharing.stars(taken);
            let (option, spent) = self.climb(below[sharing.rest(lots, taken)], offered);
            best.raise_to(option);
            if spent < offered {
                break;
            }
        }
        best
    }

    /// Merges all that it can, and says how many of the `offered` stars that took.
    #[inline]
    fn climb(&self, below: Yield, offered: u32) -> (Yield, u32) {
        let Counting { points, last_link, is_line, ceilings, .. } = self.counting;
        let made = below.merges.all;
        let tiles = self.on_board + self.in_queue + made;
        // Beside the tile that has waited longest, a merge takes two of these, or one and a star.
        let partners = self.in_queue + self.close_pairs + if *is_line { below.merges.short } else { made };
        let stars = offered.min(match self.level {
            1 => ceilings.lowest_stars,
            _ => (tiles / 2).min(partners).min(self.most),
        });
        let most = ((tiles + stars) / 3).min((partners + stars) / 2).min(self.unaided + stars).min(self.most);
        let [first, second, third, _] = below.merges.chained;
        let chained = [0, first, second, third].map(|continued| most.min(self.in_queue + continued));
        let [all, short] =
            [*last_link, last_link.saturating_sub(1)].map(|link| most.min(stars + chained[link]));
        let merges = Merges { all, short, chained };
        let earned = i64::from(stars) * points[self.level] + i64::from(all) * points[self.level + 1]
            - i64::from(all.saturating_sub(ceilings.lasting[self.level])) * (points[self.level + 1] / 2);
        (Yield { points: below.points + earned, merges }, stars)
    }
}

/// The stars, divided into equal lots.
#[derive(Clone, Copy)]
struct Sharing {
    total: u32,
    lots: usize,
    lot: u32,
}

impl Sharing {
    fn new(total: u32, most_lots: u32) -> Self {
        let lot = total.div_ceil(most_lots).max(1);
        Self { total, lots: total.div_ceil(lot) as usize, lot }
    }

    #[inline]
    fn stars(self, lots: usize) -> u32 {
        (lots as u32 * self.lot).min(self.total)
    }

    /// What `taken` leaves of `lots`. The last lot taken may be only begun, so it counts on both sides.
    #[inline]
    fn rest(self, lots: usize, taken: usize) -> usize {
        lots - taken + usize::from(self.lot > 1 && taken > 0)
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Random, Size};

    use super::*;
    use crate::Points;
    use crate::generate::Recipe;

    #[test]
    fn stars_in_lots_never_count_for_less_than_one_by_one() {
        let (mut random, mut rounded_up) = (Random::new(1), 0);
        for seed in 0..300 {
            let recipe = Recipe {
                size: Size::new(random.pick(&[1, 2, 5]), 9),
                queue: random.below(400),
                weights: std::array::from_fn(|_| random.pick(&[0, 0, 1, 5])),
                stars: random.between(1, 150) as u32,
                ..Recipe::CLASSIC
            };
            let odd = Points::new(std::array::from_fn(|_| random.below(100) as u32)).unwrap();
            let game = Game { points: random.pick(&[Points::CONTEST, odd]), ..recipe.generate(seed) };
            let count =
                |most_lots| Counting { most_lots, ..Counting::new(&game) }.future(&Tally::of(&game.start()));
            let (in_lots, one_by_one) = (count(random.pick(&[1, 2, 7, LOTS])), count(game.stars));
            assert!(in_lots >= one_by_one, "{in_lots} against {one_by_one}: {recipe:?}");
            rounded_up += u32::from(in_lots > one_by_one);
        }
        assert!(rounded_up > 0);
    }
}
