//! Typing in an item. The text is a preview until the typing ends, and then becomes one step.

use std::sync::Arc;

use glam::DVec2;

use super::source_box::SourceBox;
use super::text_editor::{Target, TextEditor};
use super::{Context, EditorState, Selection, Tool, formula_keys};
use crate::geometry::Rect;
use crate::history::Direction;
use crate::i18n::tr;
use crate::input::{Chord, Key};
use crate::model::{CellIndex, Figure, Id, Item, ItemKind, Operation, StyleProperty, Table, TableAxis};
use crate::text::{Buffer, MAX_BYTES, RichText, autoformat};

/// The logical pixels at the bottom of the window that the palette of symbols takes, with room for a message.
const PALETTE_ROOM: f64 = 290.0;

/// Returns whether `begin` would do anything to `item`.
pub fn can_type_in(item: &Item) -> bool {
    matches!(item.kind(), ItemKind::Formula | ItemKind::Plot | ItemKind::Table)
        || item.figure().is_some_and(|figure| figure.text_content().is_some())
}

/// Starts typing in `item`, unless it is of a kind that holds no text. A table begins at its first cell.
pub fn begin(cx: &mut Context, item: Item) {
    let target = match item.kind() {
        _ if !can_type_in(&item) => return,
        ItemKind::Table => Target::Cell(CellIndex::default()),
        ItemKind::Formula | ItemKind::Plot => {
            // The formula is shown first, so that its box goes in front of it.
            cx.preview_item(item.clone());
            let mut stand_in = cx.new_item(DVec2::ZERO, item.content.clone(), cx.state.now);
            let top_layer = cx.state.scene().layers().all().iter().rfind(|layer| !layer.hidden);
            stand_in.layer = top_layer.map_or(item.layer, |layer| layer.id);
            Target::Source(Box::new(SourceBox::new(
                &stand_in,
                &item,
                above_palette(cx.state),
                cx.state.pixel_size(),
            )))
        }
        _ => Target::Text,
    };
    begin_at(cx, item, target);
    if cx.state.is_editing_source() {
        keep_caret_in_view(cx.state);
    }
}

/// Begins typing in an item, or in a table at the cell that is under the pointer.
pub fn begin_at_pointer(cx: &mut Context, item: Item) {
    match cell_under_pointer(cx.state, &item) {
        Some(cell) => begin_in_cell(cx, item, cell),
        None => begin(cx, item),
    }
}

pub fn begin_in_cell(cx: &mut Context, table: Item, cell: CellIndex) {
    begin_at(cx, table, Target::Cell(cell));
    keep_caret_in_view(cx.state);
}

pub fn cell_under_pointer(state: &EditorState, item: &Item) -> Option<CellIndex> {
    let Figure::Table(table) = item.figure()? else { return None };
    Some(table.cell_at(item.geometry().to_local(state.to_board(state.pointer))))
}

/// Ends any typing and keeps what was typed. A text or a formula that is left blank is removed.
pub fn finish(cx: &mut Context) {
    let Some(editor) = cx.state.text.take() else { return };
    if let Some(source_box) = editor.source_box() {
        cx.preview(&[Arc::new(source_box.clone())], []);
    }
    let item = editor.finish();
    let id = item.id;
    if matches!(item.kind(), ItemKind::Text | ItemKind::Formula) && item.text().trim().is_empty() {
        cx.preview(&[Arc::new(item)], []);
    } else {
        cx.preview_item(item);
    }
    cx.commit_preview();
    if cx.state.tools.tool == Tool::Select {
        cx.select(id);
    }
}

/// Keeps what has been typed in a cell, applies `edit` to the table, and goes on in the cell that it returns.
pub fn edit_table(cx: &mut Context, edit: impl FnOnce(&mut Table, CellIndex) -> CellIndex) {
    let Some((id, mut cell)) = typed_cell(cx.state) else {
        return;
    };
    finish(cx);
    let Some(item) = cx.item(id).cloned() else { return };
    let edited = item.edited(|figure| {
        if let Figure::Table(table) = figure {
            cell = edit(table, cell);
        }
    });
    if edited.content != item.content && cx.apply([Operation::replace([edited])]).is_empty() {
        return;
    }
    if let Some(item) = cx.item(id).cloned() {
        begin_in_cell(cx, Item::clone(&item), cell);
    }
}

/// Undoes or redoes within the text that is being typed. In a table it goes on to the board's steps, and
/// the typing moves to the cell that changes. Returns whether it did either.
pub fn step(cx: &mut Context, direction: Direction) -> bool {
    if edit_buffer(cx, |buffer| buffer.travel(direction == Direction::Redo)) == Some(true) {
        return true;
    }
    let Some((id, cell)) = typed_cell(cx.state) else {
        return false;
    };
    finish(cx);
    let Some(before) = cx.item(id).cloned() else { return false };
    cx.step(direction);
    if let Some(after) = cx.item(id).cloned()
        && let (Some(Figure::Table(old)), Some(Figure::Table(new))) = (before.figure(), after.figure())
    {
        begin_in_cell(cx, Item::clone(&after), changed_cell(old, new, cell));
    }
    true
}

