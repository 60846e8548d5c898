//! Cut, copy and paste.

use std::sync::Arc;

use glam::DVec2;

use super::{insert, links};
use crate::editor::{Context, EditorEvent, Tool, typing};
use crate::formats::markup::{self, Clipping, Part, TablePart};
use crate::formats::{self, Import, json, mermaid};
use crate::i18n::tr;
use crate::model::{Figure, Item, MAX_CELLS, Operation, Text, TextContent};
use crate::text::{MAX_BYTES, RichText, autoformat, without_control_characters};

/// Pasted text wraps at this many times its font's size.
const PASTED_TEXT_WIDTH: f64 = 32.0;
/// The gap between the texts and tables of a pasted document, in ems.
const PART_GAP: f64 = 1.0;

/// Copies the selected text, a table as its cells, texts as their words, or any other items as JSON.
pub fn copy(cx: &mut Context) {
    let clipping = match (&cx.state.text, cx.state.selection.single().and_then(|item| item.figure())) {
        (Some(text), _) => {
            let selected = text.buffer().rich_text().slice(text.buffer().selection());
            if selected.is_plain() {
                Clipping::plain(selected.as_str())
            } else {
                Clipping::of_text(&selected)
            }
        }
        (None, _) if let Some(selection) = &cx.state.pdf_selection => Clipping::plain(selection.text.trim()),
        (None, Some(Figure::Table(table))) => {
            Clipping::of_table(table, &selection_as_json(cx).unwrap_or_default())
        }
        (None, _) => match (selection_as_json(cx), selected_texts(cx)) {
            (Some(json), Some(texts)) => Clipping::of_texts(texts, &json),
            (json, _) => Clipping::plain(json.unwrap_or_default()),
        },
    };
    if !clipping.text.is_empty() {
        cx.state.events.push(EditorEvent::Copy(clipping));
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
    } else if !paste_items(cx, text) {
        let text = without_control_characters(&cx.state.with_tabs_as_typed(text.trim_end()));
        paste_parts(cx, vec![Part::Text(text.into())]);
    }
}

/// Pastes HTML or Markdown with its styles and its tables.
pub fn paste_styled(cx: &mut Context, clipping: &Clipping) {
    let Some(text) = &cx.state.text else {
        let is_pasted = match clipping.items() {
            Some(json) => paste_items(cx, &json),
            None => paste_diagram(cx, clipping) || paste_items(cx, &clipping.text),
        };
        if !is_pasted {
            paste_parts(cx, clipping.parts());
        }
        return;
    };
    let buffer = text.buffer();
    let is_in_code =
        buffer.typing_style().code || buffer.rich_text().paragraph_style_at(buffer.caret()).is_code();
    if !text.is_rich || is_in_code || clipping.text.len() > MAX_BYTES {
        return paste(cx, &clipping.text);
    }
    let selected = &buffer.text()[buffer.selection()];
    if !selected.is_empty()
        && !autoformat::is_address(selected)
        && autoformat::is_address(clipping.text.trim())
    {
        return links::set(cx, Some(clipping.text.trim()));
    }
    let parts = clipping.parts();
    match &parts[..] {
        [Part::Table(cells)] if text.cell().is_some() => paste_cells(cx, cells),
        // Text with no styles of its own takes on those of the place where it lands.
        [Part::Text(plain)] if plain.is_plain() => typing::insert(cx, plain),
        _ => typing::insert_rich(cx, &markup::into_text(parts)),
    }
}

/// Pastes the items that `text` holds as JSON. Returns false if it is any other text, which has room in an item.
fn paste_items(cx: &mut Context, text: &str) -> bool {
    if text.trim().is_empty() {
        cx.state.toast(tr!("toast-nothing-to-paste"));
    } else if let Some(import) = formats::read_clipboard(text) {
        paste_import(cx, import);
    } else if text.len() > MAX_BYTES {
        cx.state.toast(tr!("toast-text-too-long", kilobytes = MAX_BYTES / 1000));
    } else {
        return false;
    }
    true
}

/// Pastes a diagram from tldraw, draw.io or Mermaid, or says what is wrong with it. Returns false if it is not one.
fn paste_diagram(cx: &mut Context, Clipping { text, html }: &Clipping) -> bool {
    let from_mermaid = || mermaid::is_diagram(text).then(|| Ok(mermaid::read(text)?));
    match formats::read_foreign_clipboard(text, html.as_deref()).or_else(from_mermaid) {
        Some(Ok(import)) => paste_import(cx, import),
        Some(Err(cause)) => cx.state.toast(tr!("toast-diagram-not-pasted", cause = cause.to_string())),
        None => return false,
    }
    true
}

fn paste_import(cx: &mut Context, import: Import) {
    if !import.warnings.is_empty() {
        cx.state.toast(tr!("toast-paste-warning", warning = import.warnings.join("; ")));
    }
    insert::at_pointer(cx, &import.contents.items);
    if import.format == mermaid::FORMAT {
        cx.state.bring_clear_of_panels(cx.state.selection.bounds());
    }
}

fn paste_cells(cx: &mut Context, cells: &TablePart) {
    let mut fits = true;
    typing::edit_table(cx, |table, cell| {
        fits = table.fill_from(cell, &cells.rows);
        cell
    });
    if !fits {
        cx.state.toast(tr!("toast-table-too-large", cells = MAX_CELLS));
    }
}

/// Returns the selected items' texts from top to bottom, if they are all texts.
fn selected_texts(cx: &Context) -> Option<Vec<RichText>> {
    let mut items = cx.selection_with_contents();
    items.sort_by(|a, b| a.bounds.min.y.total_cmp(&b.bounds.min.y));
    let text_of = |item: &Arc<Item>| {
        if let Some(Figure::Text(text)) = item.figure() { Some(text.content.text.clone()) } else { None }
    };
    items.iter().map(text_of).collect()
}

fn selection_as_json(cx: &Context) -> Option<String> {
    let items = Some(cx.selection_with_contents()).filter(|items| !items.is_empty())?;
    let mut bytes = Vec::new();
    json::write(&mut bytes, &Vec::from_iter(&items), None, None).ok()?;
    String::from_utf8(bytes).ok()
}

/// Makes an item of each text and table, one below the other.
fn paste_parts(cx: &mut Context, parts: Vec<Part>) {
    let Some(Figure::Text(blank)) = cx.state.tools.figure(Tool::Text) else { return };
    let em = blank.content.typography.font_size;
    let mut items = Vec::new();
    let mut top = 0.0;
    for part in parts {
        let figure = match part {
            Part::Text(text) => {
                let content =
                    TextContent { text: text.slice(0..text.trim_end().len()), ..blank.content.clone() };
                let is_code = !content.text.is_plain()
                    && content.text.paragraphs().all(|paragraph| paragraph.style.is_code());
                let max_width = PASTED_TEXT_WIDTH * em;
                let wrap = (content.measure(None).x > max_width && !is_code).then_some(max_width);
                Figure::Text(Text::new(content, wrap))
            }
            Part::Table(cells) => match cells.into_table(&blank.content) {
                Some(table) => Figure::Table(table),
                None => return cx.state.toast(tr!("toast-table-too-large", cells = MAX_CELLS)),
            },
        };
        let height = figure.size().unwrap_or_default().y;
        items.push(Arc::new(cx.new_item(DVec2::Y * top, figure, cx.state.now)));
        top += height + PART_GAP * em;
    }
    insert::at_pointer(cx, &items);
}
