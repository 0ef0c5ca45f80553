//! The arena for ghosts: each family's plans and bounds. A sum of costs is counted less the agents' distances.

pub mod families;

use std::collections::HashMap;
use std::io;

use gridwright_base::Status;
use gridwright_ghosts::{Objective, Options, Puzzle, params, solve_with, sum_of_costs_bound};

use super::trial::{Trial, interval};
use families::FAMILIES;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    trial: Trial,
}

struct Solved {
    /// The names and values of the plan's cost and of the bound.
    results: [(String, i64); 2],
    status: Status,
    algorithm: &'static str,
    seconds: f64,
}

impl Args {
    pub fn run(&self) -> io::Result<()> {
        self.trial.tune(params::ALL)?;
        let rival = self.trial.saved_results()?;
        println!(
            "{:19}{:>7}{:>10}{:>8}{:>8}{:>8}{:>14}{:>14}  found by",
            "family", "proved", "unplanned", "cost", "bound", "seconds", "cost, %", "bound, %"
        );
        let mut all = Vec::new();
        for &(family, objective, floor, side, agents) in FAMILIES {
            if self.trial.includes(family) {
                let first = all.len();
                let solve = |seed| {
                    self.solve(format!("{family}/{seed}"), &floor.generate(side, agents, seed), objective)
                };
                all.extend(self.trial.seeds().map(solve));
                report(family, &all[first..], &rival);
            }
        }
        report("all", &all, &rival);
        self.trial
            .save(all.iter().flat_map(|solved| &solved.results).map(|(name, value)| (&name[..], *value)))
    }

    fn solve(&self, name: String, puzzle: &Puzzle, objective: Objective) -> Solved {
        let outcome =
            solve_with(puzzle, &Options { objective, ..Options::default() }, &self.trial.limits()).0;
        assert_eq!(outcome.rejected, 0, "{name} was offered an illegal plan");
        let distances =
            if objective == Objective::SumOfCosts { sum_of_costs_bound(puzzle) as i64 } else { 0 };
        let [cost, bound] =
            outcome.value.map_or([0; 2], |value| [value - distances, outcome.bound - distances]);
        Solved {
            results: [(name.clone(), cost), (name + "/bound", bound)],
            status: outcome.status,
            algorithm: outcome.algorithm,
            seconds: outcome.elapsed.as_secs_f64(),
        }
    }
}

fn report(family: &str, solved: &[Solved], rival: &HashMap<String, i64>) {
    let count = |status: Status| solved.iter().filter(|it| it.status == status).count();
    let results = |kind: usize| solved.iter().map(move |it| &it.results[kind]);
    let [cost, bound] =
        [0, 1].map(|kind| results(kind).map(|it| it.1 as f64).sum::<f64>() / solved.len() as f64);
    let change = |(name, value): &(String, i64)| {
        let theirs = *rival.get(name).filter(|&&theirs| theirs > 0 && *value > 0)?;
        Some(100.0 * (*value as f64 / theirs as f64).ln())
    };
    let [cost_change, bound_change] = [0, 1].map(|kind| interval(results(kind).filter_map(change).collect()));
    let mut finders = Vec::from_iter(solved.iter().map(|it| it.algorithm));
    finders.sort_unstable();
    finders.dedup();
    println!(
        "{family:19}{:7}{:10}{cost:8.1}{bound:8.1}{:8.1}{cost_change:>14}{bound_change:>14}  {}",
        count(Status::Optimal) + count(Status::Unsolvable),
        count(Status::Unknown),
        solved.iter().map(|it| it.seconds).sum::<f64>(),
        finders.join(", ")
    );
}
