//! Sheets of paper, which move with what is written on them and serve as slides.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::{BORDER_COLOR, DrawContext, Kind, LineWidth, Paint, Primitive, ruling};
use crate::geometry::Rect;
use crate::media::{Asset, Format, pdf};
use crate::model::{Color, Ruling, StyleProperty};

/// A sheet of paper, perhaps printed with an image or a page of a PDF.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Page {
    pub size: DVec2,
    pub color: Color,
    pub ruling: Ruling,
    pub spacing: f64,
    pub slide: Option<u32>,
    #[serde(skip)]
    pub asset: Option<Asset>,
    /// The page of the PDF that it shows, from 0.
    pub asset_page: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            size: Self::A4,
            color: Color::WHITE,
            ruling: Ruling::Plain,
            spacing: Ruling::Plain.default_spacing(),
            slide: None,
            asset: None,
            asset_page: 0,
        }
    }
}

impl Page {
    /// Sizes are in board units, of which there are 96 to the inch.
    pub const A4: DVec2 = dvec2(793.7, 1122.5);
    pub const LETTER: DVec2 = dvec2(816.0, 1056.0);
    pub const WIDE: DVec2 = dvec2(1280.0, 720.0);
    /// The gap between pages in a column.
    pub const GAP: f64 = 40.0;
    /// Notes up to this far from a page belong to it. That is about 1.7 metres, and a wider margin would leave
    /// an exported page too small to read.
    pub const MAX_MARGIN: f64 = 6400.0;

    /// Returns the PDF that it shows a page of.
    pub fn pdf(&self) -> Option<&Asset> {
        self.asset.as_ref().filter(|asset| asset.format() == Format::Pdf)
    }

    /// Returns whether it can be shown dark. One that is dark already cannot, nor one that shows an image.
    pub fn can_be_darkened(&self) -> bool {
        self.color.luma() > 128.0 && (self.asset.is_none() || self.pdf().is_some())
    }

    /// Returns whether most of it is dark once it is shown dark. A dark slide or a large photo stays as it is.
    pub fn is_mostly_darkened(&self) -> bool {
        self.can_be_darkened() && self.pdf().is_none_or(|pdf| pdf::is_darkened(pdf, self.asset_page))
    }
}

impl Kind for Page {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, factors: DVec2) {
        self.size *= factors;
    }

    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>> {
        let for_print = context.options.for_print;
        // A PDF export puts the original page underneath, with its text and vectors intact.
        if for_print && self.pdf().is_some() {
            return Vec::new();
        }
        let outline = self.outline(context.options.tolerance);
        let mut drawing = vec![Primitive::Fill { polygon: outline.clone(), paint: Paint::Fixed(self.color) }];
        if context.resolves(self.spacing * 0.75) {
            drawing.extend(ruling::draw(self.ruling, self.size, self.spacing, context.visible));
        }
        if let Some(asset) = &self.asset {
            let rect = Rect::at(DVec2::ZERO, self.size);
            drawing.push(Primitive::Image {
                asset,
                page: self.asset_page,
                rect,
                opacity: u8::MAX,
                fallback: Vec::new(),
            });
        }
        if !for_print {
            drawing.push(Primitive::solid_lines(
                vec![outline],
                LineWidth::Hairline,
                Paint::Fixed(BORDER_COLOR),
            ));
        }
        drawing
    }

    fn background(&self) -> Option<Color> {
        Some(self.color)
    }

    fn is_bindable(&self) -> bool {
        false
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

    fn is_valid(&self) -> bool {
        self.spacing > 0.0
    }

    fn asset(&self) -> Option<&Asset> {
        self.asset.as_ref()
    }

    fn set_asset(&mut self, asset: Asset) {
        self.asset = Some(asset);
    }

    fn styles(&self) -> Vec<StyleProperty> {
        vec![StyleProperty::Ruling(self.ruling)]
    }

    fn set_style(&mut self, property: StyleProperty) {
        if let StyleProperty::Ruling(ruling) = property {
            self.ruling = ruling;
            self.spacing = ruling.default_spacing();
        }
    }
}
