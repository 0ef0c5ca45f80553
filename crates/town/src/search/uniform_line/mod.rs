//! An empty line, a queue of one level and no items: a formula for the bound, and a plan that follows it.
//!
//! Call the queue's level 1. A move clears at most two sides, so nothing passes level 3, and a 3 is made on the
//! middle cell of `11.22` or its mirror. The score is fixed by the tiles played and the 2s and 3s left standing.
//!
//! - The 3s cut the line into gaps, and each gap has at least two cells: those that its later 3 cleared.
//! - The last merge to touch a gap leaves two of its cells that never hold a 2 again. They lie side by side, or
//!   on both sides of a lone 2. No three 2s stand in a row. So a gap of `g` cells ends with at most `g - 2` of
//!   them and, from 7 cells on, two more for every three cells.
//! - A 2 takes 3 to 5 tiles. A 3 takes 9 to 11, since only the first of its 2s can draw on both sides.
//!
//! The plan meets the bound whenever it plays the whole queue.

#[cfg(test)]
mod tests;

use gridwright_base::{Budget, Incumbent, ProofKind, Turn};

use crate::board::TOP;
use crate::{Action, Game, Level, Move};

/// The most 2s that a gap holds with only two cells to spare.
const TWOS_IN_A_SHORT_GAP: usize = 5;

/// Settles such a game at once, or comes within a few tiles of it.
pub(super) fn solve(incumbent: &mut Incumbent<Game>, _: &mut Budget) -> Turn {
    if let Some(uniform) = Uniform::new(incumbent.puzzle()) {
        incumbent.tighten(uniform.bound(), || {
            ProofKind::Counting
                .because("no plan scores more: on a line every merge needs free cells, and there are too few")
        });
        incumbent.offer(uniform.plan(), "line");
    }
    Turn::Retired
}

struct Uniform<'a> {
    game: &'a Game,
    level: Level,
    length: usize,
}

/// How many tiles two levels up, and one level up, stand at the end.
#[derive(Clone, Copy)]
struct Counts {
    threes: usize,
    twos: usize,
}

impl<'a> Uniform<'a> {
    /// `None` unless `game`, which is played on a line, is of this kind.
    fn new(game: &'a Game) -> Option<Self> {
        let level = *game.queue.first()?;
        let fits = game.stars == 0
            && game.bombs == 0
            && level != Level::TOP
            && game.board.values().iter().all(Option::is_none)
            && game.queue.iter().all(|&tile| tile == level);
        fits.then_some(Self { game, level, length: game.board.size().area() })
    }

    fn bound(&self) -> i64 {
        self.choices().map(|counts| self.most_points(counts)).max().unwrap_or(0)
    }

    fn plan(&self) -> Vec<Move> {
        let counts = self.choices().max_by_key(|&counts| self.most_points(counts)).expect("0 is a choice");
        let spare = self.game.queue.len() - 9 * counts.threes - 3 * counts.twos;
        let mut layout = Construction {
            standing: vec![0; self.length],
            played: Vec::new(),
            spare,
            twos_merge: self.twos_merge(),
        };
        let gaps = self.gaps(counts.threes);
        for gap in &gaps[..counts.threes] {
            layout.build_three(gap.end);
        }
        let mut twos = counts.twos;
        for gap in gaps.into_iter().rev() {
            // From both ends, so that the last 2 still finds two free cells between them.
            for cell in gap.clone().rev().take(2).chain(gap) {
                twos -= usize::from(twos > 0 && layout.build_two(cell));
            }
        }
        layout.fill(self.game.queue.len());
        let size = self.game.board.size();
        layout.played.into_iter().map(|index| Move { action: Action::Put, cell: size.cell(index) }).collect()
    }

    fn twos_merge(&self) -> bool {
        self.level.get() + 1 < TOP
    }

