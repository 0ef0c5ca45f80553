//! Chooses which buildings to make, where and in what order, without playing a tile.
//!
//! A goal is taken to be playable up to some hardness, among the goals before it. The harder it is, the more tiles
//! go to waste while it waits for the rare ones. First fit gives an agenda, and local search then trades room, stars, bombs and tiles between goals.

use gridwright_base::{Budget, Cell, Random};

use crate::Position;
use crate::board::{EMPTY, Earnings, PaddedBoard, Spot, TOP, mass};
use crate::search::arrival::{Arrival, MOST_STARS};
use crate::search::params::agenda as params;

/// The goals after these are chosen once these stand.
const MOST_GOALS: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Goal {
    pub spot: Spot,
    pub level: u8,
    pub stars: u32,
    /// Whether it is bombed as soon as it stands, to make room for the next.
    pub is_bombed: bool,
    /// These follow from its place in an agenda: the mass of its tiles, how hard it is, and what it earns.
    pub mass: i64,
    pub hardness: f64,
    pub points: f64,
}

impl Goal {
    /// The mass of the tiles that go by while it is made, if each unit of hardness wastes `slowness` times its own.
    pub fn stretch(&self, slowness: f64) -> f64 {
        self.mass as f64 * (1.0 + params::LEAST_WASTE.get() + self.hardness * slowness)
    }
}

/// What an agenda takes for granted.
pub struct Outlook {
    /// By level, the most hardness that a goal may have.
    pub hardest: [f64; 10],
    pub slowness: f64,
    /// The spots and levels that have failed.
    pub banned: Vec<(Spot, u8)>,
}

impl Outlook {
    /// Grows more modest, since `goal` has failed where others succeeded with that `slowness`.
    pub fn give_up(&mut self, goal: &Goal, slowness: f64) {
        self.slowness = self.slowness.max(slowness);
        self.banned.push((goal.spot, goal.level));
        let (hardest, retreat) = (&mut self.hardest[usize::from(goal.level)], params::RETREAT.get());
        *hardest = (goal.hardness / retreat).clamp(*hardest * retreat / 2.0, *hardest * retreat);
    }
}

#[derive(Clone, Default)]
pub struct Agenda {
    pub goals: Vec<Goal>,
    /// About what they earn, less a price for their risk.
    pub worth: f64,
}

impl Agenda {
    /// About what they earn. A list that is full says nothing of how much more is to come.
    pub fn points(&self) -> f64 {
        if self.goals.len() > MOST_GOALS * 7 / 8 {
            f64::MAX
        } else {
            self.goals.iter().map(|goal| goal.points).sum()
        }
    }
}

/// What the goals so far have left.
#[derive(Clone, Copy)]
struct Supplies {
    mass: f64,
    stars: u32,
    bombs: u32,
}

pub struct Scheduler<'a> {
    arrival: &'a mut Arrival,
    outlook: &'a Outlook,
    board: PaddedBoard,
    empty: Vec<Spot>,
    supplies: Supplies,
    earnings: Earnings,
    /// By level, about what a building earns with all of its parts.
    points: [f64; 10],
    /// The lowest level that is worth an episode.
    lowest: u8,
}

impl<'a> Scheduler<'a> {
    pub fn new(position: &Position, arrival: &'a mut Arrival, outlook: &'a Outlook) -> Self {
        let (board, earnings) = (PaddedBoard::new(position.board()), Earnings::new(position.game().points));
        let mut masses = [0.0; 10];
        position.queue().iter().for_each(|tile| masses[tile.index()] += mass(tile.get()) as f64);
        let (mut points, mut below) = ([0.0; 10], 0.0);
        for level in 1..=TOP {
            let index = usize::from(level);
            let merged = below / (below + masses[index]).max(1.0);
            points[index] = earnings.of_chain(level, level) as f64 + 3.0 * merged * points[index - 1];
            below += masses[index];
        }
        let is_long = |&level: &u8| mass(level) as f64 >= params::FEWEST_TILES.get() * arrival.tile_mass;
        Self {
            lowest: (arrival.high..TOP).find(is_long).unwrap_or(TOP),
            empty: board.spots().filter(|&spot| board.level(spot) == EMPTY).collect(),
            supplies: Supplies { mass: below, stars: position.stars(), bombs: position.bombs() },
            arrival,
            outlook,
            board,
            earnings,
            points,
        }
    }

