//! Lines and arrows.

use glam::{DMat2, DVec2};
use serde::{Deserialize, Serialize};

use super::kind::{are_valid_vertices, is_uniform};
use super::{DrawContext, Kind, LineWidth, Paint, Primitive, ShapeStyle, TextArea, TextContent, arrowheads};
use crate::geometry::{Polyline, Rect, polyline};
use crate::model::{Head, Id, Route, StyleProperty};
use crate::text::RichText;

const BEND_RADIUS: f64 = 12.0;
/// A label wraps at this many times its font's size.
const LABEL_WIDTH: f64 = 12.0;
/// The gap between the line and its label.
const LABEL_MARGIN: f64 = 4.0;
/// A line that is made curved bends by this fraction of its length.
const DEFAULT_BEND: f64 = 0.15;

/// Binds a connector's end to an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub to: Id,
    /// The point that the end aims at, as fractions of the item's box.
    pub at: DVec2,
    /// If the end is bound to the item's whole group, these are two corners of the group's box, as fractions of the
    /// item's. `at` is then in the group's box.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<[DVec2; 2]>,
}

/// A line or an arrow. In each pair, the start comes first and the end second.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connector {
    /// The route as drawn: bound ends are on their items' outlines, and an elbow has all its corners.
    pub points: Polyline,
    #[serde(default)]
    pub route: Route,
    /// The user placed this elbow's segments, so rerouting leaves them where they are.
    #[serde(default)]
    pub pinned: bool,
    #[serde(default)]
    pub heads: [Head; 2],
    #[serde(default)]
    pub bindings: [Option<Binding>; 2],
    #[serde(flatten)]
    pub style: ShapeStyle,
    #[serde(flatten)]
    pub label: TextContent,
    #[serde(default)]
    pub label_size: DVec2,
    /// How far along the line the label is, from 0 to 1. Without it, the label is in the middle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label_position: Option<f64>,
}

impl Connector {
    pub fn new(points: Polyline) -> Self {
        Self {
            points,
            route: Route::Straight,
            pinned: false,
            heads: [Head::None; 2],
            bindings: [None; 2],
            style: ShapeStyle::default(),
            label: TextContent::label(),
            label_size: DVec2::ZERO,
            label_position: None,
        }
    }

    pub fn ends(&self) -> [DVec2; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    pub fn set_label(&mut self, text: RichText) {
        self.edit_text(&|label| label.text = text.clone());
    }

    /// Returns the label's position that is nearest to `point`.
    pub fn position_near(&self, point: DVec2) -> f64 {
        let line = self.coarse_outline();
        polyline::distance_along(&line, point) / polyline::length(&line).max(f64::MIN_POSITIVE)
    }

    fn coarse_outline(&self) -> Polyline {
        self.outline(polyline::length(&self.points) / 1000.0)
    }

    fn head_length(&self) -> f64 {
        (9.0 + 2.5 * self.style.width).min(polyline::length(&self.points) / 2.0)
    }

    /// Changes the kind of route, and resets the points between the ends to suit it.
    pub fn set_route(&mut self, route: Route) {
        let [start, end] = self.ends();
        if self.route == Route::Elbow
            || route == Route::Elbow
            || (self.route == Route::Curved && route == Route::Straight && self.points.len() == 3)
        {
            self.points = vec![start, end];
        }
        if route == Route::Curved && self.points.len() == 2 {
            self.points.insert(1, start.midpoint(end) - (end - start).perp() * DEFAULT_BEND);
        }
        self.route = route;
        self.pinned = false;
    }
}

impl Kind for Connector {
    fn size(&self) -> Option<DVec2> {
        None
    }

    fn stretch(&mut self, factors: DVec2) {
        for point in &mut self.points {
            *point *= factors;
        }
        if is_uniform(factors) {
            self.label.typography.font_size *= factors.y;
            self.label_size *= factors;
        }
    }

