//! The answers to the page's questions, for the command's server and for the static page alike.

mod files;
mod lifelong;

pub use gridwright_view::{Listener, Refusal};
use gridwright_view::{Searches, answer};
use serde_json::from_slice;

use self::files::Files;
use crate::Limits;

/// Answers questions, with searches within fixed limits but for the time, which the page chooses.
pub struct Site(Searches);

impl Site {
    /// The page asks it how its searches are going.
    pub fn new(limits: Limits) -> Self {
        Self(Searches::new(limits.resolve(), None))
    }

    /// It tells `listener` how its searches are going.
    pub fn heard_by(listener: Listener, limits: Limits) -> Self {
        Self(Searches::new(limits.resolve(), Some(listener)))
    }

    /// The JSON that answers a question.
    pub fn ask(&self, route: &str, body: &[u8]) -> Result<String, Refusal> {
        let answer = match route {
            "/open" => from_slice::<Files>(body)?.open(),
            "/news" => self.0.news(body),
            _ => self.0.run(body, |limits, listener| answer(route, body, limits, listener)),
        };
        Ok(answer?.to_string())
    }
}
