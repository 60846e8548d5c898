use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Kind;
use crate::board::Restyle;
use crate::geometry::Rect;
use crate::media::Asset;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Image {
    pub size: DVec2,
    /// The top left and bottom right of the part that shows, as fractions of the upright picture.
    pub crop: [DVec2; 2],
    pub opacity: u8,
    /// With none, or one that cannot be decoded, a placeholder shows.
    #[serde(skip)]
    pub asset: Option<Asset>,
}

impl Default for Image {
    fn default() -> Self {
        Self { size: DVec2::splat(100.0), crop: [DVec2::ZERO, DVec2::ONE], opacity: u8::MAX, asset: None }
    }
}

impl Image {
    /// Where the whole picture would lie, were it not cropped.
    pub fn uncropped(&self) -> Rect {
        let whole = self.size / (self.crop[1] - self.crop[0]);
        Rect::at(-self.crop[0] * whole, whole)
    }

    /// Showing `part` of its own coordinates, whose corner becomes its origin.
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

    fn stretch(&mut self, by: DVec2) {
        self.size *= by;
    }

    fn is_sound(&self) -> bool {
        let [near, far] = self.crop;
        near.min_element() >= 0.0 && far.max_element() <= 1.0 && (far - near).min_element() > 1e-6
    }

    fn asset(&self) -> Option<&Asset> {
        self.asset.as_ref()
    }

    fn set_asset(&mut self, asset: Asset) {
        self.asset = Some(asset);
    }

    fn styles(&self) -> Vec<Restyle> {
        vec![Restyle::Opacity(self.opacity)]
    }

    fn restyle(&mut self, to: Restyle) {
        if let Restyle::Opacity(alpha) = to {
            self.opacity = alpha;
        }
    }
}
