//! Scheduling a one-lane passage that is used both ways.
//!
//! A schedule is a run of phases, each for one way. Once the phases are fixed it is best to let in, at each
//! time, whoever is ready and has least time to spare. So the search chooses only when each phase ends.

use gridwright_base::Budget;

/// Deeper than this, the search gives up rather than overflow the stack.
const MAX_PHASES: usize = 200;

/// An agent that needs `before` steps to reach the passage, and `after` steps from its far end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    /// 0 or 1.
    pub way: usize,
    pub before: u32,
    pub after: u32,
}

/// Whether it is proved, within the budget, that not all `crossings` can be done by `horizon`.
pub(super) fn is_impossible(crossings: &[Crossing], length: u32, horizon: u32, budget: &mut Budget) -> bool {
    let ticket = |crossing: &Crossing| Ticket {
        way: crossing.way,
        earliest: crossing.before.into(),
        latest: i64::from(horizon) - i64::from(length + crossing.after),
    };
    let mut tickets: Vec<Ticket> = crossings.iter().map(ticket).collect();
    tickets.sort_by_key(|ticket| ticket.latest);
    let mut search = Search { length: length.into(), budget };
    !(0..2).any(|way| search.may_fit(tickets.clone(), way, 0, 0))
}

/// The times at which an agent may enter.
#[derive(Clone, Copy)]
struct Ticket {
    way: usize,
    earliest: i64,
    latest: i64,
}

struct Search<'a, 'b> {
    length: i64,
    budget: &'a mut Budget<'b>,
}

impl Search<'_, '_> {
    /// Whether `tickets`, most urgent first, might all be served if a phase for `way` opens at `time`.
    fn may_fit(&mut self, mut tickets: Vec<Ticket>, way: usize, mut time: i64, phase: usize) -> bool {
        loop {
            if tickets.is_empty() || phase == MAX_PHASES || !self.budget.spend(1 + tickets.len() as u64 / 4) {
                return true;
            }
            let own = tickets.iter().filter(|ticket| ticket.way == way);
            let Some(ready) = own.map(|ticket| ticket.earliest).min() else { return false };
            time = time.max(ready);
            if self.is_overbooked(&tickets, way, time) {
                return false;
            }
            let next = tickets.iter().position(|ticket| ticket.way == way && ticket.earliest <= time);
            tickets.remove(next.expect("somebody is ready"));
            time += 1;
            let turned = time + self.length;
            if !self.is_overbooked(&tickets, 1 - way, turned)
                && self.may_fit(tickets.clone(), 1 - way, turned, phase + 1)
            {
                return true;
            }
        }
    }

    /// Whether the most urgent agents are too many for the time that they have, with one turn at most.
    fn is_overbooked(&self, tickets: &[Ticket], way: usize, time: i64) -> bool {
        let mut turn = 0;
        tickets.iter().zip(time..).any(|(ticket, slot)| {
            turn = if ticket.way == way { turn } else { self.length };
            ticket.latest < ticket.earliest.max(slot + turn)
        })
    }
}
