//! Chooses each step of a fleet.
//!
//! Before the first step it learns the *guidance*, a cost for each move under which traffic forms lanes. In each
//! step it makes the tables of the cost to go to new goals, gives each robot a [`Role`], negotiates everybody's next
//! few steps, and lets PIBT make the first of them legal. All that it keeps between steps is advice, so any fleet may
//! be shown to it next.
//!
//! The sweep and the reservation table are not those of `routing`, which follow a whole path to a goal where it stays,
//! over tiles, with no headings and one cost for every move. Here a path is a few steps within one small frame.

mod admission;
mod dead_ends;
mod dijkstra;
mod equilibrium;
mod estimate;
mod frame;
mod guidance;
mod negotiation;
pub mod params;
mod pibt;
mod priority;
mod round;
mod router;
mod schedule;
mod tables;
mod window;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gridwright_base::{Budget, Cell, Limits, Random};

use self::admission::Admission;
use self::dead_ends::DeadEnds;
use self::equilibrium::Demand;
pub(super) use self::estimate::steps_alone;
use self::guidance::{BLOCKED, Guidance, Layout};
use self::negotiation::Negotiation;
use self::params::planner::*;
use self::priority::Priorities;
use self::tables::{Table, Tables};
use self::window::Window;
use super::{Action, Floor, Invalid, Pose, Robot, Rules, Simulation};

/// What is left of a step's time for making it legal and checking it.
const CLOSING_TIME_PER_ROBOT: Duration = Duration::from_nanos(500);

/// About what the planner holds beside its tables, and what each thread adds to that.
const BYTES_PER_CELL: u64 = 100;
const THREAD_BYTES_PER_CELL: u64 = 50;

/// How a fleet's steps are chosen.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
#[non_exhaustive]
pub enum Algorithm {
    /// Negotiation in a rolling window, over learned lanes
    #[default]
    Auto,
    /// Plain PIBT, as a floor to compare with
    Pibt,
}

/// What a robot is doing in this step. PIBT serves robots in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// It has long been deep in a dead end. Negotiation fails at so long a push, so PIBT alone does it.
    Insisting,
    /// It is on its way out of a dead end.
    Leaving,
    Travelling,
    /// It moves away from its goal for a while.
    BackingOff,
    /// It waits for its turn, and keeps off the lanes.
    Held,
    /// It has no goal that it can reach, and moves only to make way.
    Idle,
    Broken,
}

/// A robot as the parts of the planner know it.
#[derive(Clone, Copy)]
struct Traveller<'a> {
    pose: Pose,
    /// Its goal with its table, unless that is not ready or shows no way.
    goal: Option<(Cell, &'a Table)>,
    role: Role,
}

impl<'a> Traveller<'a> {
    fn of(&Robot { pose, goal, is_broken }: &Robot, tables: &'a Tables) -> Self {
        match goal.and_then(|goal| Some((goal, tables.get(goal)?))) {
            _ if is_broken => Self { pose, goal: None, role: Role::Broken },
            Some((goal, table)) if table.reaches(pose) => {
                Self { pose, goal: Some((goal, table)), role: Role::Travelling }
            }
            _ => Self { pose, goal: None, role: Role::Idle },
        }
    }

    fn cost_to_go(&self) -> u32 {
        self.goal.map_or(0, |(_, table)| table.cost(self.pose))
    }

    /// Its goal, if it is making for it now.
    fn aim(&self) -> Option<(Cell, &'a Table)> {
        self.goal.filter(|_| self.role <= Role::Travelling)
    }
}

/// Limits that can be those of one step. In the library that is `Limits`.
pub trait StepLimits {
    #[doc(hidden)]
    fn of_step(&self) -> Limits;
}

impl StepLimits for Limits {
    fn of_step(&self) -> Limits {
        self.clone()
    }
}

