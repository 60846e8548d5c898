//! Reads draw.io's files, the copies of them in the images that it exports, and its clipboard.

mod cells;
mod edge;
mod embedded;
mod page;
mod stencil;
mod style;
#[cfg(test)]
pub(super) mod tests;
mod vertex;

use quick_xml::events::Event;

use super::builder::ImportBuilder;
use super::diagram::{self, Sheet};
use super::{Import, ReadError};
use crate::jobs::Progress;
use crate::model::Color;
use page::PageReader;

pub use embedded::Payload;

const FORMAT: &str = "drawio";
const ROOTS: [&str; 2] = ["mxfile", "mxGraphModel"];

/// Returns whether XML that begins with `start` is draw.io's.
pub fn is_diagram(start: &[u8]) -> bool {
    let mut xml = quick_xml::Reader::from_reader(start);
    loop {
        match xml.read_event() {
            Ok(Event::Start(tag)) => return ROOTS.contains(&tag.name().0),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

pub fn read(xml: &str, progress: &Progress) -> Result<Import, ReadError> {
    let mut builder = ImportBuilder::new();
    let mut sheets = Vec::new();
    for (number, page) in cells::read_pages(xml, &mut builder.warnings)?.into_iter().enumerate() {
        let items = PageReader::new(&page, number, &mut builder).read(progress)?;
        sheets.push(Sheet {
            id: page::page_id(&page.id),
            name: page.name,
            color: page.background.unwrap_or(Color::WHITE),
            items,
        });
    }
    diagram::add_sheets(&mut builder, sheets)?;
    Ok(builder.finish(FORMAT))
}

/// Reads what draw.io has copied, which needs no page. Returns `None` for any other text.
pub fn read_clipboard(text: &str) -> Option<Result<Import, ReadError>> {
    let text = text.trim_start();
    let xml = if text.starts_with("%3C") { cells::percent_decoded(text.as_bytes()) } else { text.into() };
    let without_pages = |mut import: Import| {
        import.contents.items.retain(|item| item.page().is_none());
        import
    };
    (xml.starts_with('<') && is_diagram(xml.as_bytes()))
        .then(|| read(&xml, &Progress::default()).map(without_pages))
}
