//! How the style panel's properties apply to a part of the text that is being typed.

use crate::model::{StyleProperty, TextContent};
use crate::text::{Buffer, CharStyle};

/// Returns the properties of the selection, or of what would be typed next, in a text styled like `whole`.
pub fn at_selection(buffer: &Buffer, whole: &TextContent) -> [StyleProperty; 7] {
    let own = buffer.typing_style();
    let paragraph = buffer.rich_text().paragraph_style_at(buffer.selection().start);
    whole.styles().map(|property| match property {
        StyleProperty::Color(color) => StyleProperty::Color(own.color.unwrap_or(color)),
        StyleProperty::FontSize(size) => StyleProperty::FontSize(size * own.size_factor()),
        StyleProperty::Font(font) => StyleProperty::Font(own.font.unwrap_or(font)),
        StyleProperty::Bold(_) => StyleProperty::Bold(own.bold.unwrap_or(is_bold_by_default(buffer, whole))),
        StyleProperty::Italic(italic) => StyleProperty::Italic(own.italic.unwrap_or(italic)),
        StyleProperty::Align(align) => StyleProperty::Align(paragraph.align.unwrap_or(align)),
        other => other,
    })
}

/// Returns whether setting a property is meant for a part of the text.
///
/// With nothing selected, bold and italic are for what is typed next. The other properties are for all of the
/// text, unless it already mixes their values.
pub fn is_for_part(buffer: &Buffer, property: StyleProperty) -> bool {
    let text = buffer.rich_text();
    let selection = buffer.selection();
    let any_span = |has_value: fn(&CharStyle) -> bool| text.spans().iter().any(|span| has_value(&span.style));
    let is_mixed = match property {
        StyleProperty::Bold(_) | StyleProperty::Italic(_) => true,
        StyleProperty::Color(_) => any_span(|style| style.color.is_some()),
        StyleProperty::FontSize(_) => any_span(|style| style.scale.is_some()),
        StyleProperty::Font(_) => any_span(|style| style.font.is_some()),
        StyleProperty::Align(_) => text.paragraphs().any(|paragraph| paragraph.style.align.is_some()),
        _ => return false,
    };
    match property {
        // Otherwise a text that begins with a bold word could not have a plain one after it.
        StyleProperty::Bold(_) | StyleProperty::Italic(_) if text.is_empty() => true,
        _ if selection.len() == text.len() => false,
        _ => !selection.is_empty() || is_mixed,
    }
}

/// Sets a property of the selection, or of what is typed next, in a text styled like `whole`.
pub fn set_for_part(buffer: &mut Buffer, whole: &TextContent, property: StyleProperty) {
    fn unless<T: PartialEq>(value: T, inherited: T) -> Option<T> {
        (value != inherited).then_some(value)
    }
    let typography = whole.typography;
    let is_bold = is_bold_by_default(buffer, whole);
    match property {
        StyleProperty::Color(color) => {
            buffer.restyle(|style| style.color = unless(color, whole.text_color.opaque()))
        }
        StyleProperty::FontSize(size) => {
            buffer.restyle(|style| style.scale = unless(size / typography.font_size, 1.0))
        }
        StyleProperty::Font(font) => buffer.restyle(|style| style.font = unless(font, typography.font)),
        StyleProperty::Bold(bold) => buffer.restyle(|style| style.bold = unless(bold, is_bold)),
        StyleProperty::Italic(italic) => {
            buffer.restyle(|style| style.italic = unless(italic, typography.italic))
        }
        StyleProperty::Align(align) => {
            let selection = buffer.selection();
            buffer.rewrite(selection.clone(), |text| {
                text.restyle_paragraphs(selection, |style| style.align = unless(align, typography.align));
            });
        }
        _ => {}
    }
}

fn is_bold_by_default(buffer: &Buffer, whole: &TextContent) -> bool {
    let paragraph = buffer.rich_text().paragraph_style_at(buffer.selection().start);
    whole.typography.bold || paragraph.kind.heading_level().is_some()
}
