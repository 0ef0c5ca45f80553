//! A maze and its agents as a picture.

use gridwright_ghosts::Maze;

use super::agents::{Agents, caption, mishap_at, name};
use crate::art;
use crate::picture::{Layout, Scene, Square};

/// The least side of a cell, in pixels, at which shapes and names can be made out.
const DETAILED: u32 = 12;

pub fn layout(maze: &Maze) -> Layout {
    Layout::new(maze.size(), 352, 0)
}

pub fn backdrop(maze: &Maze, layout: &Layout) -> Scene {
    let mut scene = Scene::default();
    if layout.cell >= DETAILED {
        rounded_walls(maze, &mut scene, layout);
    } else {
        scene.mosaic(layout, maze.grid(), |open| (!open).then_some(art::WALL));
    }
    scene
}

/// Every run of wall, across and down, is a rounded bar. Together they round just the outer corners.
fn rounded_walls(maze: &Maze, scene: &mut Scene, layout: &Layout) {
    let is_wall = |cell| maze.size().contains(cell) && !maze.is_open(cell);
    for cell in maze.size().cells().filter(|&cell| is_wall(cell)) {
        for step @ [down, right] in [[0, 1], [1, 0]] {
            if !is_wall(cell.shifted([-down, -right])) {
                let beyond = std::iter::successors(Some(cell.shifted(step)), |cell| Some(cell.shifted(step)));
                let more = 100 * beyond.take_while(|&cell| is_wall(cell)).count() as i32;
                let [v, h] = step.map(|along| 36 + more * i32::from(along));
                let data = format!("M32 0h{h}q32 0 32 32v{v}q0 32-32 32h-{h}q-32 0-32-32v-{v}q0-32 32-32Z");
                scene.fill(data, layout.square(cell), art::WALL);
            }
        }
    }
}

/// The goals, and the agents a `share` of the way from the step before to `step`.
pub fn scene(agents: &impl Agents, layout: &Layout, step: usize, share: f32) -> Scene {
    let mut scene = Scene::default();
    let reached = if share < 1.0 { step - 1 } else { step };
    let [when, state] = caption(agents, reached);
    layout.caption(&mut scene, &when, &state);
    for agent in 0..agents.count() {
        let (at, colour) = (layout.square(agents.goal(agent, reached)), art::agent_colour(agent));
        // Robots may share a goal, and then the last name hides the others.
        scene.fill(art::RING, at, art::GROUND);
        scene.stroke(art::RING, at, 8.0, colour);
        label(&mut scene, &name(agents.count(), agent), at, 0.36, colour);
    }
    for agent in 0..agents.count() {
        let [from, to] = [step.saturating_sub(1), step].map(|step| layout.square(agents.place(agent, step)));
        let (at, colour) = (from.towards(to, share), art::agent_colour(agent));
        if layout.cell < DETAILED {
            scene.fill(art::RING, at.scaled((5.0 / at.side).max(1.3)), colour);
        } else if let Some(turns) = agents.facing(agent, reached) {
            scene.fill(art::ROBOTS[turns], at, colour);
            label(&mut scene, &name(agents.count(), agent), at, 0.3, art::INK);
        } else {
            let (at, look) = (at.scaled(1.08), 0.05 / at.side);
            scene.fill(art::GHOST, at, colour);
            scene.fill(art::EYES, at, art::WHITE);
            scene.fill(art::PUPILS, at.shifted((to.x - from.x) * look, (to.y - from.y) * look), art::INK);
            label(&mut scene, &name(agents.count(), agent), at.shifted(0.0, 0.16), 0.24, art::INK);
        }
    }
    for &(_, cell) in mishap_at(agents, reached).into_iter().flat_map(|mishap| &mishap.attempts) {
        scene.mark_fault(layout.square(cell));
    }
    scene
}

fn label(scene: &mut Scene, name: &str, at: Square, share: f32, colour: art::Colour) {
    let share = share.min(0.6 / name.len() as f32);
    if at.side * share >= 4.0 {
        scene.label(name, at, share, colour);
    }
}
