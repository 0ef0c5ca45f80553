//! Conflict-based search with clause learning, after Lazy CBS (Gange, Harabor and Stuckey, ICAPS 2019).
//!
//! A literal says that an agent keeps some constraints, or that it is late by so many steps. Each agent holds a path that
//! keeps its true constraints and is no later than its true literals admit; if there is none, that gives a clause. Each
//! conflict between paths gives a clause too, and a decision satisfies it. A legal plan, with its literals read as
//! facts about it, satisfies every clause, so what the clauses refute no plan can do.

use gridwright_base::Budget;
use hashbrown::{HashMap, HashSet};

use super::MAX_ARRIVAL;
use super::clauses::{ASSUMED, ClauseId, Clauses, Literal};
use super::constraint::{Constraint, Corridors, Demand, Disjunction, Meeting};
use super::explain::{Explainer, Question};
use super::paths::{Conflict, Paths, Rerouting};
use crate::params::lazy_cbs::*;
use crate::routing::space::{Path, Space};
use crate::routing::sweep::Router;

const FIRST_LEARNT_LIMIT: usize = 4_000;

pub(super) enum Answer {
    /// The agents that were asked about have legal paths.
    Paths,
    /// These assumptions cannot all hold.
    Core(Vec<Literal>),
    Unknown,
}

enum Meaning {
    Keeps(usize, Vec<Constraint>),
    IsLate(usize),
    Other,
}

struct Agent {
    /// Literal `k` says that it is more than `k` steps late. If the last is true, the agent is left out.
    late: Vec<Literal>,
    /// Its true constraints, in the order of the trail.
    constraints: Vec<Literal>,
    shortest: usize,
    is_asked_about: bool,
    is_unchecked: bool,
}

pub(super) struct Solver<'a> {
    space: &'a Space,
    clauses: Clauses,
    meanings: Vec<Meaning>,
    literals: HashMap<(usize, Vec<Constraint>), Literal>,
    known: HashSet<Vec<Literal>>,
    agents: Vec<Agent>,
    pub paths: Paths<'a>,
    /// The agents whose paths may not fit their literals.
    unchecked: Vec<usize>,
    /// The part of the trail that the agents know of.
    heard: Vec<Literal>,
    explainer: Explainer,
    corridors: Corridors,
    learnt_limit: usize,
    dead_ends: u64,
}

impl<'a> Solver<'a> {
    /// The search stays as close to `paths`, which are legal, as it can.
    pub fn new(space: &'a Space, paths: Vec<Path>, shortest: &[usize], budget: &mut Budget) -> Option<Self> {
        let agent = |&shortest| Agent {
            late: Vec::new(),
            constraints: Vec::new(),
            shortest,
            is_asked_about: false,
            is_unchecked: false,
        };
        Some(Self {
            space,
            clauses: Clauses::new(),
            meanings: Vec::new(),
            literals: HashMap::new(),
            known: HashSet::new(),
            agents: shortest.iter().map(agent).collect(),
            paths: Paths::new(space, paths, budget)?,
            unchecked: Vec::new(),
            heard: Vec::new(),
            explainer: Explainer::new(space),
            corridors: Corridors::default(),
            learnt_limit: FIRST_LEARNT_LIMIT,
            dead_ends: 0,
        })
    }

    fn literal(&mut self, meaning: Meaning) -> Literal {
        self.meanings.push(meaning);
        self.clauses.new_literal()
    }

    pub fn plain_literal(&mut self) -> Literal {
        self.literal(Meaning::Other)
    }

    /// Adds a clause between searches.
    pub fn require(&mut self, literals: &mut [Literal]) {
        self.clauses.add(literals, false).expect("the clauses of a solvable puzzle agree");
    }

