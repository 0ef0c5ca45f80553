//! What the pages for playing begin with, and the answers to their questions. Nothing is remembered from one
//! question to the next: each carries all that it needs.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridwright_base::Limits;
use serde::Serialize;
use serde_json::{Value, json};

use crate::page::Page;
use crate::{ghosts, town};

const LONGEST_SEARCH: Duration = Duration::from_secs(60);

/// A puzzle to play, perhaps with a plan to go on from. `web/session.js` describes the same shape.
#[derive(Serialize)]
pub struct Opening {
    pub(crate) kind: &'static str,
    pub(crate) name: String,
    pub(crate) state: Value,
    /// What release 0.1 made the key of a stored game from.
    pub(crate) identity: Value,
    pub(crate) source: Source,
    #[serde(skip)]
    pub(crate) page: &'static Page,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Source {
    Generated,
    Puzzle,
    Plan,
}

impl Opening {
    /// `run` tells one run of a server from the next.
    pub fn html(&self, run: u32) -> String {
        let mut data = json!(self);
        data["run"] = json!(run);
        self.page.render(&self.name, &data)
    }
}

/// Runs one search at a time, within limits that no question can change.
pub struct Answers(Mutex<Limits>);

impl Answers {
    pub fn new(limits: Limits) -> Self {
        let time = limits.time.map_or(LONGEST_SEARCH, |time| time.min(LONGEST_SEARCH));
        Self(Mutex::new(Limits { time: Some(time), ..limits }))
    }

    pub fn to(&self, route: &str, body: &[u8]) -> Result<Value, Refusal> {
        match route.rsplit_once('/') {
            Some(("/town", question)) => town::play::answer(question, body, self),
            Some(("/ghosts", question)) => ghosts::play::answer(question, body, self),
            _ => Err(Refusal::no_route()),
        }
    }

    pub(crate) fn search<T>(&self, search: impl FnOnce(&Limits) -> T) -> T {
        search(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// An HTTP status, and a reason for the player to read.
pub struct Refusal {
    pub status: u16,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: u16, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub fn no_route() -> Self {
        Self::new(404, "there is no such page")
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::new(400, error.to_string())
    }
}
