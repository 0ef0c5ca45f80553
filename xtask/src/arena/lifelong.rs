//! The arena for lifelong fleets: each family's throughput, as a share of what its robots would have alone.

use std::io;

use gridwright_base::Limits;
use gridwright_ghosts::lifelong::Moves::{self, Plain, Turning};
use gridwright_ghosts::lifelong::Shape::{self, Empty, Rooms, Scattered, Warehouse};
use gridwright_ghosts::lifelong::{Algorithm, Planner, Problem, Rules, Simulation, Summary, params};

use super::trial::{Trial, interval};

/// A name, a floor, the share of its open cells that hold a robot, and how robots move.
const FAMILIES: [(&str, Shape, [usize; 2], f64, Moves); 8] = [
    ("sparse", Scattered, [32, 32], 0.12, Turning),
    ("half-full", Scattered, [24, 24], 0.5, Turning),
    ("full", Scattered, [20, 20], 0.93, Turning),
    ("open", Empty, [24, 24], 0.45, Plain),
    ("rooms", Rooms, [47, 47], 0.45, Plain),
    ("rooms-turning", Rooms, [31, 31], 0.3, Turning),
    ("warehouse", Warehouse, [21, 45], 0.25, Turning),
    ("warehouse-plain", Warehouse, [21, 45], 0.5, Plain),
];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    trial: Trial,
    /// The steps of a run, which share its limit equally
    #[arg(long, default_value_t = 600)]
    steps: u32,
    /// Run plain PIBT
    #[arg(long)]
    pibt: bool,
}

impl Args {
    pub fn run(&self) -> io::Result<()> {
        self.trial.tune(params::ALL)?;
        let (rival, mut goals) = (self.trial.saved_results()?, Vec::new());
        println!("{:16}{:>14}{:>16}{:>14}  % change", "family", "goals a step", "% of alone", "% idle");
        for (family, shape, [rows, columns], density, moves) in
            FAMILIES.into_iter().filter(|family| self.trial.includes(family.0))
        {
            let (mut runs, mut changes) = (Vec::new(), Vec::new());
            for seed in self.trial.seeds() {
                let floor = shape.floor(rows, columns, seed).map_err(io::Error::other)?;
                let agents = (floor.maze().open_cells().count() as f64 * density) as usize;
                let problem =
                    Problem::scatter(floor, agents, 200 * agents, seed).map_err(io::Error::other)?;
                let (name, summary) = (format!("{family}/{seed}"), self.simulate(problem, moves)?);
                changes.extend(
                    rival.get(&name).map(|&before| 100.0 * (summary.goals as f64 / before as f64 - 1.0)),
                );
                goals.push((name, summary.goals as i64));
                runs.push((summary, agents as f64));
            }
            let figure = |of: fn(&(Summary, f64)) -> f64| interval(runs.iter().map(of).collect());
            println!(
                "{family:16}{:>14}{:>16}{:>14}  {}",
                figure(|(run, _)| run.throughput),
                figure(|(run, _)| 100.0 * run.throughput / run.throughput_alone),
                figure(|(run, agents)| 100.0 * run.idle_agents as f64 / agents),
                interval(changes),
            );
        }
        self.trial.save(goals.iter().map(|(name, goals)| (&**name, *goals)))
    }

    fn simulate(&self, problem: Problem, moves: Moves) -> io::Result<Summary> {
        let whole = self.trial.limits();
        let (time, nodes) = (
            whole.time.map(|time| time / self.steps),
            whole.nodes.map(|nodes| nodes / u64::from(self.steps)),
        );
        let (rules, algorithm) =
            (Rules { moves, gap: false }, if self.pibt { Algorithm::Pibt } else { Algorithm::Auto });
        let planner = Planner::new(
            problem.floor().clone(),
            rules,
            algorithm,
            &problem.robots(),
            Limits { time, nodes, ..whole },
        );
        let (mut planner, mut simulation) =
            (planner.map_err(io::Error::other)?, Simulation::new(problem, rules));
        for _ in 0..self.steps {
            let actions = planner.step(simulation.robots(), &[]).map_err(io::Error::other)?;
            simulation.step(&actions, planner.last_step_time()).map_err(io::Error::other)?;
        }
        Ok(simulation.summary())
    }
}
