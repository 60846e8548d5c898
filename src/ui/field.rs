use unicode_segmentation::UnicodeSegmentation;

use crate::input::{Chord, Key};

const LONGEST: usize = 4096;

/// One line of text being typed. Either all of it is selected or none is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    pub text: String,
    /// In bytes.
    pub caret: usize,
    pub selected: bool,
}

impl Field {
    /// Holds `text`, selected so that typing replaces it.
    pub fn suggesting(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { caret: text.len(), selected: !text.is_empty(), text }
    }

    pub fn insert(&mut self, typed: &str) {
        if self.selected {
            *self = Self::default();
        }
        let typed: String = typed
            .chars()
            .filter(|character| !character.is_control())
            .take(LONGEST.saturating_sub(self.text.len()))
            .collect();
        self.text.insert_str(self.caret, &typed);
        self.caret += typed.len();
    }

    /// Answers whether the key meant anything here.
    pub fn press(&mut self, Chord { key, modifiers }: Chord) -> bool {
        let (before, after) = self.text.split_at(self.caret);
        let (back, forth) = if modifiers.ctrl {
            (
                before.unicode_word_indices().next_back().map_or(0, |(start, _)| start),
                after.unicode_word_indices().next().map_or(after.len(), |(start, word)| start + word.len()),
            )
        } else {
            (
                before.grapheme_indices(true).next_back().map_or(0, |(start, _)| start),
                after.graphemes(true).next().map_or(0, str::len),
            )
        };
        let [back, forth] = if self.selected { [0, self.text.len()] } else { [back, self.caret + forth] };
        match key {
            Key::Char('a') if modifiers.ctrl => {
                *self = Self::suggesting(std::mem::take(&mut self.text));
                return true;
            }
            Key::Backspace | Key::Delete if self.selected => *self = Self::default(),
            Key::Backspace => self.text.replace_range(back..std::mem::replace(&mut self.caret, back), ""),
            Key::Delete => self.text.replace_range(self.caret..forth, ""),
            Key::Left => self.caret = back,
            Key::Right => self.caret = forth,
            Key::Home => self.caret = 0,
            Key::End => self.caret = self.text.len(),
            _ => return false,
        }
        self.selected = false;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_replaces_a_suggestion_and_keys_move_by_whole_characters_and_words() {
        let mut field = Field::suggesting("Untitled");
        field.insert("big cafe\u{301}\n 👩‍🔬");
        for chord in ["Backspace", "Left", "Left", "Delete", "Ctrl+Backspace"] {
            assert!(field.press(chord.parse().unwrap()));
        }
        field.insert("idea");
        assert_eq!(field.text, "big idea ");
    }
}
