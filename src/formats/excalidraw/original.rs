//! The fields of an imported element that a board has no place for. They stay with the item as its `excalidraw` property,
//! and are written back for as long as they still describe it.

use serde_json::{Map, Value};

use crate::formats::warnings::Warnings;
use crate::model::Item;

const PROPERTY: &str = "excalidraw";
const FIELDS: [&str; 10] = [
    "id",
    "seed",
    "customData",
    "link",
    "frameId",
    "fontFamily",
    "roughness",
    "verticalAlign",
    "startBinding",
    "endBinding",
];
/// JSON that is nested much deeper than this could not be read back from inside a board.
const MAX_DEPTH: usize = 64;

/// Besides `FIELDS`, it may have `groups`, the names of the item's groups by their ids, and `label`, the same fields of the
/// text that has become the item's label. A binding also has `at`, which is what was made of it.
pub fn of(item: &Item) -> &Value {
    item.extra.get(PROPERTY).unwrap_or(&Value::Null)
}

/// Returns the fields of `element` that are kept.
pub fn fields_of(element: &Value, warnings: &mut Warnings) -> Map<String, Value> {
    let present = FIELDS.into_iter().filter(|&key| !element[key].is_null());
    let (kept, too_deep): (Vec<_>, Vec<_>) = present.partition(|&key| depth_of(&element[key]) <= MAX_DEPTH);
    for key in too_deep {
        warnings.add(format!("left out an element's {key}, which is nested more than {MAX_DEPTH} deep"));
    }
    kept.into_iter().map(|key| (key.into(), element[key].clone())).collect()
}

pub fn edit(item: &mut Item, edit: impl FnOnce(&mut Map<String, Value>)) {
    let mut fields = of(item).as_object().cloned().unwrap_or_default();
    edit(&mut fields);
    item.extra = item.extra.with(PROPERTY, Some(fields.into()));
}

fn depth_of(value: &Value) -> usize {
    match value {
        Value::Array(entries) => 1 + entries.iter().map(depth_of).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}
