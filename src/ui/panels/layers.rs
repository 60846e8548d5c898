//! The layers panel.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::editor::{EditorAction, LayerEdit};
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Tone, Visual, Widget};

pub const WIDTH: f64 = 6.0 * TARGET_SIZE + 2.0 * SPACE_S;

pub fn panel(inputs: &PanelInputs) -> Panel {
    let state = inputs.model.state();
    let layers = state.scene().layers();
    let active = state.active_layer();
    let rank = layers.rank(active.id);
    let count = layers.all().len();
    let button = |id, icon, edit, is_possible: bool| {
        Widget::icon(id, icon, EditorAction::Layers(edit)).enabled(is_possible && !state.view_only)
    };

    let mut column = Layout::column(inputs.fonts, WIDTH - 2.0 * SPACE_S, SPACE_S);
    column.square(button("layer-add", Icon::Plus, LayerEdit::Add, true));
    column.square(
        Widget::icon("layer-rename", Icon::TextCursorInput, UiAction::RenameLayer).enabled(!state.view_only),
    );
    column.square(button("layer-raise", Icon::ArrowUp, LayerEdit::Raise, rank + 1 < count));
    column.square(button("layer-lower", Icon::ArrowDown, LayerEdit::Lower, rank > 0));
    let can_take_selection = !state.selection.is_empty() && active.is_editable();
    column.square(button(
        "layer-take-selection",
        Icon::ArrowRightToLine,
        LayerEdit::TakeSelection,
        can_take_selection,
    ));
    column.square(button("layer-delete", Icon::Trash, LayerEdit::Delete, count > 1));
    column.divider();
    column.end_header();

    for layer in layers.all().iter().rev() {
        let holds_selection =
            state.selection.items().last().is_some_and(|item| layers.get(item.layer).id == layer.id);
        let row = Widget::row(
            Some(if holds_selection { Icon::SquareDashed } else { Icon::Layers2 }),
            &layer.name,
            "",
        );
        let row =
            row.on_press(format!("layer-{}", layer.id), EditorAction::Layers(LayerEdit::Activate(layer.id)));
        column.put(row.selected(layer.id == active.id), 4.0 * TARGET_SIZE, TARGET_SIZE);

        let toggle = |name: &str, edit, (tooltip, icon, tone): (_, Icon, _)| Widget {
            id: format!("layer-{}-{name}", layer.id).into(),
            visual: Visual::Icon(icon.into(), tone),
            ..button(tooltip, icon, edit, true)
        };
        let visibility = if layer.hidden {
            ("layer-show", Icon::EyeOff, Tone::Error)
        } else {
            ("layer-hide", Icon::Eye, Tone::Muted)
        };
        let lock = if layer.locked {
            ("layer-unlock", Icon::Lock, Tone::Error)
        } else {
            ("layer-lock", Icon::LockOpen, Tone::Muted)
        };
        column.square(toggle("hidden", LayerEdit::ToggleHidden(layer.id), visibility));
        column.square(toggle("locked", LayerEdit::ToggleLocked(layer.id), lock));
    }
    column.finish("layers")
}
