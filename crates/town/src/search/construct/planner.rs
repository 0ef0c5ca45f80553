//! Chooses the next goal: the highest tile that the supply allows, and a cell for it.
//!
//! Cells near standing buildings are sampled, for the design that uses most of them. Failing that, each level
//! takes the next cell of a fixed order that it fits on. A level passes over that order only once, so the work
//! for a goal does not grow with the board.

use gridwright_base::{Budget, Random};

use super::constraints::{Constraints, DesignStep, DesignWeights, Usage};
use super::design::Designer;
use super::schedule::Schedule;
use super::strategy::Strategy;
use super::supply::Supply;
use crate::Action;
use crate::board::mass;
use crate::board::{EMPTY, PaddedBoard, Spot, TOP};
use crate::search::arms::Unshared;
use crate::search::arrival::Arrival;
use crate::search::params::construct as params;

const NODES_PER_MERGE: u64 = 6;

/// The steps that build one goal.
pub(super) struct Project {
    pub level: u8,
    pub steps: Vec<DesignStep>,
    pub usage: Usage,
}

/// Makes a level that sampling has failed for sit out twice as many goals each time.
#[derive(Clone, Copy, Default)]
struct Backoff {
    failures: u32,
    wait: u32,
}

pub(super) struct Planner<'a> {
    strategy: &'a Strategy,
    order: &'a [u32],
    arrival: Option<&'a mut Arrival>,
    /// For each level, how much of `order` it has passed.
    cursors: [usize; 10],
    /// By level, cells that held a building which no step uses. Stale ones are dropped when they are met.
    clutter: [Vec<u32>; 10],
    backoffs: [Backoff; 10],
    /// About how many more goals the board has room for.
    sites: u32,
    designer: Designer,
    random: Random,
}

impl<'a> Planner<'a> {
    pub fn new(
        board: &PaddedBoard,
        strategy: &'a Strategy,
        order: &'a [u32],
        arrival: Option<&'a mut Arrival>,
        mut random: Random,
    ) -> Self {
        let mut clutter: [Vec<u32>; 10] = Default::default();
        for spot in board.spots().filter(|&spot| (1..TOP).contains(&board.level(spot))) {
            clutter[usize::from(board.level(spot))].push(spot as u32);
        }
        Self {
            strategy,
            order,
            arrival,
            cursors: [0; 10],
            clutter,
            backoffs: Default::default(),
            sites: (order.len() / 3) as u32,
            designer: Designer::new(Random::new(random.bits())),
            random,
        }
    }

    pub fn note_building(&mut self, spot: Spot, level: u8) {
        self.clutter[usize::from(level)].push(spot as u32);
    }

    pub fn next_project(
        &mut self,
        schedule: &mut Schedule,
        supply: &Supply,
        budget: &mut Budget,
    ) -> Option<Project> {
        (supply.levels.highest() + 1..=TOP).rev().find_map(|level| {
            let standing: i64 =
                (1..level).map(|low| i64::from(schedule.standing[usize::from(low)]) * mass(low)).sum();
            let bonus = standing * i64::from(self.strategy.optimism) / 100 - self.reserve(supply, level);
            let constraints = self.constraints(supply, level, bonus)?;
            let future = &mut schedule.future;
            self.throwaway(future, supply, &constraints, level, budget).or_else(|| {
                let sampled =
                    (standing > 0).then(|| self.sample(future, supply, &constraints, level, budget));
                let project = sampled
                    .flatten()
                    .or_else(|| self.first_fit(future, supply, &constraints, level, budget))?;
                self.sites = self.sites.saturating_sub(1);
                Some(project)
            })
        })
    }

