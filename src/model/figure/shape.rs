//! Rectangles, ellipses and other closed shapes, each with a label.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::kind::{are_valid_vertices, is_uniform};
use super::{DrawContext, Kind, Paint, Primitive, ShapeKind, ShapeStyle, TextArea, TextContent};
use crate::geometry::{Polyline, Rect};
use crate::model::{Pattern, StyleProperty};

pub const ROUNDED_RADIUS: f64 = 14.0;
const LABEL_PADDING: f64 = 5.0;
/// For a shape that is fitted to its label, in ems: the width at which one line wraps, the room round the text,
/// and the least size.
const MAX_FITTED_WIDTH: f64 = 11.0;
const FITTED_PADDING: DVec2 = dvec2(1.6, 1.2);
const MIN_FITTED_SIZE: DVec2 = dvec2(5.0, 2.8);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    #[serde(default)]
    pub form: ShapeKind,
    pub size: DVec2,
    /// The radius of its corners.
    #[serde(default)]
    pub radius: f64,
    #[serde(flatten)]
    pub style: ShapeStyle,
    #[serde(flatten)]
    pub label: TextContent,
}

impl Shape {
    pub fn new(form: ShapeKind, size: DVec2) -> Self {
        Self { form, size, radius: 0.0, style: ShapeStyle::default(), label: TextContent::label() }
    }

    /// Returns a polygon in this style with the given corners, and the position of its origin.
    pub fn with_corners(&self, corners: &[DVec2]) -> (Self, DVec2) {
        let bounds = Rect::enclosing(corners.iter().copied());
        let size = bounds.size().max(DVec2::splat(1e-6));
        let form = ShapeKind::Polygon(corners.iter().map(|corner| (corner - bounds.min) / size).collect());
        (Self { form, size, ..self.clone() }, bounds.min)
    }

    /// Gives it the size that its label needs, with room round that. A long label wraps.
    pub fn fit_to_label(&mut self) {
        let em = self.label.typography.font_size;
        let widest = if self.label.text.contains('\n') { 2.0 } else { 1.0 } * MAX_FITTED_WIDTH * em;
        let natural = self.label.measure(None);
        let text = if natural.x <= widest { natural } else { self.label.measure(Some(widest)) };
        let needed =
            (text + FITTED_PADDING * em).max(MIN_FITTED_SIZE * em * self.form.label_area(DVec2::ONE).size());
        self.size = needed;
        // The label's share of the box changes a little as the shape grows.
        for _ in 0..4 {
            self.size *= needed / self.form.label_area(self.size).size();
        }
        self.size = self.size.ceil();
    }

    pub fn label_rect(&self) -> Rect {
        let inside = self.form.label_area(self.size);
        inside.inflated(-LABEL_PADDING.min(inside.size().min_element() / 8.0))
    }
}

impl Kind for Shape {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, factors: DVec2) {
        self.size *= factors;
        if is_uniform(factors) {
            self.label.typography.font_size *= factors.y;
        }
    }

    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>> {
        let outline = self.outline(context.options.tolerance);
        let fill = self.style.draw_fill(&outline, context);
        let lines =
            [outline].into_iter().chain(self.form.inner_line(self.size, context.options.tolerance)).collect();
        fill.into_iter().chain(self.style.draw_lines(lines, context)).collect()
    }

    fn outline(&self, tolerance: f64) -> Polyline {
        self.form.outline(self.size, self.radius, tolerance)
    }

    fn is_solid(&self) -> bool {
        self.style.fill.is_some() || !self.label.text.is_empty()
    }

    fn paints_inside(&self) -> bool {
        self.is_solid() || matches!(self.form, ShapeKind::Cylinder | ShapeKind::Queue | ShapeKind::Person)
    }

    fn margin(&self) -> f64 {
        self.style.margin()
    }

    fn is_valid(&self) -> bool {
        self.style.is_valid()
            && self.radius >= 0.0
            && !matches!(&self.form, ShapeKind::Polygon(corners) if !are_valid_vertices(corners))
    }

    fn text_content(&self) -> Option<(&TextContent, TextArea)> {
        Some((&self.label, TextArea { rect: self.label_rect(), wraps: true, is_centred: true }))
    }

    fn edit_text(&mut self, edit: &dyn Fn(&mut TextContent)) {
        edit(&mut self.label);
        if self.label.text.is_empty() {
            return;
        }
        let needed = self.label.measure(Some(self.label_rect().size().x)).y;
        // The label's fraction of the height changes a little as the shape grows.
        for _ in 0..3 {
            self.size.y = (self.size.y * (needed / self.label_rect().size().y)).max(self.size.y);
        }
    }

    fn text_background(&self) -> Option<Paint> {
        self.style.fill.filter(|_| self.style.pattern == Pattern::Solid).map(Paint::Fill)
    }

    fn vertices(&self) -> Polyline {
        let ShapeKind::Polygon(corners) = &self.form else { return Vec::new() };
        corners.iter().map(|corner| corner * self.size).collect()
    }

    fn styles(&self) -> Vec<StyleProperty> {
        let corners = self.form.has_corners().then_some(StyleProperty::Rounded(self.radius > 0.0));
        self.style.fill_styles().into_iter().chain(self.style.line_styles()).chain(corners).collect()
    }

    fn set_style(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::Rounded(rounded) if self.form.has_corners() => {
                self.radius = if rounded { ROUNDED_RADIUS } else { 0.0 }
            }
            _ => self.style.set(property),
        }
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size", "form"]
    }
}
