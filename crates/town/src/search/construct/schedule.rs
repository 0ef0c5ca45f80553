//! Steps that were designed one after another, made ready to play in any order that ends alike.
//!
//! A step waits for the earlier steps that filled or emptied a cell that it changes, and for those that took
//! a tile of one of its levels from a neighbouring cell. Tiles that would have met in the designed order then
//! still meet, and no others do. Stars and bombs also keep their order with what is built two cells away.

use std::collections::VecDeque;

use super::constraints::DesignStep;
use crate::Action;
use crate::board::{EMPTY, PaddedBoard, Spot, TOP};

/// A step's place in the designed order, from 1.
pub(super) type StepId = u32;
const NONE: StepId = 0;

/// A step that waits for no other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ready {
    pub id: StepId,
    pub step: DesignStep,
    /// The level that stands on its cell afterwards.
    pub outcome: u8,
    pub urgency: Urgency,
}

/// Earlier batches first, then higher goals, then the steps that most others wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Urgency {
    pub rank: u32,
    pub followers: u32,
}

struct Node {
    ready: Ready,
    done: bool,
    /// The part of `Schedule::needs` that may still be unplayed.
    needs: std::ops::Range<usize>,
    /// The steps that wait for one step form a linked list.
    first_waiter: StepId,
    next_waiter: StepId,
}

pub(super) struct Schedule {
    /// The board once every step is played.
    pub future: PaddedBoard,
    /// How many buildings of each level stand on it.
    pub standing: [u32; 10],
    nodes: VecDeque<Node>,
    first_id: StepId,
    needs: VecDeque<StepId>,
    first_need: usize,
    /// For each cell, the last step to change it (entry 0), and the last to clear it of each level.
    latest: Vec<[StepId; TOP as usize]>,
    /// Steps from this one on form the batch being added.
    first_unreleased: StepId,
    batches: u32,
    pending: usize,
    /// By level, the most urgent last. Entry 0 holds the stars and bombs.
    ready: [Vec<Ready>; 10],
    /// The cells and levels that one step changes, kept for its capacity.
    changed: Vec<(Spot, u8)>,
    /// Whether steps within two cells keep their order, so that each has the room that it was designed with.
    keeps_room: bool,
}

impl Schedule {
    pub fn new(board: &PaddedBoard, keeps_room: bool) -> Self {
        let mut standing = [0; 10];
        board.spots().for_each(|spot| standing[usize::from(board.level(spot))] += 1);
        Self {
            future: board.clone(),
            standing,
            nodes: VecDeque::new(),
            first_id: 1,
            needs: VecDeque::new(),
            first_need: 0,
            latest: vec![[NONE; TOP as usize]; board.levels().len()],
            first_unreleased: 1,
            batches: 0,
            pending: 0,
            ready: Default::default(),
            changed: Vec::new(),
            keeps_room,
        }
    }

    /// How many steps are still to be played.
    pub fn pending(&self) -> usize {
        self.pending
    }

    /// The ready steps that take `level` from the queue, the most urgent last.
    pub fn ready(&self, level: u8) -> &[Ready] {
        &self.ready[usize::from(level)]
    }

    pub fn ready_items(&self) -> &[Ready] {
        &self.ready[0]
    }

    /// Takes a step off the ready lists, for the caller to play and then [`Self::finish`].
    pub fn start(&mut self, ready: &Ready) {
        let list = &mut self.ready[list_of(ready.step)];
        let index = list.iter().rposition(|other| other.id == ready.id).expect("the step is ready");
        list.remove(index);
    }

    pub fn finish(&mut self, id: StepId) {
        self.pending -= 1;
        let node = self.node(id);
        node.done = true;
        let mut waiter = node.first_waiter;
        while waiter != NONE {
            let next = self.node(waiter).next_waiter;
            self.review(waiter);
            waiter = next;
        }
        while let Some(node) = self.nodes.pop_front_if(|node| node.done) {
            self.first_id += 1;
            self.needs.drain(..node.needs.end - self.first_need);
            self.first_need = node.needs.end;
        }
    }

    /// Whether `level` can be built on the empty `spot` now, to stay, without upsetting any step.
    pub fn has_no_use_for(&self, spot: Spot, level: u8) -> bool {
        let fence = |side: Spot| self.latest[side].get(usize::from(level)).copied().unwrap_or(NONE);
        let is_settled = |side| self.future.level(side) != level || self.is_done(self.latest[side][0]);
        self.future.level(spot) == EMPTY
            && self.is_done(self.latest[spot][0])
            && self.future.outcome(spot, level) == level
            && self.future.sides(spot).into_iter().all(|side| self.is_done(fence(side)) && is_settled(side))
    }

