//! What the replays of a maze and of a lifelong fleet share: agents on cells, in every medium.

use gridwright_base::Cell;
use gridwright_ghosts::Maze;
use hashbrown::HashMap;

use super::fault::Mishap;
use super::scene::{backdrop, layout, scene};
use crate::terminal::Glyph;
use crate::{Replay, Screen, art, picture};

/// The most agents that go by letters, as in the contest format.
const LETTERS: usize = 26;

/// Agents in a maze, up to the first illegal step. No step that it is asked about is later than that.
pub trait Agents {
    fn maze(&self) -> &Maze;
    fn count(&self) -> usize;
    fn last_step(&self) -> usize;
    fn place(&self, agent: usize, step: usize) -> Cell;
    fn goal(&self, agent: usize, step: usize) -> Cell;
    /// The quarter turns clockwise from the east, if agents face one way.
    fn facing(&self, _agent: usize, _step: usize) -> Option<usize> {
        None
    }
    /// How they are doing, in a few words.
    fn progress(&self, step: usize) -> String;
    /// What is wrong after the last step.
    fn mishap(&self) -> Option<&Mishap>;
    fn page(&self, title: &str) -> String;
}

/// A letter among few agents, and the agent's number among many.
pub fn name(count: usize, agent: usize) -> String {
    if count <= LETTERS { char::from(b'A' + (agent % LETTERS) as u8).to_string() } else { agent.to_string() }
}

pub(super) fn mishap_at(agents: &impl Agents, step: usize) -> Option<&Mishap> {
    agents.mishap().filter(|_| step == agents.last_step())
}

/// The step, and how the agents are doing.
pub(super) fn caption(agents: &impl Agents, step: usize) -> [String; 2] {
    let state = mishap_at(agents, step).map_or_else(|| agents.progress(step), |_| "illegal plan".to_owned());
    [format!("step {step} of {}", agents.last_step()), state]
}

/// Letters in the contest's manner: small for a ghost and capital for its goal.
fn glyphs(agents: &impl Agents, step: usize) -> HashMap<Cell, ([char; 2], Option<art::Colour>)> {
    let count = agents.count();
    let letter =
        |agent, first: u8, other| if count <= LETTERS { char::from(first + agent as u8) } else { other };
    let goals = (0..count).map(|agent| (agents.goal(agent, step), ([letter(agent, b'A', '.'), ' '], None)));
    let ghosts = (0..count).map(|agent| {
        let cell = agents.place(agent, step);
        let home = if cell == agents.goal(agent, step) { '*' } else { ' ' };
        let sign = agents.facing(agent, step).map_or(home, |turns| ['>', 'v', '<', '^'][turns]);
        (cell, ([letter(agent, b'a', 'o'), sign], Some(art::agent_colour(agent))))
    });
    let marks = mishap_at(agents, step).into_iter().flat_map(|mishap| &mishap.attempts);
    goals.chain(ghosts).chain(marks.map(|&(_, cell)| (cell, (['!'; 2], Some(art::FAULT))))).collect()
}

impl<T: Agents> Replay for T {
    fn steps(&self) -> usize {
        self.last_step()
    }

    fn fault(&self) -> Option<String> {
        self.mishap().map(|mishap| mishap.text.clone())
    }

    fn html(&self, title: &str) -> String {
        self.page(title)
    }

    fn svg(&self, step: usize) -> String {
        let (step, layout) = (step.min(self.last_step()), layout(self.maze()));
        let [when, state] = caption(self, step);
        let state = mishap_at(self, step).map_or(&*state, |mishap| &mishap.text);
        let scenes = [backdrop(self.maze(), &layout), scene(self, &layout, step, 1.0)];
        picture::svg(&layout, &format!("Ghosts in a maze, {when}: {state}"), &scenes)
    }

    fn gif(&self) -> Vec<u8> {
        let layout = layout(self.maze());
        let backdrop = backdrop(self.maze(), &layout);
        picture::film(&layout, &backdrop, self.last_step(), |step, share| scene(self, &layout, step, share))
    }

    fn text(&self, screen: Screen) -> impl FnMut(usize) -> String {
        move |step| {
            let (maze, step) = (self.maze(), step.min(self.last_step()));
            let glyphs = glyphs(self, step);
            let glyph = |cell| match glyphs.get(&cell) {
                Some(&(text, ground)) => Glyph { text, ground },
                None if maze.is_open(cell) => Glyph { text: [' '; 2], ground: None },
                None => Glyph { text: [if screen.colour { ' ' } else { '#' }; 2], ground: Some(art::WALL) },
            };
            screen.frame(maze.size(), glyph, &[caption(self, step).join(", ")])
        }
    }
}
