//! Follows which items a recording shows, and turns that into steps.
//!
//! All that happens at one edited time becomes one step. So an item that came and went within a cut or a pause
//! is in no step, and nor is any on a hidden layer.

use std::sync::Arc;

use glam::DAffine2;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::{Change, Id, Item, Layers, PendingEdits};
use crate::playback::{Script, Step};

pub struct ShownItems {
    board: FxHashMap<Id, Arc<Item>>,
    layers: Layers,
    preview: PendingEdits,
    drag: Option<DAffine2>,
    /// What the steps so far have led to.
    shown: FxHashMap<Id, Arc<Item>>,
    shown_layers: Layers,
    /// The items that may differ from what is shown, as of `time`.
    changed: IndexSet<Id, FxBuildHasher>,
    time: f64,
    steps: Vec<Step>,
}

impl ShownItems {
    pub fn new<'a>(items: impl IntoIterator<Item = &'a Arc<Item>>, layers: &Layers) -> Self {
        let board: FxHashMap<_, _> = items.into_iter().map(|item| (item.id, item.clone())).collect();
        Self {
            changed: board.keys().copied().collect(),
            board,
            layers: layers.clone(),
            preview: PendingEdits::default(),
            drag: None,
            shown: FxHashMap::default(),
            shown_layers: layers.clone(),
            time: 0.0,
            steps: Vec::new(),
        }
    }

    /// Moves on to a later time, and makes a step of all that happened before it.
    pub fn advance_to(&mut self, time: f64) {
        if time > self.time {
            self.add_step(self.time);
            self.time = time;
        }
    }

    pub fn apply(&mut self, change: &Change) {
        self.end_preview();
        for item in &change.removed {
            self.board.remove(&item.id);
        }
        self.board.extend(change.added.iter().map(|item| (item.id, item.clone())));
        self.changed.extend(change.items().map(|item| item.id));
        if let Some([_, after]) = &change.layers {
            self.layers = after.clone();
            self.changed.extend(self.board.keys());
        }
    }

    /// Applies a change that adds one stroke, which is drawn from `start` to `end`.
    pub fn draw(&mut self, change: &Change, start: f64, end: f64) {
        self.advance_to(end);
        self.add_step(self.time);
        let was_previewed = change.added.iter().any(|item| self.shown.contains_key(&item.id));
        self.apply(change);
        if !was_previewed {
            self.add_step(start);
        }
    }

    pub fn add_preview(&mut self, hidden: &[Id], items: Vec<Arc<Item>>) {
        self.changed.extend(hidden.iter().copied().chain(items.iter().map(|item| item.id)));
        for &id in hidden {
            self.preview.remove(id);
        }
        for item in items {
            self.preview.put(item);
        }
    }

    pub fn drag(&mut self, transform: DAffine2) {
        self.drag = Some(transform);
        self.changed.extend(self.preview.iter().map(|(id, _)| id));
    }

    pub fn end_preview(&mut self) {
        self.changed.extend(std::mem::take(&mut self.preview).iter().map(|(id, _)| id));
        self.drag = None;
    }

    pub fn into_script(mut self, length: f64) -> Script {
        self.add_step(self.time);
        let first =
            self.steps.first().is_some_and(|step| step.end == 0.0).then(|| self.steps.remove(0).change);
        let layers = self.steps.iter().find_map(|step| step.change.layers.clone());
        let layers = layers.map_or(self.shown_layers, |[before, _]| before);
        Script::timed(first.as_ref().map_or(&[], |change| &change.added), layers, self.steps, length)
    }

    fn wanted(&self, id: Id) -> Option<Arc<Item>> {
        let item = match (self.preview.edit_of(id), self.drag) {
            (Some(Some(previewed)), _) => previewed.clone(),
            (Some(None), Some(drag)) => Arc::new(self.board.get(&id)?.transformed(drag)),
            (Some(None), None) => return None,
            (None, _) => self.board.get(&id)?.clone(),
        };
        (!self.layers.get(item.layer).hidden && item.validate().is_ok()).then_some(item)
    }

    fn add_step(&mut self, start: f64) {
        let mut change = Change::default();
        for id in std::mem::take(&mut self.changed) {
            let after = self.wanted(id);
            let before = match &after {
                Some(item) => self.shown.insert(id, item.clone()),
                None => self.shown.remove(&id),
            };
            change.record(before.as_ref(), after.as_ref());
        }
        if self.layers != self.shown_layers {
            change.layers =
                Some([std::mem::replace(&mut self.shown_layers, self.layers.clone()), self.layers.clone()]);
        }
        if !change.is_empty() {
            let start = if change.added.len() == 1 && change.removed.is_empty() { start } else { self.time };
            self.steps.push(Step { change: Arc::new(change), start, end: self.time, time: 0 });
        }
    }
}
