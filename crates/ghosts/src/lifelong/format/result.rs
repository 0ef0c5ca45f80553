//! A run's result: one JSON object, which the League's viewer PlanViz opens.

use std::io::{self, Write};
use std::time::Duration;

use gridwright_base::Cell;
use gridwright_base::text::{InputError, Kind, Passage, Reader};
use serde::Deserialize;

use crate::format::json;
use crate::lifelong::{Action, Fault, Moves, Problem, Rules, Simulation};

/// Each action with its letter. As in PlanViz, `U` is the next row.
fn letters(moves: Moves) -> impl Iterator<Item = (&'static str, Action)> {
    let letters = match moves {
        Moves::Turning => "W F R C",
        Moves::Plain => "W R U L D",
    };
    letters.split(' ').zip(moves.actions().iter().copied())
}

fn model(moves: Moves) -> &'static str {
    match moves {
        Moves::Turning => "MAPF_T",
        Moves::Plain => "MAPF",
    }
}

/// What is read of a result. The rest follows from it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResultFile {
    action_model: String,
    #[serde(default)]
    gap: bool,
    start: Vec<(i64, i64, String)>,
    num_task_finished: Option<usize>,
    actual_paths: Vec<String>,
    #[serde(default)]
    planner_times: Vec<f64>,
}

/// A result, carried out by the rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replayed {
    /// The run, up to any illegal step.
    pub simulation: Simulation,
    /// What is wrong with the result.
    pub fault: Option<Fault>,
}

/// Replays a result of `problem`. Robots must leave a gap if `gap` or the result says so.
pub fn read_result(mut reader: Reader, problem: &Problem, gap: bool) -> Result<Replayed, InputError> {
    reader.expect("a lifelong result", |kind| kind == Kind::LifelongResult)?;
    let passage = Passage::read(&mut reader, |_| false)?;
    let file: ResultFile = json::parse(&passage, "a lifelong result")?;
    let Some(moves) = Moves::all().find(|&moves| model(moves) == file.action_model) else {
        return Err(passage.error_at("actionModel", "the action model must be `MAPF_T` or `MAPF`"));
    };
    file.match_with(problem)
        .map_err(|cause| passage.error_at("start", cause).with_cure("it may be another problem's result"))?;
    let paths = file.paths(moves).map_err(|cause| passage.error_at("actualPaths", cause))?;
    let mut simulation = Simulation::new(problem.clone(), Rules { moves, gap: gap || file.gap });
    for step in 0..paths[0].len() {
        let seconds =
            file.planner_times.get(step).and_then(|&seconds| Duration::try_from_secs_f64(seconds).ok());
        if let Err(fault) =
            simulation.step(&Vec::from_iter(paths.iter().map(|path| path[step])), seconds.unwrap_or_default())
        {
            return Ok(Replayed { simulation, fault: Some(fault) });
        }
    }
    let reached = simulation.goals();
    let fault = file
        .num_task_finished
        .filter(|&claimed| claimed != reached)
        .map(|claimed| Fault::Miscounted { claimed, reached });
    Ok(Replayed { simulation, fault })
}

impl ResultFile {
    fn match_with(&self, problem: &Problem) -> Result<(), String> {
        let (found, wanted) = (self.start.len(), problem.starts().len());
        if found != wanted {
            return Err(format!("the result has {found} agents, but the problem has {wanted}"));
        }
        for (agent, ((row, column, heading), cell)) in self.start.iter().zip(problem.starts()).enumerate() {
            if (*row, *column, &**heading) != (cell.row.into(), cell.column.into(), "E") {
                let wanted = format!("[{}, {}] facing E", cell.row, cell.column);
                return Err(format!(
                    "agent {agent} starts at [{row}, {column}] facing {heading}, but the problem has it at {wanted}"
                ));
            }
        }
        Ok(())
    }