    /// Each possible number of 3s, with the most 2s that room and tiles then allow.
    fn choices(&self) -> impl Iterator<Item = Counts> {
        let tiles = self.game.queue.len();
        let most_threes =
            if self.twos_merge() { (self.length.saturating_sub(2) / 3).min(tiles / 9) } else { 0 };
        (0..=most_threes).map(move |threes| {
            let (free, in_short_gaps) =
                (self.length.saturating_sub(3 * threes + 2), TWOS_IN_A_SHORT_GAP * (threes + 1));
            let by_room = match free.checked_sub(in_short_gaps) {
                Some(rest) if self.twos_merge() => in_short_gaps + 2 * rest / 3,
                _ => free,
            };
            Counts { threes, twos: by_room.min((tiles - 9 * threes) / 3) }
        })
    }

    /// No plan with that many 3s, and at most that many 2s, scores more.
    fn most_points(&self, Counts { threes, twos }: Counts) -> i64 {
        let points =
            |above: u8| Level::new(self.level.get() + above).map_or(0, |level| self.game.points.of(level));
        let tiles = self.game.queue.len().min(11 * threes + 5 * twos + (self.length - threes - twos));
        tiles as i64 * points(0) + (3 * threes + twos) as i64 * points(1) + threes as i64 * points(2)
    }

    /// The gaps around that many 3s. Spare cells go to the last gaps, no more to each than it can fill.
    fn gaps(&self, threes: usize) -> Vec<std::ops::Range<usize>> {
        let mut spare = self.length.saturating_sub(3 * threes + 2);
        let mut end = self.length;
        let mut gaps = Vec::new();
        for _ in 0..threes {
            let extra = spare.min(TWOS_IN_A_SHORT_GAP);
            spare -= extra;
            gaps.push(end - 2 - extra..end);
            end -= 3 + extra;
        }
        gaps.push(0..end);
        gaps.reverse();
        gaps
    }
}

/// The line between merges, with levels counted from the queue's.
struct Construction {
    standing: Vec<u8>,
    played: Vec<usize>,
    /// Tiles that no planned merge needs. They still earn points if a merge can take them in.
    spare: usize,
    twos_merge: bool,
}

impl Construction {
    /// Needs two free cells on each side.
    fn build_three(&mut self, cell: usize) {
        self.merge_ones(cell + 2);
        self.merge_ones(cell + 1);
        self.played.extend([cell - 2, cell - 1, cell]);
        self.standing[cell..cell + 3].copy_from_slice(&[3, 0, 0]);
    }

    /// Builds a 2 that stays, if there is room.
    fn build_two(&mut self, cell: usize) -> bool {
        let beside = |level| self.run(cell, level).iter().sum::<usize>();
        let fits = self.standing[cell] == 0 && beside(0) >= 2 && (beside(2) < 2 || !self.twos_merge);
        if fits {
            self.merge_ones(cell);
        }
        fits
    }

    fn merge_ones(&mut self, cell: usize) {
        let [left, right] = self.run(cell, 0);
        let extra = (left + right - 2).min(self.spare);
        self.spare -= extra;
        self.played.extend((cell - left..cell).chain(cell + 1..cell + 3 + extra - left).chain([cell]));
        self.standing[cell] = 2;
    }

    /// Plays 1s that merge with nothing, until `tiles` have been played in all.
    fn fill(&mut self, tiles: usize) {
        for cell in 0..self.standing.len() {
            if self.played.len() < tiles && self.standing[cell] == 0 && self.run(cell, 1)[0] < 2 {
                self.played.push(cell);
                self.standing[cell] = 1;
            }
        }
    }

    /// How many cells in a row hold `level` to the left and to the right of `cell`, up to two each.
    fn run(&self, cell: usize, level: u8) -> [usize; 2] {
        let left = self.standing[..cell].iter().rev().take(2).take_while(|&&other| other == level).count();
        [left, self.standing[cell + 1..].iter().take(2).take_while(|&&other| other == level).count()]
    }
}
