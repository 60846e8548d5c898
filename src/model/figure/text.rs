//! Typed text that stands by itself.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::kind::is_uniform;
use super::{DrawContext, Kind, Primitive, TextArea, TextContent};
use crate::geometry::Rect;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// The size that the text was measured at when it was last edited.
    #[serde(default)]
    pub size: DVec2,
    /// Whether lines break at its width. If not, it is as wide as its longest line.
    #[serde(default)]
    pub wraps: bool,
    #[serde(flatten)]
    pub content: TextContent,
}

impl Text {
    pub fn new(content: TextContent, wrap: Option<f64>) -> Self {
        Self { size: content.measure(wrap), wraps: wrap.is_some(), content }
    }
}

impl Kind for Text {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    /// A purely horizontal stretch sets where the lines break. Any other stretch scales the text.
    fn stretch(&mut self, factors: DVec2) {
        self.content.typography.font_size *= factors.y;
        if is_uniform(factors) || (factors.x - 1.0).abs() < 1e-9 {
            self.size *= factors.y;
        } else {
            *self = Self::new(
                self.content.clone(),
                Some((self.size.x * factors.x).max(self.content.typography.font_size)),
            );
        }
    }

    fn draw(&self, _: &DrawContext) -> Vec<Primitive<'_>> {
        Vec::new()
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size", "wraps"]
    }

    /// Italics and accents lean out of their lines.
    fn margin(&self) -> f64 {
        self.content.typography.font_size * 0.15
    }

    fn text_content(&self) -> Option<(&TextContent, TextArea)> {
        Some((
            &self.content,
            TextArea { rect: Rect::at(DVec2::ZERO, self.size), wraps: self.wraps, is_centred: false },
        ))
    }

    fn edit_text(&mut self, edit: &dyn Fn(&mut TextContent)) {
        edit(&mut self.content);
        self.size = self.content.measure(self.wraps.then_some(self.size.x));
    }
}
