//! The tree of moves that led to a beam's positions.

use crate::Move;

/// A sequence of moves, named by its last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Link(u32);

impl Link {
    pub const ROOT: Self = Self(u32::MAX);
}

#[derive(Default)]
pub struct Trail {
    /// A move always comes after the one before it.
    moves: Vec<(Link, Move)>,
    kept_last_time: usize,
}

impl Trail {
    pub fn extend(&mut self, before: Link, played: Move) -> Link {
        self.moves.push((before, played));
        Link(self.moves.len() as u32 - 1)
    }

    pub fn moves_to(&self, link: Link) -> Vec<Move> {
        let entry = |link: Link| self.moves.get(link.0 as usize);
        let mut moves: Vec<Move> =
            std::iter::successors(entry(link), |step| entry(step.0)).map(|step| step.1).collect();
        moves.reverse();
        moves
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Forgets all moves added since the trail had this length.
    pub fn truncate(&mut self, length: usize) {
        self.moves.truncate(length);
    }

    pub fn is_overgrown(&self) -> bool {
        self.moves.len() > (1 << 16).max(4 * self.kept_last_time)
    }

    /// Drops the moves that lead to none of `live`, and renumbers those.
    pub fn prune(&mut self, mut live: Vec<&mut Link>) {
        let mut renamed = vec![Link::ROOT; self.moves.len()];
        for link in &live {
            let mut at = link.0 as usize;
            while renamed.get(at) == Some(&Link::ROOT) {
                renamed[at] = Link(0);
                at = self.moves[at].0.0 as usize;
            }
        }
        let rename =
            |renamed: &[Link], link: Link| renamed.get(link.0 as usize).copied().unwrap_or(Link::ROOT);
        let mut kept = 0;
        for at in 0..self.moves.len() {
            if renamed[at] != Link::ROOT {
                self.moves[kept] = (rename(&renamed, self.moves[at].0), self.moves[at].1);
                renamed[at] = Link(kept as u32);
                kept += 1;
            }
        }
        self.moves.truncate(kept);
        self.kept_last_time = kept;
        for link in &mut live {
            **link = rename(&renamed, **link);
        }
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Cell, Random};

    use super::*;
    use crate::Action;

    #[test]
    fn pruning_keeps_the_ways_to_live_links() {
        let (mut trail, mut links, mut random) = (Trail::default(), vec![Link::ROOT], Random::new(1));
        for column in 0..500 {
            let played = Move { action: Action::Put, cell: Cell::new(0, column) };
            links.push(trail.extend(random.pick(&links), played));
        }
        let mut live = [links[0], links[77], links[400], links[500]];
        let before = live.map(|link| trail.moves_to(link));
        trail.prune(live.iter_mut().collect());
        assert_eq!(live.map(|link| trail.moves_to(link)), before);
        assert!(trail.len() <= before.iter().map(Vec::len).sum());
    }
}
