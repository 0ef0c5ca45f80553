//! Turning events into steps.
//!
//! The ghosts move one at a time, each no farther than an event needs, shoving those in the way along their
//! link. Every move is then dated as early as its ghost is free and its cell was left.

use gridwright_base::Cell;

use super::skeleton::{Link, Place, Port, Skeleton};

pub(super) struct Replay<'a> {
    skeleton: &'a Skeleton,
    ghosts: Vec<Ghost>,
    /// When each node was last left.
    vacated: Vec<u32>,
}

struct Ghost {
    node: u32,
    /// In its link; `None` on a gate.
    position: Option<u32>,
    path: Vec<Cell>,
}

impl<'a> Replay<'a> {
    pub fn new(skeleton: &'a Skeleton, starts: impl Iterator<Item = Place>, makespan: u32) -> Self {
        let ghost = |start| {
            let (node, position) = match start {
                Place::Gate(gate) => (gate, None),
                Place::Inside { link, position } => {
                    (skeleton.links[link as usize].node(position), Some(position))
                }
            };
            let mut path = Vec::with_capacity(makespan as usize + 1);
            path.push(skeleton.cells[node as usize]);
            Ghost { node, position, path }
        };
        Self { skeleton, ghosts: starts.map(ghost).collect(), vacated: vec![0; skeleton.cells.len()] }
    }

    /// Moves `member` from its gate one step into a link.
    pub fn enter(&mut self, member: usize, port: Port) {
        let link = &self.skeleton.links[port.link as usize];
        self.ghosts[member].position = Some(link.position_of_end(port.end));
        self.step(member, link, if port.end == 0 { 1 } else { -1 });
    }

    /// Walks `member`, from inside a link or from its other end, to the gate at `port`.
    pub fn leave(&mut self, member: usize, port: Port) {
        let link = &self.skeleton.links[port.link as usize];
        self.ghosts[member].position.get_or_insert(link.position_of_end(1 - port.end));
        self.walk(member, link, link.position_of_end(port.end));
        self.ghosts[member].position = None;
    }

    /// Walks everybody the last stretch, and returns their paths.
    pub fn finish(mut self, goals: impl Iterator<Item = Place>) -> Vec<Vec<Cell>> {
        for (member, goal) in goals.enumerate() {
            if let Place::Inside { link, position } = goal {
                self.walk(member, &self.skeleton.links[link as usize], position);
            }
        }
        self.ghosts.into_iter().map(|ghost| ghost.path).collect()
    }

    fn walk(&mut self, member: usize, link: &Link, target: u32) {
        let position = self.ghosts[member].position.expect("a walker is in its link");
        for _ in 0..position.abs_diff(target) {
            self.step(member, link, if position < target { 1 } else { -1 });
        }
    }

    fn step(&mut self, member: usize, link: &Link, direction: i32) {
        let position =
            self.ghosts[member].position.expect("a walker is in its link").strict_add_signed(direction);
        let node = link.node(position);
        if let Some(other) = self.ghosts.iter().position(|ghost| ghost.node == node) {
            self.step(other, link, direction);
        }
        let ghost = &mut self.ghosts[member];
        let time = ghost.path.len().max(self.vacated[node as usize] as usize);
        ghost.path.resize(time, self.skeleton.cells[ghost.node as usize]);
        ghost.path.push(self.skeleton.cells[node as usize]);
        self.vacated[ghost.node as usize] = time as u32;
        (ghost.node, ghost.position) = (node, Some(position));
    }
}
