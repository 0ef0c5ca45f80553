//! What all boards at one point of the queue share: the coming tiles, the stars and the room.

use super::geometry::Geometry;
use crate::Level;
use crate::board::TOP;

/// How many coming tiles are seen one by one.
const NEXT_TILES: usize = 10;
/// Over how many coming tiles the share of each level is seen.
const SPANS: [usize; 2] = [24, 128];

/// The strength of each kind of feature that is present.
#[derive(Clone)]
pub struct Features(Vec<(u16, i16)>);

impl Features {
    /// The strength of a feature that simply holds.
    pub const FULL: i16 = 256;
    /// The kinds below this come in groups of nine, one for each level.
    pub const LEVELLED: usize = (NEXT_TILES + SPANS.len() + 1) * 9;
    pub const CONSTANT: usize = Self::LEVELLED;
    const CRAMP: usize = Self::CONSTANT + 1;
    const DEGREES: usize = Self::CRAMP + 1;
    pub const KINDS: usize = Self::DEGREES + 4;

    /// The features after `placed` tiles of `queue`, when stars can be spared for merges of `star_level` and up.
    /// `board` gives the room. The queue is read round and round, as if the game went on.
    pub fn new(geometry: &Geometry, board: &[u8], queue: &[Level], placed: usize, star_level: u8) -> Self {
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
        for &spot in geometry.spots().iter().filter(|&&spot| board[spot] < TOP) {
            by_degree[geometry.sides(spot).iter().filter(|&&side| board[side] < TOP).count()] += 1;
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
