//! Frames and pages: the kinds that carry what lies on them, and serve as slides.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::{Kind, TextArea, Words};
use crate::board::{Color, Restyle};
use crate::geometry::Rect;
use crate::media::Asset;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub size: DVec2,
    /// Its place among the slides, if they have been put in an order.
    pub slide: Option<u32>,
    #[serde(flatten)]
    pub name: Words,
}

impl Frame {
    pub const COLOR: Color = Color::rgb(0x6b7280);

    pub fn new(name: String, size: DVec2) -> Self {
        let mut name = Words { text: name, text_color: Self::COLOR, ..Words::default() };
        name.typography.font_size = (size.x / 45.0).max(15.0);
        Self { size, slide: None, name }
    }
}

impl Kind for Frame {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, by: DVec2) {
        self.size *= by;
    }

    fn is_solid(&self) -> bool {
        false
    }

    fn reach(&self) -> f64 {
        1.0
    }

    fn words(&self) -> Option<(&Words, TextArea)> {
        let height = self.name.typography.font_size * 1.7;
        let rect = Rect::at(dvec2(0.0, -height), self.size.with_y(height));
        Some((&self.name, TextArea { rect, wraps: false, is_centred: true }))
    }

    fn edit_words(&mut self, edit: &dyn Fn(&mut Words)) {
        edit(&mut self.name);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    #[default]
    Plain,
    Ruled,
    /// Ruled, with a margin.
    Lined,
    Squared,
    Dotted,
    Isometric,
    IsometricDots,
    Staves,
}

impl Ruling {
    pub fn usual_spacing(self) -> f64 {
        match self {
            Self::Plain | Self::Ruled | Self::Lined => 32.0,
            Self::Staves => 20.0 / 3.0,
            _ => 18.9,
        }
    }
}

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
    /// Of the PDF, from 0.
    pub asset_page: usize,
}

impl Default for Page {
    fn default() -> Self {
        let (ruling, color) = (Ruling::Plain, Color::WHITE);
        Self {
            size: Self::A4,
            color,
            ruling,
            spacing: ruling.usual_spacing(),
            slide: None,
            asset: None,
            asset_page: 0,
        }
    }
}

impl Page {
    /// At 96 units to the inch.
    pub const A4: DVec2 = dvec2(793.7, 1122.5);
    pub const LETTER: DVec2 = dvec2(816.0, 1056.0);
    pub const WIDE: DVec2 = dvec2(1280.0, 720.0);
    /// Between pages in a column.
    pub const GAP: f64 = 40.0;
}

impl Kind for Page {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, by: DVec2) {
        self.size *= by;
    }

    fn is_sound(&self) -> bool {
        self.spacing > 0.0
    }

    fn asset(&self) -> Option<&Asset> {
        self.asset.as_ref()
    }

    fn set_asset(&mut self, asset: Asset) {
        self.asset = Some(asset);
    }

    fn styles(&self) -> Vec<Restyle> {
        vec![Restyle::Ruling(self.ruling)]
    }

    fn restyle(&mut self, to: Restyle) {
        if let Restyle::Ruling(ruling) = to {
            (self.ruling, self.spacing) = (ruling, ruling.usual_spacing());
        }
    }
}
