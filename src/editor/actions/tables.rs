//! Adding, removing and moving a table's rows and columns.

use std::sync::Arc;

use crate::editor::{Context, EditorState, typing};
use crate::model::{CellIndex, Figure, Item, Table, TableAxis};

/// An edit at the cell that is being typed in, or at the last cell of a table that is selected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableEdit {
    InsertBefore(TableAxis),
    InsertAfter(TableAxis),
    Remove(TableAxis),
    MoveBack(TableAxis),
    MoveForward(TableAxis),
    ToggleHeader,
}

impl TableEdit {
    /// Returns the cell that should be typed in next.
    fn apply(self, table: &mut Table, cell: CellIndex) -> CellIndex {
        match self {
            Self::InsertBefore(axis) | Self::InsertAfter(axis) => {
                let index = cell.on(axis) + usize::from(self == Self::InsertAfter(axis));
                table.insert(axis, index);
                cell.with(axis, index)
            }
            Self::Remove(axis) => {
                table.remove(axis, cell.on(axis));
                cell.with(axis, cell.on(axis).min(table.count(axis) - 1))
            }
            Self::MoveBack(axis) | Self::MoveForward(axis) => {
                let other = if self == Self::MoveBack(axis) { cell.on(axis) - 1 } else { cell.on(axis) + 1 };
                table.swap(axis, cell.on(axis), other);
                cell.with(axis, other)
            }
            Self::ToggleHeader => {
                table.set_header(!table.has_header());
                cell
            }
        }
    }
}

/// Returns the table that is being typed in, or that alone is selected.
pub fn current(state: &EditorState) -> Option<(&Arc<Item>, &Table)> {
    let item = state.typed_item().or(state.selection.single()).filter(|_| !state.view_only)?;
    if let Figure::Table(table) = item.figure()? { Some((item, table)) } else { None }
}

pub fn is_possible(state: &EditorState, edit: TableEdit) -> bool {
    let Some((_, table)) = current(state) else { return false };
    match (edit, state.text.as_ref().and_then(|text| text.cell())) {
        (TableEdit::ToggleHeader, _) => true,
        (TableEdit::InsertAfter(axis), _) | (TableEdit::InsertBefore(axis), Some(_)) => {
            table.can_insert(axis)
        }
        (TableEdit::Remove(axis), Some(_)) => table.count(axis) > 1,
        (TableEdit::MoveBack(axis), Some(cell)) => cell.on(axis) > 0,
        (TableEdit::MoveForward(axis), Some(cell)) => cell.on(axis) + 1 < table.count(axis),
        (_, None) => false,
    }
}

/// The edit must be possible.
pub fn edit(cx: &mut Context, edit: TableEdit) {
    if cx.state.text.is_some() {
        return typing::edit_table(cx, |table, cell| edit.apply(table, cell));
    }
    cx.edit_selection(|item| {
        item.edited(|figure| {
            if let Figure::Table(table) = figure {
                let last = CellIndex {
                    row: table.count(TableAxis::Row) - 1,
                    column: table.count(TableAxis::Column) - 1,
                };
                edit.apply(table, last);
            }
        })
    });
}
