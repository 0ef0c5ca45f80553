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

use gridwright_ghosts::lifelong::format::{self, Part, ProblemFile};
pub use gridwright_ghosts::lifelong::format::{Replayed, floor_text, problem_files, write_result};
pub use gridwright_ghosts::lifelong::{
    Action, Algorithm, Fault, Floor, Ground, Heading, Invalid, Moves, Planner, Pose, Problem, Robot, Rules,
    Shape, Simulation, StepLimits, Summary,
};

use crate::{Error, Input, Limits};

/// The time for a step, where the limits name neither a time nor nodes.
pub const DEFAULT_STEP_TIME: Duration = Duration::from_millis(100);

impl StepLimits for Limits {
    fn of_step(&self) -> gridwright_base::Limits {
        match (self.time, self.nodes) {
            (None, None) => self.clone().time(DEFAULT_STEP_TIME).resolve(),
            _ => self.resolve(),
        }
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

/// Reads a result of `problem`, ours or the League's, and carries it out by the rules. Robots must leave a gap if
/// `gap` or the result says so.
pub fn read_result(input: Input, problem: &Problem, gap: bool) -> Result<Replayed, Error> {
    input.parse(|reader| format::read_result(reader, problem, gap))
}
