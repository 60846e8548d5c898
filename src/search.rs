//! Finding typed text on a board, whatever its case and accents.

use std::ops::Range;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::geometry::Rect;
use crate::model::{Id, Item, Scene};

/// The text of one item: a text, a note, a label or a frame's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub item: Id,
    pub text: String,
    /// Where the text is on the board.
    pub bounds: Rect,
    /// The number of the page that it is on, from 1.
    pub page: Option<u32>,
}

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
        let (ellipsis, start) = before.map_or(("", 0), |(start, _)| ("…", start));
        let text: String =
            [ellipsis].into_iter().chain(line[start..].graphemes(true).take(MAX_GRAPHEMES)).collect();
        Self { matches: query.ranges_in(&text), text }
    }
}

/// Returns the visible items whose text contains `phrase`, from the top down.
pub fn find(scene: &Scene, phrase: &str) -> Vec<Id> {
    let phrase = normalize(phrase);
    if phrase.is_empty() {
        return Vec::new();
    }
    let found = items_with_text(scene).into_iter().filter(|item| normalize(item.text()).contains(&phrase));
    found.map(|item| item.id).collect()
}

/// Returns all of the visible text on a board, from the top down.
pub fn passages(scene: &Scene) -> Vec<Passage> {
    let page_numbers: FxHashMap<Id, u32> = scene.pages().into_iter().map(|page| page.id).zip(1..).collect();
    let page_at = |point| {
        let mut number = None;
        scene.any_in(Rect::around(point, 0.0), |item| {
            number = page_numbers.get(&item.id).copied();
            number.is_some()
        });
        number
    };
    let passage = |item: &Item| {
        let bounds = item.geometry().text_corners().map_or(item.bounds, Rect::enclosing);
        Passage { item: item.id, text: item.text().into(), bounds, page: page_at(bounds.centre()) }
    };
    items_with_text(scene).into_iter().map(passage).collect()
}

/// Returns `text` in lower case, with no accents and with single spaces.
pub fn normalize(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn items_with_text(scene: &Scene) -> Vec<&Item> {
    let items = scene.intersecting(Rect::EVERYTHING).into_iter().map(|item| &**item);
    let mut items: Vec<_> = items.filter(|item| !item.text().is_empty() && scene.is_visible(item)).collect();
    items.sort_by(|a, b| {
        a.bounds.min.y.total_cmp(&b.bounds.min.y).then(a.bounds.min.x.total_cmp(&b.bounds.min.x))
    });
    items
}

/// Removes case and accents.
fn fold(text: &str) -> String {
    let unaccented: String = text.nfkd().filter(|&character| !is_accent(character)).collect();
    let lower_case = unaccented.to_uppercase().to_lowercase();
    // Unicode does not split these letters into a plain one and a mark.
    let plain = lower_case.chars().map(|letter| match letter {
        'ς' => 'σ',
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        letter if letter.is_control() => ' ',
        letter => letter,
    });
    plain.nfc().collect()
}

/// Returns whether a combining mark is one that people leave out when they type. Others make a different
/// word, as the voicing marks of Japanese and the vowel signs of Indian scripts do.
fn is_accent(mark: char) -> bool {
    matches!(
        mark,
        // These are the marks of Latin, Greek and Cyrillic letters.
        '\u{0300}'..='\u{036f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}'
        // These are the vowel points of Hebrew and Arabic.
        | '\u{0591}'..='\u{05bd}' | '\u{05bf}' | '\u{05c1}' | '\u{05c2}' | '\u{064b}'..='\u{065f}' | '\u{0670}'
        // These choose between forms of one character.
        | '\u{fe00}'..='\u{fe0f}'
    )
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
