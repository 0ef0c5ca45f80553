//! A plan as far as it is legal, and how things stand at each step.

use gridwright_base::Cell;
use gridwright_ghosts::{Maze, Plan, Puzzle};

use super::agents::Agents;
use super::data;
use super::fault::{Mishap, first_fault};
use crate::page::{BOARD, GHOSTS, Page, web};

const PAGE: Page = Page {
    body: &[web!("board.html")],
    modules: &[BOARD, GHOSTS],
    main: r#"import { replay } from "web/ghosts/watch.js"; replay();"#,
};

pub struct GhostsReplay<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) plan: &'a Plan,
    pub(super) steps: usize,
    pub(super) mishap: Option<Mishap>,
    /// On the makespan, and on the sum of costs.
    pub(super) bounds: [Option<i64>; 2],
}

impl<'a> GhostsReplay<'a> {
    pub fn new(puzzle: &'a Puzzle, plan: &'a Plan) -> Self {
        let (steps, mishap) = Mishap::locate(puzzle, plan, first_fault(puzzle, plan));
        Self { puzzle, plan, steps, mishap, bounds: [None; 2] }
    }

    /// Shows proved bounds beside the plan.
    pub fn bounded(self, makespan: Option<i64>, sum_of_costs: Option<i64>) -> Self {
        Self { bounds: [makespan, sum_of_costs], ..self }
    }
}

impl Agents for GhostsReplay<'_> {
    fn maze(&self) -> &Maze {
        self.puzzle.maze()
    }

    fn count(&self) -> usize {
        self.puzzle.agents().len()
    }

    fn last_step(&self) -> usize {
        self.steps
    }

    fn place(&self, agent: usize, step: usize) -> Cell {
        if step == 0 { self.puzzle.agents()[agent].start } else { self.plan.paths[agent][step] }
    }

    fn goal(&self, agent: usize, _: usize) -> Cell {
        self.puzzle.agents()[agent].goal
    }

    fn progress(&self, step: usize) -> String {
        let home = (0..self.count()).filter(|&agent| self.place(agent, step) == self.goal(agent, step));
        format!("{} of {} home", home.count(), self.count())
    }

    fn mishap(&self) -> Option<&Mishap> {
        self.mishap.as_ref()
    }

    fn page(&self, title: &str) -> String {
        PAGE.render(title, &data::replay(self))
    }
}
