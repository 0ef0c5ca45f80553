//! A maze and its ghosts as a picture.

use gridwright_base::{Cell, Size};

use super::GhostsReplay;
use super::names::name;
use crate::art;
use crate::picture::{Layout, Scene, Square};

/// The least side of a cell, in pixels, at which shapes and names can be made out.
const DETAILED: u32 = 12;

impl GhostsReplay<'_> {
    pub(super) fn layout(&self) -> Layout {
        Layout::new(self.puzzle.maze().size(), 352, 0)
    }

    /// The walls and the goals.
    pub(super) fn backdrop(&self, layout: &Layout) -> Scene {
        let mut scene = Scene::default();
        match layout.cell >= DETAILED {
            true => self.rounded_walls(&mut scene, layout),
            false => scene.mosaic(layout, self.puzzle.maze().grid(), |open| (!open).then_some(art::WALL)),
        }
        for (agent, task) in self.puzzle.agents().iter().enumerate() {
            let (at, colour) = (layout.square(task.goal), art::agent_colour(agent));
            scene.stroke(art::RING, at, 8.0, colour);
            self.label(&mut scene, agent, at, 0.36, colour);
        }
        scene
    }

    /// Every run of wall, across and down, is a rounded bar. Together they round just the outer corners.
    fn rounded_walls(&self, scene: &mut Scene, layout: &Layout) {
        let maze = self.puzzle.maze();
        let is_wall = |cell| maze.size().contains(cell) && !maze.is_open(cell);
        for cell @ Cell { row, column } in maze.size().cells().filter(|&cell| is_wall(cell)) {
            let mut bar = |Size { rows, columns }| {
                let [across, down] = [columns, rows].map(|cells| 100 * u32::from(cells) - 64);
                let data = format!(
                    "M32 0h{across}q32 0 32 32v{down}q0 32-32 32h-{across}q-32 0-32-32v-{down}q0-32 32-32Z"
                );
                scene.fill(data, layout.square(cell), art::WALL);
            };
            if !is_wall(Cell::new(row, column.wrapping_sub(1))) {
                bar(Size::new(
                    1,
                    (column..).take_while(|&column| is_wall(Cell::new(row, column))).count() as u16,
                ));
            }
            if !is_wall(Cell::new(row.wrapping_sub(1), column)) {
                bar(Size::new((row..).take_while(|&row| is_wall(Cell::new(row, column))).count() as u16, 1));
            }
        }
    }

    /// The ghosts, a `share` of the way from the step before to `step`.
    pub(super) fn scene(&self, layout: &Layout, step: usize, share: f32) -> Scene {
        let mut scene = Scene::default();
        let reached = if share < 1.0 { step - 1 } else { step };
        let [when, state] = self.caption(reached);
        layout.caption(&mut scene, &when, &state);
        for agent in 0..self.puzzle.agents().len() {
            let [from, to] =
                [step.saturating_sub(1), step].map(|step| layout.square(self.place(agent, step)));
            let (at, colour) = (from.towards(to, share), art::agent_colour(agent));
            if layout.cell < DETAILED {
                scene.fill(art::RING, at.scaled((5.0 / at.side).max(1.3)), colour);
                continue;
            }
            let (at, look) = (at.scaled(1.08), 0.05 / at.side);
            scene.fill(art::GHOST, at, colour);
            scene.fill(art::EYES, at, art::WHITE);
            scene.fill(art::PUPILS, at.shifted((to.x - from.x) * look, (to.y - from.y) * look), art::INK);
            self.label(&mut scene, agent, at.shifted(0.0, 0.16), 0.24, art::INK);
        }
        for attempt in self.mishap_at(reached).into_iter().flat_map(|mishap| &mishap.attempts) {
            scene.mark_fault(layout.square(attempt.to));
        }
        scene
    }

    fn label(&self, scene: &mut Scene, agent: usize, at: Square, share: f32, colour: art::Colour) {
        let name = name(self.puzzle, agent);
        let share = share.min(0.6 / name.len() as f32);
        if at.side * share >= 4.0 {
            scene.label(&name, at, share, colour);
        }
    }
}
