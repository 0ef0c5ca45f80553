//! Conflict-based search with clause learning, after Lazy CBS (Gange, Harabor and Stuckey, ICAPS 2019).
//!
//! A literal says that an agent keeps some bans, or that it is late by so many steps. Each agent holds a path that
//! keeps its true bans and is no later than its true literals admit; if there is none, that gives a clause. Each
//! conflict between paths gives a clause too, and a decision satisfies it. A legal plan, with its literals read as
//! facts about it, satisfies every clause, so what the clauses refute no plan can do.

use gridwright_base::Budget;
use hashbrown::{HashMap, HashSet};

use super::ban::{Ban, Conflict, Corridors, Demand, Disjunction};
use super::clauses::{ASSUMED, ClauseId, Clauses, Literal};
use super::paths::{PathFinder, Question};
use crate::search::costs::distances::Distances;
use crate::search::costs::params;
use crate::search::costs::space::{Path, Space};
use crate::search::costs::visits::Visits;

const FIRST_LEARNT_LIMIT: usize = 4_000;

pub(super) enum Answer {
    /// The agents that were asked about have legal paths.
    Paths,
    /// These assumptions cannot all hold.
    Core(Vec<Literal>),
    Unknown,
}

enum Meaning {
    Keeps(usize, Vec<Ban>),
    IsLate(usize),
    Other,
}

struct Agent {
    /// Literal `k` says that it is more than `k` steps late. If the last is true, the agent is left out.
    late: Vec<Literal>,
    /// Its true bans, in the order of the trail.
    bans: Vec<Literal>,
    shortest: usize,
    is_asked_about: bool,
    is_suspect: bool,
}

/// The first conflict between two agents' paths.
struct Clash {
    agents: [usize; 2],
    time: usize,
    /// A clause that both paths break, once one is known.
    clause: Vec<Literal>,
}

pub(super) struct Search<'a> {
    space: &'a Space,
    clauses: Clauses,
    meanings: Vec<Meaning>,
    literals: HashMap<(usize, Vec<Ban>), Literal>,
    known: HashSet<Vec<Literal>>,
    agents: Vec<Agent>,
    pub paths: Vec<Path>,
    visits: Visits,
    clashes: Vec<Clash>,
    /// The agents whose paths may not fit their literals.
    suspects: Vec<usize>,
    /// The part of the trail that the agents know of.
    heard: Vec<Literal>,
    finder: PathFinder,
    corridors: Corridors,
    learnt_limit: usize,
    conflicts: u64,
}

