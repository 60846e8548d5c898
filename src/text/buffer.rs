//! An editable text with a caret, a selection and its own undo history.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::{CharStyle, RichText, inline_math};

/// The maximum length of one item's text, which is about 15,000 words.
pub const MAX_BYTES: usize = 100_000;
const MAX_UNDOS: usize = 200;

/// The unit by which the caret moves or deletes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Grapheme,
    Word,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    text: RichText,
    /// The selection runs from the anchor to the caret. Both are byte offsets.
    anchor: usize,
    caret: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buffer {
    state: State,
    undo_stack: Vec<State>,
    redo_stack: Vec<State>,
    /// Whether a word is being typed. Its letters are undone together.
    in_word: bool,
    /// The style that has been chosen for what is typed next. It lasts until the caret moves.
    next_style: Option<CharStyle>,
    /// Whether edits turn `$…$` into formulas.
    pub finds_formulas: bool,
}

impl Buffer {
    /// Returns a buffer with all of `text` selected, so that typing replaces it.
    pub fn selecting(text: impl Into<RichText>) -> Self {
        let text = text.into();
        Self { state: State { anchor: 0, caret: text.len(), text }, ..Self::default() }
    }

    pub fn text(&self) -> &str {
        &self.state.text
    }

    pub fn rich_text(&self) -> &RichText {
        &self.state.text
    }

    pub fn caret(&self) -> usize {
        self.state.caret
    }

    pub fn selection(&self) -> Range<usize> {
        self.state.anchor.min(self.state.caret)..self.state.anchor.max(self.state.caret)
    }

    pub fn select(&mut self, range: Range<usize>) {
        self.move_to(range.start, false);
        self.move_to(range.end, true);
    }

    /// Selects a word, or the source between a formula's dollar signs.
    pub fn select_word_at(&mut self, offset: usize) {
        let formula_at = |at| self.rich_text().extent(at, |style| style.math);
        if let Some(formula) = formula_at(offset).or_else(|| formula_at(offset.saturating_sub(1))) {
            let signs = self.text()[formula.clone()].bytes().take_while(|&byte| byte == b'$').count();
            return self.select(formula.start + signs..formula.end.saturating_sub(signs));
        }
        let words = self.text().split_word_bound_indices().take_while(|(start, _)| *start <= offset);
        self.select(words.last().map_or(0..0, |(start, word)| start..start + word.len()));
    }

    pub fn move_to(&mut self, offset: usize, extends: bool) {
        self.state.caret = self.text().floor_char_boundary(offset);
        self.in_word = false;
        self.next_style = None;
        if !extends {
            self.state.anchor = self.state.caret;
        }
    }

    pub fn step(&mut self, forward: bool, reach: Reach, extends: bool) {
        let selection = self.selection();
        let (before, after) = self.text().split_at(self.caret());
        let offset = match (reach, forward) {
            (Reach::Grapheme, true) if !extends && !selection.is_empty() => selection.end,
            (Reach::Grapheme, false) if !extends && !selection.is_empty() => selection.start,
            (Reach::Grapheme, true) => before.len() + after.graphemes(true).next().map_or(0, str::len),
            (Reach::Grapheme, false) => {
                before.grapheme_indices(true).next_back().map_or(0, |(start, _)| start)
            }
            (Reach::Word, true) => {
                before.len()
                    + after
                        .unicode_word_indices()
                        .next()
                        .map_or(after.len(), |(start, word)| start + word.len())
            }
            (Reach::Word, false) => before.unicode_word_indices().next_back().map_or(0, |(start, _)| start),
        };
        self.move_to(offset, extends);
    }

    /// Returns the style that typed characters would have, which is normally that of the one before them.
    pub fn typing_style(&self) -> CharStyle {
        let text = self.rich_text();
        let selection = self.selection();
        let follows_text =
            selection.is_empty() && selection.start > text.paragraph_range(selection.start).start;
        let inherited = || {
            let style = text.style_at(selection.start - usize::from(follows_text));
            // A link grows only from inside.
            let is_inside = follows_text && text.style_at(selection.start).link == style.link;
            let link = style.link.clone().filter(|_| is_inside || !selection.is_empty());
            CharStyle { link, math: false, ..style.clone() }
        };
        self.next_style.clone().unwrap_or_else(inherited)
    }

