//! Whether some high buildings can stand together, and with how few stars, whatever the order of the queue.
//!
//! It is a pebbling game, played backward. Of any buildings that stand together one was made last, by a star
//! or by a chain from a tile of the queue. The arms of that move stood clear of the walls and of the other
//! buildings, and touched none of their own level, or the merge would have taken it. Put the arms in its place,
//! and the same holds again. Low buildings need room as arms, but are then forgotten, as are those that the
//! game starts with. Forgetting only makes the game easier, so where no way is found there is none.

use hashbrown::HashMap;

use crate::Game;
use crate::board::{PaddedBoard, Spot, TOP};

/// Buildings more than this many levels below the goal are forgotten.
const DEPTH: u8 = 4;
const BYTES_A_POSITION: u64 = 120;

/// A level and a spot. In a sorted list the lowest come first.
type Pebble = (u8, u32);

/// The search ran out of steps.
pub(super) struct Unknown;

/// With how many stars a position is known to be within reach, and with how few it is not.
#[derive(Clone, Copy)]
struct Verdict {
    enough: u8,
    fewest: u8,
}

/// The move that made a building, as far as it has been laid out.
#[derive(Clone, Copy)]
struct LastMove {
    spot: Spot,
    /// The level of its lowest arm.
    lowest: u8,
    /// The stars for all that came before it.
    stars: u8,
}

pub(super) struct Pebbling {
    start: PaddedBoard,
    /// The level of the buildings that are asked about. They must be made by a merge.
    goal: u8,
    /// The queue's highest level below that. A chain from a lower one has all of its arms, and more.
    trigger: Option<u8>,
    lowest_kept: u8,
    known: HashMap<Vec<Pebble>, Verdict>,
    /// How many more arms may be laid.
    pub steps: u64,
}

