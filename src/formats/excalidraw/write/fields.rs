//! The fields that describe an element's box, path and style.

use glam::{DAffine2, DVec2};
use serde_json::{Value, json};

use crate::formats::conversions::name_of;
use crate::formats::excalidraw::names::{DASHES, PATTERNS};
use crate::formats::foreign_json::merged;
use crate::geometry::{Polyline, Rect};
use crate::ink::rounded;
use crate::model::{
    Color, Dash, Item, LineWidth, Paint, Pattern, Shape, ShapeKind, ShapeStyle, StyleProperty,
};
use crate::render::Appearance;

/// The styles that Excalidraw draws itself, and that a simple drawing leaves out.
#[derive(Clone, Copy)]
pub struct Effects {
    sketchy: bool,
    pattern: Pattern,
    opacity: u8,
}

impl Effects {
    pub fn of(item: &Item) -> Self {
        let mut effects = Self { sketchy: false, pattern: Pattern::Solid, opacity: u8::MAX };
        for property in item.styles() {
            match property {
                StyleProperty::Sketchy(sketchy) => effects.sketchy = sketchy,
                StyleProperty::Pattern(pattern) => effects.pattern = pattern,
                StyleProperty::Opacity(opacity) => effects.opacity = opacity,
                _ => {}
            }
        }
        effects
    }

    pub fn fill_style(self, paint: Paint, appearance: Appearance) -> ShapeStyle {
        let color = appearance.color_of(paint);
        let solid =
            ShapeStyle { width: 0.0, sketchy: self.sketchy, fill: Some(color), ..ShapeStyle::default() };
        if matches!(paint, Paint::Fill(_)) && self.pattern != Pattern::Solid {
            // A simple drawing shows hatching as a tint, so the colour gets its full opacity back.
            ShapeStyle { fill: Some(color.with_alpha(self.opacity)), pattern: self.pattern, ..solid }
        } else {
            solid
        }
    }

    pub fn line_style(self, width: LineWidth, dashes: &[f64], color: Color) -> ShapeStyle {
        let width = match width {
            LineWidth::Units(width) => width,
            LineWidth::Hairline => 1.0,
        };
        let dash = match dashes.first() {
            None => Dash::Solid,
            Some(..1.0) => Dash::Dotted,
            Some(_) => Dash::Dashed,
        };
        ShapeStyle { color, width, dash, sketchy: self.sketchy, ..ShapeStyle::default() }
    }
}

/// Returns the type of the element for a shape, if Excalidraw has that shape.
pub fn native_type(shape: &Shape) -> Option<&'static str> {
    match shape.form {
        ShapeKind::Rectangle => Some("rectangle"),
        ShapeKind::Ellipse => Some("ellipse"),
        ShapeKind::Diamond => Some("diamond"),
        _ => None,
    }
}

/// Returns a line of an item's drawing. The colours in `style` are already the ones that are shown.
pub fn line_fields(item: &Item, line: Polyline, style: ShapeStyle) -> Value {
    let is_closed = line.len() > 3 && line.first() == line.last();
    let path = path_fields("line", &item.geometry().to_board(line));
    merged([path, style_fields(style, Appearance::PRINT), json!({"polygon": is_closed})])
}

/// Returns the fields of an element that is a box, which Excalidraw rotates about its centre.
pub fn box_fields(kind: &str, placement: DAffine2, size: DVec2) -> Value {
    let corner = placement.transform_point2(size / 2.0) - size / 2.0;
    let angle = placement.matrix2.x_axis.to_angle().rem_euclid(std::f64::consts::TAU);
    json!({"type": kind, "x": corner.x, "y": corner.y, "width": size.x, "height": size.y, "angle": angle})
}

/// Returns the fields of an element that runs along `path`, which is on the board.
pub fn path_fields(kind: &str, path: &[DVec2]) -> Value {
    let size = Rect::enclosing(path.iter().copied()).size();
    let points: Vec<DVec2> =
        path.iter().map(|point| (point - path[0]).map(|value| rounded(value, 4))).collect();
    json!({"type": kind, "x": path[0].x, "y": path[0].y, "width": size.x, "height": size.y, "points": points})
}

pub fn style_fields(style: ShapeStyle, appearance: Appearance) -> Value {
    let paint = |color: Option<Color>| color.map_or("transparent".into(), |color| color.to_string());
    json!({
        "strokeColor": paint((style.width > 0.0).then(|| appearance.adapt(style.color))), "strokeWidth": style.width,
        "strokeStyle": name_of(&DASHES, style.dash), "roughness": u8::from(style.sketchy),
        "backgroundColor": paint(style.fill), "fillStyle": name_of(&PATTERNS, style.pattern),
    })
}
