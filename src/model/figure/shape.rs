//! Rectangles, ellipses and other closed shapes, each with a label.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::kind::{are_valid_vertices, is_uniform};
use super::{DrawContext, Kind, Paint, Primitive, ShapeStyle, TextArea, TextContent};
use crate::geometry::polyline::{arc, closed, with_round_corners};
use crate::geometry::{Polyline, Rect};
use crate::model::{Pattern, StyleProperty};

const ROUNDED_RADIUS: f64 = 14.0;
const LABEL_PADDING: f64 = 5.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShapeKind {
    #[default]
    Rectangle,
    Ellipse,
    Diamond,
    Triangle,
    Cylinder,
    /// A polygon with these corners, given as fractions of the shape's size.
    Polygon(Polyline),
}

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

    /// Returns the line that is drawn inside the outline: the near rim of a cylinder's top.
    fn inner_line(&self, tolerance: f64) -> Option<Polyline> {
        (self.form == ShapeKind::Cylinder).then(|| arc(self.rim(), self.rim(), [0.0, 0.5], tolerance))
    }

    /// Returns the radii of a cylinder's top, which are also that top's centre.
    fn rim(&self) -> DVec2 {
        dvec2(self.size.x / 2.0, (self.size.x * 0.12).min(self.size.y * 0.2))
    }

    fn has_corners(&self) -> bool {
        !matches!(self.form, ShapeKind::Ellipse | ShapeKind::Cylinder)
    }

    fn label_rect(&self) -> Rect {
        let size = self.size;
        let middle = size / 2.0;
        let inside = match self.form {
            ShapeKind::Rectangle => Rect::at(DVec2::ZERO, size),
            ShapeKind::Ellipse | ShapeKind::Polygon(_) => Rect::centred(middle, size * FRAC_1_SQRT_2),
            ShapeKind::Diamond => Rect::centred(middle, size * dvec2(0.6, 0.5)),
            ShapeKind::Triangle => Rect::at(size * dvec2(0.25, 0.5), middle),
            ShapeKind::Cylinder => {
                Rect { min: dvec2(0.0, 2.0 * self.rim().y), max: size - dvec2(0.0, self.rim().y / 2.0) }
            }
        };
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
        let lines = [outline].into_iter().chain(self.inner_line(context.options.tolerance)).collect();
        fill.into_iter().chain(self.style.draw_lines(lines, context)).collect()
    }

    fn outline(&self, tolerance: f64) -> Polyline {
        let middle = self.size / 2.0;
        let rim = self.rim();
        let fractions: &[DVec2] = match &self.form {
            ShapeKind::Rectangle => &[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y],
            ShapeKind::Diamond => &[dvec2(0.5, 0.0), dvec2(1.0, 0.5), dvec2(0.5, 1.0), dvec2(0.0, 0.5)],
            ShapeKind::Triangle => &[dvec2(0.5, 0.0), DVec2::ONE, DVec2::Y],
            ShapeKind::Polygon(corners) => corners,
            ShapeKind::Ellipse => return closed(arc(middle, middle, [0.0, 1.0], tolerance)),
            ShapeKind::Cylinder => {
                let foot = dvec2(rim.x, self.size.y - rim.y);
                return closed(
                    [arc(rim, rim, [0.5, 1.0], tolerance), arc(foot, rim, [0.0, 0.5], tolerance)].concat(),
                );
            }
        };
        let corners = closed(fractions.iter().map(|fraction| fraction * self.size).collect());
        with_round_corners(&corners, self.radius.min(self.size.min_element() / 4.0), tolerance)
    }

    fn is_solid(&self) -> bool {
        self.style.fill.is_some() || !self.label.text.is_empty()
    }

    fn paints_inside(&self) -> bool {
        self.is_solid() || self.form == ShapeKind::Cylinder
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
        let corners = self.has_corners().then_some(StyleProperty::Rounded(self.radius > 0.0));
        self.style.fill_styles().into_iter().chain(self.style.line_styles()).chain(corners).collect()
    }

    fn set_style(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::Rounded(rounded) if self.has_corners() => {
                self.radius = if rounded { ROUNDED_RADIUS } else { 0.0 }
            }
            _ => self.style.set(property),
        }
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size", "form"]
    }
}
