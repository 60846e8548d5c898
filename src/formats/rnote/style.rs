//! Reads the style of a brush stroke or a shape.

use std::f64::consts::{E, GOLDEN_RATIO};

use serde_json::Value;

use super::fields::variant;
use crate::formats::foreign_json::LenientValue;
use crate::model::{Color, Dash, Pattern, ShapeStyle};

/// Returns a colour, or `None` if it is absent or fully transparent.
pub fn color(value: &Value) -> Option<Color> {
    let channel = |name: &str, absent: f64| (value[name].number().unwrap_or(absent) * 255.0).round() as u8;
    let color = Color([channel("r", 0.0), channel("g", 0.0), channel("b", 0.0), channel("a", 1.0)]);
    (value.is_object() && color.alpha() > 0).then_some(color)
}

pub struct Style<'a> {
    /// The kind of style: "smooth", "rough" or "textured".
    pub kind: &'static str,
    fields: &'a Value,
}

impl<'a> Style<'a> {
    pub fn of(item: &'a Value) -> Self {
        let (kind, fields) =
            variant(&item["style"], &["smooth", "rough", "textured"]).unwrap_or(("smooth", &Value::Null));
        Self { kind, fields }
    }

    pub fn shape_style(&self) -> ShapeStyle {
        let transparent = Color::BLACK.with_alpha(0);
        ShapeStyle {
            color: self
                .fields
                .get("stroke_color")
                .map_or(Color::BLACK, |stated| color(stated).unwrap_or(transparent)),
            width: self.width(),
            dash: match self.fields["line_style"].text() {
                "" | "solid" => Dash::Solid,
                "dotted" => Dash::Dotted,
                _ => Dash::Dashed,
            },
            sketchy: self.kind == "rough",
            fill: color(&self.fields["fill_color"]),
            pattern: match self.fields["fill_style"].text() {
                // Old versions named their solid fill "Hachure".
                "" | "solid" | "Solid" | "Hachure" => Pattern::Solid,
                "crosshatch" => Pattern::CrossHatched,
                _ => Pattern::Hatched,
            },
        }
    }

    /// Returns the fraction of the full width that is drawn at `pressure`.
    pub fn width_fraction(&self, pressure: f64) -> f64 {
        pressure.clamp(0.0, 1.0).powf(match self.fields["pressure_curve"].text() {
            "const" => 0.0,
            "cbrt" => 1.0 / 3.0,
            "sqrt" => 0.5,
            "pow2" => 2.0,
            "pow3" => 3.0,
            _ => 1.0,
        })
    }

    /// Returns the dash pattern as lengths on and off, for a line with round caps.
    pub fn dashes(&self) -> Vec<f64> {
        let (on, gap) = match self.fields["line_style"].text() {
            "dotted" => (0.0, 0.0),
            "dashed_narrow" => (E, E / GOLDEN_RATIO),
            "dashed_equidistant" => (E, E),
            "dashed_wide" => (E, E * GOLDEN_RATIO),
            _ => return Vec::new(),
        };
        vec![on * self.width(), (gap + 2.0) * self.width()]
    }

    fn width(&self) -> f64 {
        self.fields["stroke_width"].number().unwrap_or(2.0)
    }
}
