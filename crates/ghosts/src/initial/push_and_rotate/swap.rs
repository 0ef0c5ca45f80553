//! Making two neighbours trade places while everybody else ends where they were.
//!
//! The pair is taken to the nearest place where two agents can be exchanged, and all the moves that took it
//! there are then played backwards. Such a place is a junction with two free sides, a cycle with a free cell
//! beside it, or two cycles that meet. Yu and Rus ("Pebble Motion on Graphs with Rotations", 2014) show that
//! agents can change their order nowhere else.

use super::bfs::Bfs;
use super::schedule::Schedule;
use crate::graph::{Bridges, Node};

enum Move {
    Step(Node, Node),
    /// So many rotations forwards.
    Turn(Vec<Node>, usize),
}

pub(super) struct Swapper<'a, 'b> {
    schedule: &'a mut Schedule<'b>,
    bridges: &'a Bridges,
    bfs: &'a mut Bfs<'b>,
    /// The moves that are yet to be played backwards.
    setup: Vec<Move>,
}

impl<'a, 'b> Swapper<'a, 'b> {
    pub fn new(schedule: &'a mut Schedule<'b>, bridges: &'a Bridges, bfs: &'a mut Bfs<'b>) -> Self {
        Self { schedule, bridges, bfs, setup: Vec::new() }
    }

    /// Takes the agent on `from` to the occupied cell `to`: by a swap or, on a ring where no order can change,
    /// by turning the ring. `false` if they can never pass each other.
    pub fn pass(&mut self, from: Node, to: Node) -> bool {
        let mut ways = [(from, to), (to, from)];
        ways.sort_by_key(|&(front, back)| self.steps_to_fork(front, back));
        for (front, back) in ways {
            let is_swapped = self.lead(front, back);
            self.undo(0);
            if is_swapped {
                return true;
            }
        }
        if self.bridges.is_bridge(from, to) {
            return false;
        }
        let ring = self.cycle_through(from, to);
        self.schedule.rotate(&ring);
        true
    }

    fn steps_to_fork(&mut self, front: Node, back: Node) -> usize {
        let graph = self.schedule.graph;
        let way = self.bfs.path(front, |_, to| to != back, |node| graph.degree(node) > 2);
        way.map_or(usize::MAX, |way| way.len())
    }

    /// Walks the pair forwards until it can be exchanged.
    fn lead(&mut self, mut front: Node, mut back: Node) -> bool {
        if !self.bridges.is_bridge(front, back) {
            return self.swap_on_cycle(front, back);
        }
        loop {
            let ahead: Vec<Node> =
                self.schedule.graph.neighbours(front).filter(|&side| side != back).collect();
            if let Some(&side) = ahead.iter().find(|&&side| !self.bridges.is_bridge(front, side)) {
                return self.board_cycle(front, back, side);
            }
            let free: Vec<Node> =
                ahead.iter().copied().filter(|&side| self.vacate(side, &[front])).take(2).collect();
            let Some(&next) = free.first() else { return false };
            let other = ahead.iter().copied().find(|&side| side != next);
            let second = free
                .get(1)
                .copied()
                .or_else(|| other.filter(|&side| self.share_room(front, back, next, side)));
            if let Some(second) = second {
                let steps = [
                    (front, next),
                    (back, front),
                    (front, second),
                    (next, front),
                    (front, back),
                    (second, front),
                ];
                steps.into_iter().for_each(|(from, to)| self.schedule.step(from, to));
                return true;
            }
            self.step(front, next);
            self.step(back, front);
            (front, back) = (next, front);
        }
    }

    /// Empties `full` too, by backing off `junction` while its agent crosses to the branch of `free`.
    fn share_room(&mut self, junction: Node, back: Node, free: Node, full: Node) -> bool {
        let mark = self.setup.len();
        if let Some(way) = self.way_to_hole(back, &[junction]) {
            self.shift(&way);
            self.step(junction, back);
            self.step(full, junction);
            self.step(junction, free);
            if self.vacate(free, &[junction]) {
                self.step(back, junction);
                self.step(way[1], back);
                return true;
            }
        }
        self.undo(mark);
        false
    }

    /// Brings `back` onto the cycle that `front` and `side` lie on, and swaps the pair there.
    fn board_cycle(&mut self, front: Node, back: Node, side: Node) -> bool {
        let mut cycle = self.cycle_through(front, side);
        // The leader may itself shut off the only free cells, but not in both directions.
        for _ in 0..2 {
            let mark = self.setup.len();
            self.turn(&cycle, 1);
            if self.vacate(front, &[back, cycle[1]]) {
                self.step(back, front);
                return self.swap_on_cycle(front, cycle[1]);
            }
            self.undo(mark);
            cycle[1..].reverse();
        }
        false
    }

