//! Estimates the widths of glyphs in Type 3 fonts, which browsers and older TeX write, and for which hayro has none.

use hayro::hayro_interpret::font::{GlyphRun, Type3Glyph};
use hayro::hayro_interpret::{
    BlendMode, CacheKey, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};
use hayro::kurbo::{Affine, BezPath, Rect, Shape};
use rustc_hash::FxHashMap;

/// The glyphs that have been measured.
#[derive(Default)]
pub struct Type3Widths(FxHashMap<u128, Option<f64>>);

impl Type3Widths {
    /// Returns a glyph's width in thousandths of an em, unless it is blank. It is taken to have as much room on
    /// its right as on its left.
    pub fn of<'a>(&mut self, glyph: &Type3Glyph<'a>, paint: &Paint<'a>) -> Option<f64> {
        *self.0.entry(glyph.cache_key()).or_insert_with(|| {
            let mut ink = InkBounds(None);
            glyph.interpret(&mut ink, Affine::IDENTITY, Affine::IDENTITY, paint);
            ink.0.map(|bounds| bounds.x1 + bounds.x0.max(0.0)).filter(|width| *width > 0.0)
        })
    }
}

/// The bounds of all that has been drawn.
struct InkBounds(Option<Rect>);

impl InkBounds {
    fn add(&mut self, area: Rect, transform: Affine) {
        let area = transform.transform_rect_bbox(area);
        self.0 = Some(self.0.map_or(area, |bounds| bounds.union(area)));
    }
}

impl<'a> Device<'a> for InkBounds {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        self.add(path.bounding_box(), props.transform);
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.add(Rect::new(0.0, 0.0, image.width().into(), image.height().into()), props.transform);
    }

    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

#[cfg(test)]
mod tests {
    use lopdf::{Document, Object, Stream, dictionary};

    use crate::media::{Asset, pdf};

    const TO_UNICODE: &str = "1 begincodespacerange <00> <ff> endcodespacerange \
        2 beginbfchar <00> <006d> <01> <0069> endbfchar";

    /// Returns a PDF that says "mim im" with a wide and a narrow glyph, and with a gap for the space.
    fn pdf_whose_glyphs_draw(unit_square: &str) -> Asset {
        let mut pdf = Document::with_version("1.5");
        let mut stream = |text: &str| pdf.add_object(Stream::new(dictionary! {}, text.into()));
        let [wide, narrow] = [900, 200].map(|width| {
            stream(&format!("{width} 0 0 0 {width} 500 d1 {} 0 0 500 50 0 cm {unit_square}", width - 100))
        });
        let font = dictionary! {
            "Type" => "Font",
            "Subtype" => "Type3",
            "FontMatrix" => Vec::from([0.001, 0.0, 0.0, 0.001, 0.0, 0.0].map(Object::Real)),
            "FontBBox" => Vec::from([0, 0, 900, 500].map(Object::Integer)),
            "FirstChar" => 0,
            "LastChar" => 1,
            "Widths" => vec![900.into(), 200.into()],
            "Encoding" => dictionary! { "Differences" => vec![0.into(), "m".into(), "i".into()] },
            "CharProcs" => dictionary! { "m" => wide, "i" => narrow },
            "ToUnicode" => stream(TO_UNICODE),
        };
        let content = stream("BT /F 20 Tf 20 100 Td [<000100> -300 <0100>] TJ ET");
        let tree = pdf.new_object_id();
        let page = pdf.add_object(dictionary! {
            "Type" => "Page",
            "Parent" => tree,
            "Contents" => content,
            "MediaBox" => Vec::from([0, 0, 300, 150].map(Object::Integer)),
            "Resources" => dictionary! { "Font" => dictionary! { "F" => font } },
        });
        pdf.set_object(tree, dictionary! { "Type" => "Pages", "Count" => 1, "Kids" => vec![page.into()] });
        let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
        pdf.trailer.set("Root", catalog);
        let mut bytes = Vec::new();
        pdf.save_to(&mut bytes).unwrap();
        Asset::new(&bytes)
    }

    #[test]
    fn a_wide_letter_does_not_split_a_word_whether_it_is_an_outline_or_a_bitmap() {
        for drawing in ["0 0 1 1 re f", "BI /IM true /W 8 /H 1 /BPC 1 /F /AHx ID 00> EI"] {
            let text = pdf::page_text(&pdf_whose_glyphs_draw(drawing), 0).unwrap();
            assert_eq!(text.as_str().trim(), "mim im", "{drawing}");
        }
    }
}
