//! Cuts a long paragraph into segments that are shaped separately, so that a key reshapes little of it.
//!
//! Where a cut falls depends only on the text around it. After an edit the later cuts therefore fall where
//! they did, and those segments are found in the caches.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::TextPaint;
use super::shaping::{self, Source, Style};

/// A paragraph of up to this many bytes is shaped whole.
const MAX_WHOLE_BYTES: usize = 1024;
/// A cut is chosen among the places in this many bytes.
const WINDOW_BYTES: usize = 512;
/// The text that decides how good a place is for a cut.
const CONTEXT_BYTES: usize = 16;

/// Returns the segments of a paragraph. If it wraps, each is some whole lines, and otherwise part of the line.
pub fn split(paragraph: &Source, wrap: Option<f32>) -> Vec<Range<usize>> {
    let Source { text, style, .. } = *paragraph;
    // Tab stops are measured from the start of the line.
    let can_be_cut = wrap.is_some() || !text.contains('\t');
    let mut segments = Vec::new();
    let mut start = 0;
    let mut window_bytes = WINDOW_BYTES;
    while can_be_cut && text.len() - start > MAX_WHOLE_BYTES.max(window_bytes) {
        let window = paragraph.slice(start..text.floor_char_boundary(start + window_bytes));
        let mut places = match wrap {
            Some(width) => line_starts(&window, width),
            None => word_starts(window.text, style),
        };
        let is_math =
            |offset| window.spans.iter().any(|span| span.style.math && span.range.contains(&offset));
        places.retain(|&place| !(is_math(place - 1) && is_math(place)));
        let rest = &text.as_bytes()[start..];
        let rank = |&place: &usize| xxh3_64(&rest[place..rest.len().min(place + CONTEXT_BYTES)]);
        // Of equally good places, as in a text that repeats itself, the last makes the fewest segments.
        match places.into_iter().rev().min_by_key(rank) {
            Some(cut) => {
                segments.push(start..start + cut);
                start += cut;
                window_bytes = WINDOW_BYTES;
            }
            None => window_bytes *= 4,
        }
    }
    segments.push(start..text.len());
    segments
}

fn line_starts(window: &Source, width: f32) -> Vec<usize> {
    let mut starts = shaping::measure(window, width, TextPaint::default()).line_starts.to_vec();
    // The window may end inside a word, which would have begun the last line if it were whole.
    starts.pop();
    starts.retain(|&start| {
        window.text.is_char_boundary(start) && is_safe_cut(window.text, start, window.style)
    });
    starts
}

fn word_starts(window: &str, style: Style) -> Vec<usize> {
    let after_spaces = window.match_indices(' ').map(|(space, _)| space + 1);
    let begins_word = |&start: &usize| window[start..].starts_with(char::is_alphabetic);
    after_spaces
        .filter(|start| !style.is_rtl && begins_word(start) && is_safe_cut(window, *start, style))
        .collect()
}

/// Returns whether the last letter before `cut` reads in the paragraph's direction, if there is one. If it
/// did not, the cut could change the order of the punctuation and numbers that follow it.
fn is_safe_cut(text: &str, cut: usize, style: Style) -> bool {
    use unicode_bidi::BidiClass::{AL, L, R};
    let mut classes = text[..cut].chars().rev().map(unicode_bidi::bidi_class);
    cut > 0
        && classes.find(|class| matches!(class, L | R | AL)).is_none_or(|class| (class != L) == style.is_rtl)
}
