//! Sticky notes.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::{DrawContext, Kind, Paint, Primitive, TextArea, TextContent};
use crate::geometry::Rect;
use crate::model::{Color, StyleProperty};

/// A note keeps its size, and its text shrinks to fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub size: DVec2,
    pub color: Color,
    #[serde(flatten)]
    pub content: TextContent,
}

impl Default for Note {
    fn default() -> Self {
        Self { size: DVec2::splat(180.0), color: Color::rgb(0xfff0a0), content: TextContent::label() }
    }
}

impl Note {
    /// Returns how far below the note its shadow falls.
    fn shadow(&self) -> f64 {
        self.size.min_element() / 60.0
    }
}

impl Kind for Note {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, factors: DVec2) {
        self.size *= factors;
        self.content.typography.font_size *= factors.element_product().sqrt();
    }

    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>> {
        let depth = self.shadow();
        let shadow = Rect { min: dvec2(depth, self.size.y), max: self.size + dvec2(-depth, depth) };
        let shadow_color = Color::BLACK.with_alpha(self.color.alpha() / 8);
        vec![
            Primitive::Fill { polygon: shadow.corners().into(), paint: Paint::Fixed(shadow_color) },
            Primitive::Fill {
                polygon: self.outline(context.options.tolerance),
                paint: Paint::Fixed(self.color),
            },
        ]
    }

    fn background(&self) -> Option<Color> {
        Some(self.color)
    }

    fn text_background(&self) -> Option<Paint> {
        Some(Paint::Fixed(self.color))
    }

    fn margin(&self) -> f64 {
        self.shadow()
    }

    fn text_content(&self) -> Option<(&TextContent, TextArea)> {
        let rect = Rect::at(DVec2::ZERO, self.size).inflated(-self.size.min_element() / 15.0);
        Some((&self.content, TextArea { rect, wraps: true, is_centred: true }))
    }

    fn edit_text(&mut self, edit: &dyn Fn(&mut TextContent)) {
        edit(&mut self.content);
    }

    fn styles(&self) -> Vec<StyleProperty> {
        vec![StyleProperty::NoteColor(self.color.opaque())]
    }

    fn set_style(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::NoteColor(color) => self.color = color.with_alpha(self.color.alpha()),
            StyleProperty::Opacity(alpha) => self.color = self.color.with_alpha(alpha),
            _ => {}
        }
    }
}
