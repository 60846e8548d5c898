//! The conditions that enable commands.

use crate::document::Document;
use crate::editor::Editor;
use crate::editor::actions::{edit, formatting, links, next_box, pages, styling};
use crate::history::Direction;
use crate::model::{Item, ItemKind, StyleProperty};

pub fn is_writable(editor: &Editor, _: &Document) -> bool {
    !editor.state().view_only
}

pub fn has_items(editor: &Editor, _: &Document) -> bool {
    !editor.state().scene().is_empty() || editor.has_gesture()
}

pub fn has_selection(editor: &Editor, _: &Document) -> bool {
    !editor.state().selection.is_empty()
}

pub fn has_selected_ink(editor: &Editor, _: &Document) -> bool {
    editor.state().selection.items().iter().any(|item| item.stroke().is_some())
}

pub fn has_pages_or_frames(editor: &Editor, _: &Document) -> bool {
    !editor.state().scene().slides().is_empty()
}

pub fn can_undo(editor: &Editor, document: &Document) -> bool {
    editor.can_step(document, Direction::Undo)
}

pub fn can_redo(editor: &Editor, document: &Document) -> bool {
    editor.can_step(document, Direction::Redo)
}

pub fn has_history(_: &Editor, document: &Document) -> bool {
    !document.history().numbers().is_empty()
}

pub fn has_recordings(_: &Editor, document: &Document) -> bool {
    !document.recordings().is_empty()
}

pub fn can_clear_history(editor: &Editor, document: &Document) -> bool {
    has_history(editor, document) && !document.is_read_only()
}

pub fn can_copy(editor: &Editor, document: &Document) -> bool {
    editor.state().typed_item().is_some()
        || editor.state().pdf_selection().is_some()
        || has_selection(editor, document)
}

pub fn can_cut(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document)
        && (editor.state().typed_item().is_some() || has_selection(editor, document))
}

pub fn can_edit_selection(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && has_selection(editor, document)
}

/// Returns whether at least `COUNT` items or groups are selected, and can be edited.
pub fn can_edit_several<const COUNT: usize>(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && editor.state().selection.has_at_least(COUNT)
}

pub fn can_edit_in_place(editor: &Editor, document: &Document) -> bool {
    can_edit_single(editor, document, edit::is_editable_in_place)
}

pub fn can_connect_copy(editor: &Editor, document: &Document) -> bool {
    can_edit_single(editor, document, |item| matches!(item.kind(), ItemKind::Shape | ItemKind::Note))
}

pub fn can_add_next_box(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && next_box::source(editor.state()).is_some()
}

pub fn can_link(editor: &Editor, _: &Document) -> bool {
    links::can_set(editor.state())
}

pub fn has_link(editor: &Editor, _: &Document) -> bool {
    links::current(editor.state()).is_some()
}

pub fn is_in_code(editor: &Editor, _: &Document) -> bool {
    formatting::language(editor.state()).is_some()
}

pub fn has_font(editor: &Editor, document: &Document) -> bool {
    let is_font = |property: &StyleProperty| matches!(property, StyleProperty::Font(_));
    is_writable(editor, document) && styling::current(editor.state()).iter().any(is_font)
}

pub fn can_ungroup(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && editor.state().selection.has_groups()
}

pub fn can_unlock(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && edit::locked_item_under_pointer(editor.state()).is_some()
}

pub fn can_unlock_all(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && has_items(editor, document)
}

pub fn can_paste_style(editor: &Editor, document: &Document) -> bool {
    can_edit_selection(editor, document) && !editor.state().copied_style.is_empty()
}

pub fn can_edit_page(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && pages::current(editor.state()).is_some()
}

pub fn can_reorder_slides(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && editor.state().scene().slides().len() > 1
}

pub fn can_mark_pdf_text(editor: &Editor, document: &Document) -> bool {
    is_writable(editor, document) && editor.state().pdf_selection().is_some()
}

fn can_edit_single(editor: &Editor, document: &Document, predicate: impl Fn(&Item) -> bool) -> bool {
    is_writable(editor, document) && editor.state().selection.single().is_some_and(|item| predicate(item))
}

pub fn is_joined(_: &Editor, document: &Document) -> bool {
    document.is_joined()
}

pub fn is_hosted(_: &Editor, document: &Document) -> bool {
    document.session.is_some() && !document.is_joined()
}

pub fn can_summon(_: &Editor, document: &Document) -> bool {
    document.session.is_some() && !document.is_read_only()
}