    /// The best agenda found from `goals` in that many `trials` of a change.
    pub fn search(&mut self, goals: Vec<Goal>, trials: usize, budget: &mut Budget) -> Agenda {
        let mut random = budget.random();
        let mut best = self.playable(goals);
        let mut current = best.clone();
        for trial in 0..if self.empty.is_empty() { 0 } else { trials } {
            let mut goals = current.goals.clone();
            if trial == 0 || random.below(params::TRIALS_A_REFILL.get() + self.empty.len() / 4) == 0 {
                goals.truncate(if trial == 0 {
                    MOST_GOALS
                } else {
                    random.below(goals.len() + 1) * random.below(2)
                });
                self.first_fit(&mut goals, &mut random, budget);
            } else {
                (0..random.between(1, 2)).for_each(|_| self.change(&mut goals, &mut random));
            }
            let changed = self.playable(goals);
            // Threshold accepting: small losses are mostly allowed, and large ones now and then.
            let tolerance = params::TOLERANCE.get() * (1.0 - trial as f64 / trials as f64)
                / f64::from(1 << random.below(8));
            if changed.worth
                >= current.worth * (1.0 - tolerance * random.fraction() / (1 + current.goals.len()) as f64)
            {
                current = changed;
            }
            if current.worth > best.worth {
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
        let (mut left, mut worth) = (self.supplies, 0.0);
        goals.retain_mut(|goal| self.add(goal, 1.0, &mut left).inspect(|more| worth += more).is_some());
        self.clear(&goals);
        Agenda { goals, worth }
    }

    /// For each of `spots`, whether the `later` goals lose at most `price` if it is built on along with `goals`.
    pub fn spare(
        &mut self,
        goals: &[Goal],
        later: &[Goal],
        spots: impl Iterator<Item = Spot>,
        price: f64,
    ) -> impl Iterator<Item = bool> {
        goals.iter().filter(|goal| !goal.is_bombed).for_each(|goal| self.board.set(goal.spot, goal.level));
        let mut rest = self.playable(later.to_vec());
        spots.map(move |spot| {
            let before = self.board.level(spot);
            self.board.set(spot, TOP);
            let without = self.playable(rest.goals.clone());
            let is_spare = without.worth >= rest.worth - price;
            if is_spare {
                rest = without
            } else {
                self.board.set(spot, before)
            }
            is_spare
        })
    }

    fn pay(&mut self, budget: &mut Budget) -> bool {
        budget.spend(3 + self.arrival.take_nodes()) && !self.arrival.is_full()
    }

    /// Puts `goal` on the board and says what it is worth, if it is within `share` of the hardness allowed.
    fn add(&mut self, goal: &mut Goal, share: f64, left: &mut Supplies) -> Option<f64> {
        let Goal { spot, level, .. } = *goal;
        goal.stars = goal.stars.min(left.stars).min(self.arrival.choices(level) as u32 - 1);
        let bombs = left.bombs.checked_sub(goal.is_bombed.into())?;
        // Working out an arrival cost is dear, so first see whether the tiles could be enough.
        let least_mass =
            (0..(goal.stars + 1).next_power_of_two().ilog2()).fold(mass(level), |mass, _| mass * 2 / 3);
        if least_mass as f64 > left.mass
            || self.board.level(spot) != EMPTY
            || self.board.outcome(spot, level) != level
        {
            return None;
        }
        let (hardness, mass) = self.arrival.on_board(&self.board, spot, level, goal.stars as usize)?;
        (goal.hardness, goal.mass) = (hardness, mass);
        let stretch = goal.stretch(self.outlook.slowness);
        if hardness > share * self.outlook.hardest[usize::from(level)]
            || stretch > left.mass
            || self.outlook.banned.contains(&(spot, level))
        {
            return None;
        }
        let delay = params::DELAY.get() * (1.0 - left.mass / self.supplies.mass);
        *left = Supplies { mass: left.mass - stretch, stars: left.stars - goal.stars, bombs };
        goal.points = self.points_of(level, mass);
        let mut worth = goal.points
            * (1.0 - delay - params::RISK.get() * hardness / self.outlook.hardest[usize::from(level)]);
        if goal.is_bombed {
            worth -= self.earnings.bomb_cost(level) as f64
                + params::BOMB_WORTH.get() * goal.points / f64::from(1 + bombs);
            goal.points -= self.earnings.bomb_cost(level) as f64;
        } else {
            self.board.set(spot, level);
        }
        Some(worth)
    }

    /// About what `level` earns if its tiles weigh `weight`, and stars stand in for the rest, as high as they can.
    fn points_of(&self, level: u8, weight: i64) -> f64 {
        let (mut points, mut missing) = (self.points[usize::from(level)], mass(level) - weight);
        for (part, depth) in (1..level).rev().zip(0..) {
            let stars = (missing / mass(part)).min(1 << depth);
            missing -= stars * mass(part);
            points -=
                stars as f64 * (self.points[usize::from(part)] - self.earnings.of_chain(part, part) as f64);
        }
        points
    }

    fn clear(&mut self, goals: &[Goal]) {
        goals.iter().for_each(|goal| self.board.set(goal.spot, EMPTY));
    }

    /// Extends `goals`: each level in turn, from the top, sweeps the board from one side.
    fn first_fit(&mut self, goals: &mut Vec<Goal>, random: &mut Random, budget: &mut Budget) {
        let mut left = self.supplies;
        goals.retain_mut(|goal| self.add(goal, 1.0, &mut left).is_some());
        let [down, right] = [(); 2].map(|()| random.pick(&[-1000, -2, -1, 1, 2, 1000]));
        let mut order = self.empty.clone();
        order.sort_by_cached_key(|&spot| {
            let Cell { row, column } = self.board.cell(spot);
            down * i32::from(row) + right * i32::from(column)
        });
        let (share, stars) = (0.5 + 0.5 * random.fraction(), random.pick(&[0, 0, 1, 1, 2, 3, 7]));
        let mut bombed = if random.chance(0.5) { 0 } else { random.below(1 + left.bombs.min(12) as usize) };
        let bombed_level = random.between(self.lowest.into(), TOP.into()) as u8;
        for level in (self.lowest..=TOP).rev() {
            for (share, stars) in [(share, stars), (1.0, stars), (1.0, 1), (1.0, 3), (1.0, MOST_STARS as u32)]
            {
                for &spot in &order {
                    let mut goal = Goal {
                        spot,
                        level,
                        stars,
                        is_bombed: bombed > 0 && level <= bombed_level,
                        ..Goal::default()
                    };
                    while goals.len() < MOST_GOALS
                        && self.pay(budget)
                        && self.add(&mut goal, share, &mut left).is_some()
                    {
                        goals.push(goal);
                        bombed -= usize::from(goal.is_bombed);
                        goal.is_bombed &= bombed > 0;
                    }
                }
            }
        }
        self.clear(goals);
    }

    /// Adds, drops, moves, reorders or alters a goal.
    fn change(&mut self, goals: &mut Vec<Goal>, random: &mut Random) {
        let new = Goal {
            spot: random.pick(&self.empty),
            level: random.between(self.lowest.into(), TOP.into()) as u8,
            stars: random.pick(&[0, 0, 0, 1, 1, 2, 3, 4, 7, MOST_STARS as u32]),
            is_bombed: random.chance(0.2),
            ..Goal::default()
        };
        if goals.is_empty() || goals.len() < MOST_GOALS && random.chance(0.25) {
            return goals.insert(random.below(goals.len() + 1), new);
        }
        let (index, other) = (random.below(goals.len()), random.below(goals.len()));
        let goal = &mut goals[index];
        match random.below(9) {
            0 => goal.spot = new.spot,
            1 | 2 => goal.spot = self.arrival.near(goal.spot).nth(random.below(8)).unwrap_or(new.spot),
            3 => (goal.level, goal.stars) = (TOP.min(goal.level + 1), goal.stars.max(new.stars)),
            4 => goal.level = self.lowest.max(goal.level - 1),
            5 => goal.is_bombed = !goal.is_bombed,
            6 => {
                goal.stars += 1;
                goals[other].stars = goals[other].stars.saturating_sub(1);
            }
            7 => goal.stars = new.stars,
            _ => {
                let goal = goals.remove(index);
                goals.insert(other, goal);
            }
        }
    }
}
