//! A town as a picture.

use gridwright_town::{Action, Effect, Level, Move};

use super::replay::{Cursor, TownReplay, building};
use crate::picture::{Layout, Scene, Square, ease};
use crate::{art, grouped};

// The least sides of a cell, in pixels, for a digit and for a drawing.
const NUMBERED: u32 = 10;
const DRAWN: f32 = 24.0;

const FOOTER: u32 = 40;
const COMING: usize = 6;

impl TownReplay<'_> {
    pub(super) fn layout(&self) -> Layout {
        Layout::new(self.game.board.size(), 312, FOOTER)
    }

    /// The empty plots.
    pub(super) fn backdrop(&self, layout: &Layout) -> Scene {
        let (mut scene, board) = (Scene::default(), &self.game.board);
        if layout.cell < NUMBERED {
            scene.mosaic(layout, board, |_| Some(art::PLOT));
        } else {
            board.size().cells().for_each(|cell| scene.fill(art::TILE, layout.square(cell), art::PLOT));
        }
        scene
    }
}

impl Cursor<'_> {
    /// The town, a `share` of the way through its last move.
    pub(super) fn scene(&self, layout: &Layout, share: f32) -> Scene {
        let (mut scene, board) = (Scene::default(), self.position.board());
        let moving = self.last.as_ref().filter(|_| share < 1.0);
        if layout.cell < NUMBERED {
            scene.mosaic(layout, board, |level| level.map(|level| building(level).solid));
        } else {
            for cell in
                board.size().cells().filter(|&cell| moving.is_none_or(|(played, _)| played.cell != cell))
            {
                board[cell].into_iter().for_each(|level| tile(&mut scene, level, layout.square(cell)));
            }
            moving
                .into_iter()
                .for_each(|(played, effect)| animate(&mut scene, layout, *played, effect, share));
        }
        let mut standing = format!("score {}", grouped(self.position.score()));
        if let Some(mishap) = self.mishap().filter(|_| moving.is_none()) {
            mishap.cell.into_iter().for_each(|cell| scene.mark_fault(layout.square(cell)));
            standing = "illegal plan".to_owned();
        }
        layout.caption(&mut scene, &self.progress(), &standing);
        self.footer(&mut scene, layout);
        scene
    }

    /// The coming tiles on the left, and the items on the right.
    fn footer(&self, scene: &mut Scene, layout: &Layout) {
        let ([left, right], y) = (layout.margins(), (layout.height - FOOTER) as f32);
        for (index, &level) in self.position.queue().iter().take(COMING).enumerate() {
            tile(scene, level, Square { x: left + 28.0 * index as f32, y, side: 28.0 });
        }
        let items = [(art::STAR, self.position.stars(), 116.0), (art::BOMB, self.position.bombs(), 54.0)];
        for (sprite, count, inset) in items {
            scene.sprite(sprite, Square { x: right - inset, y: y + 2.0, side: 22.0 });
            let count = count.to_string();
            let height = (33.0 / count.len() as f32).min(11.0);
            scene.write(&count, [right - inset + 27.0, y + 14.0], height, 0.0, art::WHITE);
        }
    }
}

/// The tile lands, and then each merge of the chain slides into it in turn.
fn animate(scene: &mut Scene, layout: &Layout, played: Move, effect: &Effect, share: f32) {
    let at = layout.square(played.cell);
    if played.action == Action::Bomb {
        tile(scene, effect.level, at.scaled(1.0 - ease(share)));
        scene.sprite(art::BOMB, at);
        return;
    }
    let phases = share * (effect.merges.len() + 1) as f32;
    let (phase, part) = (phases as usize, ease(phases.fract()));
    for (index, merge) in effect.merges.iter().enumerate().skip(phase.saturating_sub(1)) {
        let slid = if index + 1 == phase { part } else { 0.0 };
        merge.cells.iter().for_each(|&cell| tile(scene, merge.level, layout.square(cell).towards(at, slid)));
    }
    match (phase, played.action) {
        (0, Action::Star) => scene.sprite(art::STAR, at),
        (0, _) => tile(scene, effect.level, at.scaled(0.6 + 0.4 * part)),
        _ => tile(scene, effect.merges[phase - 1].level, at),
    }
}

fn tile(scene: &mut Scene, level: Level, at: Square) {
    let (building, digit) = (building(level), level.to_string());
    if at.side >= DRAWN {
        scene.fill(art::TILE, at, building.tint);
        scene.sprite(building.sprite, at);
        scene.label(&digit, at.shifted(-0.28, -0.26), (7.0 / at.side).max(0.19), art::INK);
    } else {
        scene.fill(art::TILE, at, building.solid);
        scene.label(&digit, at, 0.5, building.solid.contrast());
    }
}
