//! `anneal`: simulated annealing on a whole plan.
//!
//! A trial changes one move and replays the rest as intents. An intent whose cell is taken, or that no longer
//! merges as far as it did, goes to the best cell nearby; a bomb without a target is dropped. So every
//! trial is a legal plan. Late moves are changed most often, since they are cheap to replay and break least.

use gridwright_base::{Budget, Cell, Incumbent, Random, Turn};

use crate::board::{EMPTY, Earnings, PaddedBoard, Spot, TOP};
use crate::search::params::anneal as params;
use crate::{Action, Game, Move};

/// The bytes for each move of the plan: two drafts, their snapshots and the incumbent's copies.
const BYTES_FOR_MOVE: u64 = 96;

#[derive(Default)]
pub(super) struct Anneal {
    /// For each thread, the nodes of its next round.
    rounds: Vec<u64>,
}

impl Anneal {
    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        let (game, shortest) = (incumbent.puzzle(), params::FIRST_ROUND_NODES.get());
        let builds = game.queue.len() as u64 + u64::from(game.stars);
        if (builds + builds.min(game.bombs.into())) * BYTES_FOR_MOVE > budget.memory() {
            budget.run_out_of_memory();
            return Turn::Retired;
        }
        self.rounds.resize(budget.threads(), shortest);
        incumbent.race(budget, &mut self.rounds, |round, incumbent, budget| {
            while !incumbent.is_settled() && !budget.is_exhausted() {
                let nodes = budget.nodes_left().map_or(*round, |left| left.max(shortest).min(*round));
                budget.capped(nodes, |budget| cool(incumbent, nodes, budget));
                *round = nodes.saturating_mul(2);
            }
        });
        Turn::Paused
    }
}

/// One round, from the incumbent's plan.
fn cool(incumbent: &mut Incumbent<Game>, nodes: u64, budget: &mut Budget) {
    let game = incumbent.puzzle();
    let mut random = budget.random();
    let mut draft = Draft::new(game, incumbent.plan().map_or(&[], Vec::as_slice));
    let mut best = incumbent.value().unwrap_or(0);
    while !incumbent.is_settled() {
        let temperature = params::HEAT.get() * best as f64 * (1.0 - budget.spent() as f64 / nodes as f64);
        let Some(score) = draft.try_change(&mut random, budget) else { return };
        if score as f64 >= draft.score as f64 - temperature * exponential(&mut random) {
            draft.accept(score);
        }
        if draft.score > best {
            best = draft.score;
            budget.spend(2 * draft.intents.len() as u64);
            incumbent.offer(draft.plan(), "anneal");
        }
    }
}

/// Nearly an exponential variate, by arithmetic that is the same on every machine.
fn exponential(random: &mut Random) -> f64 {
    (f64::from(random.bits().leading_zeros()) + random.fraction()) * std::f64::consts::LN_2
}

#[derive(Clone, Copy)]
struct IntendedMove {
    action: Action,
    spot: u32,
    /// How many merges it set off when it was last played.
    merges: u8,
}

/// A game under way.
#[derive(Clone)]
struct Replay<'a> {
    game: &'a Game,
    earnings: Earnings,
    board: PaddedBoard,
    placed: usize,
    stars: u32,
    bombs: u32,
    score: i64,
    work: u64,
}

impl Replay<'_> {
    /// Plays an intent, or the nearest thing to it, or nothing.
    fn repair(&mut self, intent: IntendedMove) -> Option<IntendedMove> {
        let (action, wanted) = (intent.action, intent.spot as Spot);
        self.work += 1;
        let tile = match action {
            Action::Put => Some(self.game.queue.get(self.placed)?.get()),
            Action::Star if self.stars > 0 => None,
            Action::Bomb if self.bombs > 0 && self.board.level(wanted) != EMPTY => {
                self.bombs -= 1;
                self.score -= self.earnings.bomb_cost(self.board.level(wanted));
                self.board.set(wanted, EMPTY);
                return Some(intent);
            }
            _ => return None,
        };
        let is_fine = self.board.level(wanted) == EMPTY
            && (intent.merges == 0 || self.merges(wanted, tile) >= intent.merges);
        let spot = if is_fine { wanted } else { self.substitute(wanted, tile)? };
        let level = tile.unwrap_or_else(|| self.board.star_level(spot));
        let outcome = self.board.build(spot, level, |_, _| {});
        self.score += self.earnings.of_chain(level, outcome);
        match tile {
            Some(_) => self.placed += 1,
            None => self.stars -= 1,
        }
        Some(IntendedMove { action, spot: spot as u32, merges: outcome - level })
    }

    fn merges(&self, spot: Spot, tile: Option<u8>) -> u8 {
        let level = tile.unwrap_or_else(|| self.board.star_level(spot));
        self.board.outcome(spot, level) - level
    }

    /// The empty cell near `wanted` that earns most, then has most neighbours of its level, then is nearest.
    fn substitute(&mut self, wanted: Spot, tile: Option<u8>) -> Option<Spot> {
        let (board, size) = (&self.board, self.game.board.size());
        let centre = board.cell(wanted);
        let span =
            |at: u16, end: u16| at.saturating_sub(params::REACH.get())..end.min(at + params::REACH.get() + 1);
        let mut best = None;
        for row in span(centre.row, size.rows) {
            for cell in span(centre.column, size.columns).map(|column| Cell::new(row, column)) {
                let spot = board.spot(cell);
                if board.level(spot) == EMPTY {
                    let level = tile.unwrap_or_else(|| board.star_level(spot));
                    let outcome = board.outcome(spot, level);
                    let has_like =
                        outcome < TOP && board.sides(spot).iter().any(|&side| board.level(side) == outcome);
                    best = best.max(Some((outcome, has_like, u32::MAX - cell.distance(centre), spot)));
                    self.work += 1;
                }
            }
        }
        self.work += 2;
        best.map(|(.., spot)| spot)
    }
}

