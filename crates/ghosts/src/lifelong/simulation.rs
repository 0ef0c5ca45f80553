//! Carries out a fleet's steps by the rules, deals its goals, and keeps the record.

use std::time::Duration;

use gridwright_base::Cell;

use super::planner::steps_alone;
use super::{Action, Fault, Problem, Robot, Rules};

/// A run of a problem, as far as it has come.
#[derive(Clone, Debug)]
pub struct Simulation {
    problem: Problem,
    rules: Rules,
    robots: Vec<Robot>,
    closed: Vec<Cell>,
    /// Step by step, an action for each agent.
    actions: Vec<Action>,
    arrivals: Vec<Vec<u32>>,
    step_times: Vec<Duration>,
}

/// The figures by which a run is judged.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The steps taken.
    pub steps: usize,
    /// The goals reached.
    pub goals: usize,
    /// The goals reached in a step, on average.
    pub throughput: f64,
    /// What that would be if no agent hindered another. It is an estimate from a sample of trips, and no bound.
    pub throughput_alone: f64,
    /// The most steps that an agent spent on one goal, reached or not.
    pub longest_trip: usize,
    /// The agents that reached no goal in the second half of the run.
    pub idle_agents: usize,
    /// The most seconds that a step took to plan.
    pub slowest_step: f64,
}

impl Simulation {
    /// The problem before its first step.
    pub fn new(problem: Problem, rules: Rules) -> Self {
        let robots = problem.robots();
        let arrivals = vec![Vec::new(); robots.len()];
        Self {
            problem,
            rules,
            robots,
            closed: Vec::new(),
            actions: Vec::new(),
            arrivals,
            step_times: Vec::new(),
        }
    }

    /// What is being run.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What each step is checked by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// All that a planner may know of the fleet now.
    pub fn robots(&self) -> &[Robot] {
        &self.robots
    }

    /// The cells that nobody may enter now.
    pub fn closed(&self) -> &[Cell] {
        &self.closed
    }

    /// Closes `cells`, and opens any others that were closed.
    pub fn set_closed(&mut self, cells: Vec<Cell>) {
        self.closed = cells;
    }

    /// Breaks or mends a robot. Panics if there is no such agent.
    pub fn set_broken(&mut self, agent: usize, is_broken: bool) {
        self.robots[agent].is_broken = is_broken;
    }

    /// Takes a step that took `planning` to choose, and returns how many goals it reached. An illegal step changes
    /// nothing.
    pub fn step(&mut self, actions: &[Action], planning: Duration) -> Result<usize, Fault> {
        let step = self.steps() + 1;
        let poses = self.rules.check(self.problem.floor(), &self.robots, &self.closed, actions, step)?;
        self.actions.extend(actions);
        self.step_times.push(planning);
        let mut reached = 0;
        for (agent, (robot, pose)) in self.robots.iter_mut().zip(poses).enumerate() {
            robot.pose = pose;
            if robot.goal == Some(pose.cell) {
                self.arrivals[agent].push(step as u32);
                robot.goal = Some(self.problem.goal(agent, self.arrivals[agent].len()));
                reached += 1;
            }
        }
        Ok(reached)
    }

    /// What becomes of `actions` if the `late` agents do not act: whoever would drive into one of them waits too,
    /// and so on down the line.
    pub fn delayed(&self, actions: &[Action], late: impl IntoIterator<Item = usize>) -> Vec<Action> {
        let targets = self.robots.iter().zip(actions).map(|(robot, &action)| robot.pose.after(action).cell);
        let mut heading_for: hashbrown::HashMap<Cell, usize> = targets.zip(0..).collect();
        let (mut actions, mut stopped) = (actions.to_vec(), Vec::from_iter(late));
        while let Some(agent) = stopped.pop() {
            if let (Some(action), Some(robot)) = (actions.get_mut(agent), self.robots.get(agent)) {
                *action = Action::Wait;
                stopped.extend(heading_for.remove(&robot.pose.cell));
            }
        }
        actions
    }

    /// The steps taken.
    pub fn steps(&self) -> usize {
        self.step_times.len()
    }

    /// The goals reached.
    pub fn goals(&self) -> usize {
        self.arrivals.iter().map(Vec::len).sum()
    }

    /// What `agent` did in each step.
    pub fn actions(&self, agent: usize) -> impl Iterator<Item = Action> {
        self.actions.iter().skip(agent).step_by(self.robots.len()).copied()
    }

    /// For each agent, the steps in which it reached a goal, counted from 1.
    pub fn arrivals(&self) -> &[Vec<u32>] {
        &self.arrivals
    }

    /// How long each step took to plan.
    pub fn step_times(&self) -> &[Duration] {
        &self.step_times
    }

    /// The figures of the run so far. On a large map the estimate takes up to a second.
    pub fn summary(&self) -> Summary {
        let (steps, goals) = (self.steps(), self.goals());
        let longest_trip = |arrivals: &Vec<u32>| {
            let ends = arrivals.iter().map(|&step| step as usize).chain([steps]);
            ends.scan(0, |start, end| Some(end - std::mem::replace(start, end))).max()
        };
        let is_idle = |arrivals: &&Vec<u32>| arrivals.last().is_none_or(|&step| step as usize <= steps / 2);
        Summary {
            steps,
            goals,
            throughput: goals as f64 / steps.max(1) as f64,
            throughput_alone: self.robots.len() as f64 / steps_alone(&self.problem, self.rules.moves),
            longest_trip: self.arrivals.iter().filter_map(longest_trip).max().unwrap_or(0),
            idle_agents: self.arrivals.iter().filter(is_idle).count(),
            slowest_step: self.step_times.iter().max().map_or(0.0, Duration::as_secs_f64),
        }
    }
}
