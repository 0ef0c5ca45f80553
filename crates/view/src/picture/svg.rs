//! Scenes as SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::shapes::{Layout, Scene, Shape};
use crate::art::{Colour, GROUND};
use crate::page::escape;

/// `scenes` on top of one another. `title` is the text for those who cannot see them.
pub fn svg(layout: &Layout, title: &str, scenes: &[Scene]) -> String {
    let Layout { width, height, .. } = layout;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"{GROUND}\"/>\n",
        escape(title)
    );
    // Neighbouring blocks are one mosaic and never overlap, so each colour of it can be one path.
    let mut mosaic = BTreeMap::<Colour, String>::new();
    for (shape, colour) in scenes.iter().flat_map(|scene| &scene.0) {
        let _ = match shape {
            Shape::Block([x, y, width, height]) => {
                write!(mosaic.entry(*colour).or_default(), "M{x} {y}h{width}v{height}h-{width}z")
            }
            Shape::Path { data, at, pen } => {
                flush(&mut mosaic, &mut svg);
                let paint = match pen {
                    Some(pen) => format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{pen}\""),
                    None => format!("fill=\"{colour}\""),
                };
                let place = format!("translate({:.1} {:.1}) scale({:.3})", at.x, at.y, at.side / 100.0);
                writeln!(svg, "<path transform=\"{place}\" {paint} d=\"{data}\"/>")
            }
        };
    }
    flush(&mut mosaic, &mut svg);
    svg + "</svg>\n"
}

fn flush(mosaic: &mut BTreeMap<Colour, String>, svg: &mut String) {
    for (colour, data) in std::mem::take(mosaic) {
        let _ = writeln!(svg, "<path shape-rendering=\"crispEdges\" fill=\"{colour}\" d=\"{data}\"/>");
    }
}
