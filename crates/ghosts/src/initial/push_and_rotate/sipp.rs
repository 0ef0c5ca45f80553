//! One agent's earliest way through the gaps that the others leave: safe interval path planning (Phillips and
//! Likhachev, 2011), within a band round a given route.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bfs::Bfs;
use super::schedule::{Arrival, FOREVER, Schedule, Time};
use crate::graph::{Graph, Node};
use crate::params::push_and_rotate::*;

/// A safe interval: the gap before a cell's reservation number `gap`, or after its last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Interval {
    /// The cell's place in the band.
    place: u32,
    gap: u32,
}

#[derive(Clone, Copy)]
struct Label {
    time: Time,
    parent: Interval,
}

pub(super) struct Sipp<'a> {
    near: Bfs<'a>,
    /// The band, with its distances from the target, whose place is 0.
    band: Bfs<'a>,
    /// For each place, where its labels begin.
    offsets: Vec<usize>,
    labels: Vec<Label>,
    open: BinaryHeap<(Reverse<Time>, Reverse<Interval>)>,
}

impl<'a> Sipp<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let [near, band] = [(); 2].map(|()| Bfs::new(graph));
        Self { near, band, offsets: Vec::new(), labels: Vec::new(), open: BinaryHeap::new() }
    }

    /// Takes the agent that rests on the first cell of `route` to its last. Nobody else may rest on it.
    pub fn travel(&mut self, schedule: &mut Schedule, mut route: &[Node]) {
        let agent = schedule.occupant(route[0]).expect("somebody travels");
        while route.len() > 1 && schedule.take_back(agent, route[1]) {
            route = &route[1..];
        }
        if route.len() == 1 {
            return;
        }
        let start = schedule.suspend(agent);
        self.near.run(route.iter().copied(), |from, _| from.distance < SIDING_DEPTH.get(), |_| false);
        self.band.run([route[route.len() - 1]], |_, to| self.near.place(to).is_some(), |_| false);
        let moves = self.search(schedule, start);
        schedule.work += std::mem::take(&mut self.near.work) + std::mem::take(&mut self.band.work);
        schedule.resume(agent, &moves);
    }

    fn search(&mut self, schedule: &mut Schedule, start: Arrival) -> Vec<Arrival> {
        let cells = self.band.reached();
        let mut count = 0;
        self.offsets.clear();
        for cell in cells {
            self.offsets.push(count);
            count += schedule.reservations(cell.node).len() + 1;
        }
        let index = |interval: Interval| self.offsets[interval.place as usize] + interval.gap as usize;
        let first = Interval {
            place: self.band.place(start.node).expect("the route begins there") as u32,
            gap: schedule.reservations(start.node).partition_point(|held| held.from < start.time) as u32,
        };
        self.labels.clear();
        self.labels.resize(count, Label { time: Time::MAX, parent: first });
        self.labels[index(first)].time = start.time;
        self.open.clear();
        self.open.push((Reverse(start.time + cells[first.place as usize].distance), Reverse(first)));
        let mut work = count as u64 / 32;
        let mut last = loop {
            let (Reverse(estimate), Reverse(interval)) =
                self.open.pop().expect("the route is free in the end");
            let (cell, time) = (cells[interval.place as usize], self.labels[index(interval)].time);
            if estimate != time + cell.distance {
                continue;
            }
            work += 2;
            let next_holder = schedule.reservations(cell.node).get(interval.gap as usize);
            if interval.place == 0 && next_holder.is_none() {
                break interval;
            }
            let must_leave = next_holder.map_or(FOREVER, |held| held.from);
            for side in schedule.graph.neighbours(cell.node) {
                let Some(place) = self.band.place(side) else { continue };
                let held = schedule.reservations(side);
                for gap in held.partition_point(|held| held.from <= time + 1)..=held.len() {
                    let last_holder = gap.checked_sub(1).map(|gap| held[gap]);
                    let opens = last_holder.map_or(0, |held| held.until + 1);
                    if opens > must_leave {
                        break;
                    }
                    let arrival = opens.max(time + 1);
                    let is_open = held.get(gap).is_none_or(|held| arrival < held.from);
                    let is_trade = opens == must_leave
                        && last_holder.map(|held| held.agent) == next_holder.map(|held| held.agent);
                    let onward = Interval { place: place as u32, gap: gap as u32 };
                    if is_open && !is_trade && arrival < self.labels[index(onward)].time {
                        self.labels[index(onward)] = Label { time: arrival, parent: interval };
                        self.open.push((Reverse(arrival + cells[place].distance), Reverse(onward)));
                    }
                }
            }
        };
        schedule.work += work;
        let mut moves = Vec::new();
        while last != first {
            let label = self.labels[index(last)];
            moves.push(Arrival { time: label.time, node: cells[last.place as usize].node });
            last = label.parent;
        }
        moves.reverse();
        moves
    }
}