/// The current plan, and the trial that may replace its end.
struct Draft<'a> {
    intents: Vec<IntendedMove>,
    score: i64,
    /// The game before every `interval`th move, as far as it has been needed.
    snapshots: Vec<Replay<'a>>,
    interval: usize,
    /// The trial keeps this many moves, and goes on with `ending`.
    kept: usize,
    ending: Vec<IntendedMove>,
}

impl<'a> Draft<'a> {
    fn new(game: &'a Game, plan: &[Move]) -> Self {
        let (earnings, board) = (Earnings::new(game.points), PaddedBoard::new(&game.board));
        let start = Replay {
            game,
            earnings,
            board,
            placed: 0,
            stars: game.stars,
            bombs: game.bombs,
            score: 0,
            work: 0,
        };
        let mut run = start.clone();
        let intent = |played: &Move| IntendedMove {
            action: played.action,
            spot: start.board.spot(played.cell) as u32,
            merges: 0,
        };
        let intents = plan.iter().filter_map(|played| run.repair(intent(played))).collect();
        let interval = 8 + game.board.size().area() / 16;
        Self { intents, score: run.score, snapshots: vec![start], interval, kept: 0, ending: Vec::new() }
    }

    fn plan(&self) -> Vec<Move> {
        let board = &self.snapshots[0].board;
        self.intents
            .iter()
            .map(|intent| Move { action: intent.action, cell: board.cell(intent.spot as Spot) })
            .collect()
    }

    fn accept(&mut self, score: i64) {
        self.score = score;
        self.intents.truncate(self.kept);
        self.intents.append(&mut self.ending);
        self.snapshots.truncate(self.kept / self.interval + 1);
    }

    /// The game after the first `moves` of the plan.
    fn run_to(&mut self, moves: usize) -> Replay<'a> {
        let latest = (moves / self.interval).min(self.snapshots.len() - 1);
        let mut run = Replay { work: self.interval as u64 / 4, ..self.snapshots[latest].clone() };
        for index in latest * self.interval..moves {
            run.repair(self.intents[index]);
            if index + 1 == self.snapshots.len() * self.interval {
                self.snapshots.push(run.clone());
            }
        }
        run
    }

    /// Plays a trial and returns its score, or `None` if the budget ends first.
    fn try_change(&mut self, random: &mut Random, budget: &mut Budget) -> Option<i64> {
        let length = self.intents.len();
        let scale = 2 << random.below((length + 1).ilog2() as usize + 2);
        self.kept = length - random.below(scale.min(length + 1));
        let mut run = self.run_to(self.kept);
        let mut rest = self.intents[self.kept..].iter().copied().peekable();
        let mut last = self.intents.get(self.kept).or(self.intents.last()).map(|intent| intent.spot as Spot);
        let spot = somewhere_near(last, &run, random) as u32;
        let action = match (random.below(10), run.board.level(spot as Spot)) {
            (0, _) => {
                rest.next_if(|intent| intent.action != Action::Put).map_or(Some(Action::Star), |_| None)
            }
            (1, 1..) => Some(Action::Bomb),
            _ => rest.next().map(|intent| intent.action),
        };
        self.ending.clear();
        let changed = action.map(|action| IntendedMove { action, spot, merges: 0 });
        for intent in changed.into_iter().chain(rest) {
            let repaired = run.repair(intent);
            self.ending.extend(repaired);
            last = repaired.map(|intent| intent.spot as Spot).or(last);
            budget.spend(std::mem::take(&mut run.work)).then_some(())?;
            if repaired.is_none() && intent.action == Action::Put {
                break;
            }
        }
        // The plan may now last longer than the one that it came from.
        let mut spot = last.map_or(spot, |spot| spot as u32);
        while let Some(repaired) = [Action::Put, Action::Star]
            .into_iter()
            .find_map(|action| run.repair(IntendedMove { action, spot, merges: u8::MAX }))
        {
            self.ending.push(repaired);
            spot = repaired.spot;
            budget.spend(std::mem::take(&mut run.work)).then_some(())?;
        }
        budget.spend(run.work).then_some(run.score)
    }
}

/// A cell within reach of `spot`, or now and then anywhere.
fn somewhere_near(spot: Option<Spot>, run: &Replay, random: &mut Random) -> Spot {
    let size = run.game.board.size();
    let Some(centre) = spot.filter(|_| random.chance(0.8)).map(|spot| run.board.cell(spot)) else {
        return run.board.spot(size.cell(random.below(size.area())));
    };
    let mut near = |at: u16, end: u16| {
        random.between(
            at.saturating_sub(params::REACH.get()).into(),
            (at + params::REACH.get()).min(end - 1).into(),
        ) as u16
    };
    run.board.spot(Cell::new(near(centre.row, size.rows), near(centre.column, size.columns)))
}
