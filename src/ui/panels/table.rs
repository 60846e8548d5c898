//! The bar over a table that is selected or being typed in.

use super::PanelInputs;
use crate::commands::*;
use crate::editor::actions::tables;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_M, TARGET_SIZE};
use crate::ui::widget::Label;

/// Returns the bar, and the table's bounds. A table that is only selected has no cell to act on.
pub fn bar(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<(Panel, Rect)> {
    let state = model.state();
    let is_typing = state.typed_item().is_some();
    let (item, table) =
        tables::current(state).filter(|_| is_typing || model.editor.drag_preview().is_none())?;
    let groups: [(String, &[&'static Command]); 2] = [
        (tr!("table-row"), &[INSERT_ROW_ABOVE, INSERT_ROW_BELOW, MOVE_ROW_UP, MOVE_ROW_DOWN, DELETE_ROW]),
        (
            tr!("table-column"),
            &[INSERT_COLUMN_LEFT, INSERT_COLUMN_RIGHT, MOVE_COLUMN_LEFT, MOVE_COLUMN_RIGHT, DELETE_COLUMN],
        ),
    ];
    let mut bar = Layout::bar(fonts);
    for (name, commands) in groups {
        let label = Label::caption(name).aligned(0.5);
        let width = bar.measure(&label, 100.0).x + SPACE_M;
        bar.put(label, width, TARGET_SIZE);
        for command in commands.iter().filter(|command| is_typing || model.is_enabled(command)) {
            bar.square(model.icon_button(command));
        }
        bar.divider();
    }
    bar.square(model.icon_button(HEADER_ROW).selected(table.has_header()));
    item.bounds.intersects(state.camera.visible()).then(|| (bar.finish("table"), item.bounds))
}
