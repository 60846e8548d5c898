//! Rnote's files, from version 0.5 on. Fields are told by their presence, not by the version.

mod image;
mod ink;
mod shape;
mod style;
#[cfg(test)]
mod tests;
mod text;

use anyhow::{Context, Result, bail};
use glam::DAffine2;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Import;
use super::builder::ImportBuilder;
use super::foreign_json::{Loose, Object};
use crate::jobs::Progress;
use crate::model::Item;

pub const FORMAT: &str = "rnote";

pub struct Snapshot<'a> {
    data: Object<'a>,
    /// None in a file from before 0.5.
    store: Option<Object<'a>>,
}

/// From the bottom up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stratum {
    /// Imported pages of a PDF.
    Document,
    Image,
    Highlighter,
    User(u64),
}

impl<'a> Snapshot<'a> {
    /// None if the document is not Rnote's.
    pub fn within(document: &Object<'a>) -> Option<Self> {
        let data = document.object("data")?;
        let store = data.object("engine_snapshot").or_else(|| data.object("store_snapshot"));
        (store.is_some() || document.value("version").is_string()).then_some(Self { data, store })
    }

    pub fn read(&self, progress: &Progress) -> Result<Import> {
        let store = self.store.as_ref().context("it holds no drawing that Rnote 0.5 or later wrote")?;
        let (mut builder, slots) = (ImportBuilder::new(), in_paint_order(store)?);
        for (done, (stratum, slot)) in slots.iter().enumerate() {
            progress.checkpoint(done, slots.len())?;
            match item_in(slot, &mut builder) {
                Ok(Some(item)) => builder.add(Item { locked: *stratum == Stratum::Document, ..item }),
                Ok(None) => {}
                Err(fault) => builder.warnings.add(format!("skipped an item with {fault}")),
            }
        }
        let documents = [store.value("document"), self.data.value("document"), self.data.value("sheet")];
        if let Some(document) = documents.iter().find(|document| document.is_object()) {
            let background = &document.get("config").unwrap_or(document)["background"];
            style::color(&background["color"]).into_iter().for_each(|paper| builder.set_paper(paper));
            if !matches!(background["pattern"].text(), "" | "none") {
                builder.warnings.add("left out the paper's pattern");
            }
        }
        Ok(builder.finish(FORMAT))
    }
}

/// The slots that are not in the trash. What is known of each is at the same place in other lists.
fn in_paint_order<'a>(store: &Object<'a>) -> Result<Vec<(Stratum, &'a RawValue)>> {
    let slots = store.list("stroke_components").context("it is an Rnote file with no list of strokes")?;
    let [chronology, trash] =
        ["chrono_components", "trash_components"].map(|key| store.list(key).unwrap_or_default());
    let entry = |list: &[&RawValue], place: usize| {
        list.get(place).and_then(|slot| Object::parse(slot.get()).ok()).unwrap_or_default().value("value")
    };
    let mut keyed: Vec<_> = (slots.into_iter().enumerate())
        .filter(|(place, _)| entry(&trash, *place)["trashed"] != true)
        .map(|(place, slot)| {
            let chrono = entry(&chronology, place);
            (stratum(&chrono["layer"]), chrono["t"].whole(), slot)
        })
        .collect();
    keyed.sort_by_key(|&(stratum, time, _)| (stratum, time));
    Ok(keyed.into_iter().map(|(stratum, _, slot)| (stratum, slot)).collect())
}

fn stratum(layer: &Value) -> Stratum {
    match &layer.text().to_lowercase()[..] {
        "document" => Stratum::Document,
        "image" => Stratum::Image,
        "highlighter" => Stratum::Highlighter,
        _ => Stratum::User(layer["user_layer"].whole().or(layer["UserLayer"].whole()).unwrap_or(0)),
    }
}

/// None if the slot is free.
fn item_in(slot: &RawValue, builder: &mut ImportBuilder) -> Result<Option<Item>> {
    let slot: Value = serde_json::from_str(slot.get()).ok().context("JSON that cannot be read")?;
    let (value, id) = (&slot["value"], builder.ids.next());
    let kinds = ["brushstroke", "shapestroke", "textstroke", "vectorimage", "bitmapimage"];
    Ok(Some(match variant(value, &kinds) {
        Some(("brushstroke", brush)) => ink::item(id, brush, &mut builder.warnings)?,
        Some(("shapestroke", shape)) => shape::item(id, shape)?,
        Some(("textstroke", text)) => text::item(id, text, &mut builder.warnings),
        Some(("vectorimage", image)) => image::vector(id, image)?,
        Some((_, image)) => image::bitmap(id, image, &mut builder.warnings)?,
        None if value.is_null() => return Ok(None),
        None => bail!("a kind that is not supported"),
    }))
}

/// Rnote writes a choice as an object with one key. Answers which of `names` that is, and its fields.
fn variant<'a>(choice: &'a Value, names: &[&'static str]) -> Option<(&'static str, &'a Value)> {
    names.iter().find_map(|&name| Some((name, choice.get(name)?)))
}

/// The transform of whatever has one: a 3 by 3 matrix or, from 0.15, its top two rows.
fn transform_of(holder: &Value) -> DAffine2 {
    let matrix = holder.get("transform").unwrap_or(holder)["affine"].list();
    match matrix.iter().filter_map(Loose::number).collect::<Vec<_>>()[..] {
        [a, b, c, d, e, f] | [a, b, _, c, d, _, e, f, _] => DAffine2::from_cols_array(&[a, b, c, d, e, f]),
        _ => DAffine2::IDENTITY,
    }
}
