//! Scenes as pixels.

use std::borrow::Cow;

use hashbrown::HashMap;
use zeno::{Cap, Fill, Join, Mask, Placement, Stroke, Style, Transform};

use super::shapes::{Layout, Scene, Shape};
use crate::art::{Colour, GROUND};

/// The shades of a smoothed edge. Few shades mean few colours, which a GIF needs.
const SHADES: u32 = 6;

/// Shapes are placed to this part of a pixel, so that they repeat.
const TICKS: i32 = 4;

/// How much of each pixel a shape covers, and where those pixels lie.
type Stencil = (Vec<u8>, Placement);

/// The shapes rasterised so far. A film draws the same few many thousand times.
#[derive(Default)]
pub struct Stencils(HashMap<Outline, Stencil>);

/// A path apart from its colour and its whole pixels. Lengths are the bits of an `f32`.
#[derive(PartialEq, Eq, Hash)]
struct Outline {
    data: Cow<'static, str>,
    side: u32,
    pen: Option<u32>,
    offset: [i32; 2],
}

impl Outline {
    fn cut(&self) -> Stencil {
        let style: Style = match self.pen.map(f32::from_bits) {
            Some(width) => (*Stroke::new(width).cap(Cap::Round).join(Join::Round)).into(),
            None => Fill::NonZero.into(),
        };
        let scale = f32::from_bits(self.side) / 100.0;
        let [x, y] = self.offset.map(|ticks| ticks as f32 / TICKS as f32);
        let place = Transform::scale(scale, scale).then_translate(x, y);
        Mask::new(&*self.data).style(style).transform(Some(place)).render()
    }
}

#[derive(Clone)]
pub struct Raster {
    pub width: usize,
    pub pixels: Vec<Colour>,
}

impl Raster {
    pub fn new(layout: &Layout) -> Self {
        let width = layout.width as usize;
        Self { width, pixels: vec![GROUND; width * layout.height as usize] }
    }

    pub fn with(mut self, scene: &Scene, stencils: &mut Stencils) -> Self {
        for (shape, colour) in &scene.0 {
            match shape {
                Shape::Block(block) => self.block(block.map(|measure| measure as usize), *colour),
                Shape::Path { data, at, pen } => {
                    let ticks = [at.x, at.y].map(|pixels| (pixels * TICKS as f32).round() as i32);
                    let outline = Outline {
                        data: data.clone(),
                        side: at.side.to_bits(),
                        pen: pen.map(f32::to_bits),
                        offset: ticks.map(|ticks| ticks.rem_euclid(TICKS)),
                    };
                    let stencil = stencils.0.entry(outline).or_insert_with_key(Outline::cut);
                    self.stamp(stencil, ticks.map(|ticks| ticks.div_euclid(TICKS)), *colour);
                }
            }
        }
        self
    }

    fn block(&mut self, [x, y, width, height]: [usize; 4], colour: Colour) {
        for row in self.pixels.chunks_mut(self.width).skip(y).take(height) {
            row[x..x + width].fill(colour);
        }
    }

    fn stamp(&mut self, (mask, bounds): &Stencil, [left, top]: [i32; 2], colour: Colour) {
        let (columns, rows) = (0..self.width as i32, 0..(self.pixels.len() / self.width) as i32);
        for (y, covers) in (top + bounds.top..).zip(mask.chunks((bounds.width as usize).max(1))) {
            for (x, &cover) in (left + bounds.left..).zip(covers) {
                if cover > 0 && columns.contains(&x) && rows.contains(&y) {
                    let pixel = &mut self.pixels[y as usize * self.width + x as usize];
                    *pixel = blend(*pixel, colour, (u32::from(cover) * SHADES + 127) / 255);
                }
            }
        }
    }
}

fn blend(under: Colour, over: Colour, shade: u32) -> Colour {
    let channels = under.channels().into_iter().zip(over.channels());
    let mixed = channels
        .map(|(under, over)| (u32::from(under) * (SHADES - shade) + u32::from(over) * shade) / SHADES);
    Colour(mixed.fold(0, |colour, channel| colour << 8 | channel))
}
