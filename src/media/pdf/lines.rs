//! Groups a page's glyphs into lines of text. Distances are in ems.

use glam::DVec2;
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::glyphs::Glyph;

/// A PDF need not have spaces, so a gap of this width parts two words.
const WORD_GAP: f64 = 0.15;
/// A wider gap parts two columns, or the cells of a table.
const COLUMN_GAP: f64 = 2.5;
/// A superscript or a subscript is at most this far from the baseline.
const MAX_BASELINE_SHIFT: f64 = 0.6;
/// The cosine of the largest angle between two glyphs of a line.
const MIN_ALIGNMENT: f64 = 0.95;

/// Accents that TeX draws as glyphs of their own, each with the combining mark that it stands for.
const ACCENTS: [(&str, char); 11] = [
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¯", '\u{304}'),
    ("˘", '\u{306}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30a}'),
    ("ˇ", '\u{30c}'),
    ("¸", '\u{327}'),
];

pub struct Line {
    /// The text in reading order, which is never empty.
    pub text: String,
    /// Where each character of the text begins and ends, along the baseline from the origin of `span`.
    pub extents: Vec<[f32; 2]>,
    /// A glyph that spans the whole line, with the font size that most of the line has.
    pub span: Glyph,
}

/// A glyph's text or a gap between words, and where it begins and ends along the baseline.
#[derive(Clone)]
struct Piece {
    text: String,
    extent: [f32; 2],
}

pub fn lines(glyphs: Vec<Glyph>) -> Vec<Line> {
    attach_accents(glyphs).chunk_by_mut(is_on_same_line).filter_map(line_of).collect()
}

pub fn is_parallel(a: &Glyph, b: &Glyph) -> bool {
    a.direction.dot(b.direction) > MIN_ALIGNMENT
}

/// Returns whether a character is Chinese or Japanese, which are written without spaces.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{2e80}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff9f}')
}

fn is_on_same_line(previous: &Glyph, next: &Glyph) -> bool {
    let em = previous.font_size.max(next.font_size);
    let offset = previous.offset_to(next.origin);
    is_parallel(previous, next)
        && offset.y.abs() < MAX_BASELINE_SHIFT * em
        && (offset.x - previous.width).abs() < COLUMN_GAP * em + next.width
}

/// Joins each accent to the letter that it is drawn over.
fn attach_accents(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let combine = |accent: &Glyph, letter: &Glyph| {
        let (_, mark) = ACCENTS.iter().find(|(text, _)| *text == accent.text)?;
        let centre = letter.offset_to(accent.origin.midpoint(accent.end()));
        let is_over = (0.0..letter.width).contains(&centre.x) && centre.y.abs() < letter.font_size;
        is_over.then(|| Glyph { text: format!("{}{mark}", letter.text.replace('ı', "i")), ..letter.clone() })
    };
    let mut joined: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for glyph in glyphs {
        if let Some(last) = joined.last_mut()
            && let Some(accented) = combine(last, &glyph).or_else(|| combine(&glyph, last))
        {
            *last = accented;
        } else {
            joined.push(glyph);
        }
    }
    joined
}

fn line_of(glyphs: &mut [Glyph]) -> Option<Line> {
    let is_right_to_left = |letter| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL);
    let is_bidirectional = glyphs.iter().any(|glyph| glyph.text.chars().any(is_right_to_left));
    if is_bidirectional {
        let direction = glyphs[0].direction;
        glyphs.sort_by(|a, b| a.origin.dot(direction).total_cmp(&b.origin.dot(direction)));
    }
    let visible: Vec<&Glyph> = glyphs.iter().filter(|glyph| !glyph.text.trim().is_empty()).collect();
    let first = *visible.first()?;
    let piece = |text: &str, ends: [DVec2; 2]| Piece {
        text: text.into(),
        extent: ends.map(|end| first.offset_to(end).x as f32),
    };
    let mut pieces = vec![piece(&glyphs[0].text, [glyphs[0].origin, glyphs[0].end()])];
    for [previous, next] in glyphs.array_windows() {
        if is_word_break(previous, next) {
            pieces.push(piece(" ", [previous.end(), next.origin]));
        }
        pieces.push(piece(&next.text, [next.origin, next.end()]));
    }
    if is_bidirectional {
        pieces = in_reading_order(&pieces);
    }
    let (text, extents) = characters_of(pieces);
    let mut sizes: Vec<f64> = visible.iter().map(|glyph| glyph.font_size).collect();
    sizes.sort_by(f64::total_cmp);
    let width = visible.iter().map(|glyph| first.offset_to(glyph.end()).x).fold(0.0, f64::max);
    let span = Glyph { text: String::new(), width, font_size: sizes[sizes.len() / 2], ..*first };
    (!text.is_empty()).then_some(Line { text, extents, span })
}

fn is_word_break(previous: &Glyph, next: &Glyph) -> bool {
    let gap = (previous.offset_to(next.origin).x - previous.width) / previous.font_size.max(next.font_size);
    // Justifying Chinese or Japanese spreads its characters apart.
    let is_spread = previous.text.ends_with(is_unspaced) && next.text.starts_with(is_unspaced);
    gap > if is_spread { 1.0 } else { WORD_GAP }
}

/// Reorders the pieces of a line that has Arabic or Hebrew in it, given from left to right.
fn in_reading_order(pieces: &[Piece]) -> Vec<Piece> {
    let initials: String = pieces.iter().map(|piece| piece.text.chars().next().unwrap_or(' ')).collect();
    let info = ParagraphBidiInfo::new(&initials, None);
    let levels = info.reordered_levels_per_char(0..initials.len());
    ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|index| pieces[index].clone()).collect()
}

/// Returns a line's text, with single spaces, and the extent of each character. The letters of a ligature
/// share its width.
fn characters_of(mut pieces: Vec<Piece>) -> (String, Vec<[f32; 2]>) {
    pieces.dedup_by(|next, previous| {
        let is_mark = next.text.starts_with(is_combining_mark);
        if is_mark {
            previous.text += &next.text;
        }
        is_mark
    });
    let mut characters: Vec<(char, [f32; 2])> = Vec::new();
    for Piece { text, extent: [start, end] } in pieces {
        let plain = spelled_out(&text);
        let width = (end - start) / plain.len() as f32;
        for (index, character) in plain.into_iter().enumerate() {
            if character != ' ' || characters.last().is_some_and(|(last, _)| *last != ' ') {
                characters.push((character, [index, index + 1].map(|edge| start + edge as f32 * width)));
            }
        }
    }
    characters.pop_if(|(last, _)| *last == ' ');
    characters.into_iter().unzip()
}

/// Spells out ligatures, and leaves only plain spaces and no control characters.
fn spelled_out(text: &str) -> Vec<char> {
    let mut plain = Vec::new();
    for character in text.nfc() {
        match character {
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => plain.extend(character.nfkc()),
            _ if character.is_whitespace() => plain.push(' '),
            _ if character.is_control() => {}
            _ => plain.push(character),
        }
    }
    plain
}
