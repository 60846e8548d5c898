use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::laser::Trail;
use super::selection::Selection;
use super::typing::Typing;
use crate::geometry::Rect;
use crate::ink::Sweep;
use crate::model::{Board, Change, Content, Id, IdSource, Item, Layer};
use crate::motion::Camera;
use crate::settings::Settings;

/// How near, in pixels, a click must come to ink.
const PICK_RADIUS: f64 = 6.0;

/// What tools and commands work on.
#[derive(Debug)]
pub struct Workspace {
    pub board: Board,
    pub camera: Camera,
    pub selection: Selection,
    pub settings: Settings,
    /// Where new items go.
    pub layer: Id,
    pub(super) typing: Option<Typing>,
    /// The image whose handles crop it, for as long as it alone is selected.
    pub(super) cropping: Option<Id>,
    pub laser: Trail,
    pub(super) ids: IdSource,
    /// The time of day at time stamp zero, in milliseconds since 1970.
    pub(super) epoch: i64,
}

impl Workspace {
    pub fn active_layer(&self) -> &Layer {
        self.board.scene().layers().get(self.layer)
    }

    /// A replay onto the board that it made meets its own ids again, and must pass them by.
    pub(super) fn fresh_id(&mut self) -> Id {
        loop {
            let id = self.ids.next();
            if self.board.get(id).is_none() && self.board.scene().layers().get(id).id != id {
                return id;
            }
        }
    }

    pub(super) fn time_of_day(&self, at: Duration) -> i64 {
        self.epoch.saturating_add(at.as_millis() as i64)
    }

    /// In front of all else on the active layer, but not on the board yet.
    pub(super) fn new_item(&mut self, origin: DVec2, content: impl Into<Content>, at: Duration) -> Item {
        let (layer, order, created) = (self.active_layer().id, self.board.next_order(), self.time_of_day(at));
        Item { layer, order, created, ..Item::new(self.fresh_id(), origin, content) }
    }

    /// Board units in a screen pixel.
    pub(super) fn pixel(&self) -> f64 {
        1.0 / self.camera.view().zoom
    }

    /// The items whose ink a sweep across the screen touches, among those that are `wanted`.
    pub(super) fn touched(&self, sweep: Sweep, wanted: impl Fn(&Item) -> bool) -> Vec<&Arc<Item>> {
        let (scene, view) = (self.board.scene(), self.camera.view());
        let near = scene.intersecting(view.rect_to_board(sweep.bounds())).into_iter();
        scene.in_paint_order(
            near.filter(|item| {
                scene.is_visible(item) && wanted(item) && item.geometry().touches(view, sweep)
            }),
        )
    }

    /// The frontmost such item under a pixel, preferring one that is hit to one that is only near.
    pub(super) fn pick(&self, pixel: DVec2, wanted: impl Fn(&Item) -> bool) -> Option<&Arc<Item>> {
        [1.0, PICK_RADIUS]
            .into_iter()
            .find_map(|radius| self.touched(Sweep { from: pixel, to: pixel, radius }, &wanted).pop())
    }

    /// New items like `items`, which are back to front, to go in front of all others. Their groups
    /// are new too, and connectors are bound to the copies or else to nothing.
    pub(super) fn copies(&mut self, items: &[Arc<Item>], at: Duration) -> Vec<Item> {
        let (front, created, mut groups) =
            (self.board.next_order(), self.time_of_day(at), FxHashMap::default());
        let ids: FxHashMap<Id, Id> = items.iter().map(|item| (item.id, self.fresh_id())).collect();
        let mut copy = |(place, item): (usize, &Arc<Item>)| Item {
            id: ids[&item.id],
            groups: item
                .groups
                .iter()
                .map(|group| *groups.entry(*group).or_insert_with(|| self.ids.next()))
                .collect(),
            order: front + place as f64,
            created,
            locked: false,
            ..Item::clone(item).with_targets(|id| ids.get(&id).copied())
        };
        items.iter().enumerate().map(&mut copy).collect()
    }

    /// The selection with all that goes where it goes: what lies in its frames, and the connectors
    /// that join its members. Back to front.
    pub(super) fn cargo(&self) -> Vec<Arc<Item>> {
        let (scene, selected) = (self.board.scene(), self.selection.items());
        let carried =
            selected.iter().filter(|item| item.is_container()).flat_map(|sheet| scene.contents_of(sheet));
        let mut items: Vec<&Arc<Item>> =
            carried.filter(|item| !scene.layers().get(item.layer).locked).chain(selected).collect();
        let attached = self.board.attached_to(items.iter().copied());
        if !attached.is_empty() {
            let ids: rustc_hash::FxHashSet<Id> = items.iter().map(|item| item.id).collect();
            items.extend(
                attached.into_iter().filter(|item| item.targets().filter(|id| ids.contains(id)).count() == 2),
            );
        }
        scene.in_paint_order(items).into_iter().cloned().collect()
    }

    /// Commits what is staged, and selects one item of it.
    pub(super) fn commit_and_select(&mut self, id: Id) {
        self.board.commit();
        self.selection = Selection::of(self.board.scene(), self.board.get(id));
    }

    /// Flies to `bounds` unless they are in view.
    pub(super) fn bring_into_view(&mut self, bounds: Rect) {
        let camera = &mut self.camera;
        if !camera.visible().encloses(bounds) {
            camera.fly_to(
                camera.centred_on(bounds.centre(), camera.view().zoom.min(camera.fitting(bounds).zoom)),
            );
        }
    }

    /// Makes a change as one step, and selects what it adds.
    pub(super) fn apply_and_select(&mut self, change: Change) {
        let added = change.added.clone();
        self.board.apply(change);
        self.selection =
            Selection::of(self.board.scene(), added.iter().filter_map(|item| self.board.get(item.id)));
    }

    /// Alters each selected item, as one step.
    pub(super) fn alter_selection(&mut self, alter: impl FnMut(&Item) -> Item) {
        self.board.apply(Change::altering(self.selection.items(), alter));
        self.refresh_selection();
    }

    pub(super) fn refresh_selection(&mut self) {
        self.selection = self.selection.refreshed(&self.board);
    }
}