impl Pebbling {
    pub fn new(game: &Game, in_queue: &[u32; 10], goal: u8) -> Self {
        let trigger = (1..goal).rfind(|&level| in_queue[usize::from(level)] > 0);
        let lowest_kept = (trigger.unwrap_or(1) + 1).max(goal.saturating_sub(DEPTH));
        Self {
            start: PaddedBoard::new(&game.board),
            goal,
            trigger,
            lowest_kept,
            known: HashMap::new(),
            steps: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        BYTES_A_POSITION * self.known.capacity() as u64
    }

    /// Whether merges could leave the goal's level on all of the `spots`, in rising order, with that many `stars`.
    pub fn allows(&mut self, spots: &[Spot], stars: u8) -> Result<bool, Unknown> {
        let pebbles: Vec<Pebble> = spots.iter().map(|&spot| (self.goal, spot as u32)).collect();
        self.reaches(&pebbles, stars)
    }

    fn reaches(&mut self, pebbles: &[Pebble], stars: u8) -> Result<bool, Unknown> {
        let mut verdict = match self.known.get(pebbles) {
            _ if pebbles.is_empty() => return Ok(true),
            Some(verdict) if stars >= verdict.enough => return Ok(true),
            Some(verdict) if stars < verdict.fewest => return Ok(false),
            Some(&verdict) => verdict,
            None => Verdict { enough: u8::MAX, fewest: 0 },
        };
        let is_reached = self.parts_are_reached(pebbles, stars)? && self.has_last_move(pebbles, stars)?;
        match is_reached {
            true => verdict.enough = stars,
            false => verdict.fewest = stars + 1,
        }
        self.known.insert(pebbles.to_vec(), verdict);
        Ok(is_reached)
    }

    /// A quick refutation: each building takes stars of its own, and the higher ones must do without the lowest.
    fn parts_are_reached(&mut self, pebbles: &[Pebble], stars: u8) -> Result<bool, Unknown> {
        if pebbles.len() == 1 {
            return Ok(true);
        }
        let (higher, mut left) = (pebbles.partition_point(|pebble| pebble.0 == pebbles[0].0), stars);
        for &pebble in &pebbles[..higher] {
            let mut own = 0;
            while !self.reaches(&[pebble], own)? {
                own += 1;
                if own > left {
                    return Ok(false);
                }
            }
            left -= own;
        }
        self.reaches(&pebbles[higher..], left)
    }

    fn has_last_move(&mut self, pebbles: &[Pebble], stars: u8) -> Result<bool, Unknown> {
        for (index, &(level, spot)) in pebbles.iter().enumerate() {
            let (spot, mut others) = (spot as Spot, pebbles.to_vec());
            others.remove(index);
            let by_tile = self.trigger.map(|lowest| LastMove { spot, lowest, stars });
            let by_star = stars
                .checked_sub(1)
                .filter(|_| !(level..TOP).any(|higher| self.merges(&others, spot, higher)))
                .map(|stars| LastMove { spot, lowest: level - 1, stars });
            for last in by_tile.into_iter().chain(by_star) {
                if self.lay_arms(&others, &mut vec![spot], last, level - 1)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether arms from `level` down fit beside `pebbles` and the `taken` cells, and leave a position that can
    /// be reached.
    fn lay_arms(
        &mut self,
        pebbles: &[Pebble],
        taken: &mut Vec<Spot>,
        last: LastMove,
        level: u8,
    ) -> Result<bool, Unknown> {
        if level < self.lowest_kept || level < last.lowest {
            return Ok(self.arms_fit(pebbles, taken, last, level) && self.reaches(pebbles, last.stars)?);
        }
        for arm in self.arms(pebbles, taken, last.spot, level) {
            self.steps = self.steps.checked_sub(1).ok_or(Unknown)?;
            let mut before = pebbles.to_vec();
            let made = arm.into_iter().filter(|&spot| self.start.level(spot) != level);
            before.extend(made.map(|spot| (level, spot as u32)));
            before.sort_unstable();
            taken.extend(arm);
            let is_reached = self.arms_fit(&before, taken, last, level - 1)
                && self.reaches(&before, last.stars)?
                && self.lay_arms(&before, taken, last, level - 1)?;
            taken.truncate(taken.len() - 2);
            if is_reached {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether there is room for the arms from `level` down.
    fn arms_fit(&mut self, pebbles: &[Pebble], taken: &mut Vec<Spot>, last: LastMove, level: u8) -> bool {
        if level < last.lowest {
            return true;
        }
        self.steps = self.steps.saturating_sub(1);
        let sides =
            self.start.sides(last.spot).into_iter().filter(|&side| self.is_free(pebbles, taken, side));
        sides.count() > usize::from(level - last.lowest)
            && self.arms(pebbles, taken, last.spot, level).into_iter().any(|arm| {
                taken.extend(arm);
                let fits = self.arms_fit(pebbles, taken, last, level - 1);
                taken.truncate(taken.len() - 2);
                fits
            })
    }

    fn is_free(&self, pebbles: &[Pebble], taken: &[Spot], spot: Spot) -> bool {
        self.start.level(spot) < TOP
            && !taken.contains(&spot)
            && pebbles.iter().all(|pebble| pebble.1 != spot as u32)
    }

    fn alike(&self, pebbles: &[Pebble], spot: Spot, level: u8) -> impl Iterator<Item = Spot> {
        self.start.sides(spot).into_iter().filter(move |&side| pebbles.contains(&(level, side as u32)))
    }

    fn merges(&self, pebbles: &[Pebble], spot: Spot, level: u8) -> bool {
        let with_partner = |side| 1 + self.alike(pebbles, side, level).count();
        self.alike(pebbles, spot, level).map(with_partner).sum::<usize>() > 1
    }

    /// The pairs of cells that a merge of `level` on `spot` could have taken. A wider merge holds such a pair.
    fn arms(&self, pebbles: &[Pebble], taken: &[Spot], spot: Spot, level: u8) -> Vec<[Spot; 2]> {
        let is_apart = |spot| self.alike(pebbles, spot, level).next().is_none();
        let sides = |spot| {
            self.start
                .sides(spot)
                .into_iter()
                .filter(|&side| self.is_free(pebbles, taken, side) && is_apart(side))
        };
        let mut arms = Vec::new();
        for first in sides(spot).filter(|_| is_apart(spot)) {
            let seconds = sides(first).chain(sides(spot).filter(|&other| other > first));
            arms.extend(seconds.map(|second| [first, second]));
        }
        arms
    }
}
