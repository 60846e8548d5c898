//! Photos and SVG pictures.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::drawing::placeholder;
use super::{DrawContext, Kind, Primitive};
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{Color, StyleProperty};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Image {
    pub size: DVec2,
    /// The top left and bottom right of the part that shows, as fractions of the upright picture.
    pub crop: [DVec2; 2],
    pub opacity: u8,
    /// A placeholder shows if there is no asset, or if it cannot be decoded.
    #[serde(skip)]
    pub asset: Option<Asset>,
}

impl Default for Image {
    fn default() -> Self {
        Self { size: DVec2::splat(100.0), crop: [DVec2::ZERO, DVec2::ONE], opacity: u8::MAX, asset: None }
    }
}

impl Image {
    /// Returns where the whole picture would lie if it were not cropped.
    pub fn uncropped(&self) -> Rect {
        let whole = self.size / (self.crop[1] - self.crop[0]);
        Rect::at(-self.crop[0] * whole, whole)
    }

    /// Returns the image cropped to `part`, which is in local coordinates. Its corner becomes the origin.
    pub fn cropped_to(&self, part: Rect) -> Self {
        let whole = self.uncropped();
        let crop = [part.min, part.max]
            .map(|corner| ((corner - whole.min) / whole.size()).clamp(DVec2::ZERO, DVec2::ONE));
        Self { size: part.size(), crop, ..self.clone() }
    }
}

impl Kind for Image {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, factors: DVec2) {
        self.size *= factors;
    }

    fn draw(&self, _: &DrawContext) -> Vec<Primitive<'_>> {
        let fallback = placeholder(Rect::at(DVec2::ZERO, self.size).corners());
        let Some(asset) = &self.asset else { return fallback };
        vec![Primitive::Image { asset, page: 0, rect: self.uncropped(), opacity: self.opacity, fallback }]
    }

    fn background(&self) -> Option<Color> {
        Some(Color::WHITE)
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size", "crop"]
    }

    fn is_valid(&self) -> bool {
        let [near, far] = self.crop;
        near.min_element() >= 0.0 && far.max_element() <= 1.0 && (far - near).min_element() > 1e-6
    }

    fn asset(&self) -> Option<&Asset> {
        self.asset.as_ref()
    }

    fn set_asset(&mut self, asset: Asset) {
        self.asset = Some(asset);
    }

    fn styles(&self) -> Vec<StyleProperty> {
        vec![StyleProperty::Opacity(self.opacity)]
    }

    fn set_style(&mut self, property: StyleProperty) {
        if let StyleProperty::Opacity(alpha) = property {
            self.opacity = alpha;
        }
    }
}
