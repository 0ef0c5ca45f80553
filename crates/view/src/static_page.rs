//! The page that needs no server: it holds the solvers as WebAssembly, and frames the other pages.

use serde_json::json;

use crate::page::{PLAYING, Page, modules, web};

const PAGE: Page = Page {
    kind: "",
    body: web!("static/shell.html"),
    modules: &[PLAYING, modules!["dom.js", "static/solvers.js", "static/shell.js"]],
};

/// `wasm` is the crate `gridwright-wasm`, built and in base 64.
pub fn static_page(wasm: &str) -> String {
    PAGE.render("Ghosts and Town", &json!({ "worker": web!("static/worker.js"), "wasm": wasm }))
}