    /// Notes a building that is part of no step, on a cell that they have no use for.
    pub fn add_building(&mut self, spot: Spot, level: u8) {
        self.future.set(spot, level);
        self.standing[usize::from(level)] += 1;
    }

    /// Adds a step, which builds towards a tile of level `goal`, to the open batch.
    pub fn add(&mut self, step: DesignStep, goal: u8) {
        let (id, spot, first) = (self.next_id(), step.spot as Spot, self.first_need + self.needs.len());
        let mut changed = std::mem::take(&mut self.changed);
        changed.push((spot, 0));
        let outcome = match step.action {
            Action::Bomb => {
                self.future.set(spot, EMPTY);
                step.level
            }
            _ => self.future.build(spot, step.level, |taken, level| changed.push((taken, level))),
        };
        self.standing[usize::from(outcome)] = self.standing[usize::from(outcome)]
            .wrapping_add_signed(if step.action == Action::Bomb { -1 } else { 1 });
        changed[1..].iter().for_each(|&(_, level)| self.standing[usize::from(level)] -= 1);
        let watched = step.level..if step.action == Action::Star { TOP } else { TOP.min(outcome + 1) };
        for side in self.future.sides(spot) {
            for level in watched.clone() {
                self.follow(side, level, step.action != Action::Put, first);
            }
        }
        for side in self.future.sides(spot) {
            if self.keeps_room && self.future.level(side) < TOP {
                self.follow(side, 0, true, first);
            }
        }
        for level in step.level..if step.action == Action::Put { outcome } else { watched.end } {
            self.follow(spot, level, true, first);
        }
        for (cell, level) in changed.drain(..) {
            self.follow(cell, 0, true, first);
            // A bomb beside any cell of a group decides how far the group reaches.
            self.follow(cell, level, true, first);
        }
        self.changed = changed;
        let urgency = Urgency {
            rank: (u32::MAX >> 4).saturating_sub(self.batches) << 4 | u32::from(goal),
            followers: 0,
        };
        let ready = Ready { id, step, outcome, urgency };
        let needs = first..self.first_need + self.needs.len();
        self.nodes.push_back(Node { ready, done: false, needs, first_waiter: NONE, next_waiter: NONE });
        self.pending += 1;
    }

    /// Makes the step being added, whose needs begin at `first`, wait for an entry of `latest`.
    #[inline]
    fn follow(&mut self, spot: Spot, entry: u8, replace: bool, first: usize) {
        let (id, earlier) = (self.next_id(), self.latest[spot][usize::from(entry)]);
        if replace {
            self.latest[spot][usize::from(entry)] = id;
        }
        let is_known = || self.needs.range(first - self.first_need..).any(|&need| need == earlier);
        if earlier != id && !self.is_done(earlier) && !is_known() {
            self.needs.push_back(earlier);
        }
    }

    /// Closes the open batch and lets its steps be played.
    pub fn release(&mut self) {
        let batch = self.first_unreleased..self.next_id();
        for id in batch.clone().rev() {
            let Node { ready: Ready { urgency, .. }, ref needs, .. } = *self.node(id);
            for index in needs.clone() {
                let need = self.needs[index - self.first_need];
                if need >= batch.start {
                    let own = &mut self.node(need).ready.urgency;
                    *own = Urgency { followers: urgency.followers + 1, ..urgency }.max(*own);
                }
            }
        }
        self.first_unreleased = batch.end;
        self.batches += 1;
        batch.for_each(|id| self.review(id));
    }

    /// Sets a step to wait for one of its needs, or else lists it as ready.
    fn review(&mut self, id: StepId) {
        while let Some(index) = self.node(id).needs.next() {
            let need = self.needs[index - self.first_need];
            if !self.is_done(need) {
                self.node(id).next_waiter = std::mem::replace(&mut self.node(need).first_waiter, id);
                return;
            }
        }
        let ready = self.node(id).ready;
        let list = &mut self.ready[list_of(ready.step)];
        list.insert(list.partition_point(|other| other.urgency <= ready.urgency), ready);
    }

    fn next_id(&self) -> StepId {
        self.first_id + self.nodes.len() as StepId
    }

    #[inline]
    fn is_done(&self, id: StepId) -> bool {
        id < self.first_id || self.nodes[(id - self.first_id) as usize].done
    }

    #[inline]
    fn node(&mut self, id: StepId) -> &mut Node {
        &mut self.nodes[(id - self.first_id) as usize]
    }
}

fn list_of(step: DesignStep) -> usize {
    if step.action == Action::Put { step.level.into() } else { 0 }
}
