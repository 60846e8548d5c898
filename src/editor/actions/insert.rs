//! Adding items that no tool draws: pasted ones, images and connected copies.

use std::sync::Arc;

use glam::{DVec2, uvec2};

use crate::editor::{Context, EditorState, Tool};
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{BindTarget, Connector, Figure, Image, Item, ItemKind, Route, routing};

/// A new image takes at most this fraction of the window.
const MAX_IMAGE_FRACTION: f64 = 0.6;
/// Images that are inserted at the same place go in rows of this many.
const IMAGES_PER_ROW: u32 = 8;
/// The gap between a shape and its connected copy, in board units.
const CONNECTED_COPY_GAP: f64 = 80.0;

/// Inserts copies of `items` centred on the pointer, and selects them.
pub fn at_pointer(cx: &mut Context, items: &[Arc<Item>]) {
    if !items.is_empty() && cx.check_active_layer() {
        let offset =
            insertion_point(cx.state) - items.iter().map(|item| item.bounds).collect::<Rect>().centre();
        let layer = cx.state.active_layer().id;
        let copies = cx.copies(items);
        cx.insert_and_select(copies.iter().map(|copy| Item { layer, ..copy.translated(offset) }));
        cx.state.tools.tool = Tool::Select;
    }
}

/// Inserts an image that is `pixels` in size at the pointer, or beside any images that are there.
pub fn image(cx: &mut Context, asset: Asset, pixels: DVec2) {
    if !cx.check_active_layer() {
        return;
    }
    let state = &*cx.state;
    let point = insertion_point(state);
    let size = pixels
        * state.pixel_size().min((state.camera.visible().size() * MAX_IMAGE_FRACTION / pixels).min_element());
    let slot = |index| {
        Rect::centred(
            point + uvec2(index % IMAGES_PER_ROW, index / IMAGES_PER_ROW).as_dvec2() * size * 1.05,
            size,
        )
    };
    let is_free = |slot: &Rect| {
        !state
            .scene()
            .any_in(slot.inflated(-size.min_element() / 4.0), |other| other.kind() == ItemKind::Image)
    };
    let corner = (0..10_000).map(slot).find(is_free).map_or(point, |slot| slot.min);
    let item = cx.new_item(
        corner,
        Figure::Image(Image { size, asset: Some(asset), ..Image::default() }),
        cx.state.now,
    );
    cx.insert_and_select([item]);
    cx.state.tools.tool = Tool::Select;
}

/// Adds a blank copy of the selected shape in `direction`, with an arrow to it.
pub fn connected_copy(cx: &mut Context, direction: DVec2) {
    let Some(source) = cx.state.selection.single().cloned() else { return };
    let Some(Figure::Connector(arrow)) = cx.state.tools.figure(Tool::Arrow) else { return };
    let offset = free_offset(cx.state, &source, direction);
    let moved = cx.copies(std::slice::from_ref(&source)).remove(0).translated(offset);
    let blank = moved.edited(|figure| figure.edit_text(&|content| content.text = Default::default()));
    let copy = Item { groups: source.groups.clone(), ..blank.with_link(None) };
    cx.preview_item(copy.clone());

    let mut connector = Connector {
        points: vec![source.bounds.centre(), copy.bounds.centre()],
        bindings: [&*source, &copy].map(|item| Some(BindTarget::of(item)?.centre_binding())),
        ..arrow
    };
    connector.set_route(if connector.route == Route::Elbow { Route::Elbow } else { Route::Straight });
    let arrow = cx.new_item(DVec2::ZERO, Figure::Connector(connector), cx.state.now);
    cx.preview_item(Item { layer: source.layer, ..routing::route(&arrow, |id| cx.bind_target(id)) });
    cx.commit_preview();
    cx.select(copy.id);
    cx.state.bring_into_view(copy.bounds);
}

/// Returns the offset to the next place in `direction`. If that is taken, it tries to each side in turn.
fn free_offset(state: &EditorState, source: &Item, direction: DVec2) -> DVec2 {
    let step = source.layout_bounds().size() + CONNECTED_COPY_GAP;
    let sidesteps =
        (0..20).map(|tried: i32| f64::from((tried + 1) / 2 * if tried % 2 == 1 { 1 } else { -1 }));
    let mut offsets = sidesteps.map(|aside| (direction + direction.perp().abs() * aside) * step);
    let is_in_the_way =
        |other: &Arc<Item>| other.connector().is_none() && !other.bounds.encloses(source.bounds);
    offsets
        .find(|&offset| !state.scene().any_in(source.bounds.translated(offset), is_in_the_way))
        .unwrap_or(direction * step)
}

/// Returns the pointer's place on the board, or the middle of the window if the pointer is outside it.
fn insertion_point(state: &EditorState) -> DVec2 {
    let visible = state.camera.visible();
    let pointer = state.to_board(state.pointer);
    if visible.contains(pointer) { pointer } else { visible.centre() }
}
