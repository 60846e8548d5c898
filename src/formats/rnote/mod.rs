//! Reads Rnote's files from version 0.5 on. The layout is detected from the fields, not from the version.

mod fields;
mod image;
mod ink;
mod shape;
mod style;
#[cfg(test)]
mod tests;
mod text;

use serde_json::Value;
use serde_json::value::RawValue;

use super::Import;
use super::builder::ImportBuilder;
use super::error::{ItemError, ReadError};
use super::foreign_json::{LenientValue, Object};
use crate::jobs::Progress;
use crate::model::Item;
use fields::variant;

const FORMAT: &str = "rnote";

pub struct Snapshot<'a> {
    data: Object<'a>,
    /// The strokes and their properties. A file from before 0.5 has none.
    store: Option<Object<'a>>,
}

/// Rnote's layers, from back to front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RnoteLayer {
    /// The layer of pages that were imported from a PDF.
    Document,
    Image,
    Highlighter,
    User(u64),
}

impl<'a> Snapshot<'a> {
    /// Returns the snapshot in `document`, or `None` if the document is not Rnote's.
    pub fn find(document: &Object<'a>) -> Option<Self> {
        let data = document.object("data")?;
        let store = data.object("engine_snapshot").or_else(|| data.object("store_snapshot"));
        (store.is_some() || document.value("version").is_string()).then_some(Self { data, store })
    }

    pub fn read(&self, progress: &Progress) -> Result<Import, ReadError> {
        let store = self.store.as_ref().ok_or(ReadError::RnoteVersion)?;
        let mut builder = ImportBuilder::new();
        let slots = in_paint_order(store)?;
        for (done, (layer, slot)) in slots.iter().enumerate() {
            progress.checkpoint(done, slots.len())?;
            match read_slot(slot, &mut builder) {
                Ok(Some(item)) => builder.add(Item { locked: *layer == RnoteLayer::Document, ..item }),
                Ok(None) => {}
                Err(error) => builder.warnings.add(format!("skipped an item with {error}")),
            }
        }
        let documents = [store.value("document"), self.data.value("document"), self.data.value("sheet")];
        if let Some(document) = documents.iter().find(|document| document.is_object()) {
            let background = &document.get("config").unwrap_or(document)["background"];
            if let Some(paper) = style::color(&background["color"]) {
                builder.set_paper(paper);
            }
            if !matches!(background["pattern"].text(), "" | "none") {
                builder.warnings.add("left out the paper's pattern");
            }
        }
        Ok(builder.finish(FORMAT))
    }
}

/// Returns the slots that are not in the trash, from back to front. Parallel lists hold each slot's layer,
/// time and trash flag.
fn in_paint_order<'a>(store: &Object<'a>) -> Result<Vec<(RnoteLayer, &'a RawValue)>, ReadError> {
    let slots = store.list("stroke_components").ok_or(ReadError::NoStrokeList)?;
    let [chronology, trash] =
        ["chrono_components", "trash_components"].map(|key| store.list(key).unwrap_or_default());
    let entry = |list: &[&RawValue], index: usize| {
        list.get(index).and_then(|slot| Object::parse(slot.get()).ok()).unwrap_or_default().value("value")
    };
    let mut keyed: Vec<_> = (slots.into_iter().enumerate())
        .filter(|(index, _)| entry(&trash, *index)["trashed"] != true)
        .map(|(index, slot)| {
            let chrono = entry(&chronology, index);
            (layer_of(&chrono["layer"]), chrono["t"].whole_number(), slot)
        })
        .collect();
    keyed.sort_by_key(|&(layer, time, _)| (layer, time));
    Ok(keyed.into_iter().map(|(layer, _, slot)| (layer, slot)).collect())
}

fn layer_of(layer: &Value) -> RnoteLayer {
    match &layer.text().to_lowercase()[..] {
        "document" => RnoteLayer::Document,
        "image" => RnoteLayer::Image,
        "highlighter" => RnoteLayer::Highlighter,
        _ => RnoteLayer::User(
            layer["user_layer"].whole_number().or(layer["UserLayer"].whole_number()).unwrap_or(0),
        ),
    }
}

/// Returns the item in a slot, or `None` if the slot is free.
fn read_slot(slot: &RawValue, builder: &mut ImportBuilder) -> Result<Option<Item>, ItemError> {
    let slot: Value = serde_json::from_str(slot.get()).map_err(|_| ItemError::InvalidJson)?;
    let value = &slot["value"];
    let id = builder.ids.next();
    let kinds = ["brushstroke", "shapestroke", "textstroke", "vectorimage", "bitmapimage"];
    Ok(Some(match variant(value, &kinds) {
        Some(("brushstroke", brush)) => ink::item(id, brush, &mut builder.warnings)?,
        Some(("shapestroke", shape)) => shape::item(id, shape)?,
        Some(("textstroke", text)) => text::item(id, text),
        Some(("vectorimage", image)) => image::vector(id, image)?,
        Some((_, image)) => image::bitmap(id, image, &mut builder.warnings)?,
        None if value.is_null() => return Ok(None),
        None => return Err(ItemError::UnsupportedKind),
    }))
}
