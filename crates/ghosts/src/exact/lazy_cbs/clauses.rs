//! A store of clauses with unit propagation and learning from conflicts (first unique implication point, VSIDS).
//!
//! It is not a whole SAT solver: it never has to assign every variable, and its owner makes the decisions and adds
//! clauses at any depth. That is what no library offers.

use std::ops::Not;

/// The first decision level holds all assumptions at once.
pub(super) const ASSUMED: u32 = 1;

const ACTIVITY_GROWTH: f32 = 1.05;
const MAX_ACTIVITY: f32 = 1e30;

/// Learnt clauses that span at most this many levels are kept for good.
const GLUE: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal(u32);

impl Literal {
    pub fn variable(self) -> usize {
        (self.0 / 2) as usize
    }

    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Where a clause begins in the arena. Two words come before its literals: its length and its glue, which is 0 for
/// a clause that is never dropped.
pub(super) type ClauseId = u32;

const HEADER: usize = 2;
const DECIDED: ClauseId = ClauseId::MAX;

#[derive(Clone, Copy)]
struct Watch {
    clause: ClauseId,
    /// One of its literals. While that is true, the clause needs no look.
    blocker: Literal,
}

#[derive(Clone, Copy, Default)]
struct Variable {
    level: u32,
    reason: ClauseId,
    activity: f32,
    is_seen: bool,
}

#[derive(Default)]
pub(super) struct Clauses {
    arena: Vec<Literal>,
    /// For each literal, the clauses to visit when it turns false.
    watches: Vec<Vec<Watch>>,
    is_true: Vec<bool>,
    variables: Vec<Variable>,
    trail: Vec<Literal>,
    /// Where each level begins on the trail.
    levels: Vec<usize>,
    propagated: usize,
    /// Clauses of one literal that were added above level 0.
    units: Vec<Literal>,
    bump: f32,
    learnt: usize,
    pub work: u64,
}

impl Clauses {
    pub fn new() -> Self {
        Self { bump: 1.0, ..Self::default() }
    }

    pub fn bytes(&self) -> u64 {
        12 * self.arena.len() as u64 + 200 * self.variables.len() as u64
    }

    pub fn new_literal(&mut self) -> Literal {
        self.variables.push(Variable::default());
        self.is_true.extend([false; 2]);
        self.watches.extend([Vec::new(), Vec::new()]);
        Literal(2 * (self.variables.len() as u32 - 1))
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.is_true[literal.0 as usize]
    }

    pub fn level_of(&self, literal: Literal) -> u32 {
        self.variables[literal.variable()].level
    }

    /// Of the two, the one that has taken part in more of the recent conflicts, or else the first.
    pub fn more_active(&self, one: Literal, other: Literal) -> Literal {
        let activity = |literal: Literal| self.variables[literal.variable()].activity;
        if activity(other) > activity(one) { other } else { one }
    }

    /// How much of the trail belongs to `level` and those before.
    pub fn length_through(&self, level: u32) -> usize {
        self.levels.get(level as usize).copied().unwrap_or(self.trail.len())
    }

    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    pub fn trail(&self) -> &[Literal] {
        &self.trail
    }

    /// How many clauses could be dropped.
    pub fn learnt(&self) -> usize {
        self.learnt
    }

    fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.arena[clause as usize + HEADER..][..self.arena[clause as usize].0 as usize]
    }

    pub fn open_level(&mut self) {
        self.levels.push(self.trail.len());
    }

    /// Makes an unassigned literal true, on the present level.
    pub fn decide(&mut self, literal: Literal) {
        self.assign(literal, DECIDED);
    }

    #[inline]
    fn assign(&mut self, literal: Literal, reason: ClauseId) {
        let level = self.level();
        let variable = &mut self.variables[literal.variable()];
        (variable.level, variable.reason) = (level, reason);
        self.is_true[literal.0 as usize] = true;
        self.trail.push(literal);
    }

