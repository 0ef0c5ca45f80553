//! Changing goals and walls under a plan that is being carried out.

use gridwright_ghosts::{self as inner, Agent, arrival, still_serves};

use super::{Plan, Puzzle};
use crate::{Cell, Error, Limits, Status};

/// What has changed since a plan was made, and whose paths must not. A later word on a goal or a cell overrides
/// an earlier one.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Changes {
    /// Each agent, and its new goal or `None` if it is to stop.
    goals: Vec<(usize, Option<Cell>)>,
    /// Each cell, and whether it is now open.
    cells: Vec<(Cell, bool)>,
    pinned: Vec<usize>,
}

impl Changes {
    /// No change.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `agent` a new goal. If that is where it stands, it stays there unless the others cannot get by.
    pub fn goal(mut self, agent: usize, goal: Cell) -> Self {
        self.goals.push((agent, Some(goal)));
        self
    }

    /// Stops `agent` for good where it stands, even if that leaves no plan. Pinning it and giving it that cell as its
    /// goal does the same.
    pub fn stop(mut self, agent: usize) -> Self {
        self.goals.push((agent, None));
        self
    }

    /// Makes `cell` a wall.
    pub fn close(mut self, cell: Cell) -> Self {
        self.cells.push((cell, false));
        self
    }

    /// Opens `cell`.
    pub fn open(mut self, cell: Cell) -> Self {
        self.cells.push((cell, true));
        self
    }

    /// Holds `agent` to its path, even if that leaves no plan.
    pub fn pin(mut self, agent: usize) -> Self {
        self.pinned.push(agent);
        self
    }

    /// The changed puzzle, which starts where the paths of `rest` do.
    fn apply(&self, puzzle: &Puzzle, rest: &Plan) -> Result<inner::Puzzle, Error> {
        let moved = |(agent, path): (&Agent, &Vec<Cell>)| Agent { start: path[0], ..*agent };
        let mut agents: Vec<Agent> = puzzle.inner.agents().iter().zip(&rest.paths).map(moved).collect();
        for &(agent, goal) in &self.goals {
            let agent = agents.get_mut(agent).ok_or_else(|| no_such_agent(agent))?;
            agent.goal = goal.unwrap_or(agent.start);
        }
        let mut open = puzzle.inner.maze().grid().clone();
        for &(cell, is_open) in &self.cells {
            if !open.size().contains(cell) {
                return Err(Error::argument(format!("[{}, {}] is off the map", cell.row, cell.column)));
            }
            open[cell] = is_open;
        }
        inner::Puzzle::new(inner::Maze::new(open), agents).map_err(Error::argument)
    }
}

/// How far an agent may be disturbed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    Free,
    /// It has been told to stay where it is, but can step aside.
    Parked,
    Pinned,
    Stopped,
}

impl Changes {
    /// Each agent's hold in the `changed` puzzle.
    fn holds(&self, changed: &inner::Puzzle, rest: &Plan) -> Result<Vec<Hold>, Error> {
        let mut holds = vec![Hold::Free; rest.paths.len()];
        for &(agent, goal) in &self.goals {
            holds[agent] = match goal {
                None => Hold::Stopped,
                Some(goal) if goal == rest.paths[agent][0] => Hold::Parked,
                Some(_) => Hold::Free,
            };
        }
        for &agent in &self.pinned {
            let hold = holds.get_mut(agent).ok_or_else(|| no_such_agent(agent))?;
            *hold = if matches!(hold, Hold::Parked | Hold::Stopped) { Hold::Stopped } else { Hold::Pinned };
        }
        let stopped = Vec::from_iter((0..holds.len()).filter(|&agent| holds[agent] == Hold::Stopped));
        for agent in (0..holds.len()).filter(|&agent| holds[agent] == Hold::Pinned) {
            let path = &rest.paths[agent];
            if !still_serves(changed, agent, path)
                || stopped.iter().any(|&it| path.contains(&rest.paths[it][0]))
            {
                return Err(Error::argument(format!(
                    "agent {agent} is pinned, but its goal has changed, or a new wall or a stopped agent is on its path"
                )));
            }
        }
        Ok(holds)
    }
}