    /// A literal for `agent` being one step later than its last one says.
    pub fn later(&mut self, agent: usize) -> Literal {
        let literal = self.literal(Meaning::IsLate(agent));
        if let Some(&last) = self.agents[agent].late.last() {
            self.require(&mut [!literal, last]);
        }
        self.agents[agent].late.push(literal);
        if self.agents[agent].shortest + self.agents[agent].late.len() > self.space.horizon {
            self.require(&mut [!literal]);
        }
        literal
    }

    /// Seeks paths for `agents` under `assumptions`, through at most so many `dead_ends`.
    pub fn solve(
        &mut self,
        agents: &[usize],
        assumptions: &[Literal],
        dead_ends: u64,
        router: &mut Router,
        budget: &mut Budget,
    ) -> Answer {
        for &agent in agents {
            self.agents[agent].is_asked_about = true;
            self.recheck(agent);
        }
        self.paths.set_conflicts_aside(|agent| self.agents[agent].is_asked_about);
        budget.spend((self.agents.len() / 8 + assumptions.len()) as u64);
        let last = self.dead_ends.saturating_add(dead_ends);
        let mut answer = None;
        for restart in 1u64.. {
            let until = last.min(self.dead_ends + (RESTART_CONFLICTS.get() << restart.trailing_zeros()));
            answer = self.descend(assumptions, until, router, budget);
            self.backtrack(0);
            self.clauses.propagate().expect("the clauses of a solvable puzzle agree");
            if self.clauses.learnt() > self.learnt_limit {
                self.clauses.reduce();
                self.learnt_limit += self.learnt_limit / 16;
            }
            if answer.is_some() || self.dead_ends >= last {
                break;
            }
        }
        self.agents.iter_mut().for_each(|agent| agent.is_asked_about = false);
        self.paths.restore_conflicts();
        answer.unwrap_or(Answer::Unknown)
    }

    /// Searches from level 0 until there is an answer, or it is time to restart.
    fn descend(
        &mut self,
        assumptions: &[Literal],
        until: u64,
        router: &mut Router,
        budget: &mut Budget,
    ) -> Option<Answer> {
        self.clauses.propagate().expect("the clauses of a solvable puzzle agree");
        if let Some(&refuted) = assumptions.iter().find(|&&literal| self.clauses.holds(!literal)) {
            return Some(Answer::Core(vec![refuted]));
        }
        self.clauses.open_level();
        for &literal in assumptions {
            if !self.clauses.holds(literal) {
                self.clauses.decide(literal);
            }
        }
        while self.dead_ends < until {
            match self.advance(router, budget) {
                Ok(true) => {}
                Ok(false) => return Some(Answer::Paths),
                Err(conflict) if self.clauses.depth(conflict) <= ASSUMED => {
                    return Some(Answer::Core(self.clauses.core(conflict)));
                }
                Err(conflict) => {
                    let (mut learnt, level) = self.clauses.analyse(conflict);
                    self.backtrack(level);
                    self.clauses.add(&mut learnt, true).expect("a learnt clause has a literal left");
                    self.dead_ends += 1;
                }
            }
            budget.can_hold(2 * (self.clauses.bytes() + self.paths.bytes()));
            let work = [
                &mut self.clauses.work,
                &mut self.explainer.work,
                &mut self.corridors.work,
                &mut self.paths.work,
            ]
            .map(std::mem::take);
            if !budget.spend(1 + work.iter().sum::<u64>() / 2 + router.take_work()) {
                return Some(Answer::Unknown);
            }
        }
        None
    }

    /// Mends a path, or takes up a conflict. Returns `false` if there is nothing left to do.
    fn advance(&mut self, router: &mut Router, budget: &mut Budget) -> Result<bool, ClauseId> {
        self.clauses.propagate()?;
        self.hear();
        while let Some(agent) = self.unchecked.pop() {
            self.agents[agent].is_unchecked = false;
            if !self.is_present(agent) {
                continue;
            }
            let is_within_constraints = self.keeps_constraints(agent);
            match self.lateness(agent).filter(|&late| !self.clauses.holds(late)) {
                None if is_within_constraints => continue,
                // A path that has to be late was late for a reason, so it is kept while it may be.
                Some(late) if is_within_constraints && !self.clauses.holds(!late) => {
                    self.clauses.open_level();
                    self.clauses.decide(late);
                    self.recheck(agent);
                }
                _ => self.mend(agent, router, budget)?,
            }
            return Ok(true);
        }
        self.branch()
    }