/// Chooses a fleet's steps.
pub struct Planner {
    floor: Floor,
    rules: Rules,
    /// Of one step.
    limits: Limits,
    guidance: Guidance,
    /// The cells that nobody may enter, with what it cost to enter them before.
    blocked: BTreeMap<Cell, [u16; 4]>,
    tables: Tables,
    dead_ends: DeadEnds,
    admission: Admission,
    priorities: Priorities,
    negotiation: Option<Negotiation>,
    random: Random,
    last_step_time: Duration,
}

impl Planner {
    /// Prepares for a fleet like `robots`: it lays out lanes for so many robots with such goals.
    ///
    /// `limits` are those of one step, by default 0.1 seconds. Preparing takes up to 200 times as much.
    pub fn new(
        floor: Floor,
        rules: Rules,
        algorithm: Algorithm,
        robots: &[Robot],
        limits: &impl StepLimits,
    ) -> Result<Self, Invalid> {
        floor.admit(robots)?;
        let (mut limits, area) = (limits.of_step(), Layout::of(floor.maze().size()).area() as u64);
        let fixed = area * (BYTES_PER_CELL + THREAD_BYTES_PER_CELL * limits.threads as u64);
        limits.memory = limits.memory.checked_sub(fixed).ok_or(Invalid::LittleMemory(fixed))?;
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
        Ok(Self {
            dead_ends: DeadEnds::new(floor.maze()),
            admission: Admission::new(layout.area()),
            floor,
            rules,
            limits,
            guidance,
            blocked: BTreeMap::new(),
            tables,
            priorities: Priorities::new(budget.random()),
            negotiation,
            random: budget.random(),
            last_step_time: Duration::ZERO,
        })
    }

    /// A planner for the floor, rules and robots of `simulation`. It sees no goal before the simulation shows it.
    pub fn for_simulation(
        simulation: &Simulation,
        algorithm: Algorithm,
        limits: &impl StepLimits,
    ) -> Result<Self, Invalid> {
        Self::new(
            simulation.problem().floor().clone(),
            simulation.rules(),
            algorithm,
            simulation.robots(),
            limits,
        )
    }

    /// Plans the next step of `simulation` and takes it. Returns how many goals it reached.
    pub fn advance(&mut self, simulation: &mut Simulation) -> Result<usize, Invalid> {
        let actions = self.step(simulation.robots(), simulation.closed())?;
        simulation.step(&actions, self.last_step_time).map_err(Invalid::OtherRules)
    }

    /// A legal action for each of `robots`, by which none enters a `closed` cell.
    ///
    /// The robots need not be where the last step would have put them, nor as many. It is an error if one stands on
    /// a wall or on another, or has its goal on a wall.
    pub fn step(&mut self, robots: &[Robot], closed: &[Cell]) -> Result<Vec<Action>, Invalid> {
        let limits = self.limits.clone();
        let budget = &mut Budget::new(&limits);
        self.floor.admit(robots)?;
        self.block(robots.iter().filter(|robot| robot.is_broken).map(|robot| &robot.pose.cell).chain(closed));
        let goals = robots.iter().filter(|robot| !robot.is_broken).filter_map(|robot| robot.goal);
        budget.portion(TABLES_SHARE.get(), |budget| self.tables.provide(&self.guidance, goals, budget));
        let mut travellers = Vec::from_iter(robots.iter().map(|robot| Traveller::of(robot, &self.tables)));
        let mut order = self.priorities.by_age(&travellers);
        self.dead_ends.give_way(&mut travellers);
        budget.keep_back(CLOSING_TIME_PER_ROBOT * robots.len() as u32);
        let planned = self.negotiation.as_mut().map_or(Vec::new(), |negotiation| {
            self.admission.hold(&self.guidance, &mut travellers, &order, budget);
            self.priorities.back_off(&mut travellers);
            negotiation.plan(&self.guidance, &travellers, budget)
        });
        order.sort_by_key(|&robot| travellers[robot].role);
        let actions =
            pibt::step(&self.guidance, self.rules.gap, &travellers, &planned, &order, &mut self.random);
        self.rules.check(&self.floor, robots, closed, &actions, 1).expect("PIBT makes only legal steps");
        self.last_step_time = budget.elapsed();
        Ok(actions)
    }

    /// How long the last step took to plan.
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
