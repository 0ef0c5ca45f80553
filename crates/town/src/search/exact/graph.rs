//! Every board that a tiny game can reach, in whatever order its tiles come, and the steps between them.

use gridwright_base::Budget;
use hashbrown::HashMap;

use super::packing::{Key, Packing};
use super::steps::{Piece, Stepper, spend};
use crate::Game;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub to: u32,
    pub bombs: u32,
    pub points: i64,
}

/// The steps of one piece from each board.
#[derive(Default)]
pub(super) struct Edges {
    ends: Vec<u32>,
    all: Vec<Edge>,
}

impl Edges {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn boards(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn from(&self, board: usize) -> &[Edge] {
        let start = board.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.all[start as usize..self.ends[board] as usize]
    }

    pub fn most_points(&self) -> i64 {
        self.all.iter().map(|edge| edge.points).max().unwrap_or(0)
    }
}

/// The starting board has the number 0.
pub(super) struct Graph<const WORDS: usize> {
    pub numbers: HashMap<Key<WORDS>, u32>,
    /// By the level of the tile; entry 0 is for a star.
    pub edges: [Edges; 10],
}

impl<const WORDS: usize> Graph<WORDS> {
    /// `None` if there are more than `most_boards`, or the budget ends first.
    pub fn explore(
        game: &Game,
        packing: &Packing<WORDS>,
        most_boards: usize,
        budget: &mut Budget,
    ) -> Option<Self> {
        let mut is_played = [false; 10];
        is_played[0] = game.stars > 0;
        game.queue.iter().for_each(|level| is_played[level.index()] = true);
        let mut stepper = Stepper::new(game);
        let mut boards = vec![packing.images(&stepper.board).key()];
        let mut graph = Self { numbers: HashMap::from_iter([(boards[0], 0)]), edges: Default::default() };
        let (mut explored, mut found) = (0, Vec::new());
        while let Some(board) = boards.get(explored) {
            packing.unpack(board, &mut stepper.board);
            let images = packing.images(&stepper.board);
            for (level, edges) in (0..).zip(&mut graph.edges) {
                let piece = if level == 0 { Piece::Star } else { Piece::Tile(level) };
                if is_played[usize::from(level)] {
                    let listed = stepper.for_each(piece, game.bombs, |step| {
                        let to = *graph.numbers.entry(packing.key_after(images, step)).or_insert_with_key(
                            |&board| {
                                boards.push(board);
                                boards.len() as u32 - 1
                            },
                        );
                        found.push(Edge { to, bombs: step.bombs, points: step.points });
                        spend(budget, 2)
                    });
                    listed.continue_value().filter(|()| boards.len() <= most_boards)?;
                }
                found.sort_unstable();
                found.dedup();
                edges.all.append(&mut found);
                edges.ends.push(edges.all.len() as u32);
            }
            explored += 1;
        }
        Some(graph)
    }
}
