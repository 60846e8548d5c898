//! Axes with the graphs of functions on them, or a number line.

mod drawing;
mod sampling;
#[cfg(test)]
mod tests;
mod ticks;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::kind::is_uniform;
use super::text_content::VALID_FONT_SIZES;
use super::{DrawContext, Kind, Primitive};
use crate::expression::{self, Expression, ExpressionError};
use crate::model::{Color, StyleProperty};
use crate::text::MAX_BYTES;
use drawing::{Axes, Graph};
use ticks::Ticks;

/// The colours that curves take in turn.
const COLORS: [Color; MAX_FUNCTIONS] = [
    Color::rgb(0x1971c2),
    Color::rgb(0xe03131),
    Color::rgb(0x2f9e44),
    Color::rgb(0x9c36b5),
    Color::rgb(0xe8590c),
    Color::rgb(0x0c8599),
    Color::rgb(0xd6336c),
    Color::rgb(0x8b5a2b),
    Color::rgb(0x6741d9),
    Color::rgb(0x74b816),
    Color::rgb(0xf08c00),
    Color::rgb(0x495057),
];
pub const MAX_FUNCTIONS: usize = 12;
/// The ends of a range are no further from zero than this, and are at least its reciprocal apart.
const MAX_VALUE: f64 = 1e9;
/// The least distance between ticks, in ems.
const TICK_SPACING: f64 = 2.2;
const PI_TICK_SPACING: f64 = 3.6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plot {
    pub size: DVec2,
    /// An expression in x on each line. Files have them as a list.
    #[serde(serialize_with = "write_lines", deserialize_with = "read_lines")]
    functions: String,
    /// The colours of the first curves. Any others take the usual ones.
    pub colors: Vec<Color>,
    pub x_range: [f64; 2],
    pub y_range: [f64; 2],
    /// The ticks of the x axis are at multiples of π.
    pub pi_ticks: bool,
    pub grid: bool,
    /// It has only the x axis, and no curves.
    pub number_line: bool,
    /// The colour of the axes and their labels.
    pub color: Color,
    pub font_size: f64,
}

impl Default for Plot {
    fn default() -> Self {
        Self {
            size: dvec2(480.0, 360.0),
            functions: String::new(),
            colors: Vec::new(),
            x_range: [-6.0, 6.0],
            y_range: [-4.5, 4.5],
            pi_ticks: false,
            grid: true,
            number_line: false,
            color: Color::BLACK,
            font_size: 14.0,
        }
    }
}

fn write_lines<S: Serializer>(lines: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lines.lines())
}

fn read_lines<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(without_blank_lines(&Vec::<String>::deserialize(deserializer)?.join("\n")))
}

fn without_blank_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty())).join("\n")
}

impl Plot {
    /// Sets its functions from a text that has one on each line.
    pub fn set_functions(&mut self, lines: &str) {
        self.functions = without_blank_lines(lines);
    }

    /// Returns the source of each function, with its expression or its mistake.
    pub fn functions(&self) -> impl Iterator<Item = (&str, Result<Expression, ExpressionError>)> {
        self.functions.lines().map(|source| (source, expression::parse(source)))
    }

    pub fn color_of(&self, curve: usize) -> Color {
        self.colors.get(curve).copied().unwrap_or(COLORS[curve % COLORS.len()])
    }

    /// Gives a curve the next of the usual colours.
    pub fn cycle_color(&mut self, curve: usize) {
        let next =
            COLORS.iter().position(|&color| color == self.color_of(curve)).map_or(0, |index| index + 1);
        self.colors = (0..self.colors.len().max(curve + 1)).map(|index| self.color_of(index)).collect();
        self.colors[curve] = COLORS[next % COLORS.len()];
    }

    /// Gives it a size, and a range of y that makes a unit as long on both axes. A flat box makes a number line.
    pub fn fit_to(&mut self, size: DVec2) {
        self.number_line = size.y < size.x / 6.0;
        self.size = if self.number_line { size.with_y(4.0 * self.font_size) } else { size };
        let half = (self.x_range[1] - self.x_range[0]) * size.y.max(size.x / 6.0) / size.x / 2.0;
        self.y_range = [-half, half];
    }

