//! Reads tldraw's `.tldr` files and its clipboard. Each is a flat list of records: pages, shapes, bindings and assets.
//!
//! tldraw migrates old records when it loads them. Here each field is read in every form that it has had.

mod arrow;
mod ink;
mod legacy;
mod page;
mod rich_text;
mod shape;
mod style;
#[cfg(test)]
pub(super) mod tests;

use serde_json::Value;

use super::builder::ImportBuilder;
use super::diagram::{self, Sheet};
use super::foreign_json::{LenientValue, Object};
use super::{Import, ReadError, lz_string};
use crate::jobs::Progress;
use crate::model::Color;
use page::{PageReader, Records};
use shape::id_of;

const FORMAT: &str = "tldraw";

/// Returns the records of a file, of a snapshot of a store, or of a document of tldraw 1. Returns `None` for any other
/// JSON.
pub fn records_of(document: &Object) -> Option<Vec<Value>> {
    let inner = document.object("document").unwrap_or_default();
    let snapshot = [document, &inner].into_iter().find(|snapshot| snapshot.object("schema").is_some());
    if let Some(snapshot) = snapshot {
        return match (snapshot.value("records"), snapshot.value("store")) {
            (Value::Array(records), _) => Some(records),
            (_, Value::Object(store)) => Some(store.into_values().collect()),
            _ => None,
        };
    }
    inner.object("pages").map(|_| legacy::to_records(&document.value("document"), &document.value("assets")))
}

pub fn read(records: &[Value], progress: &Progress) -> Result<Import, ReadError> {
    let mut builder = ImportBuilder::new();
    let records = Records::index(records);
    let mut reader = PageReader::new(&records, &mut builder, progress);
    let mut sheets = Vec::new();
    for page in &records.pages {
        let items = reader.read(page["id"].text())?;
        sheets.push(Sheet {
            id: id_of(&page["id"]),
            name: page["name"].text().into(),
            color: Color::WHITE,
            items,
        });
    }
    // What has been copied is on no page.
    let loose = reader.finish()?;
    match sheets.first_mut() {
        Some(first) => first.items.extend(loose),
        None => diagram::add_items(&mut builder, loose),
    }
    diagram::add_sheets(&mut builder, sheets)?;
    Ok(builder.finish(FORMAT))
}

/// Reads the HTML that tldraw copies. Returns `None` for any other.
pub fn read_clipboard(html: &str) -> Option<Result<Import, ReadError>> {
    let (_, rest) = html.split_once("<div data-tldraw")?.1.split_once('>')?;
    let (body, _) = rest.rsplit_once("</div>")?;
    let body = quick_xml::escape::unescape(body).unwrap_or(body.into());
    Some(copied_records(body.trim()).and_then(|records| read(&records, &Progress::default())))
}

/// tldraw has compressed all that it copies, then none of it, and now all but the assets.
fn copied_records(body: &str) -> Result<Vec<Value>, ReadError> {
    let parse = |json: &str| serde_json::from_str::<Value>(json).map_err(ReadError::InvalidJson);
    let copied = if body.starts_with('{') { parse(body)? } else { parse(&lz_string::unpack(body)?)? };
    let plain = &copied["data"];
    let unpacked = match plain["otherCompressed"].as_str() {
        Some(digits) => parse(&lz_string::unpack(digits)?)?,
        None => Value::Null,
    };
    let lists = [plain, &unpacked]
        .into_iter()
        .flat_map(|part| ["shapes", "bindings", "assets"].map(|key| part[key].list()));
    Some(Vec::from_iter(lists.flatten().cloned()))
        .filter(|records| !records.is_empty())
        .ok_or(ReadError::NoDrawing)
}
