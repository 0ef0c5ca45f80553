//! The exact method: a bound that rises a step at a time until it meets the best plan, or a better one.
//!
//! Assume that nobody is later than has been paid for. If the search refutes some of those assumptions together, a
//! *core*, then one of them fails in every plan: the bound rises by a step, and the core's assumptions give way to
//! one that at most one of them fails. This is OLL (Andres and others, ICLP 2012). A core involves only a few agents,
//! so the work grows with the size of a tangle, not with the number of tangles. Cores that share no
//! counter are found first, which keeps them smaller (Berg and Järvisalo, CP 2017).
//!
//! Before all agents are taken together, ever larger [`groups`] of them are solved exactly. That is far cheaper for
//! each core, and all that a large crowd has time for.

mod clauses;
mod constraint;
mod explain;
mod groups;
mod paths;
mod rectangle;
mod search;

use gridwright_base::Budget;

use self::clauses::Literal;
use self::groups::Groups;
use self::search::{Answer, Solver};
use crate::improve::best::Best;
use crate::params::lazy_cbs::*;
use crate::routing::space::{Path, Space};
use crate::routing::sweep::Router;

/// The latest arrival that it can reason about. Beyond it the search ends as if memory had.
const MAX_ARRIVAL: usize = 5_000;

/// A number of which the bound has paid for all but what `excess` admits.
struct Counter {
    excess: Literal,
    /// It has been raised, and is not assumed again until the other counters hold no core.
    is_deferred: bool,
    /// The agents whose delays it counts.
    agents: Vec<usize>,
    /// The literals that it counts. With none, it is the delay of its one agent.
    inputs: Vec<Literal>,
    /// For each prefix of the inputs, whether as many are true as `excess` speaks of. `None` stands for false.
    column: Vec<Option<Literal>>,
}

pub(crate) struct LazyCbs<'a> {
    search: Solver<'a>,
    counters: Vec<Counter>,
    groups: Groups,
    bound: i64,
}

impl<'a> LazyCbs<'a> {
    pub fn suits(best: &Best) -> bool {
        best.paths().iter().all(|path| path.len() <= MAX_ARRIVAL)
    }

    pub fn new(space: &'a Space, best: &Best, shortest: &[usize], budget: &mut Budget) -> Option<Self> {
        let mut search = Solver::new(space, best.paths().to_vec(), shortest, budget)?;
        let delay = |agent: usize| Counter {
            excess: search.later(agent),
            is_deferred: false,
            agents: vec![agent],
            inputs: Vec::new(),
            column: Vec::new(),
        };
        let counters = (0..space.agent_count()).map(delay).collect();
        Some(Self {
            search,
            counters,
            groups: Groups::new(space.agent_count()),
            bound: shortest.iter().sum::<usize>() as i64,
        })
    }

    pub fn bound(&self) -> i64 {
        self.bound
    }

    /// Goes on until the bound reaches `enough` or the budget ends. Returns paths that meet the bound, if it finds them.
    pub fn run(&mut self, enough: i64, router: &mut Router, budget: &mut Budget) -> Option<&[Path]> {
        while let Some(agent) = self.groups.whose_turn() {
            self.enlarge_group_of(agent, enough, router, budget);
            if self.bound >= enough || budget.stop().is_some() {
                return None;
            }
            self.groups.end_turn();
        }
        let everybody = Vec::from_iter(0..self.search.paths.of.len());
        self.optimise(&everybody, u64::MAX, enough, router, budget).then_some(&self.search.paths.of)
    }

    /// Joins the group of `agent` to one that it conflicts with, if the two together have a further core.
    fn enlarge_group_of(&mut self, agent: usize, enough: i64, router: &mut Router, budget: &mut Budget) {
        let patience = GROUP_CONFLICTS.get();
        if self.groups.of(agent).len() == 1 {
            self.optimise(&[agent], patience, enough, router, budget);
        }
        let mut tried = Vec::new();
        for _ in 0..GROUP_TRIES.get() {
            let conflicts = &self.search.paths.conflicts;
            budget.spend(conflicts.len() as u64 / 8);
            let mut others = conflicts.iter().filter_map(|conflict| conflict.other_than(agent));
            let Some(other) =
                others.find(|&other| self.groups.may_join(agent, other) && !tried.contains(&other))
            else {
                return;
            };
            let (before, union) = (self.bound, [self.groups.of(agent), self.groups.of(other)].concat());
            self.optimise(&union, patience, enough, router, budget);
            if self.bound > before {
                return self.groups.join(agent, other);
            }
            tried.extend(union);
        }
    }

