//! Asks the [pebbling game](super::pebbling) where each level can be made, and with how few stars.

use std::cmp::Reverse;

use gridwright_base::Budget;

use super::pebbling::{Pebbling, Unknown};
use super::{Bound, Restraint, Tally, best_account, bound_given};
use crate::Game;
use crate::board::{PaddedBoard, Spot, TOP};

/// No question is asked about more stars.
const MOST_STARS: u8 = 12;
/// Cells are counted only while there are at most this many for each building that counting wants.
const SITES_A_BUILDING: usize = 8;
/// The steps that a question gets at first. Those that are left open get twice as many each time.
const FIRST_STEPS: u64 = 1000;
const NODES_A_STEP: u64 = 4;

/// What is known of the merges of each level, if no starting building of level 9 is bombed.
#[derive(Clone, Copy)]
pub(super) struct Findings {
    /// The fewest stars that go into each of their products.
    pub stars: [u32; 10],
    /// The most products that can stand together.
    pub standing: [u32; 10],
}

impl Findings {
    pub const NONE: Self = Self { stars: [0; 10], standing: [u32::MAX; 10] };
}

/// A bound that grows tighter with work.
pub struct Survey<'a> {
    game: &'a Game,
    board: PaddedBoard,
    /// The cells that are no walls, those with most room first.
    spots: Vec<Spot>,
    /// For each level whose merges counting wants, from the lowest: the level, how many, and its game.
    levels: Vec<(usize, u32, Pebbling)>,
    steps: u64,
    is_complete: bool,
}

impl<'a> Survey<'a> {
    pub fn new(game: &'a Game) -> Self {
        let (board, in_queue) = (PaddedBoard::new(&game.board), Tally::of(&game.start()).in_queue);
        let sides = |spot| board.sides(spot).into_iter().filter(|&side| board.level(side) < TOP);
        let mut spots: Vec<Spot> = board.spots().filter(|&spot| board.level(spot) < TOP).collect();
        spots.sort_by_cached_key(|&spot| Reverse(sides(spot).flat_map(sides).flat_map(sides).count()));
        let merges = best_account(game, Restraint::NONE).merges;
        let levels = (1..9).filter(|&level| merges[level] > 0);
        let levels =
            levels.map(|level| (level, merges[level], Pebbling::new(game, &in_queue, level as u8 + 1)));
        Self { game, levels: levels.collect(), board, spots, steps: FIRST_STEPS, is_complete: false }
    }

    /// Whether more work would change nothing.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Asks every question once more, and returns the bound that the answers give.
    pub fn deepen(&mut self, budget: &mut Budget) -> Bound {
        let (mut findings, mut levels) = (Findings::NONE, std::mem::take(&mut self.levels));
        let mut open = 0;
        let highest = levels.len().saturating_sub(2);
        for (index, (level, wanted, pebbling)) in levels.iter_mut().enumerate() {
            let mut ask = |spots: &[Spot], stars: u8| {
                pebbling.steps = if budget.spend(1) { self.steps } else { 0 };
                let (before, answer) = (pebbling.steps, pebbling.allows(spots, stars));
                budget.spend(NODES_A_STEP * (before - pebbling.steps));
                answer.unwrap_or_else(|Unknown| {
                    open += 1;
                    true
                })
            };
            let most = self.game.stars.min(MOST_STARS.into()) as u8;
            let suffices = |&stars: &u8| self.spots.iter().any(|&spot| ask(&[spot], stars));
            findings.stars[*level] = (0..=most).find(suffices).unwrap_or(most + 1).into();
            if index >= highest && self.game.stars == u32::from(most) && *wanted > 1 {
                let standing = self.most_standing(*wanted as usize, |spots| ask(spots, most));
                findings.standing[*level] = standing.unwrap_or(u32::MAX);
            }
        }
        if levels.iter().map(|(_, _, pebbling)| pebbling.bytes()).sum::<u64>() > budget.memory() / 4 {
            budget.run_out_of_memory();
        }
        if budget.stop().is_none() {
            self.steps *= 2;
        }
        (self.levels, self.is_complete) = (levels, open == 0);
        budget.spend((self.game.queue.len() + 4 * self.game.board.size().area()) as u64);
        bound_given(self.game, &findings)
    }

    /// Covers the cells that `allows` with cliques, in each of which no two can stand together, and counts
    /// those. `None` if there are too many cells for that to be fewer than `wanted`.
    fn most_standing(&self, wanted: usize, mut allows: impl FnMut(&[Spot]) -> bool) -> Option<u32> {
        let most = SITES_A_BUILDING * wanted;
        let mut sites: Vec<Spot> =
            self.spots.iter().copied().filter(|&spot| allows(&[spot])).take(most + 1).collect();
        if sites.len() > most {
            return None;
        }
        sites.sort_unstable();
        let mut cliques: Vec<Vec<Spot>> = Vec::new();
        for site in sites {
            let is_near = |&other: &Spot| self.board.cell(other).distance(self.board.cell(site)) <= 4;
            let clashes = |clique: &&mut Vec<Spot>| {
                clique.iter().all(is_near) && clique.iter().all(|&other| !allows(&[other, site]))
            };
            match cliques.iter_mut().find(clashes) {
                Some(clique) => clique.push(site),
                None => cliques.push(vec![site]),
            }
        }
        Some(cliques.len() as u32)
    }
}