    fn paths(&self, moves: Moves) -> Result<Vec<Vec<Action>>, String> {
        let (found, wanted) = (self.actual_paths.len(), self.start.len());
        if found != wanted {
            return Err(format!("there are {found} paths for {wanted} agents"));
        }
        // `T` is the League's mark for a step that was not planned in time.
        let known = Vec::from_iter(letters(moves).chain([("T", Action::Wait)]));
        let action = |word: &str| known.iter().find(|known| known.0 == word.trim()).map(|known| known.1);
        let unknown =
            format!("an action that is none of {}", String::from_iter(letters(moves).map(|known| known.0)));
        let mut paths: Vec<Vec<Action>> = Vec::new();
        for (agent, text) in self.actual_paths.iter().enumerate() {
            let path: Option<_> = text.split_terminator(',').map(action).collect();
            paths.push(path.ok_or_else(|| format!("agent {agent} has {unknown}"))?);
            let (found, wanted) = (paths[agent].len(), paths[0].len());
            if found != wanted {
                return Err(format!("agent {agent} takes {found} steps, but agent 0 takes {wanted}"));
            }
        }
        Ok(paths)
    }
}

/// Writes a line for each key, and for each agent within the long lists.
pub fn write_result(mut out: impl Write, simulation: &Simulation) -> io::Result<()> {
    let (problem, Rules { moves, gap }, steps) =
        (simulation.problem(), simulation.rules(), simulation.steps());
    let agents = problem.starts().len();
    let shown = shown_tasks(simulation);
    let mut task_numbers = vec![Vec::new(); agents];
    shown.iter().enumerate().for_each(|(task, &(_, agent, _))| task_numbers[agent].push(task));
    let known = Vec::from_iter(letters(moves));
    let letter = |action| known.iter().find(|known| known.1 == action).map_or("W", |known| known.0);
    let path = |agent| format!("\"{}\"", Vec::from_iter(simulation.actions(agent).map(letter)).join(","));
    let events = |agent: usize| {
        let arrivals = simulation.arrivals()[agent].iter().enumerate();
        let later = arrivals.map(|(number, step)| {
            let [done, next] = [number, number + 1].map(|number| task_numbers[agent][number]);
            format!(",[{done},{step},\"finished\"],[{next},{step},\"assigned\"]")
        });
        format!("[[{agent},0,\"assigned\"]{}]", String::from_iter(later))
    };
    let start =
        |agent: usize| format!("[{},{},\"E\"]", problem.starts()[agent].row, problem.starts()[agent].column);
    let (model, goals, cost) = (model(moves), simulation.goals(), steps * agents);
    writeln!(out, r#"{{"actionModel": "{model}", "gap": {gap}, "AllValid": "Yes", "errors": [],"#)?;
    writeln!(
        out,
        r#""teamSize": {agents}, "numTaskFinished": {goals}, "makespan": {steps}, "sumOfCost": {cost},"#
    )?;
    let lists: [(&str, &dyn Fn(usize) -> String); 4] =
        [("start", &start), ("actualPaths", &path), ("plannerPaths", &path), ("events", &events)];
    for (key, entry) in lists {
        write!(out, "\"{key}\": [")?;
        (0..agents)
            .try_for_each(|agent| write!(out, "{}\n{}", if agent > 0 { "," } else { "" }, entry(agent)))?;
        writeln!(out, "],")?;
    }
    let tasks =
        shown.iter().enumerate().map(|(task, (_, _, cell))| format!("[{task},{},{}]", cell.row, cell.column));
    writeln!(out, "\"tasks\": [{}],", Vec::from_iter(tasks).join(","))?;
    let seconds = simulation.step_times().iter().map(|time| format!("{:.6}", time.as_secs_f64()));
    writeln!(out, "\"plannerTimes\": [{}]}}", Vec::from_iter(seconds).join(","))
}

/// The time, agent and cell of each goal that was shown, in order. PlanViz wants tasks numbered without holes.
fn shown_tasks(simulation: &Simulation) -> Vec<(u32, usize, Cell)> {
    let mut shown = Vec::new();
    for (agent, arrivals) in simulation.arrivals().iter().enumerate() {
        let times = [0].iter().chain(arrivals).enumerate();
        shown.extend(times.map(|(reached, &time)| (time, agent, simulation.problem().goal(agent, reached))));
    }
    shown.sort_unstable();
    shown
}
