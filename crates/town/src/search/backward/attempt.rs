//! One attempt: a few descents to one start, each giving way to the obstacle that stopped the last.

use gridwright_base::{Budget, Incumbent};
use hashbrown::HashMap;

use super::NAME;
use super::aspiration::{Aim, Aspiration, Ending};
use super::descent::{Obstacle, descend};
use super::prefix::{FEW_BUILDINGS, PlanPrefix};
use super::target::Target;
use super::timing::TimingWeights;
use crate::bound::Restraint;
use crate::search::kit::{Completion, offer_completed};
use crate::search::params::backward as params;
use crate::{Game, Move};

/// What a descent of the least width holds, and takes, for each tile of the queue.
const BYTES_A_TILE: u64 = 1000;
const NODES_A_TILE: u64 = 300;

/// What one thread has learned from its descents.
pub(super) struct Experience {
    completion: Completion,
    /// The most nodes that a turn has had.
    longest_turn: u64,
    pub failures: u64,
    pub has_arrived: bool,
    /// How many buildings a last board may have, once a crowded one has stopped a descent.
    most_standing: Option<u32>,
    /// Places of the queue at which a descent has given up.
    obstacles: Vec<usize>,
    /// How often it has aimed at each score.
    tries: HashMap<i64, usize>,
}

impl Experience {
    pub fn new(completion: Completion) -> Self {
        let (obstacles, tries) = Default::default();
        Self {
            completion,
            longest_turn: 0,
            failures: 0,
            has_arrived: false,
            most_standing: None,
            obstacles,
            tries,
        }
    }

    /// What failed for want of time is worth another try in a much longer turn. What is known of the
    /// board's room is kept.
    pub fn begin_turn(&mut self, aspiration: &mut Aspiration, budget: &Budget) {
        let nodes = budget.nodes_left().unwrap_or(u64::MAX);
        if nodes / 2 > self.longest_turn {
            (self.longest_turn, self.failures, *aspiration) = (nodes, 0, Aspiration::BOLDEST);
            self.obstacles.clear();
            self.tries.values_mut().for_each(|tries| *tries /= 2);
        }
    }

    pub fn attempt(
        &mut self,
        incumbent: &mut Incumbent<Game>,
        mut prefix: PlanPrefix,
        aim: &Aim,
        budget: &mut Budget,
    ) -> Ending {
        let best = incumbent.value().unwrap_or(0);
        let restraint = Restraint { spare_links: aim.spare_links, ..Restraint::NONE };
        let affordable = budget.nodes_left().map_or(u64::MAX, |left| left / NODES_A_TILE);
        prefix.game.queue.truncate(affordable.min(budget.memory() / BYTES_A_TILE) as usize);
        if let Some(step) = aim.step {
            Target::shorten_for(&mut prefix.game, step - prefix.score, restraint, budget);
        }
        let (mut setbacks, mut has_lacked_a_building) = (0, false);
        for round in 0..params::MOST_DESCENTS.get() {
            let caution = if round == 0 { aim.caution } else { 0.0 };
            let Some(mut target) =
                Target::draw(&mut prefix.game, restraint, caution, self.most_standing, budget)
            else {
                break;
            };
            let gain = prefix.score + target.points - best;
            if gain <= 0 {
                return if round == 0 { Ending::TooModest } else { Ending::Failed };
            }
            if has_lacked_a_building
                || prefix.buildings().len() > FEW_BUILDINGS as usize
                    && budget.random().chance(params::SHEDDING_CHANCE.get())
            {
                let tolerance = budget.random().pick(&[0.0, 0.02, 0.1, 0.3]);
                prefix.shed(best + gain - (tolerance * gain as f64) as i64, target.restraint, budget);
                let lighter =
                    Target::draw(&mut prefix.game, target.restraint, 0.0, self.most_standing, budget);
                let Some(lighter) = lighter.filter(|lighter| prefix.score + lighter.points > best) else {
                    break;
                };
                target = lighter;
            }
            // The more often a target has failed, the likelier it is to be passed over for another.
            let tries = self.tries.entry(prefix.score + target.points).or_default();
            if budget.random().below(*tries + 1) > 1 {
                break;
            }
            *tries += 1;
            match self.descend(&prefix, &target, budget) {
                Ok(ending) => {
                    let plan = [prefix.opening, ending].concat();
                    offer_completed(incumbent, plan, NAME, (self.completion, 0.2), budget);
                    self.has_arrived = true;
                    return Ending::Improved;
                }
                Err(_) if budget.is_exhausted() => break,
                Err(Obstacle::Building(cell)) => {
                    prefix.abandon(cell);
                    has_lacked_a_building = true;
                }
                Err(Obstacle::Tile(place)) => {
                    self.give_way(&mut prefix, &target, place);
                    setbacks += 1;
                }
            }
            self.failures += 1;
            if setbacks == 2 {
                break;
            }
        }
        Ending::Failed
    }

    /// Learns that the tile at `place` stopped a descent from `target`.
    fn give_way(&mut self, prefix: &mut PlanPrefix, target: &Target, place: usize) {
        let is_at_once = place + params::FIRST_TILES.get() > prefix.game.queue.len();
        // Level 9 piles up at the edge and is split from there, so any number of those may stand.
        let (standing, walls) = (target.standing(), target.last_board[9]);
        if is_at_once && standing - walls > 12 && 2 * (standing - walls) > prefix.game.room() - walls {
            self.most_standing = Some(walls + (standing - walls) * 3 / 4);
        }
        // Once may be bad luck. If it is not, the game may yet be played well up to there.
        let is_known = self.obstacles.iter().any(|known| known.abs_diff(prefix.placed + place) < 16);
        if is_known || is_at_once {
            prefix.game.queue.truncate(place.saturating_sub(8 << self.failures.min(2)));
        }
        self.obstacles.push(prefix.placed + place);
    }

    fn descend(
        &self,
        prefix: &PlanPrefix,
        target: &Target,
        budget: &mut Budget,
    ) -> Result<Vec<Move>, Obstacle> {
        let weights = if self.failures == 0 {
            TimingWeights::USUAL
        } else {
            TimingWeights::random(&mut budget.random())
        };
        // A longer game loses more by starting again.
        let by_length = params::PATIENCE_A_TILE.get()
            * (prefix.game.queue.len() as u64).clamp(200, 5000)
            * (32 + self.failures)
            / 32;
        let by_budget = budget.nodes_left().map_or(u64::MAX, |left| left / params::OBSTACLES_IN_BUDGET.get());
        let patience = by_length.min(by_budget.max(params::LEAST_PATIENCE.get()));
        descend(prefix, target, weights, patience, budget)
    }
}
