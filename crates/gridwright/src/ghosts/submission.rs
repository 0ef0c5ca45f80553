//! Many results as one file for the MAPF tracker.

use std::io::{self, Write};

use gridwright_ghosts::format::plan::tracker;

use super::Plan;

/// A submission to the MAPF tracker, as CSV with a row for each instance.
#[derive(Debug)]
pub struct Submission<W> {
    out: W,
}

impl<W: Write> Submission<W> {
    /// Writes the header.
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "{}", tracker::HEADER).map(|()| Self { out })
    }

    /// Writes the row of the first `agents` agents of a scenario, whose file is called as the tracker's are:
    /// `MAP-TYPE-NUMBER.scen`. `lower_cost` is a proved bound on the sum of costs.
    pub fn add(
        &mut self,
        scenario: &str,
        agents: usize,
        lower_cost: Option<u64>,
        plan: Option<&Plan>,
    ) -> io::Result<()> {
        tracker::write_row(&mut self.out, scenario, agents, lower_cost, plan)
    }
}
