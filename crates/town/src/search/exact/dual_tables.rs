//! The bound of the [`LagrangianDual`] for every position of a game, as tables that a sweep can prune by.

use gridwright_base::Budget;

use super::bomb_table::BombTable;
use super::graph::{Edge, Edges, Graph};
use super::lagrangian::{
    EDGES_IN_NODE, IMPOSSIBLE, LagrangianDual, MOST_ORACLE_CALLS, MOST_ROUNDS, Price, worth,
};
use super::packing::{Key, Packing};
use crate::Game;

const MOST_BOARDS: usize = 1 << 17;
/// An allowance for a board's edges and key.
const BYTES_FOR_BOARD: usize = 2048;

/// Per cent of the best prices. A position with more or fewer items than is typical is bounded better by
/// other prices, and the bound is the least of all.
const VARIANTS: [[i64; 2]; 9] =
    [[100, 100], [90, 100], [110, 100], [100, 90], [100, 110], [50, 100], [170, 100], [100, 50], [100, 170]];

pub(super) struct DualTables<const WORDS: usize> {
    graph: Graph<WORDS>,
    dual: LagrangianDual,
    /// The numbers of tiles after which the tables let a plan end.
    may_end: Vec<bool>,
    prices: Vec<Price>,
    /// The most that can still be earned, by place in the queue, then board, then price.
    values: Vec<i64>,
    bomb_table: Option<BombTable>,
}

impl<const WORDS: usize> DualTables<WORDS> {
    /// `None` if the game has too many boards for the budget.
    pub fn fit(game: &Game, packing: &Packing<WORDS>, budget: &mut Budget) -> Option<Self> {
        let layers = game.queue.len() + 1;
        let bytes = (VARIANTS.len() + 1) * size_of::<i64>() * layers + BYTES_FOR_BOARD;
        let by_memory =
            (budget.memory() as usize / 2).saturating_sub(MOST_ORACLE_CALLS * 16 * layers) / bytes;
        let by_work =
            budget.nodes_left().map_or(usize::MAX, |nodes| nodes as usize / (MOST_ORACLE_CALLS / 2 * layers));
        let graph = Graph::explore(game, packing, MOST_BOARDS.min(by_memory).min(by_work), budget)?;
        let dual = LagrangianDual::study(game, &graph.edges, budget)?;
        Some(Self {
            graph,
            dual,
            may_end: Vec::new(),
            prices: Vec::new(),
            values: Vec::new(),
            bomb_table: None,
        })
    }

    pub fn of_game(&self) -> i64 {
        self.dual.highest().0
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
            + self.graph.numbers.len() * BYTES_FOR_BOARD
            + self.bomb_table.as_ref().map_or(0, BombTable::bytes)
    }

    /// Adds [`BombTable`] if they fit, and take no more than `nodes`.
    pub fn count_bombs(&mut self, game: &Game, nodes: u64, budget: &mut Budget) {
        let (bytes, cost) = BombTable::cost(game, &self.graph.edges);
        if self.bomb_table.is_none()
            && cost <= nodes
            && bytes.saturating_add(self.bytes() as u64) <= budget.memory() / 2
        {
            self.bomb_table = BombTable::new(game, &self.graph.edges, self.dual.highest().1[0], budget);
        }
    }

    /// Makes [`Self::future`] hold for the plans that score more than `floor`, and only for them.
    pub fn focus(&mut self, game: &Game, floor: i64, budget: &mut Budget) {
        let may_end: Vec<bool> = self.dual.endings.iter().map(|&(bound, _)| bound > floor).collect();
        if may_end == self.may_end && !self.prices.is_empty() {
            return;
        }
        self.may_end = may_end;
        self.prices.clear();
        let mut table = vec![0; self.may_end.len() * self.graph.numbers.len()];
        self.values.resize(table.len() * VARIANTS.len(), 0);
        for variant in VARIANTS {
            let price = [0, 1].map(|item| self.dual.highest().1[item] * variant[item] / 100);
            if !self.prices.contains(&price) && self.fill(&mut table, game, price, budget).is_some() {
                let column = self.values.iter_mut().skip(self.prices.len()).step_by(VARIANTS.len());
                column.zip(&table).for_each(|(kept, &value)| *kept = value);
                self.prices.push(price);
            }
        }
    }

    /// `None` if no table could be made.
    #[inline]
    pub fn future(&self, board: &Key<WORDS>, placed: usize, items: [u32; 2]) -> Option<i64> {
        let board = self.graph.numbers[board] as usize;
        let row = placed * self.graph.numbers.len() + board;
        let by_bombs = self.bomb_table.as_ref().map(|bomb_table| bomb_table.future(board, placed, items));
        let values = self.values.get(row * VARIANTS.len()..)?.iter().zip(&self.prices);
        values.map(|(value, &price)| value + worth(items, price)).chain(by_bombs).min()
    }

    /// Plays the priced game backwards. `None` if stars pay without end, or the budget ends first.
    fn fill(&self, table: &mut [i64], game: &Game, price: Price, budget: &mut Budget) -> Option<()> {
        let (boards, stars) = (self.graph.numbers.len(), &self.graph.edges[0]);
        for (placed, &may_end) in self.may_end.iter().enumerate().rev() {
            let (row, later) = table[placed * boards..].split_at_mut(boards);
            row.fill(if may_end { 0 } else { IMPOSSIBLE });
            if let Some(tiles) = game.queue.get(placed).map(|level| &self.graph.edges[level.index()]) {
                for (board, value) in row.iter_mut().enumerate() {
                    *value = best_value(tiles.from(board), later, price[1]).max(*value);
                }
                budget.spend((tiles.len() / EDGES_IN_NODE) as u64);
            }
            let mut is_stable =
                || !budget.spend(1 + (stars.len() / EDGES_IN_NODE) as u64) || !raise(stars, row, price);
            (0..MOST_ROUNDS).find(|_| is_stable()).filter(|_| budget.stop().is_none())?;
        }
        Some(())
    }
}

/// Lets each board play one star, and says whether any gained by it.
fn raise(stars: &Edges, row: &mut [i64], price: Price) -> bool {
    let mut has_gained = false;
    for board in (0..row.len()).rev() {
        let value = best_value(stars.from(board), row, price[1]) - price[0];
        if value > row[board].max(IMPOSSIBLE / 2) {
            (row[board], has_gained) = (value, true);
        }
    }
    has_gained
}

#[inline]
fn best_value(edges: &[Edge], values: &[i64], bomb_price: i64) -> i64 {
    let value = |edge: &Edge| edge.points - i64::from(edge.bombs) * bomb_price + values[edge.to as usize];
    edges.iter().map(value).fold(IMPOSSIBLE, i64::max)
}
