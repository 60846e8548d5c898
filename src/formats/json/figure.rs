//! The JSON fields of a figure.

use glam::{DAffine2, DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::ink::rounded;
use crate::model::{Figure, Id, Item};

/// A figure's own fields and its placement.
#[derive(Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    figure: Figure,
    /// The position of its origin on the board.
    #[serde(default)]
    position: DVec2,
    /// Its rotation about its origin, in degrees clockwise.
    #[serde(default)]
    angle: f64,
    /// Whether it is flipped from top to bottom before it is rotated.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mirrored: bool,
    /// A key of the document's `assets`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asset: Option<Id>,
}

impl Record {
    pub fn of(item: &Item, figure: &Figure) -> Self {
        Self {
            figure: figure.clone(),
            position: item.placement.translation,
            angle: rounded(item.placement.matrix2.x_axis.to_angle().to_degrees(), 10) + 0.0,
            mirrored: item.placement.matrix2.determinant() < 0.0,
            asset: figure.asset().map(|asset| Id(asset.hash())),
        }
    }

    /// Parses a record, accepting 255.0 for 255 in a field for a whole number, as scripts write it.
    pub fn from_value(mut value: serde_json::Value) -> serde_json::Result<Self> {
        for field in value.as_object_mut().into_iter().flat_map(|fields| fields.values_mut()) {
            if let Some(whole) =
                field.as_f64().filter(|number| number.fract() == 0.0 && (0.0..1e9).contains(number))
            {
                *field = (whole as u64).into();
            }
        }
        serde_json::from_value(value)
    }

    pub fn into_item(mut self, id: Id) -> Item {
        // A script may leave out the size of its text, which is then measured here.
        if self.figure.is_valid()
            && self
                .figure
                .text_content()
                .is_some_and(|(content, area)| area.rect.size().y == 0.0 && !content.text.is_empty())
        {
            self.figure.edit_text(&|_| {});
        }
        let mirror = dvec2(1.0, if self.mirrored { -1.0 } else { 1.0 });
        let placement =
            DAffine2::from_scale_angle_translation(mirror, self.angle.to_radians(), self.position);
        Item { placement, ..Item::new(id, DVec2::ZERO, self.figure) }.measured()
    }
}
