//! The ghosts puzzle.

use std::ffi::CString;
use std::time::Duration;

use gridwright::ghosts::{
    self, Algorithm, Cases, Certificate, Format, Generator, Maze, Objective, Options, Plan, Plans, Solution,
};
use gridwright::{Cell, Error, Limits};
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

use crate::convert::{OrRaise, Source, cell, named, pair, text};
use crate::search::{LimitValues, Searched, search};

pub type Paths = Vec<Vec<[i64; 2]>>;
pub type Pairs = Vec<Vec<(u16, u16)>>;

#[pyclass(frozen, eq, module = "gridwright._native")]
#[derive(PartialEq)]
pub struct Puzzle(pub ghosts::Puzzle);

#[pyfunction]
pub fn ghosts_algorithms() -> Vec<(&'static str, &'static str)> {
    Algorithm::all().map(|algorithm| (algorithm.name(), algorithm.summary())).collect()
}

#[pyfunction]
pub fn ghosts_objectives() -> Vec<(&'static str, &'static str)> {
    Objective::all().map(|objective| (objective.name(), objective.summary())).collect()
}

#[pyfunction]
pub fn ghosts_formats() -> Vec<(&'static str, &'static str)> {
    Format::all().map(|format| (format.name(), format.summary())).collect()
}

#[pymethods]
impl Puzzle {
    /// `walls` has a byte a cell, which is 0 where it is open.
    #[new]
    fn new(walls: Vec<Vec<u8>>, starts: Vec<[i64; 2]>, goals: Vec<[i64; 2]>) -> PyResult<Self> {
        let columns = walls.first().map_or(0, Vec::len);
        if walls.iter().any(|row| row.len() != columns) {
            return Err(PyValueError::new_err("the maze's rows differ in length"));
        }
        if starts.len() != goals.len() {
            return Err(PyValueError::new_err(format!(
                "there are {} starts but {} goals",
                starts.len(),
                goals.len()
            )));
        }
        let is_open = |cell: Cell| walls[usize::from(cell.row)][usize::from(cell.column)] == 0;
        let maze = Maze::new(walls.len(), columns, is_open).or_raise()?;
        ghosts::Puzzle::new(maze, cells(starts)?.into_iter().zip(cells(goals)?)).map(Self).or_raise()
    }

