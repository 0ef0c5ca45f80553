//! `greedy`: play the move that looks best now, and spend the items by rules of thumb.
//!
//! A star goes to the largest merge of a level that the queue no longer holds, or to any merge when room or
//! the queue runs out. A bomb removes a low building that blocks the next tile's merge when room is short,
//! or the cheapest building when there is none.
//!
//! Only the latest few cells that suit a level are tried, so a move costs the same on any board.

use gridwright_base::{Budget, Incumbent};

use super::evaluation::Evaluation;
use super::evaluation::Formula;
use super::kit::BYTES_A_MOVE;
use crate::board::{EMPTY, Earnings, PaddedBoard, Spot, TOP};
use crate::bound::Tally;
use crate::search::params::greedy as params;
use crate::{Action, Game, Move, Position};

/// Replaying a plan and writing it out take about as long as playing it.
const SHARE_FOR_PLAY: f64 = 0.45;
/// The budget is asked once in this many moves, so even a spent one gets a plan that scores.
const MOVES_AT_ONCE: usize = 64;

/// Plays the game from its start, and on from the end of the incumbent's plan.
pub(super) fn solve(incumbent: &mut Incumbent<Game>, budget: &mut Budget, evaluation: Evaluation) {
    let given = incumbent.plan().filter(|plan| !plan.is_empty()).cloned();
    for opening in given.into_iter().chain([Vec::new()]) {
        if incumbent.value() > Some(0) && budget.is_exhausted() {
            return;
        }
        let Ok(position) = incumbent.puzzle().replay(&opening) else { continue };
        let plan = budget.portion(SHARE_FOR_PLAY, |budget| {
            Player::new(&position, evaluation.formula()).finish(opening, budget)
        });
        incumbent.offer(plan, "greedy");
    }
}

/// Extends `plan`, which leads to `position`, for as long as that pays.
pub(super) fn complete(position: &Position, plan: Vec<Move>, budget: &mut Budget) -> Vec<Move> {
    Player::new(position, None).finish(plan, budget)
}

/// For each level, cells that may suit it, the latest last. Stale ones are dropped when they are met.
struct Shortlists {
    spots: [Vec<u32>; 10],
    /// For each cell, a bit for each list that holds it.
    listed: Vec<u16>,
}

impl Shortlists {
    fn new(board: &PaddedBoard) -> Self {
        Self { spots: Default::default(), listed: vec![0; board.levels().len()] }
    }

    fn add(&mut self, level: u8, spot: Spot) {
        if self.listed[spot] & 1 << level == 0 {
            self.listed[spot] |= 1 << level;
            self.spots[usize::from(level)].push(spot as u32);
        }
    }

    /// Appends up to `count` of the latest cells that still suit `level`.
    fn latest(&mut self, level: u8, count: usize, suits: impl Fn(Spot) -> bool, found: &mut Vec<Spot>) {
        let (list, first) = (&mut self.spots[usize::from(level)], found.len());
        while found.len() < first + count {
            let Some(spot) = list.pop().map(|spot| spot as Spot) else { break };
            match suits(spot) {
                true => found.push(spot),
                false => self.listed[spot] &= !(1 << level),
            }
        }
        list.extend(found[first..].iter().rev().map(|&spot| spot as u32));
    }
}

/// A place to build, and what would come of it.
#[derive(Clone, Copy)]
struct Site {
    spot: Spot,
    level: u8,
    outcome: u8,
}

struct Player<'a> {
    queue: &'a [crate::Level],
    board: PaddedBoard,
    earnings: Earnings,
    formula: Option<Formula>,
    /// With the empty cells as level 0.
    tally: Tally,
    bombs: u32,
    score: i64,
    /// The cells that hold each level, or are empty.
    holding: Shortlists,
    /// The empty cells beside each level.
    beside: Shortlists,
    candidates: Vec<Spot>,
    vanished: Vec<(Spot, u8)>,
    work: u64,
}

impl<'a> Player<'a> {
    fn new(position: &Position<'a>, formula: Option<Formula>) -> Self {
        let board = PaddedBoard::new(position.board());
        let spots: Vec<Spot> = board.spots().rev().collect();
        let mut player = Self {
            queue: position.queue(),
            earnings: Earnings::new(position.game().points),
            formula,
            tally: Tally { on_board: [0; 10], ..Tally::of(position) },
            bombs: position.bombs(),
            score: position.score(),
            holding: Shortlists::new(&board),
            beside: Shortlists::new(&board),
            board,
            candidates: Vec::new(),
            vanished: Vec::new(),
            work: 0,
        };
        spots.into_iter().for_each(|spot| player.enlist(spot));
        player
    }

    /// Extends `plan` until nothing can be played, and cuts it where it scored most.
    fn finish(mut self, mut plan: Vec<Move>, budget: &mut Budget) -> Vec<Move> {
        let longest = budget.memory() / BYTES_A_MOVE;
        let mut best = (self.score, plan.len());
        while (plan.len() as u64) < longest
            && let Some((action, spot)) = self.choose()
        {
            self.play(action, spot);
            plan.push(Move { action, cell: self.board.cell(spot) });
            best = best.max((self.score, plan.len()));
            if plan.len().is_multiple_of(MOVES_AT_ONCE) && !budget.spend(std::mem::take(&mut self.work)) {
                break;
            }
        }
        budget.spend(self.work);
        plan.truncate(best.1);
        plan
    }

