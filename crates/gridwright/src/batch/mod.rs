//! Many instances, by algorithms and seeds, with a record that survives being killed.
//!
//! A [`Batch`] says what to run. Opening it on a folder gives a [`Run`], which knows from that folder's
//! journal which jobs are done. Each job that ends adds a [`Row`], and each instance's best plan is kept.
//! A [`Report`] turns the rows into tables and figures.
//!
//! ```
//! use gridwright::{Limits, batch::Batch};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (game, results) = (folder.path().join("a.game"), folder.path().join("results"));
//! # std::fs::write(&game, "1 3\n0 0\n11.\n1\n1\n")?;
//! let run = Batch::new([game]).seeds([1, 2]).limits(Limits::new().nodes(100_000)).open(results)?;
//! run.execute(|row| println!("{}: {}", row.file, row.status))?;
//! assert_eq!(run.rows().len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod export;
mod fleet;
mod folder;
mod import;
mod instance;
mod job;
mod journal;
mod listing;
#[cfg(feature = "solvers")]
mod outside;
mod record;
mod report;
mod row;
mod run;
mod submission;
mod task;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use report::Report;
pub use row::Row;
pub use run::Run;
// With the hidden methods of `Run`, this lets the Python package run jobs on a cluster.
#[doc(hidden)]
pub use task::perform;

use crate::ghosts::Objective;
use crate::lifelong::{DEFAULT_STEP_TIME, Moves};
use crate::town::Points;
use crate::{Error, Limits};
use folder::Shard;
use instance::{Instance, Kind};
use job::Job;
use task::Settings;

/// A larger product of instances, algorithms and seeds is a slip of the keyboard.
const MAX_JOBS: usize = 10_000_000;

/// What to run: every instance in some files and folders, by every algorithm, with every seed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    paths: Vec<PathBuf>,
    agents: Vec<usize>,
    algorithms: Vec<String>,
    solvers: Vec<Solver>,
    seeds: Vec<u64>,
    points: Points,
    objective: Objective,
    steps: usize,
    moves: Moves,
    step_time: Option<Duration>,
    improves: bool,
    limits: Limits,
    shard: (usize, usize),
}

/// Somebody else's program.
#[derive(Clone, Debug)]
struct Solver {
    name: String,
    command: String,
    kind: Kind,
}

