//! Pictures: a scene of shapes, written as SVG or filmed as a GIF.

mod film;
mod font;
mod raster;
mod shapes;
mod svg;

pub use film::film;
pub use shapes::{Layout, Scene, Square, ease};
pub use svg::svg;