    pub fn backtrack(&mut self, level: u32) {
        if let Some(&length) = self.levels.get(level as usize) {
            self.levels.truncate(level as usize);
            self.trail.drain(length..).for_each(|literal| self.is_true[literal.0 as usize] = false);
            self.propagated = self.propagated.min(length);
        }
        if level == 0 {
            for unit in std::mem::take(&mut self.units) {
                if !self.holds(unit) {
                    assert!(!self.holds(!unit), "the clauses of a solvable puzzle contradict one another");
                    self.assign(unit, DECIDED);
                }
            }
        }
    }

    /// Adds a clause, and assigns its last literal if only one is left. If none is, returns it as a conflict.
    pub fn add(&mut self, literals: &mut [Literal], may_be_dropped: bool) -> Result<(), ClauseId> {
        let rank = |&literal: &Literal| if self.holds(!literal) { self.level_of(literal) } else { u32::MAX };
        literals.sort_by_key(|literal| std::cmp::Reverse(rank(literal)));
        let glue = literals.chunk_by(|a, b| rank(a) == rank(b)).count() as u32;
        let glue = if may_be_dropped && literals.len() > 2 { glue } else { 0 };
        self.learnt += usize::from(glue > 0);
        let clause = self.store(literals, glue);
        self.work += 1 + literals.len() as u64 / 4;
        self.check(clause)
    }

    fn store(&mut self, literals: &[Literal], glue: u32) -> ClauseId {
        let clause = self.arena.len() as ClauseId;
        self.arena.extend([Literal(literals.len() as u32), Literal(glue)]);
        self.arena.extend_from_slice(literals);
        match *literals {
            [first, second, ..] => {
                self.watches[first.0 as usize].push(Watch { clause, blocker: second });
                self.watches[second.0 as usize].push(Watch { clause, blocker: first });
            }
            _ => self.units.extend(literals),
        }
        clause
    }

    fn check(&mut self, clause: ClauseId) -> Result<(), ClauseId> {
        let literals = self.literals(clause);
        let first = literals[0];
        if self.holds(!first) {
            return Err(clause);
        }
        if !self.holds(first) && literals.get(1).is_none_or(|&second| self.holds(!second)) {
            self.assign(first, clause);
        }
        Ok(())
    }

