//! Typing in an item. The text is a preview until the typing ends, and then becomes one step.

use std::sync::Arc;

use glam::DVec2;

use super::text_editor::TextEditor;
use super::{Context, EditorState, Selection, Tool};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::{Chord, Key};
use crate::model::{Item, ItemKind, StyleProperty};
use crate::text::MAX_BYTES;

/// Starts typing in `item`, unless it is of a kind that holds no text.
pub fn begin(cx: &mut Context, item: Item) {
    if item.figure().is_some_and(|figure| figure.text_content().is_some()) {
        cx.state.selection = Selection::default();
        cx.state.text = Some(TextEditor::new(item));
        edit(cx, |_| {});
    }
}

/// Ends any typing and keeps what was typed. A text item that is left blank is removed.
pub fn finish(cx: &mut Context) {
    let Some(item) = cx.state.text.take().map(TextEditor::finish) else { return };
    let id = item.id;
    if item.kind() == ItemKind::Text && item.text().trim().is_empty() {
        cx.preview(&[Arc::new(item)], []);
    } else {
        cx.preview_item(item);
    }
    cx.commit_preview();
    if cx.state.tools.tool == Tool::Select {
        cx.select(id);
    }
}

/// Runs `edit` on the text that is being typed, if there is any, and previews the result.
pub fn edit<T>(cx: &mut Context, edit: impl FnOnce(&mut TextEditor) -> T) -> Option<T> {
    let text = cx.state.text.as_mut()?;
    let result = edit(text);
    let item = Item::clone(text.item());
    cx.preview_item(item);
    Some(result)
}

pub fn insert(cx: &mut Context, typed: &str) {
    if edit(cx, |text| text.insert(typed)) == Some(false) {
        cx.state.toast(tr!("toast-text-too-long", kilobytes = MAX_BYTES / 1000));
    }
    keep_caret_in_view(cx.state);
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
    let Some(item) = cx.state.text.as_ref().filter(|text| !text.is_composing()).map(TextEditor::item) else {
        return;
    };
    match chord.key {
        Key::Escape => finish(cx),
        Key::Enter if chord.modifiers.ctrl || item.kind() == ItemKind::Frame => finish(cx),
        Key::Enter => insert(cx, "\n"),
        Key::Tab => insert(cx, "\t"),
        Key::Char(letter @ ('b' | 'i')) if chord.modifiers.ctrl => {
            let property = if letter == 'b' { StyleProperty::Bold } else { StyleProperty::Italic };
            let is_on = item.figure().is_some_and(|figure| figure.text_styles().contains(&property(true)));
            edit(cx, |text| text.restyle(property(!is_on)));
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

fn keep_caret_in_view(state: &mut EditorState) {
    let Some(caret) = state.text.as_ref().and_then(TextEditor::caret).map(Rect::enclosing) else { return };
    let needed = caret.inflated(caret.size().y);
    let visible = state.camera.visible();
    let overflow = (needed.max - visible.max).max(DVec2::ZERO) + (needed.min - visible.min).min(DVec2::ZERO);
    if overflow != DVec2::ZERO {
        state.camera.drag_by(-overflow * state.camera.view().zoom);
    }
}
