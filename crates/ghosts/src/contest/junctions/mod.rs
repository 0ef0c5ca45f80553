//! Exact search over the order in which up to three ghosts come to junctions. Corridors cost nothing.
//!
//! Ghosts cannot pass within a corridor, and ghosts that keep their order there never delay one another: each
//! can make room just as fast as another advances. So a plan is fixed, up to details that cost no time, by
//! its *events*: a ghost arrives on a gate, and whoever stood there gives way into a link with room. Each ghost
//! has its own clock. An event happens once its ghost has had time to walk there, and no earlier than the one
//! before. Three ghosts cannot fill a cycle of the grid, so the events of any plan can be put in such an order.
//!
//! The search is A* on the longest remaining distance. Of two states that differ only in their clocks, one
//! that is nowhere later makes the other needless. There are finitely many others, so it also ends when
//! there is no plan.

mod replay;
mod skeleton;
mod spots;
mod state;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridwright_base::Cell;
use hashbrown::HashMap;

use self::replay::Replay;
pub(super) use self::skeleton::Skeleton;
use self::skeleton::{Place, Port};
use self::spots::{FAR, Spots, Way};
use self::state::{MEMBERS, State, ranks};
use super::team::{Effort, MAX_GHOSTS, Paths, pad};
use crate::portfolio::run::Run;

const NO_LABEL: u32 = u32::MAX;

/// A label, its places in the table and the queue, and their room to grow.
const BYTES_PER_LABEL: u64 = 160;

const NODES_PER_LABEL: u64 = 4;

/// A state, and how it was reached.
struct Label {
    state: State,
    parent: u32,
    /// The next label with the same key.
    rival: u32,
    /// The zones of the events at the state's last time, each as one of 32 bits.
    footprint: u32,
    mover: u8,
    /// Which of the ways from its spot the mover took.
    way: u8,
    is_needless: bool,
}

/// A label from which the ghosts need no more gates, and how they end.
#[derive(Clone, Copy)]
struct Ending {
    makespan: u32,
    label: u32,
    state: State,
}

struct Search<'a> {
    skeleton: &'a Skeleton,
    spots: Spots,
    /// The zone and position of each goal.
    goals: [(u32, u32); MAX_GHOSTS],
    labels: Vec<Label>,
    newest_with_key: HashMap<u64, u32>,
    /// By the bound on the makespan, then the sum of the ghosts' own bounds, then the newest first.
    queue: BinaryHeap<Reverse<u128>>,
    /// No plan is shorter.
    bound: u32,
    best: Option<Ending>,
}

/// Raises the bound to the makespan of `team` alone and returns its paths, or refutes the puzzle, unless
/// `effort` runs out.
pub(super) fn search(
    run: &mut Run,
    skeleton: &Skeleton,
    team: &[usize],
    from_goals: bool,
    effort: Effort,
) -> Option<Paths> {
    let task = |&ghost: &usize| {
        let agent = run.puzzle().agents()[ghost];
        let (start, goal) = (skeleton.place(agent.start)?, skeleton.place(agent.goal)?);
        Some(if from_goals { (goal, start) } else { (start, goal) })
    };
    let Some(tasks) = team.iter().map(task).collect::<Option<Vec<_>>>() else {
        run.refute(team);
        return None;
    };
    let mut search = Search::new(skeleton, &tasks, run.horizon() as u32);
    let is_complete = search.run(run, effort);
    if run.is_traced() {
        search.record(run, team, from_goals);
    }
    match search.best {
        None if is_complete => run.refute(team),
        Some(ending) if is_complete => {
            run.prove(team, ending.makespan as usize);
            let mut paths = Paths::default();
            team.iter().zip(search.replay(&tasks, ending)).for_each(|(&ghost, path)| paths[ghost] = path);
            if from_goals {
                pad(&mut paths, ending.makespan as usize);
                paths.iter_mut().for_each(|path| path.reverse());
            }
            return Some(paths);
        }
        _ => run.prove(team, search.bound as usize),
    }
    None
}