/// Mends `rest` for `puzzle`. Parked agents are first tried as if they were stopped, with half of the limits.
fn mend(puzzle: &inner::Puzzle, rest: &Plan, holds: &[Hold], limits: &Limits) -> Result<Plan, Status> {
    let mut limits = limits.resolve();
    if holds.contains(&Hold::Parked) {
        (limits.time, limits.nodes) = (limits.time.map(|time| time / 2), limits.nodes.map(|nodes| nodes / 2));
        if let Ok(plan) = mend_round(&[Hold::Stopped, Hold::Parked], puzzle, rest, holds, &limits) {
            return Ok(plan);
        }
    }
    mend_round(&[Hold::Stopped], puzzle, rest, holds, &limits)
}

/// Mends the others' paths round the agents whose hold is one of `standing`, who are walls to them.
fn mend_round(
    standing: &[Hold],
    puzzle: &inner::Puzzle,
    rest: &Plan,
    holds: &[Hold],
    limits: &gridwright_base::Limits,
) -> Result<Plan, Status> {
    let (walls, moving): (Vec<usize>, Vec<usize>) =
        (0..holds.len()).partition(|&it| standing.contains(&holds[it]));
    let pinned = Vec::from_iter(moving.iter().map(|&agent| holds[agent] == Hold::Pinned));
    if walls.is_empty() {
        return inner::replan(puzzle, rest, &pinned, limits);
    }
    let mut paths = Vec::from_iter(puzzle.agents().iter().map(|agent| vec![agent.start]));
    let mut open = puzzle.maze().grid().clone();
    walls.iter().for_each(|&agent| open[paths[agent][0]] = false);
    // Starts and goals are distinct, so the others make a puzzle unless there are none.
    if let Ok(own) =
        inner::Puzzle::new(inner::Maze::new(open), moving.iter().map(|&it| puzzle.agents()[it]).collect())
    {
        let old = Plan { paths: moving.iter().map(|&agent| rest.paths[agent].clone()).collect() };
        if (0..moving.len()).any(|agent| pinned[agent] && !still_serves(&own, agent, &old.paths[agent])) {
            return Err(Status::Unknown);
        }
        let new = inner::replan(&own, &old, &pinned, limits)?;
        moving.into_iter().zip(new.paths).for_each(|(agent, path)| paths[agent] = path);
    }
    Ok(inner::format::plan::padded(paths))
}

fn no_such_agent(agent: usize) -> Error {
    Error::argument(format!("there is no agent {agent}"))
}

/// What [`Puzzle::replan`] gives. Its times count from the step at which it was asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replan {
    /// The changed puzzle, whose starts are where the agents stand at that step.
    pub puzzle: Puzzle,
    /// A plan for it, which has been replayed by the plain rules.
    pub plan: Option<Plan>,
    /// The agents whose paths differ from the rest of their old ones, in order.
    pub rerouted: Vec<usize>,
    /// `Feasible` with a plan, since no bound is sought. `Unsolvable` is proved, with the stopped agents as walls.
    /// `Unknown` if a limit came first, or
    /// no way round the pinned agents was found.
    pub status: Status,
}

impl Puzzle {
    /// Mends `plan`, of which `step` steps have been taken, after `changes`.
    ///
    /// It seeks to disturb few agents, not to finish soon: one whose path no longer serves goes round the others,
    /// or waits for them, if it can at all. No other path changes that would fit beside the new ones.
    ///
    /// It fails if the rest of `plan` is illegal, if the changes make no puzzle, as with a wall under an agent, or if
    /// they break the path of a pinned agent.
    pub fn replan(
        &self,
        plan: &Plan,
        step: usize,
        changes: &Changes,
        limits: &Limits,
    ) -> Result<Replan, Error> {
        let rest = self.rest_of(plan, step)?;
        let puzzle = Self { inner: changes.apply(self, &rest)? };
        let holds = changes.holds(&puzzle.inner, &rest)?;
        let new = match mend(&puzzle.inner, &rest, &holds, limits) {
            Ok(plan) => plan,
            Err(status) => {
                return self
                    .check(plan)
                    .map(|_| Replan { puzzle, plan: None, rerouted: Vec::new(), status })
                    .map_err(illegal);
            }
        };
        // One replay vouches for both plans, as far as the old one matters.
        if let Err(fault) = puzzle.check(&new) {
            self.check(plan).map_err(illegal)?;
            panic!("a legal plan was mended into an illegal one: {fault}");
        }
        let moves = |path: &'_ [Cell]| path[..=arrival(path)].to_vec();
        let rerouted =
            (0..holds.len()).filter(|&agent| moves(&rest.paths[agent]) != moves(&new.paths[agent])).collect();
        Ok(Replan { puzzle, plan: Some(new), rerouted, status: Status::Feasible })
    }

