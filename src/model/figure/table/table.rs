//! A table's cells, and the sizes of its rows and columns.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::geometry::Rect;
use crate::model::figure::kind::is_uniform;
use crate::model::figure::{DrawContext, Kind, LineWidth, Paint, Primitive, TextArea, TextContent, TextSlot};
use crate::model::{Color, StyleProperty};
use crate::text::RichText;

/// The most cells that a table may have, and the most text in all of them.
pub const MAX_CELLS: usize = 10_000;
const MAX_TEXT_BYTES: usize = 1_000_000;
/// The room round a cell's text, in ems.
const PADDING: DVec2 = dvec2(0.5, 0.35);
/// A column grows with its text between these widths, in ems, and then the text wraps.
const AUTOMATIC_WIDTHS: [f64; 2] = [4.0, 18.0];
/// The narrowest that a column can be made, in ems.
const MIN_WIDTH: f64 = 1.75;
const LINE_WIDTH: f64 = 0.05;
const LINE_COLOR: Color = Color::rgb(0x9aa0a8);
const HEADER_FILL: Color = Color::rgb(0xeef0f3);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellIndex {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TableAxis {
    Row,
    Column,
}

impl CellIndex {
    /// Returns the index of its row or of its column.
    pub fn on(self, axis: TableAxis) -> usize {
        match axis {
            TableAxis::Row => self.row,
            TableAxis::Column => self.column,
        }
    }

    pub fn with(self, axis: TableAxis, index: usize) -> Self {
        match axis {
            TableAxis::Row => Self { row: index, ..self },
            TableAxis::Column => Self { column: index, ..self },
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// Its colour and typography follow the table's.
    pub content: TextContent,
    pub fill: Option<Color>,
}

/// A row or a column.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Track {
    pub size: f64,
    /// The size that the user gave it. A row still grows past this if its text needs it.
    pub chosen: Option<f64>,
}

/// A table has at least one row and one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(super) cells: Vec<Vec<Cell>>,
    pub(super) rows: Vec<Track>,
    pub(super) columns: Vec<Track>,
    pub(super) has_header: bool,
    /// The colour and typography of the cells. Its text is empty.
    pub(super) style: TextContent,
    /// The cells' text with tabs and line breaks between them, which is kept for searches.
    plain_text: String,
}

impl Table {
    /// Makes a table of `rows`, the short ones filled out. Returns `None` if it would have no cells or too many.
    pub fn new(rows: Vec<Vec<RichText>>, style: &TextContent, has_header: bool) -> Option<Self> {
        let mut table = Self::unmeasured(rows, style, has_header)?;
        table.measure();
        Some(table)
    }

    pub(super) fn unmeasured(
        rows: Vec<Vec<RichText>>,
        style: &TextContent,
        has_header: bool,
    ) -> Option<Self> {
        let columns = rows.iter().map(Vec::len).max()?;
        let cell_count = columns.saturating_mul(rows.len());
        if !(1..=MAX_CELLS).contains(&cell_count) || !is_within_text_limit(rows.iter().flatten()) {
            return None;
        }
        let cell = |text| Cell { content: TextContent { text, ..TextContent::default() }, fill: None };
        let filled = |row: Vec<RichText>| {
            row.into_iter().map(cell).chain(std::iter::repeat(Cell::default())).take(columns)
        };
        let mut table = Self {
            rows: vec![Track::default(); rows.len()],
            columns: vec![Track::default(); columns],
            cells: rows.into_iter().map(|row| filled(row).collect()).collect(),
            has_header,
            style: TextContent { text: RichText::default(), ..style.clone() },
            plain_text: String::new(),
        };
        table.update_cells();
        Some(table)
    }

    pub fn count(&self, axis: TableAxis) -> usize {
        self.tracks(axis).len()
    }

    pub fn has_header(&self) -> bool {
        self.has_header
    }

    pub fn cells(&self) -> &[Vec<Cell>] {
        &self.cells
    }

    pub fn cell(&self, at: CellIndex) -> &Cell {
        &self.cells[at.row][at.column]
    }

    /// Returns where each row or column begins, and then where the last one ends.
    pub fn edges(&self, axis: TableAxis) -> Vec<f64> {
        let ends = self.tracks(axis).iter().scan(0.0, |end, track| {
            *end += track.size;
            Some(*end)
        });
        [0.0].into_iter().chain(ends).collect()
    }

    /// Returns the cell that is nearest to a point.
    pub fn cell_at(&self, point: DVec2) -> CellIndex {
        let index = |axis, position: f64| {
            self.edges(axis)[1..].partition_point(|&end| end <= position).min(self.count(axis) - 1)
        };
        CellIndex { row: index(TableAxis::Row, point.y), column: index(TableAxis::Column, point.x) }
    }

    pub fn cell_rect(&self, at: CellIndex) -> Rect {
        let corner = dvec2(self.edges(TableAxis::Column)[at.column], self.edges(TableAxis::Row)[at.row]);
        Rect::at(corner, dvec2(self.columns[at.column].size, self.rows[at.row].size))
    }

    pub fn slot(&self, at: CellIndex) -> TextSlot<'_> {
        self.slot_in(at, self.cell_rect(at))
    }

    /// Sets one cell's text, and measures only what that can change.
    pub fn set_text(&mut self, at: CellIndex, text: RichText) {
        self.cells[at.row][at.column].content.text = text;
        self.update_cells();
        let old_width = self.columns[at.column].size;
        self.measure_column(at.column);
        let rows =
            if self.columns[at.column].size == old_width { at.row..at.row + 1 } else { 0..self.rows.len() };
        for row in rows {
            self.measure_row(row);
        }
    }

    pub fn edit_texts(&mut self, edit: impl Fn(&mut RichText)) {
        for cell in self.cells.iter_mut().flatten() {
            edit(&mut cell.content.text);
        }
        self.measure();
    }

    /// Writes `rows` over the cells from `start` on, and adds rows and columns as needed. Returns false, and
    /// changes nothing, if there would be too many cells.
    pub fn fill_from(&mut self, start: CellIndex, rows: &[Vec<RichText>]) -> bool {
        let height = self.rows.len().max(start.row + rows.len());
        let width = self.columns.len().max(start.column + rows.iter().map(Vec::len).max().unwrap_or(0));
        if height.saturating_mul(width) > MAX_CELLS {
            return false;
        }
        self.rows.resize(height, Track::default());
        self.columns.resize(width, Track::default());
        self.cells.resize(height, Vec::new());
        for row in &mut self.cells {
            row.resize(width, Cell::default());
        }
        for (row, texts) in self.cells[start.row..].iter_mut().zip(rows) {
            for (cell, text) in row[start.column..].iter_mut().zip(texts) {
                cell.content.text.clone_from(text);
            }
        }
        self.measure();
        true
    }

    pub fn set_fill(&mut self, at: CellIndex, fill: Option<Color>) {
        self.cells[at.row][at.column].fill = fill;
    }

    pub fn set_header(&mut self, has_header: bool) {
        self.has_header = has_header;
        self.measure();
    }

    pub fn can_insert(&self, axis: TableAxis) -> bool {
        let cells = self.rows.len() * self.columns.len();
        cells + cells / self.count(axis) <= MAX_CELLS
    }

    /// Inserts an empty row or column, which gets this index.
    pub fn insert(&mut self, axis: TableAxis, index: usize) {
        match axis {
            TableAxis::Row => self.cells.insert(index, vec![Cell::default(); self.columns.len()]),
            TableAxis::Column => {
                for row in &mut self.cells {
                    row.insert(index, Cell::default());
                }
            }
        }
        self.tracks_mut(axis).insert(index, Track::default());
        self.measure();
    }

    /// Removes a row or a column, which must not be the only one.
    pub fn remove(&mut self, axis: TableAxis, index: usize) {
        match axis {
            TableAxis::Row => {
                self.cells.remove(index);
            }
            TableAxis::Column => {
                for row in &mut self.cells {
                    row.remove(index);
                }
            }
        }
        self.tracks_mut(axis).remove(index);
        self.measure();
    }

    pub fn swap(&mut self, axis: TableAxis, a: usize, b: usize) {
        match axis {
            TableAxis::Row => self.cells.swap(a, b),
            TableAxis::Column => {
                for row in &mut self.cells {
                    row.swap(a, b);
                }
            }
        }
        self.tracks_mut(axis).swap(a, b);
        self.measure();
    }

    /// Gives a row or a column a size, or with `None` lets it follow its text again.
    pub fn resize(&mut self, axis: TableAxis, index: usize, size: Option<f64>) {
        self.tracks_mut(axis)[index].chosen = size.map(|size| size.max(0.0));
        self.measure();
    }

    pub(super) fn measure(&mut self) {
        self.update_cells();
        for column in 0..self.columns.len() {
            self.measure_column(column);
        }
        for row in 0..self.rows.len() {
            self.measure_row(row);
        }
    }

    fn measure_column(&mut self, column: usize) {
        let [narrowest, widest] = AUTOMATIC_WIDTHS.map(|ems| ems * self.em());
        let automatic = || {
            let text = self.cells.iter().map(|row| row[column].content.measure(None).x).fold(0.0, f64::max);
            (text + 2.0 * self.padding().x).max(narrowest).min(widest)
        };
        self.columns[column].size =
            self.columns[column].chosen.unwrap_or_else(automatic).max(MIN_WIDTH * self.em());
    }

    fn measure_row(&mut self, row: usize) {
        let padding = 2.0 * self.padding();
        let cells = self.cells[row].iter().zip(&self.columns);
        let text = cells
            .map(|(cell, column)| cell.content.measure(Some(column.size - padding.x)).y)
            .fold(0.0, f64::max);
        self.rows[row].size = (text + padding.y).max(self.rows[row].chosen.unwrap_or(0.0));
    }

    /// Brings the cells' styles and the plain text up to date.
    fn update_cells(&mut self) {
        self.plain_text.clear();
        for (index, row) in self.cells.iter_mut().enumerate() {
            for Cell { content, .. } in row {
                content.text_color = self.style.text_color;
                content.typography = self.style.typography;
                content.typography.bold |= self.has_header && index == 0;
                self.plain_text.extend([content.text.as_str(), "\t"]);
            }
            self.plain_text.pop();
            self.plain_text.push('\n');
        }
        self.plain_text.truncate(self.plain_text.trim_end().len());
    }

    fn em(&self) -> f64 {
        self.style.typography.font_size
    }

    fn padding(&self) -> DVec2 {
        PADDING * self.em()
    }

    fn tracks(&self, axis: TableAxis) -> &[Track] {
        if axis == TableAxis::Row { &self.rows } else { &self.columns }
    }

    fn tracks_mut(&mut self, axis: TableAxis) -> &mut Vec<Track> {
        if axis == TableAxis::Row { &mut self.rows } else { &mut self.columns }
    }

    fn slot_in(&self, at: CellIndex, rect: Rect) -> TextSlot<'_> {
        let cell = self.cell(at);
        let padding = self.padding().min(rect.size() / 3.0);
        let rect = Rect { min: rect.min + padding, max: rect.max - padding };
        let fill = cell.fill.or((self.has_header && at.row == 0).then_some(HEADER_FILL));
        let opacity = f64::from(self.style.text_color.alpha()) / 255.0;
        let background = fill.map(|fill| Paint::Fill(fill.faded(opacity)));
        TextSlot {
            content: &cell.content,
            area: TextArea { rect, wraps: true, is_centred: true },
            background,
        }
    }

    /// Returns each cell's box and text, row by row.
    fn placed_cells(&self) -> impl Iterator<Item = (Rect, TextSlot<'_>)> {
        let [lefts, tops] = [TableAxis::Column, TableAxis::Row].map(|axis| self.edges(axis));
        let width = self.columns.len();
        (0..self.rows.len() * width).map(move |index| {
            let at = CellIndex { row: index / width, column: index % width };
            let [min, max] = [0, 1].map(|next| dvec2(lefts[at.column + next], tops[at.row + next]));
            (Rect { min, max }, self.slot_in(at, Rect { min, max }))
        })
    }

    fn scale(&mut self, factor: f64) {
        self.style.typography.font_size *= factor;
        for track in self.rows.iter_mut().chain(&mut self.columns) {
            *track = Track { size: track.size * factor, chosen: track.chosen.map(|size| size * factor) };
        }
        self.update_cells();
    }
}

