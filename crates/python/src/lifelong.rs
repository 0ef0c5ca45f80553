//! Lifelong problems, their simulation and their planner. Actions and headings are numbers here.

use std::path::PathBuf;
use std::time::Duration;

use gridwright::lifelong::{self, Action, Floor, Heading, Moves, Pose, Robot, Rules, Shape};
use gridwright::{Cancel, Cell, Input};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{IllegalPlan, OrRaise, cell, named, pair, text};
use crate::search::{LimitValues, watch};

type Cells = Vec<[i64; 2]>;

/// Each robot's cell, heading, goal and whether it is broken. A goal whose row is negative is none.
type Fleet = (Cells, Vec<usize>, Cells, Vec<bool>);

/// The actions by their numbers. Those of plain moves are POGEMA's.
fn numbered(moves: Moves) -> &'static [Action] {
    use {Action::*, Heading::*};
    match moves {
        Moves::Turning => &[Wait, Forward, Clockwise, Anticlockwise],
        Moves::Plain => &[Wait, Go(North), Go(South), Go(West), Go(East)],
    }
}

fn refusal(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn rules(moves: &str, gap: bool) -> PyResult<Rules> {
    Ok(Rules { moves: named(moves)?, gap })
}

fn cells(cells: Cells) -> PyResult<Vec<Cell>> {
    cells.into_iter().map(cell).collect()
}

fn floor(rows: &[String]) -> PyResult<Floor> {
    let width = rows.first().map_or(0, |row| row.chars().count());
    let map = format!("height {}\nwidth {width}\n{}", rows.len(), rows.join("\n"));
    lifelong::read_floor(Input::text(&map)).map_err(|error| refusal(error.cause()))
}

fn robots((cells, headings, goals, broken): Fleet) -> PyResult<Vec<Robot>> {
    if [headings.len(), goals.len(), broken.len()] != [cells.len(); 3] {
        return Err(refusal("the cells, headings, goals and broken flags must be equally many"));
    }
    let robot = |agent: usize| {
        let heading = Heading::ALL.get(headings[agent]).ok_or_else(|| refusal("a heading is from 0 to 3"))?;
        let goal = if goals[agent][0] < 0 { None } else { Some(cell(goals[agent])?) };
        Ok(Robot {
            pose: Pose { cell: cell(cells[agent])?, heading: *heading },
            goal,
            is_broken: broken[agent],
        })
    };
    (0..cells.len()).map(robot).collect()
}

#[pyclass(frozen, name = "LifelongProblem")]
pub struct Problem(lifelong::Problem);

#[pymethods]
impl Problem {
    #[new]
    fn new(rows: Vec<String>, starts: Cells, tasks: Cells) -> PyResult<Self> {
        lifelong::Problem::new(floor(&rows)?, cells(starts)?, cells(tasks)?).map(Self).map_err(refusal)
    }

    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        lifelong::read_problem(path).map(Self).or_raise()
    }

    #[staticmethod]
    fn generate(
        shape: &str,
        rows: usize,
        columns: usize,
        agents: usize,
        tasks: u32,
        seed: u64,
    ) -> PyResult<Self> {
        let floor = named::<Shape>(shape)?.floor(rows, columns, seed);
        let problem = floor.and_then(|floor| lifelong::Problem::scatter(floor, agents, tasks as usize, seed));
        problem.map(Self).map_err(refusal)
    }

    fn floor(&self) -> Vec<String> {
        let map = lifelong::floor_text(self.0.floor());
        map.lines().skip_while(|&line| line != "map").skip(1).map(str::to_owned).collect()
    }

    fn starts(&self) -> Vec<(u16, u16)> {
        self.0.starts().iter().copied().map(pair).collect()
    }

    fn tasks(&self) -> Vec<(u16, u16)> {
        self.0.tasks().iter().copied().map(pair).collect()
    }
}

#[pyclass(name = "LifelongSimulation")]
pub struct Simulation(lifelong::Simulation);

#[pymethods]
impl Simulation {
    #[new]
    fn new(problem: &Problem, moves: &str, gap: bool) -> PyResult<Self> {
        Ok(Self(lifelong::Simulation::new(problem.0.clone(), rules(moves, gap)?)))
    }

    /// For each robot: its row, column and heading, its goal's row and column, and 1 if it is broken.
    fn robots(&self) -> Vec<[u16; 6]> {
        let numbers = |&Robot { pose: Pose { cell, heading }, goal, is_broken }: &Robot| {
            let goal = goal.unwrap_or(cell);
            [cell.row, cell.column, heading as u16, goal.row, goal.column, is_broken.into()]
        };
        self.0.robots().iter().map(numbers).collect()
    }

    fn set_broken(&mut self, agent: usize, is_broken: bool) {
        self.0.set_broken(agent, is_broken);
    }

    fn step(
        &mut self,
        numbers: Vec<usize>,
        late: Vec<usize>,
        closed: Cells,
        seconds: f64,
    ) -> PyResult<usize> {
        let known = numbered(self.0.rules().moves);
        let actions: Option<Vec<Action>> = numbers.iter().map(|&number| known.get(number).copied()).collect();
        let actions =
            actions.ok_or_else(|| refusal(format!("an action is from 0 to {}", known.len() - 1)))?;
        let (actions, step) = (self.0.delayed(&actions, late), self.0.steps() + 1);
        self.0.set_closed(cells(closed)?);
        let planning = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        self.0.step(&actions, planning).map_err(|fault| IllegalPlan::new_err((fault.to_string(), step)))
    }

    fn summary(&self) -> String {
        serde_json::json!(self.0.summary()).to_string()
    }

    fn result(&self) -> PyResult<String> {
        text(|out| lifelong::write_result(out, &self.0))
    }
}

#[pyclass(name = "LifelongPlanner")]
pub struct Planner {
    planner: lifelong::Planner,
    moves: Moves,
}

#[pymethods]
impl Planner {
    #[new]
    fn new(
        py: Python,
        rows: Vec<String>,
        fleet: Fleet,
        moves: &str,
        gap: bool,
        algorithm: &str,
        limits: LimitValues,
    ) -> PyResult<Self> {
        let (floor, rules, robots, cancel) =
            (floor(&rows)?, rules(moves, gap)?, robots(fleet)?, Cancel::default());
        let (algorithm, limits) = (named(algorithm)?, limits.limits(&cancel)?);
        let prepare = || lifelong::Planner::new(floor, rules, algorithm, &robots, &limits);
        let (planner, exception) = watch(py, &cancel, |_| Ok(()), prepare)?;
        Ok(Self { planner: exception.map_or(planner.map_err(refusal), Err)?, moves: rules.moves })
    }

    fn step(&mut self, py: Python, fleet: Fleet, closed: Cells) -> PyResult<(Vec<usize>, f64)> {
        let (robots, closed) = (robots(fleet)?, cells(closed)?);
        let actions = py.detach(|| self.planner.step(&robots, &closed)).map_err(refusal)?;
        let number = |action: &Action| numbered(self.moves).iter().position(|known| known == action);
        Ok((actions.iter().filter_map(number).collect(), self.planner.last_step_time().as_secs_f64()))
    }
}
