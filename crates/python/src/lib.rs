//! `gridwright._native`: the library in plain Python values. The package in `python/` gives it its shape.

mod batch;
mod convert;
mod ghosts;
mod lifelong;
mod replan;
mod search;
mod town;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        batch::{Run, perform},
        ghosts::{Puzzle, ghosts_algorithms, ghosts_formats, ghosts_objectives},
        lifelong::{Planner, Problem, Simulation},
        replan::replan,
        town::{Game, Position, read_plan, town_algorithms},
    };

    #[pymodule_export]
    const VERSION: &str = gridwright::VERSION;

    #[pyfunction]
    fn cores() -> usize {
        gridwright::Limits::new().threads_allowed()
    }

    #[pyfunction]
    fn default_memory() -> u64 {
        gridwright::Limits::new().memory_allowed()
    }

    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| gridwright::cli::run(arguments))
    }
}
