//! One legal step for all robots: priority inheritance with backtracking (PIBT; Okumura and others, 2022).
//!
//! Robots choose a cell in order. One that wants a taken cell makes its occupant choose first, and tries its next
//! choice if that one cannot move. Then a robot that does not face its cell turns, and those behind it wait.

use gridwright_base::{Cell, Random};

use super::guidance::{BLOCKED, Guidance, STEP};
use super::{Role, Traveller};
use crate::initial::occupancy::{NOBODY, Occupancy, Slot};
use crate::lifelong::{Action, Heading, Moves, Pose};

/// The longest chain of pushes, which bounds the recursion.
const MAX_CHAIN: usize = 1000;

struct Pibt<'a> {
    guidance: &'a Guidance,
    travellers: &'a [Traveller<'a>],
    planned: &'a [Pose],
    occupancy: Occupancy,
    /// Each robot's chosen cell, and the way to it.
    chosen: Vec<Option<Pose>>,
    /// Under the gap, the cell at which the present chain of pushes began. A ring could never move.
    forbidden: Option<Cell>,
    random: &'a mut Random,
}

/// Robots choose in `order`. Each tries its `planned` pose first, unless there are none.
pub(super) fn step(
    guidance: &Guidance,
    gap: bool,
    travellers: &[Traveller],
    planned: &[Pose],
    order: &[usize],
    random: &mut Random,
) -> Vec<Action> {
    let (occupancy, chosen) =
        (Occupancy::new(guidance.layout.area(), travellers.len()), vec![None; travellers.len()]);
    let mut pibt = Pibt { guidance, travellers, planned, occupancy, chosen, forbidden: None, random };
    for (robot, traveller) in travellers.iter().enumerate() {
        pibt.slot(traveller.pose).standing = robot as u16;
    }
    for &robot in order {
        if pibt.chosen[robot].is_none() {
            pibt.forbidden = gap.then_some(travellers[robot].pose.cell);
            pibt.choose(robot, 0);
        }
    }
    pibt.actions(gap)
}

impl Pibt<'_> {
    fn slot(&mut self, pose: Pose) -> &mut Slot {
        self.occupancy.get_mut(self.guidance.layout.index(pose.cell) as u32)
    }

    /// Gives `robot` a cell, or leaves it where it is and says that it could not make way.
    fn choose(&mut self, robot: usize, chain: usize) -> bool {
        let here = self.travellers[robot].pose;
        let choices = self.ranked_choices(robot);
        for to in choices.into_iter().flatten().filter(|_| chain < MAX_CHAIN) {
            let slot = self.occupancy.get(self.guidance.layout.index(to.cell) as u32);
            let occupant =
                Some(usize::from(slot.standing)).filter(|&other| slot.standing != NOBODY && other != robot);
            let would_trade =
                occupant.and_then(|other| self.chosen[other]).is_some_and(|to| to.cell == here.cell);
            if slot.arriving != NOBODY || would_trade || chain > 0 && self.forbidden == Some(to.cell) {
                continue;
            }
            (self.slot(to).arriving, self.chosen[robot]) = (robot as u16, Some(to));
            if occupant.is_none_or(|other| self.chosen[other].is_some() || self.choose(other, chain + 1)) {
                return true;
            }
        }
        (self.slot(here).arriving, self.chosen[robot]) = (robot as u16, Some(here));
        false
    }

    /// What each robot can do towards its chosen cell in this step.
    fn actions(mut self, gap: bool) -> Vec<Action> {
        let chosen = Vec::from_iter(self.chosen.iter().flatten().copied());
        let ends = self.travellers.iter().zip(&chosen);
        let mut actions = Vec::from_iter(ends.map(|(from, &to)| towards(self.guidance.moves, from.pose, to)));
        let moves = |action: Action| matches!(action, Action::Forward | Action::Go(_));
        for robot in 0..actions.len() {
            if gap && moves(actions[robot]) && self.slot(chosen[robot]).standing != NOBODY {
                actions[robot] = Action::Wait;
            }
            let mut stopped = robot;
            while !moves(actions[stopped]) {
                let behind = usize::from(self.slot(self.travellers[stopped].pose).arriving);
                let Some(action) = actions.get_mut(behind).filter(|action| moves(**action)) else { break };
                (*action, stopped) = (Action::Wait, behind);
            }
        }
        actions
    }

    /// The planned pose, then the others by their cost with the turns to them, then by chance.
    fn ranked_choices(&mut self, robot: usize) -> [Option<Pose>; 5] {
        let (guidance, traveller, planned) =
            (self.guidance, self.travellers[robot], self.planned.get(robot).copied());
        let (here, planned) = (traveller.pose, planned.filter(|_| traveller.role != Role::Insisting));
        let to_go = |pose: Pose| traveller.aim().map_or(0, |(_, table)| u64::from(table.cost(pose)));
        let stand = u64::from(guidance.cost(here, Action::Wait));
        let stay = planned.filter(|planned| planned.cell == here.cell).unwrap_or(here);
        let mut choices = [(u64::MAX, None); 5];
        choices[4] = (to_go(here) + traveller.aim().map_or(0, |_| stand), Some(stay));
        for heading in Heading::ALL.into_iter().filter(|_| traveller.role != Role::Broken) {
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
