//! A plan as far as it is legal, and how things stand at each step.

use gridwright_base::Cell;
use gridwright_ghosts::{Plan, Puzzle};
use hashbrown::HashMap;

use super::fault::Mishap;
use super::names::LETTERS;
use crate::art;

pub struct GhostsReplay<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) plan: &'a Plan,
    pub(super) steps: usize,
    pub(super) mishap: Option<Mishap>,
    pub(super) bound: Option<i64>,
}

impl<'a> GhostsReplay<'a> {
    pub fn new(puzzle: &'a Puzzle, plan: &'a Plan) -> Self {
        let mishap = Mishap::find(puzzle, plan);
        let steps = mishap.as_ref().map_or(plan.makespan(), |mishap| mishap.after);
        Self { puzzle, plan, steps, mishap, bound: None }
    }

    /// Shows a proved bound on the makespan beside the plan.
    pub fn bounded(self, bound: Option<i64>) -> Self {
        Self { bound, ..self }
    }

    pub(super) fn place(&self, agent: usize, step: usize) -> Cell {
        match step.min(self.steps) {
            0 => self.puzzle.agents()[agent].start,
            step => self.plan.paths[agent][step],
        }
    }

    pub(super) fn mishap_at(&self, step: usize) -> Option<&Mishap> {
        self.mishap.as_ref().filter(|_| step >= self.steps)
    }

    /// The step, and how the agents are doing.
    pub(super) fn caption(&self, step: usize) -> [String; 2] {
        let agents = self.puzzle.agents();
        let home = (0..agents.len()).filter(|&agent| self.place(agent, step) == agents[agent].goal).count();
        let state = match self.mishap_at(step) {
            Some(_) => "illegal plan".to_owned(),
            None => format!("{home} of {} home", agents.len()),
        };
        [format!("step {} of {}", step.min(self.steps), self.steps), state]
    }

    /// Letters in the contest's manner: small for a ghost and capital for its goal.
    pub(super) fn glyphs(&self, step: usize) -> HashMap<Cell, ([char; 2], Option<art::Colour>)> {
        let agents = self.puzzle.agents();
        let letter = |agent, first: u8, other| match agents.len() <= LETTERS {
            true => char::from(first + agent as u8),
            false => other,
        };
        let goals = agents
            .iter()
            .enumerate()
            .map(|(agent, task)| (task.goal, ([letter(agent, b'A', '.'), ' '], None)));
        let ghosts = agents.iter().enumerate().map(|(agent, task)| {
            let cell = self.place(agent, step);
            let text = [letter(agent, b'a', 'o'), if cell == task.goal { '*' } else { ' ' }];
            (cell, (text, Some(art::agent_colour(agent))))
        });
        let marks = self.mishap_at(step).into_iter().flat_map(|mishap| &mishap.attempts);
        goals.chain(ghosts).chain(marks.map(|attempt| (attempt.to, (['!'; 2], Some(art::FAULT))))).collect()
    }
}
