//! `gridwright ghosts play`.

use std::path::{Path, PathBuf};

use gridwright_view::Opening;

use super::case::CaseSource;
use crate::Error;
use crate::cli::play::PlayOptions;
use crate::cli::{Exit, view};

/// The problem's number at the UVa judge.
const PORT: u16 = 1601;

/// Stands for FILE when none is given: here that means a generated maze, not standard input.
const GENERATED: &str = "<generated>";

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.default_value(GENERATED)))]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    source: CaseSource,
    /// A plan to go on from, legal or not, as for `check`
    #[arg(long, value_name = "PLAN")]
    plan: Option<PathBuf>,
    #[command(flatten)]
    options: PlayOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let Self { mut source, plan, options } = self;
        if source.name() == Path::new(GENERATED) {
            return match plan {
                Some(_) => {
                    Err(Error::argument("--plan needs its maze").with_cure("name the maze's file too"))
                }
                None => options.serve(&Opening::fresh_ghosts(options.seed), PORT),
            };
        }
        let (puzzle, plan) = match plan {
            Some(path) => source.load_with_plan(&path).map(|(puzzle, plan)| (puzzle, Some(plan)))?,
            None => (source.load()?, None),
        };
        let plan = plan.as_ref();
        let opening = Opening::ghosts(&view::title(source.name()), &puzzle.inner, plan);
        options.serve(&opening.map_err(Error::argument)?, PORT)
    }
}