    /// Replaces the selection with `typed`. Returns false if some of it did not fit.
    pub fn insert(&mut self, typed: &str) -> bool {
        let style = self.typing_style();
        let fits = self.insert_rich(&RichText::styled(&without_control_characters(typed), &style));
        // A line break has no style to pass on.
        if typed.ends_with('\n') {
            self.next_style = Some(CharStyle { link: None, code: false, ..style });
        }
        fits
    }

    /// Replaces the selection with text that has its own styles. Returns false if some of it did not fit.
    pub fn insert_rich(&mut self, new: &RichText) -> bool {
        let selection = self.selection();
        let room = (MAX_BYTES + selection.len()).saturating_sub(self.text().len());
        let fitting = new.slice(0..new.floor_char_boundary(room));
        if !(fitting.is_empty() && selection.is_empty()) {
            let is_letter = fitting.chars().count() == 1 && !fitting.contains(char::is_whitespace);
            if !(self.in_word && is_letter) {
                self.begin_step();
            }
            let end = selection.start + fitting.len();
            self.state.text.replace_range(selection.clone(), &fitting);
            if self.finds_formulas {
                inline_math::mark(&mut self.state.text, selection.start..end);
            }
            self.move_to(end, false);
            self.in_word = is_letter;
        }
        fitting.len() == new.len()
    }

    /// Changes the style of the selection or, if that is empty, of what is typed next.
    pub fn restyle(&mut self, edit: impl Fn(&mut CharStyle)) {
        let selection = self.selection();
        if selection.is_empty() {
            let mut style = self.typing_style();
            edit(&mut style);
            self.next_style = Some(style);
        } else {
            self.rewrite(selection.clone(), |text| text.restyle(selection, edit));
        }
    }

    /// Edits the text as one step that can be undone, and then selects `selection`.
    pub fn rewrite(&mut self, selection: Range<usize>, edit: impl FnOnce(&mut RichText)) {
        let mut text = self.state.text.clone();
        edit(&mut text);
        if self.finds_formulas {
            inline_math::mark(&mut text, selection.clone());
        }
        if text != self.state.text && text.len() <= MAX_BYTES {
            self.begin_step();
            self.state.text = text;
            self.select(selection);
        }
    }

    fn begin_step(&mut self) {
        self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDOS));
        self.undo_stack.push(self.state.clone());
        self.redo_stack.clear();
    }

    /// Deletes the selection or, if it is empty, the grapheme or word next to the caret.
    pub fn delete(&mut self, forward: bool, reach: Reach) {
        if self.selection().is_empty() {
            self.step(forward, reach, true);
        }
        self.insert("");
    }

    /// Redoes one edit if `forward` is set, and otherwise undoes one. Returns whether there was one.
    pub fn travel(&mut self, forward: bool) -> bool {
        let (from, to) = if forward {
            (&mut self.redo_stack, &mut self.undo_stack)
        } else {
            (&mut self.undo_stack, &mut self.redo_stack)
        };
        self.in_word = false;
        self.next_style = None;
        let Some(restored) = from.pop() else { return false };
        to.push(std::mem::replace(&mut self.state, restored));
        true
    }
}

/// Returns `text` with line feeds for its line breaks, and no other control character but tabs.
pub fn without_control_characters(text: &str) -> String {
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.retain(|character| matches!(character, '\n' | '\t') || !character.is_control());
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grapheme_is_deleted_and_stepped_over_as_a_unit() {
        let mut buffer = Buffer::default();
        buffer.insert("a👩‍👩‍👧e\u{301}");
        buffer.delete(false, Reach::Grapheme);
        assert_eq!(buffer.text(), "a👩‍👩‍👧");
        buffer.step(false, Reach::Grapheme, false);
        assert_eq!(buffer.caret(), 1);
    }

    #[test]
    fn typing_is_undone_by_the_word() {
        let mut buffer = Buffer::default();
        for letter in "one two".chars() {
            assert!(buffer.insert(&letter.to_string()));
        }
        buffer.travel(false);
        assert_eq!(buffer.text(), "one ");
        buffer.travel(true);
        assert_eq!(buffer.text(), "one two");
    }

    #[test]
    fn pasted_text_is_normalised_and_limited() {
        let mut buffer = Buffer::selecting("old");
        assert!(buffer.insert("a\r\nb\0"));
        assert_eq!(buffer.text(), "a\nb");
        assert!(!buffer.insert(&"é".repeat(MAX_BYTES)));
        assert_eq!(buffer.text().len(), MAX_BYTES - 1);
    }
}
