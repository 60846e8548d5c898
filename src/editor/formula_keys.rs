//! The edits that are special to a formula's source: templates, and the slots in them.

use crate::text::{Buffer, Reach};

/// Marks a place in a template that is still to be filled in.
pub const SLOT: char = '□';
/// A template for a power or an index begins with this, unless it goes on what has just been typed.
const BASE: &str = "{□}";

/// Inserts a template, and selects its first slot. Any source that was selected fills that slot instead.
pub fn insert_template(buffer: &mut Buffer, template: &str) {
    let selection = buffer.selection();
    let selected = &buffer.text()[selection.clone()];
    let follows_operand = buffer.text()[..selection.start]
        .trim_end()
        .ends_with(|last: char| last.is_alphanumeric() || ")]}|".contains(last));
    let filled = match template.strip_prefix(BASE) {
        _ if !selected.is_empty() => template.replacen(SLOT, selected, 1),
        Some(script) if follows_operand => script.into(),
        _ => template.into(),
    };
    buffer.insert(&filled);
    if filled.contains(SLOT) {
        select_slot(
            buffer,
            buffer.text()[selection.start..].find(SLOT).map(|offset| selection.start + offset),
        );
    }
}

/// Selects the next slot. If none is left, the caret steps out of the braces that it is in.
pub fn next_slot(buffer: &mut Buffer) {
    let from = buffer.selection().end;
    let rest = &buffer.text()[from..];
    let slot = rest.find(SLOT).map(|offset| from + offset).or_else(|| buffer.text().find(SLOT));
    buffer.move_to(rest.find('}').map_or(usize::MAX, |offset| from + offset + 1), false);
    select_slot(buffer, slot);
}

pub fn previous_slot(buffer: &mut Buffer) {
    let slot = buffer.text()[..buffer.selection().start].rfind(SLOT).or_else(|| buffer.text().rfind(SLOT));
    select_slot(buffer, slot);
}

/// Deletes backwards, taking a command that has been ended with a space as one character.
pub fn erase(buffer: &mut Buffer) {
    let caret = buffer.caret();
    let before_name = buffer.text()[..caret]
        .strip_suffix(' ')
        .map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_alphabetic()));
    if let Some(before_name) = before_name.filter(|before| before.ends_with('\\') && before.len() + 1 < caret)
        && buffer.selection().is_empty()
    {
        buffer.select(before_name.len() - 1..caret);
    }
    buffer.delete(false, Reach::Grapheme);
}

/// Returns whether the caret is between a `\begin` and its `\end`, where Enter begins a line.
pub fn is_in_environment(buffer: &Buffer) -> bool {
    let before = &buffer.text()[..buffer.caret()];
    before.matches(r"\begin{").count() > before.matches(r"\end{").count()
}

fn select_slot(buffer: &mut Buffer, slot: Option<usize>) {
    if let Some(slot) = slot {
        buffer.select(slot..slot + SLOT.len_utf8());
    }
}
