//! Two agents that head the same diagonal way, and cannot cross without meeting.
//!
//! Give each cell of a rectangle the time at which a straight run from one corner would be on it. A path that is on
//! time at the left and right sides, and one that is on time at the top and bottom, cross within it, and so at one
//! time (Li and others, AAAI 2019).

use gridwright_base::Cell;

use crate::routing::space::{Space, Vertex};

/// In coordinates that grow as the agents move.
pub(super) struct Rectangle {
    signs: [i32; 2],
    pub low: [i32; 2],
    pub high: [i32; 2],
    /// The time of a cell, less the sum of its coordinates.
    phase: i32,
    /// The axis along which the first agent crosses.
    pub crosswise: usize,
}

impl Rectangle {
    /// The largest that both `paths` cross, if they meet at `time` and it has more than that cell.
    pub fn round(space: &Space, paths: [&[Vertex]; 2], time: usize) -> Option<Self> {
        if paths[0].get(time)? != paths[1].get(time)? {
            return None;
        }
        let rectangles =
            [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(|signs| Self::heading(space, paths, time, signs));
        rectangles.into_iter().flatten().max_by_key(Self::area).filter(|it| it.area() > 1)
    }

    fn heading(space: &Space, paths: [&[Vertex]; 2], time: usize, signs: [i32; 2]) -> Option<Self> {
        let point = |side: usize, time: usize| {
            let cell = space.cell(paths[side][time]);
            [i32::from(cell.row) * signs[0], i32::from(cell.column) * signs[1]]
        };
        let phase_at = |side: usize, time: usize| time as i32 - point(side, time).iter().sum::<i32>();
        let phase = phase_at(0, time);
        // The phase never falls, so the times at which it has one value are a run of moves the right way.
        let run = |side: usize| {
            let is_on_time = |&time: &usize| phase_at(side, time) == phase;
            let first = (0..time).rev().take_while(is_on_time).last().unwrap_or(time);
            first..=(time..paths[side].len()).take_while(is_on_time).last().unwrap_or(time)
        };
        let runs = [run(0), run(1)];
        let low = [0, 1].map(|axis| point(0, *runs[0].start())[axis].max(point(1, *runs[1].start())[axis]));
        let high = [0, 1].map(|axis| point(0, *runs[0].end())[axis].min(point(1, *runs[1].end())[axis]));
        let touches = |side: usize, axis: usize, line: i32| {
            let across = low[1 - axis]..=high[1 - axis];
            runs[side]
                .clone()
                .map(|time| point(side, time))
                .any(|point| point[axis] == line && across.contains(&point[1 - axis]))
        };
        let crosses =
            |side: usize, axis: usize| touches(side, axis, low[axis]) && touches(side, axis, high[axis]);
        let crosswise = (0..2).find(|&axis| crosses(0, axis) && crosses(1, 1 - axis))?;
        Some(Self { signs, low, high, phase, crosswise })
    }

    fn area(&self) -> i32 {
        (self.high[0] - self.low[0] + 1) * (self.high[1] - self.low[1] + 1)
    }

    /// The open cells where `axis` has the value `line`, each with its time.
    pub fn line(&self, space: &Space, axis: usize, line: i32) -> impl Iterator<Item = (Vertex, usize)> {
        (self.low[1 - axis]..=self.high[1 - axis]).filter_map(move |across| {
            let point = if axis == 0 { [line, across] } else { [across, line] };
            let [row, column] = [0, 1].map(|axis| (point[axis] * self.signs[axis]) as u16);
            Some((space.vertex(Cell::new(row, column))?, (self.phase + line + across) as usize))
        })
    }
}
