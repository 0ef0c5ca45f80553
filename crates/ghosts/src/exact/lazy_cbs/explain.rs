//! The few of an agent's constraints that leave it no path.

use hashbrown::HashMap;

use super::constraint::Constraint;
use crate::graph::{STAY, directions};
use crate::routing::distances::GoalDistances;
use crate::routing::space::{Space, Vertex, WALL};

/// The number that the caller gives to a set of constraints. Explanations keep the lower ones where they have the choice.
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
    constraint: Constraint,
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
        let sides = self.space.neighbours(from);
        let (mut nearer, mut further) = (0, 0);
        for (direction, &side) in sides.iter().enumerate() {
            let distance = self.distances.of(side);
            nearer |= u8::from(distance + 1 == left) << direction;
            further |= u8::from(distance == left + 1 && spare >= 2) << direction;
        }
        for direction in directions(further | u8::from(spare >= 1) << STAY).chain(directions(nearer)) {
            visit(Step { from, to: sides.get(direction).copied().unwrap_or(from), time });
        }
        if left == 0 {
            visit(Step { from, to: WALL, time });
        }
    }
}

#[derive(Default)]
pub(super) struct Explainer {
    entries: Vec<Entry>,
    /// Each vertex's first entry, counted from 1.
    heads: Vec<u32>,
    is_lifted: Vec<bool>,
    is_reached: Vec<bool>,
    reached: Vec<usize>,
    /// From this time on no constraint is in the way.
    clear_from: u32,
    pub work: u64,
}

impl Explainer {
    pub fn new(space: &Space) -> Self {
        Self { heads: vec![0; space.span()], ..Self::default() }
    }

    pub fn bytes_for(question: &Question) -> u64 {
        (1 + size_of::<usize>() as u64) * question.distances.span() as u64 * (question.delay as u64 + 1)
    }

    /// Sets the constraints for the searches to come. Their groups count from 0.
    pub fn impose<'b>(
        &mut self,
        groups: impl DoubleEndedIterator<Item = &'b [Constraint]> + ExactSizeIterator,
    ) {
        self.entries.drain(..).for_each(|entry| self.heads[entry.constraint.vertex as usize] = 0);
        self.is_lifted.clear();
        self.is_lifted.resize(groups.len(), false);
        for (group, constraints) in groups.enumerate().rev() {
            for &constraint in constraints {
                let next = std::mem::replace(
                    &mut self.heads[constraint.vertex as usize],
                    self.entries.len() as u32 + 1,
                );
                self.entries.push(Entry { constraint, group, next });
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
            let forbids = if step.to == WALL {
                entry.constraint.last >= step.time
            } else {
                entry.constraint.forbids(step.time)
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
        self.reached.drain(count..).for_each(|state| self.is_reached[state] = false);
    }

    fn begin(&mut self, question: &Question) {
        self.forget_from(0);
        let states = question.distances.span() * (question.delay + 1);
        self.is_reached.resize(self.is_reached.len().max(states), false);
        let goal = question.space.goals[question.agent];
        let last_met = |constraint: Constraint| match constraint.vertex == goal {
            true => constraint.last,
            false => constraint.last.min(
                (question.shortest + question.delay).saturating_sub(question.distances.of(constraint.vertex))
                    as u32,
            ),
        };
        self.clear_from = self.entries.iter().map(|entry| last_met(entry.constraint)).max().unwrap_or(0);
    }

    /// Says whether the end of `step` is new.
    #[inline(always)]
    fn reach(&mut self, question: &Question, step: Step) -> bool {
        let state = question.state(step.to, step.time);
        let is_new = !std::mem::replace(&mut self.is_reached[state], true);
        if is_new {
            self.reached.push(state);
        }
        is_new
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
            } else if step.to == WALL || step.time >= self.clear_from {
                return true;
            } else if self.reach(question, step) {
                question.for_each_after(step, |next| {
                    if next.to == WALL || !self.is_reached[question.state(next.to, next.time)] {
                        steps.push(next);
                    }
                });
            }
        }
        false
    }
}
