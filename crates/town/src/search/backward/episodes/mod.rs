//! `backward` in episodes: plan the few high buildings that decide a score, then make them a few at a time.
//!
//! One descent through a whole game fails if any of its buildings is out of reach, and on walled, narrow
//! and overfull boards counting cannot tell which are. Here an agenda says what the room allows. Each episode
//! that succeeds is kept, and one that fails changes only the rest of the agenda. The starting buildings are
//! left standing.

mod agenda;
mod blueprint;
mod episode;
mod freehand;
mod goal;
mod plot;

use gridwright_base::{Budget, Incumbent, Random, Turn};
use hashbrown::HashSet;

use self::agenda::{Agenda, Scheduler};
use self::episode::{Episode, Stuck};
use self::goal::{Goal, Kind};
use self::plot::Plot;
use super::NAME;
use crate::board::{EMPTY, PaddedBoard, Spot};
use crate::bound::Tally;
use crate::search::design::difficulty::Difficulty;
use crate::search::kit::{Completion, NODES_TO_REPLAY, offer_completed};
use crate::search::params::episodes as params;
use crate::{Action, Game, Move, Position};

/// A goal's design seldom reaches further from its cell.
const MARGIN: u16 = 3;
/// Several goals share an episode only on a bitboard of this many bits.
const BITS_AT_ONCE: usize = 128;
/// On a larger board, choosing the goals takes longer than making them.
const LARGEST_AREA: usize = 10_000;
/// About the least that an episode takes for a tile.
const NODES_A_TILE: f64 = 500.0;

pub(in crate::search) struct Episodes {
    completion: Completion,
    /// One for each thread.
    workers: Vec<EpisodeWorker>,
}

impl Episodes {
    pub fn new(completion: Completion) -> Self {
        Self { completion, workers: Vec::new() }
    }

    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        let game = incumbent.puzzle();
        if game.board.size().area() > LARGEST_AREA {
            return Turn::Retired;
        }
        self.workers.resize_with(budget.threads(), || EpisodeWorker::new(game));
        incumbent.race(budget, &mut self.workers, |worker, incumbent, budget| {
            worker.resume(incumbent, self.completion, budget);
        });
        let is_of_use = |worker: &EpisodeWorker| !worker.kinds.is_empty();
        if self.workers.iter().any(is_of_use) { Turn::Paused } else { Turn::Retired }
    }
}

/// How an episode is played.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Freehand,
    Blueprint,
}

/// Some episodes in a row.
#[derive(Clone, Default)]
struct Serial {
    plan: Vec<Move>,
    /// The length of the plan before each episode.
    starts: Vec<usize>,
    score: i64,
}

struct EpisodeWorker {
    difficulty: Difficulty,
    kinds: Vec<Kind>,
    banned: HashSet<(Spot, usize)>,
    /// How many tiles a unit of difficulty has been found to take.
    slowness: f64,
    /// For each [`Way`], the tiles of the goals that it has made, and the nodes that it has taken.
    records: [(f64, f64); 2],
    best: Serial,
    current: Serial,
    /// What is to follow `current`.
    agenda: Agenda,
}

impl EpisodeWorker {
    fn new(game: &Game) -> Self {
        let tiles = Tally::of(&game.start()).in_queue;
        let difficulty = Difficulty::new(PaddedBoard::new(&game.board), &tiles);
        Self {
            kinds: Kind::all(game, &tiles, &difficulty),
            difficulty,
            slowness: params::SLOWNESS.get(),
            records: [(100.0, params::FIRST_NODES.get()); 2],
            banned: HashSet::new(),
            best: Serial::default(),
            current: Serial::default(),
            agenda: Agenda::default(),
        }
    }

