//! `info` and `check`, which need no display.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::print;

use crate::formats::{self, Import};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::model::ItemKind;
use crate::store;

#[derive(Default, Serialize)]
struct Info {
    format: &'static str,
    strokes: usize,
    shapes: usize,
    connectors: usize,
    /// Notes and labels too.
    texts: usize,
    images: usize,
    frames: usize,
    pages: usize,
    layers: usize,
    bounds: Option<[f64; 4]>,
    warnings: Vec<String>,
}

impl Info {
    fn of(Import { format, contents, warnings }: Import) -> Self {
        let board = contents.into_board();
        let scene = board.scene();
        let bounds = Some(scene.bounds()).filter(|bounds| !bounds.is_empty()).map(Rect::edges);
        let mut info =
            Self { format, layers: scene.layers().all().len(), bounds, warnings, ..Self::default() };
        for item in scene.intersecting(Rect::EVERYTHING) {
            *match item.kind() {
                ItemKind::Stroke => &mut info.strokes,
                ItemKind::Shape => &mut info.shapes,
                ItemKind::Connector => &mut info.connectors,
                ItemKind::Text | ItemKind::Note => &mut info.texts,
                ItemKind::Image => &mut info.images,
                ItemKind::Frame => &mut info.frames,
                ItemKind::Page => &mut info.pages,
            } += 1;
            let takes_label = matches!(item.kind(), ItemKind::Shape | ItemKind::Connector);
            info.texts += usize::from(takes_label && !item.text().is_empty());
        }
        info
    }
}

pub fn info(path: &Path, as_json: bool) -> Result<()> {
    let info = Info::of(read(path, false, &Progress::default())?);
    if as_json {
        return print(serde_json::to_string(&info)?);
    }
    let bounds = info.bounds.map_or("none".into(), |[left, top, right, bottom]| {
        format!("({left:.1}, {top:.1}) to ({right:.1}, {bottom:.1})")
    });
    let rows: [(&str, &dyn std::fmt::Display); 10] = [
        ("format:", &info.format),
        ("strokes:", &info.strokes),
        ("shapes:", &info.shapes),
        ("connectors:", &info.connectors),
        ("texts:", &info.texts),
        ("images:", &info.images),
        ("frames:", &info.frames),
        ("pages:", &info.pages),
        ("layers:", &info.layers),
        ("bounds:", &bounds),
    ];
    print(rows.map(|(name, value)| format!("{name:12}{value}")).join("\n"))
}

pub fn check(path: &Path) -> Result<()> {
    let checked = formats::is_own_format(path).and_then(|_| Ok(store::check(path)?));
    let items = checked.with_context(|| format!("{} fails the check", path.display()))?;
    print(format_args!("{} is sound, with {items} item{}", path.display(), if items == 1 { "" } else { "s" }))
}

pub fn read(path: &Path, salvage: bool, progress: &Progress) -> Result<Import> {
    let import = if salvage && formats::is_own_format(path).unwrap_or(false) {
        store::salvage(path)
            .map(|(contents, warnings)| Import { format: "inkfield", contents, warnings })
            .map_err(Into::into)
    } else {
        formats::read(path, progress)
    };
    let import = import.with_context(|| format!("cannot read {}", path.display()))?;
    import.warnings.iter().for_each(|warning| eprintln!("inkfield: warning: {}: {warning}", path.display()));
    Ok(import)
}
