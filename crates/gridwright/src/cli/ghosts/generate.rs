//! `gridwright ghosts generate`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::value_parser;
use gridwright_judge::ghosts::TestSet;

use crate::Error;
use crate::cli::output::{Output, OutputOption, in_memory};
use crate::cli::progress::Bar;
use crate::cli::{Exit, input, one_of};
use crate::ghosts::{Cases, Generator, Maze, Puzzle, Shape};

/// `--agents` names them too, because clap waives its need for `--map` once that is in conflict.
const MAZE_OPTIONS: [&str; 7] = ["shape", "width", "height", "ghosts", "cases", "hard", "as_map"];

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The kind of maze. The first three keep the contest's promises
    #[arg(long, value_name = "NAME", default_value = "tree",
          value_parser = one_of(Shape::all(), |shape| (shape.name(), shape.summary())))]
    shape: Shape,
    /// Columns, the border included
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(3..=Maze::MAX_SIDE as i64))]
    width: u16,
    /// Rows, the border included
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(3..=Maze::MAX_SIDE as i64))]
    height: u16,
    /// Ghosts in each case
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=Puzzle::MAX_LETTERS as i64))]
    ghosts: u8,
    /// Cases in the file
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    cases: u32,
    /// Search for a long answer, by this many small changes to each case; `snake` gives the longest
    #[arg(long, value_name = "ROUNDS", num_args = 0..=1, default_missing_value = "2000")]
    hard: Option<usize>,
    /// Print the maze alone, as a MovingAI map
    #[arg(long, conflicts_with_all = ["cases", "hard"])]
    as_map: bool,
    /// Print a MovingAI scenario for this map
    #[arg(long, value_name = "MAP", requires = "agents", conflicts_with_all = MAZE_OPTIONS)]
    map: Option<PathBuf>,
    /// Agents in the scenario, with --map
    #[arg(long, value_name = "N", requires = "map", conflicts_with_all = MAZE_OPTIONS,
          value_parser = value_parser!(u16).range(1..))]
    agents: Option<u16>,
    /// Write a contest's tests and answers into a new FOLDER, and list the files that reject each known mistake
    #[arg(long, value_name = "FOLDER", conflicts_with_all = MAZE_OPTIONS, conflicts_with_all = ["map", "agents", "output"])]
    tests: Option<PathBuf>,
    /// The same seed and options give the same file everywhere
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    output: OutputOption,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        if let Some(folder) = &self.tests {
            return write_tests(folder, self.seed).map(|()| Exit::ANSWERED);
        }
        let mut output = self.output.open_apart_from(self.map.as_deref().as_slice())?;
        let generator = Generator::new()
            .shape(self.shape)
            .size(self.height.into(), self.width.into())
            .agents(self.ghosts.into());
        if let (Some(map), Some(agents)) = (&self.map, self.agents) {
            output.write(&self.scenario(map, agents.into())?)?;
        } else if self.as_map {
            let maze = generator.generate_maze(self.seed)?;
            output.write(&in_memory(|text| maze.write_map(text)))?;
        } else {
            self.write_cases(&generator, &mut output)?;
        }
        output.finish().map(|()| Exit::ANSWERED)
    }

    fn scenario(&self, map: &Path, agents: usize) -> Result<Vec<u8>, Error> {
        let puzzle = Puzzle::scatter(Maze::read_map(input::open(map)?)?, agents, self.seed)?;
        let name = map.file_name().unwrap_or_default().to_string_lossy();
        Ok(in_memory(|text| puzzle.write_scenario(text, &name)))
    }

    fn write_cases(&self, generator: &Generator, output: &mut Output) -> Result<(), Error> {
        let bar = Bar::for_count("cases", Some(self.cases.into()));
        for case in 0..u64::from(self.cases) {
            // Far apart, so that files of neighbouring seeds share no case.
            let seed = self.seed.wrapping_add(case << 32);
            let puzzle = self
                .hard
                .map_or_else(|| generator.generate(seed), |rounds| generator.generate_hard(seed, rounds))?;
            output.write(puzzle.to_contest()?.as_bytes())?;
            bar.advance(1);
        }
        output.write(Cases::TERMINATOR.as_bytes())
    }
}

fn write_tests(folder: &Path, seed: u64) -> Result<(), Error> {
    let mut entries = fs::create_dir_all(folder)
        .and_then(|()| fs::read_dir(folder))
        .map_err(|cause| Error::io("write", folder, cause))?;
    if entries.next().is_some() {
        return Err(
            Error::argument(format!("{} is not empty", folder.display())).with_cure("name a new folder")
        );
    }
    let tests = TestSet::generate(seed);
    for (file, number) in tests.files.iter().zip(1..) {
        let answers: String = file.cases.iter().map(|case| format!("{}\n", case.answer)).collect();
        for (ending, text) in [("in", file.text()), ("ans", answers)] {
            Output::open(Some(&folder.join(format!("{number:02}.{ending}"))))?
                .write_whole(text.as_bytes())?;
        }
    }
    let report =
        format!("Wrote {} tests with answers into {}.\n\n{tests}", tests.files.len(), folder.display());
    Output::open(None)?.write_whole(report.as_bytes())
}
