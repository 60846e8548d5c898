//! What every kind of figure supplies.

use glam::{DMat2, DVec2};

use super::{DrawContext, Paint, Primitive, TextArea, TextContent, TextSlot};
use crate::geometry::{Polyline, Rect, polyline};
use crate::media::Asset;
use crate::model::{Color, StyleProperty};

/// The most points that a connector or a polygon may have.
pub const MAX_VERTICES: usize = 100_000;

/// A kind of figure. Picking, snapping, binding, the style panel, undo, the renderer and the
/// exporters all work from these methods. Positions are in the figure's local coordinates.
pub trait Kind {
    /// Returns the far corner of its box, which begins at the origin. A connector has no box.
    fn size(&self) -> Option<DVec2>;

    /// Resizes it about its origin by positive factors.
    fn stretch(&mut self, factors: DVec2);

    /// Applies the shear that is left of a transform after stretching. A box cannot be sheared.
    fn shear(&mut self, _shear: DMat2) {}

    /// Returns its drawing from back to front, without the text that `text_content` returns.
    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>>;

    /// Returns the line round it or along it, within `tolerance` of the true curve.
    fn outline(&self, _tolerance: f64) -> Polyline {
        polyline::closed(Rect::at(DVec2::ZERO, self.size().unwrap_or_default()).corners().into())
    }

    /// Returns whether a click inside its outline hits it.
    fn is_solid(&self) -> bool {
        true
    }

    /// Returns whether it paints anything inside its outline, besides its text.
    fn paints_inside(&self) -> bool {
        self.is_solid()
    }

    /// Returns how far its paint reaches beyond its outline and its text.
    fn margin(&self) -> f64 {
        0.0
    }

    /// Returns whether its numbers are ones that can be drawn.
    fn is_valid(&self) -> bool {
        true
    }

    /// Returns its text, even if that is empty, and where the text goes.
    fn text_content(&self) -> Option<(&TextContent, TextArea)> {
        None
    }

    /// Edits its text, and resizes it to fit if it is a kind that grows.
    fn edit_text(&mut self, _edit: &dyn Fn(&mut TextContent)) {}

    /// Returns the paint that it puts behind its text.
    fn text_background(&self) -> Option<Paint> {
        None
    }

    /// Returns every text that it shows. Only a table has more than the one of `text_content`.
    fn texts(&self) -> Vec<TextSlot<'_>> {
        let slot = |(content, area)| TextSlot { content, area, background: self.text_background() };
        Vec::from_iter(self.text_content().map(slot))
    }

    /// Returns what a search looks through.
    fn plain_text(&self) -> &str {
        self.text_content().map_or("", |(content, _)| &content.text)
    }

    /// Returns the points that can be dragged one by one.
    fn vertices(&self) -> Polyline {
        Vec::new()
    }

    /// Returns the image or PDF that it shows.
    fn asset(&self) -> Option<&Asset> {
        None
    }

    fn set_asset(&mut self, _asset: Asset) {}

    /// Returns its style properties, apart from those of its text.
    fn styles(&self) -> Vec<StyleProperty> {
        Vec::new()
    }

    /// Sets a style property, and ignores one that does not apply.
    fn set_style(&mut self, _property: StyleProperty) {}

    /// Returns the colour that ink drawn over its box has to stay readable on.
    fn background(&self) -> Option<Color> {
        None
    }

    /// Returns whether it moves with what lies on it, and can be a slide.
    fn is_container(&self) -> bool {
        false
    }

    /// Returns a container's place among the slides, if the user has put them in an order.
    fn slide(&self) -> Option<u32> {
        None
    }

    fn set_slide(&mut self, _slide: Option<u32>) {}

    /// Returns whether a connector's end can be bound to it.
    fn is_bindable(&self) -> bool {
        self.size().is_some()
    }

    /// Names the serialized fields that must agree with its placement, and so are undone together.
    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size"]
    }
}

/// Returns whether a stretch keeps proportions, in which case text is scaled with its figure.
pub fn is_uniform(factors: DVec2) -> bool {
    (factors.x / factors.y - 1.0).abs() < 1e-6
}

pub fn are_valid_vertices(points: &[DVec2]) -> bool {
    (2..=MAX_VERTICES).contains(&points.len()) && points.iter().all(|point| point.is_finite())
}