    fn choose(&mut self) -> Option<(Action, Spot)> {
        let next = self.queue.first().map(|level| level.get()).or((self.tally.stars > 0).then_some(1))?;
        let room = self.tally.on_board[0];
        let Some(site) = self.best_site(next) else {
            let target = self.blocker(next).or_else(|| self.cheapest_building());
            return target.filter(|_| self.bombs > 0).map(|spot| (Action::Bomb, spot));
        };
        let is_last_chance = self.queue.is_empty() || (room == 1 && site.outcome == next);
        if let Some(spot) = self.best_star(is_last_chance) {
            return Some((Action::Star, spot));
        }
        if site.outcome == next
            && room <= 2
            && let Some(spot) = self.blocker(next)
        {
            return Some((Action::Bomb, spot));
        }
        Some((if self.queue.is_empty() { Action::Star } else { Action::Put }, site.spot))
    }

    fn best_site(&mut self, level: u8) -> Option<Site> {
        self.list_sites(level);
        self.holding.latest(EMPTY, 1, |spot| self.board.level(spot) == EMPTY, &mut self.candidates);
        let mut best: Option<(i64, Site)> = None;
        for index in 0..self.candidates.len() {
            let spot = self.candidates[index];
            let site = Site { spot, level, outcome: self.board.outcome(spot, level) };
            let worth = self.worth(site);
            if best.is_none_or(|(most, _)| worth > most) {
                best = Some((worth, site));
            }
        }
        best.map(|(_, site)| site)
    }

    fn list_sites(&mut self, level: u8) {
        let board = &self.board;
        let suits = |spot| {
            board.level(spot) == EMPTY && board.sides(spot).iter().any(|&side| board.level(side) == level)
        };
        self.candidates.clear();
        self.beside.latest(level, params::CANDIDATES.get(), suits, &mut self.candidates);
        self.work += 1 + self.candidates.len() as u64;
    }

    fn worth(&mut self, site: Site) -> i64 {
        let score = self.score + self.earnings.of_chain(site.level, site.outcome);
        let Some(formula) = self.formula else { return score };
        let mut counts = self.tally.on_board;
        self.board.preview(site.spot, site.level, &mut self.vanished);
        self.work += self.vanished.len() as u64;
        for (_, level) in self.vanished.drain(..) {
            counts[usize::from(level)] -= 1;
        }
        counts[usize::from(site.outcome)] += 1;
        formula(score, &counts)
    }

    /// The highest merge that is worth a star. At the last chance, any is.
    fn best_star(&mut self, is_last_chance: bool) -> Option<Spot> {
        let Tally { on_board, in_queue, stars } = self.tally;
        let is_wanted =
            |level: usize| stars > 0 && on_board[level] >= 2 && (is_last_chance || in_queue[level] == 0);
        (1..TOP).rev().filter(|&level| is_wanted(level.into())).find_map(|level| {
            self.list_sites(level);
            self.candidates.iter().copied().find(|&spot| self.board.merging(spot) >> level == 1)
        })
    }

    /// The low building whose place would earn `next` most by a merge, net of the bomb.
    fn blocker(&mut self, next: u8) -> Option<Spot> {
        let mut best = None;
        for level in (1..=params::HIGHEST_BLOCKER.get()).filter(|_| self.bombs > 0) {
            self.candidates.clear();
            self.holding.latest(
                level,
                params::CANDIDATES.get(),
                |spot| self.board.level(spot) == level,
                &mut self.candidates,
            );
            self.work += self.candidates.len() as u64;
            for &spot in &self.candidates {
                self.board.set(spot, EMPTY);
                let outcome = self.board.outcome(spot, next);
                self.board.set(spot, level);
                let gain = self.earnings.of_chain(next, outcome) - self.earnings.bomb_cost(level);
                best = best.max((outcome > next && gain > 0).then_some((gain, spot)));
            }
        }
        best.map(|(_, spot)| spot)
    }

    fn cheapest_building(&mut self) -> Option<Spot> {
        let standing = (1..=TOP).filter(|&level| self.tally.on_board[usize::from(level)] > 0);
        let level = standing.min_by_key(|&level| self.earnings.bomb_cost(level))?;
        self.candidates.clear();
        self.holding.latest(level, 1, |spot| self.board.level(spot) == level, &mut self.candidates);
        self.candidates.pop()
    }

    fn play(&mut self, action: Action, spot: Spot) {
        let before = self.board.level(spot);
        match action {
            Action::Put => {
                let level = self.queue[0];
                self.queue = &self.queue[1..];
                self.tally.in_queue[level.index()] -= 1;
                self.build(spot, level.get());
            }
            Action::Star => {
                self.tally.stars -= 1;
                self.build(spot, self.board.star_level(spot));
            }
            Action::Bomb => {
                self.bombs -= 1;
                self.score -= self.earnings.bomb_cost(before);
                self.board.set(spot, EMPTY);
            }
        }
        self.vanished.push((spot, before));
        while let Some((spot, level)) = self.vanished.pop() {
            self.tally.on_board[usize::from(level)] -= 1;
            self.enlist(spot);
            self.work += 1;
        }
    }

    fn build(&mut self, spot: Spot, level: u8) {
        let outcome = self.board.build(spot, level, |spot, level| self.vanished.push((spot, level)));
        self.score += self.earnings.of_chain(level, outcome);
    }

    /// Counts a cell that has changed, and lists it and its neighbours for the levels that they now suit.
    fn enlist(&mut self, spot: Spot) {
        let level = self.board.level(spot);
        self.tally.on_board[usize::from(level)] += 1;
        self.holding.add(level, spot);
        for side in self.board.sides(spot) {
            match (level, self.board.level(side)) {
                (EMPTY, other @ 1..=TOP) => self.beside.add(other, spot),
                (1..=TOP, EMPTY) => self.beside.add(level, side),
                _ => {}
            }
        }
    }
}
