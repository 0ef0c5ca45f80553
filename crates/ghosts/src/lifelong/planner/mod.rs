//! Chooses each step of a fleet.
//!
//! Before the first step it learns the *guidance*, a cost for each move under which traffic forms lanes. In each
//! step it makes the tables of the cost to go to new goals, negotiates everybody's next few steps, and lets PIBT
//! make the first of them legal. All that it keeps between steps is advice: the step follows from what it is shown.

mod admission;
mod dijkstra;
mod equilibrium;
mod estimate;
mod guidance;
mod negotiation;
pub mod params;
mod pibt;
mod priority;
mod router;
mod tables;
mod window;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gridwright_base::{Budget, Cell, Limits};

use self::equilibrium::Demand;
pub(super) use self::estimate::steps_alone;
use self::guidance::{BLOCKED, Guidance};
use self::negotiation::Negotiation;
use self::params::planner::*;
use self::pibt::Pibt;
use self::priority::Priorities;
use self::tables::{Table, Tables};
use self::window::Window;
use super::{Action, Floor, Invalid, Pose, Robot, Rules};

/// What is left of a step's time for making it legal and checking it.
const CLOSING_TIME_PER_ROBOT: Duration = Duration::from_nanos(500);

/// How a fleet's steps are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Negotiation in a rolling window, over learned lanes.
    #[default]
    Auto,
    /// Plain PIBT: each robot in turn takes its best next cell, and pushes others out of it.
    Pibt,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: [Self; 2] = [Self::Auto, Self::Pibt];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Pibt => "pibt",
        }
    }

    /// One line on what it is.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Auto => "negotiation in a rolling window, over learned lanes",
            Self::Pibt => "plain PIBT, as a floor to compare with",
        }
    }
}

/// A robot as the parts of the planner know it.
#[derive(Clone, Copy)]
struct Traveller<'a> {
    pose: Pose,
    /// Its goal with its table, unless that is not ready or shows no way.
    goal: Option<(Cell, &'a Table)>,
    is_broken: bool,
    /// Whether it is on its way out of a dead end.
    is_leaving: bool,
    /// Whether it waits for its turn at a bottleneck.
    is_held: bool,
    /// How much its time counts, beside another robot's 1.
    weight: f32,
}

pub struct Planner {
    floor: Floor,
    rules: Rules,
    /// Of one step.
    limits: Limits,
    guidance: Guidance,
    /// The cells that nobody may enter, with what it cost to enter them before.
    blocked: BTreeMap<Cell, [u16; 4]>,
    tables: Tables,
    admission: Option<admission::Admission>,
    priorities: Priorities,
    negotiation: Option<Negotiation>,
    pibt: Pibt,
    last_step_time: Duration,
}

impl Planner {
    /// Prepares for a fleet like `robots`. `limits` are those of one step; this takes up to 200 times as much.
    pub fn new(
        floor: Floor,
        rules: Rules,
        algorithm: Algorithm,
        robots: &[Robot],
        limits: Limits,
    ) -> Result<Self, Invalid> {
        floor.admit(robots)?;
        let preparation = Limits {
            time: limits.time.map(|time| time.saturating_mul(PREPARATION_STEPS.get())),
            nodes: limits.nodes.map(|nodes| nodes.saturating_mul(PREPARATION_STEPS.get().into())),
            ..limits.clone()
        };
        let budget = &mut Budget::new(&preparation);
        let mut guidance = Guidance::uniform(&floor, rules.moves);
        let (layout, goals) = (guidance.layout, robots.iter().filter_map(|robot| robot.goal));
        let cells = Vec::from_iter(floor.maze().open_cells().map(|cell| layout.index(cell)));
        let mut negotiation = None;
        if algorithm == Algorithm::Auto && !cells.is_empty() {
            let demand = Demand::estimate(
                layout.area(),
                cells,
                goals.clone().map(|goal| layout.index(goal)).collect(),
            );
            budget.portion(GUIDANCE_SHARE.get(), |budget| {
                equilibrium::learn(&mut guidance, &demand, robots.len(), budget)
            });
            negotiation = Some(Negotiation::new(Window::new(layout, rules.gap), budget));
        }
        let mut tables = Tables::default();
        tables.provide(&guidance, goals, budget);
        let (priorities, pibt) = (Priorities::new(floor.maze()), Pibt::new(layout.area(), budget.random()));
        Ok(Self {
            admission: negotiation.as_ref().map(|_| admission::Admission::new(layout.area())),
            floor,
            rules,
            limits,
            guidance,
            blocked: BTreeMap::new(),
            tables,
            priorities,
            negotiation,
            pibt,
            last_step_time: Duration::ZERO,
        })
    }

