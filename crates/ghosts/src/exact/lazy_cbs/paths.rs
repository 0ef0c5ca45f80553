//! The agents' present paths, and where they conflict.

use gridwright_base::simd::{WHOLE, scaled};
use gridwright_base::{Budget, Random};

use super::clauses::Literal;
use super::constraint::Constraint;
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::reservations::Reservations;
use crate::routing::space::{Path, Space};
use crate::routing::sweep::{Found, Query, Router};
use crate::routing::visits::Visits;

/// A conflict counts for this many steps of delay, unless conflicts could then add up to a broken constraint.
const CONFLICT: usize = 4;
/// The most conflicts that a step is charged for.
const CONFLICTS_PER_STEP: usize = 9;
/// The history of a place and time that a constraint forbids. Everybody there pays nearly all of it.
const FORBIDDEN: u16 = WHOLE - 1;

/// The first conflict between two agents' paths.
pub(super) struct Conflict {
    pub agents: [usize; 2],
    pub time: usize,
    /// A clause that both paths break, once one is known.
    pub clause: Vec<Literal>,
}

impl Conflict {
    /// Whom `agent` meets, if it is one of the two.
    pub fn other_than(&self, agent: usize) -> Option<usize> {
        self.agents.iter().position(|&own| own == agent).map(|side| self.agents[1 - side])
    }
}

pub(super) enum Rerouting {
    Done,
    /// No path has this delay or less.
    NoPathWithin(usize),
    TooLarge,
}

pub(super) struct Paths<'a> {
    space: &'a Space,
    pub of: Vec<Path>,
    pub conflicts: Vec<Conflict>,
    /// The conflicts that are of no concern to the present search, and who has been rerouted since they were set aside.
    aside: Vec<Conflict>,
    is_rerouted: Vec<bool>,
    visits: Visits,
    obstacles: Congestion,
    random: Random,
    pub work: u64,
}

impl<'a> Paths<'a> {
    /// `paths` must be legal.
    pub fn new(space: &'a Space, paths: Vec<Path>, budget: &mut Budget) -> Option<Self> {
        let (visits, obstacles) =
            (Visits::of(space, &paths), Congestion::new(space, Reservations::of(space, &paths, budget)?));
        let is_rerouted = vec![false; paths.len()];
        Some(Self {
            space,
            of: paths,
            conflicts: Vec::new(),
            aside: Vec::new(),
            is_rerouted,
            visits,
            obstacles,
            random: budget.random(),
            work: 0,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.obstacles.bytes() + self.visits.bytes()
    }

    /// Keeps only the conflicts between agents that are wanted, until [`Self::restore_conflicts`].
    pub fn set_conflicts_aside(&mut self, is_wanted: impl Fn(usize) -> bool) {
        self.work += self.conflicts.len() as u64 / 2;
        self.aside
            .extend(self.conflicts.extract_if(.., |conflict| !conflict.agents.into_iter().all(&is_wanted)));
        self.conflicts.iter_mut().for_each(|conflict| conflict.clause.clear());
        self.is_rerouted.fill(false);
    }

    pub fn restore_conflicts(&mut self) {
        let still_holds = |conflict: &Conflict| conflict.agents.iter().all(|&agent| !self.is_rerouted[agent]);
        self.conflicts.extend(self.aside.drain(..).filter(still_holds));
    }

    /// Gives `agent` a path that keeps `constraints` with a delay of at most `admitted`, and few conflicts. If there is none,
    /// says how much more delay, up to `most`, would not help.
    pub fn reroute(
        &mut self,
        agent: usize,
        constraints: impl Iterator<Item = Constraint>,
        [admitted, most]: [usize; 2],
        router: &mut Router,
    ) -> Rerouting {
        router.select(agent, most);
        let (distances, shortest) = (router.distances.table(), router.distances.shortest(agent));
        let mut forbidden = Vec::new();
        for constraint in constraints {
            let soonest = shortest.saturating_sub(distances.of(constraint.vertex));
            let latest =
                if constraint.vertex == self.space.goals[agent] { constraint.first as usize } else { 0 };
            let last = latest.max(soonest + most).min(constraint.last as usize);
            forbidden.extend(
                (soonest.max(constraint.first as usize)..=last).map(|time| (time, constraint.vertex)),
            );
        }
        forbidden
            .iter()
            .for_each(|&(time, vertex)| *self.obstacles.history.get_mut(time, vertex) = FORBIDDEN);
        self.obstacles.reservations.withdraw(&self.of[agent]);
        let rerouting = match self.search(agent, admitted, CONFLICT, router) {
            Found::Path { .. } => {
                self.visits.withdraw(agent, &self.of[agent]);
                router.trace(&self.obstacles, &mut self.of[agent], &mut self.random);
                self.note_conflicts(agent);
                Rerouting::Done
            }
            Found::Nothing if most == admitted => Rerouting::NoPathWithin(most),
            Found::Nothing => match self.search(agent, most, 0, router) {
                Found::Path { cost: delay } => Rerouting::NoPathWithin(usize::from(delay) - 1),
                Found::Nothing => Rerouting::NoPathWithin(most),
                Found::TooLarge => Rerouting::TooLarge,
            },
            Found::TooLarge => Rerouting::TooLarge,
        };
        self.obstacles.reservations.enter(&self.of[agent]);
        forbidden.iter().for_each(|&(time, vertex)| *self.obstacles.history.get_mut(time, vertex) = 0);
        self.work += (forbidden.len() / 2 + self.of[agent].len()) as u64;
        rerouting
    }

    fn search(&mut self, agent: usize, most_delay: usize, conflict: usize, router: &mut Router) -> Found {
        let limit = scaled(FORBIDDEN, FORBIDDEN);
        let steps = self.obstacles.reservations.counts.end().max(router.distance(agent) + most_delay);
        let affordable = usize::from(limit - 1).saturating_sub(most_delay) / (CONFLICTS_PER_STEP * steps);
        self.obstacles.rates =
            Rates { history: FORBIDDEN, ..Rates::of_conflict(conflict.min(affordable) as u16) };
        router.price_goal(&self.obstacles, agent);
        router.search(
            &self.obstacles,
            Query { most_delay, detour: most_delay, ..Query::exact(agent, 1, limit) },
        )
    }

    fn note_conflicts(&mut self, agent: usize) {
        self.is_rerouted[agent] = true;
        self.conflicts.retain(|conflict| !conflict.agents.contains(&agent));
        let known = self.conflicts.len();
        self.visits.for_each_conflict(agent, &self.of[agent], |other, time| {
            if self.conflicts[known..].iter().all(|conflict| conflict.agents[1] != other) {
                self.conflicts.push(Conflict { agents: [agent, other], time, clause: Vec::new() });
            }
        });
        self.visits.enter(agent, &self.of[agent]);
        self.work += self.of[agent].len() as u64;
    }
}
