//! `gridwright ghosts play`.

use std::path::{Path, PathBuf};

use gridwright_view::{Opening, Work};

use super::case::CaseSource;
use crate::Error;
use crate::cli::play::PlayOptions;
use crate::cli::{Exit, view};
use crate::town::Points;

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
                None => options.serve(&Opening::fresh_ghosts(options.seed), Points::default(), PORT),
            };
        }
        let title = view::title(source.name());
        let opening = match plan {
            Some(path) => {
                let (puzzle, plan) = source.load_with_plan(&path)?;
                Opening::of(title, Work::ghosts(&puzzle.inner, Some(&plan)))
            }
            None => {
                let cases =
                    source.load_all()?.iter().map(|puzzle| Work::ghosts(&puzzle.inner, None)).collect();
                Opening { name: Some(title), cases, chosen: source.case as usize - 1, ..Opening::default() }
            }
        };
        options.serve(&opening, Points::default(), PORT)
    }
}
