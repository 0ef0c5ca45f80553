//! What is recorded of a job.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::instance::Kind;

/// One line of `results.csv`, whose columns have these names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Row {
    /// `ghosts`, `town` or `lifelong`.
    pub puzzle: String,
    /// The game, the file of cases or the scenario.
    pub file: String,
    /// A scenario's map.
    pub map: Option<String>,
    /// Which case of the file, counted from 1.
    pub case: Option<usize>,
    /// The number of agents.
    pub agents: Option<usize>,
    /// The algorithm asked for, or the name of an outside solver.
    pub algorithm: String,
    /// The seed of the search.
    pub seed: u64,
    /// The name of a [`Status`](crate::Status); `error` if the job could not be run; or for an outside solver
    /// `crashed` or `illegal`.
    pub status: String,
    /// The makespan, the sum of costs or the score, as `objective` says.
    pub value: Option<i64>,
    /// No plan is better than this.
    pub bound: Option<i64>,
    /// The sum of the agents' arrival times.
    pub sum_of_costs: Option<u64>,
    /// How long the search took.
    pub seconds: f64,
    /// The work done.
    pub nodes: u64,
    /// The name of the [`Stop`](crate::Stop) that came before a proof.
    pub stop: Option<String>,
    /// In seconds.
    pub time_limit: Option<f64>,
    /// In nodes.
    pub node_limit: Option<u64>,
    /// The file, within the folder of results, that keeps the best plan of any job on this instance.
    pub best_plan: Option<String>,
    /// What went wrong, if the status is `error`, `crashed` or `illegal`.
    pub message: Option<String>,
    /// The version of gridwright that ran it.
    pub version: String,
    /// What identifies the job when the batch is started again.
    pub job: String,
    /// What `value` and `bound` speak of: `score`, `goals`, or the name of a ghosts objective.
    pub objective: Option<String>,
    /// The number of steps of a ghosts plan.
    pub makespan: Option<i64>,
    /// No plan has a smaller sum of costs.
    pub sum_of_costs_bound: Option<u64>,
    /// How long the search took to find its first plan.
    pub first_plan_seconds: Option<f64>,
    /// In per cent.
    pub gap_limit: Option<f64>,
    /// The sum of the agents' shortest paths. The sum of costs less this is the delay.
    pub sum_of_distances: Option<u64>,
    /// Under `makespan-then-costs`: no plan of at most this makespan has a smaller sum of costs.
    pub tie_bound: Option<u64>,
    /// In bytes, if one was given.
    pub memory_limit: Option<u64>,
    /// Whether the job started from the kept plan.
    pub improve: Option<bool>,
    /// A town's point table, unless it is the contest's.
    pub points: Option<String>,
    /// How many steps a lifelong job ran. Its limits on time and nodes are for one.
    pub steps: Option<usize>,
    /// How its robots move: `turning` or `plain`.
    pub moves: Option<String>,
    /// The template of an outside solver's command.
    pub command: Option<String>,
}

impl Row {
    pub(super) const ERROR: &str = "error";
    pub(super) const CRASHED: &str = "crashed";
    pub(super) const ILLEGAL: &str = "illegal";

    /// Whether the job could not be run. It is tried again when the batch is started again.
    pub fn is_error(&self) -> bool {
        self.status == Self::ERROR
    }

    pub(super) fn is_lifelong(&self) -> bool {
        self.puzzle == Kind::Lifelong.name()
    }

    pub(super) fn is_town(&self) -> bool {
        self.puzzle == Kind::Town.name()
    }

    /// Fills in the columns that the first release lacked, where they follow from the others.
    pub(super) fn completed(self) -> Self {
        match self.objective {
            Some(_) => self,
            None if self.is_town() => Self { objective: Some("score".to_owned()), ..self },
            None => Self { objective: Some("makespan".to_owned()), makespan: self.value, ..self },
        }
    }

    pub(super) fn is_proved(&self) -> bool {
        [crate::Status::Optimal, crate::Status::Unsolvable].iter().any(|status| status.name() == self.status)
    }
}

/// A path that a spreadsheet leaves as text. One that could pass for a formula, number or date gets `./`.
pub(super) fn path_cell(path: &Path) -> String {
    let is_wordy = |text: &std::ffi::OsStr| text.to_string_lossy().starts_with(char::is_alphabetic);
    let is_plain = is_wordy(path.as_os_str()) && path.extension().is_some_and(is_wordy);
    let is_anchored = path.has_root() || path.starts_with(".") || path.starts_with("..");
    one_line(&format!("{}{}", if is_plain || is_anchored { "" } else { "./" }, path.display()))
}

/// A message that a spreadsheet leaves as text, although it may open with a file's name.
pub(super) fn message_cell(message: &str) -> String {
    one_line(&format!("{}{message}", if message.starts_with(char::is_alphabetic) { "" } else { "in " }))
}

/// A command that a spreadsheet leaves as text.
pub(super) fn command_cell(command: &str) -> String {
    let is_plain = command.starts_with(|mark: char| mark.is_alphabetic() || "./".contains(mark));
    one_line(&format!("{}{command}", if is_plain { "" } else { "env " }))
}

/// A row is one line, for tools such as `wc` and `grep`.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_passes_for_a_formula_a_number_or_a_date() {
        for name in ["=1+1.game", "+1.in", "-2.in", "@sum.game", "007", "1e5", "mar1", "TRUE", "may.5", " =1"]
        {
            assert_eq!(path_cell(Path::new(name)), format!("./{name}"));
        }
        for name in ["a.game", "games/=1.in", "./=1", "../1", "/data/1"] {
            assert_eq!(path_cell(Path::new(name)), name);
        }
        assert_eq!(message_cell("=a\n:1:1: bad"), "in =a\u{fffd}:1:1: bad");
    }
}
