//! Where the search can have a ghost, where it can go from there, and how far that leaves it from its goal.
//!
//! A ghost's *spot* is the gate on which it stands, or the link that holds it together with its *anchor*: the
//! position where it last had to be, which is the gate by which it came in, or its start.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridwright_base::Cell;

use super::skeleton::{Place, Port, Skeleton};
use crate::contest::team::MAX_GHOSTS;

/// Farther than any goal, yet safe to add to.
pub(super) const FAR: u32 = u32::MAX / 8;

/// The gates, then both ends of each link, then the starts inside links and places for absent ghosts.
pub(super) struct Spots {
    spots: Vec<Spot>,
    gates: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// The number of its gate, or the [`Spots::zone`] of its link.
    pub(super) zone: u32,
    pub(super) anchor: u32,
    ways: [Way; 4],
    way_count: u8,
    /// For each member of the team.
    pub(super) outlooks: [Outlook; MAX_GHOSTS],
}

/// A walk along a link to one of its ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Way {
    pub(super) link: u32,
    pub(super) end: u8,
    pub(super) gate: u32,
    pub(super) steps: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    /// The steps from the anchor to the goal.
    pub(super) distance: u32,
    /// The least that are left after the next gate; 0 if the goal comes before it.
    pub(super) after_next_gate: u32,
    /// The longest walk that may come next. Having been at the anchor any earlier than that is of no use.
    pub(super) longest_walk: u32,
}

impl Spot {
    fn new(zone: u32, anchor: u32, ways: impl Iterator<Item = Way>) -> Self {
        let mut spot =
            Self { zone, anchor, ways: Default::default(), way_count: 0, outlooks: Default::default() };
        for way in ways {
            spot.ways[usize::from(spot.way_count)] = way;
            spot.way_count += 1;
        }
        spot
    }

    pub(super) fn ways(&self) -> &[Way] {
        &self.ways[..usize::from(self.way_count)]
    }
}

impl Spots {
    pub(super) fn new(skeleton: &Skeleton) -> Self {
        let (gates, links) = (skeleton.ports.len(), skeleton.links.len());
        let mut spots =
            Self { spots: Vec::with_capacity(gates + 2 * links + MAX_GHOSTS), gates: gates as u32 };
        for (gate, ports) in (0..).zip(&skeleton.ports) {
            let across = |port: &Port| way(skeleton, port.link, anchor_of(skeleton, *port), 1 - port.end);
            let ways = ports.iter().flatten().filter_map(across).filter(|way| way.gate != gate);
            spots.spots.push(Spot::new(gate, 0, ways));
        }
        for port in (0..links as u32).flat_map(|link| [0, 1].map(|end| Port { link, end })) {
            spots.add_inside(skeleton, port.link, anchor_of(skeleton, port));
        }
        spots
    }

    /// The spot of a ghost that starts on `place`. One that is absent stays out of everybody's way.
    pub(super) fn add_start(&mut self, skeleton: &Skeleton, place: Option<Place>) -> u32 {
        let spot = self.spots.len() as u32;
        match place {
            Some(Place::Gate(gate)) => return gate,
            Some(Place::Inside { link, position }) => self.add_inside(skeleton, link, position),
            None => self.spots.push(Spot::new(spot, 0, std::iter::empty())),
        }
        spot
    }

    fn add_inside(&mut self, skeleton: &Skeleton, link: u32, anchor: u32) {
        let ways = (0..2).filter_map(|end| way(skeleton, link, anchor, end));
        self.spots.push(Spot::new(self.zone(link), anchor, ways));
    }

    /// Fills in the outlooks of one member of the team.
    pub(super) fn aim(&mut self, skeleton: &Skeleton, member: usize, goal: Place) {
        // The spots from which the goal is reached without another gate, and in how many steps.
        let (zone, position) = self.locate(goal);
        let mut doorsteps = [None; 2];
        if let Place::Inside { link, .. } = goal {
            let link = &skeleton.links[link as usize];
            doorsteps = [0, 1].map(|end| {
                Some((link.gates[usize::from(end)]?, link.position_of_end(end).abs_diff(position)))
            });
        } else {
            doorsteps[0] = Some((zone, 0));
        }
        let distances = self.distances(doorsteps.into_iter().flatten());
        for spot in &mut self.spots {
            let mut outlook = Outlook {
                distance: FAR,
                after_next_gate: FAR,
                longest_walk: u32::from(spot.zone < self.gates),
            };
            let mut consider = |steps: u32, beyond: u32| {
                outlook.distance = outlook.distance.min(steps + beyond);
                outlook.after_next_gate = outlook.after_next_gate.min(beyond);
                outlook.longest_walk = outlook.longest_walk.max(steps);
            };
            spot.ways().iter().for_each(|way| consider(way.steps, distances[way.gate as usize]));
            doorsteps
                .iter()
                .flatten()
                .filter(|(gate, _)| *gate == spot.zone)
                .for_each(|&(_, steps)| consider(steps, 0));
            if spot.zone == zone {
                consider(spot.anchor.abs_diff(position), 0);
            }
            spot.outlooks[member] = outlook;
        }
    }

    /// From each gate to the goal, given those next to it.
    fn distances(&self, doorsteps: impl Iterator<Item = (u32, u32)>) -> Vec<u32> {
        let mut distances = vec![FAR; self.gates as usize];
        let mut open: BinaryHeap<_> = doorsteps.map(|(gate, steps)| Reverse((steps, gate))).collect();
        while let Some(Reverse((distance, gate))) = open.pop() {
            if distances[gate as usize] == FAR {
                distances[gate as usize] = distance;
                let onward = self[gate].ways().iter().filter(|way| distances[way.gate as usize] == FAR);
                open.extend(onward.map(|way| Reverse((distance + way.steps, way.gate))));
            }
        }
        distances
    }

    /// The zone of `place`, and its position there.
    pub(super) fn locate(&self, place: Place) -> (u32, u32) {
        match place {
            Place::Gate(gate) => (gate, 0),
            Place::Inside { link, position } => (self.zone(link), position),
        }
    }

    /// Gates and links are numbered together as *zones*.
    pub(super) fn zone(&self, link: u32) -> u32 {
        self.gates + link
    }

    pub(super) fn is_gate(&self, spot_or_zone: u32) -> bool {
        spot_or_zone < self.gates
    }

    /// The spot of a ghost that has entered a link by `port`.
    pub(super) fn inside(&self, port: Port) -> u32 {
        self.gates + 2 * port.link + u32::from(port.end)
    }

    /// The cell of a spot's anchor.
    pub(super) fn cell(&self, skeleton: &Skeleton, spot: u32) -> Cell {
        let node = match self[spot].zone.checked_sub(self.gates) {
            Some(link) => skeleton.links[link as usize].node(self[spot].anchor),
            None => spot,
        };
        skeleton.cells[node as usize]
    }
}

impl std::ops::Index<u32> for Spots {
    type Output = Spot;

    fn index(&self, spot: u32) -> &Spot {
        &self.spots[spot as usize]
    }
}

fn anchor_of(skeleton: &Skeleton, port: Port) -> u32 {
    skeleton.links[port.link as usize].position_of_end(port.end)
}

/// `None` towards a dead end.
fn way(skeleton: &Skeleton, link: u32, from: u32, end: u8) -> Option<Way> {
    let gate = skeleton.links[link as usize].gates[usize::from(end)]?;
    Some(Way { link, end, gate, steps: anchor_of(skeleton, Port { link, end }).abs_diff(from) })
}
