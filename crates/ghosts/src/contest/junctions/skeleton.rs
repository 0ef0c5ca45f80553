//! A maze as gates and the links between them.
//!
//! A *gate* is a cell with three or four open sides. A *link* is the corridor behind one side of a gate, up
//! to the next gate or a dead end; between two gates that touch it has no cells.

use gridwright_base::{Budget, Cell};

use crate::{Maze, Puzzle};

/// As many as the search can name in its keys.
const MAX_GATES: usize = 1 << 15;

/// Up, left, right and down: a direction and its opposite add up to 3.
const DIRECTIONS: [(i16, i16); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

pub(in crate::contest) struct Skeleton {
    /// The gates' cells, then each link's cells in order. An index into it is a *node*.
    pub(super) cells: Vec<Cell>,
    /// For each gate, the ends of links that meet there.
    pub(super) ports: Vec<[Option<Port>; 4]>,
    pub(super) links: Vec<Link>,
}

/// One end of a link.
#[derive(Clone, Copy, Debug)]
pub(super) struct Port {
    pub(super) link: u32,
    pub(super) end: u8,
}

/// Its cells have the positions 1 to `length`, between its ends at 0 and `length + 1`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    first_node: u32,
    pub(super) length: u32,
    /// No gate is a dead end.
    pub(super) gates: [Option<u32>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Gate(u32),
    Inside { link: u32, position: u32 },
}

impl Skeleton {
    /// `None` if the maze has more than `most_gates` gates, or a limit comes first.
    pub(in crate::contest) fn new(puzzle: &Puzzle, most_gates: usize, budget: &mut Budget) -> Option<Self> {
        let maze = puzzle.maze();
        let cells = find_gates(maze, most_gates.min(MAX_GATES), budget)?;
        let mut skeleton =
            Self { ports: vec![[None; 4]; cells.len()], links: Vec::with_capacity(3 * cells.len()), cells };
        loop {
            skeleton.cells.reserve(maze.size().area().min(1 << 12));
            for gate in 0..skeleton.ports.len() {
                for direction in 0..4 {
                    skeleton.explore(maze, gate, direction, budget)?;
                }
            }
            // A line or a ring has no gate of its own, and any of its cells can serve.
            let mut starts = puzzle.agents().iter().map(|agent| agent.start);
            let Some(start) = starts.find(|start| !skeleton.cells.contains(start)) else {
                return Some(skeleton);
            };
            skeleton.cells.truncate(skeleton.ports.len());
            skeleton.cells.push(start);
            skeleton.cells.sort_unstable();
            skeleton.ports = vec![[None; 4]; skeleton.cells.len()];
            skeleton.links.clear();
        }
    }

    /// Adds the link behind one side of a gate, unless it is known or there is a wall.
    fn explore(&mut self, maze: &Maze, gate: usize, outward: usize, budget: &mut Budget) -> Option<()> {
        let (home, mut direction) = (self.cells[gate], outward);
        let mut cell = neighbour(home, direction);
        if self.ports[gate][outward].is_some() || !maze.is_open(cell) {
            return Some(());
        }
        let (link, first_node) = (self.links.len() as u32, self.cells.len() as u32);
        self.ports[gate][outward] = Some(Port { link, end: 0 });
        let far_gate = loop {
            let onward = open_sides(maze, cell) & !(8 >> direction);
            if onward.count_ones() > 1 || cell == home {
                break self.cells[..self.ports.len()].binary_search(&cell).ok();
            }
            self.cells.push(cell);
            if self.cells.len().is_multiple_of(64) {
                (budget.spend(16) && self.cells.len() as u64 * 32 <= budget.memory()).then_some(())?;
            }
            if onward == 0 {
                break None;
            }
            direction = onward.trailing_zeros() as usize;
            cell = neighbour(cell, direction);
        };
        if let Some(far_gate) = far_gate {
            self.ports[far_gate][3 - direction] = Some(Port { link, end: 1 });
        }
        let gates = [Some(gate as u32), far_gate.map(|gate| gate as u32)];
        self.links.push(Link { first_node, length: self.cells.len() as u32 - first_node, gates });
        Some(())
    }

    /// `None` for a cell in a part of the maze with neither a gate nor a ghost.
    pub(super) fn place(&self, cell: Cell) -> Option<Place> {
        let node = self.cells.iter().position(|&own| own == cell)? as u32;
        Some(match self.links.partition_point(|link| link.first_node <= node).checked_sub(1) {
            None => Place::Gate(node),
            Some(link) => {
                Place::Inside { link: link as u32, position: node - self.links[link].first_node + 1 }
            }
        })
    }
}

impl Link {
    pub(super) fn position_of_end(&self, end: u8) -> u32 {
        u32::from(end) * (self.length + 1)
    }

    pub(super) fn node(&self, position: u32) -> u32 {
        match position {
            1.. if position <= self.length => self.first_node + position - 1,
            _ => self.gates[usize::from(position > 0)].expect("nobody is pushed past a dead end"),
        }
    }
}

/// The gates in reading order.
fn find_gates(maze: &Maze, most: usize, budget: &mut Budget) -> Option<Vec<Cell>> {
    let (mut gates, width) = (Vec::new(), usize::from(maze.size().columns));
    let (wall, mut sides) = (vec![false; width], vec![0; width]);
    let row_of =
        |row: usize| maze.grid().values().get(row.wrapping_mul(width)..).and_then(|rest| rest.get(..width));
    for (row, cells) in maze.grid().rows().enumerate() {
        let [above, below] = [row.wrapping_sub(1), row + 1].map(|row| row_of(row).unwrap_or(&wall));
        sides.fill(0);
        for (offset, beside) in [(0, above), (0, below), (0, &cells[1..]), (1, cells)] {
            sides[offset..].iter_mut().zip(beside).for_each(|(count, &open)| *count += u8::from(open));
        }
        let columns = (0..width).filter(|&column| sides[column] * u8::from(cells[column]) > 2);
        gates.extend(columns.map(|column| Cell::new(row as u16, column as u16)));
        (budget.spend(1 + width as u64 / 32) && gates.len() <= most).then_some(())?;
    }
    Some(gates)
}

#[inline]
fn neighbour(cell: Cell, direction: usize) -> Cell {
    let (down, right) = DIRECTIONS[direction];
    Cell::new(cell.row.wrapping_add_signed(down), cell.column.wrapping_add_signed(right))
}

/// A bit for each direction.
#[inline]
fn open_sides(maze: &Maze, cell: Cell) -> u8 {
    (0..4).map(|direction| u8::from(maze.is_open(neighbour(cell, direction))) << direction).sum()
}
