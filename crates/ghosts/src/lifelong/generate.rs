//! Random problems. A floor, the counts and a seed give the same problem on every platform.

use gridwright_base::{Cell, Grid, Random, Size};

use super::zones::zones;
use super::{Floor, Ground, Invalid, Problem};

/// The walls of [`Shape::Scattered`] take this share of its cells.
const SCATTERED_WALLS: f64 = 0.2;

/// A room's side with one wall, and the chance that a wall has a door.
const ROOM_SIDE: u16 = 8;
const DOOR_CHANCE: f64 = 0.85;

/// The open floor around a warehouse's shelves, and a shelf's length with the aisle after it.
const APRON: u16 = 3;
const SHELF_LENGTH: u16 = 4;

/// A kind of floor.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
#[non_exhaustive]
pub enum Shape {
    /// Shelves between narrow aisles, with stations at the left and right
    #[default]
    Warehouse,
    /// Square rooms, joined by narrow doors
    Rooms,
    /// A fifth of the cells are walls
    Scattered,
    /// No walls
    Empty,
}

impl Shape {
    /// A floor of this kind.
    pub fn floor(self, rows: usize, columns: usize, seed: u64) -> Result<Floor, Invalid> {
        let (size, mut random) = (Size::new(rows as u16, columns as u16), Random::new(seed));
        Floor::new(rows, columns, |cell| match self {
            Self::Warehouse => warehouse(size, cell),
            Self::Rooms => rooms(cell, seed),
            Self::Scattered if random.chance(SCATTERED_WALLS) => Ground::Wall,
            Self::Scattered | Self::Empty => Ground::Open,
        })
    }
}

fn warehouse(size: Size, cell: Cell) -> Ground {
    let is_shelf = |Cell { row, column }: Cell| {
        let is_inside = row >= 1 && row + 1 < size.rows && column >= APRON && column + APRON < size.columns;
        is_inside && row % 2 == 1 && (column - APRON) % SHELF_LENGTH < SHELF_LENGTH - 1
    };
    if is_shelf(cell) {
        Ground::Wall
    } else if (cell.column == 0 || cell.column + 1 == size.columns) && cell.row % 2 == 1 {
        Ground::Station
    } else if size.neighbours(cell).any(|side| side.column == cell.column && is_shelf(side)) {
        Ground::Shelf
    } else {
        Ground::Open
    }
}

fn rooms(Cell { row, column }: Cell, seed: u64) -> Ground {
    let [down, across] = [row, column].map(|place| place % ROOM_SIDE);
    let is_upright = across == ROOM_SIDE - 1;
    if !is_upright && down != ROOM_SIDE - 1 {
        return Ground::Open;
    }
    let wall = u64::from(row / ROOM_SIDE) << 16 | u64::from(column / ROOM_SIDE) << 1 | u64::from(is_upright);
    let mut random = Random::new(seed << 32 ^ wall);
    let door = random.below(usize::from(ROOM_SIDE) - 1) as u16;
    if door == down.min(across) && random.chance(DOOR_CHANCE) { Ground::Open } else { Ground::Wall }
}

impl Problem {
    /// Scatters agents and tasks over the largest part of `floor` in which every cell can be reached from every
    /// other. If the floor marks stations or shelves, the tasks lie there, as many on each kind.
    pub fn scatter(floor: Floor, agents: usize, tasks: usize, seed: u64) -> Result<Self, Invalid> {
        let mut cells = largest_zone(&zones(&floor));
        if agents > cells.len() || cells.is_empty() {
            return Err(Invalid::NoRoom(cells.len()));
        }
        let mut random = Random::new(seed);
        random.shuffle(&mut cells);
        let marked = |mark| Vec::from_iter(cells.iter().copied().filter(|&cell| floor.ground(cell) == mark));
        let mut kinds = Vec::from_iter([Ground::Station, Ground::Shelf].map(marked));
        kinds.retain(|kind| !kind.is_empty());
        if kinds.is_empty() {
            kinds.push(cells.clone());
        }
        let task = |_| {
            let kind = random.below(kinds.len());
            random.pick(&kinds[kind])
        };
        let tasks = (0..tasks).map(task).collect();
        cells.truncate(agents);
        Self::new(floor, cells, tasks)
    }
}

fn largest_zone(zones: &Grid<u32>) -> Vec<Cell> {
    let mut sizes = vec![0; zones.values().len() + 1];
    zones.values().iter().for_each(|&zone| sizes[zone as usize] += 1);
    let largest = (1..sizes.len()).max_by_key(|&zone| sizes[zone]);
    zones.size().cells().filter(|&cell| Some(zones[cell] as usize) == largest).collect()
}
