use lucide_icons::Icon;

use crate::editor::{LayerEdit, Order};
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::layout::Layout;
use crate::ui::respond::Own;
use crate::ui::theme::{SNUG, TARGET};
use crate::ui::widget::{Face, Panel, Tone, Widget};

pub fn panel(fonts: &Fonts, facts: &ViewModel) -> Panel {
    let (editor, mut column) = (facts.editor, Layout::column(fonts, 6.0 * TARGET, SNUG));
    let (layers, active) = (editor.space.board.scene().layers(), editor.space.active_layer());
    let (rank, count) = (layers.rank(active.id), layers.all().len());
    let edit = |icon: Icon, tip: &str, edit: LayerEdit, possible: bool| {
        Widget::icon(icon).does(Order::Layers(edit)).tip(tip).enabled(possible && !editor.view_only)
    };

    column.square(edit(Icon::Plus, "New layer", LayerEdit::Add, true));
    column.square(
        Widget::icon(Icon::TextCursorInput)
            .does(Own::RenameLayer)
            .tip("Rename layer")
            .enabled(!editor.view_only),
    );
    column.square(edit(Icon::ArrowUp, "Raise layer", LayerEdit::Raise, rank + 1 < count));
    column.square(edit(Icon::ArrowDown, "Lower layer", LayerEdit::Lower, rank > 0));
    let can_take = !editor.selected().is_empty() && active.is_editable();
    column.square(edit(
        Icon::ArrowRightToLine,
        "Move the selection to this layer",
        LayerEdit::TakeSelection,
        can_take,
    ));
    column.square(edit(Icon::Trash, "Delete layer and all on it", LayerEdit::Delete, count > 1));
    column.divider();
    column.end_header();

    for layer in layers.all().iter().rev() {
        let holds_selection =
            editor.selected().last().is_some_and(|item| layers.rank(item.layer) == layers.rank(layer.id));
        let row = Widget::row(
            Some(if holds_selection { Icon::SquareDashed } else { Icon::Layers2 }),
            &layer.name,
            "",
        );
        column.put(
            row.does(Order::Layers(LayerEdit::Activate(layer.id))).chosen(layer.id == active.id),
            4.0 * TARGET,
            TARGET,
        );
        for (is_set, [unset, set], tips, toggle) in [
            (
                layer.hidden,
                [Icon::Eye, Icon::EyeOff],
                ["Hide layer", "Show layer"],
                LayerEdit::ToggleHidden(layer.id),
            ),
            (
                layer.locked,
                [Icon::LockOpen, Icon::Lock],
                ["Lock layer", "Unlock layer"],
                LayerEdit::ToggleLocked(layer.id),
            ),
        ] {
            let face = if is_set {
                Face::Icon(set.into(), Tone::Trouble)
            } else {
                Face::Icon(unset.into(), Tone::Muted)
            };
            column.square(Widget { face, ..edit(unset, tips[usize::from(is_set)], toggle, true) });
        }
    }
    column.finish("layers")
}
