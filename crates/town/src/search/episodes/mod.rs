//! `episodes`: plan the few high buildings that decide a score, then make them a few at a time.
//!
//! One descent through a whole game fails if any of its buildings is out of reach, and on walled, narrow and
//! overfull boards counting cannot tell which are. Here the arrival cost says what the room allows, and an agenda
//! lists the goals. Each episode that succeeds is kept, and one that fails changes only the rest of the agenda.
//!
//! The first agenda is a safe one. Each later one starts from an episode of the best series so far, or afresh, and
//! grows bolder until it promises to beat that. A goal may merge with high buildings that stand. Others are left where
//! they are, or bombed at the start.

mod agenda;
mod descent;
mod merges;
mod plot;
mod provision;
mod rank;
mod stretch;
#[cfg(test)]
mod tests;
mod undo;

use gridwright_base::{Budget, Incumbent, Random, Turn};

use self::agenda::{Agenda, Goal, Outlook, Scheduler};
use self::provision::Provision;
use super::arrival::Arrival;
use super::kit::{Completion, Effort, NODES_A_PLACE, NODES_TO_REPLAY, offer_completed};
use super::shape::buildings;
use crate::board::{EMPTY, PaddedBoard, Spot, TOP, mass};
use crate::bound::Tally;
use crate::search::params::episodes as params;
use crate::{Action, Game, Move, Position};

const NAME: &str = "episodes";

pub(super) struct Episodes {
    completion: Completion,
    /// One for each thread.
    workers: Vec<Worker>,
}

impl Episodes {
    pub fn new(completion: Completion) -> Self {
        Self { completion, workers: Vec::new() }
    }

    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        self.workers.resize_with(budget.threads(), || Worker::new(budget.random()));
        incumbent.race(budget, &mut self.workers, |worker, incumbent, budget| {
            worker.resume(incumbent, self.completion, budget);
        });
        self.workers.retain(|worker| !worker.arrivals.first().is_some_and(Arrival::is_full));
        if self.workers.is_empty() { Turn::Retired } else { Turn::Paused }
    }
}

/// Some episodes in a row.
#[derive(Clone, Default)]
struct Series {
    plan: Vec<Move>,
    /// Before each episode, the length of the plan and the most that an agenda promised from there.
    starts: Vec<(usize, f64)>,
    score: i64,
}

impl Series {
    /// A number of episodes after which an agenda promised more than came of it. Large losses are likelier.
    fn before_a_loss(&self, random: &mut Random) -> usize {
        let most = self.starts.iter().map(|start| start.1).fold(0.0, f64::max);
        let regained = self.score as f64 + (most - self.score as f64) * random.fraction();
        match self.starts.iter().rposition(|start| start.1 > regained * (1.0 + params::LEAST_GAIN.get())) {
            Some(loss) => loss.saturating_sub(random.weighted(&[4, 2, 1])),
            None => random.below(self.starts.len() + 1),
        }
    }
}

struct Worker {
    random: Random,
    /// For the start of the game, and perhaps for a later board, which has more walls.
    arrivals: Vec<Arrival>,
    /// Of the hardest goal that was made.
    hardness: f64,
    /// What episodes have succeeded with.
    slowness: f64,
    best: Series,
    current: Series,
    outlook: Outlook,
    /// What is to follow `current`, and how often its first goal has failed.
    agenda: Agenda,
    failures: u32,
    /// The most that an agenda promised which has failed from here.
    hope: f64,
    /// How many series have been played, and how many agendas since the last episode promised too little.
    series: u32,
    idle: u32,
}

impl Worker {
    fn new(random: Random) -> Self {
        let (hardness, slowness) = (params::FIRST_HARDNESS.get(), params::FIRST_SLOWNESS.get());
        let outlook = Outlook { hardest: [hardness; 10], slowness, banned: Vec::new() };
        let (arrivals, best, current, agenda, failures, hope, series, idle) = Default::default();
        Self {
            random,
            arrivals,
            hardness,
            slowness,
            best,
            current,
            outlook,
            agenda,
            failures,
            hope,
            series,
            idle,
        }
    }

