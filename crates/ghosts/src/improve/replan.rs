//! Mending a plan after goals or walls have changed, while leaving alone as many paths as possible.
//!
//! An agent whose path no longer serves is routed round all the others, however long that takes it. Only if there is
//! no such way does it take one that meets few of them, and those are rerouted in turn. An agent that has been rerouted
//! has right of way over later ones, so this ends, but it may leave one without a way. All who were rerouted
//! are then solved together, as a puzzle of their own, and it begins again with their paths. Without pins that group can
//! grow to be everybody, so a plan is found if the solver can find one.

use std::collections::VecDeque;

use gridwright_base::{Budget, Cell, Limits, Random, Status, Vectors};

use crate::graph::{FAR, Instance};
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::distances::UNKNOWN;
use crate::routing::reservations::Reservations;
use crate::routing::space::{MAX_HORIZON, Path, Space, at};
use crate::routing::sweep::{OUT_OF_REACH, Query, Router};
use crate::{Algorithm, Maze, Plan, Puzzle};

/// Once someone must be met, meeting one more costs as much as so many steps.
const MEETING_STEPS: u16 = 100;
/// What a step of delay costs where a move costs 1, which keeps an agent that has to wait from wandering.
const DELAY_COST: u16 = 4;
/// The first allowance for solving a group. It doubles until that ends with a plan.
const GROUP_NODES: u64 = 100_000;

/// Whether `path`, which was legal, still leads `agent` of `puzzle` to its goal.
pub fn still_serves(puzzle: &Puzzle, agent: usize, path: &[Cell]) -> bool {
    path.last() == Some(&puzzle.agents()[agent].goal) && path.iter().all(|&cell| puzzle.maze().is_open(cell))
}

/// A plan for `puzzle` that is like `old`; or why there is none, which is `Unsolvable` or `Unknown`.
///
/// The paths of `old` must begin at the starts and move by single steps, and those that are `pinned` must still serve.
/// Two that are both kept are not checked against each other.
pub fn replan(puzzle: &Puzzle, old: &Plan, pinned: &[bool], limits: &Limits) -> Result<Plan, Status> {
    let (budget, instance) = (&mut Budget::new(limits), Instance::new(puzzle));
    if old.makespan() > MAX_HORIZON || Space::bytes(&instance) > budget.memory() {
        return Err(Status::Unknown);
    }
    // After the old plan's end nothing moves, and any way that is open is at most this long.
    let space = &Space::new(&instance, (old.makespan() + 2 * instance.graph.open_count()).min(MAX_HORIZON));
    let kept =
        |(agent, path): (usize, &Vec<Cell>)| still_serves(puzzle, agent, path).then(|| space.path(path));
    let old: Vec<Option<Path>> = old.paths.iter().enumerate().map(kept).collect();
    let mut router = Router::new(space, Vectors::detect(), budget.memory());
    let broken: Vec<usize> = (0..old.len()).filter(|&agent| old[agent].is_none()).collect();
    for &agent in &broken {
        if router.distance(agent) == usize::from(UNKNOWN) {
            let is_cut_off =
                instance.graph.distances(instance.goals[agent])[instance.starts[agent] as usize] == FAR;
            return Err(if is_cut_off { Status::Unsolvable } else { Status::Unknown });
        }
    }
    let (mut random, mut group, mut given) = (budget.random(), Vec::new(), Vec::new());
    loop {
        let mut attempt = Attempt::new(space, &old, pinned, &mut router, &mut random);
        group.iter().zip(given).for_each(|(&agent, path)| attempt.impose(agent, path));
        if attempt.route_the_rest(budget) {
            attempt.restore(&old, &group, budget);
            return Ok(space.plan(&attempt.paths.into_iter().flatten().collect::<Vec<_>>()));
        }
        if budget.is_exhausted() {
            return Err(Status::Unknown);
        }
        group = (0..old.len())
            .filter(|&agent| !pinned[agent] && (attempt.is_firm[agent] || attempt.paths[agent].is_none()))
            .collect();
        let pins: Vec<&Path> = old
            .iter()
            .zip(pinned)
            .filter(|&(_, &is_pinned)| is_pinned)
            .filter_map(|(path, _)| path.as_ref())
            .collect();
        given = solve_group(puzzle, space, &group, &pins, limits, budget)?;
    }
}

