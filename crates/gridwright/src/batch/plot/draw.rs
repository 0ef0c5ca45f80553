//! A figure as SVG.

use std::error::Error;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::Figure;

const CHART: (u32, u32) = (620, 420);
const LEGEND_ROW: i32 = 22;
const LETTER_WIDTH: u32 = 8;
const FONT: (&str, u32) = ("sans-serif", 16);
/// Okabe and Ito's colours, and dashes besides, for readers without colour vision.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
/// The lengths of a dash and of the gap after it.
const DASHES: [(u32, u32); 5] = [(u32::MAX >> 8, 0), (8, 3), (2, 3), (14, 4), (4, 6)];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error + Send + Sync>>;

pub(in crate::batch) fn svg(figure: &Figure) -> std::io::Result<String> {
    let longest = figure.lines.iter().map(|(label, _)| label.chars().count() as u32).max().unwrap_or(0);
    let height = CHART.1.max((figure.lines.len() as u32 + 3) * LEGEND_ROW as u32);
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (CHART.0 + 56 + LETTER_WIDTH * longest, height));
    draw(figure, area.into_drawing_area()).map_err(std::io::Error::other)?;
    Ok(text)
}

fn draw(figure: &Figure, area: Area) -> Drawn {
    area.fill(&WHITE)?;
    let (chart, legend) = area.split_horizontally(CHART.0);
    let (first, last) = extent(figure, |point| point.0);
    if figure.is_over_time {
        let decade = |seconds: f64| 10f64.powf(seconds.log10().floor());
        draw_chart(figure, &chart, (decade(first)..10.0 * decade(last)).log_scale(), 10.0 * decade(last))?;
    } else {
        let margin = ((last - first) / 25.0).max(0.5);
        draw_chart(figure, &chart, first - margin..last + margin, last)?;
    }
    for (index, (label, _)) in figure.lines.iter().enumerate() {
        let (y, (style, (dash, gap))) = ((index as i32 + 2) * LEGEND_ROW, pen(index));
        legend.draw(&DashedPathElement::new([(0, y), (32, y)], dash, gap, style))?;
        legend.draw(&Text::new(label.as_str(), (40, y - 6), FONT))?;
    }
    Ok(area.present()?)
}

/// Stairs run on to `end`.
fn draw_chart<X>(figure: &Figure, area: &Area, x: X, end: f64) -> Drawn
where
    X: AsRangedCoord<Value = f64>,
    X::CoordDescType: ValueFormatter<f64>,
{
    let (least, most) = extent(figure, |point| point.1);
    let margin = if most > least { (most - least) / 20.0 } else { most.max(1.0) / 20.0 };
    let mut chart = ChartBuilder::on(area)
        .caption(figure.title, (FONT.0, FONT.1 + 4))
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(x, least - margin..most + margin)?;
    // Rounding hides the error of a tick such as 0.30000000000000004.
    let tick = |number: &f64| ((number * 1e6).round() / 1e6 + 0.0).to_string();
    let whole_tick = |number: &f64| if number.fract() == 0.0 { tick(number) } else { String::new() };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.12))
        .label_style(FONT)
        .x_desc(figure.x)
        .y_desc(figure.y)
        .x_label_formatter(if figure.is_over_time { &tick } else { &whole_tick })
        .y_label_formatter(&tick)
        .draw()?;
    for (index, (_, points)) in figure.lines.iter().enumerate() {
        let (style, (dash, gap)) = pen(index);
        let path = if figure.is_over_time { stairs(points, end) } else { points.clone() };
        chart.draw_series(DashedLineSeries::new(path, dash, gap, style))?;
        if !figure.is_over_time {
            chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, style.filled())))?;
        }
    }
    Ok(())
}

fn stairs(points: &[(f64, f64)], end: f64) -> Vec<(f64, f64)> {
    let ends = points.iter().skip(1).map(|point| point.0).chain([end]);
    points.iter().zip(ends).flat_map(|(&(x, y), end)| [(x, y), (end, y)]).collect()
}

fn pen(index: usize) -> (ShapeStyle, (u32, u32)) {
    (COLOURS[index % COLOURS.len()].stroke_width(2), DASHES[index % DASHES.len()])
}

/// The least and the most of one coordinate, or 1 without any point.
fn extent(figure: &Figure, coordinate: fn(&(f64, f64)) -> f64) -> (f64, f64) {
    let values = figure.lines.iter().flat_map(|(_, points)| points).map(coordinate);
    (values.clone().reduce(f64::min).unwrap_or(1.0), values.reduce(f64::max).unwrap_or(1.0))
}
