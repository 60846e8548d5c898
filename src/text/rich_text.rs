//! A string with styles for its characters and its paragraphs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Deref, Range};

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::style::{self, CharStyle, MAX_INDENT, ParagraphKind, ParagraphStyle, Span};

/// Styled text, which dereferences to its plain text. Offsets are in bytes.
///
/// Equal texts have equal fields: plain stretches have no span, neighbours of one style are one span, and
/// a line break has no style.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RichText {
    text: String,
    spans: Vec<Span>,
    /// The style of each paragraph, up to the last one that is not plain.
    paragraphs: Vec<ParagraphStyle>,
    line_breaks: usize,
}

/// The text between two line breaks.
#[derive(Clone, Debug)]
pub struct Paragraph<'a> {
    pub range: Range<usize>,
    pub style: &'a ParagraphStyle,
    /// Its number, if it is an item of a numbered list.
    pub number: Option<u32>,
}

impl RichText {
    pub fn styled(text: &str, style: &CharStyle) -> Self {
        let mut rich = Self::default();
        rich.push(text, style);
        rich
    }

    /// Returns `text` with every paragraph in one style.
    pub fn in_paragraphs(text: &str, style: &ParagraphStyle) -> Self {
        let mut rich = Self::from(text);
        rich.restyle_paragraphs(0..text.len() + 1, |paragraph| paragraph.clone_from(style));
        rich
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn is_plain(&self) -> bool {
        self.spans.is_empty() && self.paragraphs.is_empty()
    }

    /// Returns the ranges that are not plain, in order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Divides `range` into runs of one style each.
    pub fn runs(&self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, &CharStyle)> {
        style::runs(&self.spans, range)
    }

    /// Returns the style of the character that begins at `offset`.
    pub fn style_at(&self, offset: usize) -> &CharStyle {
        self.runs(offset..offset + 1).next().map_or(CharStyle::PLAIN, |(_, style)| style)
    }

    /// Returns the longest range round the character at `offset` whose styles all pass `test`.
    pub fn extent(&self, offset: usize, test: impl Fn(&CharStyle) -> bool) -> Option<Range<usize>> {
        let index = self.spans.partition_point(|span| span.range.end <= offset);
        let passes = |span: &&Span| test(&span.style);
        let mut extent =
            self.spans.get(index).filter(passes).filter(|span| span.range.start <= offset)?.range.clone();
        for span in self.spans[..index].iter().rev().take_while(passes) {
            extent.start = if span.range.end == extent.start { span.range.start } else { break };
        }
        for span in self.spans[index + 1..].iter().take_while(passes) {
            extent.end = if span.range.start == extent.end { span.range.end } else { break };
        }
        Some(extent)
    }

    pub fn paragraphs(&self) -> impl Iterator<Item = Paragraph<'_>> {
        let styles = self.paragraphs.iter().chain(std::iter::repeat(ParagraphStyle::PLAIN));
        let mut start = 0;
        // This holds the last number at each level of the list that is being read.
        let mut numbers: Vec<Option<u32>> = Vec::new();
        self.text.split('\n').zip(styles).map(move |(line, style)| {
            let range = start..start + line.len();
            start = range.end + 1;
            numbers.resize(if style.kind.is_list() { usize::from(style.indent) + 1 } else { 0 }, None);
            let number = numbers.last_mut().and_then(|last| {
                let next = style.number.unwrap_or(last.unwrap_or(0).saturating_add(1));
                *last = (style.kind == ParagraphKind::Numbered).then_some(next);
                *last
            });
            Paragraph { range, style, number }
        })
    }

    /// Returns the range of the paragraph that holds `offset`, without its line break.
    pub fn paragraph_range(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        start..self.text[offset..].find('\n').map_or(self.text.len(), |length| offset + length)
    }

    pub fn paragraph_style_at(&self, offset: usize) -> &ParagraphStyle {
        self.paragraph_style(self.paragraph_index(offset))
    }