    fn constraints(&self, supply: &Supply, level: u8, bonus: i64) -> Option<Constraints> {
        let (top, strategy) = (supply.levels.highest(), self.strategy);
        let has_lower_tiles = supply.levels.highest_up_to(top - 1).is_some();
        let price = |sixteenths: u16| mass(top) * i64::from(sixteenths);
        let merges = if supply.levels.is_empty() {
            supply.stars.min(1 << level)
        } else {
            mass(level - top + 1) as u32
        };
        Some(Constraints {
            supplied: supply.levels,
            claims: true,
            stock: supply.allot(level, bonus, self.sites)?,
            prices: DesignWeights {
                clearing: price(strategy.clearing),
                bomb: price(strategy.bomb),
                cramp: if has_lower_tiles { price(strategy.cramp) } else { 0 },
            },
            breadth: 1,
            patience: 3,
            fuel: 200 + 8 * merges,
        })
    }

    /// The mass that a high goal must leave for lower ones, which soak up the tiles that it cannot take in time.
    fn reserve(&self, supply: &Supply, level: u8) -> i64 {
        let top = supply.levels.highest();
        (mass(top) * i64::from(self.strategy.reserve)).min(mass(level) / 9 * i64::from(level > top + 1))
    }

    /// A goal that is bombed as soon as it stands, if the queue holds more than the board has room for.
    fn throwaway(
        &mut self,
        board: &mut PaddedBoard,
        supply: &Supply,
        constraints: &Constraints,
        level: u8,
        budget: &mut Budget,
    ) -> Option<Project> {
        if supply.bombs == 0 || level != supply.reach().min(TOP) || !supply.suffices(level, self.sites + 1, 0)
        {
            return None;
        }
        let mut constraints = *constraints;
        constraints.stock.bombs = 0;
        let mut project = None;
        for _ in 0..params::THROWAWAY_SAMPLES.get() {
            let spot = self.random.pick(self.order) as Spot;
            let is_clear = board.level(spot) == EMPTY && board.outcome(spot, level) == level;
            if project.is_none() && is_clear && self.design(board, &constraints, spot, level, budget) {
                self.keep_if_better(&mut project, supply, level);
            }
        }
        let mut project = project?;
        project.steps.push(DesignStep { level, action: Action::Bomb, ..*project.steps.last()? });
        project.usage.bombs += 1;
        Some(project)
    }

    /// The design that makes the most of standing buildings, among a sample.
    fn sample(
        &mut self,
        board: &mut PaddedBoard,
        supply: &Supply,
        constraints: &Constraints,
        level: u8,
        budget: &mut Budget,
    ) -> Option<Project> {
        let backoff = &mut self.backoffs[usize::from(level)];
        if backoff.wait > 0 {
            backoff.wait -= 1;
            return None;
        }
        let (mut best, mut promising) = (None, Vec::new());
        for _ in 0..self.strategy.samples {
            let Some(spot) = self.near_clutter(board, level).filter(|_| budget.stop().is_none()) else {
                continue;
            };
            if self.design(board, constraints, spot, level, budget) {
                promising.push((self.designer.usage.worth, spot));
                self.keep_if_better(&mut best, supply, level);
            }
        }
        promising.sort_unstable_by(|first, second| second.cmp(first));
        let constraints =
            Constraints { breadth: self.strategy.breadth, fuel: constraints.fuel << 7, ..*constraints };
        for &(_, spot) in
            promising.iter().take(self.strategy.samples as usize / params::SAMPLES_PER_REFINEMENT.get())
        {
            if budget.stop().is_none() && self.design(board, &constraints, spot, level, budget) {
                self.keep_if_better(&mut best, supply, level);
            }
        }
        let best = best.filter(|project: &Project| project.usage.claimed > 0);
        let backoff = &mut self.backoffs[usize::from(level)];
        *backoff = match best {
            Some(_) => Backoff::default(),
            None => Backoff { failures: backoff.failures + 1, wait: (1 << backoff.failures.min(12)) / 4 },
        };
        best
    }

