//! A beam search that plays a line backwards, from the last tile of the queue to the first.
//!
//! Going forwards, a search must guess where a building will be of use. Going backwards it has no such choice to
//! get wrong: it splits a building into the ones that made it, wherever there is room, and the [`CostModel`] tells
//! well what the rest will cost. A building that stays to the end can be brought in at any time, on a cell
//! beyond all those that later moves use. The search succeeds if no building is left when the queue begins.

use std::ops::Range;

use gridwright_base::Budget;

use super::cost_model::CostModel;
use super::evaluation::LineEvaluation;
use super::state::LineState;
use super::subgoals::{Line, MARGIN, Merged, Subgoals, star_level, undo_merges};
use super::weights::LineWeights;
use crate::board::hash::mix;
use crate::board::{EMPTY, Earnings, TOP};
use crate::search::kit::{Candidate, Link, TopK, Trail};
use crate::search::params::line as params;
use crate::{Action, Game, Move};

const NODES_PER_CHILD: u64 = 8;
const RANKS_A_POINT: f64 = 1024.0;

#[derive(Clone, Copy)]
struct Undone {
    action: Action,
    place: u16,
    fate: Fate,
}

/// What becomes of the building that a move leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Merged,
    Kept,
    Bombed,
}

pub(super) struct LineBeam<'a> {
    game: &'a Game,
    line: &'a Line,
    weights: &'a LineWeights,
    width: usize,
    evaluation: LineEvaluation<'a>,
    earnings: Earnings,
    trail: Trail,
    /// States whose earliest move is not in the trail yet.
    children: Vec<(LineState, Option<Undone>)>,
    top: TopK<u32>,
    /// How many states have been evaluated since the last selection.
    evaluated: u64,
}

/// How a run ended.
pub(super) struct Finish {
    /// `None` if it got stuck.
    pub plan: Option<Vec<Move>>,
    /// The points, tiles and cells of the moves that it had undone by then, its subgoals aside.
    pub score: i64,
    pub tiles: usize,
    pub cells: usize,
}

impl<'a> LineBeam<'a> {
    /// About the bytes that each state of the width takes for each tile of the queue.
    pub const BYTES_PER_STATE: u64 = 4 * size_of::<(Link, Move)>() as u64;

    pub fn new(game: &'a Game, line: &'a Line, weights: &'a LineWeights, width: usize) -> Self {
        let mut top = TopK::default();
        top.is_rationed = true;
        top.reset(width, i64::MAX);
        Self {
            game,
            line,
            weights,
            width,
            evaluation: LineEvaluation::new(game, weights),
            earnings: Earnings::new(game.points),
            trail: Trail::default(),
            children: Vec::new(),
            top,
            evaluated: 0,
        }
    }

    pub fn run(mut self, budget: &mut Budget) -> Finish {
        let Game { stars, bombs, .. } = *self.game;
        let frontier = MARGIN as u16 - 1;
        let subgoals = Subgoals::default();
        let mut states = vec![LineState {
            subgoals,
            score: 0,
            stars,
            bombs,
            frontier,
            frontier_levels: 0,
            link: Link::ROOT,
        }];
        budget.spend(50 * CostModel::NODES);
        let opening = if self.weights.tiles >= 8 * params::OPENING_TILES.get() {
            params::OPENING_TILES.get()
        } else {
            0
        };
        if let Err(stuck) = self.undo_tiles(&mut states, opening..self.weights.tiles, budget) {
            return stuck;
        }
        // Many runs that come this far get stuck on the first few tiles, which are cheap to search again.
        let (evaluation, mut tries_left) = (self.evaluation.clone(), params::OPENING_TRIES.get());
        loop {
            let finish = self.undo_opening(states.clone(), opening, budget);
            tries_left -= 1;
            let is_near_miss = finish.plan.is_none() && self.weights.tiles - finish.tiles < opening / 8;
            if !is_near_miss || tries_left == 0 || budget.is_exhausted() {
                return finish;
            }
            (self.evaluation, self.width) = (evaluation.clone(), 4 * self.width);
        }
    }

