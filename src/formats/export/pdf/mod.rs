//! Exports a PDF.
//!
//! Skia draws the items into a PDF of their own, the overlay. If the board has pages from other PDFs, the
//! originals and the overlay are loaded into one document, and the overlay is laid over the originals' own
//! pages. Whatever those files hold is then kept unless it is taken out.

mod annotations;
mod assemble;
mod catalog;
mod content;
mod destinations;
mod forms;
mod ink;
mod labels;
mod objects;
mod optional_content;
mod outline;
mod overlay;
mod page;
mod resources;
mod sheet;
mod source;
mod tags;
#[cfg(test)]
mod tests;
mod trees;

use std::io::Write;

use super::framing::PictureSource;
use super::page_ranges::PageRanges;
use super::pagination::{OutputPage, Pagination};
use crate::formats::error::ExportError;
use crate::formats::links::ExportedLinks;
use crate::formats::warnings::Warnings;
use crate::jobs::Progress;
use crate::media::catch_panic;
use assemble::assemble;
use sheet::Sheet;

pub fn write(
    out: &mut impl Write,
    source: PictureSource,
    chosen: Option<&PageRanges>,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let pages = pages(source, chosen, notes)?;
    write_pages(out, source, &pages, 1.0, notes, progress)
}

/// Writes these pages, with `zoom` pixels to a board unit.
pub fn write_pages(
    out: &mut impl Write,
    source: PictureSource,
    pages: &[OutputPage],
    zoom: f64,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let mut warnings = Warnings::default();
    let sheets: Vec<Sheet> = pages.iter().map(|page| Sheet::new(page, zoom, source, &mut warnings)).collect();
    let links = ExportedLinks::among(
        &source.scene.in_paint_order(pages.iter().flat_map(|page| page.items.iter().copied())),
        notes,
    );
    let overlay = overlay::draw(&sheets, &links, source, progress)?;
    // Skia's PDF is enough unless something must be added, or links to omitted pages must be taken out.
    let omits_pages = sheets.len() < source.scene.slides().len();
    if !omits_pages && sheets.iter().all(|sheet| sheet.originals.is_empty() && sheet.ink.is_empty()) {
        out.write_all(&overlay)?;
    } else {
        let mut pdf = catch_panic(|| assemble(&overlay, &sheets, source.scene, &mut warnings, progress))?;
        // Object streams make a smaller file, and came with PDF 1.5.
        if pdf.version.as_str() < "1.5" { pdf.save_to(out)? } else { pdf.save_modern(out)? }
    }
    notes.extend(warnings.into_lines());
    Ok(())
}

/// Returns the pages of the PDF: one for each page, or else for each frame, or else one for everything.
pub fn pages<'a>(
    source: PictureSource<'a>,
    chosen: Option<&PageRanges>,
    notes: &mut Vec<String>,
) -> Result<Vec<OutputPage<'a>>, ExportError> {
    let PictureSource { scene, crop, options, .. } = source;
    if chosen.is_none() && (scene.slides().is_empty() || crop.is_some() || options.one_page) {
        let area = source.area()?;
        return Ok(vec![OutputPage { area, items: scene.visible_in([area]) }]);
    }
    let pagination = Pagination::of(scene, options.margins, chosen)?;
    notes.extend(pagination.left_out_warning());
    notes.extend(pagination.cut_warning());
    Ok(pagination.pages)
}