    fn keep_if_better(&self, best: &mut Option<Project>, supply: &Supply, level: u8) {
        let usage = self.designer.usage;
        let is_better = best.as_ref().is_none_or(|best| usage.worth > best.usage.worth);
        if is_better && supply.affords(&usage, self.reserve(supply, level)) {
            *best = Some(Project { level, steps: self.designer.steps.clone(), usage });
        }
    }

    /// An empty cell that a tile of `level` could use some building from, high buildings first.
    fn near_clutter(&mut self, board: &PaddedBoard, level: u8) -> Option<Spot> {
        let mut anchor = None;
        for low in (1..level).rev() {
            if let Some(spot) = self.pick_clutter(board, low) {
                anchor = Some((spot, low));
                if self.random.below(4) > 0 {
                    break;
                }
            }
        }
        let (mut spot, low) = anchor?;
        for _ in 0..self.random.between(1, 3 * usize::from(level - low)) {
            let side = self.random.pick(&board.sides(spot));
            spot = if board.level(side) <= TOP { side } else { spot };
        }
        (board.level(spot) == EMPTY).then_some(spot)
    }

    fn pick_clutter(&mut self, board: &PaddedBoard, level: u8) -> Option<Spot> {
        let list = &mut self.clutter[usize::from(level)];
        while !list.is_empty() {
            let index = self.random.below(list.len());
            if board.level(list[index] as Spot) == level {
                return Some(list[index] as Spot);
            }
            list.swap_remove(index);
        }
        None
    }

    fn first_fit(
        &mut self,
        board: &mut PaddedBoard,
        supply: &Supply,
        constraints: &Constraints,
        level: u8,
        budget: &mut Budget,
    ) -> Option<Project> {
        if !supply.suffices(level, 1, -self.reserve(supply, level)) {
            return None;
        }
        let mut constraints = Constraints { patience: 6, ..*constraints };
        constraints.stock.bombs = 0;
        let is_suited =
            self.arrival.as_ref().is_some_and(|arrival| arrival.high == supply.levels.highest() + 1);
        while let Some(&spot) = self.order.get(self.cursors[usize::from(level)]).filter(|_| budget.spend(1)) {
            self.cursors[usize::from(level)] += 1;
            let is_designed = match self.strategy.hardest {
                _ if board.level(spot as Spot) != EMPTY => false,
                Some(hardest) if is_suited => {
                    self.design_easily(board, &constraints, spot as Spot, level, hardest, budget)
                }
                _ => self.design(board, &constraints, spot as Spot, level, budget),
            };
            if is_designed {
                let mut project = None;
                self.keep_if_better(&mut project, supply, level);
                return project;
            }
        }
        None
    }

    /// Designs a goal with the arrival cost as the guide, unless it comes out harder than `hardest`.
    fn design_easily(
        &mut self,
        board: &mut PaddedBoard,
        constraints: &Constraints,
        spot: Spot,
        level: u8,
        hardest: f64,
        budget: &mut Budget,
    ) -> bool {
        let Some(arrival) = self.arrival.as_deref_mut() else { return false };
        let stars = constraints.stock.stars.iter().map(|&stars| usize::from(stars)).sum();
        let is_easy =
            arrival.on_board(board, spot, level, stars).is_some_and(|(hardness, _)| hardness <= hardest)
                && self.designer.design(board, &Unshared, constraints, Some(arrival), spot, level)
                && arrival.hardness(self.designer.usage.cost, self.designer.usage.mass) <= hardest;
        budget.spend(arrival.take_nodes() + NODES_PER_MERGE * std::mem::take(&mut self.designer.tried));
        is_easy
    }

    fn design(
        &mut self,
        board: &mut PaddedBoard,
        constraints: &Constraints,
        spot: Spot,
        level: u8,
        budget: &mut Budget,
    ) -> bool {
        let found = self.designer.design(board, &Unshared, constraints, None, spot, level);
        budget.spend(1 + NODES_PER_MERGE * std::mem::take(&mut self.designer.tried));
        found
    }
}
