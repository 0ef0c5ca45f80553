//! What all boards at one point of the queue share: the coming tiles, the stars and the room.
//!
//! These shift each unit's input and set its gain. That is worked out once for a whole layer of a beam, so
//! knowing the queue costs the search nothing.

use gridwright_base::Vectors;

use super::lanes::{Lanes, Portable};
use super::{ANCHORS, Frame, Network, Row, TOP, TROUBLE_ONE, UNITS};
use crate::Level;

/// How many coming tiles are seen one by one.
const NEXT_TILES: usize = 10;
/// Over how many coming tiles the share of each level is seen.
const SPANS: [usize; 2] = [24, 128];

/// The strength of each kind of clue that is present.
#[derive(Clone)]
pub struct Clues(Vec<(u16, i16)>);

impl Clues {
    /// The strength of a clue that simply holds.
    pub const FULL: i16 = 256;
    /// The kinds below this come in groups of nine, one for each level.
    pub const LEVELLED: usize = (NEXT_TILES + SPANS.len() + 1) * 9;
    pub const CONSTANT: usize = Self::LEVELLED;
    const CRAMP: usize = Self::CONSTANT + 1;
    const DEGREES: usize = Self::CRAMP + 1;
    pub const KINDS: usize = Self::DEGREES + 4;

    /// The clues after `placed` tiles of `queue`, when stars can be spared for merges of `star_level` and up.
    /// `board` gives the room. The queue is read round and round, as if the game went on.
    pub fn new(frame: &Frame, board: &[u8], queue: &[Level], placed: usize, star_level: u8) -> Self {
        let mut strengths = [0; Self::KINDS];
        let share = |part: usize, whole: usize| (part * Self::FULL as usize / whole.max(1)) as i16;
        let mut counts = [0; 9];
        let coming = queue[placed..].iter().chain(queue.iter().rev().cycle());
        for (ahead, level) in coming.take(SPANS[1]).map(|level| level.index() - 1).enumerate() {
            counts[level] += 1;
            if ahead < NEXT_TILES {
                strengths[ahead * 9 + level] = Self::FULL;
            } else if let Some(span) = SPANS.iter().position(|&span| span == ahead + 1) {
                for (level, &count) in counts.iter().enumerate() {
                    strengths[(NEXT_TILES + span) * 9 + level] = share(count, ahead + 1);
                }
            }
        }
        strengths[Self::LEVELLED - 9 + usize::from(star_level - 1)] = Self::FULL;
        strengths[Self::CONSTANT] = Self::FULL;

        let mut by_degree = [0; 5];
        for &spot in frame.spots().iter().filter(|&&spot| board[spot] < TOP) {
            by_degree[frame.sides(spot).iter().filter(|&&side| board[side] < TOP).count()] += 1;
        }
        let room: usize = by_degree[1..].iter().sum();
        strengths[Self::CRAMP] = share(32, room.max(10));
        for (strength, &cells) in strengths[Self::DEGREES..].iter_mut().zip(&by_degree[1..]) {
            *strength = share(cells, room);
        }
        Self((0..).zip(strengths).filter(|&(_, strength)| strength != 0).collect())
    }

    /// Each kind that is present, with its strength.
    pub fn iter(&self) -> impl Iterator<Item = (usize, i16)> {
        self.0.iter().map(|&(kind, strength)| (usize::from(kind), strength))
    }
}

/// For each anchor, the shift and the gain of each unit.
#[derive(Clone)]
pub struct Outlook {
    pub shifts: [Row; ANCHORS],
    pub gains: [Row; ANCHORS],
}

impl Outlook {
    pub const ZERO: Self = Self { shifts: [Row::ZERO; ANCHORS], gains: [Row::ZERO; ANCHORS] };

    pub fn new(network: &Network, clues: &Clues) -> Self {
        let mut outlook = Self::ZERO;
        Vectors::detect().run(
            #[inline(always)]
            || {
                for anchor in 0..ANCHORS {
                    outlook.shifts[anchor] = blend(network, clues, anchor, 0);
                    outlook.gains[anchor] = blend(network, clues, anchor, 1);
                }
            },
        );
        outlook
    }

    /// The trouble that every board has under this outlook, on top of its own.
    pub fn common_trouble(&self) -> f32 {
        Portable.activate(0, self.shifts[0].0, &self.gains[0]) as f32 / TROUBLE_ONE as f32
    }
}

#[inline(always)]
fn blend(network: &Network, clues: &Clues, anchor: usize, part: usize) -> Row {
    let mut sums = [0; UNITS];
    for (kind, strength) in clues.iter() {
        for (sum, &weight) in sums.iter_mut().zip(&network.rows[Network::clue(kind, anchor) + part].0) {
            *sum += i32::from(weight) * i32::from(strength);
        }
    }
    let mut row = Row::ZERO;
    for (unit, sum) in row.0.iter_mut().zip(sums) {
        *unit = (sum / i32::from(Clues::FULL)).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    }
    row
}