/// Returns the id of the table that is being typed in, and the cell.
fn typed_cell(state: &EditorState) -> Option<(Id, CellIndex)> {
    let text = state.text.as_ref()?;
    Some((text.item().id, text.cell()?))
}

/// Returns the first cell whose text differs, or else the nearest to `current` that the `new` table has.
fn changed_cell(old: &Table, new: &Table, current: CellIndex) -> CellIndex {
    let changed = old.cells().iter().zip(new.cells()).enumerate().find_map(|(row, (old, new))| {
        let column = old.iter().zip(new).position(|(old, new)| old.content.text != new.content.text)?;
        Some(CellIndex { row, column })
    });
    changed.unwrap_or(CellIndex {
        row: current.row.min(new.count(TableAxis::Row) - 1),
        column: current.column.min(new.count(TableAxis::Column) - 1),
    })
}

/// Runs `edit` on the text that is being typed, if there is any, and previews the result.
pub fn edit<T>(cx: &mut Context, edit: impl FnOnce(&mut TextEditor) -> T) -> Option<T> {
    let text = cx.state.text.as_mut()?;
    let result = edit(text);
    let shown: Vec<Item> = [&**text.item()].into_iter().chain(text.source_box()).cloned().collect();
    cx.preview(&[], shown);
    Some(result)
}

pub fn edit_buffer<T>(cx: &mut Context, change: impl FnOnce(&mut Buffer) -> T) -> Option<T> {
    edit(cx, |text| text.edit(change))
}

/// Inserts what a key or an input method has typed.
pub fn type_text(cx: &mut Context, typed: &str) {
    insert(cx, typed);
    if typed.chars().count() == 1 && cx.state.is_typing_rich_text() {
        edit_buffer(cx, autoformat::after_typing);
    }
}

pub fn insert(cx: &mut Context, text: &str) {
    let text = cx.state.with_tabs_as_typed(text);
    let fits = edit(cx, |editor| editor.insert(&text));
    after_insertion(cx.state, fits);
}

pub fn insert_rich(cx: &mut Context, text: &RichText) {
    let fits = edit_buffer(cx, |buffer| buffer.insert_rich(text));
    after_insertion(cx.state, fits);
}

/// Shows what an input method is composing, in place of any selected text.
pub fn compose(cx: &mut Context, preedit: &str) {
    if !preedit.is_empty() {
        insert(cx, "");
    }
    edit(cx, |text| text.set_preedit(preedit));
}

pub fn press(cx: &mut Context, chord: Chord) {
    // While an input method is composing, the keys belong to it.
    let Some(text) = cx.state.text.as_ref().filter(|text| !text.is_composing()) else { return };
    if chord.key == Key::Escape && cx.state.eyedropper.take().is_some() {
        return;
    }
    if chord.key == Key::Escape
        || (chord.key == Key::Enter && (chord.modifiers.ctrl || text.item().kind() == ItemKind::Frame))
    {
        return finish(cx);
    }
    let is_handled = match text.target {
        Target::Cell(_) => press_in_cell(cx, chord),
        Target::Source(_) if text.item().kind() == ItemKind::Plot => press_in_plot(cx, chord),
        Target::Source(_) => press_in_formula(cx, chord),
        Target::Text => false,
    };
    if is_handled || (cx.state.is_typing_rich_text() && press_in_rich_text(cx, chord)) {
        return;
    }
    match chord.key {
        Key::Enter => insert(cx, "\n"),
        Key::Tab => insert(cx, "\t"),
        Key::Char(letter @ ('b' | 'i')) if chord.modifiers.ctrl && cx.state.replays_old_log => {
            let property = if letter == 'b' { StyleProperty::Bold } else { StyleProperty::Italic };
            edit(cx, |text| text.restyle(property(!text.styles().contains(&property(true)))));
        }
        Key::Left | Key::Right | Key::Backspace | Key::Delete => {
            edit(cx, |text| text.edit_by_character(chord));
        }
        _ => {
            if edit(cx, |text| text.move_by_line(chord)) == Some(true) {
                keep_caret_in_view(cx.state);
            }
        }
    }
}

fn begin_at(cx: &mut Context, item: Item, target: Target) {
    let is_rich = !cx.state.replays_old_log
        && !matches!(item.kind(), ItemKind::Frame | ItemKind::Formula | ItemKind::Plot);
    cx.state.selection = Selection::default();
    cx.state.text = Some(TextEditor::new(item, target, is_rich));
    edit(cx, |_| {});
}

