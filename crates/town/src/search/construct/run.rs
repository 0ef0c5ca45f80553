//! Plays a game, or the rest of one, by one strategy.

use gridwright_base::{Budget, Random};

use super::dispatcher::Dispatcher;
use super::levels::Levels;
use super::planner::Planner;
use super::playout::Playout;
use super::schedule::Schedule;
use super::strategy::Strategy;
use super::supply::Supply;
use crate::Action;
use crate::board::mass;
use crate::board::{EMPTY, Spot};
use crate::bound::{Counting, Tally};
use crate::search::arrival::Arrival;
use crate::search::params::construct as params;

const NODES_PER_MOVE: u64 = 4;

/// Plays until the tiles, the room or the budget run out.
pub(super) fn play<'a>(
    mut playout: Playout<'a>,
    strategy: &Strategy,
    order: &[u32],
    mut arrival: Option<&mut Arrival>,
    budget: &mut Budget,
) -> Playout<'a> {
    let mut random = Random::new(strategy.seed);
    // A stage takes time in proportion to the board and the queue, so there are few.
    for _ in 0..strategy.stages {
        if playout.queue.is_empty()
            || !playout.may_grow(budget)
            || !budget.spend((order.len() + playout.queue.len() / 16) as u64)
        {
            break;
        }
        Phase::new(&mut playout, strategy, order, arrival.as_deref_mut(), &mut random).play_queue(budget);
    }
    if playout.queue.is_empty()
        && playout.stars > 0
        && playout.may_grow(budget)
        && budget.spend(order.len() as u64)
    {
        Phase::new(&mut playout, strategy, order, None, &mut random).play_stars(budget);
    }
    playout
}

/// A stretch of play on one schedule. The next stage treats whatever is unfinished as standing buildings.
struct Phase<'a, 'g> {
    playout: &'a mut Playout<'g>,
    supply: Supply,
    planner: Planner<'a>,
    schedule: Schedule,
    dispatcher: Dispatcher,
    order: &'a [u32],
    goals_per_batch: u16,
    /// For each level, where in `order` the search for a spare cell goes on.
    spare_cursors: [usize; 10],
    /// Another batch is planned when no more steps than this are pending.
    low_water: Option<usize>,
}

impl<'a, 'g> Phase<'a, 'g> {
    fn new(
        playout: &'a mut Playout<'g>,
        strategy: &'a Strategy,
        order: &'a [u32],
        arrival: Option<&'a mut Arrival>,
        random: &mut Random,
    ) -> Self {
        let schedule = Schedule::new(&playout.board, strategy.keeps_room);
        let supply = take_stock(playout, &schedule, strategy);
        Self {
            supply,
            planner: Planner::new(&playout.board, strategy, order, arrival, Random::new(random.bits())),
            dispatcher: Dispatcher::new(&playout.board, supply.levels, Random::new(random.bits())),
            schedule,
            playout,
            order,
            goals_per_batch: strategy.batch,
            spare_cursors: [0; 10],
            low_water: Some(0),
        }
    }

    fn play_queue(&mut self, budget: &mut Budget) {
        while let Some(tile) = self.playout.queue.first().map(|level| level.get()) {
            if self.low_water.is_some_and(|mark| self.schedule.pending() <= mark) {
                self.plan_batch(budget);
            }
            self.play_items();
            let work = NODES_PER_MOVE * (1 + std::mem::take(&mut self.dispatcher.designer.tried));
            if !budget.spend(work) || !self.playout.may_grow(budget) {
                return;
            }
            if !(self.assign(tile) || self.assign_to_new_goals(tile, budget) || self.set_aside(tile, budget))
            {
                return;
            }
        }
        self.play_items();
    }

    fn play_stars(&mut self, budget: &mut Budget) {
        while self.plan_batch(budget) && self.playout.may_grow(budget) {
            budget.spend(NODES_PER_MOVE * self.schedule.pending() as u64);
            self.play_items();
        }
    }

    /// Plans more goals, and says whether there were any. The last batch takes in all that remain.
    fn plan_batch(&mut self, budget: &mut Budget) -> bool {
        let (mass_before, pending_before) = (self.supply.mass, self.schedule.pending());
        let mut goals = 0;
        while goals < self.goals_per_batch
            || (goals < 3 * self.goals_per_batch && 2 * self.supply.mass < mass_before)
        {
            let Some(project) = self.planner.next_project(&mut self.schedule, &self.supply, budget) else {
                break;
            };
            self.supply.pay(&project.usage);
            project.steps.iter().for_each(|&step| self.schedule.add(step, project.level));
            if let Some(last) = project.steps.last() {
                self.planner.note_building(last.spot as Spot, project.level);
            }
            goals += 1;
        }
        self.schedule.release();
        self.low_water = (goals > 0).then(|| (self.schedule.pending() - pending_before) / 3);
        goals > 0
    }

    fn assign(&mut self, tile: u8) -> bool {
        let spot = self.dispatcher.assign(&mut self.playout.board, &mut self.schedule, tile);
        spot.map(|spot| self.playout.play(Action::Put, spot, tile)).is_some()
    }

