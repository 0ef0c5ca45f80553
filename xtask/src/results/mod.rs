//! `cargo xtask results`: measures everything that `docs/results.md` shows, and rewrites its tables and plots.
//! That page says where the others' figures come from.

mod contest;
mod costs;
mod fleets;
mod makespans;
mod plot;
mod towns;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde::de::DeserializeOwned;

/// The time limit of a crowd.
const SECONDS: f64 = 10.0;

#[derive(clap::Args)]
pub struct Args {
    /// A folder with MovingAI's `maps/NAME.map` and `scen/NAME.scen`
    #[arg(long, value_name = "FOLDER")]
    movingai: PathBuf,
    /// A folder with the League of Robot Runners' `MR23-I-NN.json`
    #[arg(long, value_name = "FOLDER")]
    league: PathBuf,
    /// A contest solution for three ghosts, to compare with
    #[arg(long, value_name = "PROGRAM")]
    rival: PathBuf,
    /// The command to measure
    #[arg(long, default_value = "target/release/gridwright")]
    program: PathBuf,
    /// Measure only these sections
    #[arg(long, value_delimiter = ',', default_value = "contest,makespans,costs,fleets,largest-fleet,towns")]
    only: Vec<Section>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Section {
    Contest,
    Makespans,
    Costs,
    Fleets,
    LargestFleet,
    Towns,
}

impl Args {
    pub fn run(self) -> io::Result<()> {
        self.only.iter().try_for_each(|section| match section {
            Section::Contest => rewrite("contest", &contest::table(&self)?),
            Section::Makespans => rewrite("makespans", &makespans::table(&self)?),
            Section::Costs => costs::measure(&self),
            Section::Fleets => rewrite("fleets", &fleets::table(&self)?),
            Section::LargestFleet => rewrite("largest-fleet", &fleets::largest(&self)?),
            Section::Towns => rewrite("towns", &towns::table()),
        })
    }

    /// Our command, with the arguments in `words`.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(words.split(' '));
        command
    }

    /// The result for the first `agents` of a MovingAI scenario, on one thread.
    fn solve<T: DeserializeOwned>(
        &self,
        scenario: &str,
        agents: u32,
        objective: &str,
        seconds: f64,
    ) -> io::Result<T> {
        let map = scenario.rsplitn(3, '-').last().unwrap_or_default();
        let mut command = self.command(&format!(
            "ghosts solve --json --threads 1 --objective {objective} --agents {agents} --time-limit {seconds}"
        ));
        command.arg("--map").arg(self.movingai.join(format!("maps/{map}.map")));
        json(command.arg("--scen").arg(self.movingai.join(format!("scen/{scenario}.scen"))))
    }
}

fn output(command: &mut Command) -> io::Result<Vec<u8>> {
    let output = command.output().map_err(|cause| io::Error::other(format!("{command:?}: {cause}")))?;
    if !output.status.success() {
        return Err(io::Error::other(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr))));
    }
    Ok(output.stdout)
}

fn json<T: DeserializeOwned>(command: &mut Command) -> io::Result<T> {
    eprintln!("{command:?}");
    Ok(serde_json::from_slice(&output(command)?)?)
}

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")
}

/// The first two lines of a table, whose first column names the rows and whose others hold figures.
fn header(columns: &[&str]) -> String {
    format!("| {} |\n|---|{}\n", columns.join(" | "), "--:|".repeat(columns.len() - 1))
}

/// Puts `text` between the page's two comments that name the section.
fn rewrite(name: &str, text: &str) -> io::Result<()> {
    let (path, mark) = (docs().join("results.md"), format!("<!-- {name} -->"));
    match fs::read_to_string(&path)?.split(&mark).collect::<Vec<_>>()[..] {
        [before, _, after] => fs::write(path, format!("{before}{mark}\n{text}{mark}{after}")),
        _ => Err(io::Error::other(format!("the page must have `{mark}` twice"))),
    }
}
