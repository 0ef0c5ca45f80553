//! Drawing a board as text.

use std::fmt::Write;

use gridwright_base::{Cell, Size};

use crate::art::Colour;

/// The lines of a frame that are not the board's.
const CAPTION_LINES: usize = 5;

/// What the terminal can show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    pub colour: bool,
    /// Its rows and columns of characters. A larger board is cut to its top left corner.
    pub size: Option<Size>,
}

/// Two characters, which make a cell about square, and the colour behind them.
pub(crate) struct Glyph {
    pub text: [char; 2],
    pub ground: Option<Colour>,
}

impl Screen {
    /// `size` is the terminal's rows and columns, if there is one.
    pub fn new(colour: bool, size: Option<(u16, u16)>) -> Self {
        Self { colour, size: size.map(|(rows, columns)| Size::new(rows, columns)) }
    }

    /// The board and the lines under it, which fit the screen without wrapping.
    pub(crate) fn frame(self, board: Size, glyph: impl Fn(Cell) -> Glyph, captions: &[String]) -> String {
        let shown = self.size.map_or(board, |screen| {
            let rows = screen.rows.saturating_sub(CAPTION_LINES as u16).max(1);
            Size::new(board.rows.min(rows), board.columns.min(screen.columns / 2))
        });
        let mut frame = String::new();
        for row in 0..shown.rows {
            let mut ground = None;
            for column in 0..shown.columns {
                let glyph = glyph(Cell::new(row, column));
                self.switch(&mut frame, &mut ground, glyph.ground);
                frame.extend(glyph.text);
            }
            self.switch(&mut frame, &mut ground, None);
            frame.truncate(frame.trim_end_matches(' ').len());
            frame.push('\n');
        }
        let note = (shown != board).then(|| "(the top left corner; an HTML replay shows all)".to_owned());
        let width = self.size.map_or(usize::MAX, |screen| screen.columns.into());
        for caption in captions.iter().chain(&note) {
            frame.extend(caption.chars().take(width));
            frame.push('\n');
        }
        frame
    }

    fn switch(self, frame: &mut String, current: &mut Option<Colour>, wanted: Option<Colour>) {
        if !self.colour || std::mem::replace(current, wanted) == wanted {
            return;
        }
        let _ = match wanted {
            Some(ground) => write!(frame, "\x1b[1;38;5;{};48;5;{}m", cube(ground.contrast()), cube(ground)),
            None => write!(frame, "\x1b[0m"),
        };
    }
}

/// The nearest entry in the 6×6×6 cube of the 256 colours that nearly every terminal has.
fn cube(colour: Colour) -> u8 {
    let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    let [red, green, blue] = colour.channels().map(level);
    16 + 36 * red + 6 * green + blue
}
