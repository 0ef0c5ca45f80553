//! One game of self-play, and the lessons drawn from it.
//!
//! Trouble is the cost to come, if the game may end at any move by chance. A building lost to a bomb or to a
//! merge of four costs its worth, and the end costs the merges that the board still owes. Bombs are always on
//! sale, so no board is hopeless, and trouble adds up over the parts of a board.

use std::rc::Rc;

use gridwright_base::{Random, Vectors};
use gridwright_town::Level;
use gridwright_town::network::{
    Accumulator, Change, Context, Features, Geometry, Network, Spot, TOP, TROUBLE_ONE,
};

use super::worlds;

/// How many tiles are played before their lessons are drawn.
const STRETCH: usize = 40;

const WIDTH: usize = 3;
/// The chance that the game ends at a tile.
const ENDING: f32 = 0.015;
/// The λ of TD(λ).
const TRACE: f32 = 0.9;
const BOMB_PRICE: f32 = 2.0;
/// Of a building, by level. Points would grow faster, and let the rare top levels drown out the rest.
const WORTH: [f32; 10] = [0.0, 1.0, 1.6, 2.6, 4.1, 6.6, 10.5, 16.8, 26.8, 42.9];
/// A merge that is never made costs this many of its buildings.
const OWED: f32 = 1.5;

/// The boards of one layer, each with the trouble that it should be given.
pub struct Lesson {
    pub geometry: Rc<Geometry>,
    pub features: Features,
    pub boards: Vec<u8>,
    pub targets: Vec<f32>,
    /// The usual size of an error in this game, so that hard games do not drown out easy ones.
    pub scale: f32,
}

pub struct Table {
    geometry: Rc<Geometry>,
    queue: Vec<Level>,
    placed: usize,
    star_level: u8,
    /// The highest level that this game's tiles or stars can merge.
    highest_merge: u8,
    /// The beam between stretches.
    nodes: Vec<Node>,
    scale: f32,
    is_stuck: bool,
    random: Random,
}

#[derive(Clone)]
struct Node {
    board: Vec<u8>,
    /// Costs paid on the way here.
    paid: f32,
    estimate: f32,
    /// The least cost to come over the moves tried from here.
    outcome: f32,
    arrival: Option<Step>,
}

#[derive(Clone, Copy)]
struct Step {
    parent: usize,
    spot: Spot,
    built: u8,
    is_put: bool,
    cost: f32,
    /// The trouble of the board after it, without the context's own.
    trouble: f32,
    rank: f32,
}

