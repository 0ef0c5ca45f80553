//! Showing ghosts in a maze.

mod data;
mod delay;
mod fault;
mod lesson;
mod names;
pub mod play;
mod replay;
mod scene;

pub use self::lesson::Lesson;
pub use self::replay::GhostsReplay;
use crate::page::{BOARD, Page, modules, web};
use crate::terminal::Glyph;
use crate::{Replay, Screen, art, picture};

const PAGE: Page = Page {
    kind: "Ghosts · replay",
    body: web!("ghosts/replay.html"),
    modules: &[BOARD, modules!["ghosts/draw.js", "ghosts/crowd.js", "ghosts/replay.js"]],
};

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