impl Kind for Table {
    fn size(&self) -> Option<DVec2> {
        let sum = |tracks: &[Track]| tracks.iter().map(|track| track.size).sum();
        Some(dvec2(sum(&self.columns), sum(&self.rows)))
    }

    /// A stretch that keeps proportions scales the text too. Any other resizes the rows or the columns.
    fn stretch(&mut self, factors: DVec2) {
        if is_uniform(factors) {
            return self.scale(factors.y);
        }
        for (tracks, factor) in [(&mut self.columns, factors.x), (&mut self.rows, factors.y)] {
            for track in tracks.iter_mut().filter(|_| (factor - 1.0).abs() > 1e-9) {
                track.chosen = Some(track.size * factor);
            }
        }
        self.measure();
    }

    fn draw(&self, context: &DrawContext) -> Vec<Primitive<'_>> {
        let visible = context.visible.inflated(self.em());
        let cells: Vec<_> = self.placed_cells().filter(|(rect, _)| rect.intersects(visible)).collect();
        let fills = cells.iter().filter_map(|(rect, slot)| {
            Some(Primitive::Fill { polygon: rect.corners().into(), paint: slot.background? })
        });
        let size = self.size().unwrap_or_default();
        let across = self.edges(TableAxis::Row).into_iter().map(|y| vec![dvec2(0.0, y), dvec2(size.x, y)]);
        let down = self.edges(TableAxis::Column).into_iter().map(|x| vec![dvec2(x, 0.0), dvec2(x, size.y)]);
        let paint = Paint::Fixed(LINE_COLOR.with_alpha(self.style.text_color.alpha()));
        let grid = Primitive::solid_lines(
            across.chain(down).collect(),
            LineWidth::Units(LINE_WIDTH * self.em()),
            paint,
        );
        let texts = cells
            .iter()
            .filter(|(_, slot)| !slot.content.text.is_empty())
            .map(|(_, slot)| Primitive::Text(*slot));
        fills.chain([grid]).chain(texts).collect()
    }

    fn margin(&self) -> f64 {
        LINE_WIDTH * self.em()
    }

    fn is_valid(&self) -> bool {
        let contents = || self.cells.iter().flatten().map(|cell| &cell.content);
        is_within_text_limit(contents().map(|content| &content.text))
            && contents().all(TextContent::is_valid)
            && self.rows.iter().chain(&self.columns).all(|track| track.size > 0.0)
    }

    fn texts(&self) -> Vec<TextSlot<'_>> {
        self.placed_cells().map(|(_, slot)| slot).collect()
    }

    fn plain_text(&self) -> &str {
        &self.plain_text
    }

    fn styles(&self) -> Vec<StyleProperty> {
        let last = CellIndex { row: self.rows.len() - 1, column: 0 };
        self.style.styles().into_iter().chain([StyleProperty::Fill(self.cell(last).fill)]).collect()
    }

    fn set_style(&mut self, property: StyleProperty) {
        match property {
            StyleProperty::Fill(fill) => {
                for cell in self.cells.iter_mut().flatten() {
                    cell.fill = fill;
                }
            }
            StyleProperty::FontSize(size) => {
                self.scale(size / self.em());
                self.style.set_style(property);
                self.update_cells();
            }
            _ if self.style.styles().iter().any(|own| own.is_same_property(property)) => {
                self.style.set_style(property);
                for cell in self.cells.iter_mut().flatten() {
                    cell.content.set_style(property);
                }
                self.measure();
            }
            _ => {}
        }
    }

    fn geometry_fields(&self) -> &'static [&'static str] {
        &["size", "rows", "cells", "column_widths", "row_heights", "fixed_widths", "min_heights"]
    }
}

/// Returns whether a table may hold these texts. Reading and editing share the limit, so that every table that
/// is saved can be read again.
fn is_within_text_limit<'a>(texts: impl Iterator<Item = &'a RichText>) -> bool {
    texts.map(|text| text.len()).sum::<usize>() <= MAX_TEXT_BYTES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_valid_only_if_it_can_be_read_back() {
        let row = vec![RichText::from("x".repeat(MAX_TEXT_BYTES / 20)); 20];
        let empty_row = vec![RichText::default()];
        let mut table = Table::unmeasured(vec![row, empty_row], &TextContent::default(), false).unwrap();
        for track in table.rows.iter_mut().chain(&mut table.columns) {
            track.size = 50.0;
        }
        let can_be_read_back =
            |table: &Table| serde_json::from_str::<Table>(&serde_json::to_string(table).unwrap()).is_ok();
        assert!(table.is_valid() && can_be_read_back(&table));

        table.cells[1][0].content.text = "x".into();
        table.update_cells();
        assert!(!table.is_valid() && !can_be_read_back(&table));
    }
}
