//! `gridwright lifelong generate`.

use std::path::PathBuf;

use clap::value_parser;

use crate::Error;
use crate::cli::output::OutputOption;
use crate::cli::{Exit, input, one_of, report};
use crate::keeper::Prefer;
use crate::lifelong::{self, Problem, Shape};

const TASKS_PER_AGENT: u32 = 200;
const MAX_TASKS: i64 = 20_000_000;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Agents in the fleet
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    agents: u16,
    /// The kind of map
    #[arg(long, value_name = "NAME", default_value = "warehouse", value_parser = one_of(Shape::all(), |shape| (shape.name(), shape.summary())))]
    shape: Shape,
    /// Its columns
    #[arg(long, value_name = "N", default_value_t = 57, value_parser = value_parser!(u16).range(1..))]
    width: u16,
    /// Its rows
    #[arg(long, value_name = "N", default_value_t = 33, value_parser = value_parser!(u16).range(1..))]
    height: u16,
    /// Use this MovingAI map. If it marks cells `E` or `S`, the goals lie on those
    #[arg(long, value_name = "MAP", conflicts_with_all = ["shape", "width", "height"])]
    map: Option<PathBuf>,
    /// Goals in the list, which begins again when it runs out [default: 200 an agent]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_TASKS))]
    tasks: Option<u32>,
    /// The same seed and options give the same problem everywhere
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write NAME.json, and NAME.map, NAME.agents and NAME.tasks beside it
    #[arg(short, long, value_name = "NAME.json")]
    output: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let name = self
            .output
            .file_name()
            .and_then(|name| name.to_str())
            .filter(|_| !input::is_standard(&self.output));
        let name = name.ok_or_else(|| {
            Error::argument("a problem is four files, so `-o` must name one, as in depot.json")
        })?;
        let floor = match &self.map {
            Some(map) => lifelong::read_floor(input::open(map)?)?,
            None => self.shape.floor(self.height.into(), self.width.into(), self.seed)?,
        };
        let tasks = self.tasks.unwrap_or(TASKS_PER_AGENT * u32::from(self.agents));
        let problem = Problem::scatter(floor, self.agents.into(), tasks as usize, self.seed)?;
        let files = lifelong::problem_files(&problem, name.strip_suffix(".json").unwrap_or(name));
        let inputs = &Vec::from_iter(self.map.as_deref());
        for (name, text) in &files {
            let output = OutputOption { output: Some(self.output.with_file_name(name)) };
            if name.ends_with(".json") {
                output.open_apart_from(inputs)?.write_whole(text)?;
            } else if !(name.ends_with(".map") && inputs.iter().any(|map| output.replaces(map))) {
                // The user did not name this file, so a copy is kept of any other that is there.
                output.open_apart_from(inputs)?.keep(text, Prefer::Latest, |_| None)?;
            }
        }
        report::remark(format!("wrote {}", files.map(|(name, _)| name).join(", ")));
        Ok(Exit::ANSWERED)
    }
}