/// Whether two agents would end a step on one cell, or trade places.
fn collide(one: &[u32], other: &[u32]) -> bool {
    (1..one.len().max(other.len())).any(|time| {
        let (here, there) = (at(one, time), at(other, time));
        here == there || here == at(other, time - 1) && there == at(one, time - 1)
    })
}

/// Paths without conflicts, for some of the agents.
struct Attempt<'s, 'a> {
    space: &'a Space,
    router: &'s mut Router<'a>,
    random: &'s mut Random,
    paths: Vec<Option<Path>>,
    traffic: Congestion,
    /// Whether the agent is pinned or has been rerouted, and so gives way to nobody.
    is_firm: Vec<bool>,
    /// Those who have been without a path, in order.
    waiting: VecDeque<usize>,
}

impl<'s, 'a> Attempt<'s, 'a> {
    fn new(
        space: &'a Space,
        old: &[Option<Path>],
        pinned: &[bool],
        router: &'s mut Router<'a>,
        random: &'s mut Random,
    ) -> Self {
        let waiting = (0..old.len()).filter(|&agent| old[agent].is_none()).collect();
        let traffic = traffic_of(space, old.iter().flatten());
        Self { space, router, random, paths: old.to_vec(), traffic, is_firm: pinned.to_vec(), waiting }
    }

    /// Whether everybody got a path.
    fn route_the_rest(&mut self, budget: &mut Budget) -> bool {
        while let Some(agent) = self.waiting.pop_front() {
            if self.paths[agent].is_some() {
                continue;
            }
            let Some(path) = self.least_disturbing_path(agent) else { return false };
            let work = self.router.take_work() + (self.paths.len() * path.len() / 16) as u64;
            self.impose(agent, path);
            if !budget.spend(work) {
                break;
            }
        }
        self.paths.iter().all(Option::is_some)
    }

    fn least_disturbing_path(&mut self, agent: usize) -> Option<Path> {
        let mut route =
            |traffic: &mut Congestion, meeting| route(self.router, traffic, agent, meeting, self.random);
        if let Some(path) = route(&mut self.traffic, OUT_OF_REACH) {
            return Some(path);
        }
        let firm = || {
            self.paths
                .iter()
                .zip(&self.is_firm)
                .filter(|&(_, &is_firm)| is_firm)
                .filter_map(|(path, _)| path.as_ref())
        };
        route(&mut self.traffic, MEETING_STEPS * DELAY_COST)
            .filter(|path| !firm().any(|other| collide(path, other)))
            .or_else(|| route(&mut traffic_of(self.space, firm()), OUT_OF_REACH))
    }

    /// Gives `agent` its path for good. Those whom it meets lose theirs.
    fn impose(&mut self, agent: usize, path: Path) {
        self.withdraw(agent);
        for other in 0..self.paths.len() {
            if self.paths[other].as_ref().is_some_and(|theirs| collide(&path, theirs)) {
                self.withdraw(other);
                self.waiting.push_back(other);
            }
        }
        self.enter(agent, path);
        self.is_firm[agent] = true;
    }

    fn enter(&mut self, agent: usize, path: Path) {
        self.traffic.reservations.enter(&path);
        self.paths[agent] = Some(path);
    }

    fn withdraw(&mut self, agent: usize) -> Option<Path> {
        self.paths[agent].take().inspect(|path| self.traffic.reservations.withdraw(path))
    }

    /// Gives back every old path that fits after all. A group's plan minds only its last arrival, so its members
    /// first take the soonest way that the others leave them.
    fn restore(&mut self, old: &[Option<Path>], group: &[usize], budget: &mut Budget) {
        self.give_back(old);
        for &agent in group {
            if self.paths[agent] != old[agent] && budget.spend(self.router.take_work()) {
                let given = self.withdraw(agent);
                let sooner = route(self.router, &mut self.traffic, agent, OUT_OF_REACH, self.random);
                self.enter(agent, sooner.or(given).expect("everybody has a path"));
            }
        }
        self.give_back(old);
    }

