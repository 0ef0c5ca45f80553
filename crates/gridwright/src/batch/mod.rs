//! Many instances, by algorithms and seeds, with a record that survives being killed.
//!
//! A [`Batch`] says what to run. Opening it on a folder gives a [`Run`], which knows from that folder's
//! journal which jobs are done. Each job that ends adds a [`Row`], and each instance's best plan is kept.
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
mod folder;
mod import;
mod instance;
mod journal;
mod listing;
mod plans;
mod plot;
mod record;
mod row;
mod run;
mod submission;
mod summary;
mod task;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use row::Row;
pub use run::Run;
// With the hidden methods of `Run`, this lets the Python package run jobs on a cluster.
#[doc(hidden)]
pub use task::perform;

use crate::ghosts::Objective;
use crate::town::Points;
use crate::{Error, Limits};
use folder::Shard;
use instance::{Instance, Kind};
use run::Job;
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
    seeds: Vec<u64>,
    points: Points,
    objective: Objective,
    improves: bool,
    limits: Limits,
    shard: (usize, usize),
}

impl Batch {
    /// A batch of town games, files of ghosts cases, and MovingAI scenarios with their maps. Folders are
    /// searched to any depth for `.game`, `.maze`, `.in`, `.scen` and `.map` files, and for course projects'
    /// `.txt` files and YAML instances.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            agents: Vec::new(),
            algorithms: vec!["auto".to_owned()],
            seeds: vec![0],
            points: Points::default(),
            objective: Objective::default(),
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
        let jobs = self.jobs(listing::instances(&self.paths, &self.agents, self.points)?)?;
        let share = jobs.into_iter().skip(index % count).step_by(count).collect();
        Run::open(folder.as_ref(), Shard::new(index, count), share, self.limits.clone())
    }

    fn validate(&self) -> Result<(), Error> {
        let (index, count) = self.shard;
        if count == 0 || index > count {
            return Err(Error::argument(format!("there is no shard {index} of {count}")));
        }
        if self.algorithms.is_empty() || self.seeds.is_empty() {
            return Err(Error::argument("a batch needs at least one algorithm and one seed"));
        }
        if self.agents.contains(&0) {
            return Err(Error::argument("an instance needs at least one agent"));
        }
        let [ghosts, town] = [Kind::Ghosts, Kind::Town].map(Kind::algorithms);
        match self.algorithms.iter().find(|&name| !ghosts.contains(&&**name) && !town.contains(&&**name)) {
            Some(name) => Err(Error::argument(format!("there is no algorithm called `{name}`"))
                .with_cure(format!("ghosts has {}; town has {}", ghosts.join(", "), town.join(", ")))),
            None => Ok(()),
        }
    }

    fn jobs(&self, instances: Vec<Instance>) -> Result<Vec<Job>, Error> {
        if instances.len().saturating_mul(self.algorithms.len()).saturating_mul(self.seeds.len()) > MAX_JOBS {
            return Err(Error::argument(format!("the jobs are above the limit of {MAX_JOBS}")));
        }
        let (time, nodes) = (self.limits.time_allowed(), self.limits.nodes);
        let (mut jobs, mut listed) = (Vec::new(), HashSet::new());
        for instance in instances {
            let objective = Some(self.objective)
                .filter(|&it| instance.kind == Kind::Ghosts && it != Objective::default());
            let instance = Arc::new(Instance { objective, ..instance });
            for algorithm in self.algorithms_for(instance.kind) {
                for &seed in &self.seeds {
                    let settings = Settings {
                        algorithm: algorithm.clone(),
                        seed,
                        time,
                        nodes,
                        memory: self.limits.memory,
                        gap: self.limits.gap,
                        objective: objective.map(|objective| objective.to_string()),
                        improves: self.improves,
                    };
                    jobs.extend(
                        Some(Job::new(Arc::clone(&instance), settings))
                            .filter(|job| listed.insert(job.id.clone())),
                    );
                }
            }
        }
        Ok(jobs)
    }

    /// A puzzle that has none of the algorithms gets them all, so that its rows say why nothing ran.
    fn algorithms_for(&self, kind: Kind) -> Vec<&String> {
        let known = kind.algorithms();
        let usable: Vec<_> = self.algorithms.iter().filter(|name| known.contains(&name.as_str())).collect();
        if usable.is_empty() { self.algorithms.iter().collect() } else { usable }
    }
}
