//! The few shapes, icons and labels that every widget is painted with.

use glam::{DVec2, dvec2};
use skia_safe::{Canvas, Font, Paint, PaintCap, PaintStyle, Point, RRect};

use super::layout::run_of;
use super::widget::{Glyph, Label, Tone};
use crate::geometry::Rect;
use crate::model::Color;
use crate::render::Theme;
use crate::render::{skia_color, skia_rect};
use crate::text::{Fonts, Run};

/// The radius of a widget's corners.
pub const RADIUS: f64 = 7.0;
pub const ICON_SIZE: f32 = 18.0;

/// Paints in logical pixels.
#[derive(Clone, Copy)]
pub struct Brush<'a> {
    pub canvas: &'a Canvas,
    pub theme: Theme,
    pub fonts: &'a Fonts,
}

impl Brush<'_> {
    pub fn tone(&self, tone: Tone) -> Color {
        match tone {
            Tone::Plain => self.theme.text,
            Tone::Muted => self.theme.muted,
            Tone::Error => self.theme.error,
        }
    }

    pub fn fill(&self, rect: Rect, radius: f64, color: Color) {
        self.canvas.draw_rrect(rounded(rect, radius), &paint(color));
    }

    /// Draws a line just inside the rectangle's edge.
    pub fn outline(&self, rect: Rect, radius: f64, color: Color, width: f64) {
        self.canvas.draw_rrect(rounded(rect.inflated(-width / 2.0), radius), &line(color, width));
    }

    pub fn glyph(&self, glyph: Glyph, centre: DVec2, color: Color) {
        self.glyph_sized(glyph, centre, ICON_SIZE, color);
    }

    pub fn glyph_sized(&self, Glyph(character): Glyph, centre: DVec2, size: f32, color: Color) {
        let Some(typeface) = self.fonts.icons.clone() else { return };
        let mut font = Font::new(typeface, size);
        font.set_hinting(skia_safe::FontHinting::None);
        let corner = point(centre) + Point::new(-size / 2.0, size / 2.0);
        self.canvas.draw_str(character.to_string(), corner, &font, &paint(color));
    }

    /// Draws a label centred vertically, and returns its width.
    pub fn label(&self, label: &Label, rect: Rect, color: Color) -> f64 {
        if label.text.is_empty() || rect.size().x < 2.0 {
            return 0.0;
        }
        let paragraph = self.fonts.lay_out(Run {
            height: Some(rect.size().y as u32),
            ..run_of(label, rect.size().x, color.argb())
        });
        let size = dvec2(paragraph.longest_line().into(), paragraph.height().into());
        paragraph.paint(
            self.canvas,
            point((rect.min + (rect.size() - size) * dvec2(label.align.into(), 0.5)).round()),
        );
        size.x
    }
}

pub fn paint(color: Color) -> Paint {
    let mut paint = Paint::default();
    paint.set_anti_alias(true).set_color(skia_color(color));
    paint
}

pub fn line(color: Color, width: f64) -> Paint {
    let mut line = paint(color);
    line.set_style(PaintStyle::Stroke).set_stroke_width(width as f32).set_stroke_cap(PaintCap::Round);
    line
}

pub fn rounded(rect: Rect, radius: f64) -> RRect {
    RRect::new_rect_xy(skia_rect(rect), radius as f32, radius as f32)
}

pub fn point(point: DVec2) -> Point {
    Point::new(point.x as f32, point.y as f32)
}
