//! Choosing a beam's next layer so that every stratum keeps its best few.

use crate::search::params::blueprint as params;

/// Strata this far apart share a list.
const STRATA: usize = 512;
const LONGEST_LIST: usize = 100;

#[derive(Clone, Copy)]
struct Member {
    cost: f32,
    hash: u32,
    index: u32,
}

pub(super) struct Strata<T> {
    /// For each stratum, the cheapest first.
    lists: Vec<Vec<Member>>,
    in_use: Vec<usize>,
    longest: usize,
    by_place: f32,
    offered: Vec<T>,
    width: usize,
    ranking: Vec<(f32, u32)>,
}

impl<T: Copy> Strata<T> {
    pub fn new() -> Self {
        let (in_use, offered, ranking) = Default::default();
        Self {
            lists: vec![Vec::new(); STRATA],
            in_use,
            width: 0,
            longest: 0,
            by_place: 0.0,
            offered,
            ranking,
        }
    }

    pub fn set_width(&mut self, width: usize) {
        (self.width, self.longest) = (width, (4 + width / 2).min(LONGEST_LIST));
        self.by_place = params::SPREAD.get() as f32 / self.longest as f32;
    }

    #[inline(always)]
    pub fn wants(&self, stratum: usize, cost: f32) -> bool {
        self.lists[stratum % STRATA].get(self.longest - 1).is_none_or(|last| cost < last.cost)
    }

    /// Of two offers with one `hash`, the cheaper counts.
    #[inline]
    pub fn offer(&mut self, stratum: usize, cost: f32, hash: u64, item: &T) {
        if !self.wants(stratum, cost) {
            return;
        }
        let (list, hash) = (&mut self.lists[stratum % STRATA], hash as u32);
        if list.is_empty() {
            self.in_use.push(stratum % STRATA);
        }
        match list.iter().position(|member| member.hash == hash) {
            Some(twin) if list[twin].cost <= cost => return,
            Some(twin) => _ = list.remove(twin),
            None => list.truncate(self.longest - 1),
        }
        let member = Member { cost, hash, index: self.offered.len() as u32 };
        list.insert(list.partition_point(|other| (other.cost, other.hash) < (cost, hash)), member);
        self.offered.push(*item);
    }

    /// Adds the best to `layer`, each marked down by its place in its stratum, and starts afresh.
    pub fn choose(&mut self, layer: &mut Vec<T>) {
        let (width, by_place) = (self.width, self.by_place);
        for stratum in self.in_use.drain(..) {
            let members = self.lists[stratum].drain(..).enumerate();
            self.ranking
                .extend(members.map(|(place, member)| (member.cost + by_place * place as f32, member.index)));
        }
        let order = |first: &(f32, u32), second: &(f32, u32)| {
            first.0.total_cmp(&second.0).then(first.1.cmp(&second.1))
        };
        if self.ranking.len() > width {
            self.ranking.select_nth_unstable_by(width, order);
            self.ranking.truncate(width);
        }
        self.ranking.sort_unstable_by(order);
        layer.extend(self.ranking.drain(..).map(|(_, index)| self.offered[index as usize]));
        self.offered.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dearer_stratum_keeps_its_best_and_twins_count_once() {
        let (mut strata, mut layer) = (Strata::new(), Vec::new());
        strata.set_width(3);
        let offers = [(0, 0.3, 1), (0, 0.0, 1), (0, 0.1, 2), (0, 0.2, 3), (0, 0.3, 4), (7, 0.4, 5)];
        for (index, (stratum, cost, hash)) in offers.into_iter().enumerate() {
            strata.offer(stratum, cost, hash, &index);
        }
        strata.choose(&mut layer);
        layer.sort();
        assert_eq!(layer, [1, 2, 5]);
    }
}
