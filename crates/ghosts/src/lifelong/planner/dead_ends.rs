//! Right of way in dead ends, where robots cannot pass: whoever is coming out goes first.

use gridwright_base::{Cell, Grid};

use super::params::priority::*;
use super::{Role, Traveller};
use crate::Maze;

pub(super) struct DeadEnds {
    /// For each cell of a dead end, the next cell on the way out.
    exits: Grid<Option<Cell>>,
    /// The last step in which a robot's way out led over each cell.
    needed: Grid<u32>,
    step: u32,
    /// For each robot, the steps that it has spent deep in a dead end that it would leave.
    waited: Vec<u32>,
    open_cells: usize,
}

impl DeadEnds {
    pub fn new(maze: &Maze) -> Self {
        let mut exits = Grid::filled(maze.size(), None);
        for mut cell in maze.open_cells() {
            while exits[cell].is_none() {
                let ways = Vec::from_iter(maze.neighbours(cell).filter(|&side| exits[side].is_none()));
                let [exit] = ways[..] else { break };
                exits[cell] = Some(exit);
                cell = exit;
            }
        }
        Self {
            exits,
            needed: Grid::filled(maze.size(), 0),
            step: 0,
            waited: Vec::new(),
            open_cells: maze.open_cells().count(),
        }
    }

    /// Marks those who are coming out, and holds those who are about to go in against them.
    pub fn give_way(&mut self, travellers: &mut [Traveller]) {
        self.step += 1;
        let exits = &self.exits;
        let outwards = |from: Cell| std::iter::successors(Some(from), |&cell| exits[cell]);
        let has_room = travellers.len() as f32 <= FULLEST.get() * self.open_cells as f32;
        self.waited.resize(travellers.len(), 0);
        for (robot, traveller) in travellers.iter_mut().enumerate() {
            let before = std::mem::take(&mut self.waited[robot]);
            let (Some((goal, _)), Some(_)) = (traveller.goal, exits[traveller.pose.cell]) else { continue };
            let [here, there] = [traveller.pose.cell, goal].map(outwards);
            let [depth, other] = [&here, &there].map(|way| way.clone().count());
            let level =
                here.clone().skip(depth.saturating_sub(other)).zip(there.skip(other.saturating_sub(depth)));
            // It must come out as far as the cell where its way and its goal's join.
            let steps_out = depth - level.filter(|(a, b)| a == b).count();
            if steps_out > 0 {
                let (waited, is_deep) = (&mut self.waited[robot], steps_out >= DEEP.get());
                *waited = before + u32::from(is_deep && has_room);
                traveller.role =
                    if *waited > LEAVING_PATIENCE.get() { Role::Insisting } else { Role::Leaving };
                here.take(steps_out).for_each(|cell| self.needed[cell] = self.step);
            }
        }
        for traveller in travellers.iter_mut().filter(|traveller| traveller.role == Role::Travelling) {
            let (Some((goal, _)), here) = (traveller.goal, traveller.pose.cell) else { continue };
            let mut ahead = outwards(goal).take_while(|&cell| cell != here && exits[cell].is_some());
            if ahead
                .any(|cell| self.needed[cell] == self.step && cell.distance(here) <= YIELDING_DISTANCE.get())
            {
                traveller.role = Role::Held;
            }
        }
    }
}
