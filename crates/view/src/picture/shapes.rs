//! Scenes of shapes, and where a picture puts its parts.

use std::borrow::Cow;

use gridwright_base::{Cell, Grid, Size};

use super::font;
use crate::art::{self, Colour, Sprite};

const MARGIN: u32 = 14;
const HEADER: u32 = 40;
const NARROWEST: u32 = 340;
const CAPTION_HEIGHT: f32 = 11.0;

/// Where a square of side 100 lands: its top left corner and its side, in pixels.
#[derive(Clone, Copy)]
pub struct Square {
    pub x: f32,
    pub y: f32,
    pub side: f32,
}

impl Square {
    /// Shrunk or grown about its centre.
    pub fn scaled(self, factor: f32) -> Self {
        let inset = self.side * (1.0 - factor) / 2.0;
        Self { x: self.x + inset, y: self.y + inset, side: self.side * factor }
    }

    /// Moved by shares of its side.
    pub fn shifted(self, right: f32, down: f32) -> Self {
        Self { x: self.x + right * self.side, y: self.y + down * self.side, ..self }
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        Self { x: self.x + (other.x - self.x) * share, y: self.y + (other.y - self.y) * share, ..self }
    }
}

pub(super) enum Shape {
    /// Whole pixels: left, top, width and height.
    Block([u32; 4]),
    /// SVG path data, filled, or stroked with a round pen of the given width.
    Path { data: Cow<'static, str>, at: Square, pen: Option<f32> },
}

/// Shapes, from the back to the front.
#[derive(Default)]
pub struct Scene(pub(super) Vec<(Shape, Colour)>);

impl Scene {
    pub fn fill(&mut self, data: impl Into<Cow<'static, str>>, at: Square, colour: Colour) {
        self.0.push((Shape::Path { data: data.into(), at, pen: None }, colour));
    }

    pub fn stroke(&mut self, data: impl Into<Cow<'static, str>>, at: Square, pen: f32, colour: Colour) {
        self.0.push((Shape::Path { data: data.into(), at, pen: Some(pen) }, colour));
    }

    pub fn sprite(&mut self, sprite: Sprite, at: Square) {
        for &(data, colour) in sprite {
            self.fill(data, at, colour);
        }
    }

    /// Writes in capitals of a `height`, centred on `y`. `anchor` is the share of the text that is left of `x`.
    pub fn write(&mut self, text: &str, [x, y]: [f32; 2], height: f32, anchor: f32, colour: Colour) {
        let unit = height / font::HEIGHT;
        let left = x - anchor * unit * font::width(text);
        for (data, offset) in font::glyphs(text) {
            let at = Square { x: left + offset * unit, y: y - height / 2.0, side: 100.0 * unit };
            self.stroke(data, at, font::PEN, colour);
        }
    }

    /// Writes around the centre of `at`, at a `share` of its height.
    pub fn label(&mut self, text: &str, at: Square, share: f32, colour: Colour) {
        self.write(text, [at.x + at.side / 2.0, at.y + at.side / 2.0], at.side * share, 0.5, colour);
    }

    /// A cross in a ring, large enough to find on any board.
    pub fn mark_fault(&mut self, at: Square) {
        let at = at.scaled((24.0 / at.side).max(1.2));
        self.fill(art::RING, at, art::WHITE);
        self.stroke(art::RING, at, 10.0, art::FAULT);
        self.stroke(art::CROSS, at.scaled(0.7), 13.0, art::FAULT);
    }

    /// Paints whole cells, for boards too fine for sprites.
    pub fn mosaic<T: Copy + PartialEq>(
        &mut self,
        layout: &Layout,
        grid: &Grid<T>,
        colour: impl Fn(T) -> Option<Colour>,
    ) {
        for (row, values) in (0..).zip(grid.rows()) {
            let mut x = layout.left;
            for run in values.chunk_by(|left, right| left == right) {
                let width = run.len() as u32 * layout.cell;
                let block = Shape::Block([x, HEADER + row * layout.cell, width, layout.cell]);
                self.0.extend(colour(run[0]).map(|colour| (block, colour)));
                x += width;
            }
        }
    }
}

/// A picture's measures: a caption, then the board, then perhaps a footer.
pub struct Layout {
    pub width: u32,
    pub height: u32,
    /// The side of a cell.
    pub cell: u32,
    left: u32,
    board: Size,
}

impl Layout {
    /// Small boards come out about `side` pixels wide; larger ones grow so that their cells stay legible.
    pub fn new(board: Size, side: u32, footer: u32) -> Self {
        let longest = u32::from(board.rows.max(board.columns)).max(1);
        let cell = (side / longest).min(56).max((1024 / longest).clamp(1, 24));
        let [across, down] = [board.columns, board.rows].map(|cells| u32::from(cells) * cell);
        let width = NARROWEST.max(across + 2 * MARGIN);
        Self { width, height: HEADER + down + footer + MARGIN, cell, left: (width - across) / 2, board }
    }

    /// The square of `cell`. For one off the board, that of the nearest on it.
    pub fn square(&self, cell: Cell) -> Square {
        let offset = |index: u16, count: u16| u32::from(index.min(count.saturating_sub(1))) * self.cell;
        let (x, y) = (offset(cell.column, self.board.columns), offset(cell.row, self.board.rows));
        Square { x: (self.left + x) as f32, y: (HEADER + y) as f32, side: self.cell as f32 }
    }

    /// The left and right ends of a line of text.
    pub fn margins(&self) -> [f32; 2] {
        [MARGIN + 2, self.width - MARGIN - 2].map(|x| x as f32)
    }

    pub fn caption(&self, scene: &mut Scene, left: &str, right: &str) {
        let ([start, end], y) = (self.margins(), HEADER as f32 / 2.0 + 1.0);
        let needed = font::width(&format!("{left}  {right}")) / font::HEIGHT;
        let height = CAPTION_HEIGHT.min((end - start) / needed);
        scene.write(left, [start, y], height, 0.0, art::MUTED);
        scene.write(right, [end, y], height, 1.0, art::WHITE);
    }
}

/// Eases a movement in and out.
pub fn ease(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