    fn swap_on_cycle(&mut self, first: Node, second: Node) -> bool {
        let (graph, cycle) = (self.schedule.graph, self.cycle_through(first, second));
        let length = cycle.len();
        let mut forks: Vec<usize> = (0..length).filter(|&index| graph.degree(cycle[index]) > 2).collect();
        forks.sort_by_key(|&index| index.min(length - index));
        for index in forks {
            let mut from_fork = cycle.clone();
            from_fork.rotate_left(index);
            let (fork, mark) = (from_fork[0], self.setup.len());
            for side in
                graph.neighbours(fork).filter(|side| ![from_fork[1], from_fork[length - 1]].contains(side))
            {
                if !self.bridges.is_bridge(fork, side) {
                    self.turn(&cycle, index);
                    self.exchange_by_ear(&from_fork, side);
                    return true;
                }
                self.turn(&cycle, index + 1);
                if self.vacate(side, &from_fork[1..3]) {
                    self.turn(&cycle, length - 1);
                    self.exchange_by_siding(&from_fork, side);
                    return true;
                }
                self.undo(mark);
            }
        }
        false
    }

    /// Exchanges the first two cells of `cycle`. The first has the free neighbour `siding`.
    fn exchange_by_siding(&mut self, cycle: &[Node], siding: Node) {
        self.schedule.step(cycle[0], siding);
        self.schedule.step(cycle[1], cycle[0]);
        self.schedule.rotate(&reversed(cycle));
        self.schedule.step(siding, cycle[0]);
        self.schedule.rotate(cycle);
    }

    /// Exchanges the first two cells of `cycle`. The way from the first through `side` comes back to it.
    fn exchange_by_ear(&mut self, cycle: &[Node], side: Node) {
        let fork = cycle[0];
        let mut cells = cycle.to_vec();
        cells.sort_unstable();
        let way = self.bfs.path(
            side,
            |from, to| (from, to) != (side, fork),
            |node| cells.binary_search(&node).is_ok(),
        );
        let mut ear = way.expect("an edge that is no bridge lies on a cycle");
        let end = ear
            .pop()
            .and_then(|end| cycle.iter().position(|&node| node == end))
            .expect("it ends on the cycle");
        if end == 0 {
            ear.insert(0, fork);
            return self.exchange_by_loop(cycle, &ear);
        }
        // Three ways join the two forks. Turning each pair of them once moves nobody else in the end.
        let ways = [cycle[1..end].to_vec(), ear, reversed(&cycle[end + 1..])];
        for (home, out) in [(0, 1), (1, 2), (2, 0)] {
            self.schedule.rotate(&[&[fork], &ways[out][..], &[cycle[end]], &reversed(&ways[home])].concat());
        }
    }

    /// Exchanges the first two cells of `cycle`, which shares only the first with `other`.
    ///
    /// Turning `other` to and fro trades the agent on that cell for the one last taken off it. Doing so for all
    /// agents of `cycle` but one moves each a place on, past that one. A grid's cycles are of even length,
    /// so `other` ends as it began.
    fn exchange_by_loop(&mut self, cycle: &[Node], other: &[Node]) {
        let turns = [other.to_vec(), reversed(other)];
        for count in 0..cycle.len() {
            self.schedule.rotate(cycle);
            if count + 1 == cycle.len() {
                self.schedule.rotate(cycle);
            }
            self.schedule.rotate(&turns[count % 2]);
        }
    }

    /// A shortest cycle that begins with this edge, which must be no bridge.
    fn cycle_through(&mut self, first: Node, second: Node) -> Vec<Node> {
        let way = self.bfs.path(second, |from, to| (from, to) != (second, first), |node| node == first);
        let mut cycle = way.expect("an edge that is no bridge lies on a cycle");
        cycle.rotate_right(1);
        cycle
    }

    /// Empties `node`, if that can be done without touching the cells of `fixed`.
    fn vacate(&mut self, node: Node, fixed: &[Node]) -> bool {
        let Some(way) = self.way_to_hole(node, fixed) else { return false };
        self.shift(&way);
        true
    }

    fn way_to_hole(&mut self, node: Node, fixed: &[Node]) -> Option<Vec<Node>> {
        self.bfs.path(node, |_, to| !fixed.contains(&to), |node| self.schedule.occupant(node).is_none())
    }

    fn shift(&mut self, way: &[Node]) {
        way.windows(2).rev().for_each(|edge| self.step(edge[0], edge[1]));
    }

    fn step(&mut self, from: Node, to: Node) {
        self.schedule.step(from, to);
        self.setup.push(Move::Step(from, to));
    }

    /// Moves everybody on `cycle` so many cells on, by the shorter way round.
    fn turn(&mut self, cycle: &[Node], cells: usize) {
        let (cycle, count) = match 2 * cells <= cycle.len() {
            true => (cycle.to_vec(), cells),
            false => (reversed(cycle), cycle.len() - cells),
        };
        (0..count).for_each(|_| self.schedule.rotate(&cycle));
        self.setup.push(Move::Turn(cycle, count));
    }

    /// Plays backwards all but the first `kept` moves of the setup.
    fn undo(&mut self, kept: usize) {
        for done in self.setup.drain(kept..).rev() {
            match done {
                Move::Step(from, to) => self.schedule.step(to, from),
                Move::Turn(mut cycle, count) => {
                    cycle.reverse();
                    (0..count).for_each(|_| self.schedule.rotate(&cycle));
                }
            }
        }
    }
}

fn reversed(nodes: &[Node]) -> Vec<Node> {
    nodes.iter().rev().copied().collect()
}
