//! Where puzzles come from: a file of cases, or a MovingAI map and scenario.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use crate::cli::limits::LimitOptions;
use crate::cli::{input, report};
use crate::ghosts::{Cases, Format, Maze, Plans, Puzzle};
use crate::{Error, Limits};

pub(super) type Puzzles = Box<dyn Iterator<Item = Result<Puzzle, Error>> + Send>;

#[derive(clap::Args, Clone, Debug)]
pub(super) struct PuzzleSource {
    /// Cases in the contest's format, a course project's text file or a YAML instance; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-", conflicts_with_all = ["map", "scen", "agents"])]
    pub(super) file: PathBuf,
    /// A MovingAI map, in place of FILE
    #[arg(long, value_name = "MAP", requires = "scen")]
    pub(super) map: Option<PathBuf>,
    /// A MovingAI scenario for the map
    #[arg(long, value_name = "SCEN", requires = "map")]
    pub(super) scen: Option<PathBuf>,
    /// Take only the scenario's first N agents
    #[arg(long, value_name = "N", requires = "scen", value_parser = clap::value_parser!(u16).range(1..))]
    pub(super) agents: Option<u16>,
    /// Known once FILE is opened.
    #[arg(skip)]
    is_contest: OnceLock<bool>,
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

    /// The plans at `path`. Of a scenario it then takes as many agents as the first has, unless the user gave a
    /// number, and says so.
    pub(super) fn open_plans(&mut self, path: &Path) -> Result<Plans<'static>, Error> {
        input::refuse_two_standard(&[self.paths(), vec![path]].concat())?;
        let plans = Plans::new(input::open(path)?)?;
        let Some(scenario) = &self.scen else { return Ok(plans) };
        let mut plans = plans.select(&file_name(scenario), self.agents.map(usize::from))?;
        if let (None, Some(Ok(agents @ 1..))) = (self.agents, plans.agents().map(u16::try_from)) {
            self.agents = Some(agents);
            report::remark(format!(
                "note: taking the first {agents} agents, as in the plan; --agents sets the number"
            ));
        }
        Ok(plans)
    }

    /// The name that a plan in `format` records.
    pub(super) fn name_in(&self, format: Format) -> String {
        let is_tracker = format.name() == "tracker";
        file_name(if is_tracker { &self.scen } else { &self.map }.as_ref().unwrap_or(&self.file))
    }

    /// The files that it reads.
    pub(super) fn paths(&self) -> Vec<&Path> {
        match (&self.map, &self.scen) {
            (Some(map), Some(scenario)) => vec![map, scenario],
            _ => vec![&self.file],
        }
    }

    /// The cases in order, each read when it is asked for. MovingAI input is one case.
    pub(super) fn open(&self) -> Result<Puzzles, Error> {
        let (Some(map), Some(scenario)) = (&self.map, &self.scen) else {
            let mut cases = Cases::new(input::open(&self.file)?);
            self.is_contest.get_or_init(|| cases.is_contest());
            return Ok(Box::new(cases));
        };
        input::refuse_two_standard(&self.paths())?;
        let given = map.clone();
        let (map, scenario, agents) =
            (input::open(map)?, input::open(scenario)?, self.agents.map(usize::from));
        Ok(Box::new(std::iter::once_with(move || {
            let (puzzle, named) = Puzzle::read_named_scenario(Maze::read_map(map)?, scenario, agents)?;
            if is_another_map(&named, &given) {
                report::remark(format!(
                    "note: the scenario is for {named}, but the map given is {}",
                    file_name(&given)
                ));
            }
            Ok(puzzle)
        })))
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A scenario may name its map with any system's folders, in any case, or not at all. A pipe has no name.
fn is_another_map(named: &str, given: &Path) -> bool {
    let stem = |name: &str| {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        name.trim_end_matches(".map").split_whitespace().collect::<String>()
    };
    named != "-" && given.is_file() && !given.starts_with("/dev") && stem(named) != stem(&file_name(given))
}