    fn recheck(&mut self, agent: usize) {
        if !std::mem::replace(&mut self.agents[agent].is_unchecked, true) {
            self.unchecked.push(agent);
        }
    }

    fn hear(&mut self) {
        while let Some(&literal) = self.clauses.trail().get(self.heard.len()) {
            self.heard.push(literal);
            if let (Meaning::Keeps(agent, constraints), true) =
                (&self.meanings[literal.variable()], literal.is_positive())
            {
                let agent = *agent;
                self.agents[agent].constraints.push(literal);
                if constraints.iter().any(|constraint| constraint.is_broken_by(&self.paths.of[agent])) {
                    self.recheck(agent);
                }
            }
        }
    }

    fn backtrack(&mut self, level: u32) {
        let kept = self.clauses.length_through(level);
        while self.heard.len() > kept
            && let Some(literal) = self.heard.pop()
        {
            match self.meanings[literal.variable()] {
                Meaning::Keeps(agent, _) if literal.is_positive() => {
                    self.agents[agent].constraints.pop();
                }
                Meaning::IsLate(agent) if literal.is_positive() => self.recheck(agent),
                _ => {}
            }
        }
        self.clauses.backtrack(level);
    }

    fn admitted_delay(&self, agent: usize) -> usize {
        self.agents[agent].late.partition_point(|&late| self.clauses.holds(late))
    }

    /// The most delay that no literal rules out, short of that which leaves the agent out.
    fn most_delay(&self, agent: usize) -> usize {
        let late = &self.agents[agent].late;
        late[..late.len() - 1].partition_point(|&late| !self.clauses.holds(!late))
    }

    fn is_present(&self, agent: usize) -> bool {
        let Agent { is_asked_about, late, .. } = &self.agents[agent];
        *is_asked_about && !self.clauses.holds(late[late.len() - 1])
    }

    /// The literal that admits the delay of the agent's path, if it has any.
    fn lateness(&self, agent: usize) -> Option<Literal> {
        let Agent { late, shortest, .. } = &self.agents[agent];
        late[..late.len().min(self.paths.of[agent].len() - 1 - shortest)].last().copied()
    }

    fn keeps_constraints(&mut self, agent: usize) -> bool {
        let (constraints, path) = (&self.agents[agent].constraints, &self.paths.of[agent]);
        self.paths.work += constraints.len() as u64;
        constraints.iter().rev().all(|&literal| {
            constraints_of(&self.meanings, literal).iter().all(|constraint| !constraint.is_broken_by(path))
        })
    }

    /// Gives `agent` a path that fits, or adds a clause that makes it later.
    fn mend(&mut self, agent: usize, router: &mut Router, budget: &mut Budget) -> Result<(), ClauseId> {
        let Agent { late, constraints, shortest, .. } = &self.agents[agent];
        let (admitted, most) = (self.admitted_delay(agent), self.most_delay(agent));
        let groups = constraints.iter().map(|&literal| constraints_of(&self.meanings, literal));
        let delay =
            match self.paths.reroute(agent, groups.clone().flatten().copied(), [admitted, most], router) {
                Rerouting::Done => return Ok(()),
                Rerouting::NoPathWithin(delay) => delay,
                Rerouting::TooLarge => MAX_ARRIVAL,
            };
        let question = Question {
            space: self.space,
            distances: router.distances.table(),
            agent,
            shortest: *shortest,
            delay,
        };
        if shortest + delay >= MAX_ARRIVAL || Explainer::bytes_for(&question) > budget.memory() / 2 {
            budget.run_out_of_memory();
            return Ok(());
        }
        self.explainer.impose(groups);
        let certain = constraints.partition_point(|&literal| self.clauses.level_of(literal) == 0);
        let mut clause: Vec<Literal> =
            self.explainer.explain(&question, certain).into_iter().map(|group| !constraints[group]).collect();
        clause.push(late[question.delay]);
        self.recheck(agent);
        self.clauses.add(&mut clause, true)
    }

