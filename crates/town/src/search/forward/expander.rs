//! One thread's part of a step: valuing every move from some positions of a layer.

use std::ops::Range;

use gridwright_base::{Budget, Vectors};
use hashbrown::HashMap;

use super::layer::{BeamLayer, BeamState, key};
use super::ranking::Ranking;
use crate::Action;
use crate::board::Earnings;
use crate::bound::Counting;
use crate::network::{Accumulator, Change, Context, Geometry, Network};
use crate::search::kit::{Candidate, TopK};

/// The rows that an accumulator adds up in the time of one node.
const ROWS_PER_NODE: u64 = 10;

#[derive(Clone, Copy)]
pub(super) enum Moves {
    Puts {
        level: u8,
    },
    /// Stars from a level up, as for [`Accumulator::stars`], and bombs on boards with at most this much room.
    Items {
        least_star: u8,
        room_for_bombs: usize,
    },
}

/// A move that has been valued but not played. In this order, like boards follow one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ValuedMove {
    pub parent: u32,
    pub spot: u32,
    pub action: Action,
    pub built: u8,
    pub ceiling: i64,
    pub paid: i64,
}

/// What all expanders of a step share.
pub(super) struct Expansion<'a> {
    pub moves: Moves,
    pub geometry: &'a Geometry,
    pub layer: &'a BeamLayer,
    pub context: &'a Context,
    pub ranking: &'a Ranking,
    pub counting: &'a Counting,
    pub earnings: &'a Earnings,
    /// The queue after the move, by level.
    pub in_queue: [u32; 10],
    pub best_ceiling: i64,
    /// Buildings from this level up decide a board's bucket.
    pub bucket_level: u8,
}

pub(super) struct Expander<'a> {
    accumulator: Accumulator<'a>,
    candidates: Candidates,
}

#[derive(Default)]
struct Candidates {
    top: TopK<ValuedMove>,
    /// What counting allows, by the buildings and stars left. Few of those differ within a step.
    futures: HashMap<u64, i64>,
    nodes: u64,
}

impl<'a> Expander<'a> {
    pub fn new(geometry: &'a Geometry, network: &'a Network) -> Self {
        Self {
            accumulator: Accumulator::new(geometry, network, Vectors::detect()),
            candidates: Candidates::default(),
        }
    }

    pub fn top(&mut self) -> &mut TopK<ValuedMove> {
        &mut self.candidates.top
    }

    pub fn explore(&mut self, expansion: &Expansion, parents: Range<usize>, budget: &mut Budget) {
        let Self { accumulator, candidates } = self;
        accumulator.set_context(expansion.context);
        candidates.futures.clear();
        for index in parents {
            let (state, board) = (&expansion.layer.states[index], expansion.layer.board(index));
            let parent = || Parent::new(expansion, index);
            match expansion.moves {
                Moves::Puts { level } => {
                    let parent = parent();
                    accumulator.load(board);
                    accumulator
                        .puts(level, |change| candidates.consider(expansion, &parent, Action::Put, change));
                }
                Moves::Items { least_star, room_for_bombs } => {
                    let spots = expansion.geometry.spots();
                    let room = spots.len() - state.on_board.iter().sum::<u32>() as usize;
                    let may_bomb = state.bombs > 0 && room <= room_for_bombs;
                    let has_pair =
                        |least: u8| state.on_board[usize::from(least)..9].iter().any(|&count| count > 1);
                    let may_star = state.stars > 0 && (least_star == 0 || has_pair(least_star));
                    if may_star || may_bomb {
                        let parent = parent();
                        accumulator.load(board);
                        if may_star {
                            accumulator.stars(least_star, |change| {
                                candidates.consider(expansion, &parent, Action::Star, change)
                            });
                        }
                        if may_bomb {
                            accumulator.bombs(|change| {
                                candidates.consider(expansion, &parent, Action::Bomb, change)
                            });
                        }
                    }
                }
            }
            if !budget
                .spend(1 + accumulator.take_work() / ROWS_PER_NODE + std::mem::take(&mut candidates.nodes))
            {
                break;
            }
        }
        candidates.top.trim();
    }
}

struct Parent<'a> {
    index: u32,
    state: &'a BeamState,
    bucket: u64,
    shortfall: i64,
}

impl<'a> Parent<'a> {
    fn new(expansion: &'a Expansion, index: usize) -> Self {
        let (state, board) = (&expansion.layer.states[index], expansion.layer.board(index));
        let keys = expansion.geometry.spots().iter().map(|&spot| expansion.bucket_key(spot, board[spot]));
        Self {
            index: index as u32,
            state,
            bucket: keys.fold(0, u64::wrapping_add),
            shortfall: expansion.ranking.shortfall(state.ceiling, expansion.best_ceiling),
        }
    }
}

impl Expansion<'_> {
    #[inline(always)]
    fn bucket_key(&self, spot: usize, level: u8) -> u64 {
        key(spot, level) * u64::from(level >= self.bucket_level)
    }
}

impl Candidates {
    #[inline(always)]
    fn consider(&mut self, expansion: &Expansion, parent: &Parent, action: Action, change: &Change) {
        let paid = parent.state.paid + expansion.ranking.price(action, change);
        // A move can only lower the ceiling, so most are turned away before it is counted.
        if expansion.ranking.formula.is_some() || self.top.wants(change.trouble + paid + parent.shortfall) {
            self.rank(expansion, parent, action, change, paid);
        }
    }

    fn rank(&mut self, expansion: &Expansion, parent: &Parent, action: Action, change: &Change, paid: i64) {
        let mut state = *parent.state;
        state.apply(action, change.spot, [change.built, change.top], change.cleared, expansion.earnings);
        let counts =
            state.on_board.iter().zip(0..).map(|(&count, level)| key(1, level).wrapping_mul(count.into()));
        let future =
            *self.futures.entry(counts.fold(state.stars.into(), u64::wrapping_add)).or_insert_with(|| {
                self.nodes += 2 + Counting::cost(state.stars);
                expansion.counting.future(&state.tally(expansion.in_queue))
            });
        let ceiling = state.score + future;
        let rank = match expansion.ranking.formula {
            Some(formula) => -formula(state.score, &state.on_board),
            None => change.trouble + paid + expansion.ranking.shortfall(ceiling, expansion.best_ceiling),
        };
        let gained = parent.bucket.wrapping_add(expansion.bucket_key(change.spot, change.top));
        let lost = change.cleared.iter().map(|gone| expansion.bucket_key(gone.spot, gone.level));
        self.nodes += 1;
        self.top.offer(Candidate {
            rank,
            hash: state.hash,
            bucket: lost.fold(gained, u64::wrapping_sub),
            tag: ValuedMove {
                parent: parent.index,
                spot: change.spot as u32,
                action,
                built: change.built,
                ceiling,
                paid,
            },
        });
    }
}