    /// The paths from `step` on, if each is a walk to its goal.
    fn rest_of(&self, plan: &Plan, step: usize) -> Result<Plan, Error> {
        let is_walk = |(agent, path): (usize, &Vec<Cell>)| {
            still_serves(&self.inner, agent, path)
                && path.windows(2).all(|step| step[0].distance(step[1]) <= 1)
        };
        if plan.paths.len() != self.agents().len() || !plan.paths.iter().enumerate().all(is_walk) {
            self.check(plan).map_err(illegal)?;
        }
        Ok(Plan { paths: plan.paths.iter().map(|path| path[step.min(path.len() - 1)..].to_vec()).collect() })
    }
}

fn illegal(fault: crate::Fault) -> Error {
    Error::argument(format!("the plan to be mended is illegal: {fault}"))
}

#[cfg(test)]
mod tests {
    use gridwright_base::Random;

    use super::*;
    use crate::Input;
    use crate::ghosts::{Algorithm, Generator};

    fn limits() -> Limits {
        Limits::new().nodes(2_000_000).threads(1)
    }

    fn solved(text: &str) -> (Puzzle, Plan) {
        let puzzle = Puzzle::read(Input::text(text)).unwrap();
        let plan = puzzle.solve(Algorithm::default(), &limits()).plan().unwrap().clone();
        (puzzle, plan)
    }

    #[test]
    fn a_parked_agent_steps_aside_unless_it_is_pinned() {
        let (puzzle, plan) = solved("6 2 2\naA.Bb.\n###.##\n");
        let changes = Changes::new().goal(0, Cell::new(0, 5));
        assert_eq!(puzzle.replan(&plan, 9, &changes, &limits()).unwrap().rerouted, [0, 1]);
        let pinned = puzzle.replan(&plan, 9, &changes.pin(1), &limits()).unwrap();
        assert_eq!((pinned.status, pinned.plan), (Status::Unknown, None));
    }

    #[test]
    fn a_stopped_agent_stays_even_where_a_parked_one_steps_aside() {
        let (hall, plan) = solved("5 2 2\nab.BA\n.....\n");
        let (here, changes) = (plan.position(1, 1).unwrap(), Changes::new);
        for changes in [changes().stop(1), changes().goal(1, here), changes().pin(1).goal(1, here)] {
            let new = hall.replan(&plan, 1, &changes, &limits()).unwrap().plan.unwrap();
            assert_eq!((new.arrival(1), new.position(1, 0)), (Some(0), Some(here)));
        }
        let all = hall.replan(&plan, 1, &changes().stop(0).stop(1), &limits()).unwrap();
        assert_eq!(all.plan.unwrap().makespan(), 0);

        let (corridor, plan) = solved("5 2 2\nab.AB\n##.##\n");
        let status = |changes| corridor.replan(&plan, 0, &changes, &limits()).map(|replan| replan.status);
        assert_eq!(status(changes().goal(1, Cell::new(0, 1))).unwrap(), Status::Feasible);
        assert_eq!(status(changes().stop(1)).unwrap(), Status::Unsolvable);
        assert!(status(changes().stop(1).pin(0)).unwrap_err().cause().contains("stopped agent"));
    }