impl Table {
    pub fn new(random: &mut Random) -> Self {
        let (game, star_level) = worlds::draw(random);
        let geometry = Geometry::new(game.board.size());
        let unaided = game.queue.iter().max().map_or(0, |level| level.get()) + game.most_neighbours() - 1;
        Self {
            nodes: vec![Node {
                board: geometry.pack(&game.board),
                paid: 0.0,
                estimate: 0.0,
                outcome: f32::MAX,
                arrival: None,
            }],
            geometry: Rc::new(geometry),
            queue: game.queue,
            placed: 0,
            star_level,
            highest_merge: if star_level <= unaided + 1 { 8 } else { unaided.min(8) },
            scale: 1.0,
            is_stuck: false,
            random: Random::new(random.bits()),
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_stuck || self.placed + STRETCH >= self.queue.len()
    }

    /// Plays a stretch, adds its lessons to `pool`, and returns the costs paid.
    pub fn play(&mut self, network: &Network, pool: &mut Vec<Lesson>) -> f32 {
        let geometry = Rc::clone(&self.geometry);
        let mut accumulator = Accumulator::new(&geometry, network, Vectors::detect());
        let mut layers = Vec::new();
        let mut first = 0;
        let mut features = self.features(0);
        let context = Context::new(network, &features);
        accumulator.set_context(&context);
        let mut common = context.common_trouble();
        for node in &mut self.nodes {
            node.estimate = common + accumulator.load(&node.board) as f32 / TROUBLE_ONE as f32;
        }
        while layers.len() < STRETCH && !self.is_stuck {
            self.use_items(&mut accumulator, first, common);
            let (end, level) = (self.nodes.len(), self.queue[self.placed].get());
            self.placed += 1;
            let next_features = self.features(first);
            let context = Context::new(network, &next_features);
            accumulator.set_context(&context);
            common = context.common_trouble();
            let mut steps = Vec::with_capacity(256);
            for parent in first..end {
                accumulator.load(&self.nodes[parent].board);
                accumulator.puts(level, |change| steps.push(self.step(parent, change, true)));
            }
            self.admit(steps, end, WIDTH, f32::MAX, common);
            layers.push((std::mem::replace(&mut features, next_features), first..end));
            first = end;
            self.is_stuck = first == self.nodes.len() || self.is_walled_in(first);
        }
        self.back_up(first);
        let mut errors = Vec::new();
        for (features, range) in layers {
            let nodes = self.nodes[range].iter().filter(|node| node.outcome < f32::MAX);
            errors.extend(nodes.clone().map(|node| (node.outcome - node.estimate).abs()));
            let (mut boards, mut targets) = (Vec::new(), Vec::new());
            for node in nodes {
                boards.extend_from_slice(&node.board);
                targets.push(node.outcome);
            }
            pool.push(Lesson {
                geometry: Rc::clone(&geometry),
                features,
                boards,
                targets,
                scale: self.scale,
            });
        }
        self.scale += 0.25 * (errors.iter().sum::<f32>() / errors.len().max(1) as f32 + 0.02 - self.scale);
        self.nodes.drain(..first);
        let paid = self.nodes.iter().map(|node| node.paid).fold(f32::MAX, f32::min);
        for node in &mut self.nodes {
            (node.paid, node.outcome, node.arrival) = (node.paid - paid, f32::MAX, None);
        }
        if self.nodes.is_empty() { 0.0 } else { paid }
    }

    fn features(&self, leader: usize) -> Features {
        Features::new(&self.geometry, &self.nodes[leader].board, &self.queue, self.placed, self.star_level)
    }

    fn is_walled_in(&self, leader: usize) -> bool {
        self.geometry.spots().iter().filter(|&&spot| self.nodes[leader].board[spot] < TOP).count() < 9
    }

    /// Adds to the layer that starts at `first` the boards that stars and bombs lead to.
    fn use_items(&mut self, accumulator: &mut Accumulator, first: usize, common: f32) {
        let rank = |node: &Node| node.paid + node.estimate - common;
        let is_curious = self.random.chance(0.15);
        let mut parents = first..self.nodes.len();
        for round in 0..3 {
            let mut steps = Vec::new();
            let mut has_room = round > 0;
            for parent in parents.clone() {
                let board = &self.nodes[parent].board;
                let empty = self.geometry.spots().iter().filter(|&&spot| board[spot] == 0);
                let may_star = self.star_level < TOP
                    && empty
                        .clone()
                        .any(|&spot| self.geometry.star_level(board, spot, self.star_level).is_some());
                let room = empty.count();
                let may_bomb = round == 0 && (is_curious || room < 3);
                has_room |= room > 0;
                if may_star || may_bomb {
                    accumulator.load(board);
                    accumulator.stars(self.star_level, |change| steps.push(self.step(parent, change, false)));
                }
                if may_bomb {
                    accumulator.bombs(|change| {
                        if change.cleared[0].level < TOP {
                            steps.push(self.step(parent, change, false));
                        }
                    });
                }
            }
            let worst = self.nodes[first..].iter().map(rank).fold(f32::MIN, f32::max);
            let end = self.nodes.len();
            self.admit(steps, first, WIDTH.div_ceil(2), if has_room { worst } else { f32::MAX }, common);
            parents = end..self.nodes.len();
        }
    }

    #[inline(always)]
    fn step(&self, parent: usize, change: &Change, is_put: bool) -> Step {
        let worth = |level: u8| WORTH[usize::from(level)];
        let mut cost = if change.built == 0 { BOMB_PRICE } else { 0.0 };
        if change.cleared.len() > 2 * usize::from(change.top - change.built) {
            cost += change.cleared.iter().map(|gone| worth(gone.level)).sum::<f32>();
            cost -= 2.0 * (change.built..change.top).map(worth).sum::<f32>();
        }
        let trouble = change.trouble as f32 / TROUBLE_ONE as f32;
        let rank = self.nodes[parent].paid + cost + trouble;
        Step { parent, spot: change.spot, built: change.built, is_put, cost, trouble, rank }
    }

    /// Plays the best `most` of `steps` that rank below `cutoff` and are new to the layer starting at `first`.
    /// The others count for their parents at their estimates.
    fn admit(&mut self, mut steps: Vec<Step>, first: usize, most: usize, cutoff: f32, common: f32) {
        let order = |a: &Step, b: &Step| {
            a.rank.total_cmp(&b.rank).then_with(|| (a.parent, a.spot).cmp(&(b.parent, b.spot)))
        };
        let shortlist = steps.len().min(3 * most);
        if shortlist < steps.len() {
            steps.select_nth_unstable_by(shortlist, order);
        }
        steps[..shortlist].sort_unstable_by(order);
        let (full, mut cleared) = (self.nodes.len() + most, Vec::new());
        for (index, step) in steps.into_iter().enumerate() {
            let estimate = common + step.trouble;
            if index < shortlist && self.nodes.len() < full && step.rank < cutoff {
                let mut board = self.nodes[step.parent].board.clone();
                match step.built {
                    0 => board[step.spot] = 0,
                    level => _ = self.geometry.build(&mut board, step.spot, level, &mut cleared),
                }
                if self.nodes[first..].iter().all(|node| node.board != board) {
                    let paid = self.nodes[step.parent].paid + step.cost;
                    self.nodes.push(Node { board, paid, estimate, outcome: f32::MAX, arrival: Some(step) });
                    continue;
                }
            }
            self.credit(step, estimate);
        }
    }

    /// Tells a step's parent what came of it. The chance of the end is left to [`Self::back_up`].
    fn credit(&mut self, step: Step, trouble: f32) {
        let outcome = step.cost + if step.is_put { (1.0 - ENDING) * trouble } else { trouble };
        let parent = &mut self.nodes[step.parent];
        parent.outcome = parent.outcome.min(outcome);
    }

    /// Turns estimates into TD(λ) returns, from the last layer, which starts at `last`, to the first.
    fn back_up(&mut self, last: usize) {
        for index in (0..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            let mut value = node.estimate;
            if node.outcome < f32::MAX {
                let outcome = node.outcome + ENDING * OWED * self.owed(&node.board);
                value += TRACE * (outcome - value);
                self.nodes[index].outcome = outcome;
            } else if index < last {
                value += BOMB_PRICE;
            }
            if let Some(step) = self.nodes[index].arrival {
                self.credit(step, value);
            }
        }
    }

    /// The worth of the merges that the board's buildings would make if they could be moved together.
    fn owed(&self, board: &[u8]) -> f32 {
        let mut counts = [0; 10];
        for &spot in self.geometry.spots() {
            counts[usize::from(board[spot])] += 1;
        }
        let (mut merges, mut owed) = (0, 0.0);
        for level in 1..=self.highest_merge {
            merges = (counts[usize::from(level)] + merges) / if level >= self.star_level { 2 } else { 3 };
            owed += merges as f32 * WORTH[usize::from(level)];
        }
        owed
    }
}
