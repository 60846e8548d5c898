//! Matching words in a text, whatever its case and accents.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::text::fold;

/// Words that must all be in a text, in any order. Each may be a part of a longer word, which is how a
/// word is found in Chinese and Japanese, where no spaces mark its ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    words: Vec<String>,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        Self { words: normalize(typed).split_whitespace().map(String::from).collect() }
    }

    /// Returns the words, as `normalize` leaves them.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Returns whether a text that has been normalized has all of the words.
    pub fn matches(&self, normalized: &str) -> bool {
        self.words.iter().all(|word| normalized.contains(word))
    }

    /// Returns the ranges of the bytes of `text` that are any of the words, in order and without overlaps.
    pub fn ranges_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut folded = String::new();
        // This holds, for each byte of `folded`, the grapheme of `text` that it came from.
        let mut origins = Vec::new();
        for (start, grapheme) in text.grapheme_indices(true) {
            folded.push_str(&fold(grapheme));
            origins.resize(folded.len(), start..start + grapheme.len());
        }
        let found = self.words.iter().flat_map(|word| folded.match_indices(word));
        let mut ranges: Vec<_> =
            found.map(|(start, word)| origins[start].start..origins[start + word.len() - 1].end).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, previous| {
            let overlaps = next.start <= previous.end;
            if overlaps {
                previous.end = previous.end.max(next.end);
            }
            overlaps
        });
        ranges
    }
}

/// One line of a text, from a little before the first word that a search has found in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub text: String,
    /// The ranges of the bytes of `text` that are the words.
    pub matches: Vec<Range<usize>>,
}

impl Excerpt {
    pub fn of(text: &str, query: &Query) -> Self {
        const GRAPHEMES_BEFORE: usize = 24;
        const MAX_GRAPHEMES: usize = 160;
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let first = query.ranges_in(&line).first().map_or(0, |range| range.start);
        let before = line[..first].grapheme_indices(true).nth_back(GRAPHEMES_BEFORE);
        let earliest = before.map_or(0, |(offset, _)| offset);
        // It begins with a whole word, unless the match is inside a long one.
        let words = line.unicode_word_indices().map(|(offset, _)| offset);
        let word = words.take_while(|&offset| offset <= first).find(|&offset| offset >= earliest);
        let (ellipsis, start) = if earliest == 0 { ("", 0) } else { ("…", word.unwrap_or(earliest)) };
        let text: String =
            [ellipsis].into_iter().chain(line[start..].graphemes(true).take(MAX_GRAPHEMES)).collect();
        Self { matches: query.ranges_in(&text), text }
    }
}

/// Returns `text` in lower case, with no accents and with single spaces.
pub fn normalize(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(query: &str, text: &str) -> bool {
        Query::new(query).matches(&normalize(text))
    }

    #[test]
    fn case_and_accents_do_not_count() {
        for (query, text) in [
            ("theoreme", "Le THÉORÈME"),
            ("ÉCOLE", "e\u{301}cole"),
            ("strasse", "Straße"),
            ("lodz", "Łódź"),
            ("οδος", "ΟΔΌΣ"),
            ("right angle", "An angle that\nis right"),
            ("定理", "今日は三平方の定理を学ぶ"),
            ("ガイド", "ｶﾞｲﾄﾞ"),
        ] {
            assert!(finds(query, text), "{query} in {text}");
        }
    }

    #[test]
    fn an_excerpt_begins_with_a_whole_word() {
        let excerpt = |text: &str| Excerpt::of(text, &Query::new("parabola")).text;
        assert_eq!(
            excerpt("The discriminant is 16, so the parabola has roots"),
            "…is 16, so the parabola has roots"
        );
        assert_eq!(excerpt("(A parabola)"), "(A parabola)");
    }

    #[test]
    fn marks_that_make_another_word_count() {
        for (query, text) in [("かき", "かぎ"), ("कल", "काल"), ("하", "한"), ("right angle", "right")]
        {
            assert!(!finds(query, text), "{query} in {text}");
        }
    }

    #[test]
    fn ranges_are_of_the_text_as_it_was_written() {
        let text = "Große E\u{301}cole, große";
        let found = Query::new("ecol grosse ross").ranges_in(text);
        assert_eq!(
            Vec::from_iter(found.into_iter().map(|range| &text[range])),
            ["Große", "E\u{301}col", "große"]
        );
    }
}
