//! Adding a blank box like the selected one beside it.

use std::sync::Arc;

use glam::DVec2;

use crate::editor::{Context, EditorState, Tool, binding, typing};
use crate::model::{Connector, Figure, Item, ItemKind, Route};

/// The gaps between a box and the next, in board units. The widest has room for a label on the arrow.
const NOTE_GAP: f64 = 20.0;
const COPY_GAP: f64 = 80.0;
const LABEL_GAP: f64 = 140.0;

/// Returns the shape or the note that is being typed in or is selected.
pub fn source(state: &EditorState) -> Option<&Arc<Item>> {
    state
        .typed_item()
        .or(state.selection.single())
        .filter(|item| matches!(item.kind(), ItemKind::Shape | ItemKind::Note))
}

/// Adds the next box in `direction`, and starts typing in it. A shape gets an arrow to it, and notes make a row.
pub fn add(cx: &mut Context, direction: DVec2) {
    let Some(source) = source(cx.state).cloned() else { return };
    let copy = match source.kind() {
        ItemKind::Note => add_copy(cx, &source, direction, DVec2::splat(NOTE_GAP), None),
        _ => add_copy(
            cx,
            &source,
            direction,
            DVec2::new(LABEL_GAP, COPY_GAP),
            Some(cx.state.tools.elbow_arrow()),
        ),
    };
    if let Some(copy) = copy {
        typing::begin(cx, Item::clone(&copy));
    }
}

/// Adds a blank copy of the selected shape or note in `direction`, with an arrow to it, and selects it.
pub fn connected_copy(cx: &mut Context, direction: DVec2) {
    if let (Some(source), Some(Figure::Connector(arrow))) =
        (source(cx.state).cloned(), cx.state.tools.figure(Tool::Arrow))
    {
        add_copy(cx, &source, direction, DVec2::splat(COPY_GAP), Some(arrow));
    }
}

fn add_copy(
    cx: &mut Context,
    source: &Arc<Item>,
    direction: DVec2,
    gap: DVec2,
    arrow: Option<Connector>,
) -> Option<Arc<Item>> {
    let offset = free_offset(cx.state, source, direction, gap);
    let moved = cx.copies(std::slice::from_ref(source)).remove(0).translated(offset);
    let blank = moved.edited(|figure| figure.edit_text(&|content| content.text = Default::default()));
    let copy = Item { groups: source.groups.clone(), ..blank.with_link(None) };
    cx.preview_item(copy.clone());
    if let Some(arrow) = arrow {
        let route = if arrow.route == Route::Elbow { Route::Elbow } else { Route::Straight };
        let arrow = binding::arrow_between(cx, [source, &copy], arrow, route);
        cx.preview_item(Item { layer: source.layer, ..arrow });
    }
    cx.commit_preview();
    cx.select(copy.id);
    cx.state.bring_into_view(copy.bounds);
    cx.item(copy.id).cloned()
}

/// Returns the offset to the next place in `direction`. If that is taken, it tries to each side in turn.
fn free_offset(state: &EditorState, source: &Item, direction: DVec2, gap: DVec2) -> DVec2 {
    let step = source.layout_bounds().size() + gap;
    let sidesteps =
        (0..20).map(|tried: i32| f64::from((tried + 1) / 2 * if tried % 2 == 1 { 1 } else { -1 }));
    let mut offsets = sidesteps.map(|aside| (direction + direction.perp().abs() * aside) * step);
    let is_in_the_way =
        |other: &Arc<Item>| other.connector().is_none() && !other.bounds.encloses(source.bounds);
    offsets
        .find(|&offset| !state.scene().any_in(source.bounds.translated(offset), is_in_the_way))
        .unwrap_or(direction * step)
}