    /// Takes back the tiles at `places` of the queue, unless it gets stuck.
    fn undo_tiles(
        &mut self,
        states: &mut Vec<LineState>,
        places: Range<usize>,
        budget: &mut Budget,
    ) -> Result<(), Finish> {
        for place in places.rev() {
            let tile = self.game.queue[place];
            self.undo_stars(states, budget);
            budget.spend(self.evaluation.pass(tile, &states[0]));
            let leader = states[0];
            states.drain(..).for_each(|state| self.undo(&state, Action::Put, tile.get()));
            if !self.select(states, budget) || states.is_empty() {
                return Err(self.finish(&leader, self.weights.tiles - place - 1, None));
            }
        }
        Ok(())
    }

    /// Takes back the first `tiles`, and the stars before them.
    fn undo_opening(&mut self, mut states: Vec<LineState>, tiles: usize, budget: &mut Budget) -> Finish {
        if let Err(stuck) = self.undo_tiles(&mut states, 0..tiles, budget) {
            return stuck;
        }
        let (mut best, leader) = (None, states[0]);
        loop {
            best = states
                .iter()
                .copied()
                .chain(best)
                .filter(|state| state.subgoals.is_empty())
                .max_by_key(|state| state.score);
            std::mem::take(&mut states).iter().for_each(|state| self.undo_star(state));
            if !self.select(&mut states, budget) || states.is_empty() {
                return self.finish(
                    &best.unwrap_or(leader),
                    self.weights.tiles,
                    best.map(|state| self.trail.moves_to(state.link).into_iter().rev().collect()),
                );
            }
        }
    }

    fn finish(&self, state: &LineState, tiles: usize, plan: Option<Vec<Move>>) -> Finish {
        let owed: i64 =
            state.subgoals.iter().map(|(_, level)| 3 * self.earnings.of_chain(level, level)).sum();
        Finish { plan, score: state.score - owed, tiles, cells: usize::from(state.frontier) + 1 - MARGIN }
    }

    /// Lets `states` compete with those that lie a few stars before them.
    fn undo_stars(&mut self, states: &mut Vec<LineState>, budget: &mut Budget) {
        let mut known = None;
        for _ in 0..params::STARS_IN_A_ROW.get() {
            states
                .iter()
                .filter(|state| known.is_none_or(|length| state.link.is_since(length)))
                .for_each(|state| self.undo_star(state));
            known = Some(self.trail.len());
            if self.children.is_empty() {
                return;
            }
            let before = std::mem::take(states);
            before.iter().for_each(|&state| self.add(state, None, false));
            self.select(states, budget);
            if states.is_empty() {
                *states = before;
            }
        }
    }

    fn undo_star(&mut self, state: &LineState) {
        if let Some(stars) = state.stars.checked_sub(1) {
            for level in self.evaluation.star_levels() {
                self.undo(&LineState { stars, ..*state }, Action::Star, level);
            }
        }
    }

