//! Sharing the budget among the methods.
//!
//! Work goes in ever longer rounds of annealing and proving, so there is a good plan early and a proof as soon as
//! one is cheap. One slow annealing beats several quick ones, so when the budget's end comes in sight the provers
//! have their last turn, and a single annealing takes all the rest.

use gridwright_base::{Budget, Incumbent, ProofKind, Stop, Vectors};

use crate::exact::joint::astar::Joint;
use crate::exact::lagrangian::Lagrangian;
use crate::exact::lazy_cbs::Cores;
use crate::graph::Instance;
use crate::improve::lns::Neighbourhoods;
use crate::improve::recombination::Best;
use crate::improve::sum_of_costs::Negotiation;
use crate::params::sum_of_costs as params;
use crate::routing::distances::UNKNOWN;
use crate::routing::space::{MAX_HORIZON, Path, Space};
use crate::routing::sweep::Router;
use crate::rules::SumOfCosts;
use crate::{Certificate, Plan, Puzzle};

/// What is asked, beside a low sum of costs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Task {
    /// Only plans of at most this makespan count, for the bound too.
    pub horizon: Option<usize>,
    /// The Lagrangian bound is wanted even where another is higher.
    pub is_certified: bool,
}

/// The space of `puzzle`, unless it or `plan` is too large to search.
fn space_for(instance: &Instance, plan: &Plan, horizon: Option<usize>, budget: &mut Budget) -> Option<Space> {
    let fits = Space::bytes(instance) < budget.memory() / 2 && plan.makespan() < MAX_HORIZON / 2;
    if !fits {
        budget.run_out_of_memory();
    }
    budget
        .spend(instance.graph.open_count() as u64 / 4)
        .then(|| Space::new(instance, horizon.unwrap_or(MAX_HORIZON)))
}

/// Takes the needless steps out of a legal plan, and keeps to its makespan.
pub(crate) fn tidy(puzzle: &Puzzle, plan: &Plan, budget: &mut Budget) -> Option<Plan> {
    let space = &space_for(&Instance::new(puzzle), plan, Some(plan.makespan()), budget)?;
    let (mut router, mut best) =
        (Router::new(space, Vectors::detect(), budget.memory()), Best::new(space, space.paths(plan)));
    let effort = params::TIDYING_EFFORT * (best.sum() as u64 + 10);
    let mut neighbourhoods = Neighbourhoods::new(space, &mut router, &mut best, budget);
    neighbourhoods.tidy(budget);
    budget.capped(effort, |budget| neighbourhoods.search(budget));
    neighbourhoods.tidy(budget);
    Some(space.plan(best.paths()))
}

/// Improves the incumbent's plan and bound until they meet or the budget ends.
pub(crate) fn improve<'p>(
    task: Task,
    incumbent: &mut Incumbent<'p, SumOfCosts<'p>>,
    budget: &mut Budget,
) -> Certificate {
    let instance = &Instance::new(incumbent.puzzle().0);
    let Some(space) = &incumbent.plan().and_then(|plan| space_for(instance, plan, task.horizon, budget))
    else {
        return Certificate::default();
    };
    let Some(mut search) = Search::new(task, instance, space, incumbent, budget) else {
        return Certificate::default();
    };
    search.run(budget);
    search.provers.lagrangian.map(|lagrangian| lagrangian.certificate()).unwrap_or_default()
}

struct Search<'s, 'p, 'a> {
    task: Task,
    instance: &'a Instance,
    space: &'a Space,
    incumbent: &'s mut Incumbent<'p, SumOfCosts<'p>>,
    best: Best<'a>,
    negotiation: Negotiation<'a>,
    shortest: Vec<usize>,
    distances: i64,
    /// What the last whole annealing took. With less than that, another would do no better.
    annealing_work: u64,
    provers: Provers<'a>,
}

