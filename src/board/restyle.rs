//! Styles as lists of sides, so that the panel, the tools and copying work alike for every kind.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::{Color, Content, Dash, Figure, Head, Item, Pattern, Route, Ruling, Style};
use crate::ink::Nib;
use crate::text::{Align, Face};

/// One side of a style with its value. Colours keep the opacity that they meet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Restyle {
    Color(Color),
    Width(f64),
    Opacity(u8),
    Nib(Nib),
    Fill(Option<Color>),
    Pattern(Pattern),
    Dash(Dash),
    Sketchy(bool),
    Rounded(bool),
    Route(Route),
    StartHead(Head),
    EndHead(Head),
    FontSize(f64),
    Font(Face),
    Bold(bool),
    Italic(bool),
    Align(Align),
    /// Of a note's paper.
    Tint(Color),
    Ruling(Ruling),
}

impl Restyle {
    pub fn is_same_side(self, other: Self) -> bool {
        discriminant(&self) == discriminant(&other)
    }

    /// Keeps the first value of each side.
    pub fn distinct(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut kept: Vec<Self> = Vec::new();
        for style in all {
            kept.extend(kept.iter().all(|other| !other.is_same_side(style)).then_some(style));
        }
        kept
    }

    pub fn with_width_times(self, factor: f64) -> Self {
        if let Self::Width(width) = self { Self::Width(width * factor) } else { self }
    }
}

impl Style {
    pub fn styles(self) -> [Restyle; 4] {
        [
            Restyle::Color(self.color.opaque()),
            Restyle::Width(self.width),
            Restyle::Opacity(self.color.alpha()),
            Restyle::Nib(self.nib),
        ]
    }

    pub fn restyled(self, to: Restyle) -> Self {
        match to {
            Restyle::Color(color) => Self { color: color.with_alpha(self.color.alpha()), ..self },
            Restyle::Width(width) if width > 0.0 => Self { width, ..self },
            Restyle::Opacity(alpha) => Self { color: self.color.with_alpha(alpha), ..self },
            Restyle::Nib(nib) => Self { nib, ..self },
            _ => self,
        }
    }
}

impl Figure {
    /// Those of its text come last, and only if it has some or `for_typing`.
    pub fn all_styles(&self, for_typing: bool) -> Vec<Restyle> {
        let words = self.words().filter(|(words, _)| for_typing || !words.text.is_empty());
        Restyle::distinct(
            self.styles().into_iter().chain(words.into_iter().flat_map(|(words, _)| words.styles())),
        )
    }

    pub fn apply(&mut self, to: Restyle) {
        self.restyle(to);
        let is_altered = self
            .words()
            .is_some_and(|(words, _)| words.styles().iter().any(|own| own.is_same_side(to) && *own != to));
        if is_altered {
            self.edit_words(&|words| words.restyle(to));
        }
    }
}

impl Item {
    /// With widths in board units.
    pub fn styles(&self) -> Vec<Restyle> {
        match &self.content {
            Content::Stroke(stroke) => {
                stroke.style.styles().map(|style| style.with_width_times(self.scale())).into()
            }
            Content::Figure(figure) => figure.all_styles(false),
        }
    }

    pub fn restyled(&self, to: Restyle) -> Self {
        let mut item = self.clone();
        match &mut item.content {
            Content::Stroke(stroke) => {
                stroke.style = stroke.style.restyled(to.with_width_times(1.0 / self.scale()))
            }
            Content::Figure(figure) => figure.apply(to),
        }
        let keeps_bounds =
            item == *self || matches!(to, Restyle::Color(_) | Restyle::Opacity(_)) && self.ink().is_some();
        if keeps_bounds { item } else { item.measured() }
    }
}
