//! Typed text, bare or on a sticky note.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Kind, TextArea, Words, is_even};
use crate::board::{Color, Restyle};
use crate::geometry::Rect;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// As measured when it was last edited.
    #[serde(default)]
    pub size: DVec2,
    /// Lines break at its width. Otherwise it is as wide as its longest line.
    #[serde(default)]
    pub wraps: bool,
    #[serde(flatten)]
    pub words: Words,
}

impl Text {
    pub fn new(words: Words, wrap: Option<f64>) -> Self {
        Self { size: words.measure(wrap), wraps: wrap.is_some(), words }
    }
}

impl Kind for Text {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    /// A stretch across alone sets where the lines break. Any other scales the text.
    fn stretch(&mut self, by: DVec2) {
        self.words.typography.font_size *= by.y;
        if is_even(by) || (by.x - 1.0).abs() < 1e-9 {
            self.size *= by.y;
        } else {
            *self = Self::new(
                self.words.clone(),
                Some((self.size.x * by.x).max(self.words.typography.font_size)),
            );
        }
    }

    /// Italics and accents lean out of their lines.
    fn reach(&self) -> f64 {
        self.words.typography.font_size * 0.15
    }

    fn words(&self) -> Option<(&Words, TextArea)> {
        Some((
            &self.words,
            TextArea { rect: Rect::at(DVec2::ZERO, self.size), wraps: self.wraps, is_centred: false },
        ))
    }

    fn edit_words(&mut self, edit: &dyn Fn(&mut Words)) {
        edit(&mut self.words);
        self.size = self.words.measure(self.wraps.then_some(self.size.x));
    }
}

/// Keeps its size, and sets its text smaller to fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    pub size: DVec2,
    pub color: Color,
    #[serde(flatten)]
    pub words: Words,
}

impl Default for Note {
    fn default() -> Self {
        Self { size: DVec2::splat(180.0), color: Color::rgb(0xfff0a0), words: Words::label() }
    }
}

impl Note {
    /// How far down its shadow falls.
    pub fn shadow(&self) -> f64 {
        self.size.min_element() / 60.0
    }
}

impl Kind for Note {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, by: DVec2) {
        self.size *= by;
        self.words.typography.font_size *= by.element_product().sqrt();
    }

    fn reach(&self) -> f64 {
        self.shadow()
    }

    fn words(&self) -> Option<(&Words, TextArea)> {
        let rect = Rect::at(DVec2::ZERO, self.size).inflated(-self.size.min_element() / 15.0);
        Some((&self.words, TextArea { rect, wraps: true, is_centred: true }))
    }

    fn edit_words(&mut self, edit: &dyn Fn(&mut Words)) {
        edit(&mut self.words);
    }

    fn styles(&self) -> Vec<Restyle> {
        vec![Restyle::Tint(self.color.opaque())]
    }

    fn restyle(&mut self, to: Restyle) {
        match to {
            Restyle::Tint(color) => self.color = color.with_alpha(self.color.alpha()),
            Restyle::Opacity(alpha) => self.color = self.color.with_alpha(alpha),
            _ => {}
        }
    }
}