    pub fn stats(&self) -> [f64; 6] {
        self.negotiation.as_ref().map_or([0.0; 6], |n| n.stats)
    }

    /// A legal action for each of `robots`, by which none enters a `closed` cell.
    pub fn step(&mut self, robots: &[Robot], closed: &[Cell]) -> Result<Vec<Action>, Invalid> {
        let limits = self.limits.clone();
        let budget = &mut Budget::new(&limits);
        self.floor.admit(robots)?;
        self.block(robots.iter().filter(|robot| robot.is_broken).map(|robot| &robot.pose.cell).chain(closed));
        let goals = robots.iter().filter(|robot| !robot.is_broken).filter_map(|robot| robot.goal);
        budget.portion(TABLES_SHARE.get(), |budget| self.tables.provide(&self.guidance, goals, budget));
        let traveller = |&Robot { pose, goal, is_broken }: &Robot| {
            let goal = goal.and_then(|goal| Some((goal, self.tables.get(goal)?)));
            Traveller {
                pose,
                goal: goal.filter(|(_, table)| table.reaches(pose) && !is_broken),
                is_broken,
                is_leaving: false,
                is_held: false,
                weight: 1.0,
            }
        };
        let mut travellers = Vec::from_iter(robots.iter().map(traveller));
        let mut order = self.priorities.rank(&mut travellers);
        if let Some(admission) = &mut self.admission {
            admission.hold(&self.guidance, &mut travellers, &order, budget);
            order.sort_by_key(|&robot| travellers[robot].is_held);
        }
        self.priorities.weigh(&mut travellers);
        travellers.iter_mut().filter(|t| t.is_held).for_each(|t| t.goal = None);
        budget.keep_back(CLOSING_TIME_PER_ROBOT * robots.len() as u32);
        let planned = self
            .negotiation
            .as_mut()
            .map(|negotiation| negotiation.plan(&self.guidance, &travellers, budget));
        let actions = self.pibt.step(&self.guidance, self.rules.gap, &travellers, planned.as_deref(), &order);
        let poses =
            self.rules.check(&self.floor, robots, closed, &actions, 1).expect("PIBT makes only legal steps");
        if let (Some(n), Some(planned)) = (&mut self.negotiation, planned) {
            n.stats[4] += poses.iter().zip(&planned).filter(|(a, b)| a != b).count() as f64;
            n.stats[5] += budget.spent() as f64;
        }
        self.last_step_time = budget.elapsed();
        Ok(actions)
    }

    pub fn last_step_time(&self) -> Duration {
        self.last_step_time
    }

    /// Makes the guidance forbid `cells`, and no others that are open.
    fn block<'a>(&mut self, cells: impl Iterator<Item = &'a Cell>) {
        let cells = BTreeSet::from_iter(cells.copied().filter(|&cell| self.floor.maze().is_open(cell)));
        if cells.iter().eq(self.blocked.keys()) {
            return;
        }
        for (cell, costs) in std::mem::take(&mut self.blocked) {
            self.guidance.replace_entries(cell, costs);
        }
        self.blocked
            .extend(cells.into_iter().map(|cell| (cell, self.guidance.replace_entries(cell, [BLOCKED; 4]))));
        self.tables.outdate();
    }
}
