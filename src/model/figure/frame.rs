//! Named areas of the board, which move with their contents and serve as slides.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::{DrawContext, Kind, LineWidth, Paint, Primitive, TextArea, TextContent};
use crate::geometry::Rect;
use crate::model::{Color, StyleProperty};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub size: DVec2,
    /// Its place among the slides, if they have been put in an order.
    pub slide: Option<u32>,
    /// It hides whatever of its contents reaches over its edge.
    #[serde(default = "clips_by_default", skip_serializing_if = "Clone::clone")]
    pub clips: bool,
    #[serde(flatten)]
    pub name: TextContent,
}

impl Frame {
    const COLOR: Color = Color::rgb(0x6b7280);

    pub fn new(name: String, size: DVec2) -> Self {
        let mut name = TextContent { text: name.into(), text_color: Self::COLOR, ..TextContent::default() };
        name.typography.font_size = (size.x / 45.0).max(15.0);
        Self { size, slide: None, clips: clips_by_default(), name }
    }
}

fn clips_by_default() -> bool {
    true
}

impl Kind for Frame {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, factors: DVec2) {
        self.size *= factors;
    }

    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>> {
        let border = vec![self.outline(context.options.tolerance)];
        vec![Primitive::solid_lines(border, LineWidth::Hairline, Paint::Ink(Self::COLOR.faded(0.6)))]
    }

    fn is_container(&self) -> bool {
        true
    }

    fn slide(&self) -> Option<u32> {
        self.slide
    }

    fn set_slide(&mut self, slide: Option<u32>) {
        self.slide = slide;
    }

    fn styles(&self) -> Vec<StyleProperty> {
        vec![StyleProperty::Clips(self.clips)]
    }

    fn set_style(&mut self, property: StyleProperty) {
        if let StyleProperty::Clips(clips) = property {
            self.clips = clips;
        }
    }

    fn is_solid(&self) -> bool {
        false
    }

    fn margin(&self) -> f64 {
        1.0
    }

    fn text_content(&self) -> Option<(&TextContent, TextArea)> {
        let height = self.name.typography.font_size * 1.7;
        let rect = Rect::at(dvec2(0.0, -height), self.size.with_y(height));
        Some((&self.name, TextArea { rect, wraps: false, is_centred: true }))
    }

    fn edit_text(&mut self, edit: &dyn Fn(&mut TextContent)) {
        edit(&mut self.name);
    }
}
