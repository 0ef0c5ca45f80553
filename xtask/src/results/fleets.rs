//! Lifelong fleets, on the problems of the League of Robot Runners of 2023.

use std::io;

use serde::Deserialize;

use super::{Args, header, json};

struct Problem {
    name: &'static str,
    robots: u32,
    steps: u32,
    step_time: f64,
    /// The most goals of any plan in the League's archive.
    record: u32,
}

const PROBLEMS: [Problem; 5] = [
    Problem { name: "I-04", robots: 100, steps: 500, step_time: 0.025, record: 1741 },
    Problem { name: "I-05", robots: 400, steps: 1000, step_time: 0.025, record: 7432 },
    Problem { name: "I-07", robots: 600, steps: 1000, step_time: 0.025, record: 5914 },
    Problem { name: "I-08", robots: 800, steps: 2000, step_time: 0.025, record: 6059 },
    Problem { name: "I-01", robots: 1500, steps: 1500, step_time: 0.1, record: 10_385 },
];
const LARGEST: Problem =
    Problem { name: "I-06", robots: 10_000, steps: 5000, step_time: 0.2, record: 197_275 };

#[derive(Deserialize)]
struct Run {
    goals: u32,
    idle_agents: u32,
}

impl Problem {
    fn run(&self, args: &Args, threads: usize) -> io::Result<Run> {
        let Self { name, steps, step_time, .. } = self;
        let words =
            format!("lifelong run --json --steps {steps} --step-time {step_time} --threads {threads}");
        json(args.command(&words).arg(args.league.join(format!("MR23-{name}.json"))))
    }
}

pub(super) fn table(args: &Args) -> io::Result<String> {
    let mut text = header(&["problem", "robots", "seconds a step", "goals", "record", "idle"]);
    for problem @ Problem { name, robots, step_time, record, .. } in &PROBLEMS {
        let Run { goals, idle_agents } = problem.run(args, 1)?;
        let idle = f64::from(100 * idle_agents) / f64::from(*robots);
        text += &format!("| {name} | {robots} | {step_time} | {goals} | {record} | {idle:.0}% |\n");
    }
    Ok(text)
}

pub(super) fn largest(args: &Args) -> io::Result<String> {
    let (Problem { name, robots, step_time, record, .. }, goals) = (&LARGEST, LARGEST.run(args, 2)?.goals);
    Ok(format!(
        "On two threads, with {step_time} seconds a step, the {robots} robots of {name} reach {goals} goals. The record is {record}.\n"
    ))
}
