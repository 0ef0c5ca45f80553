//! How much later each agent arrives than it could alone.

use gridwright_base::{Cell, Grid};
use gridwright_ghosts::{Agent, Maze, Plan, Puzzle};

/// About a second of work. The agents that are left then have no figure.
const MOST_VISITS: u64 = 50_000_000;

/// For a legal plan.
pub fn delays(puzzle: &Puzzle, plan: &Plan) -> Vec<Option<u32>> {
    let maze = puzzle.maze();
    let mut search = Search { maze, visitors: Grid::filled(maze.size(), usize::MAX), visits: 0 };
    let delay = |(index, (&agent, path)): (usize, (&Agent, &Vec<Cell>))| {
        let arrival = path.iter().rposition(|&cell| cell != agent.goal).map_or(0, |last| last + 1) as u32;
        Some(arrival - search.distance(index, agent)?)
    };
    puzzle.agents().iter().zip(&plan.paths).enumerate().map(delay).collect()
}

struct Search<'a> {
    maze: &'a Maze,
    /// The last agent whose search came by.
    visitors: Grid<usize>,
    visits: u64,
}

impl Search<'_> {
    /// A* with two stacks: a step towards the goal keeps the estimate, and any other adds 2.
    fn distance(&mut self, index: usize, Agent { start, goal }: Agent) -> Option<u32> {
        let (mut estimate, mut near, mut far) = (start.distance(goal), vec![start], Vec::new());
        while !near.is_empty() && self.visits < MOST_VISITS {
            while let Some(cell) = near.pop() {
                if cell == goal {
                    return Some(estimate);
                }
                if std::mem::replace(&mut self.visitors[cell], index) == index {
                    continue;
                }
                self.visits += 1;
                for next in self.maze.neighbours(cell).filter(|&next| self.visitors[next] != index) {
                    if next.distance(goal) < cell.distance(goal) { near.push(next) } else { far.push(next) }
                }
            }
            std::mem::swap(&mut near, &mut far);
            estimate += 2;
        }
        None
    }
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
            let delay: u32 = delays(&puzzle, &plan).into_iter().map(Option::unwrap).sum();
            assert_eq!(
                u64::from(delay),
                plan.sum_of_costs() - puzzle.agents().iter().map(alone).sum::<u64>()
            );
        }
    }
}