    /// Adds every state from which building `level` leads to `state`.
    fn undo(&mut self, state: &LineState, action: Action, level: u8) {
        let outcomes = match action {
            Action::Star => level + u8::from(level > 1)..=level + 1,
            _ => level..=TOP.min(level + 2),
        };
        for (index, (place, outcome)) in
            state.subgoals.iter().enumerate().filter(|(_, subgoal)| outcomes.contains(&subgoal.1))
        {
            let mut before = *state;
            before.subgoals.remove(index);
            self.split(before, Undone { action, place: place as u16, fate: Fate::Merged }, level, outcome);
        }
        let (line, frontier) = (self.line, usize::from(state.frontier));
        let goal = self.evaluation.goal.max(level * u8::from(action == Action::Put));
        for outcome in outcomes.filter(|&outcome| outcome <= goal) {
            // A building that merged nothing can do with the nearest cell.
            let count = if outcome == level { 1 } else { params::NEW_PLACES.get() };
            let is_apart = |&place: &usize| {
                let view = state.subgoals.view(line, place);
                view[MARGIN] == EMPTY
                    && (outcome == TOP || view[MARGIN - 1] != outcome && view[MARGIN + 1] != outcome)
            };
            let first =
                frontier + 1 + usize::from(outcome < TOP && state.frontier_levels >> outcome & 1 == 1);
            for place in line.places(first).filter(is_apart).take(count) {
                self.split(*state, Undone { action, place: place as u16, fate: Fate::Kept }, level, outcome);
            }
            let Some(bombs) = state.bombs.checked_sub(1) else { continue };
            let before = LineState { bombs, score: state.score - self.earnings.bomb_cost(outcome), ..*state };
            let leftmost = state.subgoals.iter().next().map_or(frontier, |(place, _)| place);
            for first in [leftmost.saturating_sub(8), frontier.saturating_sub(3)].into_iter().take(count) {
                if let Some(place) = line.places(first).find(is_apart) {
                    self.split(
                        before,
                        Undone { action, place: place as u16, fate: Fate::Bombed },
                        level,
                        outcome,
                    );
                }
            }
        }
    }

    /// Adds the states in which building `level` on a cell that is empty in `state` gives `outcome`.
    fn split(&mut self, mut state: LineState, undone: Undone, level: u8, outcome: u8) {
        let place = usize::from(undone.place);
        let view = state.subgoals.view(self.line, place);
        state.score += self.earnings.of_chain(level, outcome);
        state.touch(place, (2 << outcome) - (1 << level));
        undo_merges(&view, level, outcome, |merged: Merged| {
            let mut before = state;
            let fits = merged.iter().all(|&(entry, level)| {
                before.touch(place + entry - MARGIN, 1 << level);
                before.subgoals.insert(place + entry - MARGIN, level)
            });
            if fits && (undone.action == Action::Put || star_level(view, merged) == level) {
                self.add(
                    before,
                    Some(undone),
                    undone.fate != Fate::Merged && outcome > level.max(self.weights.high - 1),
                );
            }
        });
    }

    #[inline]
    fn add(&mut self, state: LineState, undone: Option<Undone>, has_new_subgoals: bool) {
        let Some(merit) = self.evaluation.of(&state, self.line, has_new_subgoals) else { return };
        let rank = (-RANKS_A_POINT * merit) as i64;
        self.evaluated += 1;
        if self.top.wants(rank) {
            let items = mix(state.stars.into(), state.bombs.into());
            let [hash, bucket] = [1, self.weights.high].map(|least| mix(state.subgoals.hash(least), items));
            self.top.offer(Candidate { rank, hash, bucket, tag: self.children.len() as u32 });
            self.children.push((state, undone));
        }
    }

    /// Moves the best children to `states`, with few that share one layout of high buildings.
    /// Says whether the budget allows going on.
    fn select(&mut self, states: &mut Vec<LineState>, budget: &mut Budget) -> bool {
        for candidate in self.top.best_first([], (self.width / 8).max(2)) {
            let (mut state, undone) = self.children[candidate.tag as usize];
            if let Some(Undone { action, place, fate }) = undone {
                let cell = self.game.board.size().cell(usize::from(place) - MARGIN);
                if fate == Fate::Bombed {
                    state.link = self.trail.extend(state.link, Move { action: Action::Bomb, cell });
                }
                state.link = self.trail.extend(state.link, Move { action, cell });
            }
            states.push(state);
        }
        self.children.clear();
        self.top.reset(self.width, i64::MAX);
        budget.spend(NODES_PER_CHILD * (2 + std::mem::take(&mut self.evaluated)))
            && (self.trail.len() as u64) < (budget.memory() / Self::BYTES_PER_STATE).min(1 << 31)
    }
}
