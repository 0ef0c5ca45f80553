//! A dearer and tighter form of the priced bound: only stars are bought, and bombs are counted.
//!
//! A game that is short of bombs lives or dies by the last few, which no price captures. Here each board
//! has a row of values, one for each number of bombs in hand.

use gridwright_base::Budget;

use super::graph::{Edge, Edges};
use crate::Game;

/// A row is worked on as a whole, which is much quicker than edge by edge.
const VALUES_IN_NODE: usize = 32;

pub(super) struct BombTable {
    star_price: i64,
    boards: usize,
    row_length: usize,
    /// The most that can still be earned, by place in the queue, then board, then bombs.
    values: Vec<i64>,
}

impl BombTable {
    /// The bytes and about the nodes that [`Self::new`] takes.
    pub fn cost(game: &Game, edges: &[Edges; 10]) -> (u64, u64) {
        let rows = (game.queue.len() as u64 + 1) * edges[0].boards() as u64;
        let values = rows.saturating_mul(u64::from(game.bombs) + 1);
        (values.saturating_mul(size_of::<i64>() as u64), values / 2)
    }

    /// `None` if the budget ends first.
    pub fn new(game: &Game, edges: &[Edges; 10], star_price: i64, budget: &mut Budget) -> Option<Self> {
        let (boards, row_length) = (edges[0].boards(), game.bombs as usize + 1);
        let mut values = vec![0; (game.queue.len() + 1) * boards * row_length];
        let mut row = vec![0; row_length];
        for placed in (0..=game.queue.len()).rev() {
            let (layer, later) = values[placed * boards * row_length..].split_at_mut(boards * row_length);
            if let Some(tiles) = game.queue.get(placed).map(|level| &edges[level.index()]) {
                for (board, row) in layer.chunks_mut(row_length).enumerate() {
                    raise(row, tiles.from(board).iter(), later, 0, budget)?;
                }
            }
            // Stars without bombs fill the board, so the rounds end. Only what has changed is passed on.
            let mut changed_in = vec![0; boards];
            let mut round = 0;
            while changed_in.contains(&round) {
                round += 1;
                for board in (0..boards).rev() {
                    let fresh = |edge: &&Edge| changed_in[edge.to as usize] + 1 >= round;
                    let own = board * row_length..(board + 1) * row_length;
                    if !edges[0].from(board).iter().any(|edge| fresh(&edge)) {
                        continue;
                    }
                    row.copy_from_slice(&layer[own.clone()]);
                    raise(&mut row, edges[0].from(board).iter().filter(fresh), layer, star_price, budget)?;
                    if row != layer[own.clone()] {
                        layer[own].copy_from_slice(&row);
                        changed_in[board] = round;
                    }
                }
            }
        }
        Some(Self { star_price, boards, row_length, values })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    #[inline]
    pub fn future(&self, board: usize, placed: usize, [stars, bombs]: [u32; 2]) -> i64 {
        let row = placed * self.boards + board;
        self.values[row * self.row_length + bombs as usize] + i64::from(stars) * self.star_price
    }
}

/// Raises `row` to what each of `edges` earns, less a `fee`, with the rows that they lead to.
fn raise<'a>(
    row: &mut [i64],
    edges: impl Iterator<Item = &'a Edge>,
    rows: &[i64],
    fee: i64,
    budget: &mut Budget,
) -> Option<()> {
    for edge in edges {
        let onward = &rows[edge.to as usize * row.len()..];
        for (value, onward) in row[edge.bombs as usize..].iter_mut().zip(onward) {
            *value = (onward + edge.points - fee).max(*value);
        }
        budget.spend(1 + (row.len() / VALUES_IN_NODE) as u64).then_some(())?;
    }
    Some(())
}