    /// Plays episodes until the budget ends, or no agenda promises to beat the incumbent.
    fn resume(&mut self, incumbent: &mut Incumbent<Game>, completion: Completion, budget: &mut Budget) {
        let (game, mut random, mut idle) = (incumbent.puzzle(), budget.random(), 0);
        budget.spend(NODES_TO_REPLAY * self.current.plan.len() as u64);
        let mut position =
            game.replay(&self.current.plan).expect("episodes are replayed before they are kept");
        while !incumbent.is_settled() && !budget.is_exhausted() && idle < params::MOST_IDLE_AGENDAS.get() {
            if self.difficulty.bytes() > budget.memory() / 2 {
                return self.kinds.clear();
            }
            if self.agenda.goals.is_empty() {
                self.schedule(&position, params::FRESH_STARTS.get(), params::TRIALS.get(), budget);
            }
            let promise = (position.score() as f64 + self.agenda.points) * params::OPTIMISM.get();
            let is_promising = promise > incumbent.value().unwrap_or(0) as f64;
            match self.agenda.goals.first() {
                _ if budget.is_exhausted() => return,
                Some(goal) if is_promising => {
                    if budget
                        .nodes_left()
                        .is_some_and(|left| (left as f64) < NODES_A_TILE * self.kinds[goal.kind].tiles)
                    {
                        break;
                    }
                    self.advance(&mut position, &mut random, budget);
                    if position.score() > incumbent.value().unwrap_or(0) {
                        budget.spend(NODES_TO_REPLAY * self.current.plan.len() as u64);
                        incumbent.offer(self.current.plan.clone(), NAME);
                    }
                    idle = 0;
                }
                _ => {
                    if is_promising && idle == 0 {
                        let share = params::COMPLETION_SHARE.get();
                        offer_completed(
                            incumbent,
                            self.current.plan.clone(),
                            NAME,
                            (completion, share),
                            budget,
                        );
                    }
                    self.start_again(game, &mut random);
                    budget.spend(NODES_TO_REPLAY * self.current.plan.len() as u64);
                    position = game.replay(&self.current.plan).expect("so are their beginnings");
                    idle += 1;
                }
            }
        }
    }