    #[staticmethod]
    fn read_cases(py: Python, source: Source) -> PyResult<Vec<Self>> {
        let read = || {
            let mut cases = Cases::new(source.open()?);
            Ok::<_, Error>((
                cases.by_ref().map(|case| case.map(Self)).collect::<Result<_, Error>>()?,
                cases.unread(),
            ))
        };
        let (cases, unread) = py.detach(read).or_raise()?;
        if let Some(remark) = unread {
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(remark)?, 2)?;
        }
        Ok(cases)
    }

    #[staticmethod]
    fn read_movingai(py: Python, map: Source, scenario: Source, agents: Option<usize>) -> PyResult<Self> {
        py.detach(|| ghosts::Puzzle::read_scenario(Maze::read_map(map.open()?)?, scenario.open()?, agents))
            .map(Self)
            .or_raise()
    }

    #[staticmethod]
    fn generate(
        py: Python,
        shape: &str,
        rows: usize,
        columns: usize,
        agents: usize,
        seed: u64,
    ) -> PyResult<Self> {
        py.detach(|| Generator::new().shape(shape.parse()?).size(rows, columns).agents(agents).generate(seed))
            .map(Self)
            .or_raise()
    }

    #[staticmethod]
    fn scatter(py: Python, map: Source, agents: usize, seed: u64) -> PyResult<Self> {
        py.detach(|| ghosts::Puzzle::scatter(Maze::read_map(map.open()?)?, agents, seed)).map(Self).or_raise()
    }

    /// The rows, drawn with `#` and `.`.
    fn maze(&self) -> Vec<String> {
        let maze = self.0.maze();
        let mark = |row, column| if maze.is_open(Cell::new(row as u16, column as u16)) { '.' } else { '#' };
        (0..maze.rows()).map(|row| (0..maze.columns()).map(|column| mark(row, column)).collect()).collect()
    }

    fn starts(&self) -> Vec<(u16, u16)> {
        self.0.agents().map(|(start, _)| pair(start)).collect()
    }

    fn goals(&self) -> Vec<(u16, u16)> {
        self.0.agents().map(|(_, goal)| pair(goal)).collect()
    }

    fn has_names(&self) -> bool {
        self.0.has_names()
    }

    fn to_contest(&self) -> PyResult<String> {
        self.0.to_contest().or_raise()
    }

    fn to_movingai(&self, map_name: &str) -> PyResult<(String, String)> {
        Ok((text(|out| self.0.maze().write_map(out))?, text(|out| self.0.write_scenario(out, map_name))?))
    }

    fn to_course(&self) -> PyResult<String> {
        text(|out| self.0.write_course(out))
    }

    fn to_yaml(&self) -> PyResult<String> {
        text(|out| self.0.write_yaml(out))
    }

    fn read_plan(&self, py: Python, source: Source, scenario: &str) -> PyResult<Option<Pairs>> {
        let read = || {
            let mut plans = Plans::new(source.open()?)?.select(scenario, Some(self.0.agents().len()))?;
            Ok::<_, Error>((plans.next_for(&self.0).transpose()?, plans.pass()?))
        };
        match py.detach(read).or_raise()? {
            (Some(plan), false) => Ok(plan.as_ref().map(pairs)),
            (None, _) => Err(PyValueError::new_err("the file is empty")),
            (_, true) => Err(PyValueError::new_err("the file holds more than one plan")),
        }
    }

    /// `account` is the objective, the bound, its reason and the seconds.
    fn format_plan(
        &self,
        py: Python,
        paths: Paths,
        format: &str,
        name: &str,
        account: (String, i64, String, f64),
    ) -> PyResult<String> {
        let (objective, bound, reason, seconds) = account;
        let (format, elapsed) = (named(format)?, Duration::try_from_secs_f64(seconds).unwrap_or_default());
        let solution = Solution::restore(&self.0, plan(paths)?, named(&objective)?, bound, &reason, elapsed)
            .or_raise()?;
        py.detach(|| text(|out| solution.write_plan(out, format, &self.0, name)))
    }

    /// `method` is the algorithm, the objective and whether to make a certificate, which comes as its file's text.
    fn solve(
        &self,
        py: Python,
        method: (String, String, bool),
        improve: Option<Paths>,
        limits: LimitValues,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<(Searched, Option<String>)> {
        let (algorithm, objective, certify) = method;
        let mut options = Options::new().algorithm(named(&algorithm)?).objective(named(&objective)?);
        if let Some(start) = improve.map(plan).transpose()? {
            self.0.check(&start).or_raise()?;
            options = options.improve(start);
        }
        let mut certificate = None;
        let solve = |limits: &Limits| {
            let solution = self.0.solve(options.certify(certify), limits);
            certificate = solution.certificate().cloned();
            solution
        };
        let searched =
            search(py, &limits, progress, solve, |solution, out| solution.write_json(out, &self.0))?;
        Ok((searched, certificate.map(|prices| text(|out| prices.write(out))).transpose()?))
    }

    fn check_certificate(&self, py: Python, source: Source) -> PyResult<Option<u64>> {
        py.detach(|| Certificate::read(source.open()?).map(|prices| prices.bound(&self.0))).or_raise()
    }

    fn check(&self, py: Python, paths: Paths, objective: &str) -> PyResult<u64> {
        let (plan, objective) = (plan(paths)?, named::<Objective>(objective)?);
        let makespan = py.detach(|| self.0.check(&plan)).or_raise()?;
        Ok(if objective.name() == "sum-of-costs" { plan.sum_of_costs() } else { makespan as u64 })
    }

    fn replay(&self, py: Python, paths: Paths, bound: Option<i64>) -> PyResult<String> {
        let plan = plan(paths)?;
        Ok(py.detach(|| self.0.replay_html(&plan, bound, "Ghosts")))
    }
}

fn cells(pairs: Vec<[i64; 2]>) -> PyResult<Vec<Cell>> {
    pairs.into_iter().map(cell).collect()
}

pub fn pairs(plan: &Plan) -> Pairs {
    plan.paths.iter().map(|path| path.iter().copied().map(pair).collect()).collect()
}

pub fn plan(paths: Paths) -> PyResult<Plan> {
    Plan::new(paths.into_iter().map(cells).collect::<PyResult<_>>()?).map_err(PyValueError::new_err)
}