/// Handles the keys that lists and code give a meaning to. Returns whether the key was one of those.
fn press_in_rich_text(cx: &mut Context, Chord { key, modifiers }: Chord) -> bool {
    match key {
        Key::Enter => {
            let fits = edit_buffer(cx, autoformat::break_line);
            after_insertion(cx.state, fits);
            true
        }
        Key::Tab if modifiers.shift => edit_buffer(cx, autoformat::outdent).is_some(),
        Key::Tab => edit_buffer(cx, autoformat::indent) == Some(true),
        Key::Backspace => edit_buffer(cx, autoformat::remove_paragraph_style) == Some(true),
        _ => false,
    }
}

/// Handles the keys that move between cells. Returns whether the key did.
fn press_in_cell(cx: &mut Context, Chord { key, modifiers }: Chord) -> bool {
    let Some(text) = &cx.state.text else { return false };
    let (Some(Figure::Table(table)), Some(CellIndex { row, column })) = (text.item().figure(), text.cell())
    else {
        return false;
    };
    let [rows, columns] = [TableAxis::Row, TableAxis::Column].map(|axis| table.count(axis));
    let leaves_text = !modifiers.shift && text.is_at_edge(key);
    let position = row * columns + column;
    let next = match key {
        Key::Tab if modifiers.shift => position.saturating_sub(1),
        Key::Tab if position + 1 < rows * columns || table.can_insert(TableAxis::Row) => position + 1,
        Key::Tab => position,
        Key::Enter if modifiers.shift => return false,
        Key::Enter if row + 1 == rows => {
            finish(cx);
            return true;
        }
        Key::Enter => position + columns,
        Key::Down if leaves_text && row + 1 < rows => position + columns,
        Key::Up if leaves_text && row > 0 => position - columns,
        Key::Right if leaves_text && position + 1 < rows * columns => position + 1,
        Key::Left if leaves_text && position > 0 => position - 1,
        _ => return false,
    };
    edit_table(cx, |table, _| {
        if next == rows * columns {
            table.insert(TableAxis::Row, rows);
        }
        CellIndex { row: next / columns, column: next % columns }
    });
    if !matches!(key, Key::Tab | Key::Enter) {
        edit_buffer(cx, |buffer| buffer.move_to(if key == Key::Right { 0 } else { usize::MAX }, false));
    }
    true
}

/// Handles the keys that a formula gives a meaning to. Returns whether the key was one of those.
fn press_in_formula(cx: &mut Context, Chord { key, modifiers }: Chord) -> bool {
    let is_in_environment =
        cx.state.text.as_ref().is_some_and(|text| formula_keys::is_in_environment(text.buffer()));
    let change: fn(&mut Buffer) = match key {
        Key::Tab if modifiers.shift => formula_keys::previous_slot,
        Key::Tab => formula_keys::next_slot,
        Key::Backspace if !modifiers.ctrl => formula_keys::erase,
        Key::Enter if !modifiers.shift && !is_in_environment => {
            finish(cx);
            return true;
        }
        _ => return false,
    };
    edit_buffer(cx, change).is_some()
}

/// Enter begins another function, and on an empty line it ends the typing. Returns whether it did that.
fn press_in_plot(cx: &mut Context, chord: Chord) -> bool {
    let is_on_empty_line =
        |buffer: &Buffer| buffer.text()[buffer.rich_text().paragraph_range(buffer.caret())].trim().is_empty();
    let ends =
        chord.key == Key::Enter && cx.state.text.as_ref().is_some_and(|text| is_on_empty_line(text.buffer()));
    if ends {
        finish(cx);
    }
    ends
}

fn after_insertion(state: &mut EditorState, fits: Option<bool>) {
    if fits == Some(false) {
        state.toast(tr!("toast-text-too-long", kilobytes = MAX_BYTES / 1000));
    }
    keep_caret_in_view(state);
}

/// Returns the part of the board that is in view above the palette of symbols.
fn above_palette(state: &EditorState) -> Rect {
    let mut visible = state.camera.visible();
    visible.max.y -= (PALETTE_ROOM * state.pixel_size()).min(0.55 * visible.size().y);
    visible
}

pub fn keep_caret_in_view(state: &mut EditorState) {
    let Some(caret) = state.text.as_ref().and_then(TextEditor::caret).map(Rect::enclosing) else { return };
    let needed = caret.inflated(caret.size().y);
    let mut visible = if state.is_editing_source() { above_palette(state) } else { state.camera.visible() };
    if state.text.as_ref().is_some_and(|text| text.cell().is_some()) {
        visible.min.x += (state.side_panels.left * state.pixel_size()).min(0.5 * visible.size().x);
    }
    let overflow = (needed.max - visible.max).max(DVec2::ZERO) + (needed.min - visible.min).min(DVec2::ZERO);
    if overflow != DVec2::ZERO {
        state.camera.drag_by(-overflow * state.camera.view().zoom);
    }
}
