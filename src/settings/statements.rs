//! Splits TOML text into statements and parses each, so that a syntax error costs only one of them.

use std::ops::Range;

use toml_edit::{Document, Item, TomlError};

/// Limits on the search for the end of a value that spans lines, which keep a huge bad file quick to read.
const MAX_VALUE_LINES: usize = 100;
const MAX_VALUE_BYTES: usize = 16 << 10;
const MAX_SYNTAX_ERRORS: usize = 100;

/// A section header, a key with its whole value, or a line that is blank or only a comment.
pub struct Statement<'a> {
    /// The number of its first line, counting from 1.
    pub line: usize,
    /// Its bytes in the whole text, including the last line's ending.
    pub range: Range<usize>,
    pub text: &'a str,
    pub parsed: Result<Document<&'a str>, TomlError>,
}

impl Statement<'_> {
    pub fn is_header(&self) -> bool {
        self.text.trim_start().starts_with('[')
    }

    pub fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    /// Returns the key and its value. For a header, these are the section's name and an empty table.
    pub fn entry(&self) -> Option<(&str, &Item)> {
        self.parsed.as_ref().ok()?.iter().next()
    }

    /// Returns the number of the line on which `error` was found.
    pub fn line_of(&self, error: &TomlError) -> usize {
        let text = self.text.trim_end().as_bytes();
        let offset = error.span().map_or(0, |span| span.start).min(text.len());
        self.line + text[..offset].iter().filter(|&&byte| byte == b'\n').count()
    }
}

/// Returns the statements of `text` in order. Together they cover all of it.
pub fn split(text: &str) -> Vec<Statement<'_>> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut statements = Vec::new();
    let mut index = 0;
    let mut start = 0;
    let mut errors = 0;
    while index < lines.len() {
        let count = if errors < MAX_SYNTAX_ERRORS { line_count(&lines[index..]) } else { 1 };
        let end = start + lines[index..][..count].iter().map(|line| line.len()).sum::<usize>();
        let parsed = Document::parse(&text[start..end]);
        errors += usize::from(parsed.is_err());
        statements.push(Statement { line: index + 1, range: start..end, text: &text[start..end], parsed });
        index += count;
        start = end;
    }
    statements
}

/// Returns how many of `lines` the statement that begins on the first one takes up.
fn line_count(lines: &[&str]) -> usize {
    let mut text = String::new();
    for (count, line) in (1..=MAX_VALUE_LINES).zip(lines) {
        text.push_str(line);
        if text.len() > MAX_VALUE_BYTES {
            break;
        }
        if Document::parse(text.as_str()).is_ok() {
            return count;
        }
    }
    broken_list_line_count(lines).unwrap_or(1)
}

/// Returns the length of a list that spans lines and is closed, but has a syntax error inside.
fn broken_list_line_count(lines: &[&str]) -> Option<usize> {
    let (_, value) = lines[0].split_once('=')?;
    if !value.trim_start().starts_with('[') {
        return None;
    }
    let is_statement = |line: &str| {
        let line = line.trim_start();
        line.starts_with('[') || (line.contains('=') && !line.starts_with(['"', '\'', '#']))
    };
    let mut rest = lines[1..].iter().take(MAX_VALUE_LINES).take_while(|line| !is_statement(line));
    rest.position(|line| line.trim_start().starts_with(']')).map(|index| index + 2)
}
