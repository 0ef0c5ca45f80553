//! One agent's paths under its bans: finding one, or the few bans that leave none.

use hashbrown::HashMap;

use super::ban::Ban;
use crate::search::costs::distances::GoalDistances;
use crate::search::costs::space::{Path, Space, Vertex, WALL};
use crate::search::costs::visits::Visits;

/// The number that the caller gives to a set of bans. Explanations keep the lower ones where they have the choice.
pub(super) type Group = usize;

/// A step onto `to` at `time`. One onto [`WALL`] stands for staying on the goal for good.
#[derive(Clone, Copy)]
struct Step {
    from: Vertex,
    to: Vertex,
    time: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    ban: Ban,
    group: Group,
    /// The next entry of its vertex, counted from 1.
    next: u32,
}

/// The paths of `agent` that arrive at most `delay` late.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub space: &'a Space,
    pub distances: GoalDistances<'a>,
    pub agent: usize,
    pub shortest: usize,
    pub delay: usize,
}

impl Question<'_> {
    fn start(&self) -> Step {
        let start = self.space.starts[self.agent];
        Step { from: start, to: start, time: 0 }
    }

    /// The delay that is certain for an agent on `vertex` at `time`.
    #[inline(always)]
    fn delay_at(&self, vertex: Vertex, time: u32) -> usize {
        time as usize + self.distances.of(vertex) - self.shortest
    }

    #[inline(always)]
    fn state(&self, vertex: Vertex, time: u32) -> usize {
        self.delay_at(vertex, time) * self.distances.span() + self.distances.index(vertex)
    }

    /// The steps after `step` that can still arrive in time, those that lose time first.
    #[inline(always)]
    fn for_each_after(&self, step: Step, mut visit: impl FnMut(Step)) {
        let (from, time) = (step.to, step.time + 1);
        let (spare, left) = (self.delay - self.delay_at(from, step.time), self.distances.of(from));
        let sides = self.space.neighbours(from).map(|to| (to, self.distances.of(to)));
        if spare >= 2 {
            sides
                .iter()
                .filter(|side| side.1 == left + 1)
                .for_each(|&(to, _)| visit(Step { from, to, time }));
        }
        if spare >= 1 {
            visit(Step { from, to: from, time });
        }
        sides.iter().filter(|side| side.1 + 1 == left).for_each(|&(to, _)| visit(Step { from, to, time }));
        if left == 0 {
            visit(Step { from, to: WALL, time });
        }
    }
}

#[derive(Default)]
pub(super) struct PathFinder {
    entries: Vec<Entry>,
    /// Each vertex's first entry, counted from 1.
    heads: Vec<u32>,
    is_lifted: Vec<bool>,
    /// For each state that has been reached, the vertex before it; else [`WALL`].
    parents: Vec<Vertex>,
    reached: Vec<usize>,
    /// Steps to take, by their rank.
    queue: Vec<Vec<Step>>,
    pub work: u64,
}

impl PathFinder {
    pub fn new(space: &Space) -> Self {
        Self { heads: vec![0; space.span()], ..Self::default() }
    }

    pub fn bytes_for(question: &Question) -> u64 {
        size_of::<Vertex>() as u64 * question.distances.span() as u64 * (question.delay as u64 + 1)
    }

