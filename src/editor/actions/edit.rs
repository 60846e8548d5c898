//! Undo, and the basic edits of the selection.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::pages;
use crate::editor::selection::with_group_members;
use crate::editor::{Context, EditorEvent, EditorState, Selection, Tool, typing};
use crate::geometry::Rect;
use crate::history::Direction;
use crate::i18n::tr;
use crate::model::{Change, Id, Item, ItemKind, Operation};

/// A duplicate is this many pixels from its original.
const DUPLICATE_OFFSET: f64 = 16.0;

/// Undoes or redoes a step, and makes sure that the user sees it happen.
pub fn step(cx: &mut Context, direction: Direction) {
    let selected = cx.state.selection.ids();
    let was_at_fit_width = !cx.state.scene().pages().is_empty() && pages::is_at_fit_width(cx.state);
    let Some(change) = cx.step(direction) else { return };
    let state = &mut *cx.state;
    if let Some(page) = edited_page(&change).filter(|_| !state.replays_old_log) {
        return pages::show(state, page.bounds, was_at_fit_width);
    }
    let restores_others =
        !change.added.is_empty() && change.added.iter().all(|item| !selected.contains(&item.id));
    if state.tools.tool == Tool::Select && restores_others {
        state.selection = Selection::of(state.scene(), &change.added);
    }
    let affected = if change.added.is_empty() { &change.removed } else { &change.added };
    if !affected.is_empty() && !affected.iter().any(|item| item.bounds.intersects(state.camera.visible())) {
        state.bring_into_view(affected.iter().map(|item| item.bounds).collect());
    }
}

/// Returns the page that a change is about: the first that it adds or turns, or else the one that it moves farthest.
fn edited_page(change: &Change) -> Option<&Arc<Item>> {
    let old: FxHashMap<Id, Rect> = change
        .removed
        .iter()
        .filter(|item| item.page().is_some())
        .map(|page| (page.id, page.bounds))
        .collect();
    let distance = |page: &Item| match old.get(&page.id) {
        Some(old) if old.size().abs_diff_eq(page.bounds.size(), 1e-3) => {
            old.min.distance(page.bounds.min).round()
        }
        _ => f64::INFINITY,
    };
    let pages =
        change.added.iter().filter(|item| item.page().is_some() && item.locked && distance(item) > 0.0);
    pages.max_by(|a, b| distance(a).total_cmp(&distance(b)).then(b.bounds.min.y.total_cmp(&a.bounds.min.y)))
}

pub fn select_all(cx: &mut Context) {
    let scene = cx.state.scene();
    cx.state.selection = Selection::of(scene, scene.intersecting(Rect::EVERYTHING));
    cx.state.tools.tool = Tool::Select;
}

pub fn open_context_menu(cx: &mut Context) {
    cx.state.events.push(EditorEvent::ContextMenu(cx.state.pointer_position()));
}

pub fn delete(cx: &mut Context) {
    cx.apply([Operation::remove(cx.state.selection.items())]);
}

pub fn duplicate(cx: &mut Context) {
    let items = cx.selection_with_contents();
    let mut offset = DVec2::splat(DUPLICATE_OFFSET * cx.state.pixel_size());
    // On top of its original, a frame would hold the contents of both.
    if items.iter().any(|item| item.is_container()) {
        offset = DVec2::X * (cx.state.selection.bounds().size().x + 3.0 * offset.x);
    }
    let copies = cx.copies(&items);
    cx.insert_and_select(copies.iter().map(|copy| copy.translated(offset)));
}

/// Returns whether `edit_in_place` would do anything to `item`.
pub fn is_editable_in_place(item: &Item) -> bool {
    item.kind() == ItemKind::Image || typing::can_type_in(item)
}

/// Starts typing in an item or, if it is an image, starts or stops cropping it.
pub fn edit_in_place(cx: &mut Context, item: Item) {
    if item.kind() == ItemKind::Image {
        cx.state.cropping = (cx.state.cropping != Some(item.id)).then_some(item.id);
        cx.select(item.id);
    } else {
        typing::begin(cx, item);
    }
}

pub fn edit_selected_in_place(cx: &mut Context) {
    if let Some(item) = cx.state.selection.single().map(|item| Item::clone(item)) {
        cx.state.tools.tool = Tool::Select;
        edit_in_place(cx, item);
    }
}

pub fn lock(cx: &mut Context) {
    cx.edit_selection(|item| Item { locked: true, ..item.clone() });
    cx.state.toast(tr!("toast-locked"));
}

pub fn locked_item_under_pointer(state: &EditorState) -> Option<&Arc<Item>> {
    state.pick(state.pointer_position(), |item| item.locked)
}

/// Unlocks the item under the pointer, with its group.
pub fn unlock_under_pointer(cx: &mut Context) {
    let scene = cx.state.scene().clone();
    let picked = locked_item_under_pointer(cx.state).cloned();
    unlock(cx, with_group_members(&scene, Vec::from_iter(&picked)));
}

pub fn unlock_all(cx: &mut Context) {
    let scene = cx.state.scene().clone();
    unlock(cx, scene.intersecting(Rect::EVERYTHING));
}

fn unlock(cx: &mut Context, items: Vec<&Arc<Item>>) {
    let locked = cx.state.scene().in_paint_order(items.into_iter().filter(|item| item.locked));
    let change = cx.apply([Operation::replace(
        locked.into_iter().map(|item| Item { locked: false, ..Item::clone(item) }),
    )]);
    cx.state.selection = Selection::of(cx.state.scene(), &change.added);
    cx.state.activate_selection();
}
