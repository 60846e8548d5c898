//! `info` and `check`, which need no display.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::print;
use crate::formats::{self, Import};
use crate::signal::Progress;
use crate::store;

/// Boards hold only strokes so far, so the other counts are zero.
#[derive(Default, Serialize)]
struct Info {
    format: &'static str,
    strokes: usize,
    shapes: usize,
    connectors: usize,
    texts: usize,
    images: usize,
    frames: usize,
    pages: usize,
    layers: usize,
    bounds: Option<[f64; 4]>,
    warnings: Vec<String>,
}

pub fn info(path: &Path, as_json: bool) -> Result<()> {
    let Import { format, contents, warnings } = read(path, false, &Progress::default())?;
    let board = contents.into_board();
    let bounds =
        Some(board.scene().bounds()).filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.edges());
    let (strokes, layers) = (board.item_count(), board.scene().layers().all().len());
    if as_json {
        return print(serde_json::to_string(&Info {
            format,
            strokes,
            layers,
            bounds,
            warnings,
            ..Info::default()
        })?);
    }
    let bounds = bounds.map_or("none".into(), |[left, top, right, bottom]| {
        format!("({left:.1}, {top:.1}) to ({right:.1}, {bottom:.1})")
    });
    print(format_args!("format:  {format}\nstrokes: {strokes}\nlayers:  {layers}\nbounds:  {bounds}"))
}

pub fn check(path: &Path) -> Result<()> {
    let checked = formats::is_own_format(path).and_then(|_| store::check(path));
    let items = checked.with_context(|| format!("{} fails the check", path.display()))?;
    print(format_args!("{} is sound, with {items} item{}", path.display(), if items == 1 { "" } else { "s" }))
}

pub fn read(path: &Path, salvage: bool, progress: &Progress) -> Result<Import> {
    let import = if salvage && formats::is_own_format(path).unwrap_or(false) {
        store::salvage(path).map(|(contents, warnings)| Import { format: "inkfield", contents, warnings })
    } else {
        formats::read(path, progress)
    };
    let import = import.with_context(|| format!("cannot read {}", path.display()))?;
    import.warnings.iter().for_each(|warning| eprintln!("inkfield: warning: {}: {warning}", path.display()));
    Ok(import)
}
