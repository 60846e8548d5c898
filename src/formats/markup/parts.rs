//! The texts and tables that a document is made of, and the builder that its readers share.

use crate::model::{CellIndex, Color, Table, TextContent};
use crate::text::{CharStyle, ParagraphKind, ParagraphStyle, RichText, without_control_characters};

/// A cell spans rows only in this many columns, so that little HTML cannot make millions of empty cells.
const MAX_SPANNED_COLUMNS: usize = 100;

/// How many rows and columns a cell covers. Each is at least 1.
#[derive(Clone, Copy)]
pub struct CellSpan {
    pub rows: usize,
    pub columns: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(RichText),
    Table(TablePart),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TablePart {
    pub rows: Vec<Vec<RichText>>,
    pub has_header: bool,
    pub fills: Vec<(CellIndex, Color)>,
}

impl TablePart {
    /// Returns `None` if it has no cells, or more than a table may.
    pub fn into_table(self, style: &TextContent) -> Option<Table> {
        let mut table = Table::new(self.rows, style, self.has_header)?;
        for (cell, color) in self.fills {
            table.set_fill(cell, Some(color));
        }
        Some(table)
    }
}

/// Joins parts into one text, in which a table's rows are lines with tabs between their cells.
pub fn into_text(parts: Vec<Part>) -> RichText {
    let mut builder = PartsBuilder::default();
    for part in parts {
        match part {
            Part::Text(text) => {
                for paragraph in text.paragraphs() {
                    builder.new_line(paragraph.style.clone());
                    builder.text.push_from(&text, paragraph.range);
                }
            }
            Part::Table(table) => {
                for row in table.rows {
                    builder.new_line(ParagraphStyle::default());
                    for (column, cell) in row.iter().enumerate() {
                        builder.text.push(if column == 0 { "" } else { "\t" }, CharStyle::PLAIN);
                        builder.text.push_from(cell, 0..cell.len());
                    }
                }
            }
        }
    }
    builder.text
}

#[derive(Default)]
pub struct PartsBuilder {
    parts: Vec<Part>,
    /// The text or the cell that is being read.
    text: RichText,
    /// The style of its last paragraph, once it has one.
    last_style: Option<ParagraphStyle>,
    /// The style of a paragraph that begins if any text comes.
    next_style: Option<ParagraphStyle>,
    table: Option<TablePart>,
    /// How many tables are open. One inside another is read as text.
    table_depth: usize,
    /// For each column, the row below the cell that reaches furthest down in it.
    spanned_until: Vec<usize>,
}

impl PartsBuilder {
    /// Has the next text begin a paragraph. An item of a list stays one when a plain paragraph begins in it.
    pub fn begin_paragraph(&mut self, style: ParagraphStyle) {
        let is_in_item = self.next_style.as_ref().is_some_and(|next| next.kind.is_list());
        if !(is_in_item && style.kind == ParagraphKind::Body) {
            self.next_style = Some(style);
        }
    }

    /// Has the next text begin a plain paragraph, whatever has been begun.
    pub fn end_paragraph(&mut self) {
        self.next_style = Some(ParagraphStyle::default());
    }

    /// Begins a paragraph now, even if it stays empty.
    pub fn new_line(&mut self, style: ParagraphStyle) {
        if self.last_style.is_some() {
            self.text.push("\n", CharStyle::PLAIN);
        }
        self.text.set_last_paragraph_style(style.clone());
        self.last_style = Some(style);
        self.next_style = None;
    }

    /// Ends the line, even if it is empty. The next goes on in the same style, unless that is a list's.
    pub fn break_line(&mut self) {
        self.start_line();
        self.next_style =
            Some(self.last_style.clone().filter(|style| !style.kind.is_list()).unwrap_or_default());
    }

    /// Puts an empty line after the text so far, unless it ends in something that has its own space.
    pub fn leave_gap(&mut self) {
        let needs_gap = |style: &ParagraphStyle| style.kind == ParagraphKind::Body || style.kind.is_list();
        if self.last_style.as_ref().is_some_and(needs_gap) && !self.text.ends_with('\n') {
            self.new_line(ParagraphStyle::default());
        }
    }

    pub fn push(&mut self, text: &str, style: &CharStyle) {
        for (index, line) in without_control_characters(text).split('\n').enumerate() {
            if index > 0 {
                self.break_line();
            }
            if !line.is_empty() {
                self.start_line();
                self.text.push(line, style);
            }
        }
    }

    /// Returns whether text that came now would begin a line.
    pub fn is_at_line_start(&self) -> bool {
        self.next_style.is_some() || self.last_style.is_none()
    }

    pub fn begin_table(&mut self) {
        self.table_depth += 1;
        if self.table_depth == 1 {
            self.end_text();
            self.table = Some(TablePart::default());
            self.spanned_until.clear();
        }
    }

    pub fn begin_row(&mut self) {
        match self.table.as_mut().filter(|_| self.table_depth == 1) {
            Some(table) => table.rows.push(Vec::new()),
            None => self.end_paragraph(),
        }
    }

    /// Makes a cell of the text so far. The other cells that it spans stay empty.
    pub fn end_cell(&mut self, is_header: bool, fill: Option<Color>, span: CellSpan) {
        if self.table_depth != 1 {
            return self.push("\t", CharStyle::PLAIN);
        }
        let text = self.take_text();
        let Some(table) = &mut self.table else { return };
        let row = table.rows.len().saturating_sub(1);
        let Some(cells) = table.rows.last_mut() else { return };
        while self.spanned_until.get(cells.len()).is_some_and(|&end| end > row) {
            cells.push(RichText::default());
        }
        let end = cells.len() + span.columns;
        if span.rows > 1 && end <= MAX_SPANNED_COLUMNS {
            self.spanned_until.resize(self.spanned_until.len().max(end), 0);
            self.spanned_until[cells.len()..end].fill(row.saturating_add(span.rows));
        }
        table.has_header |= is_header && row == 0;
        table.fills.extend(fill.map(|fill| (CellIndex { row, column: cells.len() }, fill)));
        cells.push(text);
        cells.resize(end, RichText::default());
    }

    pub fn end_table(&mut self) {
        self.table_depth = self.table_depth.saturating_sub(1);
        let Some(mut table) = self.table.take_if(|_| self.table_depth == 0) else { return };
        match &mut table.rows[..] {
            // One cell of a spreadsheet is just its text.
            [row] if row.len() == 1 => self.parts.extend(row.pop().map(Part::Text)),
            rows if rows.iter().all(Vec::is_empty) => {}
            _ => self.parts.push(Part::Table(table)),
        }
    }

    pub fn finish(mut self) -> Vec<Part> {
        self.end_text();
        self.parts
    }

    fn start_line(&mut self) {
        if self.is_at_line_start() {
            let style = self.next_style.take().unwrap_or_default();
            self.new_line(style);
        }
    }

    fn end_text(&mut self) {
        let text = self.take_text();
        if !text.is_empty() {
            self.parts.push(Part::Text(text));
        }
    }

    fn take_text(&mut self) -> RichText {
        self.last_style = None;
        self.next_style = None;
        let text = std::mem::take(&mut self.text);
        text.slice(0..text.trim_end().len())
    }
}