impl<'a> Search<'a> {
    /// The search stays as close to `paths`, which are legal, as it can.
    pub fn new(space: &'a Space, paths: Vec<Path>, shortest: &[usize]) -> Self {
        let agent = |&shortest| Agent {
            late: Vec::new(),
            bans: Vec::new(),
            shortest,
            is_asked_about: false,
            is_suspect: false,
        };
        Self {
            space,
            clauses: Clauses::new(),
            meanings: Vec::new(),
            literals: HashMap::new(),
            known: HashSet::new(),
            agents: shortest.iter().map(agent).collect(),
            visits: Visits::of(space, &paths),
            paths,
            clashes: Vec::new(),
            suspects: Vec::new(),
            heard: Vec::new(),
            finder: PathFinder::new(space),
            corridors: Corridors::default(),
            learnt_limit: FIRST_LEARNT_LIMIT,
            conflicts: 0,
        }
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

    /// Seeks paths for `agents` under `assumptions`, through at most `conflicts` dead ends.
    pub fn solve(
        &mut self,
        agents: &[usize],
        assumptions: &[Literal],
        conflicts: u64,
        distances: &mut Distances,
        budget: &mut Budget,
    ) -> Answer {
        for &agent in agents {
            self.agents[agent].is_asked_about = true;
            self.suspect(agent);
        }
        self.clashes.iter_mut().for_each(|clash| clash.clause.clear());
        budget.spend((self.agents.len() / 8 + assumptions.len()) as u64);
        let last = self.conflicts.saturating_add(conflicts);
        let mut answer = None;
        for restart in 1u64.. {
            let until = last.min(self.conflicts + (params::RESTART_CONFLICTS << restart.trailing_zeros()));
            answer = self.descend(assumptions, until, distances, budget);
            self.backtrack(0);
            self.clauses.propagate().expect("the clauses of a solvable puzzle agree");
            if self.clauses.learnt() > self.learnt_limit {
                self.clauses.reduce();
                self.learnt_limit += self.learnt_limit / 16;
            }
            if answer.is_some() || self.conflicts >= last {
                break;
            }
        }
        self.agents.iter_mut().for_each(|agent| agent.is_asked_about = false);
        answer.unwrap_or(Answer::Unknown)
    }

    /// Searches from level 0 until there is an answer, or it is time to restart.
    fn descend(
        &mut self,
        assumptions: &[Literal],
        until: u64,
        distances: &mut Distances,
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
        while self.conflicts < until {
            match self.advance(distances, budget) {
                Ok(true) => {}
                Ok(false) => return Some(Answer::Paths),
                Err(conflict) if self.clauses.depth(conflict) <= ASSUMED => {
                    return Some(Answer::Core(self.clauses.core(conflict)));
                }
                Err(conflict) => {
                    let (mut learnt, level) = self.clauses.analyse(conflict);
                    self.backtrack(level);
                    self.clauses.add(&mut learnt, true).expect("a learnt clause has a literal left");
                    self.conflicts += 1;
                }
            }
            if self.clauses.bytes() > budget.memory() / 4 {
                budget.run_out_of_memory();
            }
            let work =
                [&mut self.clauses.work, &mut self.finder.work, &mut self.corridors.work].map(std::mem::take);
            if !budget.spend(1 + work.iter().sum::<u64>() / 2) {
                return Some(Answer::Unknown);
            }
        }
        None
    }

    /// Mends a path, or takes up a clash. Returns `false` if there is nothing left to do.
    fn advance(&mut self, distances: &mut Distances, budget: &mut Budget) -> Result<bool, ClauseId> {
        self.clauses.propagate()?;
        self.hear();
        while let Some(agent) = self.suspects.pop() {
            self.agents[agent].is_suspect = false;
            if self.is_present(agent) && !self.fits(agent) {
                return self.mend(agent, distances, budget).map(|()| true);
            }
        }
        self.branch()
    }

    fn suspect(&mut self, agent: usize) {
        if !std::mem::replace(&mut self.agents[agent].is_suspect, true) {
            self.suspects.push(agent);
        }
    }

    fn hear(&mut self) {
        while let Some(&literal) = self.clauses.trail().get(self.heard.len()) {
            self.heard.push(literal);
            if let (Meaning::Keeps(agent, bans), true) =
                (&self.meanings[literal.variable()], literal.is_positive())
            {
                let agent = *agent;
                self.agents[agent].bans.push(literal);
                if bans.iter().any(|ban| ban.is_broken_by(&self.paths[agent])) {
                    self.suspect(agent);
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
                Meaning::Keeps(agent, _) if literal.is_positive() => drop(self.agents[agent].bans.pop()),
                Meaning::IsLate(agent) if literal.is_positive() => self.suspect(agent),
                _ => {}
            }
        }
        self.clauses.backtrack(level);
    }

    fn admitted_delay(&self, agent: usize) -> usize {
        self.agents[agent].late.partition_point(|&late| self.clauses.holds(late))
    }

    fn is_present(&self, agent: usize) -> bool {
        let Agent { is_asked_about, late, .. } = &self.agents[agent];
        *is_asked_about && !self.clauses.holds(late[late.len() - 1])
    }

    fn fits(&mut self, agent: usize) -> bool {
        let (Agent { bans, shortest, .. }, path) = (&self.agents[agent], &self.paths[agent]);
        self.finder.work += bans.len() as u64;
        let is_kept = |&literal| bans_of(&self.meanings, literal).iter().all(|ban| !ban.is_broken_by(path));
        path.len() - 1 <= shortest + self.admitted_delay(agent) && bans.iter().rev().all(is_kept)
    }

    /// Gives `agent` a path that fits, or adds a clause that makes it later.
    fn mend(&mut self, agent: usize, distances: &mut Distances, budget: &mut Budget) -> Result<(), ClauseId> {
        let Agent { late, bans, shortest, .. } = &self.agents[agent];
        let (admitted, open) =
            (self.admitted_delay(agent), late.partition_point(|&late| !self.clauses.holds(!late)));
        let most = open.min(late.len() - 1);
        budget.spend(distances.select(agent, most));
        let mut question = Question {
            space: self.space,
            distances: distances.table(),
            agent,
            shortest: *shortest,
            delay: most,
        };
        if PathFinder::bytes_for(&question) > budget.memory() / 4 {
            budget.run_out_of_memory();
            return Ok(());
        }
        self.finder.impose(bans.iter().map(|&literal| bans_of(&self.meanings, literal)));
        self.visits.withdraw(agent, &self.paths[agent]);
        let found = self.finder.path(&Question { delay: admitted, ..question }, &self.visits);
        self.visits.enter(agent, found.as_ref().unwrap_or(&self.paths[agent]));
        self.finder.work += 2 * self.paths[agent].len() as u64;
        if let Some(path) = found {
            self.take(agent, path);
            return Ok(());
        }
        if most > admitted {
            question.delay = self.finder.least_delay(&question).map_or(most, |least| least - 1);
        }
        let certain = bans.partition_point(|&literal| self.clauses.level_of(literal) == 0);
        let mut clause: Vec<Literal> =
            self.finder.explain(&question, certain).into_iter().map(|group| !bans[group]).collect();
        clause.push(late[question.delay]);
        self.suspect(agent);
        self.clauses.add(&mut clause, true)
    }

    fn take(&mut self, agent: usize, path: Path) {
        self.clashes.retain(|clash| !clash.agents.contains(&agent));
        let known = self.clashes.len();
        self.visits.for_each_conflict(agent, &path, |other, time| {
            if self.clashes[known..].iter().all(|clash| clash.agents[1] != other) {
                self.clashes.push(Clash { agents: [agent, other], time, clause: Vec::new() });
            }
        });
        self.paths[agent] = path;
    }

    /// Decides the most active literal of any clash's clause, unless finding those clauses assigns one.
    fn branch(&mut self) -> Result<bool, ClauseId> {
        let mut choice: Option<Literal> = None;
        self.finder.work += self.clashes.len() as u64 / 2;
        for index in (0..self.clashes.len()).rev() {
            let Clash { agents, clause, .. } = &self.clashes[index];
            if !agents.iter().all(|&agent| self.is_present(agent)) {
                continue;
            }
            if clause.is_empty() || clause.iter().any(|&literal| self.clauses.holds(literal)) {
                let mut clause = self.clause_of(index);
                self.clashes[index].clause.clone_from(&clause);
                if self.known.insert(clause.clone()) {
                    self.clauses.add(&mut clause, false)?;
                    if self.clauses.trail().len() > self.heard.len() {
                        return Ok(true);
                    }
                }
            }
            let open = self.clashes[index].clause.iter().filter(|&&literal| !self.clauses.holds(!literal));
            let most_active =
                open.copied().reduce(|a, b| self.clauses.more_active(a, b)).expect("a false clause was seen");
            choice = Some(choice.map_or(most_active, |other| self.clauses.more_active(other, most_active)));
        }
        let Some(literal) = choice else { return Ok(false) };
        self.clauses.open_level();
        self.clauses.decide(literal);
        Ok(true)
    }

    /// The strongest clause for a clash that is not yet satisfied.
    fn clause_of(&mut self, index: usize) -> Vec<Literal> {
        let Clash { agents, time, .. } = self.clashes[index];
        let conflict = Conflict { agents, paths: agents.map(|agent| &self.paths[agent][..]), time };
        self.finder.work += 8 + conflict.paths[0].len() as u64 / 2;
        let special = conflict
            .goal()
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
                Demand::ArrivesAfter(time) => clause.push(late[(time - shortest).min(late.len() - 1)]),
                Demand::Keeps(bans)
                    if bans.iter().any(|ban| ban.first == 0 && ban.vertex == self.space.starts[agent]) => {}
                Demand::Keeps(bans) => {
                    clause.push(*self.literals.entry((agent, bans)).or_insert_with_key(|(_, bans)| {
                        self.meanings.push(Meaning::Keeps(agent, bans.clone()));
                        self.clauses.new_literal()
                    }))
                }
            }
        }
        clause.sort_unstable();
        clause
    }
}

fn bans_of(meanings: &[Meaning], literal: Literal) -> &[Ban] {
    match &meanings[literal.variable()] {
        Meaning::Keeps(_, bans) => bans,
        _ => &[],
    }
}