/// Each is made at its first turn.
#[derive(Default)]
struct Provers<'a> {
    cores: Option<Cores<'a>>,
    lagrangian: Option<Lagrangian<'a>>,
    joint: Option<Joint<'a>>,
    /// What the cores added to their bound in their last turn.
    last_gain: i64,
    has_no_memory: [bool; 3],
}

impl<'s, 'p, 'a> Search<'s, 'p, 'a> {
    fn new(
        task: Task,
        instance: &'a Instance,
        space: &'a Space,
        incumbent: &'s mut Incumbent<'p, SumOfCosts<'p>>,
        budget: &mut Budget,
    ) -> Option<Self> {
        let (agents, threads) = (space.agent_count(), Negotiation::threads(space, budget));
        let surveys = budget.parallel(0..threads, |thread, budget| {
            let (mut router, mut random) =
                (Router::new(space, Vectors::detect(), budget.memory()), budget.random());
            let mut shortest_path = |agent| {
                let path = router.shortest_path(agent, &mut random);
                budget.spend(router.take_work()).then_some(path)
            };
            let paths: Option<Vec<Path>> =
                (thread..agents).step_by(threads).map(&mut shortest_path).collect();
            paths.map(|paths| (router, paths))
        });
        let (routers, mut shares): (Vec<_>, Vec<_>) = surveys.into_iter().collect::<Option<_>>()?;
        let paths: Vec<Path> =
            (0..agents).map(|agent| std::mem::take(&mut shares[agent % threads][agent / threads])).collect();
        let shortest: Vec<usize> = paths.iter().map(|path| path.len() - 1).collect();
        const _: () = assert!(MAX_HORIZON < UNKNOWN as usize);
        let distances = shortest.iter().sum::<usize>() as i64;
        incumbent.tighten(distances, || {
            ProofKind::Distances.because(format!("the agents' distances add up to {distances}"))
        });
        let best = Best::new(space, space.paths(incumbent.plan()?));
        let negotiation = Negotiation::new(space, routers, paths, &mut budget.random());
        Some(Self {
            task,
            instance,
            space,
            incumbent,
            best,
            negotiation,
            shortest,
            distances,
            annealing_work: 0,
            provers: Provers::default(),
        })
    }

    fn run(&mut self, budget: &mut Budget) {
        let mut effort = (params::FIRST_EFFORT * (self.distances + 100) as f64) as u64;
        // The last plan has to be replayed, and that cannot be interrupted.
        let replay =
            self.space.agent_count() as u64 * self.shortest.iter().copied().max().unwrap_or(0) as u64;
        let usable = |budget: &Budget| {
            budget.nodes_left().map_or(1.0, |left| (1.0 - replay as f64 / left.max(1) as f64).max(0.5))
        };
        let is_short_of =
            |work: f64, budget: &Budget| budget.nodes_left().is_some_and(|left| (left as f64) < work);
        if self.is_open(budget) && is_short_of(params::ONLY_ANNEALING * effort as f64, budget) {
            budget.portion(usable(budget), |budget| self.anneal(u64::MAX, budget));
            effort *= params::ONLY_ANNEALING as u64;
        }
        while self.is_open(budget) {
            let rounds = if self.negotiation.has_been_legal() { params::LAST_ROUND } else { 1.0 };
            let is_last = is_short_of(rounds * effort as f64, budget);
            budget.portion(usable(budget), |budget| match is_last {
                true => self.last_round(budget),
                false => self.round(effort, budget),
            });
            effort = effort
                .max(self.annealing_work / 2)
                .saturating_mul(params::GROWTH as u64)
                .min(u64::MAX / 1024);
            if is_last {
                // The time that was kept for a replay and not needed goes to a method that offers no plan.
                while self.is_open(budget) {
                    self.price(budget);
                }
            }
        }
        if self.task.is_certified && !budget.is_exhausted() {
            budget.capped(budget.spent().max(params::CERTIFYING_EFFORT), |budget| self.price(budget));
        }
    }