    fn give_back(&mut self, old: &[Option<Path>]) {
        let mut changed: Vec<usize> =
            (0..old.len()).filter(|&agent| self.paths[agent] != old[agent]).collect();
        loop {
            let count = changed.len();
            for agent in changed.clone() {
                let Some(path) = &old[agent] else { continue };
                // Old paths fit one another, so only the changed ones can be in the way.
                let is_in_the_way = |&other: &usize| {
                    other != agent && self.paths[other].iter().any(|theirs| collide(path, theirs))
                };
                if !changed.iter().any(is_in_the_way) {
                    self.withdraw(agent);
                    self.enter(agent, path.clone());
                    changed.retain(|&other| other != agent);
                }
            }
            if changed.len() == count {
                return;
            }
        }
    }
}

fn traffic_of<'p>(space: &Space, paths: impl Iterator<Item = &'p Path>) -> Congestion {
    let mut traffic = Congestion::new(space, Reservations::new(space));
    paths.for_each(|path| traffic.reservations.enter(path));
    traffic
}

/// The cheapest path, where each agent that it meets costs `meeting`.
fn route(
    router: &mut Router,
    traffic: &mut Congestion,
    agent: usize,
    meeting: u16,
    random: &mut Random,
) -> Option<Path> {
    traffic.rates = Rates { movement: 1, ..Rates::of_conflict(meeting) };
    router.price_goal(traffic, agent);
    // A sweep visits all that is below its limit, so a low one is tried first.
    let limits = std::iter::successors(Some(16 * DELAY_COST), |&limit| {
        (limit < OUT_OF_REACH).then(|| limit.saturating_mul(4))
    });
    let (moves, mut path) = (router.distances.shortest(agent) as u16, Path::new());
    for limit in limits {
        let query = Query::exact(agent, DELAY_COST, limit.saturating_add(moves));
        if router.route(traffic, query, &mut path, random) {
            return Some(path);
        }
    }
    None
}

/// Paths for `group` that meet neither one another nor the `pins`.
fn solve_group(
    puzzle: &Puzzle,
    space: &Space,
    group: &[usize],
    pins: &[&Path],
    limits: &Limits,
    budget: &mut Budget,
) -> Result<Vec<Path>, Status> {
    // The solver knows no moving obstacles. So the group keeps off where the pinned end, and waits for them to pass.
    let mut open = puzzle.maze().grid().clone();
    pins.iter().for_each(|path| open[space.cell(path[path.len() - 1])] = false);
    let agents: Vec<_> = group.iter().map(|&agent| puzzle.agents()[agent]).collect();
    agents.iter().for_each(|agent| open[agent.start] = true);
    let own = Puzzle::new(Maze::new(open), agents).expect("no goal is a pinned agent's");
    let mut nodes = GROUP_NODES;
    let plan = loop {
        let time = limits.time.map(|time| time.saturating_sub(budget.elapsed()));
        let outcome = crate::solve(
            &own,
            Algorithm::Auto,
            &Limits { time, nodes: Some(nodes), observer: None, ..limits.clone() },
        );
        let goes_on = budget.spend(outcome.nodes.max(nodes / 2)) && !budget.is_exhausted();
        match (outcome.plan, outcome.status) {
            (Some(plan), _) if plan.makespan() <= space.horizon => break plan,
            (None, Status::Unsolvable) if pins.is_empty() => return Err(Status::Unsolvable),
            (None, Status::Unknown) if goes_on && nodes < u64::MAX / 2 => nodes *= 2,
            _ => return Err(Status::Unknown),
        }
    };
    let paths = space.paths(&plan);
    let last_pinned_step =
        pins.iter().map(|path| path.len()).max().unwrap_or(0).min(space.horizon - plan.makespan());
    let delayed = |wait: usize| {
        paths.iter().map(|path| [&vec![path[0]; wait][..], path].concat()).collect::<Vec<Path>>()
    };
    let fits = |paths: &Vec<Path>| !paths.iter().any(|path| pins.iter().any(|pin| collide(path, pin)));
    (0..=last_pinned_step).map(delayed).find(fits).ok_or(Status::Unknown)
}
