//! Collects the characters that a page draws, with their positions.

use glam::{DAffine2, DVec2, dvec2};
use hayro::hayro_interpret::font::{self, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{self, BezPath};
use rustc_hash::FxHashSet;

use super::span::TextSpan;
use super::type3::Type3Widths;
use crate::geometry::Rect;

/// hayro measures glyphs in thousandths of an em.
const UNITS_PER_EM: f64 = 1000.0;
/// The width in ems of a glyph whose font does not give one.
const DEFAULT_WIDTH: f64 = 0.5;

/// A glyph on the page as it is shown, with y downwards.
#[derive(Clone, Debug)]
pub struct Glyph {
    /// The text that it stands for, which is several letters for a ligature.
    pub text: String,
    /// Where it starts on the baseline.
    pub origin: DVec2,
    /// The direction of the baseline, as a unit vector.
    pub direction: DVec2,
    pub width: f64,
    pub font_size: f64,
}

impl Glyph {
    /// Returns how far `point` is from the origin, along the baseline and below it.
    pub fn offset_to(&self, point: DVec2) -> DVec2 {
        dvec2((point - self.origin).dot(self.direction), (point - self.origin).dot(self.direction.perp()))
    }

    pub fn end(&self) -> DVec2 {
        self.origin + self.direction * self.width
    }

    /// Returns the part of its baseline between two distances from its origin.
    pub fn span_between(&self, [from, to]: [f64; 2]) -> TextSpan {
        TextSpan {
            start: self.origin + self.direction * from,
            end: self.origin + self.direction * to,
            down: self.direction.perp() * self.font_size,
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::enclosing(self.span_between([0.0, self.width]).corners())
    }
}

/// Returns the glyphs in the order in which they are drawn, and the page's size in the same units.
///
/// Hidden layers are left out. The invisible text over a scanned page is kept.
pub fn of_page<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> (Vec<Glyph>, DVec2) {
    let (width, height) = page.render_dimensions();
    let size = dvec2(width.into(), height.into());
    let mut context = Context::new(
        page.initial_transform(true).to_kurbo(),
        kurbo::Rect::new(0.0, 0.0, size.x, size.y),
        cache,
        page.xref(),
        InterpreterSettings::default(),
    );
    let mut collector = Collector {
        page: Rect::at(DVec2::ZERO, size),
        glyphs: Vec::new(),
        seen: FxHashSet::default(),
        type3_widths: Type3Widths::default(),
    };
    interpret_page(page, &mut context, &mut collector);
    (collector.glyphs, size)
}

struct Collector {
    page: Rect,
    glyphs: Vec<Glyph>,
    /// The first character and the position of each glyph. Text that is outlined is drawn twice.
    seen: FxHashSet<(Option<char>, [u64; 2])>,
    type3_widths: Type3Widths,
}

impl<'a> Device<'a> for Collector {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(character)) => character.into(),
                Some(BfString::String(text)) => text,
                None => continue,
            };
            let advance = match &**glyph {
                font::Glyph::Outline(outline) => outline.advance_width().map(f64::from),
                font::Glyph::Type3(drawn) => self.type3_widths.of(drawn, &props.paint),
            };
            let transform = DAffine2::from_cols_array(&(props.transform * glyph.transform()).as_coeffs());
            let Some(direction) = transform.x_axis.try_normalize() else { continue };
            let glyph = Glyph {
                text,
                origin: transform.translation,
                direction,
                width: transform.x_axis.length() * advance.unwrap_or(DEFAULT_WIDTH * UNITS_PER_EM),
                font_size: transform.y_axis.dot(direction.perp()).abs() * UNITS_PER_EM,
            };
            let key = (glyph.text.chars().next(), glyph.origin.to_array().map(f64::to_bits));
            if glyph.font_size.is_normal() && glyph.bounds().intersects(self.page) && self.seen.insert(key) {
                self.glyphs.push(glyph);
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}
