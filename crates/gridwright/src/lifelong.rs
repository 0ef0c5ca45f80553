//! Lifelong path finding: a robot that reaches its goal is given another, and a planner chooses one step at a time.
//!
//! A [`Planner`] is shown the robots as they are, and answers with a legal [`Action`] for each. It can drive real
//! robots, or a [`Simulation`] of a [`Problem`].
//!
//! ```
//! use gridwright::Limits;
//! use gridwright::lifelong::{Algorithm, Planner, Problem, Rules, Shape, Simulation};
//!
//! let problem = Problem::scatter(Shape::Warehouse.floor(9, 20, 0)?, 20, 1000, 0)?;
//! let mut simulation = Simulation::new(problem, Rules::default());
//! let mut planner = Planner::for_simulation(&simulation, Algorithm::Auto, &Limits::new().nodes(5000))?;
//! for _ in 0..50 {
//!     let actions = planner.step(simulation.robots(), simulation.closed())?;
//!     simulation.step(&actions, planner.last_step_time())?;
//! }
//! assert!(simulation.goals() > 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use gridwright_ghosts::lifelong as inner;
use gridwright_ghosts::lifelong::format::{self, Part, ProblemFile};
pub use gridwright_ghosts::lifelong::format::{Replayed, write_floor, write_result};
pub use gridwright_ghosts::lifelong::{
    Action, Algorithm, Fault, Floor, Ground, Heading, Invalid, Moves, Pose, Problem, Robot, Rules, Shape,
    Simulation, Summary,
};

use crate::{Cell, Error, Input, Limits};

/// The time for a step, where the limits name neither a time nor nodes.
pub const DEFAULT_STEP_TIME: Duration = Duration::from_millis(100);

/// Chooses a fleet's steps.
pub struct Planner(inner::Planner);

impl Planner {
    /// Prepares for a fleet like `robots`: it lays out lanes for so many robots with such goals.
    ///
    /// `limits` are those of one step, by default [`DEFAULT_STEP_TIME`]. Preparing takes up to 200 times as much.
    pub fn new(
        floor: Floor,
        rules: Rules,
        algorithm: Algorithm,
        robots: &[Robot],
        limits: &Limits,
    ) -> Result<Self, Error> {
        let limits = match (limits.time, limits.nodes) {
            (None, None) => limits.clone().time(DEFAULT_STEP_TIME),
            _ => limits.clone(),
        };
        Ok(Self(inner::Planner::new(floor, rules, algorithm, robots, limits.resolve())?))
    }

    /// A planner for the floor, rules and robots of `simulation`. It sees no goal before the simulation shows it.
    pub fn for_simulation(
        simulation: &Simulation,
        algorithm: Algorithm,
        limits: &Limits,
    ) -> Result<Self, Error> {
        Self::new(
            simulation.problem().floor().clone(),
            simulation.rules(),
            algorithm,
            simulation.robots(),
            limits,
        )
    }

    /// A legal action for each of `robots`, by which none enters a `closed` cell.
    ///
    /// The robots need not be where the last step would have put them, nor as many. It is an error if one stands on
    /// a wall or on another, or has its goal on a wall.
    pub fn step(&mut self, robots: &[Robot], closed: &[Cell]) -> Result<Vec<Action>, Error> {
        Ok(self.0.step(robots, closed)?)
    }

    /// How long the last call of [`Self::step`] took.
    pub fn last_step_time(&self) -> Duration {
        self.0.last_step_time()
    }

    /// Plans the next step of `simulation` and takes it. Returns how many goals it reached.
    pub fn advance(&mut self, simulation: &mut Simulation) -> Result<usize, Error> {
        let actions = self.step(simulation.robots(), simulation.closed())?;
        simulation.step(&actions, self.last_step_time()).map_err(Error::argument)
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Planner").finish_non_exhaustive()
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::argument(invalid)
    }
}

/// Reads a MovingAI map, in which `>`, `v`, `<` and `^` are one-way cells.
pub fn read_floor(input: Input) -> Result<Floor, Error> {
    input.parse(format::read_floor)
}

/// Reads a problem's JSON file, and the three files that it names.
pub fn read_problem(path: impl AsRef<Path>) -> Result<Problem, Error> {
    read_problem_and_paths(path.as_ref()).map(|(problem, _)| problem)
}

/// A problem, and the paths of its map, agents and tasks.
pub(crate) fn read_problem_and_paths(path: &Path) -> Result<(Problem, Vec<PathBuf>), Error> {
    let mut paths = Vec::new();
    let open = |name: &str| {
        paths.push(path.with_file_name(name));
        let cure = || format!("{} names it, relative to its own folder", path.display());
        Input::file(path.with_file_name(name)).map_err(|error| error.with_cure(cure()))
    };
    Ok((read_problem_from(Input::file(path)?, open)?, paths))
}

/// Reads a problem's JSON, and calls `open` with the name of each file that it names.
pub fn read_problem_from<'a>(
    input: Input,
    mut open: impl FnMut(&str) -> Result<Input<'a>, Error>,
) -> Result<Problem, Error> {
    let file = input.parse(ProblemFile::read)?;
    let (map, agents, tasks) = (open(&file.map_file)?, open(&file.agent_file)?, open(&file.task_file)?);
    file.problem(map.reader, agents.reader, tasks.reader).map_err(|(part, error)| match part {
        Part::Map => Error::input(&map.name, error),
        Part::Agents => Error::input(&agents.name, error),
        Part::Tasks => Error::input(&tasks.name, error),
    })
}

/// The name and the text of each file of `problem`: `stem` with `.map`, `.agents`, `.tasks` and last `.json`.
pub fn problem_files(problem: &Problem, stem: &str) -> [(String, Vec<u8>); 4] {
    let (file, floor) = (ProblemFile::of(problem, stem), problem.floor());
    let text = |write: &dyn Fn(&mut Vec<u8>) -> io::Result<()>| crate::support::in_memory(write);
    [
        (file.map_file.clone(), text(&|out| write_floor(out, floor))),
        (file.agent_file.clone(), text(&|out| format::write_cells(out, floor, problem.starts()))),
        (file.task_file.clone(), text(&|out| format::write_cells(out, floor, problem.tasks()))),
        (format!("{stem}.json"), text(&|out| file.write(out))),
    ]
}

/// Reads a result of `problem`, ours or the League's, and carries it out by the rules. Robots must leave a gap if
/// `gap` or the result says so.
pub fn read_result(input: Input, problem: &Problem, gap: bool) -> Result<Replayed, Error> {
    input.parse(|reader| format::read_result(reader, problem, gap))
}
