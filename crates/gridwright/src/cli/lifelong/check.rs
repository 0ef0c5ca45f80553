//! `gridwright lifelong check`.

use std::path::PathBuf;

use crate::Error;
use crate::cli::output::Output;
use crate::cli::{Exit, input, report};
use crate::lifelong::{self, Replayed};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The problem's JSON file
    problem: PathBuf,
    /// The result: one that `lifelong run -o` wrote, or one of the League's
    #[arg(long, value_name = "RESULT")]
    plan: PathBuf,
    /// Let no robot enter a cell that another is leaving, even if the result was not run so
    #[arg(long)]
    keep_gap: bool,
    /// Print all the figures, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Error> {
        let problem = lifelong::read_problem(&self.problem)?;
        let Replayed { simulation, fault, .. } =
            lifelong::read_result(input::open(&self.plan)?, &problem, self.keep_gap)?;
        if let Some(fault) = fault {
            report::remark(format!("illegal: {fault}"));
            return Ok(Exit::FAULT);
        }
        super::summarise(&simulation, self.json, Some(Output::open(None)?)).map(|()| Exit::ANSWERED)
    }
}