    fn is_open(&mut self, budget: &mut Budget) -> bool {
        self.best.good_enough = (self.incumbent.bound() as f64 * (1.0 + self.incumbent.gap())) as i64;
        !self.incumbent.is_settled() && !budget.is_exhausted()
    }

    fn round(&mut self, effort: u64, budget: &mut Budget) {
        let is_legal = self.anneal(effort, budget);
        self.search_neighbourhoods(if is_legal { effort / 16 } else { effort }, budget);
        self.prove(Some(effort), budget);
    }

    fn last_round(&mut self, budget: &mut Budget) {
        self.prove(None, budget);
        if self.is_open(budget) && budget.nodes_left() > Some(self.annealing_work) {
            self.anneal(u64::MAX, budget);
        }
        self.search_neighbourhoods(u64::MAX / 2, budget);
    }

    /// Says whether it came to a legal plan. Where the delay is small, luck matters as much as care, so half of the
    /// effort goes to short annealings, whose best parts are fused.
    fn anneal(&mut self, effort: u64, budget: &mut Budget) -> bool {
        let short = (params::SHORT_ANNEALING * self.distances.max(1) as f64) as u64;
        let (began, half) = (budget.spent(), effort.min(budget.nodes_left().unwrap_or(effort)) / 2);
        let mut is_legal = false;
        while self.delay() < params::SMALL_DELAY && budget.spent() - began + short < half {
            is_legal |= self.negotiation.anneal(short, &mut self.best, budget);
            self.offer("negotiation", budget);
            if !self.is_open(budget) {
                return is_legal;
            }
        }
        let before = budget.spent();
        is_legal |= self.negotiation.anneal(effort.saturating_sub(before - began), &mut self.best, budget);
        self.annealing_work = budget.spent() - before;
        self.offer("negotiation", budget);
        is_legal
    }

    fn search_neighbourhoods(&mut self, effort: u64, budget: &mut Budget) {
        if self.is_open(budget) && effort > self.distances as u64 {
            budget.capped(effort, |budget| {
                let mut neighbourhoods =
                    Neighbourhoods::new(self.space, self.negotiation.router(), &mut self.best, budget);
                budget.portion(0.5, |budget| neighbourhoods.tidy(budget));
                neighbourhoods.search(budget);
            });
            // What it adds to a negotiated plan is too little to take the credit.
            let earlier = self.incumbent.algorithm().filter(|_| self.negotiation.has_been_legal());
            self.offer(earlier.unwrap_or("neighbourhood search"), budget);
        }
    }

    fn offer(&mut self, method: &'static str, budget: &mut Budget) {
        if self.incumbent.value() > Some(self.best.sum()) {
            let plan = self.space.plan(self.best.paths());
            budget.spend((plan.paths.len() * plan.makespan()) as u64 / 4);
            self.incumbent.offer(plan, method);
        }
    }

    fn delay(&self) -> i64 {
        self.best.sum() - self.distances
    }

    /// The work of the cores, the prices and the joint search, for each unit of an annealing of `effort`.
    fn proving_weights(&self, effort: u64) -> [f64; 3] {
        let Provers { cores, last_gain, has_no_memory, .. } = &self.provers;
        let is_small = self.delay() < params::SMALL_DELAY;
        let is_in_sight = cores.as_ref().map_or(is_small, |cores| {
            self.best.sum() - cores.bound() <= params::CLOSE_GAP + params::CLOSE_TURNS * last_gain
        });
        let iterations =
            params::LEADING_WEIGHT * effort as f64 / (params::ITERATION_EFFORT * self.distances as f64);
        let is_sparse = (self.delay() as f64) < params::SPARSE_DELAY * self.shortest.len() as f64;
        let mut weights = if is_in_sight && is_small {
            [params::CLOSING_WEIGHT, params::TRAILING_WEIGHT]
        } else if is_small {
            [params::SMALL_WEIGHT, params::LEADING_WEIGHT]
        } else if is_sparse || iterations < params::LEAST_ITERATIONS {
            [params::LEADING_WEIGHT, 0.0]
        } else {
            [params::TRAILING_WEIGHT, params::LEADING_WEIGHT]
        };
        if self.task.is_certified {
            weights[1] = params::LEADING_WEIGHT;
        }
        if !Cores::suits(&self.best) {
            weights[0] = 0.0;
        }
        let joint = if Joint::suits(self.instance, self.space) { params::CLOSING_WEIGHT } else { 0.0 };
        let weights = [weights[0], weights[1], joint];
        std::array::from_fn(|prover| if has_no_memory[prover] { 0.0 } else { weights[prover] })
    }

