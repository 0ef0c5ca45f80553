//! The exact method: a bound that rises a step at a time until it meets the best plan, or a better one.
//!
//! Assume that nobody is later than has been paid for. If the search refutes some of those assumptions together, a
//! *core*, then one of them fails in every plan: the bound rises by a step, and the core's assumptions give way to
//! one that at most one of them fails. This is OLL (Andres and others, ICLP 2012). A core involves only a few agents,
//! so the work grows with the size of a tangle, not with the number of tangles. Cores that share no
//! counter are found first, which keeps them smaller (Berg and Järvisalo, CP 2017).

mod ban;
mod clauses;
mod explain;
mod obstacles;
mod paths;
mod search;

use gridwright_base::{Budget, Random};

use self::clauses::Literal;
use self::search::{Answer, Search};
use super::best::Best;
use super::params;
use super::space::{Path, Space};
use super::sweep::Router;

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

pub(super) struct Cores<'a> {
    search: Search<'a>,
    counters: Vec<Counter>,
    bound: i64,
}

impl<'a> Cores<'a> {
    pub fn suits(best: &Best) -> bool {
        best.paths().iter().all(|path| path.len() <= MAX_ARRIVAL)
    }

    pub fn new(space: &'a Space, best: &Best, shortest: &[usize], random: Random) -> Self {
        let mut search = Search::new(space, best.paths().to_vec(), shortest, random);
        let delay = |agent: usize| Counter {
            excess: search.later(agent),
            is_deferred: false,
            agents: vec![agent],
            inputs: Vec::new(),
            column: Vec::new(),
        };
        let counters = (0..space.agent_count()).map(delay).collect();
        Self { search, counters, bound: shortest.iter().sum::<usize>() as i64 }
    }

    pub fn bound(&self) -> i64 {
        self.bound
    }

    /// Goes on until the bound reaches `enough` or the budget ends. Returns paths that meet the bound, if it finds them.
    pub fn run(&mut self, enough: i64, router: &mut Router, budget: &mut Budget) -> Option<&[Path]> {
        while self.bound < enough {
            let active: Vec<usize> =
                (0..self.counters.len()).filter(|&counter| !self.counters[counter].is_deferred).collect();
            let assumptions: Vec<Literal> =
                active.iter().map(|&counter| !self.counters[counter].excess).collect();
            match self.search.solve(&self.agents_of(&active), &assumptions, u64::MAX, router, budget) {
                Answer::Paths if active.len() < self.counters.len() => {
                    self.counters.iter_mut().for_each(|counter| counter.is_deferred = false)
                }
                Answer::Paths => return Some(&self.search.paths.of),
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
        None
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
                params::SHRINKING_CONFLICTS as u64,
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