    fn assign_to_new_goals(&mut self, tile: u8, budget: &mut Budget) -> bool {
        let may_help =
            self.supply.levels.contains(tile) && self.schedule.pending() < params::MOST_PENDING.get();
        if !(may_help && self.low_water.is_some() && self.plan_batch(budget)) {
            return false;
        }
        self.play_items();
        self.assign(tile)
    }

    /// Plays every star and bomb that is due.
    fn play_items(&mut self) {
        loop {
            let board = &self.playout.board;
            let due = self.schedule.ready_items().iter().rev().find(|ready| {
                let fits = ready.step.action == Action::Bomb
                    || board.star_level(ready.step.spot as Spot) == ready.step.level;
                fits && self.dispatcher.can_start(board, ready)
            });
            if let Some(&ready) = due {
                self.schedule.start(&ready);
                self.schedule.finish(ready.id);
                self.playout.play(ready.step.action, ready.step.spot as Spot, ready.step.level);
            } else if let Some((spot, level)) =
                self.dispatcher.assign_star(board, &mut self.schedule, &self.supply.builders_stars)
            {
                self.supply.builders_stars[usize::from(level)] -= 1;
                self.supply.mass += mass(level);
                self.low_water.get_or_insert(0);
                self.playout.play(Action::Star, spot, level);
            } else {
                return;
            }
        }
    }

    /// Builds a tile that no step takes on a cell that none needs, where a later goal may use it.
    fn set_aside(&mut self, tile: u8, budget: &mut Budget) -> bool {
        let Some(spot) = self.spare_cell(tile, budget) else { return self.discard(tile, budget) };
        self.playout.play(Action::Put, spot, tile);
        self.schedule.add_building(spot, tile);
        self.planner.note_building(spot, tile);
        if self.supply.levels.contains(tile) {
            self.supply.mass -= mass(tile);
        }
        let rare = &mut self.supply.rare[usize::from(tile)];
        *rare = rare.saturating_sub(1);
        true
    }

    /// A corner for a tile that the queue has plenty of, and an open place for a higher one.
    fn spare_cell(&mut self, tile: u8, budget: &mut Budget) -> Option<Spot> {
        let (board, future) = (&self.playout.board, &self.schedule.future);
        let is_spare = |&spot: &Spot| {
            board.level(spot) == EMPTY
                && self.schedule.has_no_use_for(spot, tile)
                && self.dispatcher.leaves_alone(board, spot, Levels::span(tile, tile))
        };
        let cursor = &mut self.spare_cursors[usize::from(tile)];
        let mut indices = (*cursor..self.order.len()).chain(0..*cursor).take_while(|_| budget.spend(1));
        *cursor = indices.find(|&index| is_spare(&(self.order[index] as Spot)))?;
        let candidates = self.order[*cursor..]
            .iter()
            .take(params::SPARE_CELLS.get())
            .map(|&spot| spot as Spot)
            .filter(is_spare);
        let room =
            |&spot: &Spot| future.sides(spot).into_iter().filter(|&side| future.level(side) == EMPTY).count();
        match tile > self.supply.levels.highest() {
            true => candidates.max_by_key(room),
            false => candidates.min_by_key(room),
        }
    }

    /// Builds a tile and bombs it at once, which leaves half its points.
    fn discard(&mut self, tile: u8, budget: &mut Budget) -> bool {
        let board = &self.playout.board;
        let fits = |&spot: &Spot| board.level(spot) == EMPTY && board.outcome(spot, tile) == tile;
        let mut spots = self.order.iter().rev().map(|&spot| spot as Spot).take_while(|_| budget.spend(1));
        let is_worth_it = self.supply.bombs > 0 && self.schedule.pending() > 0;
        let Some(spot) = is_worth_it.then(|| spots.find(fits)).flatten() else { return false };
        self.supply.bombs -= 1;
        self.playout.play(Action::Put, spot, tile);
        self.playout.play(Action::Bomb, spot, tile);
        true
    }
}

/// What the rest of the game supplies.
fn take_stock(playout: &Playout, schedule: &Schedule, strategy: &Strategy) -> Supply {
    let mut tally = Tally { on_board: schedule.standing, stars: playout.stars, ..Tally::default() };
    playout.queue.iter().for_each(|level| tally.in_queue[level.index()] += 1);
    let levels = strategy.supplied_levels(&tally.in_queue);
    let mut builders_stars = [0; 10];
    if playout.stars > 0 {
        let by_level = Counting::new(playout.game).stars_by_level(&tally);
        let below = usize::from(levels.highest());
        builders_stars[1..below].copy_from_slice(&by_level[1..below]);
    }
    Supply {
        levels,
        mass: levels.iter().map(|level| i64::from(tally.in_queue[usize::from(level)]) * mass(level)).sum(),
        stars: playout.stars - builders_stars.iter().sum::<u32>(),
        bombs: playout.bombs,
        builders_stars,
        rare: std::array::from_fn(|level| {
            match level > usize::from(levels.highest()) && !levels.is_empty() {
                true => tally.in_queue[level] * u32::from(strategy.trust) / 100,
                false => 0,
            }
        }),
        longest_chain: playout.game.most_neighbours(),
    }
}