    /// Plays episodes until the budget ends, or no agenda promises to beat the incumbent.
    fn resume(&mut self, incumbent: &mut Incumbent<Game>, completion: Completion, budget: &mut Budget) {
        let game = incumbent.puzzle();
        self.idle = self.idle.min(1);
        while !incumbent.is_settled() && self.idle < params::MOST_IDLE_AGENDAS.get() {
            budget.spend(NODES_TO_REPLAY * self.current.plan.len() as u64 + game.queue.len() as u64 / 4);
            let position =
                game.replay(&self.current.plan).expect("episodes are replayed before they are kept");
            self.current.score = position.score();
            if Some(position.score()) > incumbent.value() {
                incumbent.offer(self.current.plan.clone(), NAME);
            }
            self.schedule(&position, budget);
            if budget.is_exhausted() || self.arrivals[0].is_full() {
                return;
            }
            let promise = position.score() as f64 + self.agenda.points();
            // A series that has begun is played on, since its completion may yet make up for a small loss.
            let gain = if self.idle > 0 { params::LEAST_GAIN.get() } else { -params::LEAST_GAIN.get() };
            let is_promising = promise > self.best.score as f64 * (1.0 + gain)
                && promise * params::OPTIMISM.get() > incumbent.value().unwrap_or(0) as f64;
            if is_promising && !self.agenda.goals.is_empty() {
                if !self.advance(&position, budget) {
                    return;
                }
                continue;
            }
            if is_promising && self.idle == 0 {
                let completion = (completion, params::COMPLETION_SHARE.get());
                offer_completed(incumbent, self.current.plan.clone(), NAME, completion, budget);
            }
            self.start_again(game);
        }
    }

    /// Improves the agenda, or makes one. Arrival costs that know fewer walls will do, but are less exact.
    fn schedule(&mut self, position: &Position, budget: &mut Budget) {
        let game = position.game();
        let new = |position: &Position, walls, memory| {
            Arrival::new(walls, &Tally::of(position).in_queue, position.stars(), memory)
        };
        if self.arrivals.is_empty() {
            self.arrivals.push(new(
                &game.start(),
                PaddedBoard::of_levels(&game.board, TOP),
                budget.memory() / 4,
            ));
        }
        // Many buildings merge too often for the tables to follow them.
        let is_cluttered = buildings(game) > params::MOST_FIXED_BUILDINGS.get();
        let board =
            PaddedBoard::of_levels(position.board(), if is_cluttered { TOP } else { self.arrivals[0].high });
        if self.arrivals.get(1).is_some_and(|later| later.is_full() || !later.suits(&board)) {
            self.arrivals.truncate(1);
        }
        if self.arrivals.last().is_some_and(|last| !last.suits(&board) || last.is_outdated(&board)) {
            self.arrivals.truncate(1);
            self.arrivals.push(new(
                position,
                board,
                budget.memory() / 4 - self.arrivals[0].bytes().min(budget.memory() / 8),
            ));
        }
        let goals = std::mem::take(&mut self.agenda.goals);
        let trials = if goals.is_empty() { params::TRIALS.get() } else { params::TRIALS.get() / 8 };
        let arrival = self.arrivals.last_mut().expect("there is one");
        self.agenda = Scheduler::new(position, arrival, &self.outlook).search(goals, trials, budget);
    }

    /// Goes back to before one of the best episodes so far, with a bolder outlook the longer none has promised a gain.
    fn start_again(&mut self, game: &Game) {
        if self.current.score > self.best.score {
            self.best = self.current.clone();
        }
        self.series += u32::from(self.idle == 0);
        self.idle += 1;
        let is_afresh = self.random.chance(params::FRESH_START_CHANCE.get());
        let kept = if is_afresh { 0 } else { self.best.before_a_loss(&mut self.random) };
        self.current = self.best.clone();
        self.current.plan.truncate(self.best.starts.get(kept).map_or(usize::MAX, |start| start.0));
        self.current.starts.truncate(kept);
        if is_afresh && self.random.chance(params::CLEARING_CHANCE.get()) {
            self.current.plan = clearing(game, &mut self.random);
        }
        (self.agenda, self.failures, self.hope) = Default::default();
        let boldness = params::BOLDNESS.get() * f64::from(self.idle + 1);
        self.outlook = Outlook {
            hardest: [self.hardness * (1.0 + boldness * self.random.fraction()); 10],
            slowness: self.slowness / (1.0 + params::HASTE.get() * boldness * self.random.fraction()),
            banned: Vec::new(),
        };
    }

