//! The style of the text that is being typed, or else of the selection, or else of the tool.

use rustc_hash::FxHashSet;

use crate::editor::{Context, EditorState, Selection, Tool, eyedropper, large_edit, typing};
use crate::i18n::tr;
use crate::model::{Figure, Item, ItemKind, Operation, ShapeKind, StyleProperty, routing};

/// The style panel shows the properties of this many of the frontmost selected items.
pub const MAX_INSPECTED_ITEMS: usize = 64;

/// Whether a new style becomes a step of the board's history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    /// A slider is still being dragged. A very large selection is not previewed at all.
    Preview,
    Commit,
}

/// Returns what the style panel shows. Ink's width is in screen pixels, and a figure's in board units.
pub fn current(state: &EditorState) -> Vec<StyleProperty> {
    if let Some(text) = &state.text {
        return text.styles();
    }
    if !state.selection.is_empty() {
        let inspected = state.selection.items().iter().rev().take(MAX_INSPECTED_ITEMS);
        let has_outline =
            inspected.clone().any(|item| matches!(item.kind(), ItemKind::Shape | ItemKind::Connector));
        return StyleProperty::distinct(inspected.flat_map(|item| {
            let factor = 1.0 / width_unit(state.pixel_size(), item);
            let properties = item.styles().into_iter().map(move |property| property.scale_width(factor));
            properties.filter_map(move |property| {
                if has_outline { with_color_role(item.kind(), property) } else { Some(property) }
            })
        }));
    }
    match state.tools.figure(state.tools.tool) {
        _ if state.tools.tool == Tool::Frame => Vec::new(),
        Some(Figure::Table(_)) => Vec::new(),
        // A figure with next to no style of its own is made for the sake of its text.
        Some(figure) if figure.styles().len() < 2 => [figure.styles(), figure.text_styles()].concat(),
        Some(figure @ (Figure::Shape(_) | Figure::Connector(_))) => figure
            .styles()
            .into_iter()
            .filter_map(|property| with_color_role(ItemKind::of(&figure), property))
            .collect(),
        Some(figure) => figure.styles(),
        None => state.tools.pen().into_iter().flat_map(|pen| pen.properties()).collect(),
    }
}

/// Sets a property of what the style panel shows.
pub(super) fn restyle(cx: &mut Context, property: StyleProperty, effect: Effect) {
    if let Some(of_item) = typing::edit(cx, |text| text.restyle(property)) {
        if let Some((property, kind)) = of_item.zip(cx.state.typed_item().map(|item| item.kind())) {
            remember(cx.state, [kind], property);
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
        let of_tool = state
            .tools
            .figure(state.tools.tool)
            .filter(|_| selected.is_empty())
            .map(|figure| ItemKind::of(&figure));
        let kinds: FxHashSet<ItemKind> = selected.iter().map(|item| item.kind()).chain(of_tool).collect();
        remember(state, kinds, property);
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
    if state.selection.items().len() < large_edit::MIN_ITEMS {
        cx.preview(&[], restyled(&cx.state.selection));
        cx.refresh_selection();
        if effect == Effect::Commit {
            cx.commit_preview();
        }
    } else if effect == Effect::Commit {
        cx.apply_later(None, move |selection| vec![Operation::replace(restyled(selection))]);
    }
}

pub fn copy_style(cx: &mut Context) {
    cx.state.copied_style = cx.state.selection.items().last().map(|item| item.styles()).unwrap_or_default();
    if cx.state.replays_old_log {
        cx.state.copied_style.retain(|property| {
            !matches!(property, StyleProperty::LineColor(_) | StyleProperty::TextColor(_))
        });
    }
    cx.state.toast(tr!("toast-style-copied"));
}

pub fn paste_style(cx: &mut Context) {
    let style = cx.state.copied_style.clone();
    cx.edit_selection(|item| style.iter().fold(item.clone(), |item, &property| item.restyled(property)));
}

/// Sets the colour that the eyedropper is for to the one under the pointer.
pub(in crate::editor) fn pick_color(cx: &mut Context) {
    if let Some((role, color)) = cx.state.eyedropper.take().zip(eyedropper::color_under_pointer(cx.state)) {
        cx.state.tools.remember_color(color);
        restyle(cx, role.property(color), Effect::Commit);
    }
}

/// Changes the kind of each selected shape, and puts its connectors on its new outline.
pub(super) fn set_shape_kind(cx: &mut Context, kind: &ShapeKind) {
    let mut shapes = cx.state.selection.items().to_vec();
    shapes.retain(|item| item.kind() == ItemKind::Shape);
    let reshape = |figure: &mut Figure| {
        if let Figure::Shape(shape) = figure {
            shape.form = kind.clone();
        }
        // The label may now need more room.
        figure.edit_text(&|_| {});
    };
    cx.preview(&[], shapes.iter().map(|shape| shape.edited(reshape)));
    let connectors = cx
        .board()
        .connectors_of(&shapes)
        .into_iter()
        .map(|item| routing::route(item, |id| cx.bind_target(id)));
    cx.preview(&[], Vec::from_iter(connectors));
    cx.commit_preview();
}

fn remember(state: &mut EditorState, kinds: impl IntoIterator<Item = ItemKind>, property: StyleProperty) {
    if state.replays_old_log {
        return state.tools.remember_style(None, property);
    }
    for kind in kinds {
        state.tools.remember_style(Some(kind), property);
    }
}

/// Turns an item's only colour into that of a line or a text. A shape and a connector have both already.
fn with_color_role(kind: ItemKind, property: StyleProperty) -> Option<StyleProperty> {
    match (property, kind) {
        (StyleProperty::Color(_), ItemKind::Shape | ItemKind::Connector) => None,
        (StyleProperty::Color(color), ItemKind::Stroke) => Some(StyleProperty::LineColor(color)),
        (StyleProperty::Color(color), _) => Some(StyleProperty::TextColor(color)),
        _ => Some(property),
    }
}

/// Returns the size in board units of the unit that the style panel shows an item's width in.
fn width_unit(pixel_size: f64, item: &Item) -> f64 {
    if item.stroke().is_some() { pixel_size } else { 1.0 }
}
