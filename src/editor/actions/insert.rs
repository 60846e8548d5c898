//! Adding items that no tool draws: pasted ones, the shape library's, and images.

use std::sync::Arc;

use glam::{DVec2, uvec2};

use crate::editor::{Context, EditorState, Tool};
use crate::formats::json;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{Figure, Id, Image, Item, ItemKind, Operation, StyleProperty};

/// A new image takes at most this fraction of the window.
const MAX_IMAGE_FRACTION: f64 = 0.6;
/// Images that are inserted at the same place go in rows of this many.
const IMAGES_PER_ROW: u32 = 8;

/// Inserts copies of `items` centred on the pointer, and selects them.
pub fn at_pointer(cx: &mut Context, items: &[Arc<Item>]) {
    centred_on(cx, items, insertion_point(cx.state));
}

/// Inserts the items of a JSON board, centred on a place in the window, and selects them.
pub(super) fn from_json(cx: &mut Context, json: &str, pixel: DVec2) {
    if let Ok(import) = json::read(json.as_bytes()) {
        centred_on(cx, &import.contents.items, cx.state.camera.view().to_board(pixel));
    }
}

fn centred_on(cx: &mut Context, items: &[Arc<Item>], point: DVec2) {
    if !items.is_empty() && cx.check_active_layer() {
        let offset = point - items.iter().map(|item| item.bounds).collect::<Rect>().centre();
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

/// Replaces strokes with a text in their colour and on their layer, unless any has gone since it was read.
pub fn in_place_of_ink(cx: &mut Context, strokes: &[Id], text: &str, at: DVec2, font_size: f64) {
    let strokes: Option<Vec<Arc<Item>>> = strokes.iter().map(|&id| cx.item(id).cloned()).collect();
    let Some((strokes, Figure::Text(mut figure))) = strokes.zip(cx.state.tools.figure(Tool::Text)) else {
        return;
    };
    let Some((layer, color)) =
        strokes.first().and_then(|first| Some((first.layer, first.stroke()?.style.color)))
    else {
        return;
    };
    figure.content.text = text.into();
    let item = cx.new_item(at, Figure::Text(figure), cx.state.now);
    let item = Item {
        layer,
        ..item
            .restyled(StyleProperty::Color(color.opaque()))
            .restyled(StyleProperty::FontSize(font_size))
            .measured()
    };
    let id = item.id;
    cx.apply([Operation::remove(&strokes), Operation::insert([item])]);
    cx.select(id);
    cx.state.activate_selection();
}

/// Returns the pointer's place on the board, or the middle of the window if the pointer is outside it.
fn insertion_point(state: &EditorState) -> DVec2 {
    let visible = state.camera.visible();
    let pointer = state.to_board(state.pointer);
    if visible.contains(pointer) { pointer } else { visible.centre() }
}
