//! Solving for each objective. All of them begin with a search for the makespan, which decides whether there is a
//! plan and finds one.

use gridwright_base::{Budget, Incumbent, Limits, Outcome, Proof, ProofKind, Status};

use super::Algorithm;
use super::makespan;
use super::run::Run;
use super::sum_of_costs::{self, Task};
use crate::rules::SumOfCosts;
use crate::{Certificate, Objective, Plan, Puzzle, sum_of_costs_bound};

/// The most of the budget that goes to the makespan, when the sum of costs comes after it.
const MAKESPAN_SHARE: f64 = 0.7;

/// Larger crowds are tidied by the search that plans them, within its own time.
const MAX_TIDIED_AGENTS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub algorithm: Algorithm,
    pub objective: Objective,
    /// A legal plan that the result must be no worse than.
    pub start: Option<Plan>,
    /// The prices of the certificate are wanted even where another bound is higher.
    pub is_certified: bool,
}

/// Searches until the answer is proved or a limit comes. The certificate bounds the sum of costs, and has prices
/// only if that is the objective.
pub fn solve_with(puzzle: &Puzzle, options: &Options, limits: &Limits) -> (Outcome<Plan>, Certificate) {
    if options.objective == Objective::SumOfCosts {
        return least_sum(puzzle, options, limits);
    }
    let mut run = Run::new(puzzle, limits);
    offer_start(options, &mut run.incumbent);
    if options.objective == Objective::Makespan {
        run.search(options.algorithm);
    } else {
        run.search_by(options.algorithm, |incumbent, budget| {
            makespan::solve_within(MAKESPAN_SHARE, incumbent, budget)
        });
    }
    let Run { mut incumbent, mut budget, .. } = run;
    let mut tie = None;
    let better = incumbent.plan().and_then(|plan| match options.objective {
        Objective::MakespanThenCosts => {
            tie.insert(least_sum_within(puzzle, plan, limits.gap, &mut budget)).plan.take()
        }
        _ if puzzle.agents().len() > MAX_TIDIED_AGENTS => None,
        _ => budget.portion(1.0, |budget| sum_of_costs::tidy(puzzle, plan, budget)),
    });
    if let Some(plan) = better {
        incumbent.polish(plan);
    }
    let mut outcome = Outcome { objective: options.objective.name(), ..incumbent.finish(&budget) };
    if let Some(tie) = tie {
        (outcome.tie_bound, outcome.stop) = (Some(tie.bound), tie.stop.or(outcome.stop));
        outcome.rejected += tie.rejected;
    }
    (outcome, Certificate::default())
}

fn offer_start(options: &Options, incumbent: &mut Incumbent<Puzzle>) {
    if let Some(plan) = &options.start {
        incumbent.offer(plan.clone().trimmed(), "the given plan");
    }
}

/// Seeks the least sum of costs among the plans that are no longer than `plan`.
fn least_sum_within(puzzle: &Puzzle, plan: &Plan, gap: f64, budget: &mut Budget) -> Outcome<Plan> {
    let referee = SumOfCosts(puzzle);
    let mut incumbent = Incumbent::new(&referee, 0, Proof::default());
    incumbent.set_gap(gap);
    incumbent.offer(plan.clone(), "makespan");
    sum_of_costs::improve(
        Task { horizon: Some(plan.makespan()), is_certified: false },
        &mut incumbent,
        budget,
    );
    add_up_distances(&mut incumbent);
    incumbent.finish(budget)
}

/// Gives a bound to a search that ended before it had one.
fn add_up_distances<'a>(incumbent: &mut Incumbent<'a, SumOfCosts<'a>>) {
    if incumbent.bound() == 0 && !incumbent.is_settled() {
        let distances = sum_of_costs_bound(incumbent.puzzle().0) as i64;
        incumbent.tighten(distances, || {
            ProofKind::Distances.because(format!("the shortest paths add up to at least {distances}"))
        });
    }
}

fn least_sum(puzzle: &Puzzle, options: &Options, limits: &Limits) -> (Outcome<Plan>, Certificate) {
    let (referee, budget) = (SumOfCosts(puzzle), Budget::new(limits));
    let trivial = ProofKind::Trivial.because("no plan costs less than 0");
    let mut incumbent = Incumbent::new(&referee, 0, trivial).observed(&budget);
    let mut run = Run { incumbent: Incumbent::new(puzzle, 0, Proof::default()), budget, trace: None };
    offer_start(options, &mut run.incumbent);
    if run.incumbent.plan().is_none() {
        run.search_by(options.algorithm, makespan::first_plan);
    }
    let (first, mut budget) = (run.incumbent.finish(&run.budget), run.budget);
    if let Some(plan) = first.plan {
        incumbent.offer(plan, first.algorithm);
    } else if first.status == Status::Unsolvable {
        incumbent.refute(first.proof);
    }
    let task = Task { horizon: None, is_certified: options.is_certified };
    let certificate = sum_of_costs::improve(task, &mut incumbent, &mut budget);
    add_up_distances(&mut incumbent);
    let mut outcome = incumbent.finish(&budget);
    outcome.rejected += first.rejected;
    (outcome, certificate)
}