    #[test]
    fn walls_open_and_close() {
        let (puzzle, plan) = solved("4 3 2\na..A\n.##.\nbB#.\n");
        let closed = Changes::new().close(Cell::new(0, 2));
        assert_eq!(puzzle.replan(&plan, 1, &closed, &limits()).unwrap().status, Status::Unsolvable);
        let replan =
            puzzle.replan(&plan, 1, &closed.open(Cell::new(1, 1)).open(Cell::new(1, 2)), &limits()).unwrap();
        let new = replan.plan.unwrap();
        assert_eq!(
            (replan.rerouted, new.position(0, 0), new.arrival(0)),
            (vec![0], Some(Cell::new(0, 1)), Some(4))
        );
        assert_eq!((new.position(0, 99), new.position(2, 0)), (Some(Cell::new(0, 3)), None));
    }

    #[test]
    fn what_makes_no_sense_is_refused() {
        let (puzzle, plan) = solved("4 2 2\na..A\nb..B\n");
        let refusal =
            |plan: &Plan, changes| puzzle.replan(plan, 0, &changes, &limits()).unwrap_err().to_string();
        assert!(refusal(&plan, Changes::new().pin(2)).contains("no agent 2"));
        assert!(refusal(&plan, Changes::new().close(Cell::new(5, 5))).contains("off the map"));
        assert!(refusal(&plan, Changes::new().goal(0, Cell::new(1, 3))).contains("same goal"));
        assert!(refusal(&plan, Changes::new().close(Cell::new(0, 1)).pin(0)).contains("is pinned"));
        let path = |rows: [u16; 6]| {
            rows.into_iter().zip([0, 1, 1, 1, 2, 3]).map(|(row, column)| Cell::new(row, column)).collect()
        };
        let colliding = Plan { paths: vec![path([0, 0, 1, 0, 0, 0]), path([1; 6])] };
        for wrong in [colliding, Plan::default(), Plan { paths: vec![vec![]; 2] }] {
            assert!(refusal(&wrong, Changes::new()).contains("illegal"));
        }
    }

    /// Breadth-first search says which changed puzzles have a plan.
    #[test]
    fn a_plan_is_found_whenever_one_exists_and_keeps_what_fits() {
        let (mut random, mut disturbances, mut proofs) = (Random::new(1), 0, 0);
        for seed in 0..150 {
            let shape = ["tree", "loops", "corridor"][seed % 3].parse().unwrap();
            let Ok(puzzle) =
                Generator::new().shape(shape).size(6, 7).agents(3 + seed % 2).generate(seed as u64)
            else {
                continue;
            };
            let Some(plan) = puzzle.solve(Algorithm::default(), &limits()).plan().cloned() else { continue };
            let cells: Vec<Cell> = puzzle.inner.maze().open_cells().collect();
            let (step, mut changes) =
                (random.below(plan.makespan() + 2), Changes::new().goal(0, random.pick(&cells)));
            if random.chance(0.3) {
                changes = changes.close(random.pick(&cells));
            }
            let Ok(replan) = puzzle.replan(&plan, step, &changes, &limits()) else { continue };
            let truth = replan
                .puzzle
                .solve("bfs".parse::<Algorithm>().unwrap(), &Limits::new().time(std::time::Duration::MAX))
                .status();
            assert_eq!(
                replan.status,
                if truth == Status::Optimal { Status::Feasible } else { truth },
                "seed {seed}"
            );
            proofs += usize::from(truth == Status::Unsolvable);
            let Some(new) = replan.plan else { continue };
            let rest = puzzle.rest_of(&plan, step).unwrap().paths;
            for &agent in &replan.rerouted {
                let mut paths = new.paths.clone();
                paths[agent] = rest[agent].clone();
                assert!(replan.puzzle.check(&Plan::new(paths).unwrap()).is_err(), "seed {seed}");
                disturbances += usize::from(agent > 0);
            }
            if let Ok(pinned) = puzzle.replan(&plan, step, &changes.pin(1), &limits()) {
                assert!(!pinned.rerouted.contains(&1), "seed {seed}");
            }
        }
        assert!(disturbances > 10 && proofs > 3, "{disturbances} {proofs}");
    }
}
