//! Showing ghosts in a maze.

mod data;
mod delay;
mod fault;
mod lesson;
pub mod play;
mod scene;

use gridwright_base::Cell;
use gridwright_ghosts::{Plan, Puzzle};
use hashbrown::HashMap;

use self::fault::Mishap;
pub use self::lesson::Lesson;
use crate::page::{BOARD, Page, modules, web};
use crate::terminal::Glyph;
use crate::{Replay, Screen, art, picture};

const PAGE: Page = Page {
    kind: "Ghosts · replay",
    body: web!("ghosts/replay.html"),
    modules: &[BOARD, modules!["ghosts/draw.js", "ghosts/crowd.js", "ghosts/replay.js"]],
};

/// The most agents that go by letters, as in the contest format.
const LETTERS: usize = 26;

pub struct GhostsReplay<'a> {
    puzzle: &'a Puzzle,
    plan: &'a Plan,
    steps: usize,
    mishap: Option<Mishap>,
    bound: Option<i64>,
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

    fn place(&self, agent: usize, step: usize) -> Cell {
        match step.min(self.steps) {
            0 => self.puzzle.agents()[agent].start,
            step => self.plan.paths[agent][step],
        }
    }

    fn mishap_at(&self, step: usize) -> Option<&Mishap> {
        self.mishap.as_ref().filter(|_| step >= self.steps)
    }

    /// The step, and how the agents are doing.
    fn caption(&self, step: usize) -> [String; 2] {
        let agents = self.puzzle.agents();
        let home = (0..agents.len()).filter(|&agent| self.place(agent, step) == agents[agent].goal).count();
        let state = match self.mishap_at(step) {
            Some(_) => "illegal plan".to_owned(),
            None => format!("{home} of {} home", agents.len()),
        };
        [format!("step {} of {}", step.min(self.steps), self.steps), state]
    }

    /// Letters in the contest's manner: small for a ghost and capital for its goal.
    fn glyphs(&self, step: usize) -> HashMap<Cell, ([char; 2], Option<art::Colour>)> {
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

impl Replay for GhostsReplay<'_> {
    fn steps(&self) -> usize {
        self.steps
    }

    fn fault(&self) -> Option<String> {
        self.mishap.as_ref().map(|mishap| mishap.text.clone())
    }

    fn html(&self, title: &str) -> String {
        PAGE.render(title, &data::replay(self))
    }

    fn svg(&self, step: usize) -> String {
        let (step, layout) = (step.min(self.steps), self.layout());
        let [when, state] = self.caption(step);
        let state = self.mishap_at(step).map_or(&state, |mishap| &mishap.text);
        let scenes = [self.backdrop(&layout), self.scene(&layout, step, 1.0)];
        picture::svg(&layout, &format!("Ghosts in a maze, {when}: {state}"), &scenes)
    }

    fn gif(&self) -> Vec<u8> {
        let layout = self.layout();
        picture::film(&layout, &self.backdrop(&layout), self.steps, |step, share| {
            self.scene(&layout, step, share)
        })
    }

    fn text(&self, screen: Screen) -> impl FnMut(usize) -> String {
        move |step| {
            let (maze, glyphs) = (self.puzzle.maze(), self.glyphs(step));
            let glyph = |cell| match glyphs.get(&cell) {
                Some(&(text, ground)) => Glyph { text, ground },
                None if maze.is_open(cell) => Glyph { text: [' '; 2], ground: None },
                None => Glyph { text: [if screen.colour { ' ' } else { '#' }; 2], ground: Some(art::WALL) },
            };
            screen.frame(maze.size(), glyph, &[self.caption(step).join(", ")])
        }
    }
}

/// A letter among few agents, and the agent's number among many.
fn name(puzzle: &Puzzle, agent: usize) -> String {
    match puzzle.agents().len() <= LETTERS {
        true => char::from(b'A' + agent as u8).to_string(),
        false => agent.to_string(),
    }
}
