//! Delays beside the others', as SVG.

use std::error::Error;
use std::io;

use plotters::prelude::*;

const SIZE: (u32, u32) = (640, 420);
const FONT: (&str, u32) = ("sans-serif", 16);

/// The lines in their order, in Okabe and Ito's colours.
const LINES: [(&str, RGBColor); 4] = [
    ("gridwright", RGBColor(0, 114, 178)),
    ("its bound", RGBColor(86, 180, 233)),
    ("published, March 2023", RGBColor(213, 94, 0)),
    ("best peer in 10 s", RGBColor(0, 158, 115)),
];

type Lines = [Vec<(f64, i64)>; LINES.len()];

pub(super) fn svg(title: &str, x: &str, lines: Lines) -> io::Result<String> {
    let mut text = String::new();
    draw(&mut text, title, x, &lines).map_err(io::Error::other)?;
    Ok(text)
}

fn draw(text: &mut String, title: &str, x: &str, lines: &Lines) -> Result<(), Box<dyn Error + Send + Sync>> {
    let area = SVGBackend::with_string(text, SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    let (right, top) =
        lines.iter().flatten().fold((0.0, 0), |(right, top), &(x, y)| (x.max(right), y.max(top)));
    let mut chart = ChartBuilder::on(&area)
        .caption(title, (FONT.0, FONT.1 + 4))
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(70)
        .build_cartesian_2d(0.0..right * 1.03, 0..top + top / 20)?;
    let tick = |number: &f64| number.to_string();
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_label_formatter(&tick)
        .x_desc(x)
        .y_desc("delay")
        .draw()?;
    for (points, (label, colour)) in lines.iter().zip(LINES) {
        let line = LineSeries::new(points.iter().copied(), colour.filled().stroke_width(2)).point_size(3);
        chart
            .draw_series(line)?
            .label(label)
            .legend(move |(x, y)| Circle::new((x + 10, y), 4, colour.filled()));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(FONT)
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
