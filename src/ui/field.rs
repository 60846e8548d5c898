//! A one-line text field.

use crate::input::{Chord, Key};
use crate::text::{Buffer, Reach};

const MAX_BYTES: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextField(pub Buffer);

impl TextField {
    /// Makes a field that holds `text`, selected so that typing replaces it.
    pub fn with_text(text: impl Into<String>) -> Self {
        Self(Buffer::selecting(text.into()))
    }

    /// Makes a field that holds `text`, with the caret after it.
    pub fn ending_with(text: String) -> Self {
        let mut field = Self::with_text(text);
        field.0.move_to(usize::MAX, false);
        field
    }

    pub fn text(&self) -> &str {
        self.0.text()
    }

    /// Returns whether the caret is after all of the text, with nothing selected.
    pub fn is_at_end(&self) -> bool {
        self.0.selection().start == self.text().len()
    }

    /// Returns a copy that has a dot for each character.
    pub fn masked(&self) -> Self {
        const DOT: &str = "•";
        let in_dots = |offset: usize| DOT.len() * self.text()[..offset].chars().count();
        let mut masked = Self::with_text(DOT.repeat(self.text().chars().count()));
        masked.0.select(in_dots(self.0.selection().start)..in_dots(self.0.selection().end));
        masked
    }

    pub fn insert(&mut self, typed: &str) {
        let room = MAX_BYTES.saturating_sub(self.text().len());
        self.0.insert(
            &typed.chars().filter(|character| !character.is_control()).take(room).collect::<String>(),
        );
    }

    /// Handles a key, and returns whether it meant anything here.
    pub fn press(&mut self, Chord { key, modifiers }: Chord) -> bool {
        let reach = if modifiers.ctrl { Reach::Word } else { Reach::Grapheme };
        match key {
            Key::Char('a') if modifiers.ctrl => self.0.select(0..usize::MAX),
            Key::Backspace | Key::Delete => self.0.delete(key == Key::Delete, reach),
            Key::Left | Key::Right => self.0.step(key == Key::Right, reach, modifiers.shift),
            Key::Home => self.0.move_to(0, modifiers.shift),
            Key::End => self.0.move_to(usize::MAX, modifiers.shift),
            _ => return false,
        }
        true
    }
}
