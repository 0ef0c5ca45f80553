//! `backward` in episodes: plan the few high buildings that decide a score, then make them a few at a time.
//!
//! One descent through a whole game fails if any of its buildings is out of reach, and on walled, narrow
//! and overfull boards counting cannot tell which are. Here an agenda says what the room allows. Each episode
//! that succeeds is kept, and one that fails changes only the rest of the agenda. The starting buildings are
//! left standing.

mod agenda;
mod episode;
mod goal;

use gridwright_base::{Budget, Incumbent, Random, Turn};
use hashbrown::HashSet;

use self::agenda::{Agenda, Scheduler};
use self::episode::{Episode, Plot, Setback};
use self::goal::{Goal, Kind};
use super::NAME;
use super::difficulty::Difficulty;
use crate::board::{EMPTY, Earnings, PaddedBoard, Spot};
use crate::bound::Tally;
use crate::search::kit::{Completion, NODES_TO_REPLAY, offer_completed};
use crate::search::params::episodes as params;
use crate::{Action, Game, Move, Position};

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
    best: Serial,
    current: Serial,
    /// What is to follow `current`.
    agenda: Agenda,
}

impl EpisodeWorker {
    fn new(game: &Game) -> Self {
        let tiles = Tally::of(&game.start()).in_queue;
        Self {
            difficulty: Difficulty::new(PaddedBoard::new(&game.board), &tiles),
            kinds: Kind::all(&tiles, game.stars, &Earnings::new(game.points)),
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
                    self.start_again(&mut random);
                    budget.spend(NODES_TO_REPLAY * self.current.plan.len() as u64);
                    position = game.replay(&self.current.plan).expect("so are their beginnings");
                    idle += 1;
                }
            }
        }
    }

    fn schedule(&mut self, position: &Position, fresh_starts: usize, trials: usize, budget: &mut Budget) {
        let mut scheduler = Scheduler::new(position, &self.difficulty, &self.kinds, &self.banned);
        self.agenda = scheduler.search(std::mem::take(&mut self.agenda.goals), fresh_starts, trials, budget);
    }

    /// Goes back to before one of the best episodes so far, and forgives some failures.
    fn start_again(&mut self, random: &mut Random) {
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
            kind.limit = (kind.limit * params::FORGIVENESS.get()).min(2.0 * params::HARDEST.get());
        }
    }

    /// Plays the agenda's first goal, or learns that it cannot.
    fn advance(&mut self, position: &mut Position, random: &mut Random, budget: &mut Budget) {
        let (board, first) = (PaddedBoard::new(position.board()), self.agenda.goals[0]);
        let kind = self.kinds[first.kind];
        let difficulty = self.difficulty.on_board(&board, first.spot, kind.level.into(), kind.starred.into());
        for attempt in 0..params::ATTEMPTS.get() {
            let most = if attempt == 0 {
                params::GOALS_AT_ONCE.get()
            } else {
                random.between(1, params::GOALS_AT_ONCE.get())
            };
            let (plot, count) = self.gather(position, &board, most);
            let goals: Vec<(Goal, Kind)> =
                self.agenda.goals[..count].iter().map(|&goal| (goal, self.kinds[goal.kind])).collect();
            let tiles: f64 = goals.iter().map(|(_, kind)| kind.tiles).sum();
            let waste = (kind.tiles_with_waste(difficulty) - kind.tiles) / tiles
                + params::MORE_WASTE.get() * attempt as f64;
            let (bombs, difficulty) = (self.bombs_for(position, &goals), &self.difficulty);
            let episode = Episode { position, board: &board, difficulty, plot, goals, bombs, waste };
            let nodes = params::NODES_AN_ATTEMPT.get() + params::NODES_A_TILE_OF_ATTEMPT.get() * tiles as u64;
            let moves = budget.capped(nodes, |budget| episode.play(budget));
            if let Err(Setback::AtTheStart(tiles)) = moves
                && !budget.is_exhausted()
                && self.set_aside(position, tiles)
            {
                return self.schedule(position, 0, 0, budget);
            }
            let mut after = position.clone();
            // A star near the plot's edge may see a pair that lies partly outside.
            if let Ok(moves) = moves
                && moves.iter().all(|&played| after.play(played).is_ok())
            {
                *position = after;
                self.current.starts.push(self.current.plan.len());
                self.current.plan.extend(moves);
                self.current.score = position.score();
                self.agenda.goals.drain(..count);
                return self.schedule(position, 0, params::TRIALS.get() / 20, budget);
            }
            if budget.is_exhausted() {
                return;
            }
        }
        self.banned.insert((first.spot, first.kind));
        if difficulty > 0 {
            self.kinds[first.kind].limit =
                params::RETREAT.get() * kind.limit.midpoint(f64::from(difficulty) / kind.tiles);
        }
        self.schedule(position, 1, params::TRIALS.get() / 4, budget);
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
        let rest = Scheduler::new(&after, &self.difficulty, &self.kinds, &self.banned)
            .playable(self.agenda.goals.clone());
        let is_harmless = rest.points >= self.agenda.points * (1.0 - params::RISK.get());
        if is_harmless {
            *position = after;
            self.current.plan.extend(moves);
        }
        is_harmless
    }

    /// Brings up to `most` goals that share a plot to the front of the agenda, where that costs it nothing.
    /// One goal then takes the tiles that another has no room for.
    fn gather(&mut self, position: &Position, board: &PaddedBoard, most: usize) -> (Plot, usize) {
        let around = |goals: &[Goal]| Plot::around(goals.iter().map(|goal| board.cell(goal.spot)), position);
        let mut scheduler = Scheduler::new(position, &self.difficulty, &self.kinds, &self.banned);
        let mut gathered = (around(&self.agenda.goals[..1]).expect("the cells around one goal fit"), 1);
        for index in 1..self.agenda.goals.len() {
            let (count, mut goals) = (gathered.1, self.agenda.goals.clone());
            if count == most || goals[count - 1].is_bombed {
                break;
            }
            goals[count..=index].rotate_right(1);
            let tiles: f64 = goals[..=count].iter().map(|goal| self.kinds[goal.kind].tiles).sum();
            if tiles <= params::TILES_AT_ONCE.get()
                && let Some(plot) = around(&goals[..=count])
                && scheduler.playable(goals.clone()).goals.len() == goals.len()
            {
                (self.agenda.goals, gathered) = (goals, (plot, count + 1));
            }
        }
        gathered
    }

    /// The share of the bombs that no goal needs, by what `goals` earn.
    fn bombs_for(&self, position: &Position, goals: &[(Goal, Kind)]) -> u32 {
        let spare = position.bombs() - self.agenda.goals.iter().filter(|goal| goal.is_bombed).count() as u32;
        let share = goals.iter().map(|(_, kind)| kind.points).sum::<f64>() / self.agenda.points.max(1.0);
        ((f64::from(spare) * share).ceil() as u32).min(spare)
    }
}
