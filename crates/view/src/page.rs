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

pub type Modules = &'static [(&'static str, &'static str)];

pub const BOARD: Modules = modules!["dom.js", "art.js", "viewport.js", "transport.js"];
pub const PLAYING: Modules = modules!["files.js", "history.js", "questions.js", "session.js"];

/// The browser itself then refuses anything from the network.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' data:; worker-src blob:; \
                      style-src 'unsafe-inline'; img-src data:; connect-src 'self'";

/// Markup that several pages have, and the comment that stands for it.
const PARTS: [(&str, &str); 8] = [
    ("<!-- toolbar -->", web!("toolbar.html")),
    ("<!-- saving -->", web!("saving.html")),
    ("<!-- open -->", web!("open.html")),
    ("<!-- history -->", web!("history.html")),
    ("<!-- stage -->", web!("stage.html")),
    ("<!-- transport -->", web!("transport.html")),
    ("<!-- score -->", web!("town/score.html")),
    ("<!-- supplies -->", web!("town/supplies.html")),
];

#[derive(Debug, thiserror::Error)]
#[error("the puzzle has {found} {what}, and this page takes at most {most}")]
pub struct TooLarge {
    found: usize,
    most: usize,
    what: &'static str,
}

impl TooLarge {
    pub(crate) fn check(found: usize, most: usize, what: &'static str) -> Result<(), Self> {
        if found > most { Err(Self { found, most, what }) } else { Ok(()) }
    }
}

pub struct Page {
    /// What the page is, shown above the title.
    pub kind: &'static str,
    pub body: &'static str,
    /// The last one is run.
    pub modules: &'static [Modules],
}

impl Page {
    pub fn render(&self, title: &str, data: &impl Serialize) -> String {
        let (kind, title, style) = (self.kind, escape(title), web!("style.css"));
        let body =
            PARTS.iter().fold(self.body.to_owned(), |body, (comment, part)| body.replace(comment, part));
        let modules = self.modules.concat();
        let (main, _) = modules.last().expect("a page has a script");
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
<header><h1 id="title">{title}</h1><p>{kind}</p></header>
<noscript>This page draws with JavaScript, which is turned off.</noscript>
{body}<script type="application/json" id="art">{art}</script>
<script type="application/json" id="data">{data}</script>
<script type="importmap">{imports}</script>
<script type="module">import "{main}";</script>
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
