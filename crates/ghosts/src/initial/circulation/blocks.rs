//! Sorting blocks of 2 × 3 cells, the smallest in which turns can bring about every order.

use gridwright_base::Budget;
use hashbrown::HashSet;

use super::floor::{Floor, rectangles};
use crate::graph::{Graph, Node};
use crate::params::circulation::*;

const CELLS: usize = 6;

/// For each cell of a block, where its agent goes.
type Permutation = [u8; CELLS];

/// The turns of the left square, of the right one and of the rim, each way.
const TURNS: [Permutation; 6] = [
    [1, 4, 2, 0, 3, 5],
    [3, 0, 2, 4, 1, 5],
    [0, 2, 5, 3, 1, 4],
    [0, 4, 1, 3, 5, 2],
    [1, 2, 5, 0, 3, 4],
    [3, 0, 1, 4, 5, 2],
];

pub(super) struct Blocks {
    /// Each as two lines of three.
    blocks: Vec<[Node; CELLS]>,
    /// Every permutation, with the fewest turns that make it. The first moves nobody.
    recipes: Vec<(Permutation, Vec<Permutation>)>,
}

impl Blocks {
    pub fn new(graph: &Graph) -> Self {
        let upright = rectangles(graph, 3, 2).map(|[a, b, c, d, e, f]| [a, c, e, b, d, f]);
        let mut recipes = vec![([0, 1, 2, 3, 4, 5], Vec::new())];
        let mut known: HashSet<Permutation> = HashSet::from([recipes[0].0]);
        let mut next = 0;
        while let Some((permutation, turns)) = recipes.get(next).cloned() {
            for turn in TURNS {
                let turned = permutation.map(|cell| turn[usize::from(cell)]);
                if known.insert(turned) {
                    recipes.push((turned, [&turns[..], &[turn]].concat()));
                }
            }
            next += 1;
        }
        Self { blocks: rectangles(graph, 2, 3).chain(upright).collect(), recipes }
    }

    /// Sorts blocks, those that gain fastest first and each as soon as its cells are idle, until none gains.
    pub fn sort(&self, floor: &mut Floor, budget: &mut Budget) -> Option<()> {
        let span = floor.instance.graph.span();
        let mut is_busy = vec![false; span];
        let mut running: Vec<(&[Node; CELLS], &[Permutation])> = Vec::new();
        loop {
            let is_idle =
                |block: &[Node; CELLS], is_busy: &[bool]| block.iter().all(|&node| !is_busy[node as usize]);
            let mut offers = Vec::new();
            for block in self.blocks.iter().filter(|block| is_idle(block, &is_busy)) {
                if block.iter().any(|&node| floor.square_distance(node, node) > 0.0) {
                    offers.extend(self.best_recipe(block, floor).map(|(rate, turns)| (rate, block, turns)));
                    budget.spend(self.recipes.len() as u64 / 16).then_some(())?;
                }
            }
            offers.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, block, turns) in offers {
                if is_idle(block, &is_busy) {
                    block.iter().for_each(|&node| is_busy[node as usize] = true);
                    running.push((block, turns));
                }
            }
            if running.is_empty() {
                return Some(());
            }
            let mut successors = Vec::from_iter(0..span as Node);
            for (block, turns) in &mut running {
                for (&node, to) in block.iter().zip(turns[0]) {
                    (successors[node as usize], is_busy[node as usize]) =
                        (block[usize::from(to)], turns.len() > 1);
                }
                *turns = &turns[1..];
            }
            running.retain(|(_, turns)| !turns.is_empty());
            floor.advance(&successors, budget)?;
        }
    }

    /// The turns that lower the block's cost fastest, if any do, and how fast.
    fn best_recipe(&self, block: &[Node; CELLS], floor: &Floor) -> Option<(f32, &[Permutation])> {
        // Whole numbers, so that every gain is real and the sorting ends.
        let cost =
            |from, to| (64.0 * floor.square_distance(from, to).powf(BLOCK_COST_POWER.get() / 2.0)) as i32;
        let costs = block.map(|from| block.map(|to| cost(from, to)));
        let total = |permutation: &Permutation| -> i32 {
            costs.iter().zip(permutation).map(|(costs, &to)| costs[usize::from(to)]).sum()
        };
        let before = total(&self.recipes[0].0);
        let gains = self.recipes.iter().map(|(permutation, turns)| (before - total(permutation), &turns[..]));
        let rates = gains
            .filter(|&(gain, _)| gain > 0)
            .map(|(gain, turns)| (gain as f32 / (turns.len() + 1) as f32, turns));
        rates.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}