impl<'a> Search<'a> {
    fn new(skeleton: &'a Skeleton, tasks: &[(Place, Place)], bound: u32) -> Self {
        let mut spots = Spots::new(skeleton);
        let first: [u32; MAX_GHOSTS] =
            std::array::from_fn(|at| spots.add_start(skeleton, tasks.get(at).map(|task| task.0)));
        let starts = first.map(|spot| (spots[spot].zone, spots[spot].anchor));
        let mut goals = starts;
        for (member, &(_, goal)) in tasks.iter().enumerate() {
            spots.aim(skeleton, member, goal);
            goals[member] = spots.locate(goal);
        }
        let mut search = Self {
            skeleton,
            spots,
            goals,
            labels: Vec::with_capacity(256),
            newest_with_key: HashMap::with_capacity(200),
            queue: BinaryHeap::with_capacity(128),
            bound,
            best: None,
        };
        let state = State {
            spots: first,
            zones: starts.map(|start| start.0),
            clocks: [0; MAX_GHOSTS],
            ranks: ranks(starts),
        };
        search.add(Label {
            state,
            parent: NO_LABEL,
            rival: NO_LABEL,
            footprint: 0,
            mover: 0,
            way: 0,
            is_needless: false,
        });
        search
    }

    /// Says whether the search came to its end, with the best ending or with none.
    fn run(&mut self, run: &mut Run, effort: Effort) -> bool {
        let mut paid_for = 0;
        while let Some(Reverse(priority)) = self.queue.pop() {
            let (bound, label) = ((priority >> 64) as u32, !(priority as u32));
            if self.best.is_some_and(|best| best.makespan <= bound.max(self.bound)) {
                break;
            }
            self.bound = self.bound.max(bound);
            if self.labels[label as usize].is_needless {
                continue;
            }
            let labels = self.labels.len() as u64;
            let nodes = NODES_PER_LABEL * (1 + labels - std::mem::replace(&mut paid_for, labels));
            if !effort.spend(run, nodes, labels * BYTES_PER_LABEL) || labels > u64::from(NO_LABEL / 2) {
                return false;
            }
            self.expand(label);
        }
        true
    }

    fn expand(&mut self, parent: u32) {
        let Label { state, footprint: last_footprint, .. } = self.labels[parent as usize];
        let now = state.now();
        for mover in MEMBERS {
            for index in 0..self.spots[state.spots[mover]].ways().len() {
                let Way { link, end, gate, steps } = self.spots[state.spots[mover]].ways()[index];
                let zone = self.spots.zone(link);
                if !state.has_clear_way(mover, zone, end) {
                    continue;
                }
                let occupant = state.zones.iter().position(|&own| own == gate);
                let ready =
                    (state.clocks[mover] + steps).max(occupant.map_or(0, |other| state.clocks[other] + 1));
                let mut moved = state;
                moved.arrive(mover, zone, end, gate);
                moved.clocks[mover] = ready.max(now);
                let walked = mark(state.zones[mover]) | mark(zone) | mark(gate);
                let offer = |search: &mut Self, state, footprint: u32| {
                    // An event that waited for others which it does not touch is better done before them.
                    if ready >= now || footprint & last_footprint != 0 {
                        let footprint = if ready > now { footprint } else { footprint | last_footprint };
                        let (mover, way) = (mover as u8, index as u8);
                        search.add(Label {
                            state,
                            parent,
                            rival: NO_LABEL,
                            footprint,
                            mover,
                            way,
                            is_needless: false,
                        });
                    }
                };
                let Some(occupant) = occupant else {
                    offer(self, moved, walked);
                    continue;
                };
                for &port in self.skeleton.ports[gate as usize].iter().flatten() {
                    let refuge = self.spots.zone(port.link);
                    let has_room =
                        u32::from(moved.count_in(refuge)) < self.skeleton.links[port.link as usize].length;
                    if has_room && (port.link, port.end) != (link, end) {
                        offer(self, self.entered(moved, occupant, port), walked | mark(refuge));
                    }
                }
            }
        }
    }

    fn entered(&self, mut state: State, member: usize, port: Port) -> State {
        state.enter(member, self.spots.zone(port.link), port.end, self.spots.inside(port));
        state
    }