    /// Finds cores among `agents` until they have legal paths, and says whether it got there. Each search may meet
    /// `patience` dead ends. No counter may count both these agents and others.
    fn optimise(
        &mut self,
        agents: &[usize],
        patience: u64,
        enough: i64,
        router: &mut Router,
        budget: &mut Budget,
    ) -> bool {
        let mut is_member = vec![false; self.search.paths.of.len()];
        agents.iter().for_each(|&agent| is_member[agent] = true);
        while self.bound < enough {
            let own = (0..self.counters.len()).filter(|&counter| is_member[self.counters[counter].agents[0]]);
            let (deferred, active): (Vec<_>, Vec<_>) =
                own.partition(|&counter| self.counters[counter].is_deferred);
            let assumptions: Vec<Literal> =
                active.iter().map(|&counter| !self.counters[counter].excess).collect();
            match self.search.solve(&self.agents_of(&active), &assumptions, patience, router, budget) {
                Answer::Paths if deferred.is_empty() => return true,
                Answer::Paths => {
                    deferred.iter().for_each(|&counter| self.counters[counter].is_deferred = false)
                }
                Answer::Unknown => break,
                Answer::Core(core) => {
                    self.bound += 1;
                    let mut core = self.counters_of(&core);
                    if self.bound < enough {
                        self.shrink(&mut core, router, budget);
                    }
                    self.relax(&core);
                }
            }
        }
        false
    }

    fn counters_of(&self, core: &[Literal]) -> Vec<usize> {
        assert!(!core.is_empty(), "a puzzle with a plan was refuted");
        (0..self.counters.len()).filter(|&counter| core.contains(&!self.counters[counter].excess)).collect()
    }

    fn agents_of(&self, counters: &[usize]) -> Vec<usize> {
        let mut agents: Vec<usize> =
            counters.iter().flat_map(|&counter| self.counters[counter].agents.iter().copied()).collect();
        agents.sort_unstable();
        agents.dedup();
        agents
    }

    /// Drops what a short search shows to be needless. Small cores keep the later ones small.
    fn shrink(&mut self, core: &mut Vec<usize>, router: &mut Router, budget: &mut Budget) {
        for counter in core.clone().into_iter().rev() {
            let rest: Vec<usize> = core.iter().copied().filter(|&other| other != counter).collect();
            if rest.is_empty() || rest.len() == core.len() || budget.stop().is_some() {
                continue;
            }
            let assumptions: Vec<Literal> =
                rest.iter().map(|&counter| !self.counters[counter].excess).collect();
            if let Answer::Core(smaller) = self.search.solve(
                &self.agents_of(&rest),
                &assumptions,
                SHRINKING_CONFLICTS.get(),
                router,
                budget,
            ) {
                *core = self.counters_of(&smaller);
            }
        }
    }

    fn relax(&mut self, core: &[usize]) {
        let inputs: Vec<Literal> = core.iter().map(|&counter| self.counters[counter].excess).collect();
        self.search.require(&mut inputs.clone());
        if inputs.len() > 1 {
            let column = self.next_column(&inputs, None);
            self.counters.push(Counter {
                excess: inputs[0],
                is_deferred: false,
                agents: self.agents_of(core),
                inputs,
                column,
            });
            self.raise(self.counters.len() - 1);
        }
        core.iter().rev().for_each(|&counter| self.raise(counter));
    }

    /// Lets a counter be one higher. One that can go no higher is dropped.
    fn raise(&mut self, counter: usize) {
        let mut own = self.counters.remove(counter);
        let excess = match own.inputs.is_empty() {
            true => Some(self.search.later(own.agents[0])),
            false => {
                own.column = self.next_column(&own.inputs, Some(&own.column));
                own.column[own.inputs.len() - 1]
            }
        };
        if let Some(excess) = excess {
            self.counters.insert(counter, Counter { excess, is_deferred: true, ..own });
        }
    }

    /// A column of a sequential counter (Sinz, CP 2005): one more of the inputs is true than in `fewer`.
    fn next_column(&mut self, inputs: &[Literal], fewer: Option<&[Option<Literal>]>) -> Vec<Option<Literal>> {
        let mut column: Vec<Option<Literal>> = Vec::new();
        for (place, &input) in inputs.iter().enumerate() {
            let others = fewer.map(|fewer| fewer[..place].last().copied().flatten());
            if others == Some(None) {
                column.push(None);
                continue;
            }
            let reached = self.search.plain_literal();
            self.search.require(&mut Vec::from_iter(
                [!input, reached].into_iter().chain(others.flatten().map(|it| !it)),
            ));
            if let Some(&Some(earlier)) = column.last() {
                self.search.require(&mut [!earlier, reached]);
            }
            column.push(Some(reached));
        }
        column
    }
}
