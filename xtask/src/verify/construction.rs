//! Pushing and swapping alone, which must plan every puzzle that the test of solvability lets pass.
//!
//! Small puzzles are held against brute force. Larger ones get goals that legal moves lead to, so they are known to
//! be solvable; or goals that may not be, for which a refutation or a legal plan must come.

use std::collections::BTreeSet;

use gridwright_base::{Cell, Grid, Limits, Random, Size, Status};
use gridwright_ghosts::{Agent, Maze, Puzzle, construct};

use super::ghosts::{AMPLE_NODES, brute_force, draw, is_legal, picture, surround};

const SIZE: Size = Size::new(12, 14);
const MAX_CELLS: usize = 60;

pub(super) fn check(seed: u64) -> Result<(), String> {
    let mut random = Random::new(seed);
    let (maze, agents, is_solvable) = if random.chance(0.5) {
        let (cells, agents) = draw(&mut random);
        let is_solvable = brute_force(&cells, &agents).is_some();
        (surround(&cells, &mut random), agents, Some(is_solvable))
    } else {
        tight(&mut random)
    };
    let puzzle = Puzzle::new(maze, agents).map_err(|invalid| invalid.to_string())?;
    let outcome = construct(&puzzle, &Limits { seed, ..Limits::of_nodes(AMPLE_NODES) });
    let is_true = match &outcome.plan {
        Some(plan) => is_legal(plan, &puzzle) && is_solvable != Some(false),
        None => outcome.status == Status::Unsolvable && is_solvable != Some(true),
    };
    if is_true && outcome.rejected == 0 {
        return Ok(());
    }
    Err(format!("{}construction gives {outcome:?}; solvable: {is_solvable:?}", picture(&puzzle)))
}

/// A maze with few free cells or none, its agents, and whether they are known to have a plan.
fn tight(random: &mut Random) -> (Maze, Vec<Agent>, Option<bool>) {
    let rings: Vec<Vec<Cell>> = (0..random.pick(&[0, 0, 1, 1, 2, 3, 5])).map(|_| ring(random)).collect();
    let mut open: BTreeSet<Cell> = rings.iter().flatten().copied().collect();
    open.insert(rings.first().map_or(Cell::new(SIZE.rows / 2, SIZE.columns / 2), |ring| ring[0]));
    branch_out(&mut open, random);
    let maze = Maze::new(Grid::from_fn(SIZE, |cell| open.contains(&cell)));
    let mut starts = Vec::from_iter(open);
    random.shuffle(&mut starts);
    let holes = random.pick(&[0, 0, 1, 1, 2, 2, 3, 4, 6, 10, 20]);
    starts.truncate(starts.len().saturating_sub(holes).max(1));
    let mut goals = stirred(&starts, &maze, &rings, random);
    let trades = random.pick(&[0, 0, 1, starts.len()]);
    for _ in 0..trades {
        goals.swap(random.below(starts.len()), random.below(starts.len()));
    }
    let agents = starts.into_iter().zip(goals).map(|(start, goal)| Agent { start, goal }).collect();
    (maze, agents, (trades == 0).then_some(true))
}

/// The rim of a rectangle, in order.
fn ring(random: &mut Random) -> Vec<Cell> {
    let [top, left] = [(); 2].map(|()| random.below(7) as u16);
    let [bottom, right] = [top, left].map(|first| first + 1 + random.below(4) as u16);
    let there = (left..right).map(|column| Cell::new(top, column));
    let there = there.chain((top..bottom).map(|row| Cell::new(row, right)));
    let back = there.clone().map(|cell| Cell::new(top + bottom - cell.row, left + right - cell.column));
    there.chain(back).collect()
}

/// Adds corridors and dead ends, which now and then close a cycle or join two rings.
fn branch_out(open: &mut BTreeSet<Cell>, random: &mut Random) {
    let hall = Maze::new(Grid::filled(SIZE, true));
    let (wanted, joining) = (random.below(MAX_CELLS), random.pick(&[0.0, 0.0, 0.1]));
    let mut tip = *open.first().expect("a cell is open");
    for _ in 0..10 * wanted {
        if open.len() >= wanted {
            break;
        }
        if random.chance(0.2) {
            tip = random.pick(&Vec::from_iter(open.iter().copied()));
        }
        let next = random.pick(&Vec::from_iter(hall.neighbours(tip)));
        if hall.neighbours(next).filter(|side| open.contains(side)).count() == 1 || random.chance(joining) {
            open.insert(next);
            tip = next;
        }
    }
}

/// Where random steps, and turns of the rings, take the agents.
fn stirred(starts: &[Cell], maze: &Maze, rings: &[Vec<Cell>], random: &mut Random) -> Vec<Cell> {
    let mut cells = starts.to_vec();
    for _ in 0..100 * cells.len() {
        if !rings.is_empty() && random.chance(0.02) {
            let ring = &rings[random.below(rings.len())];
            for cell in &mut cells {
                if let Some(index) = ring.iter().position(|other| other == cell) {
                    *cell = ring[(index + 1) % ring.len()];
                }
            }
        }
        let agent = random.below(cells.len());
        let free = Vec::from_iter(maze.neighbours(cells[agent]).filter(|side| !cells.contains(side)));
        if !free.is_empty() {
            cells[agent] = random.pick(&free);
        }
    }
    cells
}
