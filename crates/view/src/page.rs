//! Joins the files of `web/` and a page's data into one HTML document.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use crate::art;

/// The text of a file in `web/`.
macro_rules! web {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/web/", $name))
    };
}
pub(crate) use web;

/// Files of `web/`, each with the name that imports know it by.
macro_rules! modules {
    ($($name:literal),+ $(,)?) => { &[$((concat!("web/", $name), $crate::page::web!($name))),+] };
}
pub(crate) use modules;

type Modules = &'static [(&'static str, &'static str)];

pub const BOARD: Modules = modules!["dom.js", "art.js", "transport.js", "viewport.js", "screen.js"];
pub const GHOSTS: Modules = modules!["ghosts/draw.js", "ghosts/tracks.js", "ghosts/watch.js"];
pub const TOWN: Modules =
    modules!["chart.js", "town/timeline.js", "town/draw.js", "town/commentary.js", "town/watch.js"];

/// The browser itself then refuses anything from the network.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src blob:; \
                      style-src 'unsafe-inline'; img-src data:; connect-src 'self'";

/// Markup, and the comment that stands for it.
const PARTS: [(&str, &str); 2] =
    [("<!-- transport -->", web!("transport.html")), ("<!-- lifelong -->", web!("lifelong/panel.html"))];

pub struct Page {
    pub body: &'static [&'static str],
    pub modules: &'static [Modules],
    /// The script that begins it.
    pub main: &'static str,
}

impl Page {
    pub fn render(&self, title: &str, data: &impl Serialize) -> String {
        let (title, style, body, main) = (escape(title), web!("style.css"), self.body.concat(), self.main);
        let body = PARTS.iter().fold(body, |body, (comment, part)| body.replace(comment, part));
        let modules = self.modules.concat();
        let imports: BTreeMap<_, _> = modules.iter().map(|&(name, text)| (name, data_url(text))).collect();
        let imports = embed(&json!({ "imports": imports }));
        let (art, data) = (embed(&art::for_page()), embed(data));
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>{title} · gridwright</title>
<style>
{style}</style>
</head>
<body>
<h1 id="title">{title}</h1>
<noscript>This page draws with JavaScript, which is turned off.</noscript>
{body}<script type="application/json" id="art">{art}</script>
<script type="application/json" id="data">{data}</script>
<script type="importmap">{imports}</script>
<script type="module">{main}</script>
</body>
</html>
"#
        )
    }
}

/// Only what an address would drop or misread is escaped.
fn data_url(script: &str) -> String {
    let escaped = script.replace('%', "%25").replace('#', "%23").replace('?', "%3F").replace('\n', "%0A");
    format!("data:text/javascript,{escaped}")
}

/// JSON that cannot end the element which holds it.
fn embed(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("plain data with string keys").replace('<', "\\u003c")
}

/// Text as the content of an HTML or XML element. XML has no way to write most control characters.
pub fn escape(text: &str) -> String {
    let text = text.replace(|character: char| character.is_control() || character == '\u{ffff}', "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_files_cannot_break_a_document() {
        assert_eq!(escape("</title>&\x1b"), "&lt;/title&gt;&amp;\u{fffd}");
        assert_eq!(embed(&"</script><!--"), r#""\u003c/script>\u003c!--""#);
    }
}