    /// Gives each prover its turn beside an annealing of `effort`. With none, they share the budget with an annealing
    /// that gets all that they leave.
    fn prove(&mut self, effort: Option<u64>, budget: &mut Budget) {
        let turns = [Self::find_cores, Self::price, Self::search_jointly];
        let mut weights = self.proving_weights(effort.or(budget.nodes_left()).unwrap_or(u64::MAX));
        let full_turn = params::FULL_TURN_ITERATIONS * params::ITERATION_EFFORT * self.distances as f64;
        if effort.is_some_and(|effort| effort as f64 * weights[1] < full_turn) {
            weights[1] = 0.0;
        }
        for (prover, turn) in turns.into_iter().enumerate() {
            if weights[prover] == 0.0 || !self.is_open(budget) {
                continue;
            }
            let turn = |budget: &mut Budget| {
                turn(self, budget);
                budget.stop()
            };
            let stop = match effort {
                Some(effort) => budget.capped((effort as f64 * weights[prover]) as u64 + 1, turn),
                None => budget.portion(weights[prover] / (1.0 + weights[prover..].iter().sum::<f64>()), turn),
            };
            self.provers.has_no_memory[prover] = stop == Some(Stop::Memory);
        }
    }

    fn find_cores(&mut self, budget: &mut Budget) {
        let cores = self
            .provers
            .cores
            .get_or_insert_with(|| Cores::new(self.space, &self.best, &self.shortest, budget.random()));
        let before = cores.bound();
        if let Some(paths) = cores.run(self.best.sum(), self.negotiation.router(), budget) {
            self.best.offer(paths);
        }
        let (bound, delay) = (cores.bound(), cores.bound() - self.distances);
        self.provers.last_gain = bound - before;
        self.offer("conflict-based search", budget);
        self.incumbent.tighten(bound, || {
            ProofKind::Cores
                .because(format!("conflicts that a search could not resolve add {delay} to the distances"))
        });
    }

    fn price(&mut self, budget: &mut Budget) {
        let new = || Lagrangian::new(self.space, self.best.paths().to_vec(), &self.shortest, budget.random());
        let lagrangian = self.provers.lagrangian.get_or_insert_with(new);
        lagrangian.run(self.best.sum(), self.negotiation.router(), budget);
        let (bound, delay) = (lagrangian.bound(), lagrangian.bound() - self.distances);
        self.incumbent.tighten(bound, || {
            ProofKind::Lagrangian
                .because(format!("prices on cells, edges and cuts add {delay} to the distances"))
        });
    }

    fn search_jointly(&mut self, budget: &mut Budget) {
        let joint = self
            .provers
            .joint
            .get_or_insert_with(|| Joint::new(self.instance, self.space, self.task.horizon.is_some()));
        if let Some(paths) = joint.run(self.best.sum(), budget) {
            self.best.offer(&paths);
        }
        let bound = joint.bound();
        self.offer("joint search", budget);
        self.incumbent.tighten(bound, || {
            ProofKind::Exhaustion.because("an exhaustive search of all agents finds no smaller sum")
        });
    }
}
