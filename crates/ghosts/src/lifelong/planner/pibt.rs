//! One legal step for all robots: priority inheritance with backtracking (PIBT; Okumura and others, 2022).
//!
//! Robots choose a cell in order. One that wants a taken cell makes its occupant choose first, and tries its next
//! choice if that one cannot move. Then a robot that does not face its cell turns, and those behind it wait.

use gridwright_base::Random;

use super::Traveller;
use super::guidance::{BLOCKED, Guidance, STEP};
use crate::lifelong::{Action, Heading, Moves, Pose};

const NOBODY: u32 = u32::MAX;

/// The longest chain of pushes, which bounds the recursion.
const MAX_CHAIN: usize = 1000;

pub(super) struct Pibt {
    /// By cell: who stands there, and who has chosen it. They are all [`NOBODY`] between steps.
    standing: Vec<u32>,
    claimed: Vec<u32>,
    /// Each robot's chosen cell, and the way to it.
    chosen: Vec<Option<Pose>>,
    random: Random,
}

impl Pibt {
    pub fn new(area: usize, random: Random) -> Self {
        Self { standing: vec![NOBODY; area], claimed: vec![NOBODY; area], chosen: Vec::new(), random }
    }

    /// Each robot tries its `planned` pose first, if there are any.
    pub fn step(
        &mut self,
        guidance: &Guidance,
        gap: bool,
        travellers: &[Traveller],
        planned: Option<&[Pose]>,
        order: &[usize],
    ) -> Vec<Action> {
        let index = |pose: Pose| guidance.layout.index(pose.cell);
        self.chosen.clear();
        self.chosen.resize(travellers.len(), None);
        for (robot, traveller) in travellers.iter().enumerate() {
            self.standing[index(traveller.pose)] = robot as u32;
        }
        for &robot in order {
            if self.chosen[robot].is_none() {
                self.choose(guidance, travellers, planned, robot, 0);
            }
        }
        let chosen = Vec::from_iter(self.chosen.iter().flatten().copied());
        let mut actions = Vec::from_iter(
            travellers
                .iter()
                .zip(&chosen)
                .map(|(traveller, &to)| towards(guidance.moves, traveller.pose, to)),
        );
        let moves = |action: Action| matches!(action, Action::Forward | Action::Go(_));
        for robot in 0..travellers.len() {
            if gap && moves(actions[robot]) && self.standing[index(chosen[robot])] != NOBODY {
                actions[robot] = Action::Wait;
            }
            let mut stopped = robot;
            while !moves(actions[stopped]) {
                let behind = self.claimed[index(travellers[stopped].pose)] as usize;
                let Some(action) = actions.get_mut(behind).filter(|action| moves(**action)) else { break };
                (*action, stopped) = (Action::Wait, behind);
            }
        }
        for (traveller, &to) in travellers.iter().zip(&chosen) {
            (self.standing[index(traveller.pose)], self.claimed[index(to)]) = (NOBODY, NOBODY);
        }
        actions
    }

    /// Gives `robot` a cell, or leaves it where it is and says that it could not make way.
    fn choose(
        &mut self,
        guidance: &Guidance,
        travellers: &[Traveller],
        planned: Option<&[Pose]>,
        robot: usize,
        chain: usize,
    ) -> bool {
        let here = travellers[robot].pose;
        let choices =
            self.ranked_choices(guidance, &travellers[robot], planned.map(|planned| planned[robot]));
        for to in choices.into_iter().flatten().filter(|_| chain < MAX_CHAIN) {
            let index = guidance.layout.index(to.cell);
            let occupant = self.standing[index] as usize;
            let occupants_choice = self.chosen.get(occupant).filter(|_| occupant != robot).copied();
            let would_trade = occupants_choice.flatten().is_some_and(|chosen| chosen.cell == here.cell);
            if self.claimed[index] != NOBODY || would_trade {
                continue;
            }
            (self.claimed[index], self.chosen[robot]) = (robot as u32, Some(to));
            if occupants_choice != Some(None)
                || self.choose(guidance, travellers, planned, occupant, chain + 1)
            {
                return true;
            }
        }
        (self.claimed[guidance.layout.index(here.cell)], self.chosen[robot]) = (robot as u32, Some(here));
        false
    }

    /// The planned pose, then the others by their cost with the turns to them, then by chance.
    fn ranked_choices(
        &mut self,
        guidance: &Guidance,
        traveller: &Traveller,
        planned: Option<Pose>,
    ) -> [Option<Pose>; 5] {
        let here = traveller.pose;
        let to_go = |pose: Pose| traveller.goal.map_or(0, |(_, table)| u64::from(table.cost(pose)));
        let stand = u64::from(guidance.cost(here, Action::Wait));
        let stay = planned.filter(|planned| planned.cell == here.cell).unwrap_or(here);
        let mut choices = [(u64::MAX, None); 5];
        choices[4] = (to_go(here) + traveller.goal.map_or(0, |_| stand), Some(stay));
        for heading in Heading::ALL.into_iter().filter(|_| !traveller.is_broken) {
            let cost = guidance.cost(here, Action::Go(heading));
            if cost != BLOCKED {
                let turns = [0, 1, 2, 1][(heading as usize + 4 - here.heading as usize) % 4];
                let turning = if guidance.moves == Moves::Turning { turns * stand } else { 0 };
                let to = here.after(Action::Go(heading));
                choices[heading as usize] = (turning + u64::from(cost) + to_go(to), Some(to));
            }
        }
        let mut lots = self.random.bits();
        for (key, choice) in choices.iter_mut().filter(|(_, choice)| choice.is_some()) {
            *key = if *choice == planned { 0 } else { (*key + u64::from(STEP)) << 8 | lots & 255 };
            lots >>= 8;
        }
        choices.sort_unstable_by_key(|&(key, _)| key);
        choices.map(|(_, choice)| choice)
    }
}

/// The action that brings a robot from `from` to `to`, or turns it that way.
fn towards(moves: Moves, from: Pose, to: Pose) -> Action {
    match moves {
        _ if from == to => Action::Wait,
        Moves::Plain => Action::Go(to.heading),
        Moves::Turning if from.heading == to.heading => Action::Forward,
        Moves::Turning if from.heading.turned(3) == to.heading => Action::Anticlockwise,
        Moves::Turning => Action::Clockwise,
    }
}
