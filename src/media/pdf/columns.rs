//! Puts columns of prose in reading order, where a PDF draws them row by row. Distances are in ems.

use super::glyphs::Glyph;
use super::lines::{Line, is_parallel};

/// Narrower columns, or fewer rows, are a table, which is read row by row.
const MIN_COLUMN_WIDTH: f64 = 12.0;
const MIN_ROWS: usize = 3;
/// The greatest distance between two rows of the same columns.
const MAX_ROW_SPACING: f64 = 3.0;
/// A line may begin this far to the left of its column's first line, which may be indented.
const MAX_INDENT: f64 = 2.5;

pub fn in_reading_order(mut lines: Vec<Line>) -> Vec<Line> {
    let mut start = 0;
    while start < lines.len() {
        let tops = first_row(&lines[start..]);
        let columns = if tops.len() > 1 { columns_below(&tops, &lines[start..]) } else { Vec::new() };
        let block = &mut lines[start..start + columns.len()];
        if is_prose(block, &columns, tops.len()) {
            block.sort_by_cached_key(|line| column_of(&tops, &line.span));
        }
        start += columns.len().max(1);
    }
    lines
}

/// Returns the spans of the first lines, for as long as each is to the right of the one before.
fn first_row(lines: &[Line]) -> Vec<Glyph> {
    let is_beside = |left: &Line, right: &Line| {
        let offset = left.span.offset_to(right.span.origin);
        is_parallel(&left.span, &right.span)
            && offset.x > left.span.width
            && offset.y.abs() < left.span.font_size
    };
    lines.chunk_by(is_beside).next().unwrap_or_default().iter().map(|line| line.span.clone()).collect()
}

/// Returns the column of each line, up to the first that lies in none or is not in the next row.
fn columns_below(tops: &[Glyph], lines: &[Line]) -> Vec<usize> {
    let mut depth = 0.0;
    let column = |line: &Line| {
        let previous =
            std::mem::replace(&mut depth, tops[0].offset_to(line.span.origin).y / tops[0].font_size);
        column_of(tops, &line.span).filter(|_| (-1.0..MAX_ROW_SPACING).contains(&(depth - previous)))
    };
    lines.iter().map_while(column).collect()
}

fn column_of(tops: &[Glyph], span: &Glyph) -> Option<usize> {
    let column_at = |point| tops.iter().rposition(|top| top.offset_to(point).x > -MAX_INDENT * top.font_size);
    let column = column_at(span.origin)?;
    let is_clear = tops.get(column + 1).is_none_or(|next| next.offset_to(span.end()).x < 0.0);
    (is_clear && is_parallel(&tops[0], span)).then_some(column)
}

/// Returns whether most lines of each of `count` columns are wide.
fn is_prose(lines: &[Line], columns: &[usize], count: usize) -> bool {
    let mut widths = vec![Vec::new(); count];
    for (line, &column) in lines.iter().zip(columns) {
        widths[column].push(line.span.width / line.span.font_size);
    }
    widths.iter().all(|widths| {
        widths.len() >= MIN_ROWS
            && 2 * widths.iter().filter(|&&width| width >= MIN_COLUMN_WIDTH).count() > widths.len()
    })
}
