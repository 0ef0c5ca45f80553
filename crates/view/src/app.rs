//! The application that `play` serves and the static page holds: what it opens, and the answers to its
//! questions. Each question carries all that it needs.

use std::time::Duration;

use gridwright_base::Limits;
use gridwright_town::Points;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_slice, json};

use crate::page::{BOARD, GHOSTS, Page, TOWN, modules, web};
use crate::searches::LONGEST_SEARCH;
use crate::{Listener, ghosts, lifelong, town};

const PAGE: Page = Page {
    body: &[web!("shell.html"), web!("board.html")],
    modules: &[
        BOARD,
        GHOSTS,
        TOWN,
        modules!["files.js", "solver.js", "store.js", "session.js", "history.js", "upgrade.js", "shell.js"],
        modules!["ghosts/routes.js", "ghosts/advice.js", "ghosts/play.js", "ghosts/editor.js"],
        modules!["ghosts/crowd.js", "town/play.js", "lifelong/watch.js", "lifelong/run.js"],
    ],
    main: r#"import "web/shell.js";"#,
};

/// The page of a server. It begins with `start`, gives the solver `time`, and scores new towns by `points`.
pub fn served_page(start: &Opening, time: Duration, points: Points) -> String {
    let (seconds, run) = (time.min(LONGEST_SEARCH).as_secs_f64(), std::process::id());
    PAGE.render("", &json!({ "start": start, "run": run, "seconds": seconds, "points": points.table() }))
}

/// The page that needs no server. `wasm` is the crate `gridwright-wasm`, built and in base 64.
pub fn static_page(wasm: &str) -> String {
    PAGE.render("", &json!({ "points": Points::CONTEST.table(), "worker": web!("worker.js"), "wasm": wasm }))
}

/// A puzzle, and perhaps a plan for it. `web/session.js` describes the same shape.
#[derive(Serialize)]
pub struct Work {
    pub(crate) kind: &'static str,
    pub(crate) state: Value,
    /// The step to show.
    pub(crate) at: usize,
    pub(crate) planned: bool,
}

/// What some files hold, or a command names.
#[derive(Default, Serialize)]
pub struct Opening {
    /// None for a plan of the puzzle that is shown.
    pub name: Option<String>,
    pub cases: Vec<Work>,
    /// The index of the case to show.
    pub chosen: usize,
    /// What the user should know of how it was read.
    pub notes: Vec<String>,
    /// Only of a generated puzzle: what the games begun from it are stored under, in every release.
    pub origin: Option<Value>,
}

impl Opening {
    pub fn of(name: impl Into<String>, work: Work) -> Self {
        Self { name: Some(name.into()), cases: vec![work], ..Self::default() }
    }

    pub fn unnamed(cases: Vec<Work>, notes: Vec<String>) -> Self {
        Self { cases, notes, ..Self::default() }
    }
}

#[derive(Deserialize)]
struct Wish {
    seed: u64,
    points: [u32; 9],
}

/// Any search is within `limits`.
pub fn answer(route: &str, body: &[u8], limits: &Limits, listener: &Listener) -> Result<Value, Refusal> {
    match route.rsplit_once('/') {
        Some(("/town", question)) => town::play::answer(question, body, limits),
        Some(("/ghosts", question)) => ghosts::play::answer(question, body, limits),
        Some(("/lifelong", question)) => lifelong::answer(question, body, limits, listener),
        Some(("/new", kind)) => {
            let Wish { seed, points } = from_slice(body)?;
            Ok(json!(match kind {
                "town" => Opening::fresh_town(seed, town::play::table(points)?),
                "crowd" => Opening::fresh_crowd(seed),
                "fleet" => Opening::fresh_fleet(seed),
                _ => Opening::fresh_ghosts(seed),
            }))
        }
        _ => Err(Refusal::no_route()),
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