    /// Queues `label`, unless another makes it needless.
    fn add(&mut self, mut label: Label) {
        let (state, index) = (&mut label.state, self.labels.len() as u32);
        let now = state.now();
        let (mut bound, mut sum, mut after_next_gates) = (self.bound, 0, 0);
        for member in MEMBERS {
            let outlook = self.spots[state.spots[member]].outlooks[member];
            state.clocks[member] = state.clocks[member].max(now.saturating_sub(outlook.longest_walk));
            let own = (state.clocks[member] + outlook.distance).max(now + outlook.after_next_gate);
            (bound, sum) = (bound.max(own), sum + own);
            after_next_gates |= outlook.after_next_gate;
        }
        let to_beat = self.best.map_or(FAR, |best| best.makespan);
        if bound >= to_beat {
            return;
        }
        let newest = self.newest_with_key.entry(state.key()).or_insert(NO_LABEL);
        let mut next = *newest;
        while let Some(rival) = self.labels.get_mut(next as usize) {
            if rival.state.is_no_later_than(state) {
                return;
            }
            rival.is_needless |= state.is_no_later_than(&rival.state);
            next = rival.rival;
        }
        label.rival = std::mem::replace(newest, index);
        if after_next_gates == 0 {
            self.end(index, label.state);
        }
        self.labels.push(label);
        self.queue.push(Reverse(u128::from(bound) << 64 | u128::from(sum) << 32 | u128::from(!index)));
    }

    /// Walks the ghosts to their goals without another gate, and keeps that ending if it is the best.
    fn end(&mut self, label: u32, state: State) {
        if let Some(member) = MEMBERS.into_iter().find(|&member| state.zones[member] != self.goals[member].0)
        {
            if self.spots.is_gate(state.zones[member]) {
                for &port in self.skeleton.ports[state.zones[member] as usize].iter().flatten() {
                    if self.spots.zone(port.link) == self.goals[member].0 {
                        self.end(label, self.entered(state, member, port));
                    }
                }
            }
        } else if state.ranks == ranks(self.goals) {
            let arrival =
                |at: usize| state.clocks[at] + self.spots[state.spots[at]].anchor.abs_diff(self.goals[at].1);
            let makespan = MEMBERS.map(arrival).fold(0, u32::max);
            if self.best.is_none_or(|best| makespan < best.makespan) {
                self.best = Some(Ending { makespan, label, state });
            }
        }
    }

    /// The team's paths, in its order.
    fn replay(&self, tasks: &[(Place, Place)], ending: Ending) -> Vec<Vec<Cell>> {
        let label = |index: u32| self.labels.get(index as usize);
        let chain: Vec<&Label> =
            std::iter::successors(label(ending.label), |child| label(child.parent)).collect();
        let mut replay = Replay::new(self.skeleton, tasks.iter().map(|task| task.0), ending.makespan);
        let give_way = |replay: &mut Replay, before: &State, after: &State| {
            for member in MEMBERS
                .filter(|&at| self.spots.is_gate(before.zones[at]) && !self.spots.is_gate(after.zones[at]))
            {
                let link = after.zones[member] - self.spots.zone(0);
                replay
                    .enter(member, Port { link, end: u8::from(self.spots[after.spots[member]].anchor > 0) });
            }
        };
        for pair in chain.windows(2).rev() {
            let (event, before, mover) = (pair[0], &pair[1].state, usize::from(pair[0].mover));
            give_way(&mut replay, before, &event.state);
            let way = self.spots[before.spots[mover]].ways()[usize::from(event.way)];
            replay.leave(mover, Port { link: way.link, end: way.end });
        }
        give_way(&mut replay, &chain[0].state, &ending.state);
        replay.finish(tasks.iter().map(|task| task.1))
    }

    #[cold]
    fn record(&self, run: &mut Run, team: &[usize], from_goals: bool) {
        let mut states: Vec<&State> = self.labels.iter().map(|label| &label.state).collect();
        states.sort_by_key(|state| state.now());
        for layer in states.chunk_by(|this, that| this.now() == that.now()) {
            let cells = |state: &&State| -> Vec<_> {
                state.spots[..team.len()].iter().map(|&spot| self.spots.cell(self.skeleton, spot)).collect()
            };
            run.record(from_goals, layer[0].now() as usize, team, layer.iter().map(cells));
        }
    }
}

/// A zone's bit in a footprint. Zones that share one only make the search prune less.
fn mark(zone: u32) -> u32 {
    1 << (zone % 32)
}
