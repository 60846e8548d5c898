//! The fields that hold a table in files.

use glam::DVec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::table::{MAX_CELLS, Table, Track};
use crate::model::Color;
use crate::model::figure::{Kind, TextContent};
use crate::text::{RichText, Typography, inline_math};

#[derive(Serialize, Deserialize)]
struct Record {
    /// Scripts may give numbers too.
    rows: Vec<Vec<Value>>,
    #[serde(default)]
    header: bool,
    size: Option<DVec2>,
    /// These two are the sizes as they were measured.
    #[serde(default)]
    column_widths: Vec<f64>,
    #[serde(default)]
    row_heights: Vec<f64>,
    /// These two are the sizes that the user chose, and are empty if there are none.
    #[serde(default)]
    fixed_widths: Vec<Option<f64>>,
    #[serde(default)]
    min_heights: Vec<Option<f64>>,
    /// The cells that are more than their text in `rows`.
    #[serde(default)]
    cells: Vec<CellRecord>,
    text_color: Option<Color>,
    #[serde(flatten)]
    typography: Typography,
}

#[derive(Serialize, Deserialize)]
struct CellRecord {
    row: usize,
    column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    fill: Option<Color>,
    #[serde(flatten)]
    text: RichText,
}

/// Returns what a cell's text in `rows` stands for, which has formulas between its dollar signs.
fn from_plain(text: &str) -> RichText {
    let mut rich = RichText::from(text);
    inline_math::mark(&mut rich, 0..text.len());
    rich
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cells = Vec::new();
        for (row, own) in self.cells.iter().enumerate() {
            for (column, cell) in own.iter().enumerate() {
                let text = &cell.content.text;
                if cell.fill.is_some() || *text != from_plain(text) {
                    cells.push(CellRecord { row, column, fill: cell.fill, text: text.clone() });
                }
            }
        }
        let sizes = |tracks: &[Track]| tracks.iter().map(|track| track.size).collect();
        let chosen = |tracks: &[Track]| {
            let has_any = tracks.iter().any(|track| track.chosen.is_some());
            tracks.iter().filter(|_| has_any).map(|track| track.chosen).collect()
        };
        let record = Record {
            rows: self
                .cells
                .iter()
                .map(|row| row.iter().map(|cell| cell.content.text.as_str().into()).collect())
                .collect(),
            header: self.has_header,
            size: self.size(),
            column_widths: sizes(&self.columns),
            row_heights: sizes(&self.rows),
            fixed_widths: chosen(&self.columns),
            min_heights: chosen(&self.rows),
            cells,
            text_color: Some(self.style.text_color),
            typography: self.style.typography,
        };
        record.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = Record::deserialize(deserializer)?;
        let text_of = |value: &Value| match value {
            Value::String(text) => from_plain(text),
            Value::Null => RichText::default(),
            other => other.to_string().into(),
        };
        let mut rows: Vec<Vec<RichText>> =
            record.rows.iter().map(|row| row.iter().map(text_of).collect()).collect();
        for cell in record.cells.iter().filter(|cell| cell.text != RichText::default()) {
            let Some(text) = rows.get_mut(cell.row).and_then(|row| row.get_mut(cell.column)) else {
                continue;
            };
            // The text in `rows` decides if a script has changed it.
            let plain = std::mem::replace(text, cell.text.clone());
            text.set_text(&plain);
        }
        let text_color = record.text_color.unwrap_or(Color::BLACK);
        let style = TextContent { text: RichText::default(), text_color, typography: record.typography };
        let mut table = Self::unmeasured(rows, &style, record.header).ok_or_else(|| {
            D::Error::custom(format!("a table has 1 to {MAX_CELLS} cells, and at most 1 MB of text"))
        })?;
        for CellRecord { row, column, fill, .. } in record.cells {
            if let Some(cell) = table.cells.get_mut(row).and_then(|row| row.get_mut(column)) {
                cell.fill = fill;
            }
        }

        let is_measured =
            record.column_widths.len() == table.columns.len() && record.row_heights.len() == table.rows.len();
        // Widths that come with no heights were not measured, and so are a script's choice.
        let has_own_widths = record.row_heights.is_empty() && record.fixed_widths.is_empty();
        let fixed_widths = if has_own_widths {
            record.column_widths.iter().copied().map(Some).collect()
        } else {
            record.fixed_widths
        };
        set_tracks(&mut table.columns, &record.column_widths, &fixed_widths);
        set_tracks(&mut table.rows, &record.row_heights, &record.min_heights);
        if !is_measured {
            table.measure();
        }
        // A script, or an older Inkfield that shows a placeholder, resizes a table by its `size` alone.
        let factors = record.size.zip(table.size()).map(|(wanted, own)| wanted / own);
        let is_resized = |factors: &DVec2| {
            factors.is_finite() && factors.min_element() > 0.0 && !factors.abs_diff_eq(DVec2::ONE, 1e-6)
        };
        if let Some(factors) =
            factors.filter(is_resized).filter(|_| is_measured || record.row_heights.is_empty())
        {
            table.stretch(factors);
        }
        Ok(table)
    }
}

fn set_tracks(tracks: &mut [Track], sizes: &[f64], chosen: &[Option<f64>]) {
    for (index, track) in tracks.iter_mut().enumerate() {
        *track = Track {
            size: sizes.get(index).copied().unwrap_or_default(),
            chosen: chosen.get(index).copied().flatten(),
        };
    }
}
