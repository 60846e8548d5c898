//! Cut, copy and paste.

use std::sync::Arc;

use glam::DVec2;

use super::insert;
use crate::editor::{Context, EditorEvent, Tool, typing};
use crate::formats::{self, json};
use crate::i18n::tr;
use crate::model::{Figure, Operation, Text, TextContent};
use crate::text::{Buffer, MAX_BYTES};

/// Pasted text wraps at this many times its font's size.
const PASTED_TEXT_WIDTH: f64 = 32.0;

/// Copies the selected text or, as JSON, the selected items.
pub fn copy(cx: &mut Context) {
    let text = match &cx.state.text {
        Some(text) => text.selected_text().to_owned(),
        None => selection_as_json(cx).unwrap_or_default(),
    };
    if !text.is_empty() {
        cx.state.events.push(EditorEvent::Copy(text));
    }
}

pub fn cut(cx: &mut Context) {
    copy(cx);
    cx.apply([Operation::remove(&cx.selection_with_contents())]);
}

/// Pastes into the text that is being typed, or else pastes items, or else makes a text item.
pub fn paste(cx: &mut Context, text: &str) {
    if cx.state.text.is_some() {
        typing::insert(cx, text);
    } else if text.trim().is_empty() {
        cx.state.toast(tr!("toast-nothing-to-paste"));
    } else if let Some(import) = formats::read_clipboard(text) {
        for warning in import.warnings {
            cx.state.toast(tr!("toast-paste-warning", warning = warning));
        }
        insert::at_pointer(cx, &import.contents.items);
    } else if text.len() > MAX_BYTES {
        cx.state.toast(tr!("toast-text-too-long", kilobytes = MAX_BYTES / 1000));
    } else {
        paste_as_text(cx, text);
    }
}

fn selection_as_json(cx: &Context) -> Option<String> {
    let items = Some(cx.selection_with_contents()).filter(|items| !items.is_empty())?;
    let mut bytes = Vec::new();
    json::write(&mut bytes, &Vec::from_iter(&items), None, None).ok()?;
    String::from_utf8(bytes).ok()
}

fn paste_as_text(cx: &mut Context, text: &str) {
    let Some(Figure::Text(blank)) = cx.state.tools.figure(Tool::Text) else { return };
    // The buffer cleans up line ends and control characters, as it does for typed text.
    let mut buffer = Buffer::default();
    buffer.insert(text.trim_end());
    let content = TextContent { text: buffer.text().into(), ..blank.content };
    let max_width = PASTED_TEXT_WIDTH * content.typography.font_size;
    let wrap = (content.measure(None).x > max_width).then_some(max_width);
    let item = cx.new_item(DVec2::ZERO, Figure::Text(Text::new(content, wrap)), cx.state.now);
    insert::at_pointer(cx, &[Arc::new(item)]);
}
