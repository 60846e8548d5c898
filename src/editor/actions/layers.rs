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
    match edit {
        LayerEdit::Activate(id) => cx.state.active_layer = id,
        LayerEdit::ToggleHidden(id) => layers[before.rank(id)].hidden ^= true,
        LayerEdit::ToggleLocked(id) => layers[before.rank(id)].locked ^= true,
        LayerEdit::Add => {
            let mut names = (layers.len() + 1..).map(|number| tr!("name-layer", number = number));
            let name = names.find(|name| layers.iter().all(|layer| layer.name != *name)).unwrap_or_default();
            cx.state.active_layer = cx.new_id();
            // The new layer has the board's background too, which so outlives the deletion of the others.
            let paper = before.pattern().and(before.paper());
            let layer = Layer { paper, pattern: before.pattern(), ..Layer::new(cx.state.active_layer, name) };
            layers.insert(active + 1, layer);
        }
        LayerEdit::Rename(name) => layers[active].name = name.chars().take(MAX_NAME_LENGTH).collect(),
        LayerEdit::Raise => layers.swap(active, (active + 1).min(before.all().len() - 1)),
        LayerEdit::Lower => layers.swap(active, active.saturating_sub(1)),
        LayerEdit::Delete => {
            let items = cx.state.scene().intersecting(Rect::EVERYTHING).into_iter();
            removed.extend(items.filter(|item| before.rank(item.layer) == active).map(|item| item.id));
            layers.remove(active);
            if let Some(below) = layers.get(active.saturating_sub(1)) {
                cx.state.active_layer = below.id;
            }
        }
        LayerEdit::TakeSelection => {
            cx.edit_selection(|item| Item { layer: layers[active].id, ..item.clone() })
        }
    }
    // Deleting the only layer, or adding one too many, does nothing.
    let Ok(layers) = layers.try_into() else { return };
    if !removed.is_empty() {
        cx.state.toast(tr!("toast-layer-deleted"));
    }
    cx.apply([Operation::Remove(removed), Operation::SetLayers(layers)]);
}

pub fn set_pattern(cx: &mut Context, pattern: Paper) {
    cx.apply([Operation::SetLayers(cx.state.scene().layers().with_pattern(pattern))]);
}

/// Sets the background's colour, or with `None` lets it follow the theme.
pub fn set_background(cx: &mut Context, color: Option<Color>) {
    let layers = cx.state.scene().layers().with_pattern(cx.state.pattern());
    cx.apply([Operation::SetLayers(layers.edited(|layer| layer.paper = color))]);
}