    /// Appends text in one style. Any paragraphs that it begins are plain.
    pub fn push(&mut self, text: &str, style: &CharStyle) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.text.push('\n');
                self.line_breaks += 1;
            }
            let start = self.text.len();
            self.text.push_str(line);
            match self.spans.last_mut() {
                _ if line.is_empty() || style == CharStyle::PLAIN => {}
                Some(last) if last.range.end == start && last.style == *style => {
                    last.range.end = self.text.len()
                }
                _ => self.spans.push(Span { range: start..self.text.len(), style: style.clone() }),
            }
        }
    }

    /// Appends a range of `other` with the styles of its characters, but not those of its paragraphs.
    pub fn push_from(&mut self, other: &Self, range: Range<usize>) {
        for (run, style) in other.runs(range) {
            self.push(&other.text[run], style);
        }
    }

    pub fn set_last_paragraph_style(&mut self, style: ParagraphStyle) {
        if style != *ParagraphStyle::PLAIN || self.paragraphs.len() > self.line_breaks {
            self.paragraphs.resize(self.line_breaks, ParagraphStyle::default());
            self.paragraphs.push(ParagraphStyle { indent: style.indent.min(MAX_INDENT), ..style });
            self.trim_paragraphs();
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = Self::default();
        slice.push_from(self, range.clone());
        let styles = self.paragraphs.iter().skip(self.paragraph_index(range.start));
        slice.paragraphs = styles.take(slice.line_breaks + 1).cloned().collect();
        slice.trim_paragraphs();
        slice
    }

    /// Replaces a range. If `new` has no paragraph styles, its paragraphs continue the one that it lands in.
    pub fn replace_range(&mut self, range: Range<usize>, new: &Self) {
        let [first, last] = [range.start, range.end].map(|offset| self.paragraph_index(offset));
        let begins_line = |offset: usize| offset == 0 || self.text.as_bytes()[offset - 1] == b'\n';
        // Deleting whole paragraphs leaves the next one as it was.
        let kept = self.paragraph_style(if begins_line(range.start) && begins_line(range.end) {
            last
        } else {
            first
        });
        let replaces_line = begins_line(range.start) && self.paragraph_range(range.end).end == range.end;
        let inserted = (0..=new.line_breaks).map(|index| match index {
            0 if new.paragraphs.is_empty()
                || !(replaces_line || (begins_line(range.start) && new.line_breaks > 0)) =>
            {
                kept.clone()
            }
            _ if new.paragraphs.is_empty() => ParagraphStyle { number: None, ..kept.clone() },
            _ => new.paragraph_style(index).clone(),
        });
        let before = (0..first).map(|index| self.paragraph_style(index).clone());
        let after = self.paragraphs.iter().skip(last + 1).cloned();

        let mut result = Self::default();
        result.push_from(self, 0..range.start);
        result.push_from(new, 0..new.len());
        result.push_from(self, range.end..self.len());
        if !(self.paragraphs.is_empty() && new.paragraphs.is_empty()) {
            result.paragraphs = before.chain(inserted).chain(after).collect();
            result.trim_paragraphs();
        }
        *self = result;
    }

    /// Changes the characters to `text`. What is the same at the start and at the end keeps its styles.
    pub fn set_text(&mut self, text: &str) {
        let same = |(ours, theirs): &(char, char)| ours == theirs;
        let length = |(character, _): (char, char)| character.len_utf8();
        let prefix: usize = self.chars().zip(text.chars()).take_while(same).map(length).sum();
        let tails = self[prefix..].chars().rev().zip(text[prefix..].chars().rev());
        let suffix: usize = tails.take_while(same).map(length).sum();
        let old = prefix..self.len() - suffix;
        let is_one_style = self.runs(old.clone()).nth(1).is_none() && !old.is_empty();
        let style = if is_one_style { self.style_at(prefix) } else { CharStyle::PLAIN };
        self.replace_range(old, &Self::styled(&text[prefix..text.len() - suffix], style));
    }

    pub fn restyle(&mut self, range: Range<usize>, edit: impl Fn(&mut CharStyle)) {
        let mut result = Self { paragraphs: std::mem::take(&mut self.paragraphs), ..Self::default() };
        result.push_from(self, 0..range.start);
        for (run, style) in self.runs(range.clone()) {
            let mut style = style.clone();
            edit(&mut style);
            result.push(&self.text[run], &style);
        }
        result.push_from(self, range.end..self.len());
        *self = result;
    }

    /// Edits the style of each paragraph that has a part of `range`, or that holds it if it is empty.
    pub fn restyle_paragraphs(&mut self, range: Range<usize>, edit: impl Fn(&mut ParagraphStyle)) {
        let first = self.paragraph_index(range.start);
        let last = self.paragraph_index(range.end.saturating_sub(1).max(range.start));
        self.paragraphs.resize(self.paragraphs.len().max(last + 1), ParagraphStyle::default());
        self.paragraphs[first..=last].iter_mut().for_each(edit);
        self.trim_paragraphs();
    }

    pub fn restyle_all(&mut self, edit: impl Fn(&mut CharStyle)) {
        self.restyle(0..self.len(), edit);
    }

    pub fn restyle_all_paragraphs(&mut self, edit: impl Fn(&mut ParagraphStyle)) {
        self.restyle_paragraphs(0..self.len() + 1, edit);
    }

    /// Returns a hash of the text and all of its styles.
    pub(super) fn fingerprint(&self) -> u128 {
        let mut styles = DefaultHasher::new();
        (&self.spans, &self.paragraphs).hash(&mut styles);
        xxh3_128_with_seed(self.text.as_bytes(), styles.finish())
    }

    fn paragraph_index(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn paragraph_style(&self, index: usize) -> &ParagraphStyle {
        self.paragraphs.get(index).unwrap_or(ParagraphStyle::PLAIN)
    }

    fn trim_paragraphs(&mut self) {
        while self.paragraphs.pop_if(|last| last == ParagraphStyle::PLAIN).is_some() {}
    }
}

impl Deref for RichText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<String> for RichText {
    fn from(text: String) -> Self {
        Self { line_breaks: text.matches('\n').count(), text, ..Self::default() }
    }
}

impl From<&str> for RichText {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn list(text: &str) -> RichText {
        RichText::in_paragraphs(text, &ParagraphStyle::of(ParagraphKind::Numbered))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        /// The reference is a style for every character.
        #[test]
        fn edits_keep_each_style_on_its_character(
            edits in prop::collection::vec((0..30usize, 0..6usize, "[aé\n]{0,4}", any::<bool>(), any::<bool>()), 0..20)
        ) {
            let mut rich = RichText::default();
            let mut reference: Vec<(char, bool)> = Vec::new();
            for (start, length, text, underline, restyles) in edits {
                let [start, end] = [start, start + length].map(|index| index.min(reference.len()));
                let offset = |index: usize| reference[..index].iter().map(|(letter, _)| letter.len_utf8()).sum();
                let range = offset(start)..offset(end);
                if restyles {
                    rich.restyle(range, |style| style.underline = underline);
                    reference[start..end].iter_mut().for_each(|(_, own)| *own = underline);
                } else {
                    rich.replace_range(range, &RichText::styled(&text, &CharStyle { underline, ..CharStyle::default() }));
                    reference.splice(start..end, text.chars().map(|letter| (letter, underline)));
                }
                let mut expected = RichText::default();
                for &(letter, underline) in &reference {
                    expected.push(&letter.to_string(), &CharStyle { underline, ..CharStyle::default() });
                }
                prop_assert_eq!(&rich, &expected);
            }
        }
    }

    #[test]
    fn each_level_of_a_list_counts_for_itself() {
        let mut text = list("a\nb\nc\nd\ne\nf");
        text.restyle_paragraphs(0..0, |style| style.number = Some(3));
        text.restyle_paragraphs(2..5, |style| style.indent = 1);
        text.restyle_paragraphs(8..8, |style| *style = ParagraphStyle::default());
        let numbers: Vec<_> = text.paragraphs().map(|paragraph| paragraph.number).collect();
        assert_eq!(numbers, [Some(3), Some(1), Some(2), Some(4), None, Some(1)]);
    }

    #[test]
    fn deleting_a_heading_leaves_the_next_paragraph_as_it_was() {
        let mut text = list("title\nitem");
        text.restyle_paragraphs(0..0, |style| style.kind = ParagraphKind::Heading1);
        text.replace_range(0..6, &RichText::default());
        assert_eq!(text, list("item"));
    }
}
