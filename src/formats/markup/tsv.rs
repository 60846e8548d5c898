//! Tab-separated values, which is the plain text that spreadsheets copy and paste.

use super::parts::TablePart;
use crate::model::Table;
use crate::text::{RichText, inline_math, without_control_characters};

/// Returns the table that `text` is, if it has at least two rows, all with the same two or more columns.
pub fn read(text: &str) -> Option<TablePart> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b'\t').has_headers(false).from_reader(text.as_bytes());
    let cell = |text: &str| {
        let mut rich = RichText::from(without_control_characters(text));
        inline_math::mark(&mut rich, 0..text.len());
        rich
    };
    let rows = reader.records().map(|record| Some(record.ok()?.iter().map(cell).collect::<Vec<_>>()));
    let rows: Vec<_> = rows.collect::<Option<_>>()?;
    // Lines that all begin with a tab are indented code.
    let is_table = rows.len() >= 2 && rows[0].len() >= 2 && rows.iter().any(|row| !row[0].is_empty());
    is_table.then(|| TablePart { rows, ..TablePart::default() })
}

/// A cell that a spreadsheet would run as a formula gets the apostrophe that marks it as text.
pub fn write(table: &Table) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
    for row in table.cells() {
        let texts = row.iter().map(|cell| cell.content.text.as_str());
        // Writing to memory cannot fail, and every row has as many cells.
        let _ = writer.write_record(
            texts.map(|text| if looks_like_formula(text) { format!("'{text}") } else { text.into() }),
        );
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// Returns whether a spreadsheet would take `text` for a formula. It takes a negative number for a number.
pub fn looks_like_formula(text: &str) -> bool {
    let is_number = |digits: &str| {
        digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') && digits.parse::<f64>().is_ok()
    };
    text.trim_start().starts_with(['=', '+', '-', '@']) && !text.strip_prefix('-').is_some_and(is_number)
}
