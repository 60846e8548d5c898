//! Finding a phrase in a text, as the find bar does.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::media::pdf::SOFT_HYPHEN;
use crate::text::fold;

/// Words that must follow each other. Case, accents, the kind of quotation marks and the hyphens within words
/// do not count, since a PDF does not say whether the hyphen at a line's end belongs to its word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase(String);

/// A text that has been made ready for many searches.
#[derive(Clone, Debug)]
pub struct FoldedText(String);

impl FoldedText {
    pub fn new(text: &str) -> Self {
        let mut folded = String::with_capacity(text.len());
        fold_graphemes(text, &mut folded, |_, _| {});
        Self(folded)
    }
}

impl Phrase {
    pub fn new(typed: &str) -> Self {
        let FoldedText(folded) = FoldedText::new(typed);
        // A hyphen that has just been typed may be within a word.
        let in_word = folded.strip_suffix('-').filter(|start| start.ends_with(char::is_alphabetic));
        Self(in_word.unwrap_or(&folded).trim().into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the number of ranges that `ranges_in` would find.
    pub fn count_in(&self, FoldedText(text): &FoldedText) -> usize {
        if self.is_empty() { 0 } else { text.matches(&self.0).count() }
    }

    /// Returns the range of the bytes of `text` at each place where it occurs.
    pub fn ranges_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut folded = String::new();
        // This holds, for each byte of `folded`, the grapheme of `text` that it came from.
        let mut origins = Vec::new();
        fold_graphemes(text, &mut folded, |length, grapheme| origins.resize(length, grapheme));
        let found = folded.match_indices(&self.0).filter(|_| !self.is_empty());
        found.map(|(start, phrase)| origins[start].start..origins[start + phrase.len() - 1].end).collect()
    }
}

/// Appends `text` to `folded`, and reports the length so far after each grapheme, with the grapheme's range.
fn fold_graphemes(text: &str, folded: &mut String, mut report: impl FnMut(usize, Range<usize>)) {
    for (start, grapheme) in text.grapheme_indices(true) {
        let end = start + grapheme.len();
        let is_in_word =
            || text[..start].ends_with(char::is_alphabetic) && text[end..].starts_with(char::is_alphabetic);
        match grapheme.chars().next().unwrap_or_default() {
            SOFT_HYPHEN => {}
            '-' | '\u{2010}' if is_in_word() => {}
            '\u{2010}' | '–' | '−' => folded.push('-'),
            '‘' | '’' => folded.push('\''),
            '“' | '”' => folded.push('"'),
            space if space.is_whitespace() => folded.extend(Some(' ').filter(|_| !folded.ends_with(' '))),
            ascii if grapheme.len() == 1 => folded.push(ascii.to_ascii_lowercase()),
            _ => folded.push_str(&fold(grapheme)),
        }
        report(folded.len(), start..end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_across_broken_words_and_lines() {
        let text = "Euler’s well\u{ad}known  FOR\u{ad}MULA\nfor x-1, café";
        for (typed, expected) in [
            ("euler's well-known formula", &["Euler’s well\u{ad}known  FOR\u{ad}MULA"][..]),
            ("mula for", &["MULA\nfor"]),
            ("for", &["FOR", "for"]),
            ("well-", &["well"]),
            ("x1", &[]),
            ("CAFE ", &["café"]),
            (" ", &[]),
        ] {
            let phrase = Phrase::new(typed);
            assert_eq!(
                Vec::from_iter(phrase.ranges_in(text).into_iter().map(|range| &text[range])),
                expected
            );
            assert_eq!(phrase.count_in(&FoldedText::new(text)), expected.len());
        }
    }
}