    /// Sets the bans for the searches to come. Their groups count from 0.
    pub fn impose<'b>(&mut self, groups: impl DoubleEndedIterator<Item = &'b [Ban]> + ExactSizeIterator) {
        self.entries.drain(..).for_each(|entry| self.heads[entry.ban.vertex as usize] = 0);
        self.is_lifted.clear();
        self.is_lifted.resize(groups.len(), false);
        for (group, bans) in groups.enumerate().rev() {
            for &ban in bans {
                let next =
                    std::mem::replace(&mut self.heads[ban.vertex as usize], self.entries.len() as u32 + 1);
                self.entries.push(Entry { ban, group, next });
            }
        }
        self.work += self.entries.len() as u64 / 8;
    }

    /// The lowest group in force that forbids `step`.
    #[inline(always)]
    fn forbidder(&self, step: Step) -> Option<Group> {
        let mut next = self.heads[if step.to == WALL { step.from } else { step.to } as usize];
        while next != 0 {
            let entry = &self.entries[next as usize - 1];
            let forbids = match step.to {
                WALL => entry.ban.from == WALL && entry.ban.last >= step.time,
                _ => entry.ban.forbids(step.from, step.time as usize),
            };
            if forbids && !self.is_lifted[entry.group] {
                return Some(entry.group);
            }
            next = entry.next;
        }
        None
    }

    fn forget_from(&mut self, count: usize) {
        self.work += (self.reached.len() - count) as u64;
        self.reached.drain(count..).for_each(|state| self.parents[state] = WALL);
    }

    fn begin(&mut self, question: &Question) {
        self.forget_from(0);
        self.queue.iter_mut().for_each(Vec::clear);
        let states = question.distances.span() * (question.delay + 1);
        if self.parents.len() < states {
            self.parents.resize(states, WALL);
        }
    }

    /// Says whether the end of `step` is new.
    #[inline(always)]
    fn reach(&mut self, question: &Question, step: Step) -> bool {
        let state = question.state(step.to, step.time);
        let is_new = self.parents[state] == WALL;
        if is_new {
            self.parents[state] = step.from;
            self.reached.push(state);
        }
        is_new
    }

    /// The last step of a path of the least rank. `raise` says how much a step adds to that.
    #[inline(always)]
    fn search(&mut self, question: &Question, raise: impl Fn(Step) -> usize) -> Option<Step> {
        self.begin(question);
        self.queue.resize(self.queue.len().max(1), Vec::new());
        self.queue[0].push(question.start());
        let (mut rank, mut highest) = (0, 0);
        while rank <= highest {
            let Some(step) = self.queue[rank].pop() else {
                rank += 1;
                continue;
            };
            if step.to != WALL && self.parents[question.state(step.to, step.time)] != WALL
                || self.forbidder(step).is_some()
            {
                continue;
            }
            if step.to == WALL {
                return Some(step);
            }
            self.reach(question, step);
            question.for_each_after(step, |next| {
                if next.to == WALL || self.parents[question.state(next.to, next.time)] == WALL {
                    let rank = rank + raise(next);
                    if rank >= self.queue.len() {
                        self.queue.resize(rank + 1, Vec::new());
                    }
                    self.queue[rank].push(next);
                    highest = highest.max(rank);
                }
            });
        }
        None
    }

    /// A path with the fewest conflicts with `others`.
    pub fn path(&mut self, question: &Question, others: &Visits) -> Option<Path> {
        let end = self.search(question, |step| match step.to {
            WALL => others.count_after(step.from, step.time as usize - 1),
            _ => others.count(step.from, step.to, step.time as usize),
        })?;
        let mut path = vec![end.from; end.time as usize];
        for time in (1..path.len()).rev() {
            path[time - 1] = self.parents[question.state(path[time], time as u32)];
        }
        path.truncate(crate::rules::arrival(&path) + 1);
        Some(path)
    }

    /// The least delay of any path.
    pub fn least_delay(&mut self, question: &Question) -> Option<usize> {
        let end = self.search(question, |step| match step.to {
            WALL => 0,
            _ => 1 + question.distances.of(step.to) - question.distances.of(step.from),
        })?;
        Some(end.time as usize - 1 - question.shortest)
    }

    /// Groups that leave no path, none of which can be spared but for the first `certain` ones. There must be no
    /// path. One group after another is lifted, and stays so if the search still finds none.
    pub fn explain(&mut self, question: &Question, certain: usize) -> Vec<Group> {
        self.begin(question);
        let mut blocked: HashMap<Group, Vec<Step>> = HashMap::new();
        let mut waiting = std::collections::BinaryHeap::new();
        let (mut needed, mut news) = (Vec::new(), Vec::new());
        let arrives = self.flood(question, vec![question.start()], &mut news);
        assert!(!arrives, "a path was found where there was none");
        loop {
            for (group, step) in news.drain(..) {
                blocked
                    .entry(group)
                    .or_insert_with(|| {
                        waiting.push(group);
                        Vec::new()
                    })
                    .push(step);
            }
            let Some(group) = waiting.pop().filter(|&group| group >= certain) else { break };
            let reached = self.reached.len();
            self.is_lifted[group] = true;
            if self.flood(question, std::mem::take(blocked.entry(group).or_default()), &mut news) {
                self.is_lifted[group] = false;
                self.forget_from(reached);
                news.clear();
                needed.push(group);
            }
        }
        self.is_lifted.fill(false);
        needed
    }

    /// Takes `steps` and all that follow, and lists those that are `blocked`. Says whether it arrived.
    fn flood(&mut self, question: &Question, mut steps: Vec<Step>, blocked: &mut Vec<(Group, Step)>) -> bool {
        while let Some(step) = steps.pop() {
            if let Some(group) = self.forbidder(step) {
                blocked.push((group, step));
            } else if step.to == WALL {
                return true;
            } else if self.reach(question, step) {
                question.for_each_after(step, |next| steps.push(next));
            }
        }
        false
    }
}
