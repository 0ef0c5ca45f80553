//! The arena for lifelong fleets: each family's throughput, as a share of what its robots would have alone.

use std::io;

use gridwright_base::Limits;
use gridwright_ghosts::lifelong::Moves::{self, Plain, Turning};
use gridwright_ghosts::lifelong::Shape::{Empty, Rooms, Scattered, Warehouse};
use gridwright_ghosts::lifelong::{
    Algorithm, Floor, Ground, Invalid, Planner, Problem, Rules, Simulation, Summary, params,
};

use super::trial::{Trial, interval};

type FloorOfSeed = fn(u64) -> Result<Floor, Invalid>;

/// A name, a floor, the share of its open cells that hold a robot, and how robots move.
const FAMILIES: [(&str, FloorOfSeed, f64, Moves); 10] = [
    ("sparse", |seed| Scattered.floor(32, 32, seed), 0.12, Turning),
    ("half-full", |seed| Scattered.floor(24, 24, seed), 0.5, Turning),
    ("full", |seed| Scattered.floor(20, 20, seed), 0.93, Turning),
    ("open", |seed| Empty.floor(24, 24, seed), 0.45, Plain),
    ("rooms", |seed| Rooms.floor(47, 47, seed), 0.45, Plain),
    ("rooms-turning", |seed| Rooms.floor(31, 31, seed), 0.3, Turning),
    ("warehouse", |seed| Warehouse.floor(21, 45, seed), 0.25, Turning),
    ("warehouse-plain", |seed| Warehouse.floor(21, 45, seed), 0.5, Plain),
    ("many-rooms", |seed| Rooms.floor(63, 63, seed), 0.45, Plain),
    ("comb", comb, 0.2, Turning),
];

/// Dead ends ten cells deep, off one hall.
fn comb(_: u64) -> Result<Floor, Invalid> {
    Floor::new(14, 31, |cell| if cell.row >= 4 && cell.column % 2 == 1 { Ground::Wall } else { Ground::Open })
}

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
        for (family, floor, density, moves) in
            FAMILIES.into_iter().filter(|family| self.trial.includes(family.0))
        {
            let (mut runs, mut changes) = (Vec::new(), Vec::new());
            for seed in self.trial.seeds() {
                let floor = floor(seed).map_err(io::Error::other)?;
                let agents = (floor.maze().open_cells().count() as f64 * density) as usize;
                let problem =
                    Problem::scatter(floor, agents, 200 * agents, seed).map_err(io::Error::other)?;
                let (name, summary) =
                    (format!("{family}/{seed}"), self.simulate(problem, moves).map_err(io::Error::other)?);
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

    fn simulate(&self, problem: Problem, moves: Moves) -> Result<Summary, Invalid> {
        let whole = self.trial.limits();
        let (time, nodes) = (
            whole.time.map(|time| time / self.steps),
            whole.nodes.map(|nodes| nodes / u64::from(self.steps)),
        );
        let algorithm = if self.pibt { Algorithm::Pibt } else { Algorithm::Auto };
        let mut simulation = Simulation::new(problem, Rules { moves, gap: false });
        let mut planner = Planner::for_simulation(&simulation, algorithm, &Limits { time, nodes, ..whole })?;
        for _ in 0..self.steps {
            planner.advance(&mut simulation)?;
        }
        Ok(simulation.summary())
    }
}
