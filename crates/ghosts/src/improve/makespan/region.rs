//! The part of space and time in which a new path is sought: for each tile, a span of times.

use std::sync::Arc;

use crate::graph::tiles::Tiles;
use crate::graph::{FAR, Node};
use crate::params::makespan::SHORT_CUT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    const NEVER: Self = Self { first: u32::MAX, last: 0 };

    #[inline]
    pub fn contains(self, time: usize) -> bool {
        (self.first..=self.last).contains(&(time as u32))
    }
}

/// What one agent's distances say of each tile.
#[derive(Clone)]
pub(super) struct Reach(Arc<[Passage]>);

#[derive(Clone, Copy)]
struct Passage {
    from_start: u16,
    to_goal: u16,
    /// The length of the shortest path through the tile.
    through: u16,
}

impl Reach {
    pub const BYTES_PER_TILE: usize = size_of::<Passage>();

    pub fn new(tiles: &Tiles, start: Node, goal: Node) -> Self {
        let [from_start, to_goal] = [start, goal].map(|end| tiles.graph.distances(end));
        let mut passages =
            vec![Passage { from_start: u16::MAX, to_goal: u16::MAX, through: u16::MAX }; tiles.count()];
        for (node, (&before, &after)) in from_start.iter().zip(&to_goal).enumerate() {
            if before != FAR {
                let passage = &mut passages[tiles.locate(node as Node).0];
                let lower = |least: &mut u16, steps: u32| *least = steps.min((*least).into()) as u16;
                lower(&mut passage.from_start, before);
                lower(&mut passage.to_goal, after);
                lower(&mut passage.through, before + after);
            }
        }
        Self(passages.into())
    }
}

#[derive(Clone)]
pub(super) struct Region {
    spans: Vec<Span>,
    /// The tiles whose spans are not empty.
    members: Vec<u32>,
}

impl Region {
    pub fn new(tiles: &Tiles) -> Self {
        Self { spans: vec![Span::NEVER; tiles.count()], members: Vec::new() }
    }

    pub fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline]
    pub fn span(&self, tile: usize) -> Span {
        self.spans[tile]
    }

    /// The number of pairs of a tile and a time.
    pub fn volume(&self) -> usize {
        self.members
            .iter()
            .map(|&tile| self.spans[tile as usize])
            .map(|span| (span.last - span.first + 1) as usize)
            .sum()
    }

    pub fn clear(&mut self) {
        for tile in self.members.drain(..) {
            self.spans[tile as usize] = Span::NEVER;
        }
    }

    /// Adds all that is within `radius` cells and `delay` steps of `path`. An agent can be earlier only by the waits
    /// that it has behind it, and later by those ahead, but for short cuts.
    pub fn surround(&mut self, tiles: &Tiles, path: &[Node], radius: u16, delay: usize) {
        let waits = |nodes: &[Node]| nodes.windows(2).filter(|step| step[0] == step[1]).count();
        let (mut step, mut behind, all) = (0, 0, waits(path));
        while step < path.len() {
            let frame = tiles.frame(path[step], radius);
            let same = |&&node: &&Node| node == path[step] || tiles.frame(node, radius) == frame;
            let stay = path[step..].iter().take_while(same).count();
            let earlier = delay.min(behind + SHORT_CUT);
            behind += waits(&path[step..step + stay]);
            let later = delay.min(all - behind + SHORT_CUT);
            let span =
                Span { first: step.saturating_sub(earlier) as u32, last: (step + stay - 1 + later) as u32 };
            tiles.within(frame).for_each(|tile| self.include(tile, span));
            step += stay;
        }
    }

    /// Drops what is plainly too far from the first node of `path` at time 0, or from its last at its end.
    pub fn pin(&mut self, tiles: &Tiles, path: &[Node]) {
        let (from, to, end) = (path[0], path[path.len() - 1], path.len() - 1);
        self.trim(|tile| (tiles.gap(tile, from), end.saturating_sub(tiles.gap(tile, to))));
    }

    /// Adds every tile on a path of at most `length` moves, at every time that it can be used.
    pub fn widen(&mut self, reach: &Reach, length: usize, horizon: usize) {
        for (tile, passage) in reach.0.iter().enumerate() {
            if usize::from(passage.through) <= length.min(horizon) {
                self.include(tile, Span { first: 0, last: horizon as u32 });
            }
        }
        self.confine(reach, horizon);
    }

    /// Drops what `horizon` leaves no time for.
    pub fn confine(&mut self, reach: &Reach, horizon: usize) {
        self.trim(|tile| {
            (reach.0[tile].from_start.into(), horizon.saturating_sub(reach.0[tile].to_goal.into()))
        });
    }

    #[inline]
    fn include(&mut self, tile: usize, more: Span) {
        let span = &mut self.spans[tile];
        if *span == Span::NEVER {
            self.members.push(tile as u32);
        }
        *span = Span { first: span.first.min(more.first), last: span.last.max(more.last) };
    }

    fn trim(&mut self, limits: impl Fn(usize) -> (usize, usize)) {
        self.members.retain(|&tile| {
            let (span, (first, last)) = (&mut self.spans[tile as usize], limits(tile as usize));
            *span = Span { first: span.first.max(first as u32), last: span.last.min(last as u32) };
            if span.first > span.last {
                *span = Span::NEVER;
            }
            *span != Span::NEVER
        });
    }
}
