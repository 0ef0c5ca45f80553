//! What a page is told of ghosts. `draw.js` and `watch.js` in `web/ghosts/` describe the same shapes.

use gridwright_base::{Cell, Grid, Size};
use gridwright_ghosts::format::plan::{letter, step_of};
use gridwright_ghosts::{Agent, Maze, Plan, Puzzle, arrival};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::GhostsReplay;
use super::agents::Agents;
use crate::Refusal;

const COMPASS: [(char, [i16; 2]); 5] =
    [('.', [0, 0]), ('N', [-1, 0]), ('S', [1, 0]), ('W', [0, -1]), ('E', [0, 1])];

/// About a second of work on the agents' distances. Those that are left then have no delay.
const MOST_VISITS: u64 = 50_000_000;

/// A puzzle as a page holds it.
#[derive(Deserialize, Serialize)]
pub struct PlayedMaze {
    rows: u16,
    columns: u16,
    cells: String,
    pub(crate) starts: Vec<Cell>,
    goals: Vec<Cell>,
}

impl PlayedMaze {
    pub(crate) fn new(maze: &Maze, (starts, goals): (Vec<Cell>, Vec<Cell>)) -> Self {
        let cells = maze.grid().values().iter().map(|&open| if open { '.' } else { '#' }).collect();
        Self { rows: maze.size().rows, columns: maze.size().columns, cells, starts, goals }
    }

    pub(crate) fn of(puzzle: &Puzzle) -> Self {
        Self::new(puzzle.maze(), puzzle.agents().iter().map(|agent| (agent.start, agent.goal)).unzip())
    }

    pub fn puzzle(&self) -> Result<Puzzle, Refusal> {
        let size = Size::new(self.rows, self.columns);
        if self.cells.len() != size.area() || self.starts.len() != self.goals.len() {
            return Err(Refusal::new(400, "the parts of the maze do not fit together"));
        }
        let maze = Maze::new(Grid::new(size, self.cells.bytes().map(|cell| cell != b'#').collect()));
        let agents = self.starts.iter().zip(&self.goals).map(|(&start, &goal)| Agent { start, goal });
        Ok(Puzzle::new(maze, agents.collect())?)
    }
}

pub fn replay(replay: &GhostsReplay) -> Value {
    let moves = |agent| {
        let step = |step| letter(&COMPASS, replay.place(agent, step), replay.place(agent, step + 1));
        String::from_iter((0..replay.steps).map(step))
    };
    let is_legal = replay.mishap.is_none();
    json!({
        "maze": PlayedMaze::of(replay.puzzle),
        "moves": Vec::from_iter((0..replay.count()).map(moves)),
        "delays": if is_legal { delays(replay.puzzle, replay.plan) } else { Vec::new() },
        "sum": is_legal.then(|| replay.plan.sum_of_costs()),
        "bounds": replay.bounds,
        "fault": replay.mishap,
    })
}

/// The cells that an agent's `moves` lead through.
pub fn path(start: Cell, moves: &str) -> Vec<Cell> {
    let mut steps = moves.chars().filter_map(|letter| step_of(&COMPASS, letter));
    std::iter::successors(Some(start), |cell| Some(cell.shifted(steps.next()?))).collect()
}

/// How much later each agent of a legal plan arrives than it could alone.
fn delays(puzzle: &Puzzle, plan: &Plan) -> Vec<u32> {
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