    /// Decides the most active literal of any conflict's clause, unless finding those clauses assigns one.
    fn branch(&mut self) -> Result<bool, ClauseId> {
        let mut choice: Option<Literal> = None;
        self.paths.work += self.paths.conflicts.len() as u64 / 2;
        for index in (0..self.paths.conflicts.len()).rev() {
            let Conflict { agents, clause, .. } = &self.paths.conflicts[index];
            if !agents.iter().all(|&agent| self.is_present(agent)) {
                continue;
            }
            if clause.is_empty() || clause.iter().any(|&literal| self.clauses.holds(literal)) {
                let mut clause = self.clause_of(index);
                self.paths.conflicts[index].clause.clone_from(&clause);
                if self.known.insert(clause.clone()) {
                    self.clauses.add(&mut clause, false)?;
                    if self.clauses.trail().len() > self.heard.len() {
                        return Ok(true);
                    }
                }
            }
            let open =
                self.paths.conflicts[index].clause.iter().filter(|&&literal| !self.clauses.holds(!literal));
            let most_active =
                open.copied().reduce(|a, b| self.clauses.more_active(a, b)).expect("a false clause was seen");
            choice = Some(choice.map_or(most_active, |other| self.clauses.more_active(other, most_active)));
        }
        let Some(literal) = choice else { return Ok(false) };
        self.clauses.open_level();
        self.clauses.decide(literal);
        Ok(true)
    }

    /// The strongest clause for a conflict that is not yet satisfied.
    fn clause_of(&mut self, index: usize) -> Vec<Literal> {
        let Conflict { agents, time, .. } = self.paths.conflicts[index];
        let conflict = Meeting { agents, paths: agents.map(|agent| &self.paths.of[agent][..]), time };
        self.paths.work += 8 + conflict.paths[0].len() as u64 / 2;
        let special = conflict
            .goal(|agent| self.agents[agent].shortest + self.most_delay(agent))
            .or_else(|| conflict.corridor(self.space, &mut self.corridors))
            .or_else(|| conflict.rectangle(self.space));
        let plain = conflict.plain();
        let special = special.map(|demands| self.encode(demands));
        special
            .filter(|clause| !clause.iter().any(|&literal| self.clauses.holds(literal)))
            .unwrap_or_else(|| self.encode(plain))
    }

    fn encode(&mut self, demands: Disjunction) -> Vec<Literal> {
        let mut clause = Vec::new();
        for (agent, demand) in demands {
            let Agent { late, shortest, .. } = &self.agents[agent];
            match demand {
                Demand::ArrivesAfter(time) => clause.push(late[time - shortest]),
                Demand::Keeps(constraints)
                    if constraints.iter().any(|constraint| {
                        constraint.first == 0 && constraint.vertex == self.space.starts[agent]
                    }) => {}
                Demand::Keeps(constraints) => clause.push(
                    *self.literals.entry((agent, constraints)).or_insert_with_key(|(_, constraints)| {
                        self.meanings.push(Meaning::Keeps(agent, constraints.clone()));
                        self.clauses.new_literal()
                    }),
                ),
            }
        }
        clause.sort_unstable();
        clause
    }
}

fn constraints_of(meanings: &[Meaning], literal: Literal) -> &[Constraint] {
    match &meanings[literal.variable()] {
        Meaning::Keeps(_, constraints) => constraints,
        _ => &[],
    }
}
