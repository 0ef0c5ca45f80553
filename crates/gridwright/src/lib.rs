//! Solves multi-agent path finding and Triple Town, with proved bounds.
//!
//! - [`ghosts`]: bring agents through a maze to their goals in the fewest steps (UVa 1601; multi-agent
//!   path finding), or for the least sum of costs.
//! - [`lifelong`]: run a fleet whose robots always get another goal.
//! - [`town`]: place a known queue of tiles for the highest score (Triple Town, NOI 2012).
//!
//! Ghosts and towns are read from an [`Input`], solved within [`Limits`], and answered by a [`Solution`]: the best plan
//! found, and a proved bound on any plan. [`batch`] runs thousands of them.
//!
//! ```
//! use gridwright::ghosts::{Algorithm, Puzzle};
//! use gridwright::{Input, Limits, Status};
//!
//! let puzzle = Puzzle::read(Input::text("5 2 2\naB.Ab\n##.##\n"))?;
//! let solution = puzzle.solve(Algorithm::default(), &Limits::new());
//! assert_eq!((solution.status(), solution.value()), (Status::Optimal, Some(5)));
//! assert_eq!(puzzle.check(solution.plan().unwrap())?, 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The library never prints or exits. Turn the default `cli` feature off to leave the command line out.
//!
//! Later releases keep what the guide in `docs/` shows. Other items may change, as may the wording of messages and
//! which of several equally good plans is found.

#![warn(missing_docs)]

#[cfg(not(target_family = "wasm"))]
pub mod batch;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod columns;
mod error;
pub mod ghosts;
mod input;
#[cfg(not(target_family = "wasm"))]
mod jobs;
#[cfg(not(target_family = "wasm"))]
mod keeper;
pub mod lifelong;
mod limits;
mod machine;
#[cfg(feature = "pages")]
#[doc(hidden)]
pub mod pages;
#[cfg(feature = "replay")]
mod replay;
#[cfg(feature = "serde")]
mod serialization;
mod solution;
mod support;
pub mod town;
#[cfg(feature = "validate")]
mod validate;

pub use error::{Error, ErrorKind, Fault, Place};
#[doc(hidden)]
pub use gridwright_base::text::{Kind as FileKind, Notation};
pub use gridwright_base::{Cancel, Cell, Progress, Proof, ProofKind, Status, Stop, UnknownName};
pub use input::Input;
pub use limits::Limits;
pub use solution::{Milestone, Solution};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/programming.md")]
struct LibraryPage;

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
