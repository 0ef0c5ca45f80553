//! A figure as SVG: its legend, and below that its panels in rows.

use std::error::Error;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::figures::{Figure, Panel, Point};

const PANEL: (u32, u32) = (440, 320);
const MOST_COLUMNS: usize = 3;
const LEGEND_ROW: u32 = 24;
const LETTER_WIDTH: u32 = 8;
const FONT: (&str, u32) = ("sans-serif", 17);
/// Okabe and Ito's colours, with dashes and marks besides, for print and for readers without colour vision.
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
/// A square, a diamond and two triangles. They are hollow, so that equal points do not hide one another.
const MARKS: [&[(i32, i32)]; 4] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4), (-4, -4), (4, -4)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0), (0, -6), (6, 0)],
    &[(0, -6), (5, 4), (-5, 4), (0, -6), (5, 4)],
    &[(0, 6), (5, -4), (-5, -4), (0, 6), (5, -4)],
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error + Send + Sync>>;

pub(super) fn svg(figure: &Figure) -> std::io::Result<String> {
    let mut text = String::new();
    draw(figure, &mut text).map_err(std::io::Error::other)?;
    Ok(text)
}

fn draw(figure: &Figure, text: &mut String) -> Drawn {
    let count = figure.panels.len().max(1);
    let columns = if count == 4 { 2 } else { count.min(MOST_COLUMNS) };
    let is_drawn = |place: &usize| figure.panels.iter().flat_map(|it| &it.lines).any(|line| line.0 == *place);
    let places = Vec::from_iter((0..figure.legend.len()).filter(is_drawn));
    let longest = places.iter().map(|&place| figure.legend[place].chars().count() as u32).max().unwrap_or(0);
    let (width, entry) = (PANEL.0 * columns as u32, 64 + LETTER_WIDTH * longest);
    let abreast = ((width - 16) / entry).max(1);
    let (top, rows) = (LEGEND_ROW * (places.len() as u32).div_ceil(abreast) + 8, count.div_ceil(columns));
    let area = SVGBackend::with_string(text, (width.max(entry + 16), top + PANEL.1 * rows as u32))
        .into_drawing_area();
    area.fill(&WHITE)?;
    for (&place, number) in places.iter().zip(0..) {
        let (x, y) = ((16 + number % abreast * entry) as i32, (18 + number / abreast * LEGEND_ROW) as i32);
        let (style, (dash, gap)) = pen(place);
        area.draw(&DashedPathElement::new([(x, y), (x + 40, y)], dash, gap, style))?;
        area.draw(&(EmptyElement::at((x + 20, y)) + mark(place)))?;
        area.draw(&Text::new(figure.legend[place].as_str(), (x + 48, y - 6), FONT))?;
    }
    for (panel, area) in figure.panels.iter().zip(area.margin(top, 0, 0, 0).split_evenly((rows, columns))) {
        let (first, last) = extent(panel, |point| point.0);
        if figure.is_over_time {
            let start = 10f64.powf(first.min(last / 10.0).log10().floor());
            // A hair more at each end keeps a tick there from being rounded away.
            draw_panel(figure, panel, &area, (start * 0.999..last * 1.001).log_scale())?;
        } else {
            let margin = ((last - first) / 25.0).max(0.5);
            draw_panel(figure, panel, &area, first - margin..last + margin)?;
        }
    }
    Ok(area.present()?)
}

fn draw_panel<X>(figure: &Figure, panel: &Panel, area: &Area, x: X) -> Drawn
where
    X: AsRangedCoord<Value = f64>,
    X::CoordDescType: ValueFormatter<f64>,
{
    let (least, most) = extent(panel, |point| point.1);
    let margin = if most > least { (most - least) / 20.0 } else { most.max(1.0) / 20.0 };
    let y = if figure.is_in_percent { 0.0..100.0 } else { (least - margin).max(0.0)..most + margin };
    let (title, area) = area.split_vertically(30);
    title.titled(&panel.title, (FONT.0, FONT.1 + 2))?;
    let mut chart = ChartBuilder::on(&area)
        .margin(8)
        .margin_right(20)
        .x_label_area_size(46)
        .y_label_area_size(72)
        .build_cartesian_2d(x, y)?;
    // Rounding hides the error of a tick such as 0.30000000000000004.
    let tick = |number: &f64| ((number * 1e7).round() / 1e7 + 0.0).to_string();
    let whole_tick = |number: &f64| if number.fract() == 0.0 { tick(number) } else { String::new() };
    chart
        .configure_mesh()
        .x_labels(7)
        .y_labels(7)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.12))
        .label_style(FONT)
        .x_desc(if figure.is_over_time { "time (s)" } else { "agents" })
        .y_desc(&panel.y)
        .x_label_formatter(if figure.is_over_time { &tick } else { &whole_tick })
        .y_label_formatter(&tick)
        .draw()?;
    for (place, points) in &panel.lines {
        let (style, (dash, gap)) = pen(*place);
        let (path, marked) = if figure.is_over_time {
            (stairs(points), &points[points.len() - 1..])
        } else {
            (points.clone(), &points[..])
        };
        chart.draw_series(DashedLineSeries::new(path, dash, gap, style))?;
        chart.draw_series(marked.iter().map(|&point| EmptyElement::at(point) + mark(*place)))?;
    }
    Ok(())
}

fn stairs(points: &[Point]) -> Vec<Point> {
    points.array_windows().flat_map(|&[from, to]| [from, (to.0, from.1), to]).collect()
}

fn pen(place: usize) -> (ShapeStyle, (u32, u32)) {
    (COLOURS[place % COLOURS.len()].stroke_width(2), DASHES[place % DASHES.len()])
}

fn mark(place: usize) -> PathElement<(i32, i32)> {
    PathElement::new(MARKS[place % MARKS.len()], pen(place).0)
}

/// The least and the most of one coordinate.
fn extent(panel: &Panel, coordinate: fn(&Point) -> f64) -> (f64, f64) {
    let values = panel.lines.iter().flat_map(|(_, points)| points).map(coordinate);
    (values.clone().fold(f64::INFINITY, f64::min), values.fold(0.0, f64::max))
}