    pub fn propagate(&mut self) -> Result<(), ClauseId> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let mut watches = std::mem::take(&mut self.watches[(!literal).0 as usize]);
            self.work += 1 + watches.len() as u64 / 4;
            let mut result = Ok(());
            watches.retain_mut(|watch| {
                result.is_err() || self.holds(watch.blocker) || self.visit(watch, !literal, &mut result)
            });
            self.watches[(!literal).0 as usize] = watches;
            result?;
        }
        Ok(())
    }

    /// Says whether the clause must go on watching `falsified`.
    #[inline]
    fn visit(&mut self, watch: &mut Watch, falsified: Literal, result: &mut Result<(), ClauseId>) -> bool {
        let (start, is_true) = (watch.clause as usize, &self.is_true);
        let length = self.arena[start].0 as usize;
        let literals = &mut self.arena[start + HEADER..][..length];
        if literals[0] == falsified {
            literals.swap(0, 1);
        }
        watch.blocker = literals[0];
        if is_true[literals[0].0 as usize] {
            return true;
        }
        if let Some(open) = (2..length).find(|&place| !is_true[(!literals[place]).0 as usize]) {
            literals.swap(1, open);
            self.watches[literals[1].0 as usize].push(*watch);
            return false;
        }
        match self.holds(!watch.blocker) {
            true => *result = Err(watch.clause),
            false => self.assign(watch.blocker, watch.clause),
        }
        true
    }

    /// The deepest level of the literals of `conflict`.
    pub fn depth(&self, conflict: ClauseId) -> u32 {
        self.literals(conflict).iter().map(|&literal| self.level_of(literal)).max().unwrap_or(0)
    }

    /// The clause to learn from a conflict deeper than the assumptions, and the level on which to add it.
    pub fn analyse(&mut self, conflict: ClauseId) -> (Vec<Literal>, u32) {
        let depth = self.depth(conflict);
        let (mut learnt, mut seen, mut open) = (Vec::new(), Vec::new(), 0);
        let (mut clause, mut place) = (conflict, self.trail.len());
        let implication_point = loop {
            for index in 0..self.literals(clause).len() {
                let literal = self.literals(clause)[index];
                let variable = &mut self.variables[literal.variable()];
                if variable.level > 0 && !std::mem::replace(&mut variable.is_seen, true) {
                    variable.activity += self.bump;
                    seen.push(literal);
                    if variable.level == depth { open += 1 } else { learnt.push(literal) }
                }
            }
            place = self.trail[..place]
                .iter()
                .rposition(|it| self.variables[it.variable()].is_seen)
                .expect("one is open");
            open -= 1;
            if open == 0 {
                break self.trail[place];
            }
            clause = self.variables[self.trail[place].variable()].reason;
        };
        seen.iter().for_each(|literal| self.variables[literal.variable()].is_seen = false);
        self.work += seen.len() as u64;
        let level = learnt.iter().map(|&literal| self.level_of(literal)).fold(ASSUMED, u32::max);
        learnt.push(!implication_point);
        self.bump *= ACTIVITY_GROWTH;
        if self.bump > MAX_ACTIVITY {
            self.variables.iter_mut().for_each(|variable| variable.activity /= MAX_ACTIVITY);
            self.bump /= MAX_ACTIVITY;
        }
        (learnt, level)
    }

    /// The assumptions behind a conflict that is no deeper than they are.
    pub fn core(&mut self, conflict: ClauseId) -> Vec<Literal> {
        let (mut core, mut seen, mut pending) = (Vec::new(), Vec::new(), vec![conflict]);
        while let Some(clause) = pending.pop() {
            for index in 0..self.literals(clause).len() {
                let literal = self.literals(clause)[index];
                let variable = &mut self.variables[literal.variable()];
                if variable.level > 0 && !std::mem::replace(&mut variable.is_seen, true) {
                    seen.push(literal);
                    if variable.reason == DECIDED {
                        core.push(!literal)
                    } else {
                        pending.push(variable.reason)
                    }
                }
            }
        }
        seen.iter().for_each(|literal| self.variables[literal.variable()].is_seen = false);
        core
    }

    /// On level 0, drops the worse half of the learnt clauses.
    pub fn reduce(&mut self) {
        let arena = std::mem::take(&mut self.arena);
        let next = |&start: &usize| {
            Some(start + HEADER + arena[start].0 as usize).filter(|&next| next < arena.len())
        };
        let starts: Vec<usize> = std::iter::successors(Some(0), next).collect();
        let badness = |start: usize| (arena[start + 1].0.max(GLUE), std::cmp::Reverse(start));
        let mut ranked: Vec<_> =
            starts.iter().filter(|&&start| arena[start + 1].0 > 0).map(|&start| badness(start)).collect();
        let middle = ranked.len() / 2;
        let worst_kept = *ranked.select_nth_unstable(middle).1;
        self.watches.iter_mut().for_each(Vec::clear);
        self.learnt = 0;
        for start in starts {
            let (glue, literals) = (arena[start + 1].0, &arena[start + HEADER..][..arena[start].0 as usize]);
            if (glue == 0 || badness(start) <= worst_kept)
                && !literals.iter().any(|&literal| self.holds(literal))
            {
                let open: Vec<Literal> =
                    literals.iter().copied().filter(|&literal| !self.holds(!literal)).collect();
                self.learnt += usize::from(glue > 0);
                self.store(&open, glue);
            }
        }
        self.work += arena.len() as u64 / 4;
        self.backtrack(0);
    }
}
