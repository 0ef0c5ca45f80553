//! Chooses which buildings to make, where and in what order, without playing a tile.
//!
//! A goal is taken to be playable if its [`Difficulty`], among the goals before it, is low enough for its
//! length. First fit gives an agenda, and local search then trades room, stars, bombs and tiles between goals.

use gridwright_base::{Budget, Cell, Random};
use hashbrown::HashSet;

use super::goal::{Goal, Kind};
use crate::Position;
use crate::board::{EMPTY, PaddedBoard, Spot};
use crate::search::design::difficulty::{Difficulty, IMPOSSIBLE};
use crate::search::params::episodes as params;

/// The goals after these are chosen once these stand.
const MOST_GOALS: usize = 100;

#[derive(Clone, Default)]
pub(super) struct Agenda {
    pub goals: Vec<Goal>,
    /// About what they earn, and how many tiles they take.
    pub points: f64,
    pub tiles: f64,
}

/// What the goals so far have left.
#[derive(Clone, Copy)]
struct Resources {
    tiles: f64,
    stars: u32,
    bombs: u32,
}

pub(super) struct Scheduler<'a> {
    difficulty: &'a Difficulty,
    kinds: &'a [Kind],
    /// The spots and kinds that have failed.
    banned: &'a HashSet<(Spot, usize)>,
    /// How many tiles a unit of difficulty takes.
    slowness: f64,
    board: PaddedBoard,
    empty: Vec<Spot>,
    resources: Resources,
    /// What a bomb would do for the episodes if no goal took it.
    bomb_worth: f64,
    nodes: u64,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        position: &Position,
        difficulty: &'a Difficulty,
        kinds: &'a [Kind],
        banned: &'a HashSet<(Spot, usize)>,
        slowness: f64,
    ) -> Self {
        let board = PaddedBoard::new(position.board());
        let empty: Vec<Spot> = board.spots().filter(|&spot| board.level(spot) == EMPTY).collect();
        let resources = Resources {
            tiles: position.queue().len() as f64,
            stars: position.stars(),
            bombs: position.bombs(),
        };
        let dearest = kinds.iter().map(|kind| kind.points).fold(0.0, f64::max);
        let bomb_worth = params::BOMB_WORTH.get() * dearest / f64::from(position.bombs().max(1));
        Self {
            difficulty,
            kinds,
            banned,
            slowness,
            board,
            bomb_worth,
            nodes: empty.len() as u64,
            empty,
            resources,
        }
    }

    /// The best agenda found from `goals`, and from `fresh_starts` by first fit, in that many `trials` of a change.
    pub fn search(
        &mut self,
        goals: Vec<Goal>,
        fresh_starts: usize,
        trials: usize,
        budget: &mut Budget,
    ) -> Agenda {
        let mut random = budget.random();
        let mut best = self.playable(goals);
        if self.empty.is_empty() || self.kinds.is_empty() {
            return best;
        }
        for start in 0..=fresh_starts {
            let opening = if start == 0 { best.goals.clone() } else { Vec::new() };
            let agenda = self.first_fit(opening, &mut random, budget);
            if agenda.points > best.points {
                best = agenda;
            }
        }
        let mut current = best.clone();
        for trial in 0..trials {
            let changed = self.change(current.goals.clone(), &mut random);
            let changed = self.playable(changed);
            // Threshold accepting: small losses are mostly allowed, and large ones now and then.
            let tolerance = params::TOLERANCE.get() * (1.0 - trial as f64 / trials as f64)
                / f64::from(1 << random.below(8));
            if changed.points >= current.points * (1.0 - tolerance * random.fraction()) {
                current = changed;
            }
            if current.points > best.points {
                best = current.clone();
            }
            if !self.pay(budget) {
                break;
            }
        }
        best
    }

    /// Those of `goals` that can be made in their order.
    pub fn playable(&mut self, mut goals: Vec<Goal>) -> Agenda {
        let (mut left, mut points) = (self.resources, 0.0);
        goals.retain(|&goal| self.add(goal, 1.0, &mut left).inspect(|earned| points += earned).is_some());
        self.clear(&goals);
        Agenda { goals, points, tiles: self.resources.tiles - left.tiles }
    }

    fn pay(&mut self, budget: &mut Budget) -> bool {
        budget.spend(1 + std::mem::take(&mut self.nodes) + self.difficulty.take_nodes())
    }

    /// Puts `goal` on the board and says what it earns, if it is within `share` of its kind's limit.
    fn add(&mut self, goal: Goal, share: f64, left: &mut Resources) -> Option<f64> {
        let kind = &self.kinds[goal.kind];
        self.nodes += 1;
        let stars = left.stars.checked_sub(kind.need.stars.into())?;
        let bombs = left.bombs.checked_sub(goal.is_bombed.into())?;
        if kind.tiles > left.tiles
            || kind.credit == 0
            || self.board.level(goal.spot) != EMPTY
            || self.board.outcome(goal.spot, kind.need.level) != kind.need.level
        {
            return None;
        }
        let difficulty = self.difficulty.on_board(&self.board, goal.spot, kind.need);
        let (hardness, tiles) = (
            f64::from(difficulty) / kind.tiles,
            left.tiles - kind.tiles_with_waste(difficulty, self.slowness),
        );
        if difficulty == IMPOSSIBLE
            || hardness > share * kind.limit
            || tiles < 0.0
            || self.banned.contains(&(goal.spot, goal.kind))
        {
            return None;
        }
        let delay = params::DELAY.get() * (1.0 - left.tiles / self.resources.tiles);
        *left = Resources { tiles, stars, bombs };
        if !goal.is_bombed {
            self.board.set(goal.spot, kind.need.level);
        }
        let risk = params::RISK.get() * hardness / kind.limit;
        Some(
            kind.points * (1.0 - risk - delay)
                - if goal.is_bombed { kind.bomb_cost + self.bomb_worth } else { 0.0 },
        )
    }

    fn clear(&mut self, goals: &[Goal]) {
        goals.iter().for_each(|goal| self.board.set(goal.spot, EMPTY));
    }

    /// Extends `goals`, which are playable: each kind in turn sweeps the board from one side.
    fn first_fit(&mut self, mut goals: Vec<Goal>, random: &mut Random, budget: &mut Budget) -> Agenda {
        let mut left = self.resources;
        goals.retain(|&goal| self.add(goal, 1.0, &mut left).is_some());
        let [down, right] = [(); 2].map(|()| random.pick(&[-1000, -2, -1, 1, 2, 1000]));
        let mut order = self.empty.clone();
        order.sort_by_cached_key(|&spot| {
            let Cell { row, column } = self.board.cell(spot);
            down * i32::from(row) + right * i32::from(column)
        });
        let share = random.pick(&[0.4, 0.6, 0.8, 1.0]);
        for (kind, share) in (0..self.kinds.len()).flat_map(|kind| [(kind, share), (kind, 1.0)]) {
            for &spot in &order {
                if goals.len() >= MOST_GOALS || self.kinds[kind].tiles > left.tiles || !self.pay(budget) {
                    break;
                }
                let goal = Goal { spot, kind, is_bombed: false };
                goals.extend(self.add(goal, share, &mut left).map(|_| goal));
            }
        }
        self.clear(&goals);
        self.playable(goals)
    }

    /// Adds, drops, moves, reorders or alters a goal, or two.
    fn change(&self, mut goals: Vec<Goal>, random: &mut Random) -> Vec<Goal> {
        for _ in 0..random.between(1, 2) {
            let new = Goal {
                spot: random.pick(&self.empty),
                kind: random.below(self.kinds.len()),
                is_bombed: self.resources.bombs > 0 && random.chance(0.3),
            };
            if goals.is_empty() || goals.len() < MOST_GOALS && random.chance(0.3) {
                goals.insert(random.below(goals.len() + 1), new);
                continue;
            }
            let index = random.below(goals.len());
            let goal = &mut goals[index];
            match random.below(6) {
                0 => goal.spot = new.spot,
                1 => {
                    let near: Vec<Spot> =
                        self.difficulty.site(goal.spot).near(goal.spot).chain([goal.spot]).collect();
                    goal.spot = random.pick(&near);
                }
                2 => goal.kind = new.kind,
                3 => goal.is_bombed = !goal.is_bombed,
                4 => _ = goals.remove(index),
                _ => {
                    let goal = goals.remove(index);
                    goals.insert(random.below(goals.len() + 1), goal);
                }
            }
        }
        goals
    }
}
