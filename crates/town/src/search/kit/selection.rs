//! Choosing the candidates that make a beam's next layer.

use hashbrown::{HashMap, HashSet};

/// More than the width is kept: some are one position twice, and some are passed over for variety.
const ROOM_A_PLACE: usize = 4;

#[derive(Clone, Copy)]
pub struct Candidate<T> {
    /// Lower is better.
    pub rank: i64,
    /// Equal for one position reached in two ways.
    pub hash: u64,
    /// Shared by positions that differ only in what will soon be forgotten.
    pub bucket: u64,
    /// Different for each candidate, so that the choice does not depend on how a sort breaks ties.
    pub tag: T,
}

impl<T: Copy> Candidate<T> {
    fn order(&self) -> (i64, u64, T) {
        (self.rank, self.hash, self.tag)
    }
}

/// The best candidates offered so far.
pub struct TopK<T> {
    candidates: Vec<Candidate<T>>,
    width: usize,
    cutoff: i64,
    /// Whether one bucket is kept from filling the list. That gives more variety, but a slacker cutoff.
    pub is_rationed: bool,
    seen: HashSet<u64>,
    buckets: HashMap<u64, usize>,
    /// The cutoffs of the buckets that have used up their ration.
    full: HashMap<u64, i64>,
}

impl<T> Default for TopK<T> {
    fn default() -> Self {
        Self {
            candidates: Vec::new(),
            width: 0,
            cutoff: 0,
            is_rationed: false,
            seen: HashSet::new(),
            buckets: HashMap::new(),
            full: HashMap::new(),
        }
    }
}

impl<T: Copy + Ord> TopK<T> {
    /// Starts afresh, to choose `width` candidates that rank below `cutoff`.
    pub fn reset(&mut self, width: usize, cutoff: i64) {
        self.candidates.clear();
        self.full.clear();
        (self.width, self.cutoff) = (width, cutoff);
    }

    fn room(&self) -> usize {
        ROOM_A_PLACE * self.width + 4
    }

    #[inline(always)]
    pub fn wants(&self, rank: i64) -> bool {
        rank < self.cutoff
    }

    /// The rank that a candidate of `bucket` must stay below.
    #[inline(always)]
    pub fn cutoff(&self, bucket: u64) -> i64 {
        self.full.get(&bucket).map_or(self.cutoff, |&own| own.min(self.cutoff))
    }

    #[inline(always)]
    pub fn offer(&mut self, candidate: Candidate<T>) {
        if self.wants(candidate.rank) {
            self.candidates.push(candidate);
            if self.candidates.len() > self.room() * 3 / 2 {
                self.trim();
            }
        }
    }

    pub fn absorb(&mut self, other: &mut Self) {
        self.candidates.append(&mut other.candidates);
    }

    #[inline(never)]
    pub fn trim(&mut self) {
        let (room, ration) = (self.room(), self.room() / 8 + 2);
        if self.is_rationed && self.candidates.len() > room {
            self.candidates.sort_unstable_by_key(Candidate::order);
            self.buckets.clear();
            self.candidates.retain(|candidate| {
                let members = self.buckets.entry(candidate.bucket).or_insert(0);
                *members += 1;
                if *members == ration {
                    self.full.insert(candidate.bucket, candidate.rank);
                }
                *members <= ration
            });
        }
        if self.candidates.len() > room {
            self.cutoff = self.candidates.select_nth_unstable_by_key(room, Candidate::order).1.rank;
            self.candidates.truncate(room);
        }
    }

    /// As [`Self::best_first`], in the order of their tags.
    pub fn choose(&mut self, known: impl IntoIterator<Item = u64>) -> &[Candidate<T>] {
        self.best_first(known, self.width / 32 + 3);
        self.candidates.sort_unstable_by_key(|candidate| candidate.tag);
        &self.candidates
    }

    /// The best different positions, none of them `known`. No bucket gets more than its `share` while others
    /// wait, or the beam would stake everything on one of them.
    pub fn best_first(&mut self, known: impl IntoIterator<Item = u64>, share: usize) -> &[Candidate<T>] {
        self.trim();
        self.candidates.sort_unstable_by_key(Candidate::order);
        self.seen.clear();
        self.seen.extend(known);
        self.buckets.clear();
        let (mut chosen, mut waiting) = (0, Vec::new());
        self.candidates.retain(|candidate| {
            if chosen == self.width || !self.seen.insert(candidate.hash) {
                return false;
            }
            let members = self.buckets.entry(candidate.bucket).or_insert(0);
            *members += 1;
            match *members <= share {
                true => chosen += 1,
                false => waiting.push(*candidate),
            }
            *members <= share
        });
        self.candidates.extend(waiting.into_iter().take(self.width - chosen));
        &self.candidates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(width: usize, known: &[u64], offers: impl Iterator<Item = (u64, u64)>) -> Vec<i64> {
        let mut top = TopK::default();
        top.reset(width, i64::MAX);
        for (rank, (hash, bucket)) in (0..).zip(offers) {
            top.offer(Candidate { rank, hash, bucket, tag: rank });
        }
        top.choose(known.iter().copied()).iter().map(|candidate| candidate.tag).collect()
    }

    #[test]
    fn the_best_new_positions_are_chosen_once_each() {
        assert_eq!(chosen(3, &[1], (0..1000).map(|index| (index / 2, index))), [0, 4, 6]);
    }

    #[test]
    fn rationing_keeps_room_for_buckets_that_rank_far_behind() {
        let buckets = |is_rationed| {
            let mut top = TopK { is_rationed, ..TopK::default() };
            top.reset(4, i64::MAX);
            for rank in 0..200 {
                top.offer(Candidate { rank, hash: rank as u64, bucket: rank as u64 / 100, tag: rank });
            }
            top.choose([]).iter().map(|candidate| candidate.bucket).collect::<Vec<_>>()
        };
        assert_eq!([buckets(false), buckets(true)], [[0, 0, 0, 0], [0, 0, 0, 1]]);
    }

    #[test]
    fn a_bucket_gets_more_than_its_share_only_when_no_other_waits() {
        assert_eq!(chosen(5, &[], (0..10).map(|index| (index, index / 9))), [0, 1, 2, 3, 9]);
    }
}
