//! Reading plans, each in whatever notation it shows.

use gridwright_base::text::{InputError, Kind, Notation, Reader};

use super::tracker::{self, Row};
use super::{Draft, json, lines, schedule};

const NOTATIONS: &str = "the formats read are lines like `0:(x,y),`, `Agent 0: (row,column)->` or `agent 0 from \
    [row, column]: RRD`; JSON with `paths`; YAML with `schedule`; and the tracker's, with `solution_plan`";

/// The plans of a file, one a case. It ends at the first error.
pub struct Plans<'a> {
    reader: Reader<'a>,
    /// What is left of the tracker's rows, which are read all at once.
    rows: std::vec::IntoIter<Row>,
    failed: bool,
}

impl<'a> Plans<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, rows: Default::default(), failed: false }
    }

    fn next_case(&mut self) -> Result<Option<Draft>, InputError> {
        if let Some(row) = self.rows.next() {
            return Ok(Some(Draft::Moves(row)));
        }
        let reader = &mut self.reader;
        let notation = match reader
            .expect("a plan for ghosts", |kind| matches!(kind, Kind::GhostsPlan(_) | Kind::Empty))?
        {
            Kind::GhostsPlan(notation) => notation,
            Kind::Empty => return Ok(None),
            _ => {
                return Err(reader
                    .last_line()
                    .error(1, "this line belongs to no plan format")
                    .with_cure(NOTATIONS));
            }
        };
        let rows = match notation {
            Notation::Absent => return reader.line().map(|_| Some(Draft::NoPlan)),
            Notation::Steps => return lines::read_steps(reader).map(Some),
            Notation::Paths => return lines::read_paths(reader).map(Some),
            Notation::Json => return json::read(reader).map(Some),
            Notation::Schedule => {
                return Ok(Some(schedule::read(reader)?.map_or(Draft::NoPlan, Draft::Named)));
            }
            Notation::Table => tracker::read_table(reader)?,
            Notation::Records => tracker::read_records(reader)?,
        };
        self.rows = rows.into_iter();
        Ok(self.rows.next().map(Draft::Moves))
    }
}

impl Iterator for Plans<'_> {
    type Item = Result<Draft, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        self.next_case().inspect_err(|_| self.failed = true).transpose()
    }
}
