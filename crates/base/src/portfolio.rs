//! Stages that take turns at one puzzle, in ever longer rounds, until it is settled or the budget ends.
//!
//! A stage is a closure that owns its state, so each turn resumes where the last one stopped. Stages know
//! nothing of one another: they meet only in the incumbent.

use crate::{Budget, Incumbent, Referee, Stop};

/// A turn must improve the value by one part in this many to make its stage the leader.
const NOTABLE_GAIN: i64 = 100;

/// What a stage says when its turn ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// It can use another.
    Paused,
    /// It has nothing more to give.
    Retired,
}

/// How long the rounds are, and how they are shared.
#[derive(Clone, Copy, Debug)]
pub struct Rounds {
    /// The nodes of the first round, for each thread.
    pub first: u64,
    /// Each round is this many times as long as the one before.
    pub growth: u64,
    /// Multiplies the weight of the stage that last made a notable gain, until a turn of its own gains nothing.
    pub leader_bonus: f64,
}

type Resume<'s, 'p, Puzzle> = Box<dyn FnMut(&mut Incumbent<'p, Puzzle>, &mut Budget) -> Turn + 's>;

struct Stage<'s, 'p, Puzzle: Referee> {
    /// 0 once it has retired.
    weight: f64,
    resume: Resume<'s, 'p, Puzzle>,
}

pub struct Portfolio<'s, 'p, Puzzle: Referee> {
    rounds: Rounds,
    stages: Vec<Stage<'s, 'p, Puzzle>>,
    leader: Option<usize>,
}

impl<'s, 'p, Puzzle: Referee> Portfolio<'s, 'p, Puzzle> {
    pub fn new(rounds: Rounds) -> Self {
        Self { rounds, stages: Vec::new(), leader: None }
    }

    /// Adds a stage, whose turn comes after those added before. With a `weight` of 0 it never runs.
    pub fn add(
        &mut self,
        weight: f64,
        resume: impl FnMut(&mut Incumbent<'p, Puzzle>, &mut Budget) -> Turn + 's,
    ) {
        self.stages.push(Stage { weight, resume: Box::new(resume) });
    }

    /// Plays rounds until the puzzle is settled, the budget ends, or every stage has retired.
    pub fn run(&mut self, incumbent: &mut Incumbent<'p, Puzzle>, budget: &mut Budget) {
        let mut nodes = self.rounds.first.saturating_mul(budget.threads() as u64);
        let mut turn = Turn::Paused;
        while turn == Turn::Paused && !incumbent.is_settled() && !budget.is_exhausted() {
            // A round takes all that is left, rather than leave the next one less than twice its own length.
            turn = match budget.nodes_left() {
                Some(left) if left / 3 < nodes => {
                    let before = budget.spent();
                    let turn = self.round(incumbent, budget);
                    // If no stage can use what is left, another round would go the same way.
                    if budget.spent() == before { Turn::Retired } else { turn }
                }
                _ => budget.capped(nodes, |budget| self.round(incumbent, budget)),
            };
            nodes = nodes.saturating_mul(self.rounds.growth);
        }
    }

    /// Shares all of `budget` between the stages. What one leaves unused goes to the later ones. With this,
    /// a portfolio can be a stage of another.
    pub fn round(&mut self, incumbent: &mut Incumbent<'p, Puzzle>, budget: &mut Budget) -> Turn {
        let mut weights: Vec<f64> = self.stages.iter().map(|stage| stage.weight).collect();
        if let Some(leader) = self.leader {
            weights[leader] *= self.rounds.leader_bonus;
        }
        for (index, stage) in self.stages.iter_mut().enumerate().filter(|(_, stage)| stage.weight > 0.0) {
            if incumbent.is_settled() || budget.is_exhausted() {
                break;
            }
            let (before, share) = (incumbent.value(), weights[index] / weights[index..].iter().sum::<f64>());
            budget.portion(share, |budget| {
                if (stage.resume)(incumbent, budget) == Turn::Retired || budget.stop() == Some(Stop::Memory) {
                    stage.weight = 0.0;
                }
            });
            let is_notable =
                |after: i64| before.is_none_or(|before| (after - before).abs() > before / NOTABLE_GAIN);
            if incumbent.value().is_some_and(is_notable) {
                self.leader = Some(index);
            } else if self.leader == Some(index) && incumbent.value() == before {
                self.leader = None;
            }
        }
        if self.stages.iter().any(|stage| stage.weight > 0.0) { Turn::Paused } else { Turn::Retired }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Goal, Limits, Proof};

    /// A plan is its own score.
    struct Highest;

    impl Referee for Highest {
        type Plan = i64;
        type Fault = String;
        const GOAL: Goal = Goal::Most;

        fn judge(&self, plan: &i64) -> Result<i64, String> {
            Ok(*plan)
        }
    }

    /// The length of each turn of two stages of equal weight. The first ends its turns by `finish`.
    fn turns(finish: fn(&mut Incumbent<Highest>, &mut Budget) -> Turn) -> [Vec<u64>; 2] {
        let drain = |budget: &mut Budget| {
            while budget.spend(1) {}
            budget.spent()
        };
        let (mut first, mut second) = (Vec::new(), Vec::new());
        let mut portfolio = Portfolio::new(Rounds { first: 100, growth: 4, leader_bonus: 3.0 });
        portfolio.add(1.0, |incumbent, budget| {
            let turn = finish(incumbent, budget);
            first.push(drain(budget));
            turn
        });
        portfolio.add(0.0, |_, _| unreachable!("it has no weight"));
        portfolio.add(1.0, |_, budget| {
            second.push(drain(budget));
            Turn::Paused
        });
        portfolio.run(
            &mut Incumbent::new(&Highest, 10, Proof::default()),
            &mut Budget::new(&Limits::of_nodes(2500)),
        );
        drop(portfolio);
        [first, second]
    }

    #[test]
    fn rounds_grow_and_the_last_takes_the_rest() {
        assert_eq!(turns(|_, _| Turn::Paused), [[50, 200, 1000]; 2]);
    }

    #[test]
    fn stages_that_find_the_rest_too_short_end_the_run() {
        let mut portfolio = Portfolio::new(Rounds { first: 100, growth: 4, leader_bonus: 1.0 });
        portfolio.add(1.0, |_, _| Turn::Paused);
        let limits = Limits::of_nodes(2500);
        let mut budget = Budget::new(&limits);
        portfolio.run(&mut Incumbent::new(&Highest, 10, Proof::default()), &mut budget);
        assert_eq!((budget.spent(), budget.stop()), (0, None));
    }

    #[test]
    fn the_leader_gets_more_while_it_gains_and_a_proof_ends_the_run() {
        fn offer<const SCORE: i64>(incumbent: &mut Incumbent<Highest>, _: &mut Budget) -> Turn {
            incumbent.offer(SCORE, "first");
            Turn::Paused
        }
        assert_eq!(turns(offer::<5>), [[50, 300, 1000], [50, 100, 1000]]);
        let creep = |incumbent: &mut Incumbent<Highest>, _: &mut Budget| {
            incumbent.offer(incumbent.value().unwrap_or(0) + 1, "first");
            Turn::Paused
        };
        assert_eq!(turns(creep), [[50, 300, 1500], [50, 100, 500]]);
        assert_eq!(turns(offer::<10>), [vec![50], vec![]]);
    }

    #[test]
    fn a_stage_retires_by_its_own_word_or_for_lack_of_memory() {
        assert_eq!(turns(|_, _| Turn::Retired), [vec![50], vec![50, 400, 2000]]);
        let starve = |_: &mut Incumbent<Highest>, budget: &mut Budget| {
            budget.run_out_of_memory();
            Turn::Paused
        };
        assert_eq!(turns(starve), [vec![1], vec![99, 400, 2000]]);
    }
}