impl Batch {
    /// A batch of town games, files of ghosts cases, and MovingAI scenarios with their maps. Folders are
    /// searched to any depth for `.game`, `.maze`, `.in`, `.scen` and `.map` files, and for course projects'
    /// `.txt` files, YAML instances and lifelong problems.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            agents: Vec::new(),
            algorithms: vec!["auto".to_owned()],
            solvers: Vec::new(),
            seeds: vec![0],
            points: Points::default(),
            objective: Objective::default(),
            steps: 100,
            moves: Moves::default(),
            step_time: None,
            improves: false,
            limits: Limits::new(),
            shard: (0, 1),
        }
    }

    /// Makes an instance of each scenario's first N agents for each N, in place of one of all its agents.
    pub fn agents(self, counts: impl IntoIterator<Item = usize>) -> Self {
        Self { agents: counts.into_iter().collect(), ..self }
    }

    /// Names the algorithms, in place of `auto`. Each puzzle runs those that it has.
    pub fn algorithms(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { algorithms: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Runs another program beside our algorithms, and referees its plans. `command` is split into words as a shell
    /// would, but none runs it. In its words `{map}`, `{scenario}` or `{yaml}`, `{agents}`, `{seed}`, `{time}` or
    /// `{time_ms}`, and `{output}` are filled in. A command with `{game}` is for towns, and one with
    /// `{problem}` and `{steps}` for lifelong problems.
    #[cfg(feature = "solvers")]
    pub fn solver(mut self, name: &str, command: &str) -> Result<Self, Error> {
        let is_plain = |mark: char| mark.is_alphanumeric() || " -_.+*".contains(mark);
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(is_plain) {
            return Err(Error::argument(format!("a solver cannot be called `{name}`"))
                .with_cure("start with a letter, and go on with letters, digits and any of -_.+*"));
        }
        let kind = outside::kind_of(command)?;
        let mut taken = kind.algorithms().into_iter().chain(self.solvers.iter().map(|solver| &*solver.name));
        if name == "gridwright" || taken.any(|taken| taken == name) {
            return Err(Error::argument(format!("the name `{name}` is taken")).with_cure("choose another"));
        }
        self.solvers.push(Solver { name: name.to_owned(), command: command.trim().to_owned(), kind });
        Ok(self)
    }

    /// Sets the seeds, in place of 0.
    pub fn seeds(self, seeds: impl IntoIterator<Item = u64>) -> Self {
        Self { seeds: seeds.into_iter().collect(), ..self }
    }

    /// Sets the point table of the town games.
    pub fn points(self, points: Points) -> Self {
        Self { points, ..self }
    }

    /// Sets what makes one ghosts plan better than another. Each objective keeps best plans of its own.
    pub fn objective(self, objective: Objective) -> Self {
        Self { objective, ..self }
    }

    /// Sets how many steps a lifelong problem is run for, in place of 100, and how its robots move.
    pub fn steps(self, steps: usize, moves: Moves) -> Self {
        Self { steps, moves, ..self }
    }

    /// Sets the time for one lifelong step. Without it, the steps share a time limit that was given.
    pub fn step_time(self, time: Duration) -> Self {
        Self { step_time: Some(time), ..self }
    }

    /// Starts each job from its instance's kept plan, so that its result depends on the jobs before it.
    pub fn improve(self, improves: bool) -> Self {
        Self { improves, ..self }
    }

    /// Sets each job's time, nodes, memory and gap.
    /// A job has one thread, so the threads are the jobs run at once.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Takes one of `count` shares of the jobs. `index` may run from 0 to `count - 1`, or from 1 to `count`.
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self { shard: (index, count), ..self }
    }

    /// Lists the jobs, and opens or creates the folder of results. Nothing is solved yet.
    pub fn open(&self, folder: impl AsRef<Path>) -> Result<Run, Error> {
        self.validate()?;
        let (index, count) = self.shard;
        let (instances, remarks) = listing::instances(self)?;
        let is_idle = |solver: &&Solver| instances.iter().all(|instance| instance.kind != solver.kind);
        if let Some(Solver { name, kind, .. }) = self.solvers.iter().find(is_idle) {
            return Err(Error::argument(format!(
                "the command of {name} is for {}, and no instance is",
                kind.name()
            )));
        }
        let share = self.jobs(instances)?.into_iter().skip(index % count).step_by(count).collect();
        Run::open(folder.as_ref(), Shard::new(index, count), share, self.limits.clone(), remarks)
    }

    fn validate(&self) -> Result<(), Error> {
        let (index, count) = self.shard;
        if count == 0 || index > count {
            return Err(Error::argument(format!("there is no shard {index} of {count}")));
        }
        if self.algorithms.is_empty() || self.seeds.is_empty() {
            return Err(Error::argument("a batch needs at least one algorithm and one seed"));
        }
        if self.agents.contains(&0) || self.steps == 0 {
            return Err(Error::argument(
                "an instance needs at least one agent, and a lifelong one at least one step",
            ));
        }
        let kinds = [Kind::Ghosts, Kind::Town, Kind::Lifelong];
        let is_unknown =
            |name: &&String| !kinds.iter().any(|kind| kind.algorithms().contains(&name.as_str()));
        let Some(name) = self.algorithms.iter().find(is_unknown) else { return Ok(()) };
        let known = kinds.map(|kind| format!("{} has {}", kind.name(), kind.algorithms().join(", ")));
        Err(Error::argument(format!("there is no algorithm called `{name}`")).with_cure(known.join("; ")))
    }

    fn jobs(&self, instances: Vec<Instance>) -> Result<Vec<Job>, Error> {
        let solvers = self.algorithms.len() + self.solvers.len();
        if instances.len().saturating_mul(solvers).saturating_mul(self.seeds.len()) > MAX_JOBS {
            return Err(Error::argument(format!("the jobs are above the limit of {MAX_JOBS}")));
        }
        let (mut jobs, mut listed) = (Vec::new(), HashSet::new());
        for mut instance in instances {
            if instance.kind == Kind::Ghosts {
                instance.objective = self.objective;
            }
            let instance = Arc::new(instance);
            for settings in self.settings_for(instance.kind) {
                let job = |&seed| Job::new(Arc::clone(&instance), Settings { seed, ..settings.clone() });
                jobs.extend(self.seeds.iter().map(job).filter(|job| listed.insert(job.id.clone())));
            }
        }
        Ok(jobs)
    }

    /// The settings of each solver of a puzzle, but for the seed.
    fn settings_for(&self, kind: Kind) -> Vec<Settings> {
        let (limits, known) = (&self.limits, kind.algorithms());
        let mut algorithms =
            Vec::from_iter(self.algorithms.iter().filter(|name| known.contains(&name.as_str())));
        // A puzzle that has none of the algorithms gets them all, so that its rows say why nothing ran.
        if algorithms.is_empty() {
            algorithms.extend(&self.algorithms);
        }
        let (time, default) = match kind {
            Kind::Lifelong => {
                let shared = limits.time.map(|time| time / u32::try_from(self.steps).unwrap_or(u32::MAX));
                (self.step_time.or(shared), Some(DEFAULT_STEP_TIME))
            }
            _ => (limits.time, Limits::new().time_allowed()),
        };
        let or_default = |default: Option<Duration>| time.or(default).filter(|&time| time != Duration::MAX);
        let blank = Settings { objective: self.objective.to_string(), ..Settings::default() };
        let ours = algorithms.into_iter().map(|algorithm| Settings {
            algorithm: algorithm.clone(),
            time: or_default(default.filter(|_| limits.nodes.is_none())),
            nodes: limits.nodes,
            memory: limits.memory,
            gap: if kind == Kind::Lifelong { 0.0 } else { limits.gap },
            improves: self.improves && kind != Kind::Lifelong,
            ..blank.clone()
        });
        // Only time can be limited from outside, so a limit on nodes does not lift the default.
        let theirs = self.solvers.iter().filter(|solver| solver.kind == kind).map(|solver| Settings {
            algorithm: solver.name.clone(),
            command: Some(solver.command.clone()),
            time: or_default(default),
            ..blank.clone()
        });
        ours.chain(theirs).collect()
    }
}
