//! Who is in conflict, and who has lately met whom.

use std::collections::VecDeque;

use crate::params::negotiation::*;

#[derive(Clone)]
pub(super) struct ConflictGraph {
    /// Every agent in conflict, and some that were, in the order of their turns.
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    latest_pairs: VecDeque<[usize; 2]>,
    /// For each agent, a few that it keeps meeting, and how often. New ones wear old ones down.
    frequent: Vec<[(u16, u16); 4]>,
}

impl ConflictGraph {
    pub fn new(agents: usize) -> Self {
        let (queue, latest_pairs) = (VecDeque::new(), VecDeque::new());
        Self { queue, is_queued: vec![false; agents], latest_pairs, frequent: vec![[(0, 0); 4]; agents] }
    }

    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn push(&mut self, agent: usize) {
        if !std::mem::replace(&mut self.is_queued[agent], true) {
            self.queue.push_back(agent);
        }
    }

    /// Takes the first agent that `is_wanted` out of the queue.
    pub fn pop(&mut self, is_wanted: impl Fn(&usize) -> bool) -> Option<usize> {
        let place = self.queue.iter().position(is_wanted)?;
        self.queue.remove(place).inspect(|&agent| self.is_queued[agent] = false)
    }

    pub fn remove(&mut self, agent: usize) {
        self.pop(|&other| other == agent);
    }

    /// Records that the new path of `agent` conflicts with that of `other`.
    pub fn note(&mut self, agent: usize, other: usize) {
        self.push(other);
        self.latest_pairs.push_back([agent, other]);
        self.latest_pairs.drain(..self.latest_pairs.len().saturating_sub(REMEMBERED_CONFLICTS.get()));
        let frequent = &mut self.frequent[agent];
        if let Some((_, meetings)) = frequent.iter_mut().find(|entry| usize::from(entry.0) == other) {
            *meetings = meetings.saturating_add(1);
        } else if let Some(rarest) = frequent.iter_mut().min_by_key(|entry| entry.1) {
            *rarest = if rarest.1 <= 1 { (other as u16, 1) } else { (rarest.0, rarest.1 - 1) };
        }
    }

    pub fn fade(&mut self) {
        self.frequent.iter_mut().flatten().for_each(|(_, meetings)| *meetings /= 2);
    }

    /// Those whose whole paths `agent` should shun, and by how much. Two agents that must pass in a corridor can move
    /// their conflict to thousands of places and times before any history makes one of them back out.
    pub fn shunned_by(&self, agent: usize) -> impl Iterator<Item = (usize, u16)> + use<> {
        let surcharge =
            |meetings: u16| meetings.saturating_sub(FREE_MEETINGS.get()).saturating_mul(SURCHARGE.get());
        let surcharges = self.frequent[agent]
            .map(|(other, meetings)| (other.into(), surcharge(meetings).min(MAX_SURCHARGE.get())));
        surcharges.into_iter().filter(|&(_, surcharge)| surcharge > 0)
    }

    /// Up to `most` agents: the one most often in conflict of late, then each time the one that has most often met
    /// those chosen. If there are no more agents than that, all of them.
    pub fn most_entangled(&self, most: usize) -> Vec<usize> {
        let agents = self.is_queued.len();
        let (mut overall, mut with_chosen, mut chosen) = (vec![0; agents], vec![0; agents], Vec::new());
        self.latest_pairs.iter().flatten().for_each(|&agent| overall[agent] += 1);
        let mut others = Vec::from_iter((0..agents).filter(|&agent| agents <= most || overall[agent] > 0));
        while let Some(&next) = others.iter().max_by_key(|&&agent| (with_chosen[agent], overall[agent]))
            && chosen.len() < most
        {
            chosen.push(next);
            others.retain(|&agent| agent != next);
            for [a, b] in self.latest_pairs.iter().filter(|pair| pair.contains(&next)) {
                with_chosen[a + b - next] += 1;
            }
        }
        chosen
    }
}