    /// Makes the paper's squares its grid. `crossing` is a corner of one, in local coordinates, and becomes the origin.
    pub fn align_to_squares(&mut self, crossing: DVec2, side: f64) {
        let unit = side * (self.size.x / (self.x_range[1] - self.x_range[0]) / side).round().max(1.0);
        self.x_range = [-crossing.x / unit, (self.size.x - crossing.x) / unit];
        self.y_range = [(crossing.y - self.size.y) / unit, crossing.y / unit];
        self.grid = false;
    }

    /// Returns the crossing of the grid, or the tick of a number line, that is nearest to a local point.
    pub fn grid_point_near(&self, point: DVec2) -> DVec2 {
        let axes = self.axes();
        let steps = DVec2::from(axes.ticks.map(|ticks| ticks.step));
        let nearest = axes.to_local((axes.to_value(point) / steps).round() * steps);
        if self.number_line { nearest.with_y(axes.origin().y) } else { nearest }
    }

    fn axes(&self) -> Axes {
        let y_range = if self.number_line { [-1.0, 1.0] } else { self.y_range };
        let min_step =
            |[low, high]: [f64; 2], length: f64, ems: f64| (high - low) * ems * self.font_size / length;
        // Long numbers need more room along the x axis.
        let step = min_step(self.x_range, self.size.x, TICK_SPACING);
        let digits =
            self.x_range[0].abs().max(self.x_range[1].abs()).log10().max(0.0) + (-step.log10()).max(0.0);
        let x_ticks = if self.pi_ticks {
            Ticks::multiples_of_pi(min_step(self.x_range, self.size.x, PI_TICK_SPACING))
        } else {
            Ticks::decimal(min_step(self.x_range, self.size.x, TICK_SPACING.max(1.4 + 0.6 * digits)))
        };
        let y_ticks = Ticks::decimal(min_step(y_range, self.size.y, TICK_SPACING));
        Axes {
            size: self.size,
            ranges: [self.x_range, y_range],
            ticks: [x_ticks, y_ticks],
            has_y_axis: !self.number_line,
            has_grid: self.grid && !self.number_line,
            color: self.color,
            font_size: self.font_size,
        }
    }
}

impl Kind for Plot {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, factors: DVec2) {
        self.size *= factors;
        if is_uniform(factors) {
            self.font_size *= factors.y;
        }
    }

    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>> {
        let graph = |(index, (source, parsed)): (usize, (_, Result<_, _>))| Graph {
            source,
            expression: parsed.ok(),
            color: self.color_of(index).faded(f64::from(self.color.alpha()) / 255.0),
        };
        let shown = if self.number_line { 0 } else { MAX_FUNCTIONS };
        self.axes().draw(&Vec::from_iter(self.functions().take(shown).enumerate().map(graph)), context)
    }

    fn margin(&self) -> f64 {
        drawing::MARGIN * self.font_size
    }

    fn is_valid(&self) -> bool {
        let is_valid_range = |[low, high]: [f64; 2]| {
            -MAX_VALUE <= low && high <= MAX_VALUE && high - low >= low.abs().max(1.0) / MAX_VALUE
        };
        is_valid_range(self.x_range)
            && is_valid_range(self.y_range)
            && VALID_FONT_SIZES.contains(&self.font_size)
            && self.functions.len() <= MAX_BYTES
    }

    fn plain_text(&self) -> &str {
        &self.functions
    }

    fn styles(&self) -> Vec<StyleProperty> {
        vec![
            StyleProperty::Color(self.color.opaque()),
            StyleProperty::Opacity(self.color.alpha()),
            StyleProperty::FontSize(self.font_size),
        ]
    }

    fn set_style(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::Color(color) | StyleProperty::LineColor(color) => {
                self.color = color.with_alpha(self.color.alpha())
            }
            StyleProperty::Opacity(alpha) => self.color = self.color.with_alpha(alpha),
            StyleProperty::FontSize(size) => self.font_size = size,
            _ => {}
        }
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size", "font_size"]
    }
}
