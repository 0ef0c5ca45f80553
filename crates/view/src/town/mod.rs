//! Showing a town as it is built.

mod data;
pub mod play;
mod replay;
mod review;
mod scene;

use serde_json::json;

pub use self::replay::TownReplay;
use self::review::Review;
use crate::page::{BOARD, Page, TOWN, web};
use crate::{Replay, Screen, grouped, picture};

const PAGE: Page = Page {
    body: &[web!("board.html")],
    modules: &[BOARD, TOWN],
    main: r#"import { replay } from "web/town/watch.js"; replay();"#,
};

impl Replay for TownReplay<'_> {
    fn steps(&self) -> usize {
        self.moves.len()
    }

    fn fault(&self) -> Option<String> {
        self.mishap.as_ref().map(|mishap| mishap.text.clone())
    }

    fn html(&self, title: &str) -> String {
        let review = Review::of(self, &self.review_limits);
        PAGE.render(title, &json!({ "history": data::history(self), "review": review }))
    }

    fn svg(&self, step: usize) -> String {
        let (layout, mut cursor) = (self.layout(), self.cursor());
        let cursor = cursor.seek(step);
        let state = match cursor.mishap() {
            Some(mishap) => mishap.text.clone(),
            None => format!("score {}", grouped(cursor.position.score())),
        };
        let title = format!("A town, {}: {state}", cursor.progress());
        picture::svg(&layout, &title, &[self.backdrop(&layout), cursor.scene(&layout, 1.0)])
    }

    fn gif(&self) -> Vec<u8> {
        let (layout, mut cursor) = (self.layout(), self.cursor());
        picture::film(&layout, &self.backdrop(&layout), self.steps(), |step, share| {
            cursor.seek(step).scene(&layout, share)
        })
    }

    fn text(&self, screen: Screen) -> impl FnMut(usize) -> String {
        let mut cursor = self.cursor();
        move |step| {
            let cursor = cursor.seek(step);
            screen.frame(self.game.board.size(), |cell| cursor.glyph(cell), &cursor.captions())
        }
    }
}
