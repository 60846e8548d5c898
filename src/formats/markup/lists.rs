//! Keeps track of the nested lists that a reader of HTML or Markdown is inside.

use crate::text::{MAX_INDENT, ParagraphKind, ParagraphStyle};

/// The style of the next item of each open list, outermost first.
#[derive(Default)]
pub struct OpenLists(Vec<ParagraphStyle>);

impl OpenLists {
    /// Opens a list inside the others. `start` is the number of its first item, if it states one.
    pub fn begin(&mut self, kind: ParagraphKind, start: Option<u32>) {
        self.0.push(ParagraphStyle {
            indent: self.0.len().min(MAX_INDENT.into()) as u8,
            number: start.filter(|&start| start != 1),
            ..ParagraphStyle::of(kind)
        });
    }

    pub fn end(&mut self) {
        self.0.pop();
    }

    /// Returns the style of the innermost list's next item. Only the first states its number.
    pub fn next_item(&mut self) -> Option<ParagraphStyle> {
        let style = self.0.last_mut()?;
        Some(ParagraphStyle { number: style.number.take(), ..style.clone() })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
