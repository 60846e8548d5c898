//! The edits that are special to a formula's source: templates, and the slots in them.

use std::ops::Range;

use super::formula_tokens::{Kind, SLOT, Token, template_round, tokens};
use crate::input::Step;
use crate::text::{Buffer, Reach};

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
        Some(script) if follows_operand && !ends_in_script(&buffer.text()[..selection.start], script) => {
            script.into()
        }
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

/// Moves to the next place at which a symbol can go, and selects any slot that it passes.
pub fn step(buffer: &mut Buffer, direction: Step) {
    let tokens = tokens(buffer.text());
    let selection = buffer.selection();
    let is_stop = |index: usize| {
        let kind_at = |index: usize| tokens.get(index).map(|token| token.kind);
        let before = index.checked_sub(1).and_then(kind_at);
        let is_between_groups =
            before == Some(Kind::Close) && buffer.text()[start_of(&tokens, index)..].starts_with('{');
        // A slot is selected as a whole, so the places on both of its sides are one.
        !matches!(before, Some(Kind::Head | Kind::Slot)) && !is_between_groups
    };
    let mut stops = (0..=tokens.len()).filter(|&index| is_stop(index));
    let stop = match direction {
        Step::Next => stops.find(|&index| start_of(&tokens, index) > selection.start),
        Step::Previous => stops.rfind(|&index| start_of(&tokens, index) < selection.start),
    };
    if let Some(index) = stop {
        buffer.move_to(start_of(&tokens, index), false);
        select_slot(
            buffer,
            tokens.get(index).filter(|token| token.kind == Kind::Slot).map(|token| token.range.start),
        );
    }
}

/// Erases the symbol before the caret, or a template that has nothing in it. Anything else would break the
/// formula, so it moves back instead.
pub fn erase_symbol(buffer: &mut Buffer) {
    let tokens = tokens(buffer.text());
    let selection = buffer.selection();
    let index = tokens.partition_point(|token| token.range.start < selection.start);
    let kind_at = |index: usize| tokens.get(index).map(|token| token.kind);
    if !selection.is_empty() && kind_at(index) != Some(Kind::Slot) {
        return buffer.delete(false, Reach::Grapheme);
    }
    let is_blank =
        |template: &Range<usize>| tokens[template.clone()].iter().all(|token| token.kind != Kind::Symbol);
    if let Some(template) = template_round(buffer.text(), &tokens, index).filter(is_blank) {
        buffer.select(tokens[template.start].range.start..tokens[template.end - 1].range.end);
        buffer.insert("");
    } else if index > 0 && kind_at(index - 1) == Some(Kind::Symbol) {
        let start = tokens[index - 1].range.start;
        let empties_group =
            index > 1 && kind_at(index - 2) == Some(Kind::Open) && kind_at(index) == Some(Kind::Close);
        buffer.select(start..selection.start);
        buffer.insert(&String::from_iter(empties_group.then_some(SLOT)));
        select_slot(buffer, empties_group.then_some(start));
    } else {
        step(buffer, Step::Previous);
    }
}

fn start_of(tokens: &[Token], index: usize) -> usize {
    index.checked_sub(1).map_or(0, |previous| tokens[previous].range.end)
}

/// Returns whether `tex` ends in the kind of power or index that `script` begins with.
fn ends_in_script(tex: &str, script: &str) -> bool {
    let tokens = tokens(tex);
    let template = tokens
        .len()
        .checked_sub(1)
        .filter(|&last| tokens[last].kind == Kind::Close)
        .and_then(|last| template_round(tex, &tokens, last));
    template.is_some_and(|template| script.starts_with(tex[tokens[template.start].range.clone()].trim_end()))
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