    fn shear(&mut self, shear: DMat2) {
        for point in &mut self.points {
            *point = shear * *point;
        }
    }

    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>> {
        let tolerance = context.options.tolerance;
        let paint = Paint::Ink(self.style.color);
        let head_length = self.head_length();
        let mut line = self.outline(tolerance);
        let mut drawing = Vec::from_iter(self.style.draw_fill(&line, context));
        for head in self.heads {
            if let Some(head) = arrowheads::attach(head, head_length, &mut line, tolerance) {
                if head.is_filled {
                    drawing.push(Primitive::Fill { polygon: head.lines[0].clone(), paint });
                }
                let lines = self.style.roughened(head.lines, context);
                drawing.push(Primitive::solid_lines(lines, LineWidth::Units(self.style.width), paint));
            }
            line.reverse();
        }
        let lines = match context.text_bounds {
            Some(label) => polyline::outside(&line, label.inflated(LABEL_MARGIN)),
            None => vec![line],
        };
        drawing.extend(self.style.draw_lines(lines, context));
        drawing
    }

    fn outline(&self, tolerance: f64) -> Polyline {
        match self.route {
            Route::Straight => self.points.clone(),
            Route::Curved => polyline::curve_through(&self.points, tolerance),
            Route::Elbow => polyline::with_round_corners(&self.points, BEND_RADIUS, tolerance),
        }
    }

    fn is_solid(&self) -> bool {
        self.style.fill.is_some()
    }

    fn margin(&self) -> f64 {
        self.style.margin() + if self.heads == [Head::None; 2] { 0.0 } else { self.head_length() }
    }

    fn is_valid(&self) -> bool {
        let bindings_are_valid = self.bindings.iter().flatten().all(|binding| {
            binding.at.abs().max_element() < 10.0
                && binding
                    .group
                    .is_none_or(|[min, max]| min.is_finite() && max.is_finite() && min.cmplt(max).all())
        });
        are_valid_vertices(&self.points)
            && self.style.is_valid()
            && self.label_size.min_element() >= 0.0
            && bindings_are_valid
            && self.label_position.is_none_or(|position| (0.0..=1.0).contains(&position))
    }

    fn text_content(&self) -> Option<(&TextContent, TextArea)> {
        let middle = match self.points.len() {
            count if self.route == Route::Curved && count % 2 == 1 && self.label_position.is_none() => {
                self.points[count / 2]
            }
            0 => DVec2::ZERO,
            _ => {
                let line = self.coarse_outline();
                polyline::point_along(&line, polyline::length(&line) * self.label_position.unwrap_or(0.5))
            }
        };
        let wraps = self.label_size.x >= LABEL_WIDTH * self.label.typography.font_size * 0.999;
        Some((
            &self.label,
            TextArea { rect: Rect::centred(middle, self.label_size), wraps, is_centred: true },
        ))
    }

    fn edit_text(&mut self, edit: &dyn Fn(&mut TextContent)) {
        edit(&mut self.label);
        let natural = self.label.measure(None);
        let widest = LABEL_WIDTH * self.label.typography.font_size;
        self.label_size = if natural.x < widest { natural } else { self.label.measure(Some(widest)) };
    }

    fn vertices(&self) -> Polyline {
        self.points.clone()
    }

    fn styles(&self) -> Vec<StyleProperty> {
        let mut styles = if self.is_solid() { self.style.fill_styles().into() } else { Vec::new() };
        styles.extend(self.style.line_styles());
        styles.extend([
            StyleProperty::Route(self.route),
            StyleProperty::StartHead(self.heads[0]),
            StyleProperty::EndHead(self.heads[1]),
        ]);
        styles
    }

    fn set_style(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::Route(route) if route != self.route => self.set_route(route),
            StyleProperty::StartHead(head) => self.heads[0] = head,
            StyleProperty::EndHead(head) => self.heads[1] = head,
            // Only an imported line can have a fill.
            StyleProperty::Fill(_) | StyleProperty::Pattern(_) if !self.is_solid() => {}
            _ => self.style.set(property),
        }
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["points", "route", "pinned", "bindings"]
    }
}
