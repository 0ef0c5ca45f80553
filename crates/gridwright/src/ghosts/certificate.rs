//! Certificates of a bound on the sum of costs, and their file.

use std::io;
use std::num::NonZero;

use gridwright_base::text::{Kind, Passage};
use gridwright_ghosts::certificate::{self as inner, Cut, Price, Shape};
use gridwright_ghosts::format::json;
use serde::{Deserialize, Serialize};

use super::Puzzle;
use crate::{Cell, Error, Input};

const WHAT: &str = "a certificate";
const FORMAT: &str = "gridwright-certificate";
const VERSION: u32 = 1;

/// Prices and cuts that prove a bound on the sum of costs. [`Options::certify`](super::Options::certify) asks for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    pub(super) inner: inner::Certificate,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Body {
    step: NonZero<u16>,
    /// Time, row, column and price.
    cells: Vec<[u16; 4]>,
    /// Time, two cells and price.
    edges: Vec<[u16; 6]>,
    /// The cuts: two agents, time, two cells and price.
    #[serde(default)]
    steps: Vec<[u16; 8]>,
    #[serde(default)]
    corridors: Vec<[u16; 8]>,
    #[serde(default)]
    rectangles: Vec<[u16; 8]>,
}

#[derive(Serialize)]
struct File {
    #[serde(flatten)]
    heading: Heading,
    #[serde(flatten)]
    body: Body,
}

impl Certificate {
    /// No plan for `puzzle` has a smaller sum of costs. This is worked out anew, by code that shares nothing with
    /// the search, and holds whatever the prices are. `None` if walls part an agent from its goal.
    pub fn bound(&self, puzzle: &Puzzle) -> Option<u64> {
        self.inner.bound(&puzzle.inner)
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(input: Input) -> Result<Self, Error> {
        let Body { step, cells, edges, steps, corridors, rectangles } = input.parse(|mut reader| {
            reader.expect(WHAT, |kind| kind == Kind::Certificate)?;
            let passage = Passage::read(&mut reader, |_| false)?;
            let Heading { format, version } = json::parse(&passage, WHAT)?;
            if (&*format, version) != (FORMAT, VERSION) {
                let cause = format!("this is version {version} of `{format}`, not {VERSION} of `{FORMAT}`");
                return Err(passage.error_at("version", cause));
            }
            json::parse(&passage, WHAT)
        })?;
        let price =
            |time, row, column, across, amount| Price { time, cell: Cell::new(row, column), across, amount };
        let cells =
            cells.into_iter().map(|[time, row, column, amount]| price(time, row, column, None, amount));
        let edges = edges.into_iter().map(|[time, row, column, other_row, other_column, amount]| {
            price(time, row, column, Some(Cell::new(other_row, other_column)), amount)
        });
        let shapes = [(Shape::Step, steps), (Shape::Corridor, corridors), (Shape::Rectangle, rectangles)];
        let cuts = shapes.into_iter().flat_map(|(shape, cuts)| {
            cuts.into_iter().map(move |[agent, other, time, row, column, other_row, other_column, amount]| {
                let cells = [Cell::new(row, column), Cell::new(other_row, other_column)];
                Cut { shape, agents: [agent, other], time, cells, amount }
            })
        });
        Ok(Self {
            inner: inner::Certificate { step, prices: cells.chain(edges).collect(), cuts: cuts.collect() },
        })
    }

    /// Writes it as one line of JSON.
    pub fn write(&self, mut out: impl io::Write) -> io::Result<()> {
        let [steps, corridors, rectangles] = [Shape::Step, Shape::Corridor, Shape::Rectangle].map(|shape| {
            let numbers = |&Cut { agents, time, cells: [first, second], amount, .. }: &Cut| {
                [agents[0], agents[1], time, first.row, first.column, second.row, second.column, amount]
            };
            self.inner.cuts.iter().filter(|cut| cut.shape == shape).map(numbers).collect()
        });
        let mut body = Body {
            step: self.inner.step,
            cells: Vec::new(),
            edges: Vec::new(),
            steps,
            corridors,
            rectangles,
        };
        for &Price { time, cell: Cell { row, column }, across, amount } in &self.inner.prices {
            match across {
                None => body.cells.push([time, row, column, amount]),
                Some(across) => body.edges.push([time, row, column, across.row, across.column, amount]),
            }
        }
        serde_json::to_writer(
            &mut out,
            &File { heading: Heading { format: FORMAT.into(), version: VERSION }, body },
        )?;
        writeln!(out)
    }
}
