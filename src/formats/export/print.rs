//! Lays a board out on a printer's paper. Lengths are in board units, of which there are 96 to the inch.

use glam::{DVec2, dvec2};

use super::framing::PictureSource;
use super::page_ranges::PageRanges;
use super::pagination::OutputPage;
use crate::formats::error::ExportError;
use crate::geometry::Rect;
use crate::model::Page;

const MAX_SHEETS: usize = 500;
/// Whatever margins a printer reports, this much is left clear, which is about 6 mm.
const MIN_MARGIN: f64 = 24.0;

/// How a board that has no pages or frames goes on paper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PrintLayout {
    /// It is made small enough for one sheet.
    Fit,
    /// It keeps its size, and goes over as many sheets as it needs.
    Tile,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PrinterPaper {
    /// The size, turned the way that it is printed on.
    pub size: DVec2,
    /// The widest of the margins that the printer cannot print in.
    pub margin: f64,
}

impl PrinterPaper {
    pub const A4: Self = Self { size: Page::A4, margin: 0.0 };

    pub fn turned(self) -> Self {
        Self { size: dvec2(self.size.y, self.size.x), ..self }
    }
}

/// Returns the sheets, row by row, and the number of pixels to a board unit. Blank sheets are left out. A tile's
/// margins repeat a strip of its neighbours, which helps to glue them together.
pub(super) fn sheets(
    source: PictureSource<'_>,
    layout: PrintLayout,
    paper: PrinterPaper,
) -> Result<(Vec<OutputPage<'_>>, f64), ExportError> {
    let content = source.area()?;
    let printable = (paper.size - 2.0 * paper.margin.max(MIN_MARGIN)).max(paper.size / 2.0);
    let sheet = |area: Rect| OutputPage { area, items: source.scene.visible_in([area]) };
    if layout == PrintLayout::Fit {
        let zoom = (printable / content.size()).min_element().min(1.0);
        return Ok((vec![sheet(Rect::centred(content.centre(), paper.size / zoom))], zoom));
    }
    let counts = (content.size() / printable).ceil();
    if counts.element_product() > MAX_SHEETS as f64 {
        return Err(ExportError::TooManySheets { max_sheets: MAX_SHEETS });
    }
    let corner = content.centre() - counts * printable / 2.0;
    let cells = (0..counts.y as u32)
        .flat_map(|row| (0..counts.x as u32).map(move |column| dvec2(column.into(), row.into())));
    let tiles = cells.map(|cell| Rect::at(corner + cell * printable, printable));
    let used = tiles.filter(|&tile| source.scene.any_in(tile, |item| source.scene.is_visible(item)));
    Ok((used.map(|tile| sheet(Rect::centred(tile.centre(), paper.size))).collect(), 1.0))
}

/// Keeps the sheets that are `chosen`.
pub(super) fn only<'a>(
    sheets: Vec<OutputPage<'a>>,
    chosen: Option<&PageRanges>,
) -> Result<Vec<OutputPage<'a>>, ExportError> {
    let Some(chosen) = chosen else { return Ok(sheets) };
    if chosen.highest() > sheets.len() {
        return Err(ExportError::NoSuchPage { page: chosen.highest(), count: sheets.len() });
    }
    Ok(sheets
        .into_iter()
        .zip(1..)
        .filter(|(_, number)| chosen.contains(*number))
        .map(|(sheet, _)| sheet)
        .collect())
}
