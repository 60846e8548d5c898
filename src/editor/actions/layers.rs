//! Editing the layers, and the background that is stored with them.

use crate::editor::{Context, LayerEdit};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::model::{Color, Item, Layer, Operation};
use crate::settings::Paper;

const MAX_NAME_LENGTH: usize = 80;

pub fn edit(cx: &mut Context, edit: LayerEdit) {
    let before = cx.state.scene().layers().clone();
    let active = before.rank(cx.state.active_layer);
    let mut layers = before.all().to_vec();
    let mut removed = Vec::new();
    let mut next_active = None;
    match edit {
        LayerEdit::Activate(id) => cx.state.active_layer = id,
        LayerEdit::ToggleHidden(id) => layers[before.rank(id)].hidden ^= true,
        LayerEdit::ToggleLocked(id) => layers[before.rank(id)].locked ^= true,
        LayerEdit::Add => {
            let mut names = (layers.len() + 1..).map(|number| tr!("name-layer", number = number));
            let name = names.find(|name| layers.iter().all(|layer| layer.name != *name)).unwrap_or_default();
            let id = cx.new_id();
            next_active = Some(id);
            // The new layer has the board's background too, which so outlives the deletion of the others.
            let paper = before.pattern().and(before.paper());
            let layer = Layer { paper, pattern: before.pattern(), ..Layer::new(id, name) };
            layers.insert(active + 1, layer);
        }
        LayerEdit::Rename(name) => layers[active].name = name.chars().take(MAX_NAME_LENGTH).collect(),
        LayerEdit::Raise => layers.swap(active, (active + 1).min(before.all().len() - 1)),
        LayerEdit::Lower => layers.swap(active, active.saturating_sub(1)),
        LayerEdit::Delete => {
            let items = cx.state.scene().intersecting(Rect::EVERYTHING).into_iter();
            removed.extend(items.filter(|item| before.rank(item.layer) == active).map(|item| item.id));
            layers.remove(active);
            next_active = layers.get(active.saturating_sub(1)).map(|below| below.id);
        }
        LayerEdit::TakeSelection => {
            cx.edit_selection(|item| Item { layer: layers[active].id, ..item.clone() })
        }
    }
    // Deleting the only layer, or adding one too many, does nothing.
    let Ok(layers) = layers.try_into() else { return };
    let change = cx.apply([Operation::Remove(removed), Operation::SetLayers(layers)]);
    // The edit may have been refused, as it is for a guest on a shared board.
    if let Some(id) = next_active.filter(|_| !change.is_empty()) {
        cx.state.active_layer = id;
    }
    if !change.removed.is_empty() {
        cx.state.toast(tr!("toast-layer-deleted"));
    }
}

pub fn set_pattern(cx: &mut Context, pattern: Paper) {
    cx.apply([Operation::SetLayers(cx.state.scene().layers().with_pattern(pattern))]);
}

/// Sets the background's colour, or with `None` lets it follow the theme.
pub fn set_background(cx: &mut Context, color: Option<Color>) {
    let layers = cx.state.scene().layers().with_pattern(cx.state.pattern());
    cx.apply([Operation::SetLayers(layers.edited(|layer| layer.paper = color))]);
}
