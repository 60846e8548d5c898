//! An item of a kind that this build does not know. It shows as a placeholder, and is saved as it was read.

use glam::{DAffine2, DVec2};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::drawing::placeholder;
use super::{DrawContext, Kind, Primitive};
use crate::geometry::{Polyline, Rect, polyline};
use crate::media::Asset;

#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    /// All of its properties, including `kind`.
    pub properties: Map<String, Value>,
    /// The bytes that its row held, as a stroke's holds points.
    pub data: Option<Vec<u8>>,
    /// The corners of what it covers, if it has no `size`.
    corners: [DVec2; 4],
    asset: Option<Asset>,
}

impl Unknown {
    /// `bounds` is what it covers on the board, where `placement` puts it.
    pub fn new(properties: Map<String, Value>, placement: DAffine2, bounds: Rect) -> Self {
        let mut unknown = Self { properties, data: None, corners: Default::default(), asset: None };
        if unknown.size().is_none() {
            unknown.corners = bounds.corners().map(|corner| placement.inverse().transform_point2(corner));
        }
        unknown
    }

    pub fn kind_name(&self) -> &str {
        self.properties.get("kind").and_then(Value::as_str).unwrap_or_default()
    }

    fn corners(&self) -> [DVec2; 4] {
        self.size().map_or(self.corners, |size| Rect::at(DVec2::ZERO, size).corners())
    }
}

impl Kind for Unknown {
    /// Every kind that is a box calls its size `size`.
    fn size(&self) -> Option<DVec2> {
        DVec2::deserialize(self.properties.get("size")?).ok().filter(|size| size.min_element() > 0.0)
    }

    /// Only a box can be resized, since nothing is known of how any other kind would follow.
    fn stretch(&mut self, factors: DVec2) {
        if let Some(size) = self.size() {
            self.properties.insert("size".into(), json!(size * factors));
        }
    }

    fn draw(&self, _: &DrawContext) -> Vec<Primitive<'_>> {
        placeholder(self.corners())
    }

    fn outline(&self, _: f64) -> Polyline {
        polyline::closed(self.corners().into())
    }

    fn asset(&self) -> Option<&Asset> {
        self.asset.as_ref()
    }

    fn set_asset(&mut self, asset: Asset) {
        self.asset = Some(asset);
    }
}
