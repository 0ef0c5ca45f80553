//! A SAT solver that keeps to a budget.

use std::cell::Cell;

use batsat::{Callbacks, Lit, SolverInterface, SolverOpts, Theory, TheoryArg, lbool};
use gridwright_base::Budget;

/// What a clause takes, with its watches and its share of the variables.
const BYTES_PER_CLAUSE: u64 = 96;

pub(super) struct Solver {
    inner: batsat::Solver<Brake>,
    clause: Vec<Lit>,
    /// The clauses that no budget has been charged for yet.
    unpaid: u64,
}

impl Solver {
    pub fn new() -> Self {
        Self {
            inner: batsat::Solver::new(SolverOpts::default(), Brake::default()),
            clause: Vec::new(),
            unpaid: 0,
        }
    }

    pub fn variable(&mut self) -> Lit {
        Lit::new(self.inner.new_var_default(), true)
    }

    pub fn any_of(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(literals);
        self.inner.add_clause_reuse(&mut self.clause);
        self.unpaid += 1;
    }

    /// Long lists are split, with a new variable that stands for "one of the first few".
    pub fn at_most_one(&mut self, literals: &[Lit]) {
        const GROUP: usize = 5;
        let mut rest = literals.to_vec();
        while rest.len() > 1 {
            let mut group = rest.split_off(if rest.len() > GROUP { rest.len() + 1 - GROUP } else { 0 });
            if !rest.is_empty() {
                let any = self.variable();
                rest.insert(0, any);
                group.push(!any);
            }
            for (index, &first) in group.iter().enumerate() {
                group[..index].iter().for_each(|&second| self.any_of([!first, !second]));
            }
        }
    }

    /// Charges for the clauses added, and says whether there is time and memory for more.
    pub fn pay(&mut self, budget: &mut Budget) -> bool {
        budget.spend(2 * std::mem::take(&mut self.unpaid))
            && self.inner.num_clauses() * BYTES_PER_CLAUSE < budget.memory() / 2
    }

    /// Whether the clauses can all hold. `None` if the budget ends first.
    pub fn solve(&mut self, budget: &mut Budget) -> Option<bool> {
        let is_stopped = self.inner.cb().0.clone();
        let mut meter = Meter { budget, is_stopped: &is_stopped, levels: Vec::new(), assigned: 0 };
        let answer = self.inner.solve_limited_th(&mut meter, &[]);
        (answer != lbool::UNDEF).then(|| answer == lbool::TRUE)
    }

    pub fn holds(&self, literal: Lit) -> bool {
        self.inner.value_lit(literal) == lbool::TRUE
    }
}

#[derive(Default)]
struct Brake(std::rc::Rc<Cell<bool>>);

impl Callbacks for Brake {
    fn stop(&self) -> bool {
        self.0.get()
    }
}

/// A theory that constrains nothing. It is the only way to see, and so to charge for, each assignment.
struct Meter<'a, 'b> {
    budget: &'a mut Budget<'b>,
    is_stopped: &'a Cell<bool>,
    /// How many variables were assigned when each decision was made, and at the last look.
    levels: Vec<usize>,
    assigned: usize,
}

impl Theory for Meter<'_, '_> {
    fn partial_check(&mut self, state: &mut TheoryArg) {
        let before = std::mem::replace(&mut self.assigned, state.model().len());
        self.is_stopped.set(!self.budget.spend(2 + 3 * self.assigned.saturating_sub(before) as u64));
    }

    fn create_level(&mut self) {
        self.levels.push(self.assigned);
    }

    fn pop_levels(&mut self, count: usize) {
        let kept = self.levels.len() - count;
        self.assigned = self.levels.drain(kept..).next().unwrap_or(self.assigned);
        self.budget.spend(200);
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn final_check(&mut self, _: &mut TheoryArg) {}

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        &[]
    }
}
