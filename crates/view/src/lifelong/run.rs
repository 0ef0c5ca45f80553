//! Fleets as the application opens them, and planning their steps while a page watches.

use std::time::Duration;

use gridwright_base::text::Reader;
use gridwright_base::{Cell, Limits};
use gridwright_ghosts::lifelong::format::{read_floor, write_result};
use gridwright_ghosts::lifelong::{Algorithm, Moves, Planner, Problem, Rules, Shape, Simulation};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use super::replay::{FleetReplay, letter};
use crate::{Listener, Opening, PlayedMaze, Refusal, Work};

/// A problem as a page holds it.
#[derive(Deserialize)]
pub struct PlayedFleet {
    map: String,
    maze: PlayedMaze,
    tasks: Vec<Cell>,
}

/// The run so far, as [`FleetReplay`] gives it.
#[derive(Deserialize)]
struct Question {
    #[serde(flatten)]
    fleet: PlayedFleet,
    turns: bool,
    gap: bool,
    moves: Vec<String>,
    times: Vec<f64>,
    /// How many more steps to plan, and the seconds for each.
    #[serde(default)]
    more: (usize, f64),
}

impl Opening {
    pub(crate) fn fresh_fleet(seed: u64) -> Self {
        let problem =
            Shape::Warehouse.floor(15, 25, seed).and_then(|floor| Problem::scatter(floor, 50, 5000, seed));
        let simulation = Simulation::new(problem.expect("the warehouse has room"), Rules::default());
        Self::of("A generated warehouse", Work::fleet(&FleetReplay::new(&simulation, None)))
    }
}

impl Work {
    pub fn fleet(replay: &FleetReplay) -> Self {
        let (steps, is_illegal) = (replay.simulation.steps(), replay.mishap.is_some());
        let at = if is_illegal { steps } else { 0 };
        Self { kind: "fleet", state: replay.data(), at, planned: steps > 0 || is_illegal }
    }
}

impl PlayedFleet {
    pub fn problem(&self) -> Result<Problem, Refusal> {
        let floor = read_floor(Reader::new(self.map.as_bytes()))?;
        Ok(Problem::new(floor, self.maze.starts.clone(), self.tasks.clone())?)
    }
}

impl Question {
    fn simulation(&self) -> Result<Simulation, Refusal> {
        let moves = if self.turns { Moves::Turning } else { Moves::Plain };
        let mut simulation = Simulation::new(self.fleet.problem()?, Rules { moves, gap: self.gap });
        for (step, &seconds) in self.times.iter().enumerate() {
            let actions = simulation.robots().iter().zip(&self.moves).map_while(|(robot, letters)| {
                let wanted = char::from(*letters.as_bytes().get(step)?);
                moves.actions().iter().copied().find(|&action| letter(robot.pose, action) == wanted)
            });
            simulation.step(&Vec::from_iter(actions), Duration::try_from_secs_f64(seconds)?)?;
        }
        Ok(simulation)
    }
}

pub fn answer(route: &str, body: &[u8], limits: &Limits, listener: &Listener) -> Result<Value, Refusal> {
    let question = from_slice::<Question>(body)?;
    let simulation = question.simulation()?;
    match route {
        "run" => run(simulation, question.more, limits, listener),
        "write" => {
            let mut text = Vec::new();
            write_result(&mut text, &simulation)?;
            Ok(json!(String::from_utf8_lossy(&text)))
        }
        _ => Err(Refusal::no_route()),
    }
}

/// Tells each step as it is taken, and all of them at the end: its letters, who reached a goal, and its seconds.
fn run(
    mut simulation: Simulation,
    (steps, seconds): (usize, f64),
    limits: &Limits,
    listener: &Listener,
) -> Result<Value, Refusal> {
    simulation.problem().check_steps(simulation.steps().saturating_add(steps))?;
    let time = Some(Duration::try_from_secs_f64(seconds.min(1.0))?);
    let each = Limits { time, observer: None, ..limits.clone() };
    let mut planner = Planner::for_simulation(&simulation, Algorithm::Auto, &each)?;
    let mut taken = Vec::new();
    while taken.len() < steps && !limits.cancel.is_cancelled() {
        let actions = planner.step(simulation.robots(), &[])?;
        let letters =
            simulation.robots().iter().zip(&actions).map(|(robot, &action)| letter(robot.pose, action));
        let letters = String::from_iter(letters);
        simulation.step(&actions, planner.last_step_time())?;
        let now = simulation.steps() as u32;
        let arrived = (0..actions.len()).filter(|&agent| simulation.arrivals()[agent].last() == Some(&now));
        taken.push(json!([letters, Vec::from_iter(arrived), planner.last_step_time().as_secs_f64()]));
        listener(taken[taken.len() - 1].clone());
    }
    Ok(json!({ "steps": taken }))
}