    fn scheduler(&self, position: &Position) -> Scheduler<'_> {
        Scheduler::new(position, &self.difficulty, &self.kinds, &self.banned, self.slowness)
    }

    fn schedule(&mut self, position: &Position, fresh_starts: usize, trials: usize, budget: &mut Budget) {
        let goals = std::mem::take(&mut self.agenda.goals);
        self.agenda = self.scheduler(position).search(goals, fresh_starts, trials, budget);
    }

    /// Goes back to before one of the best episodes so far, and forgives some failures.
    fn start_again(&mut self, game: &Game, random: &mut Random) {
        if self.current.score > self.best.score {
            self.best = self.current.clone();
        }
        self.current = self.best.clone();
        let kept = (self.best.starts.len() as f64 * random.fraction() * random.fraction()) as usize;
        self.current.plan.truncate(self.best.starts.get(kept).copied().unwrap_or(0));
        self.current.starts.truncate(kept);
        self.current.score = 0;
        self.agenda = Agenda::default();
        self.banned.clear();
        for kind in &mut self.kinds {
            kind.credit = params::MOST_FAILURES.get();
            kind.limit = (kind.limit * params::FORGIVENESS.get())
                .min(Kind::first_limit(game) + params::MOST_FORGIVEN.get());
        }
    }

    /// Plays the agenda's first goals, or learns that the very first is out of reach.
    fn advance(&mut self, position: &mut Position, random: &mut Random, budget: &mut Budget) {
        let board = PaddedBoard::new(position.board());
        let (mut failures, began) = ([0; 2], budget.spent());
        for _ in 0..params::ATTEMPTS.get() {
            let way = self.choose_way(failures, random);
            let (plot, count) = self.gather(position, &board, way, failures[way as usize]);
            let (mut episode, before) =
                (self.episode(position, &board, count, failures[way as usize]), budget.spent());
            let result = match way {
                Way::Freehand => freehand::play(&episode, plot, budget),
                Way::Blueprint => blueprint::play(&mut episode, budget),
            };
            let (count, waste) = (episode.goals.len(), episode.waste);
            let tiles: f64 = episode.goals.iter().map(|(_, kind)| kind.tiles).sum();
            self.records[way as usize].1 += (budget.spent() - before) as f64;
            failures[way as usize] += 1;
            let mut after = position.clone();
            match result {
                // A star near the plot's edge may see a pair that lies partly outside.
                Ok(moves) if moves.iter().all(|&played| after.play(played).is_ok()) => {
                    self.records[way as usize].0 += tiles;
                    self.learn((after.placed() - position.placed()) as f64 / tiles - 1.0, waste);
                    *position = after;
                    self.current.starts.push(self.current.plan.len());
                    self.current.plan.extend(moves);
                    self.current.score = position.score();
                    self.agenda.goals.drain(..count).for_each(|goal| self.kinds[goal.kind].credit += 1);
                    return self.schedule(position, 0, params::TRIALS.get() / 20, budget);
                }
                _ if budget.is_exhausted() => return,
                Err(Stuck(place))
                    if place < params::MOST_SET_ASIDE.get() && self.set_aside(position, place + 1) =>
                {
                    return self.schedule(position, 0, 0, budget);
                }
                _ => {}
            }
            // There is little time for more attempts at so dear a goal.
            let spent = budget.spent() - began;
            if spent > params::DEAR_FAILURE.get()
                && budget.nodes_left().is_some_and(|left| left < params::FAILURES_IN_TURN.get() * spent)
            {
                break;
            }
        }
        self.give_way(position, &board, budget);
    }

    /// Puts off the agenda's first goal, which has failed. Only if that does not help is it taken to be too hard.
    fn give_way(&mut self, position: &Position, board: &PaddedBoard, budget: &mut Budget) {
        let first = self.agenda.goals[0];
        let Kind { need, tiles, credit, .. } = self.kinds[first.kind];
        for kind in self
            .kinds
            .iter_mut()
            .filter(|kind| kind.need.level == need.level && kind.need.stars <= need.stars)
        {
            kind.credit = kind.credit.saturating_sub(1);
        }
        if credit > 1 && self.put_off(position, params::POSTPONEMENT.get() * tiles) {
            return;
        }
        self.banned.insert((first.spot, first.kind));
        if let difficulty @ 1.. = self.difficulty.on_board(board, first.spot, need) {
            let (limit, hardness) = (&mut self.kinds[first.kind].limit, f64::from(difficulty) / tiles);
            *limit = params::RETREAT.get() * limit.min(params::AFTER_FAILURE.get() * hardness);
        }
        self.schedule(position, 1, params::TRIALS.get() / 4, budget);
    }

    /// Lets goals of other kinds and of that many `tiles` go before the first, so that it meets another part of the
    /// queue. Says whether the agenda allows that.
    fn put_off(&mut self, position: &Position, mut tiles: f64) -> bool {
        let (mut scheduler, mut agenda, mut ahead) = (self.scheduler(position), self.agenda.clone(), 0);
        for index in 1..agenda.goals.len() {
            let mut moved = agenda.goals.clone();
            moved[ahead..=index].rotate_right(1);
            if tiles > 0.0 && moved[ahead].kind != self.agenda.goals[0].kind {
                let changed = scheduler.playable(moved);
                if changed.goals.len() == agenda.goals.len() {
                    tiles -= self.kinds[changed.goals[ahead].kind].tiles;
                    (agenda, ahead) = (changed, ahead + 1);
                }
            }
        }
        if ahead > 0 {
            self.agenda = agenda;
        }
        ahead > 0
    }

    /// Each way is as likely as the square of its tiles for a node, and less so for its `failures` at this goal.
    fn choose_way(&self, failures: [usize; 2], random: &mut Random) -> Way {
        let [freehand, blueprint] = [0, 1].map(|way| {
            let rate = self.records[way].0 / self.records[way].1 / (1 + failures[way]) as f64;
            rate * rate
        });
        if random.chance(freehand / (freehand + blueprint)) { Way::Freehand } else { Way::Blueprint }
    }

    /// The episode for the first `count` goals.
    fn episode<'a>(
        &'a self,
        position: &'a Position,
        board: &'a PaddedBoard,
        count: usize,
        failures: usize,
    ) -> Episode<'a> {
        let goals: Vec<(Goal, Kind)> =
            self.agenda.goals[..count].iter().map(|&goal| (goal, self.kinds[goal.kind])).collect();
        let sum = |part: fn(&Kind) -> f64| goals.iter().map(|(_, kind)| part(kind)).sum::<f64>();
        let expected = self.scheduler(position).playable(self.agenda.goals[..count].to_vec()).tiles;
        // The bombs that no goal needs are shared out by what the goals earn.
        let spare = position.bombs() - self.agenda.goals.iter().filter(|goal| goal.is_bombed).count() as u32;
        let share = sum(|kind| kind.points) / self.agenda.points.max(1.0);
        Episode {
            position,
            board,
            difficulty: &self.difficulty,
            bombs: ((f64::from(spare) * share).ceil() as u32).min(spare),
            waste: (expected / sum(|kind| kind.tiles) - 1.0).max(0.0),
            haste: (self.agenda.tiles / position.queue().len() as f64).min(1.0),
            goals,
            failures,
        }
    }

    /// Learns from an episode that had the `actual` share of waste, and not the `expected` one.
    fn learn(&mut self, actual: f64, expected: f64) {
        let surprise = (actual - expected).clamp(-0.5, 0.5) * expected.min(1.0);
        self.slowness *= 1.0 + params::LEARNING_RATE.get() * surprise;
    }

    /// Builds the next `tiles` on the cells of least use, if the agenda can do without them all.
    fn set_aside(&mut self, position: &mut Position, tiles: usize) -> bool {
        let (mut after, mut moves) = (position.clone(), Vec::new());
        for tile in &position.queue()[..tiles] {
            let board = PaddedBoard::new(after.board());
            let is_quiet =
                |&spot: &Spot| board.level(spot) == EMPTY && board.outcome(spot, tile.get()) == tile.get();
            let usefulness = |&spot: &Spot| {
                let distance = self
                    .agenda
                    .goals
                    .iter()
                    .map(|goal| board.cell(goal.spot).distance(board.cell(spot)))
                    .min();
                let room = board.sides(spot).into_iter().filter(|&side| board.level(side) == EMPTY).count();
                room as i64 - i64::from(distance.unwrap_or(0).min(5))
            };
            let Some(spot) = board.spots().filter(is_quiet).min_by_key(usefulness) else { return false };
            moves.push(Move { action: Action::Put, cell: board.cell(spot) });
            after.play(moves[moves.len() - 1]).expect("the cell is empty");
        }
        let rest = self.scheduler(&after).playable(self.agenda.goals.clone());
        let is_harmless = rest.points >= self.agenda.points * (1.0 - params::RISK.get());
        if is_harmless {
            *position = after;
            self.current.plan.extend(moves);
        }
        is_harmless
    }

    /// Brings goals that share a plot to the front of the agenda, where that costs it nothing, and counts them.
    /// One goal then takes the tiles that another has no room for. Each of the `failures` allows fewer.
    fn gather(
        &mut self,
        position: &Position,
        board: &PaddedBoard,
        way: Way,
        failures: usize,
    ) -> (Plot, usize) {
        let around = |goals: &[Goal]| {
            Plot::around(goals.iter().map(|goal| board.cell(goal.spot)), MARGIN, position.board().size())
        };
        let (mut scheduler, mut goals) = (self.scheduler(position), self.agenda.goals.clone());
        let (mut plot, mut count) = (around(&goals[..1]).expect("the cells around one goal fit"), 1);
        for index in 1..goals.len() {
            if goals[count - 1].is_bombed
                || way == Way::Freehand && count + failures >= params::GOALS_AT_ONCE.get()
            {
                break;
            }
            let mut moved = goals.clone();
            moved[count..=index].rotate_right(1);
            let slots: u32 = moved[..=count].iter().map(|goal| self.kinds[goal.kind].slots).sum();
            if slots <= params::SLOTS_AT_ONCE.get() >> failures
                && let Some(larger) = around(&moved[..=count]).filter(|plot| plot.bits() <= BITS_AT_ONCE)
                && (index == count || scheduler.playable(moved.clone()).goals.len() == moved.len())
            {
                (goals, plot, count) = (moved, larger, count + 1);
            }
        }
        self.agenda.goals = goals;
        (plot, count)
    }
}
