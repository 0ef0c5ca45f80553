//! One episode: a beam that takes a stretch of the queue back, from a plot with the goals to an empty one.

use gridwright_base::Budget;

use super::agenda::Goal;
use super::plot::Plot;
use super::rank::Ranker;
use super::stretch::Stretch;
use super::undo::{State, Undoer, Undone};
use crate::search::arrival::Arrival;
use crate::search::kit::{BackwardBeam, Effort, Link, Snapshot, Trail, persist};
use crate::search::params::episode as params;
use crate::{Action, Level, Move};

pub struct Episode<'a> {
    pub plot: Plot,
    pub goals: &'a [Goal],
    /// It plays all of these tiles, or a few less.
    pub tiles: &'a [Level],
    pub stars: u32,
    pub bombs: u32,
}

impl Episode<'_> {
    /// The moves that make the goals, and leave other buildings only on spare cells.
    pub fn play(&self, arrival: &mut Arrival, effort: Effort, budget: &mut Budget) -> Option<Vec<Move>> {
        persist(&mut Descent::new(self, arrival, budget), effort, budget).ok()
    }
}

struct Descent<'a> {
    episode: &'a Episode<'a>,
    undoer: Undoer<'a>,
    last_board: State,
    now: Snapshot<Vec<State>>,
    trail: Trail,
}

impl<'a> Descent<'a> {
    fn new(episode: &'a Episode, arrival: &'a mut Arrival, budget: &mut Budget) -> Self {
        let &Episode { ref plot, goals, tiles, stars, bombs } = episode;
        let mut layout = [0; 10];
        layout[0] = plot.all;
        for (cell, goal) in goals.iter().enumerate() {
            layout[0] ^= 1 << cell;
            layout[usize::from(goal.level)] ^= 1 << cell;
        }
        let mut last_board = State {
            layout,
            held: [0; 10],
            stars,
            bombs,
            goals: plot.all ^ layout[0],
            link: Link::ROOT,
            pending: None,
        };
        last_board.hold();
        let longest_chain = plot.cells.iter().map(|cell| cell.sides.count_ones()).max().unwrap_or(0);
        let stretch =
            Stretch::new(tiles, goals.iter().map(|goal| goal.mass).sum(), arrival, longest_chain as usize);
        let undoer = Undoer::new(plot, Ranker::new(plot, arrival), stretch, last_board, budget.random());
        let now = Snapshot { placed: tiles.len(), layer: Vec::new() };
        Self { episode, undoer, last_board, now, trail: Trail::default() }
    }

    /// Adds the best of the boards offered to the layer, the best first.
    fn collect(&mut self, width: usize) {
        for candidate in self.undoer.top.best_first([], width / params::BUCKETS.get() + 2) {
            let mut state = self.undoer.offered[candidate.tag as usize];
            state.hold();
            if let Some((undone, cell)) = state.pending.take() {
                let cell = self.episode.plot.cells[usize::from(cell)].cell;
                let actions: &[Action] = match undone {
                    Undone::Put | Undone::PutAndLeave(_) => &[Action::Put],
                    Undone::PutAndBomb(_) => &[Action::Bomb, Action::Put],
                    Undone::Star => &[Action::Star],
                };
                for &action in actions {
                    state.link = self.trail.extend(state.link, Move { action, cell });
                }
            }
            self.now.layer.push(state);
        }
    }

    fn undo_stars(&mut self, width: usize) {
        let mut first = 0;
        for round in 0..params::STARS_IN_A_ROW.get() {
            let width = (width >> (2 + round)).max(2);
            self.undoer.begin(width, self.now.placed);
            for state in self.now.layer[first..].iter().filter(|state| state.stars > 0) {
                self.undoer.undo_star(state);
            }
            first = self.now.layer.len();
            self.collect(width);
            if first == self.now.layer.len() {
                break;
            }
        }
    }
}

impl BackwardBeam for Descent<'_> {
    type Layer = Vec<State>;
    const BYTES_A_BOARD: usize = size_of::<State>();

    fn now(&mut self) -> (&mut Snapshot<Vec<State>>, &mut Trail) {
        (&mut self.now, &mut self.trail)
    }

    fn resume(&mut self, snapshot: Option<&Snapshot<Vec<State>>>, salt: u64, _: usize, _: &mut Budget) {
        self.undoer.salt = salt;
        self.now =
            snapshot.cloned().unwrap_or(Snapshot { placed: self.episode.tiles.len(), layer: Vec::new() });
    }

    fn step_back(&mut self, width: usize, budget: &mut Budget) -> bool {
        let tiles = self.episode.tiles;
        if tiles.len() - self.now.placed <= params::LAST_TILES.get().min(tiles.len() / 4) {
            self.now.layer.push(self.last_board);
        }
        if self.now.placed == 0 || self.now.layer.is_empty() {
            return false;
        }
        self.undo_stars(width);
        self.now.placed -= 1;
        self.undoer.begin(width, self.now.placed);
        for state in self.now.layer.drain(..) {
            if budget.spend(self.undoer.take_nodes()) {
                self.undoer.undo_put(&state, tiles[self.now.placed].index());
            }
        }
        self.collect(width);
        true
    }

    fn arrive(&mut self, _: usize, _: &mut Budget) -> Option<Vec<Move>> {
        let arrived = self.now.layer.iter().filter(|state| state.layout[0] == self.episode.plot.all);
        let thriftiest =
            arrived.max_by_key(|state| (state.stars, state.bombs, state.held[0].count_zeros()))?;
        Some(self.trail.moves_to(thriftiest.link).into_iter().rev().collect())
    }
}
