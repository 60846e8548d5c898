//! Saves a stroke that is still being drawn, or text that is still being typed, so that a kill loses
//! less than a second of it.

use std::sync::Arc;
use std::time::Duration;

use crate::model::{Id, Item, LiveStroke};
use crate::store::Store;

/// This leaves time within the second for the write itself.
const INTERVAL: Duration = Duration::from_millis(700);

/// The work that the editor has begun and not yet made a transaction of.
#[derive(Clone, Copy, Default)]
pub struct Unfinished<'a> {
    pub stroke: Option<&'a LiveStroke>,
    pub text: Option<&'a Arc<Item>>,
}

/// How much of the live stroke the file has.
struct StrokeDraft {
    id: Id,
    samples: usize,
    settled_points: usize,
    due: Duration,
}

#[derive(Default)]
pub struct Drafts {
    stroke: Option<StrokeDraft>,
    /// The item being typed in, as the file has it.
    saved_text: Option<Arc<Item>>,
    /// When to save the text again, if it has changed.
    text_due: Option<Duration>,
}

impl Drafts {
    pub fn update(&mut self, unfinished: Unfinished, store: &mut Store, now: Duration) {
        self.update_stroke(unfinished.stroke, store, now);
        self.update_text(unfinished.text.filter(|item| !item.text().trim().is_empty()), store, now);
    }

    /// Returns the times at which `update` has something to save.
    pub fn deadlines(&self) -> impl Iterator<Item = Duration> {
        self.stroke.as_ref().map(|draft| draft.due).into_iter().chain(self.text_due)
    }

    fn update_stroke(&mut self, stroke: Option<&LiveStroke>, store: &mut Store, now: Duration) {
        let id = stroke.map(|stroke| stroke.template().id);
        if self.stroke.take_if(|draft| Some(draft.id) != id).is_some_and(|discarded| discarded.samples > 0) {
            store.clear_draft();
        }
        let Some((stroke, id)) = stroke.zip(id) else { return };
        let due = now + INTERVAL;
        let draft = self.stroke.get_or_insert(StrokeDraft { id, samples: 0, settled_points: 0, due });
        if now >= draft.due && stroke.sample_count() > draft.samples {
            store.save_draft(stroke.item_from(draft.settled_points), draft.settled_points);
            *draft = StrokeDraft {
                id,
                samples: stroke.sample_count(),
                settled_points: stroke.settled().len(),
                due,
            };
        }
    }

    fn update_text(&mut self, item: Option<&Arc<Item>>, store: &mut Store, now: Duration) {
        if self.saved_text.as_ref() != item {
            match item {
                Some(_) if now < *self.text_due.get_or_insert(now + INTERVAL) => return,
                Some(item) => store.save_draft(Item::clone(item), 0),
                None => store.clear_draft(),
            }
            self.saved_text = item.cloned();
        }
        self.text_due = None;
    }
}
