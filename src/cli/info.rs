//! The `info` command, which counts what a file holds.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::input::{self, ReadOptions};
use super::password::PasswordOption;
use super::print;
use crate::formats::Import;
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::model::ItemKind;

#[derive(Serialize)]
struct Info {
    format: &'static str,
    strokes: usize,
    shapes: usize,
    connectors: usize,
    /// The number of texts, including notes and labels.
    texts: usize,
    /// The number of images and formulas.
    images: usize,
    formulas: usize,
    tables: usize,
    plots: usize,
    frames: usize,
    pages: usize,
    recordings: usize,
    /// The number of items of kinds that this build does not know.
    unknown: usize,
    layers: usize,
    bounds: Option<[f64; 4]>,
    warnings: Vec<String>,
}

impl Info {
    fn of(Import { format, contents, warnings }: Import) -> Self {
        let recordings = contents.recordings.len();
        let board = contents.into_board();
        let scene = board.scene();
        let bounds = Some(scene.bounds()).filter(|bounds| !bounds.is_empty()).map(Rect::edges);
        let mut counts: HashMap<ItemKind, usize> = HashMap::new();
        let mut labels = 0;
        for item in scene.intersecting(Rect::EVERYTHING) {
            *counts.entry(item.kind()).or_default() += 1;
            let takes_label = matches!(item.kind(), ItemKind::Shape | ItemKind::Connector);
            labels += usize::from(takes_label && !item.text().is_empty());
        }
        let count = |kind| counts.get(&kind).copied().unwrap_or(0);
        Self {
            format,
            strokes: count(ItemKind::Stroke),
            shapes: count(ItemKind::Shape),
            connectors: count(ItemKind::Connector),
            texts: count(ItemKind::Text) + count(ItemKind::Note) + labels,
            images: count(ItemKind::Image) + count(ItemKind::Formula),
            formulas: count(ItemKind::Formula),
            tables: count(ItemKind::Table),
            plots: count(ItemKind::Plot),
            frames: count(ItemKind::Frame),
            pages: count(ItemKind::Page),
            recordings,
            unknown: count(ItemKind::Unknown),
            layers: scene.layers().all().len(),
            bounds,
            warnings,
        }
    }

    /// Returns a line for each figure. The rarer kinds of item have one only if there are any.
    fn to_text(&self) -> String {
        let bounds = self.bounds.map_or("none".into(), |[left, top, right, bottom]| {
            format!("({left:.1}, {top:.1}) to ({right:.1}, {bottom:.1})")
        });
        let row = |name: &str, value: &dyn Display| format!("{name:12}{value}");
        let mut rows = vec![
            row("format:", &self.format),
            row("strokes:", &self.strokes),
            row("shapes:", &self.shapes),
            row("connectors:", &self.connectors),
            row("texts:", &self.texts),
            row("images:", &self.images),
            row("frames:", &self.frames),
            row("pages:", &self.pages),
            row("layers:", &self.layers),
            row("bounds:", &bounds),
        ];
        for (name, count) in [
            ("formulas:", self.formulas),
            ("tables:", self.tables),
            ("plots:", self.plots),
            ("recordings:", self.recordings),
            ("unknown:", self.unknown),
        ] {
            if count > 0 {
                rows.push(row(name, &count));
            }
        }
        rows.join("\n")
    }
}

pub fn info(path: &Path, password: &PasswordOption, as_json: bool) -> Result<()> {
    let password = password.read()?;
    let options = ReadOptions { password: password.as_deref(), ..ReadOptions::default() };
    let info = Info::of(input::read(path, options, &Progress::default())?.import);
    print(if as_json { serde_json::to_string(&info)? } else { info.to_text() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::json;

    #[test]
    fn plots_are_counted_if_there_are_any() {
        let empty = Info::of(json::read(&br#"{"inkfield": 1, "items": []}"#[..]).unwrap());
        assert!(empty.to_text().ends_with("\nbounds:     none"));
        assert!(Info { plots: 2, ..empty }.to_text().ends_with("\nplots:      2"));
    }
}
