//! Reads Excalidraw's scenes, libraries and clipboard, and writes its scenes.

mod element;
mod embedded;
mod files;
mod freehand;
mod names;
mod original;
mod scene;
#[cfg(test)]
pub(super) mod tests;
mod write;

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::builder::ImportBuilder;
use super::foreign_json::{LenientValue, Object, entries};
use super::{Import, ReadError};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::media::Asset;
use crate::model::Item;
use files::Files;
use scene::SceneReader;

pub(super) use embedded::Payload;
pub use write::write;

pub(super) const FORMAT: &str = "excalidraw";
/// The gap between the items of a library.
const LIBRARY_GAP: f64 = 60.0;

pub struct Library {
    /// Each shape's name, which may be empty, and its items.
    pub shapes: Vec<(String, Vec<Arc<Item>>)>,
    pub warnings: Vec<String>,
}

pub(super) fn is_excalidraw(document: &Object) -> bool {
    document.value("type").text().starts_with("excalidraw")
}

/// `linked` has the images that are not in the document, by their ids there. Any that is missing has been reported.
pub(super) fn read(
    document: &Object,
    linked: FxHashMap<String, Option<Asset>>,
    progress: &Progress,
) -> Result<Import, ReadError> {
    let mut builder = ImportBuilder::new();
    let mut files = Files::of(document).with(linked);
    let library = library_items(document);
    let scenes = match &library {
        Some(items) => items.iter().map(|item| elements_of(item, &mut builder)).collect(),
        None => vec![document.list("elements").unwrap_or_default()],
    };
    let total = scenes.iter().map(Vec::len).sum();
    let mut done = 0;
    let mut drawings = Vec::new();
    for elements in scenes {
        let mut reader = SceneReader::new(&mut builder, &mut files);
        for element in elements {
            progress.checkpoint(done, total)?;
            reader.add(element);
            done += 1;
        }
        drawings.push(reader.finish());
    }
    if library.is_some() {
        lay_out_in_rows(&mut drawings);
    }
    for item in drawings.into_iter().flatten() {
        // Adding an image decodes it, which can take long enough to be cancelled.
        progress.checkpoint(done, total)?;
        builder.add(item);
    }
    if let Some(paper) = element::color(&document.value("appState")["viewBackgroundColor"]) {
        builder.set_paper(paper);
    }
    Ok(builder.finish(FORMAT))
}

pub(super) fn read_library(document: &Object, progress: &Progress) -> Result<Library, ReadError> {
    let entries = library_items(document).ok_or(ReadError::NotALibrary)?;
    let mut builder = ImportBuilder::new();
    let mut files = Files::of(document);
    let mut shapes = Vec::new();
    for (done, entry) in entries.iter().enumerate() {
        progress.checkpoint(done, entries.len())?;
        let (name, elements) = name_and_elements(entry, &mut builder);
        let mut reader = SceneReader::new(&mut builder, &mut files);
        for element in elements {
            reader.add(element);
        }
        let items: Vec<_> = reader
            .finish()
            .into_iter()
            .zip(0..)
            .map(|(item, order)| Arc::new(item.at_order(order)))
            .collect();
        shapes.extend((!items.is_empty()).then_some((name, items)));
    }
    Ok(Library { shapes, warnings: builder.warnings.into_lines() })
}

fn library_items<'a>(document: &Object<'a>) -> Option<Vec<&'a RawValue>> {
    document.list("libraryItems").or_else(|| document.list("library"))
}

/// Returns a library item's elements, for a board on which its name has no place.
fn elements_of<'a>(item: &'a RawValue, builder: &mut ImportBuilder) -> Vec<&'a RawValue> {
    let (name, elements) = name_and_elements(item, builder);
    if !name.is_empty() {
        builder.warnings.add("left out a library item's name");
    }
    elements
}

/// Returns a library item's name and elements. The item is a list of them or, from version 2, an object that has one.
fn name_and_elements<'a>(item: &'a RawValue, builder: &mut ImportBuilder) -> (String, Vec<&'a RawValue>) {
    let object = Object::parse(item.get()).unwrap_or_default();
    let elements = object.list("elements").or_else(|| entries(item)).unwrap_or_else(|| {
        builder.warnings.add("skipped a library item with no elements");
        Vec::new()
    });
    (object.value("name").text().into(), elements)
}

/// Arranges a library's items in rows. They keep their authors' coordinates, and would otherwise overlap.
fn lay_out_in_rows(drawings: &mut Vec<Vec<Item>>) {
    drawings.retain(|items| !items.is_empty());
    let cell = |items: &Vec<Item>| {
        items.iter().map(|item| item.bounds).collect::<Rect>().inflated(LIBRARY_GAP / 2.0)
    };
    let row_width = (2.0 * drawings.iter().map(|items| cell(items).area()).sum::<f64>()).sqrt();
    let mut corner = DVec2::ZERO;
    let mut bottom = 0.0;
    for items in drawings {
        let cell = cell(items);
        if corner.x + cell.size().x > row_width {
            corner = DVec2::new(0.0, bottom);
        }
        for item in items {
            *item = item.translated(corner - cell.min);
        }
        bottom = f64::max(bottom, corner.y + cell.size().y);
        corner.x += cell.size().x;
    }
}
