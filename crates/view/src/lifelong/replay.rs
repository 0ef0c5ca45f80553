//! A fleet's run as far as it is legal. `web/lifelong/watch.js` describes what a page is told of it.

use std::cell::OnceCell;
use std::time::Duration;

use gridwright_base::Cell;
use gridwright_ghosts::lifelong::format::floor_text;
use gridwright_ghosts::lifelong::{Action, Fault, Ground, Moves, Pose, Simulation};
use gridwright_ghosts::{Fault as Meeting, Maze};
use serde_json::{Value, json};

use crate::ghosts::agents::Agents;
use crate::ghosts::data::PlayedMaze;
use crate::ghosts::fault::Mishap;
use crate::page::{BOARD, GHOSTS, Page, modules, web};

const PAGE: Page = Page {
    body: &[web!("board.html")],
    modules: &[BOARD, GHOSTS, modules!["chart.js", "lifelong/watch.js"]],
    main: r#"import { replay } from "web/lifelong/watch.js"; replay();"#,
};

pub struct FleetReplay<'a> {
    pub(super) simulation: &'a Simulation,
    pub(super) mishap: Option<Mishap>,
    /// For each agent and step. A page needs none of them.
    poses: OnceCell<Vec<Vec<Pose>>>,
}

/// An action as a letter: the point of the compass that it goes to, in lower case if it only turns there.
pub(super) fn letter(before: Pose, action: Action) -> char {
    let after = before.after(action);
    let letters = if after.cell == before.cell { b"eswn" } else { b"ESWN" };
    if action == Action::Wait { '.' } else { letters[after.heading as usize].into() }
}

impl<'a> FleetReplay<'a> {
    /// `fault` is what ended the simulation.
    pub fn new(simulation: &'a Simulation, fault: Option<Fault>) -> Self {
        let mishap = |fault: Fault| {
            let cells = match fault {
                Fault::Meeting(Meeting::Collision { cell, .. } | Meeting::Wall { cell, .. })
                | Fault::OffMap { cell, .. }
                | Fault::NoGap { cell, .. }
                | Fault::WrongWay { to: cell, .. } => vec![cell],
                Fault::Meeting(Meeting::Swap { cells, .. }) => cells.to_vec(),
                _ => Vec::new(),
            };
            Mishap::new(
                fault,
                simulation.robots().len(),
                cells.into_iter().map(|cell| (cell, cell)).collect(),
            )
        };
        Self { simulation, mishap: fault.map(mishap), poses: OnceCell::new() }
    }

    /// Each action of `agent`, with its pose before it.
    fn actions(&self, agent: usize) -> impl Iterator<Item = (Pose, Action)> {
        let start = Pose { cell: self.simulation.problem().starts()[agent], ..Pose::default() };
        let step = |pose: &mut Pose, action| Some((std::mem::replace(pose, pose.after(action)), action));
        self.simulation.actions(agent).scan(start, step)
    }

    fn pose(&self, agent: usize, step: usize) -> Pose {
        let poses = |agent| {
            self.actions(agent).map(|(pose, _)| pose).chain([self.simulation.robots()[agent].pose]).collect()
        };
        self.poses.get_or_init(|| (0..self.count()).map(poses).collect())[agent][step]
    }

    fn reached(&self, agent: usize, step: usize) -> usize {
        self.simulation.arrivals()[agent].partition_point(|&arrival| arrival as usize <= step)
    }

    pub(super) fn data(&self) -> Value {
        let (problem, rules, size) = (self.simulation.problem(), self.simulation.rules(), self.maze().size());
        let arrow = |at| match problem.floor().ground(at) {
            Ground::OneWay(heading) => Some((at, heading as usize)),
            _ => None,
        };
        let moves = |agent| String::from_iter(self.actions(agent).map(|(pose, action)| letter(pose, action)));
        json!({
            "maze": PlayedMaze::new(self.maze(), (problem.starts().to_vec(), Vec::new())),
            "arrows": Vec::from_iter(size.cells().filter_map(arrow)),
            "map": floor_text(problem.floor()),
            "tasks": problem.tasks(),
            "turns": rules.moves == Moves::Turning,
            "gap": rules.gap,
            "moves": Vec::from_iter((0..self.count()).map(moves)),
            "arrivals": self.simulation.arrivals(),
            "times": Vec::from_iter(self.simulation.step_times().iter().map(Duration::as_secs_f64)),
            "fault": self.mishap,
        })
    }
}

impl Agents for FleetReplay<'_> {
    fn maze(&self) -> &Maze {
        self.simulation.problem().floor().maze()
    }

    fn count(&self) -> usize {
        self.simulation.robots().len()
    }

    fn last_step(&self) -> usize {
        self.simulation.steps()
    }

    fn place(&self, agent: usize, step: usize) -> Cell {
        self.pose(agent, step).cell
    }

    fn goal(&self, agent: usize, step: usize) -> Cell {
        self.simulation.problem().goal(agent, self.reached(agent, step))
    }

    fn facing(&self, agent: usize, step: usize) -> Option<usize> {
        (self.simulation.rules().moves == Moves::Turning).then(|| self.pose(agent, step).heading as usize)
    }

    fn progress(&self, step: usize) -> String {
        format!("goals reached {}", (0..self.count()).map(|agent| self.reached(agent, step)).sum::<usize>())
    }

    fn mishap(&self) -> Option<&Mishap> {
        self.mishap.as_ref()
    }

    fn page(&self, title: &str) -> String {
        PAGE.render(title, &self.data())
    }
}
