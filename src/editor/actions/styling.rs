//! The style of the text that is being typed, or else of the selection, or else of the tool.

use crate::editor::{Context, EditorState, Selection, Tool, large_edit, typing};
use crate::i18n::tr;
use crate::model::{Figure, Item, ItemKind, Operation, StyleProperty};

/// The style panel shows the properties of this many of the frontmost selected items.
pub(super) const MAX_INSPECTED_ITEMS: usize = 64;

/// Returns what the style panel shows. Ink's width is in screen pixels, and a figure's in board units.
pub fn current(state: &EditorState) -> Vec<StyleProperty> {
    if let Some(text) = &state.text {
        return text.styles();
    }
    if !state.selection.is_empty() {
        let inspected = state.selection.items().iter().rev().take(MAX_INSPECTED_ITEMS);
        return StyleProperty::distinct(inspected.flat_map(|item| {
            let factor = 1.0 / width_unit(state.pixel_size(), item);
            item.styles().into_iter().map(move |property| property.scale_width(factor))
        }));
    }
    match state.tools.figure(state.tools.tool) {
        _ if state.tools.tool == Tool::Frame => Vec::new(),
        Some(Figure::Table(_)) => Vec::new(),
        // A figure with next to no style of its own is made for the sake of its text.
        Some(figure) if figure.styles().len() < 2 => [figure.styles(), figure.text_styles()].concat(),
        Some(figure) => figure.styles(),
        None => state.tools.pen().into_iter().flat_map(|pen| pen.properties()).collect(),
    }
}

/// Sets a property of what the style panel shows. A change to the board is only previewed until the `last`
/// of a slider's drag, and is not previewed at all for a very large selection.
pub(super) fn restyle(cx: &mut Context, property: StyleProperty, last: bool) {
    if let Some(is_for_item) = typing::edit(cx, |text| text.restyle(property)) {
        if is_for_item {
            cx.state.tools.remember_style(property);
        }
        return;
    }
    let state = &mut *cx.state;
    let selected = state.selection.items();
    if let Some(pen) = state.tools.pen().filter(|_| selected.is_empty()) {
        return state.tools.set_pen(pen.restyled(property));
    }
    // What suits ink, a photo or a table's cells need not suit the next shape.
    if selected
        .iter()
        .all(|item| item.figure().is_some() && item.asset().is_none() && item.kind() != ItemKind::Table)
    {
        state.tools.remember_style(property);
    }
    if state.view_only {
        return;
    }
    let pixel_size = state.pixel_size();
    let restyled = move |selection: &Selection| -> Vec<Item> {
        selection
            .items()
            .iter()
            .map(|item| item.restyled(property.scale_width(width_unit(pixel_size, item))))
            .collect()
    };
    if selected.len() < large_edit::MIN_ITEMS {
        cx.preview(&[], restyled(&cx.state.selection));
        cx.refresh_selection();
        if last {
            cx.commit_preview();
        }
    } else if last {
        cx.apply_later(None, move |selection| vec![Operation::replace(restyled(selection))]);
    }
}

pub fn copy_style(cx: &mut Context) {
    cx.state.copied_style = cx.state.selection.items().last().map(|item| item.styles()).unwrap_or_default();
    cx.state.toast(tr!("toast-style-copied"));
}

pub fn paste_style(cx: &mut Context) {
    let style = cx.state.copied_style.clone();
    cx.edit_selection(|item| style.iter().fold(item.clone(), |item, &property| item.restyled(property)));
}

/// Returns the size in board units of the unit that the style panel shows an item's width in.
fn width_unit(pixel_size: f64, item: &Item) -> f64 {
    if item.stroke().is_some() { pixel_size } else { 1.0 }
}
