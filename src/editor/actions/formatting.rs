//! Underlines, code, lists and headings, for the text that is being typed or else for the selected items.

use std::ops::Range;

use super::styling::{self, Effect};
use crate::editor::{Context, EditorState, typing};
use crate::model::{Figure, StyleProperty};
use crate::text::{CharStyle, ParagraphKind, ParagraphStyle, RichText, inline_math};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Bold,
    Italic,
    Underline,
    Strikethrough,
    Code,
    Paragraph(ParagraphKind),
}

impl Format {
    /// Returns the style property for a format that a whole text can have too.
    fn property(self, is_on: bool) -> Option<StyleProperty> {
        match self {
            Self::Bold => Some(StyleProperty::Bold(is_on)),
            Self::Italic => Some(StyleProperty::Italic(is_on)),
            _ => None,
        }
    }

    fn flag(self, style: &mut CharStyle) -> Option<&mut bool> {
        match self {
            Self::Underline => Some(&mut style.underline),
            Self::Strikethrough => Some(&mut style.strikethrough),
            Self::Code => Some(&mut style.code),
            _ => None,
        }
    }

    fn set_on(self, style: &mut CharStyle, is_on: bool) {
        if let Some(flag) = self.flag(style) {
            *flag = is_on;
        }
    }

    fn apply(self, text: &mut RichText, range: Range<usize>, is_on: bool) {
        match self {
            Self::Paragraph(kind) => text.restyle_paragraphs(range, |style| {
                let indent = if is_on && kind.is_list() { style.indent } else { 0 };
                let kind = if is_on { kind } else { ParagraphKind::Body };
                *style = ParagraphStyle { indent, align: style.align, ..ParagraphStyle::of(kind) };
            }),
            _ => text.restyle(range, |style| self.set_on(style, is_on)),
        }
    }
}

/// Returns whether there is any text to format.
pub fn is_possible(state: &EditorState) -> bool {
    state.is_typing_rich_text() || (!state.view_only && first_selected_text(state).is_some())
}

/// Returns whether the text has a format where it begins.
pub fn is_on(state: &EditorState, format: Format) -> bool {
    if let Some(property) = format.property(true) {
        return styling::current(state).contains(&property);
    }
    let (mut style, paragraph) =
        match (state.text.as_ref().map(|text| text.buffer()), first_selected_text(state)) {
            (Some(buffer), _) => {
                (buffer.typing_style(), buffer.rich_text().paragraph_style_at(buffer.selection().start))
            }
            (None, Some(text)) => (text.style_at(0).clone(), text.paragraph_style_at(0)),
            (None, None) => return false,
        };
    format.flag(&mut style).map_or(format == Format::Paragraph(paragraph.kind), |flag| *flag)
}

pub fn toggle(cx: &mut Context, format: Format) {
    let is_on = !is_on(cx.state, format);
    if let Some(property) = format.property(is_on) {
        return styling::restyle(cx, property, Effect::Commit);
    }
    let in_typed_text = typing::edit_buffer(cx, |buffer| match format {
        Format::Paragraph(_) => {
            let selection = buffer.selection();
            buffer.rewrite(selection.clone(), |text| format.apply(text, selection, is_on));
        }
        _ => buffer.restyle(|style| format.set_on(style, is_on)),
    });
    if in_typed_text.is_some() {
        return;
    }
    let to_all = |text: &mut RichText| {
        if !text.is_empty() {
            format.apply(text, 0..text.len(), is_on);
        }
        if matches!(format, Format::Code | Format::Paragraph(ParagraphKind::Code)) {
            inline_math::mark(text, 0..text.len());
        }
    };
    cx.edit_selection(|item| {
        item.edited(|figure| match figure {
            Figure::Table(table) => table.edit_texts(to_all),
            _ if figure.plain_text().is_empty() => {}
            _ => figure.edit_text(&|content| to_all(&mut content.text)),
        })
    });
}

/// Returns the language of the code block that is being typed in, which is empty if it has none.
pub fn language(state: &EditorState) -> Option<&str> {
    let buffer = state.text.as_ref()?.buffer();
    let style = buffer.rich_text().paragraph_style_at(buffer.caret());
    style.is_code().then(|| style.language.as_deref().unwrap_or_default())
}

pub(super) fn set_language(cx: &mut Context, language: &str) {
    typing::edit_buffer(cx, |buffer| {
        let paragraphs: Vec<_> = buffer.rich_text().paragraphs().collect();
        let blocks = paragraphs.chunk_by(|a, b| a.style.shares_code_block(b.style));
        let mut ranges = blocks.map(|block| block[0].range.start..block[block.len() - 1].range.end + 1);
        let Some(block) = ranges.find(|range| range.contains(&buffer.caret())) else { return };
        buffer.rewrite(buffer.selection(), |text| {
            text.restyle_paragraphs(block, |style| *style = ParagraphStyle::code(language))
        });
    });
}

fn first_selected_text(state: &EditorState) -> Option<&RichText> {
    let items = state.selection.items().iter().take(styling::MAX_INSPECTED_ITEMS);
    items.filter_map(|item| Some(&item.texts().first()?.content.text)).next()
}
