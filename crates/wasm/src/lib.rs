//! The static page's solvers. `crates/view/web/worker.js` is the other side.
//!
//! One buffer holds the question, which is a route, a line break and a body, then any news, and then the answer.

#![cfg(target_family = "wasm")]
// Only for the import, and for the exports' names, which nothing else in the module has.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Arc;

use gridwright::Limits;
use gridwright::pages::{Refusal, Site};

#[link(wasm_import_module = "page")]
// SAFETY: the worker supplies it, with this signature.
unsafe extern "C" {
    /// The buffer holds news of a running search.
    safe fn hear();
}

thread_local! {
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a question.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(bytes: usize) -> *mut u8 {
    MESSAGE.set(vec![0; bytes]);
    MESSAGE.with_borrow_mut(Vec::as_mut_ptr)
}

/// Replaces the question by its answer, and returns an HTTP status.
#[unsafe(no_mangle)]
pub extern "C" fn answer(megabytes: u32) -> u16 {
    let question = MESSAGE.take();
    let question = String::from_utf8_lossy(&question);
    let (route, body) = question.split_once('\n').unwrap_or_default();
    let tell = Arc::new(|news| {
        MESSAGE.set(format!("{news}").into_bytes());
        hear();
    });
    let site = Site::heard_by(tell, Limits::new().threads(1).memory(u64::from(megabytes) << 20));
    let (status, text) = match site.ask(route, body.as_bytes()) {
        Ok(answer) => (200, answer),
        Err(Refusal { status, reason }) => (status, reason),
    };
    MESSAGE.set(text.into_bytes());
    status
}

#[unsafe(no_mangle)]
pub extern "C" fn message_start() -> *const u8 {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn message_length() -> usize {
    MESSAGE.with_borrow(Vec::len)
}
