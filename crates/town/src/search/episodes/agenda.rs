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
pub const MOST_GOALS: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Goal {
    pub spot: Spot,
    pub level: u8,
    pub stars: u32,
    /// Whether it is bombed as soon as it stands, to make room for the next.
    pub is_bombed: bool,
    /// These follow from its place in an agenda: the level that it merges into, the mass of its tiles, how hard it
    /// is, and what it earns. One without mass is a single star.
    pub outcome: u8,
    pub mass: i64,
    pub hardness: f64,
    pub points: f64,
}

impl Goal {
    pub fn merges(&self) -> bool {
        self.outcome > self.level
    }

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

/// What the goals so far have left, and what they are worth.
#[derive(Clone, Copy)]
pub struct Supplies {
    pub mass: f64,
    pub stars: u32,
    bombs: u32,
    pub worth: f64,
}

/// A point in a draft to go back to.
#[derive(Clone, Copy)]
pub struct Mark {
    pub goals: usize,
    edits: usize,
    pub left: Supplies,
}

pub struct Scheduler<'a> {
    pub arrival: &'a mut Arrival,
    outlook: &'a Outlook,
    /// The goals so far, with the board and the supplies that they leave.
    pub draft: Vec<Goal>,
    pub board: PaddedBoard,
    pub left: Supplies,
    /// Each cell that they changed, with its level before.
    edits: Vec<(Spot, u8)>,
    empty: Vec<Spot>,
    /// The mass of the tiles before any goal.
    mass: f64,
    earnings: Earnings,
    /// By level, about what a building earns with all of its parts.
    points: [f64; 10],
    /// The lowest level that is worth an episode.
    pub lowest: u8,
    pub nodes: u64,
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
            left: Supplies { mass: below, stars: position.stars(), bombs: position.bombs(), worth: 0.0 },
            mass: below,
            draft: Vec::new(),
            edits: Vec::new(),
            nodes: 0,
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
        let mut best = self.playable(&goals);
        let mut current = best.clone();
        for trial in 0..if self.empty.is_empty() { 0 } else { trials } {
            let mut goals = current.goals.clone();
            if trial == 0 || random.below(params::TRIALS_A_REFILL.get() + self.empty.len() / 4) == 0 {
                goals.truncate(if trial == 0 {
                    MOST_GOALS
                } else {
                    random.below(goals.len() + 1) * random.below(2)
                });
                goals = self.extended(&goals, |this| this.first_fit(&mut random, budget)).goals;
            } else {
                (0..random.between(1, 2)).for_each(|_| self.change(&mut goals, &mut random));
            }
            let changed = self.playable(&goals);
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
    fn playable(&mut self, goals: &[Goal]) -> Agenda {
        self.extended(goals, |_| {})
    }

    /// The same, and then the goals that `extend` adds.
    fn extended(&mut self, goals: &[Goal], extend: impl FnOnce(&mut Self)) -> Agenda {
        let mark = self.mark();
        goals.iter().for_each(|&goal| _ = self.add(goal, 1.0));
        extend(self);
        let agenda = Agenda { goals: self.draft[mark.goals..].to_vec(), worth: self.left.worth };
        self.rewind(mark);
        agenda
    }

    pub fn mark(&self) -> Mark {
        Mark { goals: self.draft.len(), edits: self.edits.len(), left: self.left }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.edits.drain(mark.edits..).rev().for_each(|(spot, level)| self.board.set(spot, level));
        self.draft.truncate(mark.goals);
        self.left = mark.left;
    }

    /// For each of `spots`, whether the `later` goals lose at most `price` if it is built on along with `goals`.
    pub fn spare(
        &mut self,
        goals: &[Goal],
        later: &[Goal],
        spots: impl Iterator<Item = Spot>,
        price: f64,
    ) -> impl Iterator<Item = bool> {
        goals
            .iter()
            .filter(|goal| !goal.is_bombed)
            .for_each(|goal| _ = self.board.build(goal.spot, goal.level, |_, _| {}));
        let mut rest = self.playable(later);
        spots.map(move |spot| {
            let before = self.board.level(spot);
            self.board.set(spot, TOP);
            let without = self.playable(&rest.goals);
            let is_spare = without.worth >= rest.worth - price;
            if is_spare {
                rest = without
            } else {
                self.board.set(spot, before)
            }
            is_spare
        })
    }

    pub fn pay(&mut self, budget: &mut Budget) -> bool {
        budget.spend(3 + std::mem::take(&mut self.nodes) + self.arrival.take_nodes())
            && !self.arrival.is_full()
    }

    /// Adds `goal` to the draft, if it is within the supplies and within `share` of the hardness allowed.
    pub fn add(&mut self, goal: Goal, share: f64) -> bool {
        let Some(mut goal) = self.appraised(goal) else { return false };
        let (Goal { spot, level, outcome, .. }, left) = (goal, &mut self.left);
        let (stretch, risk) =
            (goal.stretch(self.outlook.slowness), goal.hardness / self.outlook.hardest[usize::from(level)]);
        if risk > share || stretch > left.mass || u32::from(goal.is_bombed) > left.bombs {
            return false;
        }
        let delay = params::DELAY.get() * (1.0 - left.mass / self.mass.max(1.0));
        left.mass -= stretch;
        left.stars -= goal.stars;
        left.worth += goal.points * (1.0 - delay - params::RISK.get() * risk);
        self.edits.push((spot, EMPTY));
        self.board.build(spot, level, |spot, level| self.edits.push((spot, level)));
        if goal.is_bombed {
            let cost = self.earnings.bomb_cost(outcome) as f64;
            left.worth -= cost + params::BOMB_WORTH.get() * goal.points / f64::from(left.bombs);
            left.bombs -= 1;
            goal.points -= cost;
            self.board.set(spot, EMPTY);
        }
        self.draft.push(goal);
        true
    }

    /// `goal` with all that follows from its place after the draft, unless it cannot be made there.
    fn appraised(&mut self, goal: Goal) -> Option<Goal> {
        let Goal { spot, level, .. } = goal;
        if self.board.level(spot) != EMPTY
            || self.draft.len() >= MOST_GOALS
            || self.outlook.banned.contains(&(spot, level))
        {
            return None;
        }
        let (outcome, stars) = (self.board.outcome(spot, level), goal.stars.min(self.left.stars));
        let merged = self.earnings.of_chain(level, outcome) as f64;
        if stars > 0 && outcome > level {
            let star = Goal { outcome, stars: 1, mass: 0, hardness: 0.0, points: merged, ..goal };
            return (self.board.star_level(spot) == level).then_some(star);
        }
        let stars = stars.min(self.arrival.choices(level) as u32 - 1);
        // Working out an arrival cost is dear, so first see whether the tiles could be enough.
        let least_mass =
            (0..(stars + 1).next_power_of_two().ilog2()).fold(mass(level), |mass, _| mass * 2 / 3);
        if least_mass as f64 > self.left.mass {
            return None;
        }
        let (hardness, mass) = self.arrival.on_board(&self.board, spot, level, stars as usize)?;
        let points = self.points_of(level, mass) + merged - self.earnings.of_chain(level, level) as f64;
        Some(Goal { outcome, stars, mass, hardness, points, ..goal })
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

    /// Extends the draft: each level in turn, from the top, merges what stands and then sweeps the board from one side.
    fn first_fit(&mut self, random: &mut Random, budget: &mut Budget) {
        let [down, right] = [(); 2].map(|()| random.pick(&[-1000, -2, -1, 1, 2, 1000]));
        let mut order = self.empty.clone();
        order.sort_by_cached_key(|&spot| {
            let Cell { row, column } = self.board.cell(spot);
            down * i32::from(row) + right * i32::from(column)
        });
        let (share, stars) = (0.5 + 0.5 * random.fraction(), random.pick(&[0, 0, 1, 1, 2, 3, 7]));
        let mut bombed =
            if random.chance(0.5) { 0 } else { random.below(1 + self.left.bombs.min(12) as usize) };
        let bombed_level = random.between(self.lowest.into(), TOP.into()) as u8;
        for level in (self.lowest..=TOP).rev() {
            self.add_merges(level, random, budget);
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
                    while self.draft.len() < MOST_GOALS && self.pay(budget) && self.add(goal, share) {
                        bombed -= usize::from(goal.is_bombed);
                        goal.is_bombed &= bombed > 0;
                    }
                }
            }
        }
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
