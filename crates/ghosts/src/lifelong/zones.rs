//! The strongly connected parts of a floor: within a *zone*, a robot can get from any cell to any other.

use gridwright_base::{Cell, Grid};

use super::{Floor, Heading};

/// Numbers each open cell's zone from 1, by Kosaraju's two searches. A wall gets 0.
pub(super) fn zones(floor: &Floor) -> Grid<u32> {
    let size = floor.maze().size();
    let (mut seen, mut finished, mut stack) = (Grid::filled(size, false), Vec::new(), Vec::new());
    for root in floor.maze().open_cells() {
        stack.extend((!seen[root]).then_some(root));
        while let Some(&cell) = stack.last() {
            seen[cell] = true;
            match onward(floor, cell).find(|&next| !seen[next]) {
                Some(next) => stack.push(next),
                None => finished.extend(stack.pop()),
            }
        }
    }
    let mut zones = Grid::filled(size, 0);
    for (zone, &root) in (1..).zip(finished.iter().rev()) {
        stack.push(root);
        while let Some(cell) = stack.pop() {
            if zones[cell] == 0 {
                zones[cell] = zone;
                let sides = Heading::ALL.map(|heading| (heading.ahead_of(cell), heading.turned(2)));
                stack.extend(
                    sides.into_iter().filter(|&(side, back)| floor.allows(side, back)).map(|(side, _)| side),
                );
            }
        }
    }
    zones
}

/// Whether a robot alone can get from `from` to `to`.
pub(super) fn is_reachable(floor: &Floor, zones: &Grid<u32>, from: Cell, to: Cell) -> bool {
    let (mut seen, mut stack) = (hashbrown::HashSet::new(), vec![from]);
    while let Some(cell) = stack.pop() {
        if zones[cell] == zones[to] {
            return true;
        }
        stack.extend(onward(floor, cell).filter(|&next| seen.insert(next)));
    }
    false
}

fn onward(floor: &Floor, cell: Cell) -> impl Iterator<Item = Cell> {
    Heading::ALL
        .into_iter()
        .filter(move |&heading| floor.allows(cell, heading))
        .map(move |heading| heading.ahead_of(cell))
}
