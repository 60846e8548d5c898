//! Joins lines of text into paragraphs. Distances are in ems.

use super::lines::{Line, is_parallel, is_unspaced};

/// This marks where a word was broken at the end of a line. The word may have a hyphen of its own there.
pub const SOFT_HYPHEN: char = '\u{ad}';
const HYPHENS: [char; 3] = ['-', '\u{2010}', SOFT_HYPHEN];

/// The greatest distance between two baselines of a paragraph.
const MAX_LINE_SPACING: f64 = 1.7;
/// A line whose font is this much larger or smaller starts a paragraph.
const MAX_SIZE_RATIO: f64 = 1.15;
/// After the end of a sentence, a line that is indented this much starts a paragraph.
const MIN_INDENT: f64 = 0.8;
/// A sentence that ends this far short of the end of the next line ends its paragraph.
const MIN_SHORTFALL: f64 = 2.0;

/// Returns the text of all the lines, with a line break only after each paragraph, and the offset at which each
/// line begins in it.
pub fn join(lines: &[Line]) -> (String, Vec<usize>) {
    let mut text = String::new();
    let mut starts = Vec::new();
    for paragraph in lines.chunk_by(is_continued_by) {
        for (index, line) in paragraph.iter().enumerate() {
            if index > 0 {
                end_line(&mut text, &line.text);
            }
            starts.push(text.len());
            text += &line.text;
        }
        text.push('\n');
    }
    (text, starts)
}

fn is_continued_by(line: &Line, next: &Line) -> bool {
    let em = line.span.font_size;
    let size_ratio = (next.span.font_size / em).max(em / next.span.font_size);
    let is_contents_entry =
        line.text.trim_end_matches(char::is_alphanumeric).replace(' ', "").ends_with("....");
    if !is_parallel(&line.span, &next.span) || size_ratio > MAX_SIZE_RATIO || is_contents_entry {
        return false;
    }
    // The rest of a word may be anywhere, even at the top of the next column.
    if before_hyphen(&line.text).is_some() && next.text.starts_with(char::is_lowercase) {
        return true;
    }
    let start = line.span.offset_to(next.span.origin) / em;
    let end = start.x + next.span.width / em;
    let width = line.span.width / em;
    let is_just_below = start.y > 0.0 && start.y <= MAX_LINE_SPACING && start.x < width && end > 0.0;
    let ends_sentence = line.text.ends_with(['.', '!', '?', ':', '。']);
    is_just_below && !(ends_sentence && (start.x > MIN_INDENT || end - width > MIN_SHORTFALL))
}

/// Puts a space or a hyphen between the `text` so far and the next `line`.
fn end_line(text: &mut String, line: &str) {
    if let Some(stem) = before_hyphen(text) {
        // "Anglo-Saxon" and "COVID-19" keep their hyphens.
        let is_one_word = line.starts_with(char::is_lowercase)
            || (stem.ends_with(char::is_uppercase) && line.starts_with(char::is_uppercase));
        text.pop();
        text.push(if is_one_word { SOFT_HYPHEN } else { '-' });
    } else if text.ends_with(|last| !(is_unspaced(last) && line.starts_with(is_unspaced))) {
        text.push(' ');
    }
}

/// Returns the text without its last character, if that is a hyphen after a letter.
fn before_hyphen(text: &str) -> Option<&str> {
    text.strip_suffix(HYPHENS).filter(|stem| stem.ends_with(char::is_alphabetic))
}
