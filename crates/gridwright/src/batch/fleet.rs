//! Lifelong problems as instances. A job's limits on time and nodes are those of one step.

use std::time::Instant;

use super::Row;
use super::task::{Finding, text};
use crate::lifelong::{self, Algorithm, Moves, Planner, Problem, Rules, Simulation};
use crate::{Error, Input, Limits, Status, Stop};

/// A problem, and how it is to be run.
#[derive(Clone, Debug)]
pub(super) struct Fleet {
    pub(super) problem: Problem,
    pub(super) steps: usize,
    pub(super) moves: Moves,
}

impl Fleet {
    pub(super) fn run(&self, algorithm: Algorithm, limits: &Limits) -> Result<Finding, Error> {
        self.problem.check_steps(self.steps)?;
        let (started, mut simulation) = (Instant::now(), Simulation::new(self.problem.clone(), self.rules()));
        let mut planner = Planner::for_simulation(&simulation, algorithm, limits)?;
        while simulation.steps() < self.steps {
            if limits.cancel.is_cancelled() {
                return Ok(Finding::unknown(Some(Stop::Cancelled)));
            }
            planner.advance(&mut simulation)?;
        }
        let mut finding = finding(&simulation);
        finding.row.seconds = started.elapsed().as_micros() as f64 / 1e6;
        // Its last steps may have been cut short.
        finding.row.stop = limits.cancel.is_cancelled().then(|| Stop::Cancelled.name().to_owned());
        Ok(finding)
    }

    /// Carries out a result, which must be legal and have just this job's steps and moves.
    pub(super) fn replay(&self, result: Input) -> Result<Simulation, Error> {
        let lifelong::Replayed { simulation, fault, .. } =
            lifelong::read_result(result, &self.problem, false)?;
        if let Some(fault) = fault {
            return Err(Error::argument(fault));
        }
        let (steps, moves) = (simulation.steps(), simulation.rules().moves);
        if (steps, moves) != (self.steps, self.moves) {
            let (given, wanted) = (moves.name(), self.moves.name());
            return Err(Error::argument(format!(
                "the result has {steps} {given} steps, not {} {wanted} ones",
                self.steps
            )));
        }
        Ok(simulation)
    }

    fn rules(&self) -> Rules {
        Rules { moves: self.moves, ..Rules::default() }
    }
}

pub(super) fn finding(simulation: &Simulation) -> Finding {
    let row = Row {
        status: Status::Feasible.name().to_owned(),
        value: Some(simulation.goals() as i64),
        ..Row::default()
    };
    Finding { row, history: Vec::new(), plan: Some(text(|out| lifelong::write_result(out, simulation))) }
}
