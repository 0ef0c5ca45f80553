//! Where puzzles come from: a file of cases, or a MovingAI map and scenario.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use crate::cli::limits::LimitOptions;
use crate::cli::{input, report};
use crate::ghosts::{Cases, Format, Maze, Plans, Puzzle};
use crate::{Cell, Error, Limits};

pub(super) type Puzzles = Box<dyn Iterator<Item = Result<Puzzle, Error>> + Send>;

#[derive(clap::Args, Clone, Debug)]
pub(super) struct PuzzleSource {
    /// Cases in the contest's format, a course project's text file or a YAML instance; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-", conflicts_with_all = ["map", "scen", "agents"])]
    pub(super) file: PathBuf,
    /// A MovingAI map, in place of FILE
    #[arg(long, value_name = "MAP")]
    pub(super) map: Option<PathBuf>,
    /// A MovingAI scenario for the map. A log of LaCAM needs none, since it has the starts and goals
    #[arg(long, value_name = "SCEN", requires = "map")]
    pub(super) scen: Option<PathBuf>,
    /// Take only the scenario's first N agents
    #[arg(long, value_name = "N", requires = "scen", value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) agents: Option<u16>,
    /// Known once FILE is opened.
    #[arg(skip)]
    is_contest: OnceLock<bool>,
    /// The starts and goals that a plan gave.
    #[arg(skip)]
    tasks: Vec<(Cell, Cell)>,
}

impl PuzzleSource {
    /// Whether what was opened is in the contest's format.
    pub(super) fn is_contest(&self) -> bool {
        self.is_contest.get() == Some(&true)
    }

    /// The limits asked for, once it is opened. The contest's format has none on time unless one is given.
    pub(super) fn limits(&self, options: &LimitOptions) -> Limits {
        match options.resources.time_limit {
            None if self.is_contest() => options.limits().time(Duration::MAX),
            _ => options.limits(),
        }
    }

    /// The plans at `path`. Unless the user gave a number, it then takes as many of a scenario's agents as the
    /// first has, if that cannot have been cut off.
    pub(super) fn open_plans(&mut self, path: &Path) -> Result<Plans<'static>, Error> {
        input::refuse_two_standard(&[self.paths(), vec![path]].concat())?;
        let mut plans = Plans::new(input::open(path)?)?;
        let Some(scenario) = &self.scen else {
            self.tasks = if self.map.is_some() { plans.tasks() } else { Vec::new() };
            return Ok(plans);
        };
        let mut plans = plans.select(&file_name(scenario), self.agents.map(usize::from))?;
        if plans.is_whole() {
            self.take_agents_of(&mut plans);
        }
        Ok(plans)
    }

    pub(super) fn take_agents_of(&mut self, plans: &mut Plans) {
        if self.scen.is_some()
            && self.agents.is_none()
            && let Some(Ok(agents @ 1..)) = plans.agents().map(u16::try_from)
        {
            self.agents = Some(agents);
            report::remark(format!(
                "note: taking the first {agents} agents, as in the plan; --agents sets the number"
            ));
        }
    }

    /// The name that a plan in `format` records.
    pub(super) fn name_in(&self, format: Format) -> String {
        let is_tracker = format.name() == "tracker";
        file_name(if is_tracker { &self.scen } else { &self.map }.as_ref().unwrap_or(&self.file))
    }

    /// The files that it reads.
    pub(super) fn paths(&self) -> Vec<&Path> {
        self.map
            .iter()
            .chain(&self.scen)
            .chain(self.map.is_none().then_some(&self.file))
            .map(PathBuf::as_path)
            .collect()
    }

    /// The cases in order, each read when it is asked for. MovingAI input is one case.
    pub(super) fn open(&self) -> Result<Puzzles, Error> {
        let Some(map) = self.map.clone() else { return self.open_cases() };
        if self.scen.is_none() && self.tasks.is_empty() {
            return Err(Error::argument("a map has no agents").with_cure("name their scenario with --scen"));
        }
        input::refuse_two_standard(&self.paths())?;
        let (maze, scenario) = (input::open(&map)?, self.scen.as_deref().map(input::open).transpose()?);
        let (agents, tasks) = (self.agents.map(usize::from), self.tasks.clone());
        Ok(Box::new(std::iter::once_with(move || {
            let maze = Maze::read_map(maze)?;
            let Some(mut scenario) = scenario else { return Puzzle::new(maze, tasks) };
            let other_map = scenario.map_name().filter(|named| is_another_map(named, &map));
            let puzzle = Puzzle::read_scenario(maze, scenario, agents)?;
            if let Some(named) = other_map {
                report::remark(format!(
                    "note: the scenario is for {named}, but the map given is {}",
                    file_name(&map)
                ));
            }
            Ok(puzzle)
        })))
    }

    fn open_cases(&self) -> Result<Puzzles, Error> {
        let (mut cases, mut has_failed) = (Cases::new(input::open(&self.file)?), false);
        self.is_contest.get_or_init(|| cases.is_contest());
        let next = move || {
            let case = cases.next();
            has_failed |= matches!(case, Some(Err(_)));
            if case.is_none()
                && !has_failed
                && let Some(remark) = input::without_waiting(|| cases.unread())
            {
                report::remark(format!("note: {remark}"));
            }
            case
        };
        Ok(Box::new(std::iter::from_fn(next).fuse()))
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A scenario may name its map in any case, and without its ending. A pipe has no name.
fn is_another_map(named: &str, given: &Path) -> bool {
    let stem =
        |name: &str| name.to_lowercase().trim_end_matches(".map").split_whitespace().collect::<String>();
    given.is_file() && !given.starts_with("/dev") && stem(named) != stem(&file_name(given))
}
