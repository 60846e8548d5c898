//! What a recording notes beside its sound. docs/format.md describes the fields.

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

use crate::aids::ShownAids;
use crate::geometry::Rect;
use crate::model::Id;

/// An event, and its time in seconds from the start of the sound.
pub type TimedEvent = (f64, Event);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The log got the entry with this number, which ends any preview.
    Entry {
        number: u64,
        /// When the pen came down, if the entry is a stroke that has just been drawn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        began: Option<f64>,
    },
    /// The part of the board that the teacher sees.
    View(Rect),
    Aids(Box<ShownAids>),
    Laser {
        at: DVec2,
        /// Whether the point is joined to the one before.
        continues: bool,
    },
    /// A gesture or typing shows other items than the board has. This adds to the previews before it.
    Preview {
        hidden: Vec<Id>,
        /// What `store::encode_items` makes of the items that are shown, in base64.
        items: String,
    },
    /// The items that the preview hides are being dragged, and show with this transform.
    Drag(DAffine2),
    /// The preview was dropped.
    EndPreview,
    /// A newer Inkfield wrote it.
    #[serde(untagged)]
    Unknown(serde_json::Value),
}
