//! Writing a search's outcome in each format.

use std::io::{self, Write};

use gridwright_base::text::Notation;
use gridwright_base::{Cell, Outcome};

use super::super::yaml;
use super::notation::{Format, STEPS, letter};
use super::{schedule, tracker};
use crate::rules::{arrival, place};
use crate::{Objective, Plan, Puzzle, known_sum_of_costs_bound, sum_of_costs_bound};

/// Writes one case. LaCAM's format records `map_name`, and the tracker's takes it as the scenario's name.
pub fn write(
    out: &mut impl Write,
    format: Format,
    puzzle: &Puzzle,
    outcome: &Outcome<Plan>,
    map_name: &str,
) -> io::Result<()> {
    if format == Format::Yaml {
        writeln!(out, "{}", yaml::MARKER)?;
    }
    match (format, &outcome.plan) {
        (Format::Tracker, plan) => {
            let bound = known_sum_of_costs_bound(puzzle, outcome);
            writeln!(out, "{}", tracker::HEADER)?;
            tracker::write_row(out, map_name, puzzle.agents().len(), Some(bound), plan.as_ref())
        }
        (Format::Yaml, Some(plan)) => schedule::write(out, puzzle, plan),
        (Format::Lacam, _) => write_lacam(out, puzzle, outcome, map_name),
        (_, None) => writeln!(out, "{}: {} ({})", Notation::NO_PLAN, outcome.status.name(), outcome.proof),
        (Format::Eecbs, Some(plan)) => write_eecbs(out, plan),
        (Format::Moves, Some(plan)) => {
            let (makespan, sum, proof) = (plan.makespan(), plan.sum_of_costs(), &outcome.proof);
            if outcome.objective == Objective::SumOfCosts.name() {
                writeln!(
                    out,
                    "# makespan {makespan}\n# sum of costs {sum}, at least {}: {proof}",
                    outcome.bound
                )?;
            } else {
                writeln!(out, "# makespan {makespan}, at least {}: {proof}", outcome.bound)?;
                writeln!(out, "# sum of costs {sum}, at least {}", sum_of_costs_bound(puzzle))?;
            }
            write_moves(out, plan)
        }
    }
}

fn write_lacam(
    out: &mut impl Write,
    puzzle: &Puzzle,
    outcome: &Outcome<Plan>,
    map_name: &str,
) -> io::Result<()> {
    let (agents, plan) = (puzzle.agents(), outcome.plan.as_ref());
    writeln!(out, "agents={}", agents.len())?;
    writeln!(out, "map_file={}", map_name.replace(char::is_control, " "))?;
    writeln!(out, "solver=gridwright\nsolved={}", u8::from(plan.is_some()))?;
    writeln!(
        out,
        "soc={}\nsoc_lb={}",
        plan.map_or(0, Plan::sum_of_costs),
        known_sum_of_costs_bound(puzzle, outcome)
    )?;
    let makespan_bound = if outcome.objective == Objective::SumOfCosts.name() { 0 } else { outcome.bound };
    writeln!(out, "makespan={}\nmakespan_lb={makespan_bound}", plan.map_or(0, Plan::makespan))?;
    writeln!(out, "comp_time={}", outcome.elapsed.as_millis())?;
    write_points(out, "starts=", agents.iter().map(|agent| agent.start))?;
    write_points(out, "goals=", agents.iter().map(|agent| agent.goal))?;
    writeln!(out, "solution=")?;
    let Some(plan) = plan else { return Ok(()) };
    (0..=plan.makespan())
        .try_for_each(|time| write_points(out, &format!("{time}:"), plan.paths.iter().map(|path| path[time])))
}

fn write_points(out: &mut impl Write, label: &str, cells: impl Iterator<Item = Cell>) -> io::Result<()> {
    write!(out, "{label}")?;
    for Cell { row, column } in cells {
        write!(out, "({column},{row}),")?;
    }
    writeln!(out)
}

fn write_eecbs(out: &mut impl Write, plan: &Plan) -> io::Result<()> {
    for (agent, path) in plan.paths.iter().enumerate() {
        write!(out, "Agent {agent}: ")?;
        for Cell { row, column } in &path[..=arrival(path)] {
            write!(out, "({row},{column})->")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The letters line up, so that a column is a step.
fn write_moves(out: &mut impl Write, plan: &Plan) -> io::Result<()> {
    let label = |(agent, path): (usize, &Vec<Cell>)| {
        format!("agent {agent} from {} to {}:", place(path[0]), place(path[path.len() - 1]))
    };
    let labels: Vec<String> = plan.paths.iter().enumerate().map(label).collect();
    let width = labels.iter().map(String::len).max().unwrap_or(0);
    for (label, path) in labels.iter().zip(&plan.paths) {
        let letters: String = path.windows(2).map(|step| letter(&STEPS, step[0], step[1])).collect();
        writeln!(out, "{}", format!("{label:width$} {letters}").trim_end())?;
    }
    Ok(())
}
