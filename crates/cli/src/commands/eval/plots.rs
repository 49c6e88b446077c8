//! Draws curves as SVG. No text from a request goes into a plot: the page holds the legends.

use anyhow::Result;
use plotters::prelude::*;
use spelld_proto::{ConfidenceBand, CurvePoint};

/// plotters rounds to whole pixels, so plots are drawn large and the page scales them down.
const SIZE: (u32, u32) = (1080, 860);
const INK: RGBColor = RGBColor(82, 92, 105);
const GRID: RGBColor = RGBColor(228, 232, 237);
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(40, 44, 52),
];

/// A colour and a dash pattern: few colours can be told apart, least of all by the colour-blind.
#[derive(Clone, Copy)]
pub struct Pen {
    colour: RGBColor,
    /// A dash and a gap, with the name of the CSS border that looks alike.
    dashes: Option<(u32, u32, &'static str)>,
}

impl Pen {
    /// For a line that is no metric's.
    pub const GUIDE: Self = Self {
        colour: RGBColor(170, 178, 188),
        dashes: Some((16, 9, "dashed")),
    };

    pub fn nth(index: usize) -> Self {
        let patterns = [None, Some((16, 9, "dashed")), Some((4, 7, "dotted"))];
        Self {
            colour: COLOURS[index % COLOURS.len()],
            dashes: patterns[index / COLOURS.len() % patterns.len()],
        }
    }

    /// The CSS that draws this pen's line in a legend.
    pub fn css(self) -> String {
        let RGBColor(red, green, blue) = self.colour;
        let style = self.dashes.map_or("solid", |(_, _, style)| style);
        format!("border-top: 3px {style} rgb({red} {green} {blue})")
    }
}

/// A curve, with a dot at its best point.
pub struct Line {
    pen: Pen,
    points: Vec<(f64, f64)>,
    best: Option<(f64, f64)>,
}

impl Line {
    pub fn precision_by_recall(pen: Pen, curve: &[CurvePoint], best: Option<CurvePoint>) -> Self {
        let place = |point: &CurvePoint| (point.recall, point.precision);
        // A threshold that nothing reaches has none.
        let has_precision = |point: &&CurvePoint| point.true_positives + point.false_positives > 0;
        Self {
            pen,
            points: curve.iter().filter(has_precision).map(place).collect(),
            best: best.as_ref().map(place),
        }
    }

    pub fn accuracy_by_confidence(pen: Pen, bands: &[ConfidenceBand]) -> Self {
        let filled = bands.iter().filter(|band| band.count > 0);
        Self {
            pen,
            points: filled
                .map(|band| (band.mean_confidence, band.accuracy))
                .collect(),
            best: None,
        }
    }

    pub fn diagonal() -> Self {
        Self {
            pen: Pen::GUIDE,
            points: vec![(0.0, 0.0), (1.0, 1.0)],
            best: None,
        }
    }

    /// Steps, since a point holds for every threshold down to the next lower score.
    pub fn by_threshold(
        pen: Pen,
        curve: &[CurvePoint],
        best: Option<CurvePoint>,
        value: fn(&CurvePoint) -> f64,
    ) -> Self {
        let starts = [0.0].into_iter().chain(curve.iter().map(|p| p.threshold));
        let steps = starts.zip(curve).flat_map(|(start, point)| {
            [start, point.threshold].map(|threshold| (threshold, value(point)))
        });
        Self {
            pen,
            points: steps.collect(),
            best: best.map(|best| (best.threshold, value(&best))),
        }
    }
}

/// An `<svg>` element in which both axes run from 0 to 1.
pub fn plot(x: &str, y: &str, lines: impl IntoIterator<Item = Line>) -> Result<String> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(24)
            .x_label_area_size(84)
            .y_label_area_size(104)
            .build_cartesian_2d(0.0..1.0, 0.0..1.0)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(2))
            .axis_style(INK)
            .label_style(("sans-serif", 30, &INK))
            .axis_desc_style(("sans-serif", 34, &INK))
            .x_desc(x)
            .y_desc(y)
            .draw()?;
        for Line { pen, points, best } in lines {
            let stroke = pen.colour.stroke_width(4);
            match pen.dashes {
                None => chart.draw_series(LineSeries::new(points, stroke))?,
                Some((dash, gap, _)) => {
                    chart.draw_series(DashedLineSeries::new(points, dash, gap, stroke))?
                }
            };
            chart.draw_series(best.map(|best| Circle::new(best, 9, pen.colour.filled())))?;
        }
        area.present()?;
    }
    Ok(svg)
}
