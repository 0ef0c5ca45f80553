//! How the threads of a negotiation keep up with one another.
//!
//! Each has a share of the agents and a copy of everybody's reservations. They send one another their changes every
//! few turns, and none waits for a round to end. Where a run must repeat, a thread takes in just the updates that were
//! sent a little earlier than its own count of work, and waits for them if need be. Otherwise it takes whatever has come.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use gridwright_base::Budget;

/// An update, after the work that its sender had done.
type Message<Update> = Arc<(u64, Update)>;

/// A thread's channels to and from each of the others, and when the last update that it took from each was sent.
pub(super) struct Links<Update> {
    senders: Vec<Sender<Message<Update>>>,
    receivers: Vec<(Receiver<Message<Update>>, u64)>,
}

impl<Update> Links<Update> {
    /// Those of so many `threads`, which must run at the same time.
    pub fn between(threads: usize) -> Vec<Self> {
        let mut links =
            Vec::from_iter((0..threads).map(|_| Self { senders: Vec::new(), receivers: Vec::new() }));
        for from in 0..threads {
            for to in (0..threads).filter(|&to| to != from) {
                let (sender, receiver) = channel();
                links[from].senders.push(sender);
                links[to].receivers.push((receiver, 0));
            }
        }
        links
    }

    /// Sends `update`, and takes in those of the others. In a run that must repeat, they are `lag` nodes old.
    pub fn exchange(&mut self, update: Update, lag: u64, budget: &Budget, mut apply: impl FnMut(&Update)) {
        let message = Arc::new((budget.spent(), update));
        // A thread that has panicked takes no updates, and its panic ends the search.
        self.senders.iter().for_each(|sender| drop(sender.send(Arc::clone(&message))));
        for (receiver, last) in &mut self.receivers {
            while let Some(message) = match budget.must_repeat() {
                true if *last + lag >= budget.spent() => None,
                true => receiver.recv().ok(),
                false => receiver.try_recv().ok(),
            } {
                *last = message.0;
                apply(&message.1);
            }
        }
    }

    /// Takes in all other updates, until every thread has come here.
    pub fn close(self, mut apply: impl FnMut(&Update)) {
        drop(self.senders);
        self.receivers.into_iter().flat_map(|(receiver, _)| receiver).for_each(|message| apply(&message.1));
    }
}
