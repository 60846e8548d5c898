//! The ids that a person or a script has written as words. Reading turns each into its hash, and editing in
//! place must write the word back.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use crate::model::Id;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    items: Vec<Entry>,
    layers: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    id: Value,
    groups: Vec<Value>,
}

/// Maps the digits of each id to its word, escaped for a JSON string.
#[derive(Clone, Debug, Default)]
pub struct IdNames(FxHashMap<String, String>);

impl IdNames {
    pub fn read(json: &str) -> Self {
        let Document { items, layers } = serde_json::from_str(json).unwrap_or_default();
        let ids = items.iter().chain(&layers).flat_map(|entry| entry.groups.iter().chain([&entry.id]));
        let name = |id: &Value| {
            let digits = Id::from(id.as_str()?.to_owned()).to_string();
            let quoted = id.to_string();
            (*id != digits).then(|| (digits, quoted[1..quoted.len() - 1].into()))
        };
        Self(ids.filter_map(name).collect())
    }

    /// Puts the words back wherever their ids are in `json`, as they also are in bindings.
    pub fn restore(&self, json: &str) -> String {
        Vec::from_iter(json.split('"').map(|part| self.0.get(part).map_or(part, String::as_str))).join("\"")
    }
}