    /// Plays the agenda's first goals, or learns from their failure. Says whether there was time to try.
    fn advance(&mut self, position: &Position, budget: &mut Budget) -> bool {
        if let Goal { mass: 0, spot, .. } = self.agenda.goals[0] {
            let star = Move { action: Action::Star, cell: PaddedBoard::new(position.board()).cell(spot) };
            self.current.plan.push(star);
            self.agenda.goals.remove(0);
            self.idle = 0;
            return true;
        }
        let arrival = self.arrivals.last_mut().expect("the agenda was made with one");
        let Self { slowness, failures, .. } = *self;
        let provision =
            Provision { position, agenda: &self.agenda.goals, outlook: &self.outlook, slowness, failures };
        let episode = provision.episode(arrival, &mut self.random);
        let width = params::WIDTH.get() * (1.0 + params::MORE_WIDTH.get() * f64::from(self.series));
        if budget.nodes_left().is_some_and(|left| left < NODES_A_PLACE * episode.tiles.len() as u64) {
            return false;
        }
        let points = |goals: &[Goal]| goals.iter().map(|goal| goal.points).sum::<f64>();
        let promise = position.score() as f64 + points(&self.agenda.goals);
        let stake = params::PATIENCE_BY_POINTS.get() * (points(episode.goals) / promise.max(1.0)).sqrt();
        let (effort, began) = (
            Effort { width: width as usize, patience: (params::PATIENCE.get() * width * stake) as u64 },
            budget.spent(),
        );
        let played = episode.play(arrival, effort, budget);
        arrival.note_use(budget.spent() - began);
        self.idle = 0;

        let hardest = *episode
            .goals
            .iter()
            .max_by(|one, other| one.hardness.total_cmp(&other.hardness))
            .expect("it has a goal");
        let stretch = episode.tiles.iter().map(|tile| mass(tile.get())).sum::<i64>() as f64;
        let taken = |slowness| episode.goals.iter().map(|goal| goal.stretch(slowness)).sum::<f64>();
        if let Some(moves) = played.and_then(|moves| confirmed(position, moves, episode.goals)) {
            let shown = (stretch - taken(0.0)) / (taken(1.0) - taken(0.0)).max(1.0);
            self.slowness +=
                params::LEARNING_RATE.get() * (shown.clamp(slowness / 2.0, slowness * 2.0) - slowness);
            self.hardness = self.hardness.max(hardest.hardness);
            self.current.starts.push((self.current.plan.len(), promise.max(std::mem::take(&mut self.hope))));
            self.current.plan.extend(moves);
            let made = episode.goals.len();
            self.agenda.goals.drain(..made);
            self.failures = 0;
        } else if !budget.is_exhausted() {
            (self.failures, self.hope) = (self.failures + 1, self.hope.max(promise));
            if self.failures >= params::TRIES.get() {
                self.outlook.give_up(&hardest, slowness);
                (self.agenda, self.failures) = Default::default();
            }
        }
        true
    }
}

/// `moves`, and then a bomb on each goal that is to be bombed, if by the rules they make the `goals`. They may not: a
/// star can find a higher merge than was meant, with a building that the episode has left standing.
fn confirmed(position: &Position, mut moves: Vec<Move>, goals: &[Goal]) -> Option<Vec<Move>> {
    let mut after = position.clone();
    for &played in &moves {
        after.play(played).ok()?;
    }
    let board = PaddedBoard::new(after.board());
    let bombed = goals.iter().filter(|goal| goal.is_bombed);
    moves.extend(bombed.map(|goal| Move { action: Action::Bomb, cell: board.cell(goal.spot) }));
    // A goal is gone if a later one has merged it.
    let is_made = |goal: &Goal| board.level(goal.spot) >= goal.outcome || board.level(goal.spot) == EMPTY;
    (goals.iter().all(is_made) && goals.last().is_some_and(|last| board.level(last.spot) != EMPTY))
        .then_some(moves)
}

/// A few bombs that make one of the board's rooms larger. At most two fall on walls.
fn clearing(game: &Game, random: &mut Random) -> Vec<Move> {
    let (mut board, mut bombs, mut walls) = (PaddedBoard::new(&game.board), Vec::<Move>::new(), 0);
    let wanted = random.between(0, game.bombs.min(params::MOST_CLEARED.get()) as usize);
    while bombs.len() < wanted && walls < 2 {
        let is_near =
            |spot: Spot| bombs.first().is_none_or(|first| first.cell.distance(board.cell(spot)) <= 4);
        let free_sides =
            |spot: Spot| board.sides(spot).into_iter().filter(|&side| board.level(side) == EMPTY);
        let room = |spot: Spot| {
            free_sides(spot).map(|side| 4 + free_sides(side).flat_map(free_sides).count()).sum::<usize>()
        };
        let built = board.spots().filter(|&spot| board.level(spot) != EMPTY && is_near(spot));
        let Some(spot) = built.max_by_key(|&spot| room(spot) * random.between(60, 100)) else { break };
        walls += usize::from(board.level(spot) == TOP);
        board.set(spot, EMPTY);
        bombs.push(Move { action: Action::Bomb, cell: board.cell(spot) });
    }
    bombs
}
