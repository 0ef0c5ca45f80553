//! How much later each agent arrives than it could alone.

use gridwright_ghosts::{Plan, Puzzle, arrival};

/// About a second of work. The agents that are left then have no figure.
const MOST_VISITS: u64 = 50_000_000;

/// For a legal plan.
pub fn delays(puzzle: &Puzzle, plan: &Plan) -> Vec<u32> {
    let distances = puzzle.distances(MOST_VISITS);
    plan.paths.iter().zip(distances).map(|(path, distance)| arrival(path) as u32 - distance).collect()
}

#[cfg(test)]
mod tests {
    use gridwright_base::Limits;
    use gridwright_ghosts::generate::Recipe;
    use gridwright_ghosts::{Algorithm, solve};

    use super::*;

    #[test]
    fn delays_are_the_costs_less_each_agents_optimum_alone() {
        let plan_of = |puzzle: &Puzzle| solve(puzzle, Algorithm::Auto, &Limits::default()).plan.unwrap();
        for seed in 0..30 {
            let puzzle = Recipe::CONTEST.generate(seed).unwrap();
            let alone =
                |&agent| plan_of(&Puzzle::new(puzzle.maze().clone(), vec![agent]).unwrap()).sum_of_costs();
            let plan = plan_of(&puzzle);
            let delay: u32 = delays(&puzzle, &plan).into_iter().sum();
            assert_eq!(
                u64::from(delay),
                plan.sum_of_costs() - puzzle.agents().iter().map(alone).sum::<u64>()
            );
        }
    }
}
