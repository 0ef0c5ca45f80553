//! Plans and solutions as text.

use std::io;

use gridwright_town::format;
use serde::{Serialize, Serializer};

use super::Move;
use super::plan_file::read_plan_file;
use crate::solution::Account;
use crate::{Error, Input};

/// A solution whose [`value`](crate::Solution::value) is the score. It always has a plan.
pub type Solution = crate::Solution<Vec<Move>>;

/// Reads a plan in the contest's format: one move a line, counted from 1, then `END`. Or reads the
/// JSON of [`Solution::write_json`].
pub fn read_plan(input: Input) -> Result<Vec<Move>, Error> {
    input.parse(|reader| read_plan_file(reader).and_then(|plan| plan.fault.map_or(Ok(plan.moves), Err)))
}

/// Writes a plan in the contest's format.
pub fn write_plan(out: impl io::Write, plan: &[Move]) -> io::Result<()> {
    format::write_plan(plan, out)
}

impl Solution {
    /// The plan's moves.
    pub fn moves(&self) -> &[Move] {
        self.plan().map_or(&[], Vec::as_slice)
    }

    /// Writes one line of JSON, as `gridwright town solve --json` does.
    pub fn write_json(&self, mut out: impl io::Write) -> io::Result<()> {
        let json = Json {
            status: self.status().name(),
            score: self.value(),
            account: self.account(),
            plan: self.moves(),
        };
        serde_json::to_writer(&mut out, &json)?;
        writeln!(out)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'a str,
    score: Option<i64>,
    #[serde(flatten)]
    account: Account<'a>,
    #[serde(serialize_with = "lines")]
    plan: &'a [Move],
}

fn lines<S: Serializer>(plan: &[Move], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(plan.iter().map(Some).chain([None]).map(PlanLine))
}

/// A move, or `END`.
struct PlanLine<'a>(Option<&'a Move>);

impl Serialize for PlanLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Some(played) => serializer.collect_str(played),
            None => serializer.serialize_str("END"),
        }
    }
}
