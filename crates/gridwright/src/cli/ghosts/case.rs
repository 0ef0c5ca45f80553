//! One case of a file, for the commands that show a single puzzle.

use std::path::Path;

use super::source::{PuzzleSource, Puzzles};
use crate::Error;
use crate::ghosts::{Plan, Puzzle};

#[derive(clap::Args)]
pub(super) struct CaseSource {
    #[command(flatten)]
    pub(super) puzzles: PuzzleSource,
    /// Which case of the file, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "map", value_parser = clap::value_parser!(u32).range(1..))]
    pub(super) case: u32,
}

impl CaseSource {
    pub(super) fn load(&self) -> Result<Puzzle, Error> {
        self.pick(&mut self.puzzles.open()?, drop)
    }

    /// The cases up to this one, and as many after it as can be read.
    pub(super) fn load_all(&self) -> Result<Vec<Puzzle>, Error> {
        let (mut cases, mut all) = (self.puzzles.open()?, Vec::new());
        let chosen = self.pick(&mut cases, |earlier| all.push(earlier))?;
        Ok(all.into_iter().chain([chosen]).chain(cases.map_while(Result::ok)).collect())
    }

    /// The case, and its plan from the file at `path`, legal or not.
    pub(super) fn load_with_plan(&mut self, path: &Path) -> Result<(Puzzle, Plan), Error> {
        let mut plans = self.puzzles.open_plans(path)?;
        // A part of a plan may be looked at.
        self.puzzles.take_agents_of(&mut plans);
        let puzzle = self.load()?;
        (1..self.case).try_for_each(|_| plans.pass().map(drop))?;
        let missing = || Error::argument(format!("{} has no plan for case {}", path.display(), self.case));
        let plan = plans.next_for(&puzzle).transpose()?.flatten().ok_or_else(missing)?;
        Ok((puzzle, plan))
    }

    /// This case, unless an error comes first. Those before it go to `pass`.
    fn pick(&self, cases: &mut Puzzles, mut pass: impl FnMut(Puzzle)) -> Result<Puzzle, Error> {
        cases.take(self.case as usize - 1).try_for_each(|earlier| earlier.map(&mut pass))?;
        cases.next().unwrap_or_else(|| Err(Error::argument(format!("the file has no case {}", self.case))))
    }

    /// The file that the puzzle goes by.
    pub(super) fn name(&self) -> &Path {
        self.puzzles.scen.as_ref().or(self.puzzles.map.as_ref()).unwrap_or(&self.puzzles.file)
    }
}
