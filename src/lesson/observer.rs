//! Turns what the teacher sees in each frame into events, by comparing it with what has been recorded.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::DAffine2;

use super::event::Event;
use crate::aids::{LaserPoint, ShownAids};
use crate::geometry::Rect;
use crate::model::{Item, PendingEdits};
use crate::store;

/// The least time in seconds between two samples of the view or the aids, and between two of a preview.
const MOTION_INTERVAL: f64 = 1.0 / 30.0;
const PREVIEW_INTERVAL: f64 = 1.0 / 12.0;
/// The trail of a laser that is held still is renewed this often.
const LASER_HOLD_INTERVAL: f64 = 0.1;
/// A larger preview is not recorded, and its edit shows when it has been made.
const MAX_PREVIEW_ITEMS: usize = 300;
const MAX_PREVIEW_BYTES: usize = 16 << 10;

/// What the window shows beside the board's own items.
pub struct Observed<'a> {
    pub area: Rect,
    pub aids: ShownAids,
    pub laser: &'a [LaserPoint],
    pub preview: &'a PendingEdits,
    /// How the items that the preview hides are being dragged.
    pub drag: Option<DAffine2>,
}

#[derive(Default)]
pub struct Observer {
    area: Option<Rect>,
    aids: ShownAids,
    laser: Option<(f64, LaserPoint)>,
    preview: PendingEdits,
    drag: Option<DAffine2>,
    next_motion: f64,
    next_preview: f64,
}

impl Observer {
    /// Returns the events for what has changed by `time`, which is in seconds.
    pub fn observe(&mut self, time: f64, observed: Observed) -> Vec<Event> {
        let Observed { area, aids, laser, preview, drag } = observed;
        let mut events = Vec::from_iter(self.laser_event(time, laser));
        if time >= self.next_motion {
            let count = events.len();
            if self.area.replace(area) != Some(area) {
                events.push(Event::View(area));
            }
            if aids != self.aids && !(aids.is_empty() && self.aids.is_empty()) {
                self.aids = aids.clone();
                events.push(Event::Aids(Box::new(aids)));
            }
            if events.len() > count {
                self.next_motion = time + MOTION_INTERVAL;
            }
        }
        if time >= self.next_preview {
            self.next_preview = time + PREVIEW_INTERVAL;
            events.extend(self.preview_events(preview, drag));
        }
        events
    }

    /// Notes that the log has a new entry, which has ended any preview.
    pub fn forget_preview(&mut self) {
        self.preview = PendingEdits::default();
        self.drag = None;
    }

    fn laser_event(&mut self, time: f64, trail: &[LaserPoint]) -> Option<Event> {
        // Only the newest point of a laser that is on has not begun to fade.
        let Some(&tip) = trail.last().filter(|tip| tip.strength == 1.0) else {
            self.laser = None;
            return None;
        };
        if let Some((since, last)) = self.laser
            && time - since
                < if last.position == tip.position { LASER_HOLD_INTERVAL } else { MOTION_INTERVAL / 2.0 }
        {
            return None;
        }
        let continues = self.laser.replace((time, tip)).is_some();
        Some(Event::Laser { at: tip.position, continues })
    }

    fn preview_events(&mut self, preview: &PendingEdits, drag: Option<DAffine2>) -> Vec<Event> {
        let mut events = Vec::new();
        if self.preview.iter().any(|(id, _)| !preview.contains(id)) {
            self.forget_preview();
            events.push(Event::EndPreview);
        }
        if preview.iter().nth(MAX_PREVIEW_ITEMS).is_some() {
            return events;
        }
        let changed = preview.iter().filter(|&(id, item)| self.preview.edit_of(id) != Some(item));
        let (shown, hidden): (Vec<_>, Vec<_>) = changed.partition(|(_, item)| item.is_some());
        let items: Vec<Arc<Item>> = shown.into_iter().filter_map(|(_, item)| item.cloned()).collect();
        let bytes: usize = items.iter().map(|item| item.content_bytes()).sum();
        if bytes > MAX_PREVIEW_BYTES || items.iter().any(|item| item.asset().is_some()) {
            return events;
        }
        if !(items.is_empty() && hidden.is_empty())
            && let Ok(bytes) = store::encode_items(items)
        {
            self.preview = preview.clone();
            let hidden = hidden.into_iter().map(|(id, _)| id).collect();
            events.push(Event::Preview { hidden, items: BASE64_STANDARD.encode(bytes) });
        }
        if std::mem::replace(&mut self.drag, drag) != drag {
            events.extend(drag.map(Event::Drag));
        }
        events
    }
}
