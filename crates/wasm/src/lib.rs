//! The static page's solvers. `crates/view/web/worker.js` is the other side.

#![cfg(target_family = "wasm")]
// Only for the imports, and for the export's name, which nothing else in the module has.
#![allow(unsafe_code)]

use std::sync::Arc;

use gridwright::Limits;
use gridwright::pages::{Refusal, Site};

#[link(wasm_import_module = "page")]
// SAFETY: the worker supplies them, with these signatures.
unsafe extern "C" {
    /// Writes the question, which is a route, a line break and a body.
    fn ask(start: *mut u8);
    /// Reads the answer and its HTTP status, or with 0 news of a running search.
    safe fn hear(status: u16, start: *const u8, bytes: usize);
}

/// Answers a question of so many `bytes`.
#[unsafe(no_mangle)]
pub extern "C" fn answer(bytes: usize, megabytes: u32) {
    let mut question = vec![0; bytes];
    // SAFETY: the worker writes as many bytes as it announced.
    unsafe { ask(question.as_mut_ptr()) };
    let question = String::from_utf8_lossy(&question);
    let (route, body) = question.split_once('\n').unwrap_or_default();
    let limits = Limits::new().threads(1).memory(u64::from(megabytes) << 20);
    let site = Site::heard_by(Arc::new(|news| tell(0, &news.to_string())), limits);
    match site.ask(route, body.as_bytes()) {
        Ok(answer) => tell(200, &answer),
        Err(Refusal { status, reason }) => tell(status, &reason),
    }
}

fn tell(status: u16, text: &str) {
    hear(status, text.as_ptr(), text.len());
}
