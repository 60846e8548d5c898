//! Arabic and Hebrew within a formula.
//!
//! RaTeX sets characters one by one from left to right, which would reverse a word and leave its letters
//! unjoined. It is therefore given one character in place of each phrase, and Skia shapes the phrase.

use std::ops::RangeInclusive;

use skia_safe::textlayout::{ParagraphBuilder, ParagraphStyle, TextStyle};
use skia_safe::{Path, PathBuilder};
use unicode_bidi::{BidiClass, bidi_class};

use super::FontFamily;
use super::fonts::font_collection;

/// The characters that stand for phrases. They read from right to left themselves, so the source has none left.
const PLACEHOLDERS: RangeInclusive<char> = '\u{671}'..='\u{6d3}';

#[derive(Default)]
pub struct RtlPhrases(Vec<(char, String)>);

impl RtlPhrases {
    /// Returns the phrases of a source, and the source with a placeholder for each.
    pub fn extract(mut tex: &str) -> (Self, String) {
        let is_rtl = |character| matches!(bidi_class(character), BidiClass::R | BidiClass::AL);
        let is_within =
            |character| is_rtl(character) || character == ' ' || bidi_class(character) == BidiClass::NSM;
        let mut phrases = Vec::new();
        let mut source = String::new();
        for placeholder in PLACEHOLDERS {
            let Some(start) = tex.find(is_rtl) else { break };
            let (before, rest) = tex.split_at(start);
            let phrase =
                rest[..rest.find(|character| !is_within(character)).unwrap_or(rest.len())].trim_end();
            source.extend(before.chars().chain([placeholder]));
            phrases.push((placeholder, phrase.into()));
            tex = &rest[phrase.len()..];
        }
        (Self(phrases), source + tex)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the outline of the phrase that `character` stands for, from its baseline, and the phrase's width.
    pub fn outline(&self, character: char, font_size: f32) -> Option<(Path, f32)> {
        let (_, phrase) = self.0.iter().find(|(placeholder, _)| *placeholder == character)?;
        let mut style = TextStyle::new();
        style.set_font_families(&FontFamily::Serif.families()).set_font_size(font_size);
        let mut builder = ParagraphBuilder::new(&ParagraphStyle::new(), font_collection());
        let mut paragraph = builder.push_style(&style).add_text(phrase).build();
        paragraph.layout(f32::MAX);
        let mut outline = PathBuilder::new();
        // Skia's own `get_path_at` misplaces the runs of such a line.
        paragraph.visit(|_, run| {
            let Some(run) = run else { return };
            for (&glyph, position) in run.glyphs().iter().zip(run.positions()) {
                let path = run.font().get_path(glyph).unwrap_or_default();
                outline.add_path(&path.with_offset((run.origin().x + position.x, position.y)), None);
            }
        });
        Some((outline.detach(), paragraph.max_intrinsic_width()))
    }
}
